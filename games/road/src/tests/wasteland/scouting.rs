//! A scout's fights: who comes, how they break, running, and pushing on.

use turnpike_engine::{Game, testkit};
use turnpike_road_types::Phase;

use super::*;
use crate::Road;

impl Trial {
    fn scouting(seats: usize, town: &str, seed: usize) -> Self {
        Self::seeded(seats, &json!({"mode": "scout", "town": town}), &seed.to_string())
    }

    fn standing(&self) -> turnpike_road_types::Scout {
        self.view(Viewer::Spectator).scout.unwrap()
    }

    fn ending(&self) -> Option<String> {
        standings::outcome(&self.course, &self.state).map(|outcome| outcome.reason)
    }

    fn choose(&mut self, choices: &[bool]) -> PlayedTurn {
        let choice = |(seat, &push_on)| {
            Move::new(Seat(seat), Action::Orders(Orders { vehicles: Vec::new(), push_on }))
        };
        self.resolve(&Vec::from_iter((0..).zip(choices).map(choice)))
    }

    fn win(&mut self) {
        an_easy_win(&mut self.state);
        self.drive(&[]);
    }
}

#[test]
fn scouts_pass_the_test_kit() {
    let options = json!({"mode": "scout", "max_turns": 25});
    testkit::Trial::<Road>::new().options(&options).seats([1, 2]).matches(1).run().unwrap();
}

#[test]
fn pirates_grow_with_the_squad_and_the_region_and_start_clear_of_everything() {
    let rating = |seats, town| Trial::scouting(seats, town, 0).standing().pirate_rating;
    assert!(
        rating(1, "tollgate") < rating(4, "tollgate")
            && rating(1, "tollgate") < rating(1, "terminus")
    );
    // A second newcomer brings 100, and draws far less.
    assert!(rating(3, "tollgate") - rating(2, "tollgate") < 60);
    for (town, seed) in ATLAS.towns.iter().flat_map(|town| (0..12).map(move |seed| (town, seed))) {
        let options = json!({"mode": "scout", "town": town.name, "vehicles": 1 + seed % 2});
        let mut trial = Trial::seeded(1 + seed % 4, &options, &seed.to_string());
        for _ in 0..2 {
            let view = trial.view(Viewer::Spectator);
            let pirates = Vec::from_iter(view.vehicles.iter().filter(|it| it.name.is_some()));
            assert!(
                (2..=12).contains(&pirates.len())
                    && pirates.iter().filter(|it| it.is_leader).count() == 1
            );
            trial.events.clear();
            trial.drive(&[]);
            assert!(
                trial.crashes().is_empty() && trial.state.cars.iter().all(|car| car.is_driving()),
                "{options}"
            );
            trial.win();
            trial.choose(&[true; 4][..1 + seed % 4]);
        }
    }
}

#[test]
fn the_ground_comes_from_the_seed() {
    let [one, same, other] =
        [1, 1, 2].map(|seed| Trial::scouting(1, "cinder", seed).course.scene.terrain.unwrap());
    assert!(one == same && one != other && one.hills.len() > 50);
}

#[test]
fn pirates_come_for_a_squad_that_waits_and_each_band_keeps_its_own_distance() {
    let mean_distance = |town| {
        let distances = in_parallel(&[0, 1, 2, 3], |_, &seed| {
            let mut trial = Trial::scouting(1, town, seed);
            trial.state.cars[0].rig.armour = turnpike_road_types::Faces::from_fn(|_| 999);
            (0..22).for_each(|_| drop(trial.drive(&[])));
            assert!(trial.state.cars[0].last_hurt_by.is_some(), "{town} {seed}");
            trial.motion(0).at.distance(trial.motion(1).at)
        });
        distances.iter().sum::<f32>() / 4.0
    };
    assert!(mean_distance("millrace") + 15.0 < mean_distance("saltpan"));
}

#[test]
fn a_shaken_pirate_runs_a_crippled_one_surrenders_and_a_chief_does_neither() {
    let fate = |engine, has_chief: bool| {
        let mut trial = Trial::scouting(1, "tollgate", 0);
        for _ in 0..2 * u8::from(has_chief) {
            trial.win();
            trial.choose(&[true]);
        }
        trial.state.cars[0].rig.armour = turnpike_road_types::Faces::from_fn(|_| 999);
        (trial.state.cars[1].rig.hull, trial.state.cars[1].rig.engine) = (15, engine);
        (0..6).for_each(|_| drop(trial.drive(&[])));
        (trial.state.cars[1].status, trial.state.cars[1].is_fleeing)
    };
    assert_eq!(fate(100, false), (VehicleStatus::Escaped, true));
    assert_eq!(fate(30, false), (VehicleStatus::Surrendered, false));
    assert_eq!(fate(100, true), (VehicleStatus::Driving, false));
}

#[test]
fn a_car_that_crosses_the_ring_is_warned_and_has_got_away() {
    let mut trial = Trial::scouting(1, "tollgate", 0);
    trial.put(0, [240.0, 0.0], 0.0, 15.0);
    let advice = trial.preview(&[0], Controls::new(0.0, 0.5)).ghosts[0].advice.clone();
    assert_eq!(advice.unwrap().warning.as_deref(), Some("LEAVING"));
    trial.drive(&[Controls::new(0.0, 0.5)]);
    assert_eq!(trial.ending().as_deref(), Some("escaped"));
}

