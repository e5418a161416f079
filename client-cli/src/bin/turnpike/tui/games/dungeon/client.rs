//! What the rest of the client sees of `dungeon`: its flags of `play` and `new`, and its `GameClient`.

use clap::{Args, builder::BoolishValueParser};
use turnpike::protocol::{Json, Malformed, Seat};
use turnpike_dungeon_types::words;

use super::{
    DungeonScreen,
    town::{self, TownScreen},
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
pub(crate) struct DungeonFlags {
    /// From 0, the cave, to 4. Each opens when you have cleared the one before [default: 0]
    #[arg(long, value_name = "N")]
    dungeon: Option<u32>,
    /// meter, turnpoints or atb [default: meter]
    #[arg(long, value_name = "SYSTEM", value_parser = Word(&["meter", "turnpoints", "atb"]), hide_possible_values = true)]
    initiative: Option<String>,
    /// In atb: wait stops time while a player chooses, and active does not [default: wait]
    #[arg(long, value_parser = Word(&["wait", "active"]), hide_possible_values = true)]
    clock: Option<String>,
    /// In atb: whether meters pause while an action plays [default: true]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    pause_meters: Option<bool>,
}

pub(crate) struct DungeonClient;

impl GameClient for DungeonClient {
    fn live(&self, Opening { scene, seat, view, .. }: Opening) -> Opened {
        Ok(Box::new(DungeonScreen::live(scene.read()?, seat, view.read()?)))
    }

    fn replay(&self, recording: &Recording, _: Option<Seat>) -> Opened {
        Ok(Box::new(DungeonScreen::replay(recording)?))
    }

    fn narrate(&self, recording: &mut Recording) {
        recording
            .narrate(words::narrate, |reason, scene, _| words::ending(reason, &scene.read().ok()?));
    }

    fn home_key(&self) -> Option<Key> {
        Some(("d", "town"))
    }

    fn open_home(&self, home: &Json) -> Result<Option<Box<dyn GamePage>>, Malformed> {
        Ok(Some(Box::new(TownScreen::new(home.read()?))))
    }

    fn describe_home(&self, home: &Json) -> Result<Vec<String>, Malformed> {
        Ok(town::describe(&home.read()?).collect())
    }
}
