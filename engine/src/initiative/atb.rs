use serde::{Deserialize, Serialize};

use super::{Ties, forecast};
use crate::{Dice, TICKS};

/// The value of a full meter. A speed of 10 fills it in three seconds.
const FULL: u32 = 960;

/// Active time battle. Each tick, an actor's meter fills by their speed. At full, they choose an
/// action and join a queue that plays one action at a time. The meter empties when the action ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Atb {
    meters: Vec<u32>,
    pauses: bool,
    choosing: Vec<usize>,
    queue: Vec<usize>,
    /// The actor whose action is playing, and its remaining ticks.
    playing: Option<(usize, u32)>,
    ticks: u32,
    ties: Ties,
}

impl Atb {
    /// Creates empty meters. With `pauses`, no meter fills while an action plays.
    pub fn new(actors: usize, pauses: bool, dice: &mut Dice) -> Self {
        Self {
            meters: vec![0; actors],
            pauses,
            choosing: Vec::new(),
            queue: Vec::new(),
            playing: None,
            ticks: 0,
            ties: Ties::new(dice),
        }
    }

    /// Advances time by one tick.
    pub fn tick(&mut self, speeds: &[u32]) {
        self.ticks += 1;
        self.choosing.retain(|&actor| speeds[actor] > 0);
        if !(self.pauses && self.playing.is_some()) {
            let mut filled = Vec::new();
            for (actor, (meter, &speed)) in self.meters.iter_mut().zip(speeds).enumerate() {
                if *meter < FULL {
                    *meter = meter.saturating_add(speed).min(FULL);
                    filled.extend((*meter == FULL).then_some(actor));
                }
            }
            self.ties.sort(&mut filled, self.ticks, |actor| speeds[actor]);
            self.choosing.extend(filled);
        }
        match &mut self.playing {
            Some((actor, ..=1)) => (self.meters[*actor], self.playing) = (0, None),
            Some((_, left)) => *left -= 1,
            None => {}
        }
    }

    /// The actors with a full meter who are not yet queued, in the order in which they filled. Ties
    /// go to the faster actor, and then are broken at random.
    pub fn choosing(&self) -> &[usize] {
        &self.choosing
    }

    /// Puts an actor at the back of the queue, if they are [choosing](Self::choosing).
    pub fn enqueue(&mut self, actor: usize) {
        self.queue.extend(self.choosing.extract_if(.., |each| *each == actor));
    }

    /// The actor at the head of the queue, or `None` while an action is playing.
    pub fn due(&mut self, speeds: &[u32]) -> Option<usize> {
        self.queue.retain(|&actor| speeds[actor] > 0);
        self.queue.first().copied().filter(|_| self.playing.is_none())
    }

    /// Begins the action of the actor who is due, which takes at least one tick.
    pub fn spend(&mut self, actor: usize, ticks: u32) {
        self.queue.retain(|&each| each != actor);
        self.playing = Some((actor, ticks));
    }

    /// Cuts an actor's meter to `keeps` percent of its value. They lose any place in the queue.
    pub fn set_back(&mut self, actor: usize, keeps: u8) {
        if keeps < 100 && self.playing.is_none_or(|(playing, _)| playing != actor) {
            self.meters[actor] = self.meters[actor] * u32::from(keeps) / 100;
            self.choosing.retain(|&each| each != actor);
            self.queue.retain(|&each| each != actor);
        }
    }

    /// How full an actor's meter is, from 0 to 1,000.
    pub fn fill(&self, actor: usize) -> u16 {
        (self.meters[actor] * 1000 / FULL) as u16
    }

    /// Predicts the next `count` actors, if everyone chooses at once and each action takes `ticks`.
    /// `speed_after(actor, n)` is an actor's speed after `n` more actions.
    pub fn upcoming(
        &self,
        count: usize,
        ticks: u32,
        speed_after: impl Fn(usize, u32) -> u32,
    ) -> Vec<usize> {
        self.upcoming_on_a_clock(count, ticks, speed_after, |_| false)
    }

    /// Like [`upcoming`](Self::upcoming), when time runs while players choose. Actors who
    /// `need_orders` join the queue only as a turn starts: now, and then every [`TICKS`] ticks.
    pub fn upcoming_on_a_clock(
        &self,
        count: usize,
        ticks: u32,
        speed_after: impl Fn(usize, u32) -> u32,
        need_orders: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut future = self.clone();
        forecast(self.meters.len(), count, speed_after, |speeds| {
            // Whoever has any speed fills within `FULL` ticks of the last action's end.
            while speeds.iter().any(|&speed| speed > 0) {
                future.queue.extend(future.choosing.extract_if(.., |actor| !need_orders(*actor)));
                if (future.ticks - self.ticks).is_multiple_of(TICKS as u32) {
                    future.queue.append(&mut future.choosing);
                }
                if let Some(actor) = future.due(speeds) {
                    future.spend(actor, ticks);
                    return Some(actor);
                }
                future.tick(speeds);
            }
            None
        })
    }
}
