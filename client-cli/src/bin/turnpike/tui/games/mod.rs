//! Each game's screens, in a folder of its own, and the traits through which the rest of the client uses them.

mod dungeon;
mod plain;
mod raid;
mod road;

use std::time::Duration;

use clap::Args;
use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Position, Rect},
    text::Line,
};
use serde_json::{Map, Value};
use turnpike::protocol::{
    Json, Malformed, Match, MatchId, Outcome, Seat,
    http::{NewMatch, Stakes},
    socket::{Answer, Draft, Preview, Prompt, Resolved},
};

use super::{Action, keys::Key, widgets};
use crate::recording::Recording;

/// The games that have screens. To add one, list it here and in the two items below.
pub(super) const CLIENTS: [&dyn GameClient; 3] =
    [&road::client::RoadClient, &raid::client::RaidClient, &dungeon::client::DungeonClient];
/// The names of the games in `CLIENTS`, in the same order.
pub(crate) const NAMES: [&str; 3] = ["road", "raid", "dungeon"];

#[derive(Args, serde::Serialize)]
pub(crate) struct GameFlags {
    #[command(flatten, next_help_heading = "Options of road")]
    road: road::client::RoadFlags,
    #[command(flatten, next_help_heading = "Options of raid")]
    raid: raid::client::RaidFlags,
    #[command(flatten, next_help_heading = "Options of dungeon")]
    dungeon: dungeon::client::DungeonFlags,
}

/// The flags whose value may be a TOML file.
pub(crate) const FILE_OPTIONS: [&str; 2] = ["track", "level"];

/// A game without its own screens gets the plain client, which shows JSON.
pub(crate) fn find(name: &str) -> &'static dyn GameClient {
    NAMES.iter().position(|own| *own == name).map_or(&plain::PlainClient, |index| CLIENTS[index])
}

pub(crate) type Opened = Result<Box<dyn GameScreen>, Malformed>;

/// The first view of a live match to arrive, which follows `turns_played` turns.
pub(crate) struct Opening<'a> {
    pub(super) game: &'a str,
    pub(super) scene: &'a Json,
    pub(super) seat: Option<Seat>,
    pub(super) turns_played: u32,
    pub(super) view: &'a Json,
}

/// The entry points to one game's screens.
pub(crate) trait GameClient: Sync {
    fn live(&self, opening: Opening) -> Opened;
    /// `followed` is the seat to show.
    fn replay(&self, recording: &Recording, followed: Option<Seat>) -> Opened;

    /// Adds the log sentences that a replay saved by 0.1.0 lacks, as there may be no server to ask.
    fn narrate(&self, _recording: &mut Recording) {}

    /// How many bots `play` adds for these options, if not the number in the game's quick match.
    fn usual_bots(&self, _options: &Map<String, Value>) -> Option<u32> {
        None
    }

    /// The lobby key that opens the game's home screen, and that screen's name.
    fn home_key(&self) -> Option<Key> {
        None
    }

    fn open_home(&self, _home: &Json) -> Result<Option<Box<dyn GamePage>>, Malformed> {
        Ok(None)
    }

    /// The home as lines of text.
    fn describe_home(&self, home: &Json) -> Result<Vec<String>, Malformed> {
        Ok(vec![home.text().into()])
    }

    /// Whether [`open_party_picker`](Self::open_party_picker) is implemented, which needs the home.
    fn has_party_picker(&self) -> bool {
        false
    }

    /// A screen on which to choose what to bring, before taking a seat.
    fn open_party_picker(
        &self,
        _info: &Match,
        _home: &Json,
        _suggested_entry: Option<&Json>,
        _is_creator: bool,
    ) -> Option<Box<dyn GamePage>> {
        None
    }

    /// The keys with which a seated player changes their entry in the waiting room.
    fn entry_keys(&self) -> Option<Key> {
        None
    }

    /// The player's new entry after one of those keys, given their current party.
    fn change_entry(&self, _announced: Option<&Json>, _key: KeyCode) -> Option<Json> {
        None
    }
}

/// One of a game's screens outside a match: its home, or its party picker.
pub(crate) trait GamePage: Send {
    fn press(&mut self, key: KeyEvent) -> Option<Action>;
    fn draw(&self, frame: &mut Frame);
    fn show_error(&mut self, error: String);

    /// The action to perform when the page opens.
    fn start(&mut self) -> Option<Action> {
        None
    }

    /// The match that the page prepares for. If that starts with the player seated, the page closes.
    fn match_id(&self) -> Option<MatchId> {
        None
    }

