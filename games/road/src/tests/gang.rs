//! The gang, through the same JSON as the server uses.

use turnpike_road_types::Person;

use super::{account::Account, *};
use crate::gang::HEALING_MS_PER_POINT;

fn arena() -> Value {
    json!({"mode": "arena"})
}

fn own_car() -> Value {
    json!({"vehicles": [{"car": 1}]})
}

fn with_a_buggy() -> Account {
    let mut account = Account::default();
    account.act(json!({"do": "buy", "chassis": "buggy"})).unwrap();
    account
}

fn a_costly_win(state: &mut State) {
    let own = &mut state.cars[0];
    (own.rig.armour.left, own.rig.engine, own.rig.guns[0].broken) = (6, 65, true);
    (own.crew[0].person.health, own.crew[0].turns_driven, own.crew[0].shots_fired) = (40, 50, 10);
    (state.cars[1].rig.hull, state.cars[1].points) = (0, 60);
}

#[test]
fn a_win_brings_home_the_prize_the_damage_the_wounds_and_the_lessons() {
    let mut account = with_a_buggy();
    let stakes = account.enter(&arena(), own_car()).unwrap();
    let before = account.gang();
    let (rookie, name) = (&before.members[0].person, &before.members[0].person.name);
    let expected = [
        format!("{name} may be wounded, or killed for good."),
        "Damage to your buggy stays until you pay for repairs.".into(),
        "If it has a winner, you get $20, and $80 for each rival vehicle beaten, up to 5. A wreck earns nothing."
            .into(),
    ];
    assert_eq!(stakes, expected);

    let gang = account.play(&arena(), a_costly_win, None);
    let (member, car, result) = (&gang.members[0], &gang.cars[0], &gang.results[0]);
    assert_eq!(
        (gang.money - before.money, result.prize, &result.wounded[..]),
        (100, 100, &[name.clone()][..])
    );
    assert_eq!(
        (member.person.health, member.matches_played, member.matches_won, member.in_match),
        (40, 1, 1, None)
    );
    assert_eq!(
        (member.person.driving - rookie.driving, member.person.gunnery - rookie.gunnery),
        (2, 1)
    );
    assert_eq!(
        (car.rig.armour.left, car.rig.engine, car.repair_price),
        (6, 65, 2 * 20 + 3 * 35 + 150)
    );
    let Person { driving, gunnery, .. } = member.person;
    let changes = [
        format!("{name} was wounded."),
        "You earned $100.".into(),
        "Your buggy 1 is damaged. Repairs cost $295.".into(),
        format!("{name} now has driving {driving} and gunnery {gunnery}."),
    ];
    assert_eq!(result.changes, changes);

    let repaired = account.act(json!({"do": "repair", "car": 1})).unwrap();
    assert_eq!(
        (&repaired.cars[0].rig, repaired.money),
        (&before.cars[0].rig, gang.money - car.repair_price)
    );
}

#[test]
fn wounds_heal_over_real_time_and_the_badly_hurt_stay_home_meanwhile() {
    let mut account = Account { now_ms: 5 * HEALING_MS_PER_POINT, ..Account::default() };
    account.enter(&arena(), json!({})).unwrap();
    let id = account
        .play(
            &arena(),
            |state| state.cars[0].crew.iter_mut().for_each(|rider| rider.person.health = 20),
            None,
        )
        .members[0]
        .person
        .id;
    let refusal = account.enter(&arena(), json!({"vehicles": [{"crew": [id]}]})).unwrap_err();
    assert!(refusal.ends_with("is too badly hurt to go"), "{refusal}");
    account.enter(&arena(), json!({})).unwrap();
    assert_eq!(
        account.gang().members.iter().map(|each| each.in_match.is_some()).collect::<Vec<_>>(),
        [false, true]
    );

    let hurt_ms = account.now_ms;
    for (now_ms, health) in [(0, 20), (hurt_ms + 30 * HEALING_MS_PER_POINT, 50), (u64::MAX, 100)] {
        account.now_ms = now_ms;
        assert_eq!(account.gang().members[0].person.health, health);
    }
}

#[test]
fn the_dead_are_gone_for_good_and_a_ruined_gang_can_still_play() {
    let mut account = with_a_buggy();
    account.enter(&arena(), own_car()).unwrap();
    let gang = account.play(
        &arena(),
        |state| {
            state.cars[0].is_parked = false;
            (state.cars[0].crew[0].person.health, state.cars[0].rig.hull, state.cars[1].points) =
                (0, 0, 50)
        },
        None,
    );
    assert_eq!(
        (gang.members.len(), gang.results[0].killed.len(), gang.results[0].prize),
        (0, 1, 0)
    );
    assert_eq!(
        account.enter(&arena(), own_car()),
        Err("vehicles[0]: your buggy cannot move until it is repaired".into())
    );

    account.enter(&arena(), json!({})).unwrap();
    assert_eq!(account.play(&arena(), a_costly_win, None).results[0].prize, 20 + 40);
}

