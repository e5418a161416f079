//! A clock for each seat.

use serde_json::json;

use super::{duel::*, rig::*};
use crate::{
    model::{Outage, Takeover},
    room::Event,
    support::limits::DAY_MS,
};

#[test]
fn the_rules_get_the_thinking_time_and_a_bank_needs_no_turns_to_run_out() {
    let (mut rig, [ann, bo]) = Rig::duel(Some("1m+2s"), false);
    rig.advance(45_000);
    rig.play(ann, 1, 1);
    let prompt = rig.last(bo);
    assert_eq!(prompt["view"]["played"], json!([[0, 1, 45_000]]));
    assert_eq!(
        prompt["clocks"],
        json!([{"ms_left": 17_000, "running": false}, {"ms_left": 60_000, "running": true}])
    );
    rig.advance(59_999);
    assert!(rig.work.is_none());
    rig.advance(1);
    rig.settle();
    assert_eq!(
        rig.last(bo)["outcome"]["standings"][0],
        json!({"seat": 0, "place": 1, "won": true})
    );
    let lines = rig.stored.turns.iter().map(|turn| turn.clone().line_for(None).thinking_ms);
    assert_eq!(Vec::from_iter(lines), [[45_000, 0], [0, 60_000]]);
}

#[test]
fn a_bank_of_days_outlasts_the_usual_deadline_and_a_lone_player_is_timed_too() {
    let (mut rig, [ann]) = Rig::duel(Some("14d+1d"), false);
    rig.advance(13 * DAY_MS);
    rig.play(ann, 1, 1);
    assert_eq!(rig.last(ann)["ms_left"], 2 * DAY_MS);
    rig.advance(2 * DAY_MS);
    rig.settle();
    assert_eq!(rig.last(ann)["outcome"]["reason"], "done");
}

#[test]
fn each_seat_has_its_own_deadline_in_a_turn_that_waits_for_several() {
    let (mut rig, [ann, bo]) = Rig::duel(Some("1m+0s"), true);
    rig.play(bo, 1, 1);
    rig.advance(50_000);
    rig.play(ann, 1, 1);
    assert_eq!(
        [ann, bo].map(|each| rig.last(each)["ms_left"].as_u64().unwrap().div_ceil(1000)),
        [10, 60]
    );
    rig.advance(20_000);
    rig.play(ann, 2, 1);
    assert_eq!(rig.gist(ann), "error stale_turn");
    rig.play(bo, 2, 1);
    assert_eq!(rig.last(bo)["outcome"]["standings"][0]["seat"], 1);
}

#[test]
fn a_seat_whose_clock_has_stopped_can_give_instant_orders_at_any_time() {
    let (mut rig, [ann, bo]) = Rig::duel(Some("1m+0s"), true);
    rig.play(bo, 1, 1);
    rig.advance(50_000);
    rig.play(ann, 1, 1);
    rig.play(ann, 2, 1);
    rig.advance(20_000);
    rig.play(ann, 2, OFFER);
    assert_eq!(rig.last(ann)["turn"], 3);
    assert_eq!(rig.seconds_left(), [10, 40]);
}

#[test]
fn a_seat_with_no_time_is_not_awaited_and_gets_no_stand_in() {
    let (mut rig, [ann, bo, cy]) = Rig::duel(Some("1m+0s"), true);
    for turn in 1..=5 {
        [bo, cy].into_iter().for_each(|player| rig.play(player, turn, 2));
        rig.advance(if turn == 1 { 60_000 } else { 0 });
        rig.settle();
    }
    let prompt = rig.last(ann);
    assert_eq!(
        json!([prompt["turn"], prompt["waiting"], prompt["away"]]),
        json!([6, [1, 2], null])
    );
    assert!(prompt["view"]["played"].as_array().unwrap().iter().all(|each| each[0] != 0));
    rig.play(ann, 6, 1);
    assert_eq!(rig.last(ann)["message"], "you have run out of time");
}

#[test]
fn neither_a_draft_nor_orders_that_are_changed_later_stop_a_clock() {
    let (mut rig, [ann, bo, cy]) = Rig::duel(Some("1m+0s"), true);
    rig.order(ann, 1, 1, false);
    rig.play(bo, 1, 1);
    rig.play(cy, 1, 1);
    rig.advance(20_000);
    assert_eq!(rig.seconds_left(), [40, 60, 60]);
    rig.play(bo, 1, 2);
    rig.advance(10_000);
    rig.play(ann, 1, 1);
    assert_eq!(rig.seconds_left(), [30, 40, 60]);
}

