//! What the rest of the client sees of `road`: its flags of `play` and `new`, and its `GameClient`.

use clap::Args;
use serde_json::{Map, Value};
use turnpike::protocol::{Json, Malformed, Match, Seat};
use turnpike_road_types::words;

use super::{
    RoadScreen,
    home::{self, Home},
    party_picker::PartyPicker,
};
use crate::{
    recording::Recording,
    tui::{
        games::{GameClient, GamePage, Opened, Opening},
        keys::Key,
    },
    word_parser::Word,
};

#[derive(Args, serde::Serialize)]
pub(crate) struct RoadFlags {
    /// race, deathrace, arena, scout or practice
    #[arg(long, value_parser = Word(&["race", "deathrace", "arena", "scout", "practice"]), hide_possible_values = true)]
    mode: Option<String>,
    /// A track's name, such as oval, or yard for an arena, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// The town that a scout is near [default: tollgate]
    #[arg(long, value_name = "NAME", value_parser = |typed: &str| Ok::<_, String>(typed.to_lowercase()))]
    town: Option<String>,
    /// Let cars with parts that are not standard into a race or an arena [default: yes for play, no for new]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", require_equals = true, hide_possible_values = true)]
    builds: Option<bool>,
    /// [default: 2 on the oval, 1 on the longer tracks]
    #[arg(long, value_name = "N")]
    laps: Option<u32>,
    /// easy, medium, hard or mixed [default: easy for play, medium for new]
    #[arg(long, value_name = "LEVEL", value_parser = Word(&["easy", "medium", "hard", "mixed"]), hide_possible_values = true)]
    bot_level: Option<String>,
    /// For each seat, up to 4
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,
    /// How many teams, or each seat's team, as in 0,0,1,1
    #[arg(long, value_name = "N|LIST", value_parser = teams)]
    teams: Option<Value>,
    /// Put everyone in a stock sedan, buggy, muscle, pickup, van or banger
    #[arg(long, value_parser = Word(&["sedan", "buggy", "muscle", "pickup", "van", "banger"]), hide_possible_values = true)]
    chassis: Option<String>,
    /// Repave the track with asphalt, dirt or ice
    #[arg(long, value_parser = Word(&["asphalt", "dirt", "ice"]), hide_possible_values = true)]
    surface: Option<String>,
    /// End the match after this many turns
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

fn teams(typed: &str) -> Result<Value, std::num::ParseIntError> {
    let numbers =
        typed.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u16>, _>>()?;
    Ok(if let [count] = numbers[..] { count.into() } else { numbers.into() })
}

pub(crate) struct RoadClient;

impl GameClient for RoadClient {
    fn live(&self, Opening { scene, seat, turns_played, view, .. }: Opening) -> Opened {
        Ok(Box::new(RoadScreen::live(scene.read()?, seat, turns_played, view.read()?)))
    }

    fn replay(&self, recording: &Recording, followed: Option<Seat>) -> Opened {
        Ok(Box::new(RoadScreen::replay(recording, followed)?))
    }

    fn narrate(&self, recording: &mut Recording) {
        recording.narrate(words::narrate, |reason, _, _| words::ending(reason));
    }

    /// An arena gets one bot, as three against one is too hard for a newcomer. A scout has pirates.
    fn usual_bots(&self, options: &Map<String, Value>) -> Option<u32> {
        match options.get("mode")?.as_str()? {
            "arena" if !options.contains_key("teams") => Some(1),
            "scout" => Some(0),
            _ => None,
        }
    }

    fn home_key(&self) -> Option<Key> {
        Some(("g", "wasteland"))
    }

    fn open_home(&self, home: &Json) -> Result<Option<Box<dyn GamePage>>, Malformed> {
        Ok(Some(Box::new(Home::new(home.read()?))))
    }

    fn describe_home(&self, home: &Json) -> Result<Vec<String>, Malformed> {
        Ok(home::describe(home.read()?))
    }

    fn has_party_picker(&self) -> bool {
        true
    }

    fn open_party_picker(
        &self,
        info: &Match,
        home: &Json,
        suggested_entry: Option<&Json>,
        is_creator: bool,
    ) -> Option<Box<dyn GamePage>> {
        let entry = suggested_entry.and_then(|entry| entry.read().ok()).unwrap_or_default();
        Some(Box::new(PartyPicker::new(info.clone(), home.read().ok()?, entry, is_creator)?))
    }
}
