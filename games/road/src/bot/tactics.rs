//! What a position is worth in a fight, in points of damage a second, and whom to shoot at.

use rapier2d::math::Vector;
use turnpike_engine::Dice;
use turnpike_protocol::road::{
    Controls, Faces, GunId, HazardKind, Mode, Vehicle, VehicleId, VehicleStatus, View, Wear,
};

use super::{
    Skill, motion_of,
    traffic::{Path, SAMPLES_PER_SECOND, predict},
};
use crate::{
    car::Motion,
    catalogue::{Chassis, Delivery},
    combat::aim::Gun,
    course::Course,
    ghost::Ghost,
    outline::Outline,
    units::vector,
};

/// Only the nearest are watched, so that a bot costs the same in any crowd.
const FOES_MAX: usize = 3;
const MINES_MAX: usize = 12;
/// With this much armour left, a side is as good as whole.
const ENOUGH_ARMOUR: f32 = 30.0;
/// How many times worse a hit is on a side that has none.
const BARE: f32 = 3.0;
/// Who drives over a mine is luck, so laying one is worth only this share of its damage.
const MINE_HOPE: f32 = 0.1;
/// A rocket is too scarce to fire at worse odds.
const ROCKET_ODDS_MIN: f32 = 0.25;
/// Sustained fire makes the present target this much better than another.
const LOYALTY: f32 = 1.3;

struct Fighter {
    chassis: &'static Chassis,
    guns: Vec<(GunId, Gun)>,
    /// How many times worse a hit is on each side than on whole armour.
    frailty: Faces<f32>,
}

struct Foe {
    id: VehicleId,
    fighter: Fighter,
    path: Path,
}

pub(super) struct Tactics<'a> {
    course: &'a Course,
    vehicle: &'a Vehicle,
    own: Fighter,
    /// Nearest first.
    foes: Vec<Foe>,
    mines: Vec<Vector>,
}

impl Fighter {
    /// A rival's armour is guessed from how it looks, and all its guns are taken to work.
    fn of(vehicle: &Vehicle) -> Self {
        let chassis = Chassis::named(&vehicle.chassis);
        let armour =
            |face| match (vehicle.armour, vehicle.damage.as_ref().map(|damage| damage.sides[face]))
            {
                (Some(known), _) => f32::from(known[face]),
                (_, Some(Wear::Gone)) => 0.0,
                (_, Some(Wear::Battered)) => f32::from(chassis.armour[face]) / 6.0,
                (_, Some(Wear::Dented)) => f32::from(chassis.armour[face]) / 2.0,
                _ => f32::from(chassis.armour[face]),
            };
        let is_spent = |id| {
            vehicle
                .guns
                .iter()
                .flatten()
                .any(|gun| gun.armament.id == id && (gun.broken || gun.ammo == 0))
        };
        let working = vehicle.weapons.iter().filter(|gun| !is_spent(gun.id));
        Self {
            chassis,
            guns: working.map(|gun| (gun.id, Gun::new(chassis, gun.id, &gun.weapon))).collect(),
            frailty: Faces::from_fn(|face| {
                BARE - (BARE - 1.0) * (armour(face) / ENOUGH_ARMOUR).min(1.0)
            }),
        }
    }

    /// The harm that a gun would do to this fighter each second, with nothing in the way.
    fn harm_from(&self, gun: &Gun, shooter: &Motion, own: &Motion) -> f32 {
        let weapon = gun.weapon;
        let (towards, distance) = (own.at - shooter.at).normalize_and_length();
        // Soft edges, as nobody will be quite where they are expected.
        let in_range = ((weapon.range - distance) / (0.2 * weapon.range) + 0.5).clamp(0.0, 1.0);
        let in_arc = (gun.margin(shooter.heading, towards) / 0.3 + 0.5).clamp(0.0, 1.0);
        if in_range * in_arc == 0.0 {
            return 0.0;
        }
        let each_turn =
            in_range * in_arc * f32::from(weapon.damage.max(1)) / f32::from(weapon.reload + 1);
        if weapon.is_dropper() {
            return each_turn * MINE_HOPE;
        }
        let face = Outline::of(own, self.chassis.size).face_towards(shooter.at);
        each_turn * self.odds(gun, shooter, own) * self.frailty[face]
    }

    fn odds(&self, gun: &Gun, shooter: &Motion, own: &Motion) -> f32 {
        let points: f32 =
            gun.odds(shooter, own, self.chassis).iter().map(|(_, points)| points).sum();
        (points / 100.0).clamp(0.05, 0.95)
    }
}