    /// The game whose home to poll, if the home changes over time by itself.
    fn polled_home(&self) -> Option<&'static str> {
        None
    }

    /// Whether the page is told of that game's waiting rooms with each poll.
    fn lists_open_matches(&self) -> bool {
        false
    }

    fn open_matches_changed(&mut self, _matches: Vec<Match>) {}

    fn home_changed(&mut self, _home: &Json, _is_by_own_deed: bool) -> Result<(), Malformed> {
        Ok(())
    }

    /// Receives the response to an [`Action::FetchStakes`].
    fn stakes_received(&mut self, _stakes: Stakes, _request_id: u64) {}
}

/// A game's screen inside a match, for playing, spectating and replays. It holds no game rules.
pub(crate) trait GameScreen {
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

    /// The orders with this id were refused. By default, that is the same as being too late.
    fn refused(&mut self, id: u64) -> Vec<Action> {
        self.stale(id);
        Vec::new()
    }

    /// The orders with this id came too late.
    fn stale(&mut self, _id: u64) {}

    /// Whether turns are closing on a real-time clock, so that no deadline should be shown.
    fn is_on_clock(&self) -> bool {
        false
    }

    /// A warning of what resigning now would lose, besides the match.
    fn resign_warning(&self) -> Option<&'static str> {
        None
    }

    /// Whether playing the same match again makes sense.
    fn offers_a_rematch(&self) -> bool {
        true
    }

    /// Whether the viewer still has orders to give in this match.
    fn is_playing(&self) -> bool;
    /// Whether playback has caught up with the latest turn.
    fn is_at_the_end(&self) -> bool;
    /// How many turns playback has shown, so that the log gives nothing away.
    fn turns_shown(&self) -> u32 {
        u32::MAX
    }

    /// The subjects whose `detail` sentences the log shows.
    fn followed_subjects(&self) -> Vec<u16> {
        Vec::new()
    }

    fn is_moving(&self) -> bool;
    fn pass_time(&mut self, elapsed: Duration);

    fn press(&mut self, key: KeyEvent) -> Vec<Action>;
    fn keys(&self) -> Vec<Key>;

    /// Whether the player is typing text, in which case this screen gets every key.
    fn is_typing(&self) -> bool {
        false
    }

    /// Handles Esc. Returns false if nothing was open, and Esc should leave the match.
    fn close_popup(&mut self) -> bool {
        false
    }

    /// Capturing the mouse stops the terminal selecting text, so it is done only when needed.
    fn wants_mouse(&self) -> bool {
        false
    }

    /// `area` is where this screen was last drawn.
    fn click(&mut self, _at: Position, _area: Rect) -> Vec<Action> {
        Vec::new()
    }

    /// The match to offer after this one, besides a rematch.
    fn next_match(&self, _info: &Match) -> Option<NewMatch> {
        None
    }

    fn headline(&self) -> String;
    /// Returns the area that chat may be drawn over.
    fn draw(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect;
    fn status(&self, context: &MatchContext) -> Line<'static>;
}

/// Who is in the match, for a game's screen to show.
pub(crate) struct MatchContext<'a> {
    pub(super) info: &'a Match,
    pub(super) seat: Option<Seat>,
    /// Why the match ended, in words.
    pub(super) ending: &'a str,
    pub(super) thinking: &'a [Seat],
    /// The outcome, once the screen has caught up with it.
    pub(super) result: Option<&'a Outcome>,
    /// What the match has changed in the player's home, in sentences.
    pub(super) at_home: &'a [String],
}

impl MatchContext<'_> {
    /// Draws the game's own lines about the result, and then what has changed at home.
    pub(super) fn draw_result(&self, frame: &mut Frame, area: Rect, mut lines: Vec<Line>) {
        lines.extend((!self.at_home.is_empty()).then(Line::default));
        lines.extend(self.at_home.iter().map(|text| widgets::toned(text, None).into()));
        widgets::wrapped_popup(frame, area, "Result", lines);
    }

    pub(super) fn name(&self, seat: Seat) -> &str {
        self.info.seats.get(seat.index()).and_then(|each| each.name.as_deref()).unwrap_or("?")
    }

    /// "Waiting for Ann and Bo.", or nothing if nobody else is awaited.
    pub(super) fn waiting_text(&self) -> String {
        self.awaited().map(|names| format!("Waiting for {names}.")).unwrap_or_default()
    }

    /// The other players who have yet to move, such as "Ann, Bo and 3 more".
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
