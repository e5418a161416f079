//! Several players: dealing, clashes, restarts and resigning.

use super::*;

/// Seat 0 has the Rogue and the Cleric, and seat 1 the Paladin and the Mage.
fn pair() -> Fight {
    let level = level("RP.. CM.. ...B", json!({}), json!([]));
    Fight::among(level, entrants(&[By::Player; 2])).unwrap()
}

fn moves(seat: u16, moves: Value) -> Submission {
    submission(seat, json!({"moves": moves}))
}

#[test]
fn heroes_are_dealt_round_the_seats_unless_they_were_picked() {
    let dealt = |picks: &[&[&str]]| {
        let mut entrants = entrants(&vec![By::Player; picks.len()]);
        for (entrant, heroes) in entrants.iter_mut().zip(picks) {
            entrant.party = Some(Json::of(&json!({"heroes": heroes, "known": []})));
        }
        Fight::among(json!("archmage"), entrants).map(|fight| json!(fight.each("seat")))
    };
    assert_eq!(dealt(&[&[], &[], &[]]), Ok(json!([0, 1, 2, 0])));
    assert_eq!(dealt(&[&["mage", "cleric"], &[]]), Ok(json!([1, 1, 0, 0])));
    assert_eq!(dealt(&[&["mage", "cleric", "rogue", "paladin"], &[]]), Ok(json!([0, 1, 0, 0])));
    assert_eq!(dealt(&[&[][..]; 5]), Err("seats: must be from 1 to 4, not 5".into()));

    let (boss, hero) =
        (json!({"name": "B", "hp": 9, "at": [3, 3]}), json!({"class": "mage", "at": [0, 0]}));
    let solo = json!({"level": {"name": "L", "width": 7, "height": 7, "rounds": 3, "boss": boss, "heroes": [hero]}});
    let refusal = Rules::of::<crate::Raid>().start_alike(&Json::of(&solo), By::Bot, 2, "").err();
    assert_eq!(refusal.unwrap().to_string(), "seats: the level has heroes for 1, not 2");
}

#[test]
fn a_wrong_order_is_refused_and_names_whoever_is_in_the_way() {
    let fight = pair();
    let check = |orders: &str, pending: &[Submission]| {
        let orders = Json::parse(&format!(r#"{{"moves": {{{orders}}}}}"#)).unwrap();
        fight.position.check(Seat(0), &orders, pending).err().map(|why| why.to_string())
    };
    for (orders, expected) in [
        (r#""rogue": [1, 0]"#, "the Rogue cannot go to [1, 0]: the Paladin is in the way"),
        (
            r#""rogue": [2, 2], "cleric": [2, 2]"#,
            "the Rogue cannot go to [2, 2]: the Cleric is in the way",
        ),
        (r#""rogue": [3, 2]"#, "the Rogue cannot go to [3, 2]: the boss is there"),
        (r#""rogue": [-1, 256]"#, "the Rogue cannot go to [-1, 256], which is off the board"),
        (r#""cleric": [3, 1]"#, "the Cleric moves 2 at most, and [3, 1] is 3 away"),
        (r#""mage": [1, 1]"#, "the Mage is not yours"),
        (r#""rogue": [2, 0], "rogue": [3, 0]"#, "moves: the Rogue is named twice"),
    ] {
        assert_eq!(check(orders, &[]).as_deref(), Some(expected));
    }
    let leaving = [moves(1, json!({"paladin": [2, 0]}))];
    assert_eq!(
        [check(r#""rogue": [1, 0]"#, &leaving), check(r#""rogue": [0, 1], "cleric": [0, 0]"#, &[])],
        [None, None]
    );
    assert!(check(r#""rogue": [2, 0]"#, &leaving).unwrap().ends_with("the Paladin is in the way"));
}

#[test]
fn drafts_that_still_clash_stay_put_and_so_do_those_who_counted_on_them() {
    let mut fight = pair();
    fight.turn(vec![
        moves(0, json!({"rogue": [1, 0], "cleric": [0, 0]})),
        moves(1, json!({"mage": [2, 2]})),
    ]);
    assert_eq!((fight.picture().as_str(), fight.events_of("blocked").len()), ("RP.. C... ..MB", 2));
    assert_eq!(fight.each("rp")[0], 0, "staying put is no move");
    fight.turn(vec![moves(0, json!({"rogue": [2, 0]})), moves(1, json!({"paladin": [2, 0]}))]);
    assert_eq!(fight.picture(), "RP.. C... ..MB");
}

#[test]
fn the_level_restarts_when_every_human_asks_and_turns_go_on_counting() {
    let restart = |seat| submission(seat, json!({"restart": true}));
    let mut fight = pair();
    let first = fight.view();
    fight.turn(vec![restart(0), moves(1, json!({"mage": [2, 2]}))]);
    assert_eq!(fight.view()["round"], 2);
    fight.turn(vec![restart(1), restart(0)]);
    let mut again = fight.view();
    assert_eq!((again["attempt"].take(), fight.position.turns_played()), (json!(2), 2));
    again["attempt"] = json!(1);
    assert_eq!(again, first);

    let mut fight = Fight::among(json!("tutorial"), entrants(&[By::Player, By::Bot])).unwrap();
    assert_eq!(fight.turn(vec![restart(0)]).events, [json!({"kind": "restarted"})]);
}

#[test]
fn the_fallen_are_not_waited_for_and_a_resigned_seats_heroes_pass_on() {
    let level =
        level("RP.. CM.. ...B", json!({}), json!([{"kind": "area", "columns": [1], "damage": 3}]));
    let mut fight = Fight::among(level, entrants(&[By::Player; 2])).unwrap();
    assert_eq!(fight.stay().position.awaited().collect::<Vec<_>>(), [Seat(0)]);

    let mut fight = Fight::among(json!("tutorial"), entrants(&[By::Player; 2])).unwrap();
    assert_eq!(fight.turn(vec![Submission::resignation(Seat(0))]).each("seat"), [1; 4]);
    while fight.stay().reason().is_none() {}
    let standings = &fight.position.outcome().unwrap().standings;
    assert_eq!(
        standings.iter().map(|each| (each.seat.0, each.won)).collect::<Vec<_>>(),
        [(1, true), (0, false)]
    );
}

#[test]
fn the_tutorial_passes_the_test_kit() {
    turnpike_engine::testkit::Trial::<crate::Raid>::new().seats([1, 2]).matches(1).run().unwrap();
}
