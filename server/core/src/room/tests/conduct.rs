//! What the verdict learns about how a match was played.

use turnpike_engine::host::Verdict;
use turnpike_protocol::Json;

use super::rig::*;
use crate::room::{ClientInput, Event, subscribers::SubscriberId, write_buffer::PlayerAction};

fn verdict_after_resigning(rig: &mut Rig, subscriber: SubscriberId) -> Verdict {
    rig.handle(Event::Input(subscriber, None, ClientInput::Action(PlayerAction::Resign)));
    rig.settle();
    let finish = rig.stored.finish.take().unwrap();
    finish.position.verdict(&finish.away, &finish.conduct).unwrap()
}

fn play(rig: &mut Rig, turn: u32, subscribers: &[SubscriberId]) {
    subscribers.iter().for_each(|&subscriber| rig.order(subscriber, turn, 5, true));
    rig.settle();
    if rig.stored.snapshot.row.turns_played < turn {
        rig.advance(TURN_MS);
        rig.settle();
    }
}

#[test]
fn a_quick_resignation_does_not_make_the_rival_miss_a_second_turn() {
    let (mut rig, [ann, bo]) = Rig::seated();
    play(&mut rig, 1, &[ann, bo]);
    play(&mut rig, 2, &[ann]);
    let placings = verdict_after_resigning(&mut rig, ann).placings;
    assert_eq!([placings[0].quit, placings[1].quit], [true, false]);
}

#[test]
fn a_player_whom_a_bot_has_stood_in_for_sets_no_record_after_coming_back() {
    let (mut rig, [ann, bo]) = Rig::seated();
    (1..=3).for_each(|turn| play(&mut rig, turn, &[ann]));
    play(&mut rig, 4, &[bo, ann]);
    let verdict = verdict_after_resigning(&mut rig, ann);
    assert!(!verdict.placings[1].quit);
    assert_eq!(Vec::from_iter(verdict.feats.iter().map(|feat| feat.seat.0)), [0]);
}

#[test]
fn only_a_clock_that_runs_at_the_games_own_speed_is_ranked() {
    for (turn_ms, is_ranked) in [(None, true), (Some(30_000), true), (Some(100), false)] {
        let mut rig = Rig::new(2, |settings| {
            (settings.options, settings.turn_ms) = (Json::of(&true), turn_ms)
        });
        let ann = rig.connect(Some(0), None);
        assert_eq!(verdict_after_resigning(&mut rig, ann).is_ranked, is_ranked, "{turn_ms:?}");
    }
}