#[test]
fn practice_and_own_tracks_bring_home_only_the_record() {
    let own_track = json!({"mode": "arena", "track": {"field": {"size": 100}}});
    for options in [json!({"mode": "practice", "max_turns": 1}), own_track] {
        let mut account = with_a_buggy();
        assert!(account.enter(&options, own_car()).unwrap()[0].contains("puts nothing at stake"));
        let (before, after) = (account.gang(), account.play(&options, a_costly_win, None));
        assert_eq!((after.money, &after.cars[0].rig), (before.money, &before.cars[0].rig));
        assert_eq!(
            (&after.members[0].person, after.members[0].matches_played),
            (&before.members[0].person, 1)
        );
    }
}

#[test]
fn only_a_real_fight_pays_and_a_team_shares_the_purse() {
    type StateEdit = fn(&mut State);
    fn shot_once(state: &mut State) {
        (state.cars[0].points, state.cars[1].last_hurt_by) = (5, Some(VehicleId(0)));
    }
    let ahead: StateEdit = |state| {
        shot_once(state);
        state.cars[1].points = 3;
    };
    fn a_team_mate_wins(state: &mut State, is_parked: bool) {
        (state.cars[0].is_parked, state.cars[2].points) = (is_parked, 90);
        (state.cars[1].rig.hull, state.cars[1].points) = (0, 60);
    }
    let team = json!({"mode": "arena", "teams": [0, 1, 0, 0]});
    let limited = |turns| json!({"mode": "arena", "max_turns": turns});
    for (options, edit, resigns, prize) in [
        (arena(), ahead, Some(0), 0),
        (arena(), ahead, Some(1), 60),
        (arena(), shot_once, Some(1), 0),
        (arena(), |state| state.cars[1].rig.hull = 0, None, 0),
        (arena(), |state| state.turns_played = 30, Some(1), 0),
        (limited(19), ahead, None, 0),
        (limited(20), |state| state.cars[1].points = 3, None, 0),
        (team.clone(), |state| a_team_mate_wins(state, true), None, 0),
        (team.clone(), |state| a_team_mate_wins(state, false), None, 20),
        (limited(20), ahead, None, 60),
        (team, a_costly_win, None, 33),
    ] {
        let mut account = Account::default();
        let stakes = account.enter(&options, json!({})).unwrap().concat();
        assert_eq!(stakes.contains("pays nothing"), options == limited(19));
        assert_eq!(
            account.play(&options, edit, resigns).results[0].prize,
            prize,
            "{options} {resigns:?}"
        );
    }
}

#[test]
fn a_rival_cannot_deny_a_racer_the_prize_by_resigning() {
    type StateEdit = fn(&mut State);
    let on_the_grid: StateEdit =
        |state| state.cars.iter_mut().for_each(|car| car.is_parked = false);
    let far_ahead: StateEdit = |state| {
        state.cars.iter_mut().for_each(|car| car.is_parked = false);
        let progress = json!({"checkpoints_passed": 20, "lap_ended_ms": 0, "best_lap_ms": null});
        state.cars[0].progress = serde_json::from_value(progress).unwrap();
    };
    for (edit, prize) in [(on_the_grid, 0), (far_ahead, 28)] {
        let (mut account, race) = (Account::default(), json!({"laps": 9}));
        account.enter(&race, json!({})).unwrap();
        assert_eq!(account.play(&race, edit, Some(1)).results[0].prize, prize);
    }
}

#[test]
fn a_first_rookie_is_nobody_who_is_on_offer() {
    let mut account = Account::default();
    account.enter(&arena(), json!({})).unwrap();
    let gang = account.gang();
    assert!(gang.recruits.iter().all(|recruit| recruit.person.id != gang.members[0].person.id));
}

#[test]
fn a_race_leaves_a_cars_guns_at_home() {
    let (mut account, race) = (with_a_buggy(), json!({"max_turns": 1}));
    let rig = account.gang().cars[0].rig.clone();
    account.enter(&race, own_car()).unwrap();
    assert_eq!(
        account.play(&race, |state| assert_eq!(state.cars[0].rig.guns, []), None).cars[0].rig,
        rig
    );
}

