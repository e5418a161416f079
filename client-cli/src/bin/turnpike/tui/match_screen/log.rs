//! A match's whole log. What came before this screen opened is fetched as the player scrolls back.

use std::{cell::Cell, collections::BTreeMap};

use crossterm::event::KeyCode;
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::Line,
    widgets::{Paragraph, Wrap},
};
use turnpike::protocol::log::{MatchLog, Sentence};

use crate::tui::{games::GameScreen, widgets};

const PAGE_LINES: usize = 10;

#[derive(Default)]
pub(super) struct Log {
    turns: BTreeMap<u32, Vec<Sentence>>,
    /// The server has turns before this one that are not here.
    pub(super) missing_before: Option<u32>,
    /// How many of the newest lines have been scrolled past. Drawing limits it.
    skipped: Cell<usize>,
    is_at_the_top: Cell<bool>,
}

impl Log {
    pub(super) fn add(&mut self, turn: u32, sentences: &[Sentence]) {
        if !sentences.is_empty() {
            self.turns.insert(turn, sentences.into());
        }
    }

    pub(super) fn add_page(&mut self, page: MatchLog) {
        page.turns.iter().for_each(|each| self.add(each.turn, &each.log));
        self.missing_before = page.next;
    }

    pub(super) fn open(&mut self) {
        self.skipped.set(0);
        self.is_at_the_top.set(true);
    }

    /// The turn before which to fetch a page, if the player can scroll no further.
    pub(super) fn wanted_before(&self) -> Option<u32> {
        self.missing_before.filter(|_| self.is_at_the_top.get())
    }

    /// Returns false for a key that does not scroll.
    pub(super) fn scroll(&mut self, key: KeyCode) -> bool {
        let skipped = self.skipped.get_mut();
        *skipped = match key {
            KeyCode::Up => *skipped + 1,
            KeyCode::PageUp => *skipped + PAGE_LINES,
            KeyCode::Down => skipped.saturating_sub(1),
            KeyCode::PageDown => skipped.saturating_sub(PAGE_LINES),
            _ => return false,
        };
        true
    }

    /// The lines of the turns that the game has shown, newest first.
    fn lines<'a>(&'a self, game: &dyn GameScreen) -> impl Iterator<Item = Line<'static>> + use<'a> {
        let followed = game.followed_subjects();
        self.turns.range(..=game.turns_shown()).rev().flat_map(move |(turn, sentences)| {
            let mut lines: Vec<Line> = Vec::new();
            for sentence in sentences {
                let Some(words) = widgets::for_reader(sentence, &followed) else { continue };
                match lines.last_mut().filter(|_| sentence.continues) {
                    Some(line) => line.extend([" ".into(), words]),
                    None => lines.push(vec![format!("{turn:>4}  ").dim(), words].into()),
                }
            }
            lines.into_iter().rev()
        })
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, game: &dyn GameScreen) {
        let block = widgets::boxed("Log, by turn");
        let (inner, wanted) = (block.inner(area), self.skipped.get() + usize::from(area.height));
        let mut lines = Vec::from_iter(self.lines(game).take(wanted));
        self.is_at_the_top.set(lines.len() < wanted);
        // Long lines wrap, so the oldest may need up to half of the rows more.
        let most = lines.len().saturating_sub(usize::from(inner.height) / 2);
        self.skipped.set(self.skipped.get().min(most));
        lines.drain(..self.skipped.get());
        lines.reverse();
        if lines.is_empty() && self.missing_before.is_none() {
            lines.push("Nothing has happened yet.".into());
        }
        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let hidden = text.line_count(inner.width).saturating_sub(inner.height.into());
        widgets::overlay(frame, area, text.scroll((hidden as u16, 0)).block(block));
    }
}
