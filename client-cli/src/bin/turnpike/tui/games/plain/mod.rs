//! The fallback screen for a game without its own. It shows views and events, and takes orders, as
//! JSON.

mod layout;

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::Line,
    widgets::{Block, Borders, Paragraph, Wrap},
};
use serde_json::Value;
use turnpike::protocol::{
    Json, Malformed, Outcome, Seat,
    log::Sentence,
    socket::{ClientMessage, Draft, Orders, Prompt, Resolved},
    words::ordinal,
};

use crate::tui::{
    Action,
    games::{GameClient, GameScreen, MatchContext, Opened, Opening},
    keys::Key,
    widgets::{self, Typed, Typing},
};
use crate::{
    recording::Recording,
    text::{printable, time_left},
};

const EVENTS_KEPT: usize = 100;
/// Ratatui's scroll offset is a `u16`.
const ROWS_MAX: usize = 30_000;

#[derive(Default)]
pub(super) struct Plain {
    game: String,
    scene: Value,
    seat: Option<Seat>,
    /// Every view of a replay, from before turn 1. A live match keeps only the latest.
    views: Vec<Value>,
    /// In a replay, the seats' clocks at each of `views`.
    clocks_ms: Vec<Vec<u64>>,
    is_a_replay: bool,
    is_over: bool,
    /// How many turns precede the view being shown.
    played: u32,
    /// Each event with its turn number.
    events: Vec<(u32, Json)>,
    drafts: BTreeMap<Seat, Json>,
    typing: Option<Typing>,
    last_typed: String,
    /// Why the typed orders are not valid JSON.
    parse_error: Option<Malformed>,
    /// The last orders came after the match had moved on.
    was_too_late: bool,
    /// The open turn's orders, and their id until they are answered.
    orders: Option<(Json, Option<u64>)>,
    last_id: u64,
    /// A `Cell`, because only drawing knows the content's height and can clamp it.
    scroll: Cell<u16>,
}

impl Plain {
    fn live(opening: Opening) -> Result<Self, Malformed> {
        let Opening { game, scene, seat, turns_played: played, view } = opening;
        let (scene, views) = (scene.read()?, vec![view.read()?]);
        Ok(Self { game: game.into(), scene, seat, views, played, ..Self::default() })
    }

    /// An event that has a log sentence is shown as the sentence instead of JSON.
    fn add_events(&mut self, turn: u32, events: &[Json], log: &[Sentence]) {
        self.events.extend(events.iter().enumerate().map(|(index, event)| {
            let sentence = log.iter().find(|each| each.event == index);
            (turn, sentence.map_or_else(|| event.clone(), |each| Json::of(&each.text)))
        }));
    }

    fn replay(Recording { header, turns, seen, .. }: &Recording) -> Result<Self, Malformed> {
        let (game, scene, view) = (&header.info.game, &header.scene, &header.view);
        let mut plain = Self::live(Opening { game, scene, seat: None, turns_played: 0, view })?;
        plain.clocks_ms.push(header.time_left_ms.clone());
        for turn in turns {
            plain.clocks_ms.push(turn.time_left_ms.clone());
            plain.views.push(turn.view.read()?);
            plain.add_events(turn.turn, &turn.events, &turn.log);
        }
        Ok(Self { is_a_replay: true, played: *seen as u32, ..plain })
    }

    fn send(&mut self, orders: Json) -> Vec<Action> {
        (self.last_id, self.was_too_late) = (self.last_id + 1, false);
        self.orders = Some((orders.clone(), Some(self.last_id)));
        let orders = Orders::builder().turn(self.played + 1).orders(orders).build();
        let message = ClientMessage::Orders(orders);
        vec![Action::Submit { message, id: self.last_id, adds: false }]
    }

    fn write(&mut self, mut typing: Typing, key: KeyEvent) -> Vec<Action> {
        self.parse_error = None;
        match typing.press(key) {
            Typed::More => self.typing = Some(typing),
            Typed::Cancelled => {}
            Typed::Entered(text) => match Json::parse(&text) {
                Ok(orders) => {
                    self.last_typed = text;
                    return self.send(orders);
                }
                Err(cause) => {
                    self.typing = Some(Typing::starting_with(&text));
                    self.parse_error = Some(cause);
                }
            },
        }
        Vec::new()
    }

