//! The `GameClient` for `dungeon`.

use turnpike::protocol::{Json, Malformed, Seat};
use turnpike_dungeon_types::words;

use super::{
    DungeonScreen,
    town::{self, TownScreen},
};
use crate::{
    recording::Recording,
    tui::{
        games::{GameClient, GamePage, Opened},
        keys::Key,
    },
};

pub(crate) struct DungeonClient;

impl GameClient for DungeonClient {
    fn live(&self, _: &str, scene: &Json, seat: Option<Seat>, _: u32, view: &Json) -> Opened {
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
