//! What cars, parts and repairs cost, in dollars. Whatever is sold fetches half of its new price.

use turnpike_road_types::{Face, Fitting, Rig};

use super::{full_armour, parts, total};
use crate::catalogue::{Chassis, Weapon, part_price};

/// To repair.
const ARMOUR_POINT: u32 = 2;
const HULL_POINT: u32 = 6;
const ENGINE_POINT: u32 = 3;
const TYRE: u32 = 40;
/// To add.
const NEW_ARMOUR_POINT: u32 = 12;
/// A found gun costs no more than this to repair.
const GUN_REPAIR_MAX: u32 = 1000;

pub(crate) fn of_a_new_car(rig: &Rig) -> u32 {
    let chassis = Chassis::named(&rig.chassis);
    let [armour, stock_armour] =
        [full_armour(rig), chassis.armour].map(|it| of_armour(chassis, total(it)));
    let fitted: u32 = parts(rig).map(|part| part_price(part)).sum();
    // A car that is stripped of its armour keeps half of its chassis's worth.
    (chassis.price + armour).saturating_sub(stock_armour).max(chassis.price / 2) + fitted
}

pub(crate) fn of_armour(chassis: &Chassis, points: u32) -> u32 {
    NEW_ARMOUR_POINT * chassis.upkeep * points
}

pub(crate) fn of_gun_repair(gun: &Fitting) -> u32 {
    if gun.broken { (Weapon::named(&gun.weapon).price / 4).min(GUN_REPAIR_MAX) } else { 0 }
}

pub(crate) fn of_repair(rig: &Rig) -> u32 {
    let (chassis, full) = (Chassis::named(&rig.chassis), full_armour(rig));
    let lost = |full: u16, left: u16| u32::from(full.saturating_sub(left));
    let armour: u32 = Face::ALL.into_iter().map(|face| lost(full[face], rig.armour[face])).sum();
    let body = ARMOUR_POINT * armour
        + HULL_POINT * lost(chassis.hull, rig.hull)
        + ENGINE_POINT * lost(100, rig.engine.into())
        + TYRE * rig.flats.len() as u32;
    chassis.upkeep * body + rig.guns.iter().map(of_gun_repair).sum::<u32>()
}

pub(crate) fn part_sale(name: &str) -> u32 {
    part_price(name) / 2
}

/// Less the cost of repair, but at least a tenth of the new price.
pub(crate) fn car_sale(rig: &Rig) -> u32 {
    let new = of_a_new_car(rig);
    (new / 2).saturating_sub(of_repair(rig)).max(new / 10)
}
