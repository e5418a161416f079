//! Exploring, with stock parties.

use std::collections::BTreeSet;

use turnpike_dungeon_types::{Goods, Phase, Room};

use super::*;
use crate::{catalogue, encounter, state::Progress, trip::Trip};

fn vote(seat: u16, vote: &str) -> (u16, Value) {
    (seat, json!({"vote": vote}))
}

fn in_dungeon(dungeon: usize, rooms: u32, seats: u16, seed: u32) -> Match {
    let mut game = Match::new(json!({"dungeon": dungeon}), &players(seats), seed);
    game.state.trip = Some(Trip::new(dungeon, Progress { rooms, clues: 0 }));
    game
}

#[test]
fn three_steps_in_four_are_fights_and_the_rest_bring_loot_or_clues() {
    let mut counts = [0; 3];
    for seed in 0..800 {
        let mut game = in_dungeon(1, 0, 1, seed);
        game.play(&[vote(0, "explore")]);
        let view = game.view();
        let has_loot = view.companies[0].loot.gold > 0;
        match (view.phase, view.rooms[0], view.explored, has_loot) {
            (Phase::Battle, Room::Unexplored, 0, false) => counts[0] += 1,
            (Phase::Map, Room::Treasure, 10, true) => counts[1] += 1,
            (Phase::Map, Room::Clue, 10, false) => counts[2] += 1,
            other => panic!("{other:?}"),
        }
    }
    assert!((565..635).contains(&counts[0]) && counts[1] > 70 && counts[2] > 70, "{counts:?}");
}

#[test]
fn fights_suit_the_danger_and_every_monster_lives_somewhere() {
    let (mut met, mut dice) = (BTreeSet::new(), Dice::new("", 0, ""));
    for place in &CATALOGUE.dungeons {
        for (depth, heroes) in
            (0..place.rooms).flat_map(|depth| [1, 4, 16].map(|heroes| (depth, heroes)))
        {
            let drawn = encounter::draw(place, depth, heroes, &mut dice);
            let threat: u32 = drawn.iter().map(|each| catalogue::monster(&each.kind).threat).sum();
            assert!(
                (1..=8).contains(&drawn.len())
                    && threat * 10 <= place.danger * 13 * heroes.max(4) / 4
            );
            assert_eq!(
                drawn.iter().map(|each| &each.name).collect::<BTreeSet<_>>().len(),
                drawn.len()
            );
            met.extend(drawn.into_iter().map(|each| each.kind));
        }
        met.extend(place.lair.clone());
    }
    assert_eq!(met.len(), 10);
}

#[test]
fn the_last_room_is_the_lair_and_holds_the_clues_that_were_missed() {
    for (dungeon, guardian, reason) in [(1, "Orc", "cleared"), (4, "Warlock", "victory")] {
        let mut game = in_dungeon(dungeon, 9, 1, 0);
        game.play(&[vote(0, "explore")]);
        assert_eq!(game.view().combatants[4].name, guardian);
        while game.reason().is_none() {
            game.let_bots_play();
        }
        assert_eq!((game.reason().unwrap(), game.view().explored), (reason.into(), 100));
        assert_eq!(json!(game.values_of("clue", "text")), json!(CATALOGUE.dungeons[dungeon].clues));
        assert!(game.state.outcome().unwrap().standings[0].won);
    }
}

#[test]
fn the_warlocks_fall_wins_while_her_guards_stand() {
    let mut game = in_dungeon(4, 9, 1, 0);
    game.play(&[vote(0, "explore")]);
    game.play_until_choice();
    game.state.fighters[4].hp = 1;
    assert_eq!(game.act("attack", Some(4)).reason().unwrap(), "victory");
}

#[test]
fn a_bot_does_not_count_those_who_have_resigned_as_wounded() {
    let mut game = in_dungeon(1, 0, 4, 0);
    game.play(&[vote(0, "rest"), (1, json!("resign")), (2, json!("resign")), (3, json!("resign"))]);
    game.let_bots_play();
    assert_eq!(game.values_of("decided", "vote"), ["rest", "explore"]);
}

