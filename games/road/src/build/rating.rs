//! A car's combat rating, by which pirates are sized and salvage is shared.

use turnpike_road_types::{Fitting, Person, Rig};

use crate::{
    catalogue::{Chassis, Weapon},
    people::HAND_SKILL,
};

/// A gun that is not in a turret bears for about this share of the time.
const FIXED_GUN: f32 = 0.7;
/// The firepower of a car with no guns, which can still ram.
const RAMMING: f32 = 2.0;
/// A fight wears down about this many sides before the hull is gone.
const SIDES_HIT: f32 = 1.5;
/// The share of firepower that each point of gunnery adds.
const FOR_A_POINT_OF_GUNNERY: f32 = 0.008;
/// Gives a stock sedan with hired hands 100.
const SCALE: f32 = 2.135;

/// The geometric mean of firepower and toughness, so that two cars are about a match for one with
/// twice the rating. Hired hands are taken to fill the seats that `crew` leaves.
pub(crate) fn of(rig: &Rig, crew: &[Person]) -> u32 {
    let chassis = Chassis::named(&rig.chassis);
    let firepower = |gun: &Fitting| {
        let is_turret = chassis.mounts[usize::from(gun.id.0)].arc >= 360.0;
        Weapon::named(&gun.weapon).rating as f32 * if is_turret { 1.0 } else { FIXED_GUN }
    };
    let mut guns = Vec::from_iter(rig.guns.iter().filter(|gun| !gun.broken).map(firepower));
    guns.sort_by(|a, b| b.total_cmp(a));
    let manned: f32 = guns.iter().take(chassis.seats.into()).sum();
    let above_par = |person: &Person| f32::from(person.gunnery) - f32::from(HAND_SKILL);
    let skill = crew.iter().map(above_par).sum::<f32>() / f32::from(chassis.seats);
    let armour = &rig.armour;
    let side = f32::from(armour.front + armour.rear + armour.left + armour.right) / 4.0;
    let toughness = f32::from(rig.hull) + SIDES_HIT * side;
    let strength = (RAMMING + manned * (1.0 + FOR_A_POINT_OF_GUNNERY * skill)) * toughness;
    (SCALE * strength.sqrt() + 0.5) as u32
}
