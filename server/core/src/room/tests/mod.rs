mod absence;
mod clock;
mod conduct;
mod duel;
mod lone_actions;
mod lost_time;
mod moving;
mod rig;
mod seat_clocks;
mod simulation;

use serde_json::json;

use self::rig::*;
use super::{ClientInput, Event, write_buffer::BATCH_WINDOW_MS, write_buffer::PlayerAction};
use crate::{model::WriteResult, support::limits::UNSTORED_ORDERS_MAX};

const DAY_MS: u64 = 86_400_000;

#[test]
fn nothing_is_sent_before_it_is_stored() {
    let (mut rig, [ann]) = Rig::seated();
    rig.order(ann, 1, 4, false);
    rig.wait_for_batch();
    assert_eq!(rig.gist(ann), "");
    rig.finish();
    assert_eq!(rig.gist(ann), "accepted 1");
    rig.order(ann, 1, 5, true);
    rig.finish();
    assert_eq!((rig.gist(ann), rig.stored.turns.len()), ("".into(), 0));
    rig.finish();
    assert_eq!(rig.gist(ann), "accepted 1, resolved 1, prompt 2");
    assert_eq!(rig.stored.turns.len(), 1);
}

#[test]
fn orders_that_come_together_share_a_write_and_none_waits_for_a_clock_that_is_put_back() {
    for (moved_ms, written) in [(1, 2), (-5000, 1)] {
        let (mut rig, [ann, bo, _]) = Rig::seated();
        rig.advance(5000);
        rig.order(ann, 1, 5, true);
        assert!(rig.work.is_none());
        rig.now_ms = rig.now_ms.saturating_add_signed(moved_ms);
        rig.order(bo, 1, 6, true);
        rig.wait_for_batch();
        rig.finish();
        assert_eq!(rig.open_turn().pending.len(), written);
    }
}

#[test]
fn later_orders_replace_earlier_ones_and_a_refusal_changes_nothing() {
    let (mut rig, [ann, _, cy]) = Rig::seated();
    for (subscriber, order) in [(ann, 1), (cy, 2), (ann, 3), (ann, ORDER_THAT_IS_REFUSED)] {
        rig.order(subscriber, 1, order, false);
    }
    rig.settle();
    assert_eq!(rig.gist(ann), "error invalid_orders, accepted 1, accepted 1");
    rig.advance(TURN_MS);
    rig.settle();
    assert_eq!(rig.recv(ann)[0]["frames"], json!([[2, 2], [0, 3]]));
}

#[test]
fn the_deadline_waits_for_orders_being_stored_and_refuses_later_ones() {
    let (mut rig, [ann, _, cy]) = Rig::seated();
    rig.advance(TURN_MS - 1);
    rig.order(ann, 1, 5, true);
    // The timer is late, but the clock is not.
    rig.now_ms += 1;
    rig.order(cy, 1, 6, true);
    rig.order(cy, 2, 6, true);
    rig.settle();
    assert_eq!(rig.gist(ann), "accepted 1, resolved 1, prompt 2");
    let received = rig.recv(cy);
    assert_eq!([&received[0]["code"], &received[1]["code"]], ["stale_turn"; 2]);
    assert_eq!(received[2]["frames"], json!([[0, 5]]));
}

#[test]
fn a_lone_player_has_no_deadline_and_several_have_the_games_own() {
    for (humans, ms_left) in [(1, json!(null)), (2, json!(30_000))] {
        let mut rig = Rig::new(humans, |settings| (settings.turn_ms, settings.seats) = (None, 3));
        let subscriber = rig.connect(Some(0), None);
        let prompt = rig.recv(subscriber).pop().unwrap();
        assert_eq!(
            (&prompt["ms_left"], &prompt["waiting"]),
            (&ms_left, &json!(Vec::from_iter(0..humans)))
        );
    }
}

#[test]
fn a_turn_is_held_open_for_its_shortest_time() {
    let mut rig = Rig::new(1, |settings| settings.min_turn_ms = Some(700));
    let ann = rig.connect(Some(0), None);
    rig.order(ann, 1, 5, true);
    rig.settle();
    assert_eq!((rig.room.wake_ms(), rig.stored.turns.len()), (Some(700), 0));

    let bots_alone = Rig::new(0, |settings| settings.seats = 2);
    assert_eq!(bots_alone.room.wake_ms(), Some(1000));
}

