//! Whether a gun can reach its target, and its chance to hit. Turns, previews and bots share this.

use rapier2d::math::Vector;
use turnpike_road_types::{Cause, Face, GunId, Hold, Specialism};

use super::fire_control::DueShot;
use crate::{
    car::Motion,
    catalogue::{Chassis, Delivery, Weapon},
    course::Course,
    outline::Outline,
    sight::Sightline,
    stance::Stance,
    state::{Car, Rider},
    units::direction,
};

const CHANCE_LEAST: i32 = 5;
const CHANCE_MOST: i32 = 95;
const SUSTAINED_MAX: u8 = 3;

// In percentage points.
const FOR_EACH_SUSTAINED_SHOT: f32 = 5.0;
const FOR_DRIVING: f32 = -15.0;
const FOR_A_RADIAN_A_SECOND: f32 = -8.0;
const FOR_STANDING_STILL: f32 = 20.0;
const FOR_CROSSING_A_METRE_A_SECOND: f32 = -1.4;
const FOR_CLOSING_A_METRE_A_SECOND: f32 = -0.4;
const FOR_A_POINT_OF_SKILL: f32 = 0.4;
const FOR_A_POINT_OF_HEALTH_LOST: f32 = -0.3;
const FOR_A_POINT_OF_STRESS: f32 = -0.12;
pub(crate) const FOR_A_MARKSMAN: f32 = 8.0;
pub(crate) const FOR_A_ROCKETEER: f32 = 14.0;
pub(crate) const FOR_DODGING: f32 = -8.0;
/// The gunnery skill that neither adds to nor takes from a weapon's accuracy.
const PAR_SKILL: f32 = 35.0;
/// The target speed, in m/s, at which the bonus for a stationary target has faded to 0.
const MOVING_FROM: f32 = 10.0;

/// A weapon on a mount.
#[derive(Clone, Copy)]
pub(crate) struct Gun {
    pub(crate) weapon: &'static Weapon,
    /// The middle of its arc, on a car that faces east.
    facing: Vector,
    /// The cosine of half the arc.
    spread: f32,
}

impl Gun {
    /// `index` is into the car's fitted guns, not its mounts.
    pub(crate) fn of(car: &Car, index: usize) -> Self {
        let fitting = &car.rig.guns[index];
        Self::new(car.chassis(), fitting.id, &fitting.weapon)
    }

    pub(crate) fn new(chassis: &Chassis, mount: GunId, weapon: &str) -> Self {
        let mount = &chassis.mounts[usize::from(mount.0)];
        let facing = direction(mount.facing.to_radians());
        let spread =
            if mount.arc >= 360.0 { -2.0 } else { direction(mount.arc.to_radians() / 2.0).x };
        Self { weapon: Weapon::named(weapon), facing, spread }
    }

    /// How far inside its arc a direction is, as a difference of cosines. Negative outside.
    pub(crate) fn margin(&self, heading: Vector, towards: Vector) -> f32 {
        heading.rotate(self.facing).dot(towards) - self.spread
    }

    /// Checks range and arc, both measured between the cars' centres.
    fn reaches(&self, from: &Motion, target: Vector) -> Result<(), Hold> {
        let (towards, distance) = (target - from.at).normalize_and_length();
        if distance > self.weapon.range {
            return Err(Hold::OutOfRange);
        }
        if self.margin(from.heading, towards) < 0.0 { Err(Hold::OutOfArc) } else { Ok(()) }
    }

    /// Checks [`reaches`](Self::reaches), and that no wall, no ridge and none of `others` blocks the shot.
    /// Each of those comes with the height of its lowest point.
    pub(crate) fn bears(
        &self,
        course: &Course,
        (from, stance): (&Motion, &Stance),
        (target, target_z): (Vector, f32),
        mut others: impl Iterator<Item = (Outline, f32)>,
    ) -> Result<(), Hold> {
        if !stance.is_on_its_wheels() {
            return Err(Hold::Overturned);
        }
        self.reaches(from, target)?;
        let sight = Sightline { from: from.at, to: target, heights: [stance.z, target_z] };
        if self.weapon.is_dropper() {
            Ok(())
        } else if others.any(|(other, z)| sight.meets(other, z))
            || course.walls.met_between(from.at, target).is_some()
        {
            Err(Hold::NoSight)
        } else if sight.meets_the_ground(course) {
            Err(Hold::Ridge)
        } else {
            Ok(())
        }
    }

