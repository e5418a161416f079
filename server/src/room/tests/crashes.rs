//! Whole matches through seeded schedules of crashes, store failures, reconnections and deadlines.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use turnpike_engine::Dice;

use super::rig::*;
use crate::room::{Event, LinkId};

const SCHEDULES: u32 = 300;
const STEPS_MAX: u32 = 20_000;

/// A client that remembers all that it was promised.
#[derive(Default)]
struct Player {
    link: Option<LinkId>,
    open_turn: u32,
    /// The last order that was acknowledged in each turn. Orders only ever grow.
    accepted: BTreeMap<u64, u64>,
    frames: Vec<Value>,
    is_done: bool,
}

impl Player {
    fn listen(&mut self, rig: &mut Rig, seed: u32) {
        for message in self.link.map(|link| rig.hear(link)).unwrap_or_default() {
            let turn = message["turn"].as_u64().unwrap_or(0);
            match message["type"].as_str().unwrap() {
                "prompt" => self.open_turn = turn as u32,
                "accepted" => drop(self.accepted.insert(turn, message["id"].as_u64().unwrap())),
                "resolved" => {
                    self.frames.push(message["frames"].clone());
                    assert_eq!(
                        turn,
                        self.frames.len() as u64,
                        "seed {seed}: a turn skipped or doubled"
                    );
                }
                "over" => self.is_done = true,
                "close" => self.link = None,
                _ => {}
            }
        }
    }
}

fn run(seed: u32) {
    let mut dice = Dice::new("schedule", seed, "");
    let mut rig = Rig::new(3, |_| {});
    let mut players: [Player; 3] = Default::default();
    let mut strays = Vec::new();
    for step in 1.. {
        assert!(step < STEPS_MAX, "seed {seed}: the match never ended");
        let seat = dice.below(3) as u16;
        let player = &mut players[usize::from(seat)];
        match (dice.below(100), player.link) {
            (0..45, _) if rig.work.is_some() => rig.finish(),
            (0..70, Some(link)) => rig.order(link, player.open_turn, step, dice.below(3) > 0),
            (0..74, link) => {
                link.inspect(|&link| rig.handle(Event::Left(link)));
                player.link = Some(rig.connect(Some(seat), Some(player.frames.len() as u32)));
            }
            (74..86, _) => rig.pass(dice.below(TURN_MS as u32 / 2).into()),
            (86..91, _) => strays.extend(rig.fail()),
            (91..93, _) => {
                strays.extend(rig.crash(dice.below(3 * TURN_MS as u32).into()));
                players.iter_mut().for_each(|player| player.link = None);
            }
            (93, _) => rig.handle(Event::StoreIsBack),
            _ => drop(strays.pop().map(|stray| rig.stored.apply(&stray))),
        }
        players.iter_mut().for_each(|player| player.listen(&mut rig, seed));
        if players.iter().all(|player| player.is_done) {
            break;
        }
    }

    let stored: Vec<_> =
        rig.stored.turns.iter().map(|turn| json!(turn.resolved(None).frames)).collect();
    assert_eq!(stored.len(), LAST_TURN as usize, "seed {seed}");
    for (seat, player) in players.iter().enumerate() {
        assert_eq!(
            player.frames, stored,
            "seed {seed}: a turn that was told is not the one stored"
        );
        for (turn, order) in &player.accepted {
            let moves = stored[*turn as usize - 1].as_array().unwrap();
            let counted =
                moves.iter().find(|each| each[0] == seat).and_then(|each| each[1].as_u64());
            // A later order may count although its acknowledgement was lost.
            assert!(counted >= Some(*order), "seed {seed}: order {order} of turn {turn} was lost");
        }
    }
}

#[test]
fn what_was_acknowledged_counts_and_what_was_told_stays() {
    (0..SCHEDULES).for_each(run);
}
