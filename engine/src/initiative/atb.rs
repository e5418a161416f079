use serde::{Deserialize, Serialize};

use super::{Ties, forecast};
use crate::{Dice, TICKS};

/// A speed of 10 fills it in three seconds.
const FULL: u32 = 960;

/// Active time. Each tick, meters fill by their speed. A full one may choose, and then joins a queue
/// of actions that play one at a time. A meter empties when its action ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Atb {
    meters: Vec<u32>,
    pauses: bool,
    choosing: Vec<usize>,
    queue: Vec<usize>,
    /// With the ticks that are left.
    playing: Option<(usize, u32)>,
    ticks: u32,
    ties: Ties,
}

impl Atb {
    /// With `pauses`, no meter fills while an action plays.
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

    /// Lets one tick of time pass.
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

    /// Those who are full and not in the queue, in the order in which they filled: on the same tick
    /// the faster first, then by lot.
    pub fn choosing(&self) -> &[usize] {
        &self.choosing
    }

    /// Puts an actor at the back of the queue, if they are [choosing](Self::choosing).
    pub fn enqueue(&mut self, actor: usize) {
        self.queue.extend(self.choosing.extract_if(.., |each| *each == actor));
    }

    /// Who is at the head of the queue, unless an action is playing.
    pub fn due(&mut self, speeds: &[u32]) -> Option<usize> {
        self.queue.retain(|&actor| speeds[actor] > 0);
        self.queue.first().copied().filter(|_| self.playing.is_none())
    }

    /// Begins the action of the actor who is due, which takes at least one tick.
    pub fn spend(&mut self, actor: usize, ticks: u32) {
        self.queue.retain(|&each| each != actor);
        self.playing = Some((actor, ticks));
    }

    /// Leaves an actor a percentage of their meter. They lose any place in the queue.
    pub fn set_back(&mut self, actor: usize, keeps: u8) {
        if keeps < 100 && self.playing.is_none_or(|(playing, _)| playing != actor) {
            self.meters[actor] = self.meters[actor] * u32::from(keeps) / 100;
            self.choosing.retain(|&each| each != actor);
            self.queue.retain(|&each| each != actor);
        }
    }

    /// In thousandths.
    pub fn fill(&self, actor: usize) -> u16 {
        (self.meters[actor] * 1000 / FULL) as u16
    }

    /// The next actors, if everyone chooses at once and each action takes `ticks`. `speed_after` gives
    /// an actor's speed once they have acted so many more times.
    pub fn upcoming(
        &self,
        count: usize,
        ticks: u32,
        speed_after: impl Fn(usize, u32) -> u32,
    ) -> Vec<usize> {
        self.upcoming_on_a_clock(count, ticks, speed_after, |_| false)
    }

    /// The same when time does not wait. Those who `need_orders` get them only as the next turn
    /// begins, which is now and then every [`TICKS`] ticks.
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
