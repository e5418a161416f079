//! Whole matches through seeded schedules of crashes, a store that fails, stalls and loses answers,
//! reconnections, repeated orders and deadlines, pauses, and two servers that both run the match.
//!
//! `TURNPIKE_SCHEDULES=7..8` runs the seeds in that range.

use std::{collections::BTreeMap, ops::Range};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use turnpike_engine::Dice;

use super::rig::*;
use crate::{
    model::{Write, WriteResult},
    room::{
        Effect, Event,
        subscribers::{ClientHello, SubscriberId, SyncState},
    },
    support::limits::IDLE_MS_MAX,
};

const SEEDS: Range<u32> = 0..1000;
const STEPS_MAX: u32 = 20_000;

/// A deliberate server bug, which the simulation has to catch.
#[derive(Clone, Copy, PartialEq)]
enum InjectedBug {
    None,
    BroadcastsBeforeTheCommit,
    AcknowledgesBeforeTheCommit,
    HasNoFence,
    FencesNoFormerOwner,
}

/// What a player reads of a message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ReceivedMessage {
    r#type: String,
    turn: u32,
    id: u32,
    frames: Value,
    outcome: Value,
}

/// A client that remembers all that it sent and was promised. Its orders only ever grow.
#[derive(Default)]
struct Player {
    subscriber: Option<SubscriberId>,
    open_turn: u32,
    /// The turn that each order was for.
    sent: BTreeMap<u32, u32>,
    /// The last order that was acknowledged in each turn.
    accepted: BTreeMap<u32, u32>,
    frames: Vec<Value>,
    outcome: Option<Value>,
}

impl Player {
    fn listen(&mut self, rig: &mut Rig) -> anyhow::Result<()> {
        for message in self.subscriber.map(|subscriber| rig.recv_as(subscriber)).unwrap_or_default()
        {
            let ReceivedMessage { r#type, turn, id, frames, outcome } = message;
            match r#type.as_str() {
                "prompt" => self.open_turn = turn,
                "accepted" => drop(self.accepted.insert(turn, id)),
                "resolved" => {
                    self.frames.push(frames);
                    ensure!(turn as usize == self.frames.len(), "turn {turn} came out of order");
                }
                "over" => ensure!(
                    self.outcome.replace(outcome.clone()).is_none_or(|first| first == outcome),
                    "the outcome changed"
                ),
                "close" => self.subscriber = None,
                _ => {}
            }
        }
        Ok(())
    }

    fn check(&self, seat: usize, stored: &[Value]) -> anyhow::Result<()> {
        ensure!(self.frames == stored, "a turn that was sent is not the one stored");
        for (turn, moves) in (1..).zip(stored) {
            let own = moves.as_array().unwrap().iter().find(|each| each[0] == seat);
            let counted = own
                .and_then(|own| own[1].as_u64())
                .map(|order| order as u32)
                .filter(|&order| order != ORDER_OF_A_BOT);
            // A later order may count although its acknowledgement was lost.
            ensure!(
                counted >= self.accepted.get(&turn).copied(),
                "an acknowledged order of turn {turn} was lost"
            );
            ensure!(
                counted.is_none_or(|order| self.sent.get(&order) == Some(&turn)),
                "turn {turn} took another's order"
            );
        }
        Ok(())
    }
}

struct World {
    rig: Rig,
    bug: InjectedBug,
    /// Writes that the room has given up on, and that may yet reach the database.
    strays: Vec<Write>,
    /// A write that the injected bug has reported as stored too early.
    unstored: Option<Write>,
}

impl World {
    fn finish_work(&mut self) {
        self.unstored.take().map(|write| self.rig.stored.apply(&write));
        self.rig.wait_for_batch();
        let is_early = |write: &Write| match write.played {
            Some(_) => self.bug == InjectedBug::BroadcastsBeforeTheCommit,
            None => self.bug == InjectedBug::AcknowledgesBeforeTheCommit,
        };
        match self.rig.work.take_if(|work| matches!(work, Effect::Write(write) if is_early(write)))
        {
            Some(Effect::Write(write)) => {
                self.unstored = Some(*write);
                self.rig.handle(Event::Written(WriteResult::Stored));
            }
            _ if self.rig.work.is_some() => self.rig.finish(),
            _ => {}
        }
    }

    fn step_former_owner(&mut self, dice: &mut Dice) {
        let (is_unfenced, roll) = (self.bug == InjectedBug::FencesNoFormerOwner, dice.below(4));
        self.rig.on_former_owner(|rig| {
            if roll == 0 || !rig.wait_for_batch() {
                return rig.handle(Event::Woken);
            }
            match &mut rig.work {
                Some(Effect::Load) => return,
                Some(Effect::Write(write)) if is_unfenced => {
                    write.epoch = rig.stored.snapshot.epoch
                }
                _ => {}
            }
            rig.finish();
        });
    }

    fn land(&mut self, stray: Option<Write>) {
        let Some(mut stray) = stray else { return };
        if self.bug == InjectedBug::HasNoFence {
            stray.epoch = self.rig.stored.snapshot.epoch;
        }
        self.rig.stored.apply(&stray);
    }
}

