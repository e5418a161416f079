//! What the rest of the client sees of `raid`: its flags of `play` and `new`, and its `GameClient`.

use clap::Args;
use crossterm::event::KeyCode;
use turnpike::protocol::{Json, Malformed, Seat};
use turnpike_raid_types::{Class, Entry, LevelRecord, Progress, words};

use super::Raid;
use crate::{
    recording::Recording,
    text::fit,
    tui::{
        games::{GameClient, Opened, Opening},
        keys::Key,
    },
};

#[derive(Args, serde::Serialize)]
pub(crate) struct RaidFlags {
    /// A level's name, as `levels` lists them, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    level: Option<String>,
}

pub(crate) struct RaidClient;

impl GameClient for RaidClient {
    fn live(&self, Opening { scene, seat, view, .. }: Opening) -> Opened {
        Ok(Box::new(Raid::live(scene.read()?, seat, view.read()?)))
    }

    fn replay(&self, recording: &Recording, _: Option<Seat>) -> Opened {
        Ok(Box::new(Raid::replay(recording)?))
    }

    fn narrate(&self, recording: &mut Recording) {
        recording.narrate(words::narrate, |reason, scene, view| {
            words::ending(reason, &scene.read().ok()?, &view.read().ok()?)
        });
    }

    fn describe_home(&self, home: &Json) -> Result<Vec<String>, Malformed> {
        let row = |each: LevelRecord| {
            let best =
                each.best_rounds.map_or(String::new(), |round| format!("won in round {round}"));
            format!("{}  {}  {best}", fit(&each.level, 10), fit(&each.name, 20))
        };
        Ok(home.read::<Progress>()?.levels.into_iter().map(row).collect())
    }

    fn entry_keys(&self) -> Option<Key> {
        Some(("1 to 4", "pick Rogue, Paladin, Cleric, Mage"))
    }

    fn change_entry(&self, announced: Option<&Json>, key: KeyCode) -> Option<Json> {
        let index = key.as_char()?.to_digit(10)?.checked_sub(1)?;
        let hero =
            *[Class::Rogue, Class::Paladin, Class::Cleric, Class::Mage].get(index as usize)?;
        let mut entry: Entry = announced.and_then(|party| party.read().ok()).unwrap_or_default();
        match entry.heroes.iter().position(|picked| *picked == hero) {
            Some(index) => drop(entry.heroes.remove(index)),
            None => entry.heroes.push(hero),
        }
        Some(Json::of(&entry))
    }
}
