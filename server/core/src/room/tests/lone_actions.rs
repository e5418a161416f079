//! Instant orders and undo.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turnpike_engine::{Dice, Json};

use super::{duel::*, rig::*};
use crate::{
    room::PlayerAction,
    support::limits::{INSTANT_ORDERS_MAX, UNDOS_AMONG_RIVALS_MAX, UNDOS_MAX},
};

fn orders_played(message: &Value) -> Vec<u64> {
    message["view"]["played"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each[1].as_u64().unwrap())
        .collect()
}

#[test]
fn instant_orders_are_stored_first_and_leave_the_deadline_and_the_other_orders_alone() {
    let (mut rig, [ann, bo]) = Rig::duel(None, true);
    rig.play(ann, 1, 1);
    rig.advance(4000 - rig.now_ms);
    rig.recv(ann);
    rig.order(ann, 1, OFFER, true);
    rig.finish();
    assert_eq!(rig.gist(ann), "");
    rig.finish();
    let sent = rig.recv(ann);
    assert_eq!(json!([sent[0]["type"], sent[1]["instant"]]), json!(["accepted", true]));
    let prompt =
        ["turn", "first_turn", "ms_left", "waiting", "orders"].map(|field| &sent[2][field]);
    assert_eq!(json!(prompt), json!([2, 1, TURN_MS - 4000, [1], 1]));
    // This player has not heard of the instant turn yet.
    rig.play(bo, 1, 2);
    assert_eq!(orders_played(&rig.last(bo)), [OFFER.into(), 1, 2]);
}

#[test]
fn what_arrives_during_an_instant_turn_counts_if_it_was_in_time() {
    let (mut rig, [ann, bo, cy]) = Rig::duel(None, true);
    rig.advance(TURN_MS - 1);
    rig.order(ann, 1, OFFER, true);
    rig.order(bo, 1, 2, true);
    rig.now_ms += 5;
    rig.order(cy, 1, 3, true);
    rig.settle();
    assert_eq!(orders_played(&rig.last(ann)), [OFFER.into(), 2]);
    assert!(rig.gist(cy).contains("error stale_turn"));
}

#[test]
fn instant_orders_that_are_sent_again_or_as_a_draft_are_refused() {
    let (mut rig, [_, bo]) = Rig::duel(None, false);
    rig.order(bo, 1, OFFER, false);
    assert_eq!(rig.gist(bo), "error invalid_orders");
    rig.play(bo, 1, OFFER);
    rig.crash(0);
    let bo = rig.connect(Some(1), None);
    rig.settle();
    rig.play(bo, 1, OFFER);
    assert_eq!((rig.last(bo)["code"].as_str(), rig.stored.turns.len()), (Some("stale_turn"), 1));
}

#[test]
fn a_stream_of_instant_orders_reaches_its_limit_and_not_the_games() {
    let (mut rig, [ann, bo]) = Rig::duel(None, false);
    (1..=INSTANT_ORDERS_MAX + 1).for_each(|turn| rig.play(bo, turn, OFFER));
    assert_eq!(rig.last(bo)["code"], "rate_limited");
    rig.play(ann, 1, 1);
    rig.play(bo, INSTANT_ORDERS_MAX + 2, OFFER);
    assert_eq!(rig.last(bo)["turn"], INSTANT_ORDERS_MAX + 3);
}

#[test]
fn a_wait_for_a_new_seat_has_a_new_deadline_and_takes_no_older_orders() {
    let (mut rig, [ann, bo]) = Rig::duel(None, true);
    rig.advance(4000);
    rig.play(ann, 1, INSTANT_MOVE);
    assert_eq!(rig.last(bo)["ms_left"], TURN_MS - 4000);
    rig.play(bo, 1, INSTANT_MOVE);
    assert_eq!(rig.last(bo)["ms_left"], TURN_MS);
    rig.play(ann, 2, 1);
    assert_eq!(rig.last(ann)["code"], "stale_turn");
}

