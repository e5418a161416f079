use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Clock, Initiative};
use turnpike_protocol::Seat;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Scene {
    pub name: String,
    pub about: String,
    /// Absent in a skirmish.
    pub dungeon: Option<u32>,
    pub initiative: Initiative,
    pub clock: Clock,
    pub pause_meters: bool,
    /// Attacking, defending, fleeing, and every ability and item.
    pub skills: Vec<Skill>,
    pub bots: Vec<Seat>,
}

impl Scene {
    pub fn skill(&self, name: &str) -> Option<&Skill> {
        self.skills.iter().find(|skill| skill.name == name)
    }
}

/// What an action does. Omitted fields default to those of a plain attack that deals no damage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Skill {
    pub name: String,
    /// A description of the skill's effects.
    pub about: String,
    pub reach: Reach,
    pub mana: u32,
    /// Under `turnpoints`, the percentage of the actor's points that the skill costs.
    pub cost: u16,
    /// Under `atb`, how many ticks the action takes.
    pub ticks: u32,
    /// Damage per hit, or healing for an ally, as a percentage of the actor's attack.
    pub power: u32,
    /// Flat damage per hit, or healing for an ally, added to that from `power`.
    pub amount: u32,
    pub hits: u32,
    /// It ignores armour.
    pub pierces: bool,
    pub restores_mana: u32,
    /// It clears the actor's aggro.
    pub hides: bool,
    pub jolt: Option<Jolt>,
    pub condition: Option<Condition>,
    /// How many of its bearer's actions the condition lasts.
    pub turns: u32,
}

impl Default for Skill {
    fn default() -> Self {
        Self {
            name: String::new(),
            about: String::new(),
            reach: Reach::Enemy,
            mana: 0,
            cost: 100,
            ticks: 16,
            power: 0,
            amount: 0,
            hits: 1,
            pierces: false,
            restores_mana: 0,
            hides: false,
            jolt: None,
            condition: None,
            turns: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Enemy,
    Enemies,
    /// One ally, who may be the actor.
    Ally,
    Allies,
    Actor,
}

impl Reach {
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Enemy | Self::Enemies)
    }

    pub fn takes_a_target(self) -> bool {
        matches!(self, Self::Enemy | Self::Ally)
    }
}

/// A setback to a meter, or to turn points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Jolt {
    Interrupt,
    Stun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Defending,
    Haste,
    Slow,
    Overdrive,
    Overclock,
    Might,
    Ward,
    Taunt,
    /// A condition from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