#[test]
fn waiting_is_sent_four_times_a_second_at_most() {
    let (mut rig, subscribers) = Rig::seated::<5>();
    let watcher = rig.connect(None, None);
    rig.recv(watcher);
    for &subscriber in &subscribers[..3] {
        rig.order(subscriber, 1, 5, true);
        rig.settle();
    }
    rig.advance(249 - 2 * BATCH_WINDOW_MS);
    assert_eq!(rig.recv(watcher), [json!({"type": "waiting", "turn": 1, "waiting": [1, 2, 3, 4]})]);
    rig.advance(1);
    assert_eq!(rig.recv(watcher), [json!({"type": "waiting", "turn": 1, "waiting": [3, 4]})]);
}

#[test]
fn drafts_views_and_events_reach_only_those_who_may_see_them() {
    let (mut rig, [ann, ally, rival]) = Rig::seated();
    rig.order(ann, 1, 5, false);
    rig.settle();
    let draft = json!({"type": "draft", "turn": 1, "seat": 0, "orders": 5, "ready": false});
    assert_eq!((rig.recv(ally), rig.recv(rival)), (vec![draft.clone()], vec![]));
    let ally = rig.connect(Some(1), None);
    assert_eq!(rig.recv(ally).pop(), Some(draft));

    rig.recv(ann);
    rig.advance(TURN_MS);
    rig.settle();
    let (returning, watcher) = (rig.connect(Some(0), Some(0)), rig.connect(None, Some(0)));
    for (subscriber, events, view) in [
        (ann, json!([5]), "Seat(Seat(0)) after 1"),
        (returning, json!([5]), "Seat(Seat(0)) after 1"),
        (rival, json!([]), "Seat(Seat(2)) after 1"),
        (watcher, json!([]), "Spectator after 1"),
    ] {
        let received = rig.recv(subscriber);
        let first = |kind: &str| received.iter().find(|message| message["type"] == kind).unwrap();
        assert_eq!(
            (&first("resolved")["events"], &first("prompt")["view"]),
            (&events, &json!(view))
        );
    }
}

#[test]
fn a_socket_gets_the_turns_after_the_one_it_names() {
    let (mut rig, [_]) = Rig::seated();
    for _ in 0..3 {
        rig.advance(TURN_MS);
        rig.settle();
    }
    for (after, expected) in [
        (Some(1), "welcome, scene, resolved 2, resolved 3, prompt 4"),
        (Some(3), "welcome, scene, prompt 4"),
        (Some(u32::MAX), "welcome, scene, prompt 4"),
        (None, "welcome, scene, prompt 4"),
    ] {
        let subscriber = rig.connect(None, after);
        assert_eq!(rig.gist(subscriber), expected);
    }
}

#[test]
fn a_new_socket_takes_the_seat_and_keeps_it_when_the_old_one_leaves() {
    let (mut rig, [old, _]) = Rig::seated();
    let new = rig.connect(Some(0), None);
    assert_eq!(rig.gist(old), "error replaced, close 4000");
    rig.order(old, 1, 4, true);
    rig.handle(Event::Left(old));
    rig.order(new, 1, 5, false);
    rig.settle();
    assert_eq!(rig.gist(old), "error not_seated");
    assert_eq!(rig.gist(new), "welcome, scene, prompt 1, accepted 1");
}

#[test]
fn a_resignation_is_final_and_one_that_leaves_no_rival_ends_the_match_at_once() {
    let mut rig = Rig::new(3, |settings| settings.min_turn_ms = Some(5000));
    let [ann, bo] = [0, 1].map(|seat| rig.connect(Some(seat), None));
    rig.recv(ann);
    rig.handle(Event::Input(ann, None, ClientInput::Action(PlayerAction::Resign)));
    rig.order(ann, 1, 5, true);
    rig.handle(Event::Input(ann, None, ClientInput::Action(PlayerAction::Resign)));
    rig.settle();
    assert_eq!(
        rig.gist(ann),
        "error invalid_orders, accepted 1, accepted 1, resigned 1, waiting 1"
    );
    rig.handle(Event::Input(bo, None, ClientInput::Action(PlayerAction::Resign)));
    rig.settle();
    assert_eq!(rig.recv(ann).pop().unwrap()["outcome"]["reason"], "resigned");
    rig.order(bo, 2, 5, true);
    assert!(rig.gist(bo).ends_with("accepted 1, resigned 1, resolved 1, over, error stale_turn"));
}

#[test]
fn a_resignation_between_turns_goes_into_the_next() {
    let (mut rig, [ann]) = Rig::seated();
    rig.advance(TURN_MS);
    rig.handle(Event::Input(ann, None, ClientInput::Action(PlayerAction::Resign)));
    rig.settle();
    assert_eq!(rig.gist(ann), "resolved 1, prompt 2, accepted 2, resigned 2, resolved 2, over");
}