#[test]
fn each_player_goes_home_or_pushes_on_with_a_worn_car_to_stronger_pirates() {
    let mut trial = Trial::scouting(2, "tollgate", 0);
    (trial.state.cars[0].rig.armour.front, trial.state.cars[0].triggers[0].ammo) = (5, 7);
    trial.state.cars[0].rig.engine = 0;
    trial.win();
    assert_eq!((trial.standing().phase, trial.ending()), (Phase::Choosing, None));
    let frames = trial.choose(&[true, false]).frames;
    let (own, view) = (&trial.state.cars[0], trial.view(Viewer::Spectator));
    assert_eq!((own.rig.armour.front, own.triggers[0].ammo, own.rig.engine), (5, 7, 30));
    assert_eq!((trial.standing().fight, view.vehicles[1].status), (2, VehicleStatus::Home));
    assert!(frames.vehicles.iter().map(|path| path.x[31]).eq(view.vehicles.iter().map(|it| it.x)));

    trial.win();
    trial.choose(&[true, true]);
    assert_eq!(trial.view(Viewer::Spectator).vehicles[2].name.as_deref(), Some("Mother Rook"));
    let first = Trial::scouting(1, "tollgate", 0).standing().pirate_rating;
    assert!(trial.standing().pirate_rating > first * 11 / 10);
    trial.win();
    let outcome = standings::outcome(&trial.course, &trial.state).unwrap();
    assert!(outcome.reason == "went_home" && outcome.standings.iter().all(|it| it.won));
}

#[test]
fn silence_and_resigning_both_go_home_after_a_win() {
    for moves in [vec![], vec![Move::new(Seat(0), Action::Resign)]] {
        let mut trial = Trial::scouting(1, "tollgate", 0);
        trial.win();
        trial.resolve(&moves);
        assert!(
            trial.ending().as_deref() == Some("went_home") && trial.standing().hauls[0].money > 0
        );
    }
}

#[test]
fn neither_resigning_nor_a_turn_limit_saves_a_car_that_could_not_run() {
    for (options, resigns) in [(scout(), Some(0)), (json!({"mode": "scout", "max_turns": 1}), None)]
    {
        for (engine, cars_left) in [(100, 1), (0, 0)] {
            let mut account = Account::with_car("sedan", "tollgate");
            account.enter(&options, own_car()).unwrap();
            let disarmed = |state: &mut State| {
                state.cars[0].rig.engine = engine;
                state.cars[0].triggers.iter_mut().for_each(|trigger| trigger.ammo = 0);
            };
            let gang = account.play(&options, disarmed, resigns);
            assert_eq!((gang.cars.len(), gang.results[0].prize), (cars_left, 0), "{options}");
        }
    }
}

#[test]
fn a_leavers_car_runs_while_the_others_fight_on() {
    let mut trial = Trial::scouting(2, "tollgate", 0);
    trial.state.cars[0].rig.armour = turnpike_road_types::Faces::from_fn(|_| 999);
    assert!(!Road::is_decided(&trial.course, &trial.state, &[Seat(1)], &[Seat(0)]));
    trial.resolve(&[Move::new(Seat(1), Action::Resign)]);
    assert!(trial.state.cars[1].is_driving() && trial.ending().is_none());
    (0..30).for_each(|_| drop(trial.drive(&[])));
    assert_eq!(trial.state.cars[1].status, VehicleStatus::Escaped);
}

#[test]
fn wrong_options_and_entries_are_refused_with_the_reason() {
    for (seats, options, expected) in [
        (5, scout(), "seats: a scout has 1 to 4, not 5"),
        (3, json!({"mode": "scout", "vehicles": 3}), "vehicles: a squad has 8 at most, not 9"),
        (2, json!({"mode": "scout", "ambush": true}), "seats: an ambush has 1, not 2"),
        (2, json!({"mode": "scout", "teams": 2}), "teams: a scout is one team"),
        (1, json!({"mode": "scout", "track": "yard"}), "track: a scout makes its own ground"),
        (1, json!({"town": "cinder"}), "town: it is only for a scout"),
        (
            1,
            json!({"chassis": "interceptor"}),
            "chassis: the interceptor is lent only for practice",
        ),
    ] {
        let refusal = setup::setup(
            &Json::of(&options).read().unwrap(),
            &entrants(seats),
            &mut Dice::new("", 0, ""),
        );
        assert_eq!(refusal.err().unwrap().to_string(), expected);
    }
    let mut account = Account::with_car("sedan", "cinder");
    for (options, entry, expected) in [
        (
            scout(),
            own_car(),
            "vehicles[0]: your sedan 1 is in Cinder, and this scout is elsewhere. A stock car can go",
        ),
        (
            json!({"mode": "scout", "town": "cinder", "vehicles": 2}),
            json!({"vehicles": [{"car": 1}, {"stock": "van"}]}),
            "vehicles: a scout takes either your own cars or stock ones",
        ),
        (json!({"mode": "scout", "ambush": true}), json!({}), "your gang is not in an ambush"),
        (
            scout(),
            json!({"vehicles": [{"stock": "hauler"}]}),
            "vehicles[0]: the hauler is lent only for practice",
        ),
    ] {
        assert_eq!(account.enter(&options, entry), Err(expected.into()));
    }
    account.enter(&scout(), json!({})).unwrap();
}