/// Each kind of downtime lasts an hour, from when the first seat has 40 seconds left.
#[test]
fn downtime_is_charged_to_nobody_and_given_back_only_once() {
    const DOWN_MS: u64 = 3_600_000;
    type Downtime = fn(&mut Rig, Outage);
    let cases: [(&str, Downtime, u64); 5] = [
        (
            "a crash",
            |rig, outage| (rig.stored.snapshot.outages.push(outage), rig.crash(DOWN_MS)).0,
            40,
        ),
        (
            "a freeze",
            |rig, Outage { from_ms, until_ms }| {
                (rig.now_ms = until_ms, rig.handle(Event::OutageEnded { from_ms })).0
            },
            40,
        ),
        // A pause begins some seconds after the fault.
        (
            "a pause",
            |rig, _| {
                (
                    rig.handle(Event::Paused(true)),
                    rig.settle(),
                    rig.advance(DOWN_MS),
                    rig.handle(Event::Paused(false)),
                )
                    .0
            },
            44,
        ),
        (
            "a failed write",
            |rig, outage| {
                let ann = rig.connect(Some(0), None);
                rig.order(ann, 1, 1, false);
                rig.wait_for_batch();
                while rig.now_ms < outage.until_ms {
                    rig.fail();
                    rig.advance(2000);
                }
            },
            40,
        ),
        ("no server that could run it", |rig, _| drop(rig.crash(DOWN_MS)), 60),
    ];
    for (name, downtime, seconds_left) in cases {
        let (mut rig, _) = Rig::duel::<2>(Some("1m+0s"), false);
        rig.advance(20_000);
        let outage = Outage { from_ms: rig.now_ms, until_ms: rig.now_ms + DOWN_MS };
        downtime(&mut rig, outage);
        rig.settle();
        assert_eq!(rig.seconds_left(), [seconds_left, 60], "{name}");
        rig.advance(10_000);
        rig.crash(0);
        assert_eq!(rig.seconds_left(), [seconds_left - 10, 60], "{name}, and then a reload");
    }
}

#[test]
fn a_fail_over_a_slow_write_and_a_clock_step_cost_no_time() {
    let (mut rig, [ann, _]) = Rig::duel(Some("1m+0s"), false);
    rig.order(ann, 1, 1, true);
    rig.finish();
    rig.advance(9000);
    rig.settle();
    assert_eq!(rig.seconds_left(), [60, 60]);
    rig.advance(20_000);
    rig.now_ms += DAY_MS;
    rig.handle(Event::ClockStepped(DAY_MS.cast_signed()));
    assert_eq!(rig.seconds_left(), [60, 40]);
    rig.stored.snapshot.takeover = Some(Takeover::Expired);
    rig.crash(4000);
    assert_eq!(rig.seconds_left(), [60, 40]);
}

#[test]
fn instant_orders_neither_stop_a_clock_nor_earn_an_increment_unless_they_end_the_wait() {
    let (mut rig, [ann, bo]) = Rig::duel(Some("1m+5s"), true);
    for turn in 1..=4 {
        rig.advance(5000);
        rig.play([ann, bo][turn as usize % 2], turn, OFFER);
    }
    assert_eq!(rig.seconds_left(), [40, 40]);
    rig.play(ann, 5, INSTANT_MOVE);
    rig.advance(10_000);
    assert_eq!(rig.seconds_left(), [45, 30]);
}

#[test]
fn orders_that_a_rival_makes_illegal_cost_only_the_time_that_they_took() {
    let (mut rig, [ann, bo]) = Rig::duel(Some("1m+0s"), true);
    rig.advance(5000);
    rig.play(ann, 1, MOVE_THAT_CAN_BE_BANNED);
    rig.advance(50_000);
    rig.play(bo, 1, INSTANT_THAT_BANS);
    let prompt = rig.last(ann);
    assert_eq!(json!([prompt["orders"], prompt["waiting"]]), json!([null, [0, 1]]));
    assert_eq!(rig.seconds_left(), [55, 5]);
}

#[test]
fn an_undo_costs_its_player_all_the_time_since_and_the_increment() {
    let (mut rig, [ann, _]) = Rig::duel(Some("1m+5s"), false);
    rig.advance(10_000);
    rig.play(ann, 1, 1);
    assert_eq!(rig.last(ann)["undo_ms_left"], 50_000);
    rig.advance(20_000);
    assert_eq!(rig.seconds_left(), [55, 40]);
    rig.undo(ann, 2);
    assert_eq!(rig.seconds_left(), [30, 60]);
    rig.play(ann, 3, 1);
    rig.advance(30_000);
    rig.undo(ann, 4);
    assert_eq!(rig.last(ann)["message"], "The time that you had for that move is up.");
}
