//! The options of a match.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use super::{Surface, TrackChoice};

pub const FIRST_TOWN: &str = "tollgate";

/// What a match's creator chooses. Whatever is left out has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track: Option<TrackChoice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub laps: Option<u32>,
    /// The number of vehicles for each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vehicles: Option<u32>,
    /// Replaces the surface of the whole track.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub surface: Option<Surface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot_level: Option<BotLevel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teams: Option<Teams>,
    /// Puts everyone in stock cars of this chassis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chassis: Option<String>,
    /// Lets cars with parts that are not standard into a race or an arena.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub builds: Option<bool>,
    /// The town near which a scout is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub town: Option<String>,
    /// Makes a scout the ambush that a gang has met on a road.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ambush: Option<bool>,
}

impl Options {
    /// The chosen track's name, or that of the mode's default. On a scout it is the town's.
    pub fn track_name(&self) -> &str {
        let default = match self.mode.unwrap_or_default() {
            Mode::Race | Mode::Deathrace => "oval",
            Mode::Arena => "yard",
            Mode::Practice => "flats",
            Mode::Scout => return self.town.as_deref().unwrap_or(FIRST_TOWN),
        };
        self.track.as_ref().map_or(default, TrackChoice::name)
    }

    pub fn is_a_scout(&self) -> bool {
        self.mode == Some(Mode::Scout)
    }

    pub fn is_an_ambush(&self) -> bool {
        self.is_a_scout() && self.ambush == Some(true)
    }

    /// Whether cars run as they are built, with the weight of what they carry.
    pub fn allows_builds(&self) -> bool {
        self.builds == Some(true) || matches!(self.mode, Some(Mode::Scout | Mode::Practice))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Teams {
    /// Seats are assigned to this many teams in rotation.
    Count(u16),
    BySeat(Vec<u16>),
}

impl<'de> Deserialize<'de> for Teams {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UntaggedEnumVisitor::new()
            .expecting("a number of teams, or a list of each seat's team")
            .u16(|count| Ok(Self::Count(count)))
            .seq(|list| list.deserialize().map(Self::BySeat))
            .deserialize(deserializer)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// No guns, and no damage.
    #[default]
    Race,
    /// An armed race.
    Deathrace,
    /// The last team standing wins.
    Arena,
    /// Guns work, nobody wins, and it ends at `max_turns`.
    Practice,
    /// The players are one team, against pirates.
    Scout,
}

impl Mode {
    pub fn is_armed(self) -> bool {
        self != Self::Race
    }

    /// Whether it is a fight on a field, with nothing to do but win it.
    pub fn is_a_brawl(self) -> bool {
        matches!(self, Self::Arena | Self::Scout)
    }

    pub fn is_a_race(self) -> bool {
        matches!(self, Self::Race | Self::Deathrace)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BotLevel {
    Easy,
    #[default]
    Medium,
    Hard,
    /// Easy, medium and hard in turn, by seat.
    Mixed,
}