#[test]
fn a_resignation_outlasts_instant_orders_even_if_they_end_the_match() {
    let (mut rig, [ann, bo, _]) = Rig::duel(None, true);
    rig.act(ann, PlayerAction::Resign);
    rig.play(bo, 1, OFFER);
    assert_eq!(rig.last(bo)["resigned"], json!([0]));
    rig.play(bo, 2, INSTANT_THAT_ENDS);
    assert_eq!(
        rig.last(bo)["outcome"]["standings"][2],
        json!({"seat": 0, "place": 3, "won": false})
    );
}

#[test]
fn a_bots_instant_orders_leave_a_players_move_standing() {
    let (mut rig, [ann]) = Rig::new(1, |settings| {
        (settings.game, settings.seats) = ("duel".into(), 2);
        settings.options = Json::of(&json!({"is_simultaneous": true}));
    })
    .with_sockets();
    rig.play(ann, 1, 5);
    assert_eq!(orders_played(&rig.last(ann)), [OFFER.into(), 5, 1]);
}

#[test]
fn an_undo_is_a_new_turn_with_the_old_deadline_even_after_a_crash() {
    let (mut rig, [ann, bo]) = Rig::duel(None, false);
    rig.advance(3000);
    rig.play(ann, 1, 1);
    assert_eq!(
        [ann, bo].map(|each| rig.last(each)["can_undo"].clone()),
        [json!(true), Value::Null]
    );
    rig.undo(bo, 2);
    assert_eq!(rig.gist(bo), "error invalid_orders");
    rig.advance(3000);
    rig.take_over();
    let ann = rig.connect(Some(0), None);
    rig.settle();
    rig.recv(ann);
    rig.undo(ann, 2);
    let sent = rig.recv(ann);
    assert_eq!(sent[1]["events"], json!([{"kind": "undone", "seat": 0}]));
    assert_eq!(
        json!([sent[2]["turn"], sent[2]["waiting"], sent[2]["view"]["played"]]),
        json!([3, [0], []])
    );
    assert!(sent[2]["ms_left"].as_u64().unwrap() <= TURN_MS - 6000);
    for (turn, answer) in [(2, "error stale_turn"), (3, "error invalid_orders")] {
        rig.undo(ann, turn);
        assert_eq!(rig.gist(ann), answer);
    }
}

#[test]
fn no_undo_crosses_a_roll_a_secret_or_another_players_act() {
    for (own, rivals) in [
        (MOVE_THAT_ROLLS, None),
        (MOVE_THAT_SHOWS_A_SECRET, None),
        (MOVE_THAT_IS_FINAL, None),
        (1, Some(MOVE_THAT_IS_FINAL)),
        (1, Some(1)),
        (1, Some(OFFER)),
    ] {
        let (mut rig, [ann, bo]) = Rig::duel(None, false);
        rig.play(ann, 1, own);
        rivals.inspect(|&orders| rig.order(bo, 2, orders, true));
        rig.settle();
        rig.undo(ann, rig.stored.turns.len() as u32 + 1);
        assert_eq!(rig.last(ann)["code"], "invalid_orders", "{own} {rivals:?}");
    }
    // The rival's time ran out, so the turn had one move, but it waited for both.
    let (mut rig, [ann, _]) = Rig::duel(None, true);
    rig.play(ann, 1, 1);
    rig.advance(TURN_MS);
    rig.settle();
    assert_eq!(rig.last(ann)["can_undo"], Value::Null);
}

#[test]
fn instant_orders_that_may_have_spoilt_a_rivals_cannot_be_undone() {
    for (rivals, can_undo) in [(None, json!(true)), (Some(MOVE_THAT_CAN_BE_BANNED), Value::Null)] {
        let (mut rig, [ann, bo]) = Rig::duel(None, true);
        rivals.inspect(|&orders| rig.play(bo, 1, orders));
        rig.play(ann, 1, INSTANT_THAT_BANS);
        assert_eq!(rig.last(ann)["can_undo"], can_undo);
    }
}

