//! The match's initiative system, behind one interface.

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{Clock, Initiative, Jolt, Scene, Skill};
use turnpike_engine::{
    Dice,
    initiative::{Atb, Meter, TurnPoints},
};

use crate::{catalogue, fighter::Fighter};

const UPCOMING: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pace {
    Meter(Meter),
    Turnpoints(TurnPoints),
    Atb(Atb),
}

pub(crate) fn speeds(fighters: &[Fighter]) -> Vec<u32> {
    fighters.iter().map(|fighter| fighter.speed_after(0)).collect()
}

impl Pace {
    pub(crate) fn new(scene: &Scene, actors: usize, dice: &mut Dice) -> Self {
        match scene.initiative {
            Initiative::Atb => Self::Atb(Atb::new(actors, scene.pause_meters, dice)),
            Initiative::Turnpoints => Self::Turnpoints(TurnPoints::new(actors, dice)),
            Initiative::Meter => Self::Meter(Meter::new(actors, dice)),
        }
    }

    pub(crate) fn due(&mut self, fighters: &[Fighter]) -> Option<usize> {
        let speeds = speeds(fighters);
        match self {
            Self::Meter(meter) => meter.due(&speeds),
            Self::Turnpoints(points) => points.due(&speeds),
            Self::Atb(atb) => atb.due(&speeds),
        }
    }

    pub(crate) fn spend(&mut self, actor: usize, skill: &Skill) {
        match self {
            Self::Meter(meter) => meter.spend(actor),
            Self::Turnpoints(points) => points.spend(actor, skill.cost),
            Self::Atb(atb) => atb.spend(actor, skill.ticks),
        }
    }

    pub(crate) fn jolt(&mut self, actor: usize, jolt: Jolt) {
        let keeps = if jolt == Jolt::Stun { 0 } else { 50 };
        match self {
            Self::Meter(meter) => meter.set_back(actor, keeps),
            Self::Turnpoints(points) => points.set_back(actor, keeps),
            Self::Atb(atb) => atb.set_back(actor, keeps),
        }
    }

    pub(crate) fn initiative_value(&self, actor: usize) -> i64 {
        match self {
            Self::Meter(meter) => meter.fill(actor).into(),
            Self::Turnpoints(points) => points.points(actor),
            Self::Atb(atb) => atb.fill(actor).into(),
        }
    }

    /// The key that sorts heroes who are ready into the order in which their meters filled.
    pub(crate) fn ready_order(&self, actor: usize) -> Option<usize> {
        let Self::Atb(atb) = self else { return None };
        atb.choosing().iter().position(|&each| each == actor)
    }

    /// Predicts the next actors, allowing for conditions that will expire.
    pub(crate) fn upcoming(&self, clock: Clock, fighters: &[Fighter]) -> Vec<usize> {
        let speed_after = |actor: usize, actions| fighters[actor].speed_after(actions);
        match self {
            Self::Meter(meter) => meter.upcoming(UPCOMING, speed_after),
            Self::Turnpoints(points) => points.upcoming(UPCOMING, speed_after),
            Self::Atb(atb) => {
                let needs_orders =
                    |actor: usize| clock == Clock::Active && fighters[actor].is_hero();
                let ticks = catalogue::skill("attack").ticks;
                atb.upcoming_on_a_clock(UPCOMING, ticks, speed_after, needs_orders)
            }
        }
    }
}
