//! What things cost and what matches pay, in dollars.

use turnpike_road_types::{Face, Fitting, Mode, Party, Person, Rig};

use crate::catalogue::{Chassis, Weapon};

const ARMOUR_POINT: u32 = 2;
const HULL_POINT: u32 = 6;
const ENGINE_POINT: u32 = 3;
const TYRE: u32 = 40;

/// Paid to everyone who plays a match through to a result.
pub(super) const STARTING_MONEY: u32 = 150;
/// A match cut off by `max_turns` before this pays nothing, or one lucky shot could earn a prize.
pub(super) const TURNS_THAT_PAY: u32 = 20;
pub(super) const RIVALS_PAID_FOR_MAX: u32 = 8;

pub(super) fn of_recruit(person: &Person) -> u32 {
    let (driving, gunnery) = (u32::from(person.driving), u32::from(person.gunnery));
    ((driving * driving + gunnery * gunnery) / 8 + 20 * u32::from(person.speed)) / 10 * 10
}

pub(super) fn of_chassis(chassis: &Chassis) -> u32 {
    chassis.price
        + chassis.mounts.iter().map(|mount| Weapon::named(&mount.weapon).price).sum::<u32>()
}

fn of_gun_repair(gun: &Fitting) -> u32 {
    if gun.broken { Weapon::named(&gun.weapon).price / 4 } else { 0 }
}

pub(super) fn of_repair(rig: &Rig) -> u32 {
    let chassis = Chassis::named(&rig.chassis);
    let lost = |full: u16, left: u16| u32::from(full.saturating_sub(left));
    let armour: u32 =
        Face::ALL.into_iter().map(|face| lost(chassis.armour[face], rig.armour[face])).sum();
    ARMOUR_POINT * armour
        + HULL_POINT * lost(chassis.hull, rig.hull)
        + ENGINE_POINT * lost(100, rig.engine.into())
        + TYRE * rig.flats.len() as u32
        + rig.guns.iter().map(of_gun_repair).sum::<u32>()
}

/// A gun's sale price: half its new price, less the cost of repair.
fn for_gun(gun: &Fitting) -> u32 {
    Weapon::named(&gun.weapon).price / 2 - of_gun_repair(gun)
}

/// The cost of replacing a mount's gun. Below 0, the gang is paid.
pub(super) fn of_refit(old: Option<&Fitting>, new: Option<&Weapon>) -> i32 {
    new.map_or(0, |weapon| weapon.price) as i32 - old.map_or(0, for_gun) as i32
}

/// A car's sale price: half its new price, less the cost of repair, but at least a tenth.
pub(super) fn for_car(rig: &Rig) -> u32 {
    let guns = rig.guns.iter().map(|gun| Weapon::named(&gun.weapon).price);
    let new = Chassis::named(&rig.chassis).price + guns.sum::<u32>();
    (new / 2).saturating_sub(of_repair(rig)).max(new / 10)
}

/// The prize for each rival vehicle beaten. A stock car earns only half of its share.
pub(super) fn for_a_rival(mode: Mode, party: &Party) -> u32 {
    let full = match mode {
        Mode::Arena => 1200,
        Mode::Deathrace => 600,
        Mode::Race | Mode::Practice => 200,
    };
    let halves: u32 =
        party.vehicles.iter().map(|each| if each.car.is_some() { 2 } else { 1 }).sum();
    full * halves / (2 * party.vehicles.len().max(1) as u32)
}