impl<'a> Tactics<'a> {
    pub(super) fn around(course: &'a Course, view: &View, vehicle: &'a Vehicle) -> Self {
        let here = vector([vehicle.x, vehicle.y]);
        let nearer =
            |a: Vector, b: Vector| a.distance_squared(here).total_cmp(&b.distance_squared(here));
        // In practice, bots are moving targets and hold their fire.
        let is_a_fight = matches!(course.scene.mode, Mode::Arena | Mode::Deathrace);
        let mut foes: Vec<_> = (view.vehicles.iter())
            .filter(|other| {
                is_a_fight && other.team != vehicle.team && other.status == VehicleStatus::Driving
            })
            .collect();
        foes.sort_by(|a, b| nearer(vector([a.x, a.y]), vector([b.x, b.y])));
        let foe = |other: &Vehicle| Foe {
            id: other.id,
            fighter: Fighter::of(other),
            path: predict(course, motion_of(other), false),
        };
        let mines = view.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Mine);
        let mut mines: Vec<_> = mines.map(|mine| vector([mine.x, mine.y])).collect();
        mines.sort_by(|a, b| nearer(*a, *b));
        mines.truncate(MINES_MAX);
        let foes = foes.into_iter().take(FOES_MAX).map(foe).collect();
        Self { course, vehicle, own: Fighter::of(vehicle), foes, mines }
    }

    /// Where the nearest foe will be, `sample + 1` samples from now.
    pub(super) fn quarry(&self, sample: usize) -> Option<Vector> {
        self.foes.first().map(|foe| foe.path[sample].at)
    }

    /// With no gun that can be aimed, all that is left is to ram.
    pub(super) fn is_disarmed(&self) -> bool {
        self.own.guns.iter().all(|(_, gun)| gun.weapon.is_dropper())
    }

    pub(super) fn is_on_a_mine(&self, own: &Motion) -> bool {
        const BERTH: f32 = 1.6;
        self.mines
            .iter()
            .any(|&mine| Outline::of(own, self.own.chassis.size).distance_to(mine) < BERTH)
    }

    /// What it would deal and what it would take, `sample + 1` samples from now.
    pub(super) fn exchange(&self, sample: usize, own: &Motion) -> (f32, f32) {
        let (mut dealt, mut taken) = (0.0f32, 0.0);
        for Foe { fighter, path, .. } in &self.foes {
            let theirs = &path[sample];
            let deals: f32 =
                self.own.guns.iter().map(|(_, gun)| fighter.harm_from(gun, own, theirs)).sum();
            let takes: f32 =
                fighter.guns.iter().map(|(_, gun)| self.own.harm_from(gun, theirs, own)).sum();
            if deals + takes > 0.0 && self.course.walls.met_between(own.at, theirs.at).is_none() {
                dealt = dealt.max(deals);
                taken += takes;
            }
        }
        (dealt, taken)
    }

    /// Each gun's best target in the coming turn, where that is not the one that it has.
    pub(super) fn targets(
        &self,
        mut ghost: Ghost,
        order: Controls,
        skill: Skill,
        dice: &mut Dice,
    ) -> Vec<(GunId, Option<VehicleId>)> {
        if self.foes.is_empty() {
            return Vec::new();
        }
        let own_path: [Motion; SAMPLES_PER_SECOND] = std::array::from_fn(|_| {
            ghost.advance(order, true);
            ghost.motion
        });
        let mut changes = Vec::new();
        for (id, gun) in &self.own.guns {
            let present = self
                .vehicle
                .guns
                .iter()
                .flatten()
                .find(|own| own.armament.id == *id)
                .and_then(|own| own.target);
            let worth = |foe: &Foe| {
                let moments = own_path.iter().zip(&foe.path).filter(|(own, theirs)| {
                    gun.weapon.delivery != Delivery::Rocket
                        || foe.fighter.odds(gun, own, theirs) >= ROCKET_ODDS_MIN
                });
                let harm: f32 =
                    moments.map(|(own, theirs)| foe.fighter.harm_from(gun, own, theirs)).sum();
                (harm * if present == Some(foe.id) { LOYALTY } else { 1.0 }, foe.id)
            };
            let best = self
                .foes
                .iter()
                .map(worth)
                .filter(|(harm, _)| *harm > 0.0)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let target = best.map(|(_, foe)| foe).filter(|_| dice.below(100) < skill.attention);
            changes.extend((target != present).then_some((*id, target)));
        }
        changes
    }
}
