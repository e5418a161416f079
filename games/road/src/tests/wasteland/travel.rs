//! Journeys, trade and jobs, and how the wasteland answers them.

use std::collections::BTreeMap;

use turnpike_road_types::{Job, JobKind};

use super::*;

const HOUR_MS: u64 = 3_600_000;

fn water(deed: &str, crates: u8) -> Value {
    json!({"do": deed, "car": 1, "good": "water", "crates": crates})
}

impl Account {
    /// Sets out again and again, until a journey is ambushed or is not.
    fn travel(&mut self, to: &str, is_ambushed: bool) -> Gang {
        let home = self.home.clone();
        loop {
            let gang = self.act(json!({"do": "travel", "to": to})).unwrap();
            if gang.ambush.is_some() == is_ambushed {
                return gang;
            }
            self.home.clone_from(&home);
        }
    }

    fn take(&mut self, kind: JobKind) -> Job {
        let job = self.gang().jobs.into_iter().find(|job| job.kind == kind).unwrap();
        self.act(Json::of(&job.offer.deed).read().unwrap()).unwrap();
        job
    }
}

#[test]
fn journeys_follow_the_roads_and_are_ambushed_as_often_as_the_map_says() {
    let mut account = Account::with_car("sedan", "tollgate");
    let refusal = account.act(json!({"do": "travel", "to": "terminus"})).unwrap_err();
    assert_eq!(refusal, "the roads from Tollgate lead only to Millrace and Saltpan");
    let (home, before) = (account.home.clone(), account.gang());
    let mut is_ambushed = |_: &u32| {
        account.home.clone_from(&home);
        account.act(json!({"do": "travel", "to": "millrace"})).unwrap().ambush.is_some()
    };
    let percent = (0..300).filter(&mut is_ambushed).count() as u8 / 3;
    assert!(percent.abs_diff(before.wasteland.roads[0].ambush_chance) < 8);
    account.home = home;
    let after = account.travel("millrace", false);
    assert!(
        after.town == "millrace"
            && after.recruits != before.recruits
            && after.chassis != before.chassis
    );
}

#[test]
fn trade_moves_prices_which_drift_back_and_a_journey_makes_a_profit() {
    let mut account = Account::with_car("van", "tollgate");
    let (before, price) =
        (account.gang(), |gang: &Gang, town: usize| gang.wasteland.towns[town].prices[0].clone());
    assert!(price(&account.act(water("buy_goods", 15)).unwrap(), 0).buy > price(&before, 0).buy);
    account.travel("saltpan", false);
    assert_eq!(account.act(water("buy_goods", 1)).unwrap_err(), "Saltpan has no water to sell");
    assert_eq!(
        account.act(water("sell_goods", 16)).unwrap_err(),
        "your van 1 has 15 of water aboard, not 16"
    );
    let after = account.act(water("sell_goods", 15)).unwrap();
    assert!(after.money > before.money && price(&after, 2).sell < price(&before, 2).sell);
    account.now_ms = 6 * HOUR_MS;
    assert_eq!(account.gang().wasteland, before.wasteland);
}

#[test]
fn other_accounts_cannot_raise_what_a_town_pays() {
    let (mut first, mut second) =
        (Account::with_car("van", "tollgate"), Account::with_car("hauler", "tollgate"));
    let sells = |gang: Gang| {
        Vec::from_iter(
            gang.wasteland.towns.into_iter().flat_map(|town| town.prices).map(|price| price.sell),
        )
    };
    let before = sells(first.gang());
    second.act(water("buy_goods", 45)).unwrap();
    first.world = second.world;
    assert_eq!(sells(first.gang()), before);
}

