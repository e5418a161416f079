//! The rounds that have been played, split into steps for playback.

use std::time::Duration;

use turnpike::protocol::{Json, Malformed, log::Sentence};
use turnpike_raid_types::{Ability, Class, Event, Hero, View};

const STEP: Duration = Duration::from_millis(500);

/// A few events that are shown together, and the board after them.
pub(super) struct Step {
    pub(super) events: Vec<Event>,
    pub(super) log: Vec<Sentence>,
    pub(super) view: View,
}

/// Each round ends with a step that has no events and holds the next round's view.
pub(super) struct Playback {
    steps: Vec<Step>,
    shown: usize,
    shown_for: Duration,
    pub(super) paused: bool,
}

impl Playback {
    pub(super) fn new(view: View) -> Self {
        let steps = vec![Step { events: Vec::new(), log: Vec::new(), view }];
        Self { steps, shown: 0, shown_for: STEP, paused: false }
    }

    pub(super) fn add_round(&mut self, events: &[Json], log: &[Sentence]) -> Result<(), Malformed> {
        let events: Vec<Event> = events.iter().map(Json::read).collect::<Result<_, _>>()?;
        let is_same_step = |before: &Event, event: &Event| match event {
            Event::Moved { .. }
            | Event::Blocked { .. }
            | Event::Hurt { .. }
            | Event::Pushed { .. }
            | Event::BossMoved { .. } => true,
            Event::Attack { .. } => matches!(before, Event::Attack { .. }),
            _ => false,
        };
        let (mut view, mut first) = (self.latest().clone(), 0);
        for events in events.chunk_by(is_same_step) {
            events.iter().for_each(|event| apply(&mut view, event));
            let indices = first..first + events.len();
            let log = log.iter().filter(|each| indices.contains(&each.event)).cloned().collect();
            first = indices.end;
            self.steps.push(Step { events: events.into(), log, view: view.clone() });
        }
        self.steps.push(Step { events: Vec::new(), log: Vec::new(), view });
        Ok(())
    }

    /// Sets the view after the last round.
    pub(super) fn add_view(&mut self, view: View) {
        self.steps.pop();
        self.steps.push(Step { events: Vec::new(), log: Vec::new(), view });
    }

    pub(super) fn latest(&self) -> &View {
        &self.steps[self.steps.len() - 1].view
    }

    pub(super) fn step(&self) -> &Step {
        &self.steps[self.shown]
    }

    /// The steps so far of the round being shown, or between rounds those of the previous one.
    pub(super) fn recent(&self) -> impl Iterator<Item = &Step> {
        self.steps[self.round_before(self.shown)..=self.shown].iter()
    }

    fn round_before(&self, step: usize) -> usize {
        self.steps[..step].iter().rposition(|step| step.events.is_empty()).unwrap_or(0)
    }

    pub(super) fn is_at_the_end(&self) -> bool {
        self.shown + 1 == self.steps.len()
    }

    pub(super) fn play(&mut self, elapsed: Duration) {
        self.shown_for += if self.paused { Duration::ZERO } else { elapsed };
        while self.shown_for >= STEP && !self.paused && !self.is_at_the_end() {
            // Cap the carried-over time, so that a long wait does not skip a new round's steps.
            (self.shown, self.shown_for) = (self.shown + 1, (self.shown_for - STEP).min(elapsed));
        }
    }

    pub(super) fn seek(&mut self, step: usize) {
        (self.shown, self.shown_for) = (step.min(self.steps.len() - 1), Duration::ZERO);
    }

    pub(super) fn step_by(&mut self, steps: isize) {
        self.seek(self.shown.saturating_add_signed(steps));
    }

    pub(super) fn previous_round(&mut self) {
        self.seek(self.round_before(self.shown));
    }

    pub(super) fn next_round(&mut self) {
        let ahead = self.steps[self.shown + 1..].iter().position(|step| step.events.is_empty());
        self.step_by(ahead.map_or(0, |ahead| ahead as isize + 1));
    }
}

/// Applies only what the event states. The next view brings every other change.
fn apply(view: &mut View, event: &Event) {
    let mut change = |class: Class, change: &dyn Fn(&mut Hero)| {
        view.heroes.iter_mut().filter(|hero| hero.class == class).for_each(change)
    };
    match *event {
        Event::Moved { hero, to } | Event::Pushed { hero, to } => {
            change(hero, &|hero| hero.at = to)
        }
        Event::Hurt { hero, hp, .. } => change(hero, &|hero| hero.hp = hp),
        Event::Ability { ability: Ability::Heal, ref with, .. } => {
            with.iter()
                .for_each(|&healed| change(healed, &|hero| hero.hp = hero.hp.saturating_add(1)));
        }
        Event::Ability { damage, .. } | Event::Storm { damage } => {
            view.boss.hp = view.boss.hp.saturating_sub(damage)
        }
        Event::BossMoved { to } => view.boss.at = to,
        _ => {}
    }
}
