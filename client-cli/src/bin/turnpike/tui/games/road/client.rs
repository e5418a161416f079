//! The `GameClient` for `road`.

use serde_json::{Map, Value};
use turnpike::protocol::{Json, Malformed, Match, Seat};
use turnpike_road_types::words;

use super::{
    RoadScreen,
    garage::{self, Garage},
    party_picker::PartyPicker,
};
use crate::{
    recording::Recording,
    tui::{
        games::{GameClient, GamePage, Opened},
        keys::Key,
    },
};

pub(crate) struct RoadClient;

impl GameClient for RoadClient {
    fn live(
        &self,
        _: &str,
        scene: &Json,
        seat: Option<Seat>,
        turns_played: u32,
        view: &Json,
    ) -> Opened {
        Ok(Box::new(RoadScreen::live(scene.read()?, seat, turns_played, view.read()?)))
    }

    fn replay(&self, recording: &Recording, followed: Option<Seat>) -> Opened {
        Ok(Box::new(RoadScreen::replay(recording, followed)?))
    }

    fn narrate(&self, recording: &mut Recording) {
        recording.narrate(words::narrate, |reason, _, _| words::ending(reason));
    }

    /// An arena gets one bot, as three against one is too hard for a newcomer.
    fn usual_bots(&self, options: &Map<String, Value>) -> Option<u32> {
        (options.get("mode")? == "arena" && !options.contains_key("teams")).then_some(1)
    }

    fn home_key(&self) -> Option<Key> {
        Some(("g", "garage"))
    }

    fn open_home(&self, home: &Json) -> Result<Option<Box<dyn GamePage>>, Malformed> {
        Ok(Some(Box::new(Garage::new(home.read()?))))
    }

    fn describe_home(&self, home: &Json) -> Result<Vec<String>, Malformed> {
        Ok(garage::describe(&home.read()?).collect())
    }

    fn has_party_picker(&self) -> bool {
        true
    }

    fn open_party_picker(
        &self,
        info: &Match,
        home: &Json,
        is_creator: bool,
    ) -> Option<Box<dyn GamePage>> {
        Some(Box::new(PartyPicker::new(info.clone(), home.read().ok()?, is_creator)?))
    }
}