#[test]
fn beaten_pirates_weaken_for_everyone_and_recover() {
    let mut account = Account::with_car("sedan", "saltpan");
    let before = account.gang().wasteland;
    let after = (0..12).map(|_| account.scout(an_easy_win)).last().unwrap().wasteland;
    assert!(
        after.towns[2].pirates.piracy < 95
            && after.roads[1].ambush_chance < before.roads[1].ambush_chance
    );
    assert!(after.towns[2].prices[0].sell < before.towns[2].prices[0].sell);
    account.now_ms = 72 * HOUR_MS;
    assert_eq!(account.gang().wasteland, before);
}

#[test]
fn an_ambush_takes_the_laden_cars_and_only_winning_or_getting_away_arrives() {
    type StateEdit = fn(&mut State);
    let at_the_edge: StateEdit = |state| state.cars[0].motion.at = Vector::new(260.0, 0.0);
    let wrecked: StateEdit = |state| state.cars[0].rig.hull = 0;
    for (edit, town, cars) in [
        (an_easy_win as StateEdit, "saltpan", 1),
        (at_the_edge, "saltpan", 1),
        (wrecked, "tollgate", 0),
    ] {
        let mut account = Account::with_car("sedan", "tollgate");
        account.act(water("buy_goods", 5)).unwrap();
        let options: Value =
            Json::of(&account.travel("saltpan", true).ambush.unwrap().options).read().unwrap();
        let in_stock = account.enter(&options, json!({"vehicles": [{"stock": "van"}]}));
        assert_eq!(
            in_stock.unwrap_err(),
            "vehicles: the ambush has caught car 1, so it must take part"
        );
        let elsewhere = account.enter(&json!({"mode": "scout", "ambush": true}), json!({}));
        assert!(elsewhere.unwrap_err().starts_with("that is not your gang's ambush"));
        assert!(
            account.enter(&json!({}), own_car()).unwrap_err().contains("is held up in an ambush")
        );
        let gang = account.scout(edit);
        assert_eq!((gang.town.as_str(), gang.cars.len(), gang.ambush), (town, cars, None));
        assert!(gang.cars.iter().all(|car| car.rig.cargo["water"] == 5));
    }
}

#[test]
fn cargo_cannot_travel_safely_by_being_in_another_match() {
    let (mut account, arena) =
        (Account::with_car("sedan", "tollgate"), json!({"mode": "arena", "max_turns": 1}));
    account.act(water("buy_goods", 5)).unwrap();
    account.enter(&arena, own_car()).unwrap();
    let refusal = account.act(json!({"do": "travel", "to": "saltpan"})).unwrap_err();
    assert_eq!(refusal, "your sedan 1 has cargo aboard, and is in a match");
    let gang = account.play(&arena, |state| assert!(state.cars[0].rig.cargo.is_empty()), None);
    assert_eq!(gang.cars[0].rig.cargo["water"], 5);
}

#[test]
fn a_delivery_pays_on_arrival_and_costs_its_deposit_if_dropped() {
    let mut account = Account::with_car("sedan", "tollgate");
    let (money, job) = (account.gang().money, account.take(JobKind::Deliver));
    assert_eq!(
        account.act(json!({"do": "sell", "car": 1})).unwrap_err(),
        "your sedan 1 has cargo aboard"
    );
    let taken = account.home.clone();
    let delivered = account.travel(&job.town, false);
    assert!(delivered.money == money + job.pay && delivered.cars[0].rig.cargo.is_empty());
    account.home = taken;
    let dropped = account.act(json!({"do": "drop_job", "job": job.id})).unwrap();
    assert!(dropped.money == money - 3 * job.pay && dropped.cars[0].rig.cargo.is_empty());
}

#[test]
fn an_escort_pays_only_if_the_clients_van_comes_through() {
    for hull in [66, 0] {
        let mut account = Account::with_car("sedan", "tollgate");
        let (money, job) = (account.gang().money, account.take(JobKind::Escort));
        assert!(account.act(json!({"do": "travel", "to": job.town})).unwrap().ambush.is_some());
        let gang = account.scout(|state| {
            an_easy_win(state);
            state.cars[1].rig.hull = hull;
        });
        assert_eq!(gang.money - money - gang.results[0].prize, if hull > 0 { job.pay } else { 0 });
        assert!(gang.town == job.town && gang.jobs.iter().all(|job| !job.is_taken));
    }
}

