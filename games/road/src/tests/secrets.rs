//! What rivals, team-mates and spectators are told.

use std::collections::BTreeSet;

use turnpike_engine::{Audience, Game, testkit};
use turnpike_road_types::Part;

use super::{range::*, *};
use crate::Road;

const SECRET_FIELDS: [&str; 7] =
    ["armour", "controls", "crew", "engine", "guns", "hull", "too_fast_for"];

fn fields(trial: &Trial, viewer: Viewer) -> BTreeSet<String> {
    serde_json::to_value(&trial.view(viewer).vehicles[0])
        .unwrap()
        .as_object()
        .unwrap()
        .keys()
        .cloned()
        .collect()
}

#[test]
fn a_team_sees_inside_its_own_cars_and_shares_its_orders() {
    let mut trial = Trial::new(3, json!({"mode": "deathrace", "teams": 2}));
    trial.put_on_line(0, [50.0, 0.0], 0.0, 50.0);
    let public = fields(&trial, Viewer::Spectator);
    assert_eq!(fields(&trial, Viewer::Seat(Seat(1))), public);
    for viewer in [Viewer::Seat(Seat(0)), Viewer::Seat(Seat(2)), Viewer::Revealed] {
        assert_eq!(fields(&trial, viewer).difference(&public).collect::<Vec<_>>(), SECRET_FIELDS);
    }
    assert_eq!(
        [1, 2].map(|ally| Road::shares(&trial.course, &trial.state, Seat(0), Seat(ally))),
        [false, true]
    );
}

#[test]
fn no_secret_of_a_rival_changes_a_view_or_a_preview() {
    let mut trial = Trial::new(2, json!({"mode": "arena", "track": "flats"}));
    (0..6).for_each(|_| drop(trial.let_bots_drive(2)));
    trial.arm(SHOOTER, [None, Some("rifle"), None], TARGET);
    trial.state[TARGET].rig.armour.top = 19;
    trial.state[TARGET].rig.engine = 65;
    let known = |trial: &Trial| {
        (trial.view(Viewer::Seat(Seat(0))), trial.view(Viewer::Spectator), trial.prospects())
    };
    let before = known(&trial);
    assert!(before.2[0].chance > 0);

    let rival = &mut trial.state[TARGET];
    rival.controls = Controls::new(1.0, -1.0);
    (rival.rig.armour.top, rival.rig.engine, rival.rig.guns[0].broken) = (17, 30, true);
    rival.rig.hull -= 1;
    rival
        .triggers
        .iter_mut()
        .for_each(|trigger| (trigger.ammo, trigger.reload, trigger.target) = (1, 2, None));
    rival.crew.iter_mut().for_each(|rider| (rider.person.health, rider.stress) = (30, 90));
    rival.crew[0].person.health = 0;
    assert_eq!(known(&trial), before);
}

#[test]
fn events_that_tell_of_armour_guns_or_crew_go_to_the_team_alone() {
    let mut trial = Trial::new(4, json!({"mode": "arena", "teams": 2, "vehicles": 3}));
    trial.race_to_the_end(4);
    let (mut public, mut private) = (BTreeSet::new(), BTreeSet::new());
    for event in &trial.events {
        let wire = serde_json::to_value(event).unwrap();
        let kind = wire.get("part").unwrap_or(&wire["kind"]).as_str().unwrap().to_owned();
        match view::audience(&trial.state, event) {
            Audience::Seats(seats) => {
                let team = wire["vehicle"].as_u64().unwrap() as u16 / 3 % 2;
                assert_eq!(seats, [Seat(team), Seat(team + 2)]);
                private.insert(kind);
            }
            _ => {
                assert!(!matches!(
                    event,
                    Event::Critical { part: Part::Crew { .. } | Part::Gun { .. }, .. }
                ));
                public.extend(wire.as_object().unwrap().keys().cloned());
            }
        }
    }
    assert!(
        ["burned", "crew", "damaged", "gun"].iter().all(|kind| private.contains(*kind)),
        "{private:?}"
    );
    let harmless = "by gun hazard hit impact into kind of part radius status target tick vehicle weapon wheel x y";
    assert!(public.iter().all(|field| harmless.split(' ').any(|each| each == field)), "{public:?}");
}

#[test]
fn a_fight_passes_the_test_kit() {
    let options = json!({"mode": "arena", "teams": 2, "max_turns": 12});
    testkit::Trial::<Road>::new().options(&options).seats([3]).matches(1).run().unwrap();
}