#[test]
fn hiring_fitting_and_selling_cost_what_they_say() {
    let mut account = with_a_buggy();
    let (recruit, money) = (account.gang().recruits[0].clone(), account.gang().money);
    let gang = account.act(json!({"do": "fit", "car": 1, "mount": 1, "weapon": null})).unwrap();
    assert_eq!((gang.money, gang.cars[0].rig.guns.len()), (money + 300, 2));
    let gang =
        account.act(json!({"do": "fit", "car": 1, "mount": 2, "weapon": "mine_dropper"})).unwrap();
    assert_eq!(
        (gang.money, gang.cars[0].rig.guns[1].weapon.as_str()),
        (money + 300 + 100 - 400, "mine_dropper")
    );
    let money = account.act(json!({"do": "sell", "car": 1})).unwrap().money;
    assert_eq!(money, gang.money + gang.cars[0].sale_price);

    let gang = account.act(json!({"do": "hire", "recruit": recruit.person.id})).unwrap();
    assert_eq!(
        (gang.money, &gang.members[0].person, gang.recruits.len()),
        (money - recruit.price, &recruit.person, 3)
    );
    assert!(!gang.recruits.contains(&recruit));
    assert_eq!(
        account.act(json!({"do": "dismiss", "member": recruit.person.id})).unwrap().members,
        []
    );
}

#[test]
fn wrong_deeds_and_entries_are_refused_with_the_reason() {
    let mut account = with_a_buggy();
    for (deed, expected) in [
        (json!({"do": "buy", "chassis": "van"}), "that costs $5,900, and you have $900"),
        (
            json!({"do": "buy", "chassis": "tank"}),
            "chassis: there is no \"tank\", only sedan, buggy, muscle, pickup, van, banger, hauler, enforcer, interceptor",
        ),
        (json!({"do": "repair", "car": 1}), "it needs no repair"),
        (json!({"do": "sell", "car": 2}), "your garage has no car 2"),
        (json!({"do": "sell", "car": 1, "price": 9}), "unknown field `price`, expected `car`"),
        (
            json!({"do": "fit", "car": 1, "mount": 3, "weapon": "rifle"}),
            "mount: a buggy has 0 to 2, not 3",
        ),
        (
            json!({"do": "fit", "car": 1, "mount": 0, "weapon": "machine_gun"}),
            "the cage mount is like that already",
        ),
        (
            json!({"do": "fit", "car": 1, "mount": 0, "weapon": "oil_dropper"}),
            "a dropper fits only the rear mount, not the cage",
        ),
        (json!({"do": "fit", "car": 1, "mount": 0}), "missing field `weapon`"),
    ] {
        assert_eq!(account.act(deed), Err(expected.into()));
    }

    account.enter(&arena(), own_car()).unwrap();
    let away = account.gang().members[0].person.clone();
    let free = account.gang().recruits.iter().min_by_key(|each| each.price).unwrap().person.clone();
    account.act(json!({"do": "hire", "recruit": free.id})).unwrap();
    assert_eq!(account.act(json!({"do": "sell", "car": 1})), Err("car 1 is in a match".into()));
    assert_eq!(
        account.act(json!({"do": "dismiss", "member": away.id})),
        Err(format!("{} is in another match", away.name))
    );
    for (vehicles, expected) in [
        (json!([{"car": 1}]), "vehicles[0]: car 1 is in a match".into()),
        (
            json!([{}, {"crew": [away.id]}]),
            format!("vehicles[1]: {} is in another match", away.name),
        ),
        (
            json!([{"crew": [free.id]}, {"crew": [free.id]}]),
            format!("vehicles[1]: {} is named twice", free.name),
        ),
        (
            json!([{"crew": [free.id, free.id, free.id]}]),
            "vehicles[0]: a sedan takes a crew of 2 in this match, not 3".into(),
        ),
        (json!([{}, {}, {}]), "vehicles: the match has 2 for each seat, not 3".into()),
    ] {
        assert_eq!(
            account.enter(&json!({"mode": "arena", "vehicles": 2}), json!({"vehicles": vehicles})),
            Err(expected)
        );
    }
    let refusal =
        account.enter(&json!({"chassis": "van"}), json!({"vehicles": [{"stock": "buggy"}]}));
    assert_eq!(refusal, Err("vehicles[0]: everyone in this match has a stock van".into()));
}

#[test]
fn a_full_gang_sends_hired_hands() {
    let mut account = Account::default();
    (0..20).for_each(|_| drop(account.enter(&json!({"vehicles": 4}), json!({})).unwrap()));
    assert_eq!(account.gang().members.len(), 64);
}
