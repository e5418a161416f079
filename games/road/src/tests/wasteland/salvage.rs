//! What a scout brings home, how a squad shares it, and what is left behind.

use turnpike_road_types::{Entered, Fitting, GunId, Haul, Party};

use super::*;
use crate::{build::worth, catalogue::Chassis, scout::WAGE_MAX};

/// A won fight of seats that each have an own sedan, or else a stock one, and dealt some damage.
fn hauls(seed: usize, seats: &[(bool, u32)], status: VehicleStatus) -> (Vec<Haul>, Vec<String>) {
    let mut squad = entrants(seats.len());
    for (entrant, (is_own, _)) in squad.iter_mut().zip(seats) {
        let (car, rig) =
            (is_own.then_some(turnpike_road_types::CarId(1)), Chassis::named("sedan").stock());
        let vehicles = vec![Entered { car, rig, crew: Vec::new(), gunners: Vec::new() }];
        entrant.party = Some(Json::of(&Party { vehicles, briefing: None, is_local: false }));
    }
    let (options, seed) =
        (Json::of(&json!({"mode": "scout", "town": "highwire"})).read().unwrap(), seed.to_string());
    let (course, mut state) =
        setup::setup(&options, &squad, &mut Dice::new(&seed, 0, "setup")).unwrap();
    beat_the_pirates(&mut state, status);
    state.cars.iter_mut().zip(seats).for_each(|(car, (_, dealt))| car.points = *dealt);
    let mut trial = Trial { course, state, seed, events: Vec::new() };
    trial.drive(&[]);
    let scout = trial.view(Viewer::Spectator).scout.unwrap();
    (scout.hauls, scout.report)
}

/// Finds go by lot, and are left out.
fn value(haul: &Haul) -> u32 {
    let parts = haul.parts.iter().filter(|part| !Town::named("highwire").finds.contains_key(*part));
    haul.money + parts.map(|part| worth::part_sale(part)).sum::<u32>()
}

fn mean_value(seats: &[(bool, u32)], seat: usize) -> u32 {
    (0..40).map(|seed| value(&hauls(seed, seats, VehicleStatus::Wrecked).0[seat])).sum::<u32>() / 40
}

#[test]
fn equal_cars_get_equal_shares_which_add_up_to_what_the_report_says() {
    for seed in 0..20 {
        let (hauls, report) =
            hauls(seed, &[(true, 50), (true, 30), (true, 90)], VehicleStatus::Wrecked);
        let whole: u32 =
            report[0].chars().filter(char::is_ascii_digit).collect::<String>().parse().unwrap();
        assert!(hauls.iter().all(|haul| value(haul) == whole / 3), "{report:?}");
        assert!(report[2].starts_with("#2 drew 33% of the pirates, and gets $"), "{report:?}");
    }
}

#[test]
fn a_second_account_adds_nothing_to_the_first_ones_haul_and_hiding_earns_nothing() {
    let alone = mean_value(&[(true, 50)], 0);
    for company in [(false, 50), (false, 0), (true, 0)] {
        assert!(mean_value(&[(true, 50), company], 0) < alone * 11 / 10, "{company:?}");
    }
    assert_eq!(mean_value(&[(true, 0), (false, 90)], 0), 0);
    assert!(mean_value(&[(true, 10), (true, 90)], 0) < alone / 2);
}

#[test]
fn a_stock_car_earns_a_wage_and_no_salvage() {
    for status in [VehicleStatus::Wrecked, VehicleStatus::Surrendered] {
        let (hauls, _) = hauls(0, &[(true, 50), (false, 50)], status);
        assert!(
            (1..=WAGE_MAX).contains(&hauls[1].money)
                && hauls[1].parts.is_empty()
                && hauls[1].cars.is_empty()
        );
    }
}

#[test]
fn the_best_parts_are_found_far_out_and_seldom() {
    let has_a_find = |seed: &usize| {
        let (hauls, _) = hauls(*seed, &[(true, 50)], VehicleStatus::Wrecked);
        hauls[0].parts.iter().any(|part| Town::named("highwire").finds.contains_key(part))
    };
    assert!((1..=25).contains(&(0..300).filter(has_a_find).count()));
}

#[test]
fn a_captured_car_needs_a_spare_driver_of_the_gang() {
    for (hired, cars) in [(0, 1), (2, 2)] {
        let mut account = Account::with_car("sedan", "tollgate");
        (0..hired).for_each(|_| account.hire());
        let gang = account.scout(|state| beat_the_pirates(state, VehicleStatus::Surrendered));
        assert_eq!(gang.cars.len(), cars);
        assert!(
            gang.results[0]
                .changes
                .concat()
                .contains("was stripped, as nobody of your gang was spare to drive it")
        );
        assert!(!gang.spares.is_empty());
    }
}

#[test]
fn a_player_is_told_that_a_car_left_behind_is_lost_and_it_never_pays() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.act(json!({"do": "buy_goods", "car": 1, "good": "water", "crates": 2})).unwrap();
    let (stakes, before) = (account.enter(&scout(), own_car()).unwrap(), account.gang());
    assert!(
        stakes[1].starts_with("A car that is left behind is lost.")
            && stakes[1].ends_with("with the cargo.")
    );
    let rich_and_wrecked = |state: &mut State| {
        state.trip.as_mut().unwrap().participants[0].haul.money = 50_000;
        (state.cars[0].rig.hull, state.cars[0].rig.guns[0]) =
            (0, Fitting::new(GunId(0), "chain_gun"));
    };
    let gang = account.play(&scout(), rich_and_wrecked, None);
    assert_eq!((gang.money, gang.cars.len(), gang.spares.len()), (before.money, 0, 0));
    assert_eq!(gang.results[0].headline.as_deref(), Some("Scout near Tollgate: was beaten"));
    assert_eq!(gang.wasteland.towns[0].pirates.piracy, 104);
}

#[test]
fn a_squad_that_wins_saves_the_finds_from_its_own_wreck() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.act(json!({"do": "buy", "chassis": "banger"})).unwrap();
    let options = json!({"mode": "scout", "vehicles": 2});
    account.enter(&options, json!({"vehicles": [{"car": 1}, {"car": 2}]})).unwrap();
    let costly = |state: &mut State| {
        an_easy_win(state);
        (state.cars[0].rig.hull, state.cars[0].rig.build.engine) = (0, Some("turbine".into()));
    };
    let gang = account.play(&options, costly, None);
    assert!(gang.cars.len() == 1 && gang.spares.iter().any(|spare| spare.part == "turbine"));
}

#[test]
fn a_wreck_in_an_arena_earns_nothing() {
    let (mut account, arena) = (Account::with_car("sedan", "tollgate"), json!({"mode": "arena"}));
    account.enter(&arena, own_car()).unwrap();
    let wrecked = |state: &mut State| {
        (state.cars[0].rig.hull, state.cars[0].points, state.cars[1].points) = (0, 40, 90)
    };
    assert_eq!(account.play(&arena, wrecked, None).results[0].prize, 0);
}