#[test]
fn a_hunt_brings_out_the_chief_who_has_a_successor_and_is_not_offered_again_at_once() {
    let mut account = Account::with_car("sedan", "tollgate");
    let (money, job) = (account.gang().money, account.take(JobKind::Hunt));
    let gang = account.scout(|state| {
        assert_eq!(state.cars[1].npc.as_ref().unwrap().name, "Mother Rook");
        an_easy_win(state);
    });
    assert_eq!(gang.money - money - gang.results[0].prize, job.pay);
    let chief = &gang.wasteland.towns[0].pirates.chief;
    assert!(
        gang.wasteland.news[0]
            .ends_with(&format!("beat Mother Rook near Tollgate. {chief} leads the Gleaners now."))
    );
    assert!(gang.jobs.iter().all(|job| job.kind != JobKind::Hunt));
}

#[test]
fn a_hunt_serves_one_scout_and_ends_with_the_chief_whoever_beats_them() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.act(json!({"do": "buy", "chassis": "sedan"})).unwrap();
    let job = account.take(JobKind::Hunt);
    account.enter(&scout(), own_car()).unwrap();
    assert_eq!(
        account.act(json!({"do": "drop_job", "job": job.id})).unwrap_err(),
        "your gang is out on that hunt"
    );
    account.enter(&scout(), json!({"vehicles": [{"car": 2}]})).unwrap();
    assert_eq!(account.away.pop().unwrap().1.read::<Value>().unwrap()["briefing"]["hunts"], false);

    let by_another = |state: &mut State| {
        state.trip.as_mut().unwrap().participants[0].has_beaten_the_chief = true;
        state.cars[0].rig.hull = 0;
    };
    let gang = account.play(&scout(), by_another, None);
    assert!(gang.jobs.iter().all(|job| job.kind != JobKind::Hunt));
}

#[test]
fn the_rookie_of_a_dry_run_does_not_foretell_an_ambush() {
    let mut account = Account::with_car("sedan", "tollgate");
    let mut ambushes_by_driving = BTreeMap::<u64, [u32; 2]>::new();
    for changes in 0..150 {
        account.changes = changes;
        let party = account.stay().enter(&Json::of(&scout()), &Json::of(&json!({}))).unwrap().party;
        let driving = party.read::<Value>().unwrap()["vehicles"][0]["crew"][0]["driving"].as_u64();
        let after =
            account.stay().act(&Json::of(&json!({"do": "travel", "to": "saltpan"}))).unwrap();
        let is_ambushed = after.stored().read::<Value>().unwrap()["ambush"].is_object();
        ambushes_by_driving.entry(driving.unwrap()).or_default()[usize::from(is_ambushed)] += 1;
    }
    assert!(
        ambushes_by_driving.values().flatten().all(|&count| count > 0),
        "{ambushes_by_driving:?}"
    );
}

#[test]
fn a_car_that_has_got_away_keeps_its_cargo_and_arrives_though_its_player_then_resigns() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.act(json!({"do": "buy", "chassis": "sedan"})).unwrap();
    for car in [1, 2] {
        account.act(json!({"do": "buy_goods", "car": car, "good": "water", "crates": 2})).unwrap();
    }
    let options: Value =
        Json::of(&account.travel("saltpan", true).ambush.unwrap().options).read().unwrap();
    assert!(
        account
            .enter(&options, json!({}))
            .unwrap()
            .concat()
            .contains("If you resign, you turn back.")
    );
    let gang =
        account.play(&options, |state| state.cars[0].status = VehicleStatus::Escaped, Some(0));
    assert_eq!((gang.town.as_str(), gang.cars[0].rig.cargo["water"]), ("saltpan", 2));
    assert!(gang.cars[1..].iter().all(|car| car.rig.cargo.is_empty()));
}