#[test]
fn a_stalled_store_cannot_make_orders_pile_up() {
    let (mut rig, [ann, _, cy]) = Rig::seated();
    (0..=UNSTORED_ORDERS_MAX).for_each(|_| rig.order(ann, 1, 5, false));
    rig.order(cy, 1, 5, false);
    assert_eq!((rig.gist(ann), rig.gist(cy)), ("error rate_limited".into(), "".into()));
}

#[test]
fn a_write_that_was_given_up_on_cannot_land_after_the_reload() {
    let (mut rig, [ann, _]) = Rig::seated();
    rig.order(ann, 1, 5, false);
    rig.wait_for_batch();
    let stray = rig.fail().unwrap();
    rig.order(ann, 1, 6, false);
    assert_eq!(rig.gist(ann), "error unavailable, error unavailable");
    rig.advance(100);
    rig.settle();
    assert_eq!(rig.gist(ann), "match, prompt 1");
    assert_eq!(rig.stored.apply(&stray), WriteResult::Fenced);
}

#[test]
fn a_turn_whose_commit_was_not_confirmed_is_sent_once() {
    for it_landed in [true, false] {
        let (mut rig, [ann]) = Rig::seated();
        rig.order(ann, 1, 5, true);
        rig.finish();
        let commit = rig.fail().unwrap();
        assert_eq!(rig.gist(ann), "error unavailable");
        if it_landed {
            rig.stored.apply(&commit);
        }
        rig.advance(100);
        rig.settle();
        if !it_landed {
            rig.order(ann, 1, 5, true);
            rig.settle();
        }
        let gist = rig.gist(ann);
        assert!(
            gist.ends_with("resolved 1, prompt 2") && gist.matches("resolved").count() == 1,
            "{gist}"
        );
    }
}

#[test]
fn downtime_costs_nobody_a_turn() {
    for (turn_ms, down_ms, left_ms) in [
        (TURN_MS, 3 * TURN_MS, TURN_MS..=TURN_MS + 1000),
        (3 * DAY_MS, 9 * DAY_MS, 3 * DAY_MS..=33 * DAY_MS / 10),
        (3 * DAY_MS, DAY_MS, 2 * DAY_MS..=2 * DAY_MS),
    ] {
        let mut rig = Rig::new(2, |settings| settings.turn_ms = Some(turn_ms));
        rig.crash(down_ms);
        rig.settle();
        let subscriber = rig.connect(Some(0), None);
        let prompt = rig.recv(subscriber).pop().unwrap();
        let ms_left = prompt["ms_left"].as_u64().unwrap();
        assert!(prompt["turn"] == 1 && left_ms.contains(&ms_left), "{prompt}");
        assert_eq!(rig.open_turn().deadline_ms, Some(rig.now_ms + ms_left));
    }
}

#[test]
fn an_outage_that_the_match_never_met_costs_no_turn_either() {
    let (mut rig, [ann, _]) = Rig::seated();
    rig.advance(TURN_MS - 1);
    rig.handle(Event::OutageEnded { from_ms: 0 });
    rig.settle();
    let prompt = rig.recv(ann).pop().unwrap();
    assert!(prompt["turn"] == 1 && prompt["ms_left"].as_u64().unwrap() >= TURN_MS, "{prompt}");
    rig.advance(TURN_MS - 1);
    assert!(rig.work.is_none());
}

#[test]
fn a_match_with_nobody_connected_may_leave_memory_until_its_deadline() {
    let (mut rig, [ann]) = Rig::seated();
    assert!(!rig.room.is_idle(0));
    rig.order(ann, 1, 5, false);
    rig.handle(Event::Left(ann));
    assert!(!rig.room.is_idle(0), "an order is being stored");
    rig.settle();
    assert!(rig.room.is_idle(TURN_MS - 1) && !rig.room.is_idle(TURN_MS));
}

#[test]
fn a_panic_in_the_game_ends_the_match_for_good() {
    let (mut rig, [ann]) = Rig::seated();
    rig.order(ann, 1, ORDER_THAT_PANICS, true);
    rig.settle();
    let received = rig.recv(ann);
    let sent = json!([received.len(), received[0]["code"], received[1]["outcome"]["reason"]]);
    assert_eq!(sent, json!([2, "internal", "fault"]));
    rig.crash(0);
    rig.settle();
    let subscriber = rig.connect(Some(0), Some(0));
    assert_eq!(rig.gist(subscriber), "welcome, scene, over");
}
