//! What a match's screen asks of the game's own part of it.

use std::time::Duration;

use crossterm::event::KeyEvent;
use ratatui::{
    Frame,
    layout::{Position, Rect},
    text::Line,
};
use turnpike::protocol::{
    Json, Malformed, Match, Outcome, Seat,
    http::NewMatch,
    socket::{Answer, Draft, Preview, Prompt, Resolved},
};

use super::{Action, dungeon::Expedition, keys::Key, plain::Plain, raid::Raid, road::Race};
use crate::recording::Recording;

/// The games that have screens of their own.
pub(crate) const GAMES: [&str; 3] = ["road", "raid", "dungeon"];
/// The games whose homes have a screen, and its name.
pub(super) const HOMES: [(&str, &str); 2] = [("road", "garage"), ("dungeon", "town")];

/// It plays, spectates and replays, and holds no rules.
pub(super) trait Stage {
    fn prompt(&mut self, prompt: &Prompt) -> Result<Vec<Action>, Malformed>;
    fn resolved(&mut self, resolved: &Resolved) -> Result<(), Malformed>;
    fn accepted(&mut self, id: Option<u64>);
    fn draft(&mut self, draft: &Draft) -> Result<Vec<Action>, Malformed>;
    fn over(&mut self, view: Option<&Json>) -> Result<(), Malformed>;

    fn preview(&mut self, _preview: &Preview) -> Result<(), Malformed> {
        Ok(())
    }

    fn answer(&mut self, _answer: &Answer) -> Result<Vec<Action>, Malformed> {
        Ok(Vec::new())
    }

    /// The orders with this id were refused.
    fn refused(&mut self, _id: u64) -> Vec<Action> {
        Vec::new()
    }

    /// The orders with this id came too late.
    fn stale(&mut self, _id: u64) {}

    /// Its turns are closing by themselves, so their deadlines mean nothing to a player.
    fn is_on_clock(&self) -> bool {
        false
    }

    /// What resigning now would lose, besides the match.
    fn price_of_resigning(&self) -> Option<&'static str> {
        None
    }

    /// The viewer still has orders to give in this match.
    fn is_playing(&self) -> bool;
    /// It shows the last thing that has happened.
    fn is_at_the_end(&self) -> bool;
    fn is_moving(&self) -> bool;
    fn pass_time(&mut self, elapsed: Duration);

    fn press(&mut self, key: KeyEvent) -> Vec<Action>;
    fn keys(&self) -> Vec<Key>;

    /// It takes every key, as the player is writing.
    fn is_typing(&self) -> bool {
        false
    }

    /// Whether anything was open.
    fn close_popup(&mut self) -> bool {
        false
    }

    /// A terminal whose mouse is taken cannot select text, so it is taken only when needed.
    fn wants_mouse(&self) -> bool {
        false
    }

    /// `area` is where it was last drawn.
    fn click(&mut self, _at: Position, _area: Rect) -> Vec<Action> {
        Vec::new()
    }

    /// The match to offer after this one, besides a rematch.
    fn sequel(&self, _info: &Match) -> Option<NewMatch> {
        None
    }

    fn headline(&self) -> String;
    /// Gives the area that chat may go over.
    fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        company: &Company,
        result: Option<&Outcome>,
    ) -> Rect;
    fn status(&self, company: &Company) -> Line<'static>;
}

/// Opens on the first view to arrive, which is of a match with `turns_played` behind it.
pub(super) fn live(
    game: &str,
    scene: &Json,
    seat: Option<Seat>,
    turns_played: u32,
    view: &Json,
) -> Result<Box<dyn Stage>, Malformed> {
    Ok(match game {
        "raid" => Box::new(Raid::live(scene.read()?, seat, view.read()?)),
        "dungeon" => Box::new(Expedition::live(scene.read()?, seat, view.read()?)),
        "road" => Box::new(Race::live(scene.read()?, seat, turns_played, view.read()?)),
        _ => Box::new(Plain::live(game, scene, seat, turns_played, view)?),
    })
}

/// `star` is the seat to follow.
pub(super) fn replay(
    recording: &Recording,
    star: Option<Seat>,
) -> Result<Box<dyn Stage>, Malformed> {
    Ok(match recording.header.info.game.as_str() {
        "raid" => Box::new(Raid::replay(recording)?),
        "dungeon" => Box::new(Expedition::replay(recording)?),
        "road" => Box::new(Race::replay(recording, star)?),
        _ => Box::new(Plain::replay(recording)?),
    })
}

/// Who is in the match, as the screen around the stage knows them.
pub(super) struct Company<'a> {
    pub(super) info: &'a Match,
    pub(super) seat: Option<Seat>,
    pub(super) thinking: &'a [Seat],
}

impl Company<'_> {
    pub(super) fn name(&self, seat: Seat) -> &str {
        self.info.seats.get(seat.index()).and_then(|each| each.name.as_deref()).unwrap_or("?")
    }

    /// Such as "Waiting for Ann, Bo and 3 more".
    pub(super) fn awaited(&self) -> Option<String> {
        let others = self.thinking.iter().filter(|&&seat| Some(seat) != self.seat);
        let names: Vec<_> = others.map(|&seat| self.name(seat)).collect();
        match names[..] {
            [] => None,
            [one] => Some(one.into()),
            [one, two] => Some(format!("{one} and {two}")),
            [one, two, ..] => Some(format!("{one}, {two} and {} more", names.len() - 2)),
        }
    }
}