    /// The terms of the hit chance that depend only on public information.
    pub(crate) fn odds(
        &self,
        from: &Motion,
        target: &Motion,
        chassis: &Chassis,
    ) -> [(Cause, f32); 5] {
        let weapon = self.weapon;
        let (towards, distance) = (target.at - from.at).normalize_and_length();
        // A car that is parked, or that keeps pace with the gun, gains nothing from its motion.
        let passing = target.velocity - from.velocity;
        let speed_along = |way: Vector| way.dot(passing).abs().min(way.dot(target.velocity).abs());
        let stillness = (1.0 - target.velocity.length() / MOVING_FROM).max(0.0);
        let target_motion = FOR_STANDING_STILL * stillness
            + FOR_CROSSING_A_METRE_A_SECOND * speed_along(towards.perp())
            + FOR_CLOSING_A_METRE_A_SECOND * speed_along(towards);
        let own_motion =
            -weapon.shake * from.velocity.length() + FOR_A_RADIAN_A_SECOND * from.spin.abs();
        [
            (Cause::Weapon, weapon.accuracy as f32),
            (Cause::Range, -weapon.falloff * distance / weapon.range),
            (Cause::OwnMotion, own_motion),
            (Cause::TargetMotion, target_motion),
            (Cause::TargetSize, chassis.profile as f32),
        ]
    }
}

/// The side of a car that a shot from a position strikes.
pub(crate) fn side_struck(car: Outline, is_overturned: bool, from: Vector) -> Face {
    if is_overturned { Face::Bottom } else { car.face_towards(from) }
}

/// Each reason for a shot's chance, in whole percentage points.
pub(crate) fn reasons(
    car: &Car,
    shot: &DueShot,
    from: &Motion,
    target: &Motion,
    target_car: &Car,
) -> impl Iterator<Item = (Cause, i32)> + Clone + use<> {
    let Rider { person, stress, .. } = &car.crew[shot.gunner];
    let sustained = car.triggers[shot.aimed.index].sustained.min(SUSTAINED_MAX);
    let odds = shot.aimed.gun.odds(from, target, target_car.chassis());
    let is_dodging =
        target.velocity.length() >= MOVING_FROM && target_car.is_driven_by(Specialism::Dodger);
    let for_specialism =
        |specialism: &Specialism| match (specialism, shot.aimed.gun.weapon.delivery) {
            (Specialism::Marksman, Delivery::Bullet) => FOR_A_MARKSMAN,
            (Specialism::Rocketeer, Delivery::Rocket) => FOR_A_ROCKETEER,
            (Specialism::Tracker, _) => {
                let for_motion = odds.iter().filter(|(cause, _)| *cause == Cause::TargetMotion);
                for_motion.map(|(_, points)| -points.min(0.0) / 2.0).sum()
            }
            _ => 0.0,
        };
    let gunner = [
        (Cause::Skill, FOR_A_POINT_OF_SKILL * (f32::from(person.gunnery) - PAR_SKILL)),
        (Cause::Wounds, FOR_A_POINT_OF_HEALTH_LOST * (100.0 - f32::from(person.health))),
        (Cause::Stress, FOR_A_POINT_OF_STRESS * f32::from(*stress)),
        (Cause::Driving, if car.driver() == Some(shot.gunner) { FOR_DRIVING } else { 0.0 }),
        (Cause::SustainedFire, FOR_EACH_SUSTAINED_SHOT * f32::from(sustained)),
        (Cause::Specialism, person.specialisms.iter().map(for_specialism).sum()),
        (Cause::Dodging, if is_dodging { FOR_DODGING } else { 0.0 }),
    ];
    let all = odds.into_iter().chain(gunner);
    all.map(|(cause, points)| (cause, libm::roundf(points) as i32))
        .filter(|(_, points)| *points != 0)
}

/// The chance to hit, in percent.
pub(crate) fn chance(reasons: impl Iterator<Item = (Cause, i32)>) -> u8 {
    reasons.map(|(_, points)| points).sum::<i32>().clamp(CHANCE_LEAST, CHANCE_MOST) as u8
}
