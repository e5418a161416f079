//! A match among many servers.

use super::rig::*;
use crate::{
    model::Takeover,
    room::{
        Event,
        subscribers::{ClientHello, SyncState},
    },
};

#[test]
fn a_pause_stops_the_deadline_but_not_players_who_are_all_ready() {
    let (mut rig, [ann, bo]) = Rig::seated();
    rig.advance(TURN_MS - 1);
    rig.handle(Event::Paused(true));
    rig.advance(9 * TURN_MS);
    rig.settle();
    assert_eq!(rig.gist(ann), "match, prompt 1, error unavailable");
    for subscriber in [ann, bo] {
        rig.order(subscriber, 1, 5, true);
    }
    rig.settle();
    rig.advance(9 * TURN_MS);
    rig.handle(Event::Paused(false));
    rig.settle();
    let prompt = rig.recv(ann).pop().unwrap();
    assert!(prompt["turn"] == 2 && prompt["ms_left"].as_u64().unwrap() >= TURN_MS, "{prompt}");
}

#[test]
fn a_stranded_player_gets_fresh_time_and_a_spectator_gets_none() {
    let (mut rig, [ann, _]) = Rig::seated();
    let spectator = rig.connect(None, None);
    rig.advance(TURN_MS - 100);
    for (subscriber, is_fresh) in [(spectator, false), (ann, true)] {
        rig.handle(Event::ConnectionLost(subscriber));
        rig.settle();
        assert_eq!(rig.open_turn().deadline_ms.unwrap() >= 2 * TURN_MS - 100, is_fresh);
    }
}

#[test]
fn a_takeover_leaves_a_whole_turn_and_a_hand_over_half_a_second() {
    for (how, left_ms) in
        [(Takeover::Expired, TURN_MS..=TURN_MS + 1000), (Takeover::HandedOver, 500..=500)]
    {
        let mut rig = Rig::new(2, |_| {});
        rig.crash(0);
        rig.now_ms += 2 * TURN_MS;
        rig.stored.snapshot.takeover = Some(how);
        let taken_ms = rig.now_ms;
        rig.settle();
        assert!(left_ms.contains(&(rig.open_turn().deadline_ms.unwrap() - taken_ms)), "{how:?}");
    }
}

#[test]
fn a_socket_that_moves_gets_only_what_it_lacks() {
    let (mut rig, [ann]) = Rig::seated();
    for turn in [1, 2] {
        rig.order(ann, turn, 5, true);
        rig.settle();
    }
    let moved = rig.arrive(
        None,
        ClientHello { sync_state: SyncState::Following { seen: 1 }, ..ClientHello::default() },
    );
    assert_eq!(rig.gist(moved), "match, resolved 2, prompt 3");
}

#[test]
fn the_later_hello_keeps_the_seat_whichever_arrives_first() {
    let mut rig = Rig::new(1, |_| {});
    let [later, earlier] = [Some(2), Some(1)]
        .map(|hello_us| rig.arrive(Some(0), ClientHello { hello_us, ..ClientHello::default() }));
    assert_eq!(rig.gist(later), "welcome, scene, prompt 1");
    assert_eq!(rig.gist(earlier), "error replaced, close 4000");
}

#[test]
fn an_earlier_socket_cannot_undo_the_orders_of_a_later_one_that_has_gone() {
    let mut rig = Rig::new(2, |_| {});
    let at = |hello_us| ClientHello { hello_us, ..ClientHello::default() };
    let later = rig.arrive(Some(0), at(Some(2)));
    rig.order(later, 1, 7, true);
    rig.settle();
    rig.crash(0);
    rig.settle();
    let earlier = rig.arrive(Some(0), at(Some(1)));
    assert_eq!(rig.gist(earlier), "error replaced, close 4000");
    // The same socket, and one on a server that now runs alone.
    for hello_us in [Some(2), None] {
        let subscriber = rig.arrive(Some(0), at(hello_us));
        assert_eq!(rig.recv(subscriber)[2]["orders"], 7);
        rig.handle(Event::Left(subscriber));
    }
}