#[test]
fn a_rivals_draft_prevents_no_undo_and_stands_if_it_still_can() {
    for (is_simultaneous, own, kept) in [(false, 1, Value::Null), (true, INSTANT_MOVE, json!(2))] {
        let (mut rig, [ann, bo]) = Rig::duel(None, is_simultaneous);
        rig.play(ann, 1, own);
        rig.order(bo, 2, 2, false);
        rig.undo(ann, 2);
        let prompt = rig.last(bo);
        assert_eq!((&prompt["turn"], &prompt["orders"]), (&json!(3), &kept));
    }
}

#[test]
fn undoing_again_and_again_reaches_its_limit_and_not_the_games() {
    let (with_a_rival, [ann, _]) = Rig::duel(None, false);
    let (alone, [bo]) = Rig::duel(None, false);
    for (mut rig, player, limit) in
        [(with_a_rival, ann, UNDOS_AMONG_RIVALS_MAX), (alone, bo, UNDOS_MAX)]
    {
        for round in 0..=limit {
            rig.play(player, 2 * round + 1, 1);
            rig.undo(player, 2 * round + 2);
        }
        assert_eq!(rig.last(player)["message"], "You have taken this move back too often.");
        assert_eq!(rig.stored.turns.len() as u32, 2 * limit + 1);
    }
    const { assert!(UNDOS_MAX > MOVES_MAX) };
}

/// Players send offers and moves, and repeat those that go unanswered, while writes fail and servers crash.
#[test]
fn acknowledged_orders_are_played_and_no_instant_ones_twice() {
    let mut offers_played = 0;
    for seed in 0..150 {
        let (mut rig, mut sockets) = Rig::duel::<3>(Some("1h+1s"), true);
        let mut dice = Dice::new("lone actions", seed, "");
        let (mut turns, mut sent, mut accepted) = ([1; 3], vec![], BTreeSet::new());
        let mut moved_in = [None; 3];
        for step in 0..150 {
            let seat = dice.below(3) as usize;
            match dice.below(12) {
                0..3 => sent.push((seat, turns[seat], OFFER + step)),
                // One move in each wait, as a second would replace the first.
                3..5 if moved_in[seat].is_none() => {
                    moved_in[seat] = Some(10 + step);
                    sent.push((seat, turns[seat], 10 + step));
                }
                5 => drop(
                    rig.fail().map(|write| (dice.below(2) == 0).then(|| rig.stored.apply(&write))),
                ),
                6 if dice.below(3) == 0 => {
                    rig.crash(0).inspect(|write| _ = rig.stored.apply(write));
                    sockets = [0, 1, 2].map(|seat| rig.connect(Some(seat), None));
                }
                7 => rig.advance(200),
                _ if rig.work.is_some() => rig.finish(),
                _ => {}
            }
            if let Some(&(seat, turn, orders)) = sent.iter().rev().nth(dice.below(4) as usize) {
                rig.order(sockets[seat], turn, orders, true);
            }
            for (seat, &socket) in sockets.iter().enumerate() {
                for message in rig.recv(socket) {
                    match message["type"].as_str().unwrap() {
                        "accepted" => drop(accepted.insert(message["id"].as_u64().unwrap())),
                        "prompt" => turns[seat] = message["turn"].as_u64().unwrap() as u32,
                        "resolved" if message["instant"].is_null() => moved_in[seat] = None,
                        _ => {}
                    }
                }
            }
        }
        rig.crash(0);
        let played = orders_played(&rig.watch());
        let pending = rig
            .open_turn()
            .pending
            .iter()
            .map(|each| each.submission.orders.as_ref().unwrap().read().unwrap());
        let kept = BTreeSet::from_iter(played.iter().copied().chain(pending));
        assert_eq!(played.len(), BTreeSet::from_iter(&played).len(), "seed {seed}: {played:?}");
        assert!(accepted.is_subset(&kept), "seed {seed}: {accepted:?} {kept:?}");
        offers_played += played.iter().filter(|&&orders| orders >= OFFER.into()).count();
    }
    assert!(offers_played > 500, "{offers_played}");
}
