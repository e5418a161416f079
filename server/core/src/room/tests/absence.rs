//! Stand-ins, and matches that everyone has left.

use serde_json::{Value, json};
use turnpike_engine::Seat;

use super::rig::*;
use crate::{
    room::{ClientInput, Event, subscribers::SubscriberId, write_buffer::PlayerAction},
    support::limits::{DAY_MS, IDLE_MS_MAX},
};

fn last(rig: &mut Rig, subscriber: SubscriberId) -> Value {
    rig.settle();
    rig.recv(subscriber).pop().unwrap()
}

fn miss_deadline(rig: &mut Rig) {
    rig.settle();
    rig.advance(TURN_MS);
    rig.settle();
}

#[test]
fn after_two_misses_a_bot_stands_in_until_the_player_returns() {
    for way in ["back", "orders", "late orders"] {
        let (mut rig, [ann, bo]) = Rig::seated();
        for (turn, waiting) in [(1, json!([[0, 1], null])), (2, json!([[0], [1]]))] {
            rig.order(ann, turn, 5, true);
            miss_deadline(&mut rig);
            let prompt = last(&mut rig, ann);
            assert_eq!(json!([prompt["waiting"], prompt["away"]]), waiting);
        }
        rig.order(ann, 3, 5, true);
        rig.settle();
        assert_eq!(rig.recv(ann)[1]["frames"], json!([[0, 5], [1, ORDER_OF_A_BOT]]));

        match way {
            "late orders" => rig.order(bo, 3, 6, true),
            "back" => rig.handle(Event::Input(bo, None, ClientInput::Action(PlayerAction::Back))),
            _ => rig.order(bo, 4, 6, false),
        }
        rig.order(ann, 4, 5, true);
        rig.settle();
        assert_eq!(rig.stored.snapshot.row.turns_played, 3, "it did not wait");
        miss_deadline(&mut rig);
        assert_eq!(last(&mut rig, ann)["waiting"], json!([0, 1]));
    }
}

#[test]
fn the_count_outlasts_a_crash_and_the_last_to_leave_still_get_their_time() {
    let (mut rig, [_, _]) = Rig::seated();
    for turn in 1..=5 {
        assert_eq!((rig.stored.turns.len(), rig.stored.endings), (turn - 1, 0));
        miss_deadline(&mut rig);
        rig.crash(0);
        rig.settle();
        rig.advance(TURN_MS / 10);
    }
    assert_eq!(rig.stored.snapshot.row.outcome.unwrap().reason, "abandoned");
}

#[test]
fn a_turn_with_no_deadline_waits_two_weeks() {
    let mut rig = Rig::new(1, |settings| settings.turn_ms = None);
    rig.advance(IDLE_MS_MAX - 1);
    assert!(rig.work.is_none());
    rig.advance(1);
    rig.settle();
    assert_eq!(rig.stored.snapshot.row.outcome.unwrap().reason, "abandoned");
}

#[test]
fn neither_downtime_nor_idleness_loses_a_lone_players_draft() {
    let mut rig = Rig::new(1, |settings| settings.turn_ms = None);
    let ann = rig.connect(Some(0), None);
    rig.order(ann, 1, 5, false);
    rig.settle();
    rig.crash(2 * IDLE_MS_MAX);
    rig.settle();
    rig.advance(DAY_MS - 1);
    assert!(rig.work.is_none() && rig.open_turn().deadline_ms.is_none());
    rig.advance(DAY_MS);
    rig.settle();
    assert_eq!(json!(rig.stored.turns[0].resolved(None).frames), json!([[0, 5]]));
    assert_eq!(rig.stored.endings, 0);
}

#[test]
fn a_player_who_is_out_neither_hurries_a_stand_in_nor_keeps_a_deserted_match_alive() {
    let (mut rig, [_, bo]) = Rig::seated();
    rig.order(bo, 1, ORDER_THAT_BOWS_OUT, true);
    (0..2).for_each(|_| miss_deadline(&mut rig));
    assert_eq!((rig.stored.turns.len(), rig.room.wake_ms()), (2, Some(rig.now_ms + 1000)));

    rig.stored.snapshot.open_turn.misses = [(Seat(0), 14), (Seat(1), 2)].into();
    rig.handle(Event::Reload);
    miss_deadline(&mut rig);
    assert_eq!(rig.stored.snapshot.row.outcome.unwrap().reason, "abandoned");
}

#[test]
fn a_draft_that_follows_closely_on_final_orders_abandons_nothing() {
    let mut rig = Rig::new(1, |settings| settings.turn_ms = None);
    let ann = rig.connect(Some(0), None);
    rig.order(ann, 1, 5, true);
    rig.order(ann, 1, 6, false);
    rig.settle();
    assert_eq!(rig.stored.endings, 0);
    assert_eq!(json!(rig.stored.turns[0].resolved(None).frames), json!([[0, 5]]));
    assert!(rig.gist(ann).ends_with("error stale_turn, accepted 1, resolved 1, prompt 2"));
}
