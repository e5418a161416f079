//! Turns on a clock.

use turnpike_protocol::Json;

use super::*;
use crate::{model::Settings, room::subscribers::SubscriberId};

/// The test game's own turn time.
const CLOCK_MS: u64 = 30_000;

fn on_clock(humans: u16, adjust: impl FnOnce(&mut Settings)) -> (Rig, SubscriberId) {
    let mut rig = Rig::new(humans, |settings| {
        (settings.options, settings.turn_ms) = (Json::of(&true), None);
        adjust(settings);
    });
    let subscriber = rig.connect((humans > 0).then_some(0), None);
    rig.recv(subscriber);
    (rig, subscriber)
}

fn play_a_turn(rig: &mut Rig) {
    rig.settle();
    rig.advance(CLOCK_MS);
    rig.settle();
}

#[test]
fn a_turn_closes_on_time_whoever_is_ready_and_the_creator_can_set_its_pace() {
    for (turn_ms, min_turn_ms, length_ms) in [
        (None, None, CLOCK_MS),
        (Some(DAY_MS), None, CLOCK_MS),
        (Some(500), None, 500),
        (None, Some(2 * CLOCK_MS), 2 * CLOCK_MS),
    ] {
        let (mut rig, ann) = on_clock(1, |settings| {
            (settings.turn_ms, settings.min_turn_ms) = (turn_ms, min_turn_ms)
        });
        rig.order(ann, 1, 5, true);
        for (at_ms, turns) in [(0, 0), (length_ms - 1, 0), (length_ms, 1)] {
            rig.advance(at_ms - rig.now_ms);
            rig.settle();
            assert_eq!(rig.stored.turns.len(), turns);
        }
    }
}

#[test]
fn bots_alone_do_not_wait_for_the_clock() {
    let (rig, _) = on_clock(0, |settings| (settings.seats, settings.min_turn_ms) = (2, Some(0)));
    assert_eq!(rig.stored.turns.len() as u32, LAST_TURN);
}

#[test]
fn the_game_merges_late_orders_or_finds_them_stale() {
    let (mut rig, ann) = on_clock(1, |_| {});
    (0..3).for_each(|_| play_a_turn(&mut rig));
    rig.recv(ann);
    for (turn, order) in [(1, 1), (2, 20), (4, 300), (5, 4000)] {
        rig.order(ann, turn, order, false);
    }
    play_a_turn(&mut rig);
    let gist = rig.gist(ann);
    assert_eq!(
        gist,
        "error stale_turn, error stale_turn, accepted 4, accepted 4, resolved 4, prompt 5"
    );
    assert_eq!(json!(rig.stored.turns[3].resolved(None).frames), json!([[0, 320]]));
}

#[test]
fn orders_that_come_between_two_turns_count_in_the_second_or_get_an_error() {
    for store_fails in [false, true] {
        let (mut rig, ann) = on_clock(1, |_| {});
        rig.advance(CLOCK_MS);
        rig.order(ann, 1, 7, false);
        rig.finish();
        rig.order(ann, 1, 80, false);
        if store_fails {
            rig.fail();
            assert_eq!(rig.gist(ann), "error unavailable, error unavailable");
            continue;
        }
        play_a_turn(&mut rig);
        assert_eq!(
            rig.gist(ann),
            "resolved 1, prompt 2, accepted 2, accepted 2, resolved 2, prompt 3"
        );
        assert_eq!(json!(rig.stored.turns[1].resolved(None).frames), json!([[0, 87]]));
    }
}

#[test]
fn a_games_own_turn_time_is_held_within_the_limits() {
    for (on_clock, length_ms) in [(true, 100), (false, 14 * crate::support::limits::DAY_MS)] {
        let rig = Rig::new(9, |settings| {
            (settings.turn_ms, settings.options) = (None, turnpike_engine::Json::of(&on_clock))
        });
        assert_eq!(rig.open_turn().deadline_ms, Some(length_ms));
    }
}