    fn facts(&self, context: &MatchContext, columns: usize) -> Vec<String> {
        let seats = context.info.seats.iter().map(|each| {
            let own = if Some(each.seat) == context.seat { " (you)" } else { "" };
            let clock =
                self.clocks_ms.get(self.played as usize).and_then(|all| all.get(each.seat.index()));
            let clock = clock.map(|&ms| format!(" {}", time_left(ms))).unwrap_or_default();
            format!("{} {}{own}{clock}", each.seat, context.name(each.seat))
        });
        let mut facts = vec![printable(&format!("seats: {}", Vec::from_iter(seats).join(", ")))];
        for (seat, orders) in &self.drafts {
            facts.push(printable(&format!("seat {seat} orders: {}", orders.text())));
        }
        let view = &self.views[if self.is_a_replay { self.played as usize } else { 0 }];
        facts.extend(layout::lines("view", view, columns));
        if !self.scene.is_null() {
            facts.extend(layout::lines("scene", &self.scene, columns));
        }
        facts
    }
}

fn result_lines(outcome: &Outcome, context: &MatchContext) -> Vec<String> {
    let standings = outcome.standings.iter().map(|each| {
        let won = if each.won { " wins" } else { "" };
        format!("{} {}{won}", ordinal(each.place), context.name(each.seat))
    });
    let ending = format!("Over: {}", context.ending.replace('_', " "));
    let (result, gap) = ([ending, Vec::from_iter(standings).join(", ")], String::new());
    result.iter().chain(context.at_home).chain([&gap]).map(|line| printable(line)).collect()
}

impl GameScreen for Plain {
    fn prompt(&mut self, prompt: &Prompt) -> Result<Vec<Action>, Malformed> {
        let unanswered =
            self.orders.take().filter(|(_, id)| id.is_some() && self.played + 1 == prompt.turn);
        (self.views, self.played) = (vec![prompt.view.read()?], prompt.turn.saturating_sub(1));
        self.orders = unanswered.or(prompt.orders.clone().map(|orders| (orders, None)));
        Ok(Vec::new())
    }

    fn resolved(&mut self, resolved: &Resolved) -> Result<(), Malformed> {
        (self.played, self.orders) = (resolved.turn, None);
        self.drafts.clear();
        self.add_events(resolved.turn, &resolved.events, &resolved.log);
        self.events.drain(..self.events.len().saturating_sub(EVENTS_KEPT));
        Ok(())
    }

    fn accepted(&mut self, id: Option<u64>) {
        if let Some((_, awaited)) = &mut self.orders {
            awaited.take_if(|awaited| Some(*awaited) == id);
        }
    }

    fn stale(&mut self, id: u64) {
        self.was_too_late = id == self.last_id;
        self.orders.take_if(|(_, awaited)| *awaited == Some(id));
    }

    fn draft(&mut self, draft: &Draft) -> Result<Vec<Action>, Malformed> {
        self.drafts.remove(&draft.seat);
        self.drafts.extend(draft.orders.clone().map(|orders| (draft.seat, orders)));
        Ok(Vec::new())
    }

    fn over(&mut self, view: Option<&Json>) -> Result<(), Malformed> {
        (self.is_over, self.typing) = (true, None);
        if let Some(view) = view {
            self.views = vec![view.read()?];
        }
        Ok(())
    }

    fn is_playing(&self) -> bool {
        self.seat.is_some() && !self.is_over
    }

    fn is_at_the_end(&self) -> bool {
        !self.is_a_replay || self.played as usize + 1 == self.views.len()
    }

    fn is_moving(&self) -> bool {
        false
    }

    fn pass_time(&mut self, _: Duration) {}

    fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        if let Some(typing) = self.typing.take() {
            return self.write(typing, key);
        }
        self.was_too_late = false;
        let last = self.views.len() as u32 - 1;
        match key.code {
            KeyCode::Up => self.scroll.update(|row| row.saturating_sub(1)),
            KeyCode::Down => self.scroll.update(|row| row + 1),
            KeyCode::Left if self.is_a_replay => self.played = self.played.saturating_sub(1),
            KeyCode::Right if self.is_a_replay => self.played = last.min(self.played + 1),
            KeyCode::Home if self.is_a_replay => self.played = 0,
            KeyCode::End if self.is_a_replay => self.played = last,
            _ if !self.is_playing() => {}
            KeyCode::Enter => self.typing = Some(Typing::starting_with(&self.last_typed)),
            // Start typing at once, so that the letters of pasted JSON are not taken for commands.
            KeyCode::Char('{' | '[' | '"' | '-' | '0'..='9') => {
                return self.write(Typing::default(), key);
            }
            _ => {}
        }
        Vec::new()
    }

    fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        if self.is_playing() {
            keys.extend([("{", "type orders"), ("Enter", "edit the last")]);
        }
        if self.is_a_replay {
            keys.extend([("←→", "turn"), ("Home", "start"), ("End", "end")]);
        }
        keys.push(("↑↓", "scroll"));
        keys
    }

    fn headline(&self) -> String {
        let Self { game, played, .. } = self;
        match self.is_a_replay {
            true => format!("{game} · after turn {played} of {}", self.views.len() - 1),
            false => format!("{game} · turn {}", played + u32::from(!self.is_over)),
        }
    }

    fn draw(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect {
        let known = self.events.iter().filter(|(turn, _)| *turn <= self.played);
        let mut log: Vec<_> = (known.rev().take(usize::from(area.height) / 3))
            .map(|(turn, event)| Line::from(printable(&format!("{turn:>4} {}", event.text()))))
            .collect();
        log.reverse();
        let log = Paragraph::new(log).wrap(Wrap { trim: false });
        let log_length = log.line_count(area.width).min(ROWS_MAX) as u16;
        let log_rows = log_length.min(area.height / 3);
        let log = log.scroll((log_length - log_rows, 0));
        let log_rows = log_rows + log_rows.min(1);
        let rows = [Constraint::Fill(1), Constraint::Length(log_rows), Constraint::Length(1)];
        let [facts_area, log_area, input] = Layout::vertical(rows).areas(area);

        let columns = facts_area.width - 1;
        let result =
            context.result.map(|outcome| result_lines(outcome, context)).unwrap_or_default();
        let facts = self.facts(context, columns.into()).into_iter().map(Line::from);
        let lines: Vec<_> =
            result.into_iter().map(|line| Line::from(line).bold()).chain(facts).collect();
        let facts = Paragraph::new(lines).wrap(Wrap { trim: false });
        let length = facts.line_count(columns);
        let hidden = length.saturating_sub(facts_area.height.into());
        self.scroll.update(|row| row.min(hidden.min(ROWS_MAX) as u16));
        let facts = facts.scroll((self.scroll.get(), 0));
        frame.render_widget(facts, Rect { width: columns, ..facts_area });
        widgets::mark_more(frame, facts_area, self.scroll.get().into(), length);
        let border = Block::new().borders(Borders::TOP).title("Events ");
        frame.render_widget(log.block(border), log_area);
        if let Some(typing) = &self.typing {
            typing.draw(frame, input, "Orders");
        }
        facts_area
    }

    fn status(&self, context: &MatchContext) -> Line<'static> {
        let is_awaited = self.seat.is_some_and(|seat| context.thinking.contains(&seat));
        let others = context.waiting_text();
        match (&self.parse_error, &self.orders) {
            (Some(cause), _) => Line::from(format!("That is not JSON: {cause}")).red().bold(),
            _ if self.was_too_late => {
                Line::from("That came too late, as the match had moved on.").red().bold()
            }
            (_, Some((_, Some(_)))) => "Sending…".into(),
            (_, Some((orders, None))) => {
                printable(&format!("Ordered {}. {others}", orders.text())).into()
            }
            _ if is_awaited && self.is_playing() => {
                Line::from("Your move. Type your orders as JSON.").bold()
            }
            _ => others.into(),
        }
    }
}

pub(crate) struct PlainClient;

impl GameClient for PlainClient {
    fn live(&self, opening: Opening) -> Opened {
        Ok(Box::new(Plain::live(opening)?))
    }

    fn replay(&self, recording: &Recording, _: Option<Seat>) -> Opened {
        Ok(Box::new(Plain::replay(recording)?))
    }
}
