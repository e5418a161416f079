//! Bots on hills.

use turnpike_road_types::VehicleStatus;

use super::*;
use crate::sight::Sightline;

#[test]
fn nine_hard_bots_in_ten_finish_a_race_on_hills_and_most_land_well() {
    const CARS: u16 = 8;
    let races =
        Vec::from_iter((0..sized(1, 20)).flat_map(|seed| CHASSIS.map(|chassis| (seed, chassis))));
    println!(
        "\n| Hard bots | Cars | Finish | Long flights | Hard landings | Roll-overs |\n|{}",
        "---|".repeat(6)
    );
    for track in ["ridge", "speedway"] {
        let events = in_parallel(&races, |_, (seed, chassis)| {
            let options = json!({"track": track, "chassis": chassis, "bot_level": "hard"});
            let mut trial = Trial::seeded(CARS.into(), &options, &format!("{seed} {chassis}"));
            trial.race_to_the_end(CARS);
            trial.events
        });
        let count =
            |is_wanted: fn(&&Event) -> bool| events.iter().flatten().filter(is_wanted).count();
        let finished = count(|event| matches!(event, Event::Finished { .. }));
        let flights = count(|event| matches!(event, Event::Landed { air_ms: 700.., .. }));
        let hard = count(|event| matches!(event, Event::Landed { strain: 101.., .. }));
        let (rolls, cars) = (
            count(|event| matches!(event, Event::Overturned { .. })),
            races.len() * usize::from(CARS),
        );
        println!("| `{track}` | {cars} | {finished} | {flights} | {hard} | {rolls} |");
        assert!(10 * finished >= 9 * cars && 5 * hard <= cars, "{track}");
        assert!(track != "ridge" || 10 * flights >= 9 * cars);
    }
}

#[test]
fn a_bot_slows_for_a_jump_that_it_could_not_land() {
    let corners = [[400, 0], [400, 100], [-400, 100], [-400, 0]].map(|at| json!({"at": at}));
    let ramps = [json!({"along": 200, "size": [12, 20], "height": 1.5})];
    let track = json!({"circuit": {"width": 18, "corners": corners, "ramps": ramps}});
    for level in ["easy", "medium", "hard"] {
        let mut trial =
            Trial::new(1, json!({"track": track, "bot_level": level, "chassis": "muscle"}));
        trial.put_on_line(0, [20.0, 0.0], 0.0, 35.0);
        trial.headway(14, |trial| drop(trial.let_bots_drive(1)));
        let strains = trial.events.iter().filter_map(|event| match event {
            Event::Landed { strain, .. } => Some(*strain),
            _ => None,
        });
        let strains = Vec::from_iter(strains);
        assert!(matches!(strains[..], [..=105]), "{level}: {strains:?}");
    }
}

#[test]
fn the_racing_line_goes_beside_a_ramp_that_it_need_not_take() {
    let ramps = [json!({"along": 10, "across": -5, "size": [12, 6], "height": 1})];
    let track =
        super::super::tracks::with(super::super::tracks::square(), "/circuit/ramps", json!(ramps));
    let course = Trial::new(1, json!({"track": track})).course;
    assert!(
        [12.0, 20.0, 30.0]
            .iter()
            .all(|&along| course.racing_line.offset(&course.line, along) >= 1.9)
    );
}

#[test]
fn a_bot_that_rolls_over_still_finishes() {
    let mut trial = Trial::new(4, json!({"track": "ridge", "bot_level": "hard"}));
    trial.headway(8, |trial| drop(trial.let_bots_drive(4)));
    trial.state.cars[0].stance.tip_rate = 5.0;
    trial.race_to_the_end(4);
    assert_eq!(
        (trial.has_overturned(0), trial.state.cars[0].status),
        (true, VehicleStatus::Finished)
    );
}

#[test]
fn a_bot_with_nothing_to_shoot_back_with_keeps_a_ridge_between_itself_and_a_gun() {
    let hidden_turns = |height: f32| {
        let hills = [json!({"at": [0, 0], "size": [24, 120], "height": height})];
        let options = json!({"mode": "arena", "bot_level": "hard", "track": {"field": {"size": 200, "hills": hills}}});
        let mut trial = Trial::new(2, options);
        trial.put(0, [-18.0, -25.0], 90.0, 9.0);
        trial.put(1, [16.0, 0.0], 180.0, 0.0);
        trial.arm(SHOOTER, [Some("rocket"), None, None], TARGET);
        trial.state.cars[0].triggers[0].reload = 9;
        let [from, to] = [0, 1].map(|car| trial.motion(car).at);
        let line = Sightline { from, to, heights: [0.0; 2] };
        assert_eq!(line.meets_the_ground(&trial.course), height > 1.2);
        trial.arm(TARGET, [Some("machine_gun"), Some("rifle"), None], SHOOTER);
        let is_unseen = |_: &u32| {
            !trial.let_bots_drive(1).events.iter().any(|event| matches!(event, Event::Shot { .. }))
        };
        (0..8).filter(is_unseen).count()
    };
    let [open, behind] = [0.1, 4.0].map(hidden_turns);
    assert!(open <= 4 && behind >= 7, "{open} {behind}");
}
