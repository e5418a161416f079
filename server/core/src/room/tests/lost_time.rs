//! Outages, and a wall clock that steps.

use super::rig::*;
use crate::{model::Outage, room::Event, support::limits::DAY_MS};

const HOUR_MS: u64 = DAY_MS / 24;

fn ms_left(rig: &mut Rig) -> u64 {
    let subscriber = rig.connect(None, None);
    rig.settle();
    rig.recv(subscriber).pop().unwrap()["ms_left"].as_u64().unwrap()
}

fn assert_about(ms: u64, expected: u64) {
    assert!(ms.abs_diff(expected) <= 100, "{ms} ms is not about {expected}");
}

#[test]
fn a_turn_gets_back_what_each_outage_took_and_only_once() {
    let mut rig = Rig::new(2, |settings| settings.turn_ms = Some(2 * DAY_MS));
    rig.advance(HOUR_MS);
    for (down_ms, left_ms) in [(3 * DAY_MS, 47 * HOUR_MS), (5 * HOUR_MS, 46 * HOUR_MS)] {
        let outage = Outage { from_ms: rig.now_ms, until_ms: rig.now_ms + down_ms };
        rig.stored.snapshot.outages.push(outage);
        for down_ms in [down_ms, 0] {
            rig.crash(down_ms);
            assert_about(ms_left(&mut rig), left_ms);
        }
        rig.advance(HOUR_MS);
    }
}

#[test]
fn a_turn_keeps_its_time_when_the_clock_steps() {
    let mut rig = Rig::new(2, |_| {});
    rig.advance(TURN_MS / 2);
    for step_ms in [2 * HOUR_MS.cast_signed(), -HOUR_MS.cast_signed()] {
        rig.now_ms = rig.now_ms.strict_add_signed(step_ms);
        rig.handle(Event::ClockStepped(step_ms));
        assert_about(ms_left(&mut rig), TURN_MS / 2);
    }
    rig.now_ms -= HOUR_MS;
    rig.crash(0);
    assert!(ms_left(&mut rig) <= TURN_MS + TURN_MS / 10, "set back while nobody ran the match");
    assert!(rig.stored.turns.is_empty());
}