#[test]
fn a_rest_heals_those_who_stand_twice_in_a_trip() {
    let mut game = in_dungeon(0, 0, 1, 0);
    (game.state.fighters[0].hp, game.state.fighters[0].mana, game.state.fighters[1].hp) = (1, 0, 0);
    game.play(&[vote(0, "rest")]);
    assert_eq!((&game.hp()[..2], game.state.fighters[0].mana), (&[1 + 25, 0][..], 8));
    game.play(&[vote(0, "rest")]);
    assert_eq!(game.refusal(0, vote(0, "rest").1), "vote: the party has no rest left on this trip");
}

#[test]
fn the_most_votes_win_then_the_careful_and_silence_goes_home() {
    let decided = |entrants: &[Entrant], votes: &[&str]| {
        let mut game = Match::new(json!({}), entrants, 0);
        game.play(&(0..).zip(votes).map(|(seat, each)| vote(seat, each)).collect::<Vec<_>>());
        game.values_of("decided", "vote").remove(0)
    };
    let mut entrants = players(3);
    assert_eq!(decided(&entrants, &["explore", "leave", "explore"]), "explore");
    assert_eq!(decided(&entrants, &["explore", "rest"]), "rest");
    assert_eq!(decided(&entrants, &[]), "leave");
    (entrants[1].by, entrants[2].by) = (By::Bot, By::Bot);
    assert_eq!(decided(&entrants, &["explore", "leave", "leave"]), "explore");

    let mut game = Match::new(json!({}), &players(2), 0);
    let mut votes = [vote(0, "explore"), vote(1, "leave")]
        .map(|(seat, orders)| Move::new(Seat(seat), Action::Orders(typed(&orders))));
    votes[1].by = By::Bot;
    game.resolve(&votes);
    assert_eq!(game.values_of("decided", "vote"), ["explore"], "a stand-in has no vote");
}

#[test]
fn loot_is_lost_by_a_wipe_and_by_resigning_in_a_fight_only() {
    let mut game = in_dungeon(4, 9, 3, 0);
    game.state.members.iter_mut().for_each(|member| member.loot = Goods::new(9, 9));
    let gold =
        |game: &Match| game.view().companies.iter().map(|each| each.loot.gold).collect::<Vec<_>>();
    game.play(&[vote(0, "explore"), (1, json!("resign"))]);
    game.play(&[(2, json!("resign"))]);
    assert_eq!((gold(&game), &game.hp()[1..3]), (vec![9, 9, 0], &[0, 0][..]));
    while game.reason().is_none() {
        game.play(&[]);
    }
    assert_eq!((gold(&game), game.reason().unwrap()), (vec![0, 9, 0], "defeat".into()));
}

#[test]
fn the_shares_of_the_loot_add_up() {
    let mut game = in_dungeon(1, 0, 3, 0);
    while game.reason().is_none() {
        game.let_bots_play();
    }
    let (found, companies) = (
        [game.values_of("won", "loot"), game.values_of("treasure", "loot")].concat(),
        game.view().companies,
    );
    for kind in ["gold", "materials"] {
        let shares: Vec<_> =
            companies.iter().map(|each| json!(each.loot)[kind].as_u64().unwrap()).collect();
        assert_eq!(
            shares.iter().sum::<u64>(),
            found.iter().map(|each| each[kind].as_u64().unwrap()).sum::<u64>()
        );
        assert!(shares[0] > shares[1] && shares[2] > 0, "the first seat has two heroes");
    }
}

#[test]
fn fleeing_goes_back_to_the_map_with_nothing_gained() {
    let mut game = in_dungeon(1, 9, 1, 0);
    game.play(&[vote(0, "explore")]);
    game.play_until_choice();
    while game.view().phase == Phase::Battle {
        game.act("flee", None);
    }
    let view = game.view();
    assert_eq!((view.explored, view.combatants.len(), view.companies[0].loot.gold), (90, 4, 0));
}

#[test]
fn equal_partners_come_out_even() {
    for seed in 0..10 {
        let mut game = Match::new(json!({"dungeon": 0}), &players(2), seed);
        while game.reason().is_none() {
            game.let_bots_play();
            let [one, other] = [0, 1].map(|seat| game.state.members[seat].loot);
            assert!(
                one.materials.abs_diff(other.materials) <= 1 && one.gold.abs_diff(other.gold) <= 1
            );
        }
    }
}
