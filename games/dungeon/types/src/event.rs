use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Combatant, CombatantId, Condition, Goods, Jolt, Verb, Vote};
use turnpike_protocol::Seat;

/// One of a turn's events, which are in the order in which they happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Happening {
    #[serde(flatten)]
    pub event: Event,
    /// The index into the turn's frames at which it happened, if the turn has frames.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    /// `skill` is a name from the scene's `skills`. The action's effects follow as separate events.
    Acted {
        actor: CombatantId,
        #[serde(rename = "do")]
        verb: Verb,
        skill: String,
        targets: Vec<CombatantId>,
    },
    /// `hp` is what they have left. At 0 they have fallen.
    Hurt {
        target: CombatantId,
        damage: u32,
        hp: u32,
    },
    Healed {
        target: CombatantId,
        amount: u32,
        hp: u32,
    },
    Affected {
        target: CombatantId,
        condition: Condition,
    },
    Jolted {
        target: CombatantId,
        jolt: Jolt,
    },
    /// The party tried to flee.
    Ran {
        escaped: bool,
    },
    /// The deadline passed with no vote, so the party goes home.
    TimedOut,
    Decided {
        vote: Vote,
    },
    Fight {
        monsters: Vec<Combatant>,
    },
    /// `experience` is what each standing hero gains, unless they have outgrown the dungeon.
    Won {
        loot: Goods,
        experience: u32,
    },
    Treasure {
        loot: Goods,
    },
    Clue {
        text: String,
    },
    Resigned {
        seat: Seat,
    },
    /// A kind from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The animation of one turn of an `atb` fight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Frames {
    pub ticks: u32,
    pub meters: Vec<Meter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Meter {
    pub id: CombatantId,
    /// How full the meter is after each tick, from 0 to 1,000.
    pub fill: Vec<u16>,
}
