//! The wire types of `dungeon`, the party RPG.

mod event;
mod options;
mod orders;
mod scene;
mod town;
mod view;
pub mod words;

pub use event::{Event, Frames, Happening, Meter};
pub use options::{Clock, Initiative, Options, Skirmish, Stats};
pub use orders::{Action, Orders, Verb, Vote};
pub use scene::{Condition, Jolt, Reach, Scene, Skill};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use town::{
    Adventurer, Announcement, Deed, Entry, Farm, Gate, Homecoming, Recipe, Recruit, Slot, Town,
};
pub use view::{Affliction, Combatant, Company, Goods, Phase, Room, View};

/// A hero's id lasts the whole match. The monsters of each fight are numbered after the heroes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct CombatantId(pub u16);

impl CombatantId {
    /// The index into the view's `combatants`.
    pub fn index(self) -> usize {
        self.0.into()
    }
}