fn run(seed: u32, bug: InjectedBug) -> anyhow::Result<()> {
    let mut dice = Dice::new("schedule", seed, "");
    // A lone player has no deadline, and is waited for until the match has lain idle.
    let (seats, turn_ms) = if dice.below(4) == 0 { (1, None) } else { (3, Some(TURN_MS)) };
    let patience_ms = turn_ms.unwrap_or(IDLE_MS_MAX / 4) as u32;
    let rig = Rig::new(seats, |settings| settings.turn_ms = turn_ms);
    let mut world = World { rig, bug, strays: Vec::new(), unstored: None };
    let mut players: Vec<_> = (0..seats).map(|_| Player::default()).collect();
    // In some schedules the players are so slow that bots stand in, or the match is abandoned.
    let eagerness = 47 + dice.below(22);
    for step in 1.. {
        ensure!(step < STEPS_MAX, "the match never ended");
        let seat = dice.below(seats.into()) as u16;
        let (player, rig) = (&mut players[usize::from(seat)], &mut world.rig);
        match (dice.below(115), player.subscriber) {
            (0..45, _) => world.finish_work(),
            (roll, Some(subscriber)) if roll < eagerness => {
                player.sent.insert(step, player.open_turn);
                rig.through(subscriber, |rig| {
                    rig.order(subscriber, player.open_turn, step, dice.below(3) > 0)
                });
            }
            (68..71, Some(subscriber)) => {
                if let Some((&order, &turn)) = player.sent.last_key_value() {
                    rig.through(subscriber, |rig| rig.order(subscriber, turn, order, true));
                }
            }
            (71..74, subscriber) | (..71, subscriber @ None) => {
                subscriber.inspect(|&subscriber| {
                    rig.through(subscriber, |rig| rig.handle(Event::Left(subscriber)))
                });
                player.subscriber = Some(rig.connect(Some(seat), Some(player.frames.len() as u32)));
            }
            // Any work in flight stalls meanwhile.
            (..86, _) => rig.advance(dice.below(patience_ms / 2).into()),
            (86..89, _) => world.strays.extend(rig.fail()),
            (89..91, _) => {
                let committed_but_unanswered = rig.fail();
                world.land(committed_but_unanswered);
            }
            (91..93, _) => {
                world.strays.extend(rig.crash(dice.below(3 * patience_ms).into()));
                world.unstored = None;
                players.iter_mut().for_each(|player| player.subscriber = None);
            }
            (93, _) => rig.handle(Event::OutageEnded { from_ms: rig.now_ms }),
            (94, _) => rig.handle(Event::Reload),
            (100..102, _) => {
                rig.take_over();
                world.unstored = None;
            }
            (102..109, _) => world.step_former_owner(&mut dice),
            // The socket stays open, and its server finds the match again.
            (109..113, Some(subscriber)) if player.open_turn > 0 => {
                rig.through(subscriber, |rig| rig.handle(Event::ConnectionLost(subscriber)));
                let sync_state = SyncState::Following { seen: player.frames.len() as u32 };
                player.subscriber = Some(
                    rig.arrive(Some(seat), ClientHello { sync_state, ..ClientHello::default() }),
                );
            }
            (113.., _) => rig.handle(Event::Paused(dice.below(3) == 0)),
            _ => {
                let stray = world.strays.pop();
                world.land(stray);
            }
        }
        players.iter_mut().try_for_each(|player| player.listen(&mut world.rig))?;
        if players.iter().all(|player| player.outcome.is_some()) {
            break;
        }
    }
    world.finish_work();
    for stray in std::mem::take(&mut world.strays) {
        world.land(Some(stray));
    }

    world.rig.settle();
    for (&subscriber, &owed) in &world.rig.owed {
        ensure!(owed >= 0, "a message was answered twice");
        ensure!(
            owed == 0 || !world.rig.is_with_the_owner(subscriber),
            "a message was never answered"
        );
    }

    let Stored { snapshot, turns, endings, .. } = &world.rig.stored;
    ensure!(*endings == 1, "the match was settled {endings} times");
    ensure!(
        (1..).zip(turns).all(|(number, turn)| turn.turn() == number),
        "a turn is skipped or doubled in the store"
    );
    let stored: Vec<_> = turns.iter().map(|turn| json!(turn.resolved(None).frames)).collect();
    for (seat, player) in players.iter().enumerate() {
        ensure!(
            player.outcome == Some(json!(snapshot.row.outcome)),
            "the outcome that was sent is not the one stored"
        );
        player.check(seat, &stored).with_context(|| format!("seat {seat}"))?;
    }
    Ok(())
}

fn first_failure(mut seeds: impl Iterator<Item = u32>, bug: InjectedBug) -> Option<String> {
    seeds.find_map(|seed| {
        let ran = std::panic::catch_unwind(|| run(seed, bug))
            .unwrap_or_else(|_| Err(anyhow::anyhow!("a panic")));
        ran.err().map(|failure| format!("seed {seed}: {failure:#}"))
    })
}

#[test]
fn what_was_acknowledged_counts_and_what_was_sent_stays() {
    let seeds = std::env::var("TURNPIKE_SCHEDULES").map_or(SEEDS, |range| {
        let (first, end) =
            range.split_once("..").expect("TURNPIKE_SCHEDULES is a range, such as 0..1000");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| {
        for core in 0..cores {
            let share = seeds.clone().skip(core).step_by(cores);
            scope.spawn(|| assert_eq!(first_failure(share, InjectedBug::None), None));
        }
    });
}

#[test]
fn the_simulation_catches_a_server_that_cuts_corners() {
    for (bug, symptom) in [
        (InjectedBug::BroadcastsBeforeTheCommit, "a turn that was sent is not the one stored"),
        (InjectedBug::AcknowledgesBeforeTheCommit, "an acknowledged order"),
        (InjectedBug::HasNoFence, "an acknowledged order"),
        (InjectedBug::FencesNoFormerOwner, "an acknowledged order"),
    ] {
        let mut failures = SEEDS.filter_map(|seed| first_failure(seed..=seed, bug));
        assert!(failures.any(|failure| failure.contains(symptom)), "never seen: {symptom}");
    }
}
