//! Scores a position in a fight, in points of damage a second, and chooses each gun's target.

use rapier2d::math::Vector;
use turnpike_engine::Dice;
use turnpike_road_types::{
    self, Controls, Faces, GunId, HazardKind, Mode, Vehicle, VehicleId, VehicleStatus, View, Wear,
};

use super::{
    Skill, motion_of,
    traffic::{Path, SAMPLES_PER_SECOND, predict},
};
use crate::{
    car::Motion,
    catalogue::Chassis,
    combat::{
        aim::{Gun, side_struck},
        ordnance::MINE_CLEARANCE,
    },
    course::Course,
    ghost::Ghost,
    outline::Outline,
    sight::Sightline,
    units::vector,
};

/// Only the nearest foes are considered, so a bot's CPU time does not grow with the crowd.
const FOES_MAX: usize = 3;
/// No chassis has more mounts.
const GUNS_MAX: usize = 4;
const MINES_MAX: usize = 12;
/// With this much armour left, a side counts as undamaged.
const ENOUGH_ARMOUR: f32 = 30.0;
/// How many times worse a hit is on a side with no armour.
const NO_ARMOUR_FACTOR: f32 = 3.0;
/// Who drives over a mine is luck, so laying one is worth only this share of its damage.
const MINE_HIT_SHARE: f32 = 0.1;
/// Ammunition is too scarce to fire at worse odds.
const ODDS_MIN: f32 = 0.17;
/// A moving foe can turn to aim, so its arcs widen with time, as a difference of cosines.
const SWING_EACH_SECOND: f32 = 0.33;
const SWING_MAX: f32 = 0.85;
/// The present target's score is multiplied by this, to keep the bonus for sustained fire.
const SAME_TARGET_BONUS: f32 = 1.3;

struct Fighter {
    chassis: &'static Chassis,
    guns: Vec<(GunId, Gun)>,
    /// How many times worse a hit is on each side than on undamaged armour.
    weakness: Faces<f32>,
    is_overturned: bool,
}

struct Foe {
    id: VehicleId,
    fighter: Fighter,
    now: Motion,
    path: Path,
    /// The ground's height under each sample of the path. Empty on a level track.
    heights: Vec<f32>,
}

/// The expected damage of each gun's best shot in a turn. A gun fires at most once a turn.
#[derive(Default)]
pub(super) struct Exchange {
    dealt: [f32; GUNS_MAX],
    taken: [[f32; GUNS_MAX]; FOES_MAX],
}

