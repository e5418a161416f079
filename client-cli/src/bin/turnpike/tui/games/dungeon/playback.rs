//! The turns so far, and the playback position within them.

use std::time::Duration;

use ratatui::text::Line;
use turnpike::protocol::{Json, Malformed, TICKS, log::Sentence};
use turnpike_dungeon_types::{CombatantId, Event, Frames, Happening, Phase, View};

use crate::tui::widgets;

/// The pause between two actions that have no tick, and after the last one.
const PAUSE: Duration = Duration::from_millis(450);
/// More than any window shows.
const LOG_LINES: usize = 40;

pub(super) struct Playback {
    turns: Vec<Turn>,
    /// The view after the last turn.
    pub(super) latest: View,
    /// The index of the turn that is playing, or `turns.len()` at the end.
    at: usize,
    elapsed: Duration,
    pub(super) paused: bool,
}

/// An event, and when in its turn it is shown.
type Timed = (Duration, Event);

struct Turn {
    before: View,
    events: Vec<Timed>,
    lines: Vec<(Duration, Line<'static>)>,
    highlights: Vec<Sentence>,
    frames: Option<Frames>,
    length: Duration,
}

fn time_of(ticks: u32) -> Duration {
    Duration::from_secs(ticks.into()) / TICKS as u32
}

/// Applies only what the event states. The next view brings every other change.
fn apply(view: &mut View, event: &Event) {
    match event {
        Event::Hurt { target, hp, .. } | Event::Healed { target, hp, .. } => {
            view.combatants.get_mut(target.index()).into_iter().for_each(|each| each.hp = *hp);
        }
        Event::Resigned { seat } => {
            let own = view.combatants.iter_mut().filter(|each| each.seat == Some(*seat));
            own.for_each(|hero| hero.hp = 0);
            view.companies.get_mut(seat.index()).into_iter().for_each(|own| own.resigned = true);
        }
        Event::Fight { monsters } => {
            view.combatants.retain(|each| each.seat.is_some());
            view.combatants.extend(monsters.iter().cloned());
            view.phase = Phase::Battle;
        }
        _ => {}
    }
}

impl Playback {
    pub(super) fn new(view: View) -> Self {
        Self { turns: Vec::new(), latest: view, at: 0, elapsed: Duration::ZERO, paused: false }
    }

    pub(super) fn add(
        &mut self,
        events: &[Json],
        log: &[Sentence],
        frames: Option<&Json>,
    ) -> Result<(), Malformed> {
        let frames: Option<Frames> = frames.map(Json::read).transpose()?;
        let (before, mut now) = (self.latest.clone(), Duration::ZERO);
        let (mut timed, mut lines) = (Vec::new(), Vec::<(_, Line)>::new());
        let mut length = time_of(frames.as_ref().map_or(0, |frames| frames.ticks));
        for (index, happening) in events.iter().enumerate() {
            let Happening { event, tick, .. } = happening.read()?;
            let is_an_ending = matches!(event, Event::Won { .. } | Event::Ran { escaped: true });
            now = match tick {
                Some(tick) => time_of(tick),
                None if matches!(event, Event::Acted { .. }) && !timed.is_empty() => now + PAUSE,
                None => now,
            };
            let lingers = if is_an_ending { 2 } else { u32::from(tick.is_none()) };
            length = length.max(now + PAUSE * lingers);
            apply(&mut self.latest, &event);
            if let Some(sentence) = log.iter().find(|each| each.event == index) {
                let words = widgets::toned(&sentence.text, sentence.tone);
                match lines.last_mut().filter(|_| sentence.continues) {
                    Some((_, line)) => line.extend([" ".into(), words]),
                    None => lines.push((now, words.into())),
                }
            }
            timed.push((now, event));
        }
        self.latest.ready.clear();
        let highlights = log.iter().filter(|each| each.highlight).cloned().collect();
        self.turns.push(Turn { before, events: timed, lines, highlights, frames, length });
        Ok(())
    }

    pub(super) fn is_at_the_end(&self) -> bool {
        self.at == self.turns.len()
    }

    /// How many turns have not finished playing.
    pub(super) fn backlog(&self) -> usize {
        self.turns.len() - self.at
    }

    pub(super) fn seek(&mut self, turn: usize) {
        (self.at, self.elapsed) = (turn.min(self.turns.len()), Duration::ZERO);
    }

    pub(super) fn skip(&mut self, turns: isize) {
        self.seek(self.at.saturating_add_signed(turns));
    }

    pub(super) fn play(&mut self, elapsed: Duration) {
        self.elapsed += if self.paused { Duration::ZERO } else { elapsed };
        while let Some(turn) = self.turns.get(self.at)
            && let Some(beyond) = self.elapsed.checked_sub(turn.length)
        {
            (self.at, self.elapsed) = (self.at + 1, beyond);
        }
        if self.is_at_the_end() {
            self.elapsed = Duration::ZERO;
        }
    }

    /// Splits the current turn's events into those already shown and those still to come.
    fn split(&self) -> [&[Timed]; 2] {
        let events = self.turns.get(self.at).map_or(&[][..], |turn| &turn.events);
        events.split_at(events.partition_point(|(at, _)| *at <= self.elapsed)).into()
    }

    pub(super) fn shown(&self) -> View {
        let Some(turn) = self.turns.get(self.at) else { return self.latest.clone() };
        let after = self.turns.get(self.at + 1).map_or(&self.latest, |next| &next.before);
        let ([past, future], mut view) = (self.split(), turn.before.clone());
        past.iter().for_each(|(_, event)| apply(&mut view, event));
        let actor = |(_, event): &(_, Event)| match event {
            Event::Acted { actor, .. } => Some(*actor),
            _ => None,
        };
        let later = after.upcoming.iter().copied();
        view.upcoming = future.iter().filter_map(actor).chain(later).collect();
        let tick = (self.elapsed * TICKS as u32).as_secs() as usize;
        for meter in turn.frames.iter().flat_map(|frames| &frames.meters) {
            let fill = meter.fill.get(tick).or(meter.fill.last());
            if let Some((each, fill)) = view.combatants.get_mut(meter.id.index()).zip(fill) {
                each.initiative = (*fill).into();
            }
        }
        view
    }

    /// The action that has just played: its actor, how long ago it was, and the events since.
    pub(super) fn current_action(&self) -> Option<(CombatantId, Duration, &[Timed])> {
        let [past, _] = self.split();
        let last = past.iter().enumerate().rev().find_map(|(index, (at, event))| match event {
            Event::Acted { actor, .. } => Some((*actor, self.elapsed - *at, &past[index..])),
            _ => None,
        });
        last.filter(|(_, ago, _)| *ago < 2 * PAUSE)
    }

    /// The latest log lines up to the playback position, oldest first.
    pub(super) fn log(&self) -> Vec<Line<'static>> {
        let now = self.turns.get(self.at).into_iter().flat_map(|turn| &turn.lines);
        let earlier = self.turns[..self.at].iter().flat_map(|turn| &turn.lines);
        let shown = earlier.chain(now.filter(|(at, _)| *at <= self.elapsed));
        let mut lines: Vec<_> = shown.rev().take(LOG_LINES).map(|(_, line)| line.clone()).collect();
        lines.reverse();
        lines
    }

    /// The notable sentences of the last turn, such as its clues.
    pub(super) fn last_highlights(&self) -> &[Sentence] {
        self.turns.last().map_or(&[], |turn| &turn.highlights)
    }
}