/// The turns until each of the bot's guns has reloaded.
#[derive(Clone, Copy, Default)]
pub(super) struct Reloads([u8; GUNS_MAX]);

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
        let wear = |face| vehicle.damage.as_ref().map(|damage| damage.sides[face]);
        let armour = |face| match (vehicle.armour, wear(face)) {
            (Some(known), _) => f32::from(known[face]),
            (_, Some(Wear::Gone)) => 0.0,
            (_, Some(Wear::Battered)) => f32::from(chassis.armour[face]) / 6.0,
            (_, Some(Wear::Dented)) => f32::from(chassis.armour[face]) / 2.0,
            _ => f32::from(chassis.armour[face]),
        };
        let known = || vehicle.guns.iter().flatten();
        let is_spent =
            |id| known().any(|gun| gun.armament.id == id && (gun.broken || gun.ammo == 0));
        let working = vehicle.weapons.iter().filter(|gun| !is_spent(gun.id));
        Self {
            chassis,
            is_overturned: vehicle.righting_ms.is_some(),
            guns: working.map(|gun| (gun.id, Gun::new(chassis, gun.id, &gun.weapon))).collect(),
            weakness: Faces::from_fn(|face| {
                NO_ARMOUR_FACTOR
                    - (NO_ARMOUR_FACTOR - 1.0) * (armour(face) / ENOUGH_ARMOUR).min(1.0)
            }),
        }
    }

    /// The expected damage to this fighter from one shot, ignoring obstacles. `swing` widens the
    /// gun's arc, as a difference of cosines, to allow for the shooter turning.
    #[inline(always)]
    fn harm_from(&self, gun: &Gun, shooter: &Motion, own: &Motion, swing: f32) -> f32 {
        let weapon = gun.weapon;
        let (towards, distance) = (own.at - shooter.at).normalize_and_length();
        // Range and arc fade out gradually, because the predicted positions are inexact.
        let in_range = ((weapon.range - distance) / (0.2 * weapon.range) + 0.5).clamp(0.0, 1.0);
        let in_arc = ((gun.margin(shooter.heading, towards) + swing) / 0.3 + 0.5).clamp(0.0, 1.0);
        if in_range * in_arc == 0.0 {
            return 0.0;
        }
        let shot = in_range * in_arc * f32::from(weapon.damage.max(1));
        if weapon.is_dropper() {
            return shot * MINE_HIT_SHARE;
        }
        let face = side_struck(Outline::of(own, self.chassis.size), self.is_overturned, shooter.at);
        shot * self.odds(gun, shooter, own) * self.weakness[face]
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
        let is_a_fight = matches!(course.scene.mode, Mode::Arena | Mode::Deathrace | Mode::Scout);
        let is_foe = |it: &&Vehicle| it.team != vehicle.team && it.status == VehicleStatus::Driving;
        let mut foes = Vec::from_iter(view.vehicles.iter().filter(|it| is_a_fight && is_foe(it)));
        foes.sort_by(|a, b| nearer(vector([a.x, a.y]), vector([b.x, b.y])));
        let foe = |other: &Vehicle| {
            let (now, mut fighter) = (motion_of(other), Fighter::of(other));
            let path = predict(course, now, false);
            let heights =
                course.height_map.iter().flat_map(|map| path.iter().map(|car| map.at(car.at).z));
            if other.righting_ms.is_some_and(|ms| ms > 1000) {
                fighter.guns.clear();
            }
            Foe { id: other.id, fighter, now, heights: heights.collect(), path }
        };
        let mines = view.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Mine);
        let mut mines: Vec<_> = mines.map(|mine| vector([mine.x, mine.y])).collect();
        mines.sort_by(|a, b| nearer(*a, *b));
        mines.truncate(MINES_MAX);
        let foes = foes.into_iter().take(FOES_MAX).map(foe).collect();
        Self { course, vehicle, own: Fighter::of(vehicle), foes, mines }
    }

    /// Where the nearest foe will be, `sample + 1` samples from now.
    pub(super) fn foe_at(&self, sample: usize) -> Option<Vector> {
        self.foes.first().map(|foe| foe.path[sample].at)
    }

    pub(super) fn foe_now(&self) -> Option<Motion> {
        self.foes.first().map(|foe| foe.now)
    }

    /// With no gun that can be aimed, all that is left is to ram.
    pub(super) fn is_disarmed(&self) -> bool {
        self.own.guns.iter().all(|(_, gun)| gun.weapon.is_dropper())
    }

    pub(super) fn is_on_a_mine(&self, own: &Ghost) -> bool {
        const CLEARANCE: f32 = 1.6;
        let outline = Outline::of(&own.motion, self.own.chassis.size);
        own.stance.lift < MINE_CLEARANCE
            && self.mines.iter().any(|&mine| outline.distance_to(mine) < CLEARANCE)
    }

    pub(super) fn reloads(&self) -> Reloads {
        let mut reloads = Reloads::default();
        for (wait, (id, _)) in reloads.0.iter_mut().zip(&self.own.guns) {
            *wait = self.own_gun(*id).map_or(0, |gun| gun.reload);
        }
        reloads
    }

    fn own_gun(&self, id: GunId) -> Option<&turnpike_road_types::Gun> {
        self.vehicle.guns.iter().flatten().find(|gun| gun.armament.id == id)
    }

    /// Updates `exchange` with the shots possible `sample + 1` samples from now.
    pub(super) fn add_shots(&self, exchange: &mut Exchange, sample: usize, ghost: &Ghost) {
        let own = &ghost.motion;
        for (Foe { fighter, path, heights, .. }, taken) in self.foes.iter().zip(&mut exchange.taken)
        {
            let theirs = &path[sample];
            let agility = (theirs.velocity.length() / 8.0).min(1.0);
            let swing = (SWING_EACH_SECOND * agility * sample as f32 / SAMPLES_PER_SECOND as f32)
                .min(SWING_MAX);
            let (mut deals, mut takes) = ([0.0; GUNS_MAX], [0.0; GUNS_MAX]);
            for (harm, (_, gun)) in deals.iter_mut().zip(&self.own.guns) {
                *harm = fighter.harm_from(gun, own, theirs, 0.0);
            }
            for (harm, (_, gun)) in takes.iter_mut().zip(&fighter.guns) {
                *harm =
                    self.own.harm_from(gun, theirs, own, swing) / f32::from(gun.weapon.reload + 1);
            }
            let shots = || deals.iter().zip(&exchange.dealt).chain(takes.iter().zip(&*taken));
            let is_behind_a_ridge = |&z: &f32| {
                Sightline { from: own.at, to: theirs.at, heights: [ghost.stance.z, z] }
                    .meets_the_ground(self.course)
            };
            if shots().any(|(harm, best)| harm > best)
                && self.course.walls.met_between(own.at, theirs.at).is_none()
                && !heights.get(sample).is_some_and(is_behind_a_ridge)
            {
                let dealt = deals.iter().zip(&mut exchange.dealt);
                for (harm, best) in dealt.chain(takes.iter().zip(taken)) {
                    *best = best.max(*harm);
                }
            }
        }
    }

    /// The damage dealt and taken in a turn. Advances `reloads` by that turn.
    pub(super) fn total_damage(&self, exchange: &Exchange, reloads: &mut Reloads) -> (f32, f32) {
        let mut dealt = 0.0;
        let shots = exchange.dealt.iter().zip(&mut reloads.0);
        for ((harm, wait), (_, gun)) in shots.zip(&self.own.guns) {
            if *wait > 0 {
                *wait -= 1;
            } else if *harm > 0.0 {
                (dealt, *wait) = (dealt + harm, gun.weapon.reload);
            }
        }
        (dealt, exchange.taken.as_flattened().iter().sum())
    }

    /// The best target for the coming turn, for each gun whose target should change.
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
            let present = self.own_gun(*id).and_then(|own| own.target);
            let worth = |foe: &Foe| {
                let moments = own_path.iter().zip(&foe.path).filter(|(own, theirs)| {
                    gun.weapon.is_dropper() || foe.fighter.odds(gun, own, theirs) >= ODDS_MIN
                });
                let harm: f32 =
                    moments.map(|(own, theirs)| foe.fighter.harm_from(gun, own, theirs, 0.0)).sum();
                (harm * if present == Some(foe.id) { SAME_TARGET_BONUS } else { 1.0 }, foe.id)
            };
            let worthwhile = self.foes.iter().map(worth).filter(|(harm, _)| *harm > 0.0);
            let best = worthwhile.max_by(|a, b| a.0.total_cmp(&b.0));
            let target = best.map(|(_, foe)| foe).filter(|_| dice.below(100) < skill.attention);
            changes.extend((target != present).then_some((*id, target)));
        }
        changes
    }
}
