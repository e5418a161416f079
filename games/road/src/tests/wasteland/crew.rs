//! Specialisms, injuries, records, the memorial, and who fires which gun.

use turnpike_road_types::{Cause, Hold, Injury, Specialism};

use super::{super::range::*, *};

fn gunners(trial: &Trial) -> Vec<Option<usize>> {
    trial.prospects().iter().map(|prospect| prospect.gunner).collect()
}

#[test]
fn a_gun_that_has_been_given_a_gunner_is_fired_by_nobody_else_while_they_can() {
    let mut trial = Trial::range(2, 30.0, 0);
    trial.arm(SHOOTER, [Some("machine_gun"), Some("rifle"), None], TARGET);
    assert_eq!(gunners(&trial), [Some(1), Some(0)]);
    let post = |trial: &mut Trial, gunners: Vec<Option<u8>>| {
        let orders =
            Orders::from_iter([VehicleOrders { gunners, ..VehicleOrders::new(SHOOTER, PARKED) }]);
        crate::orders::check(&trial.state, Seat(0), &orders).map_err(|why| why.to_string())?;
        trial.state[SHOOTER] =
            crate::orders::with_orders(&trial.state, &trial.state[SHOOTER], &orders.vehicles[0]);
        Ok::<_, String>(())
    };
    post(&mut trial, vec![None, Some(1)]).unwrap();
    assert_eq!(gunners(&trial), [Some(0), Some(1)]);
    post(&mut trial, vec![Some(1), Some(1)]).unwrap();
    assert_eq!(trial.prospects()[1].held, Some(Hold::NoGunner));
    trial.wait(1);
    assert_eq!(
        Vec::from_iter(trial.state[SHOOTER].crew.iter().map(|rider| rider.shots_fired)),
        [0, 1]
    );
    trial.state[SHOOTER].crew[1].person.health = 10;
    assert_eq!(gunners(&trial)[0], Some(0));
    assert_eq!(
        post(&mut trial, vec![Some(2), None]).unwrap_err(),
        "vehicle 0 has a crew of 2, and so no gunner 2"
    );
    assert_eq!(
        post(&mut trial, vec![None]).unwrap_err(),
        "vehicle 0 needs a gunner or null for each of its 2 guns, not 1"
    );
}

#[test]
fn a_car_remembers_its_gunners() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.scout(|state| {
        state.cars[0].triggers[1].gunner = Some(0);
        an_easy_win(state);
    });
    account.scout(|state| {
        assert_eq!(
            Vec::from_iter(state.cars[0].triggers.iter().map(|it| it.gunner)),
            [None, Some(0), None]
        );
        an_easy_win(state);
    });
}

#[test]
fn every_specialism_of_a_fight_shows_in_it() {
    let range = |weapon, shooters: &[Specialism], targets: &[Specialism]| {
        let mut trial = Trial::range(2, 40.0, 0);
        trial.arm(SHOOTER, [None, Some(weapon), None], TARGET);
        trial.put(1, [40.0, 0.0], 90.0, 15.0);
        trial.state[SHOOTER].crew[1].person.specialisms = shooters.into();
        trial.state[TARGET].crew[0].person.specialisms = targets.into();
        trial
    };
    let points = |trial: Trial, cause| {
        trial.prospects()[0].reasons.iter().find(|it| it.cause == cause).map_or(0, |it| it.points)
    };
    let bonus = |weapon, specialism| points(range(weapon, &[specialism], &[]), Cause::Specialism);
    assert_eq!(
        [
            bonus("rifle", Specialism::Marksman),
            bonus("rocket", Specialism::Marksman),
            bonus("rocket", Specialism::Rocketeer)
        ],
        [8, 0, 14]
    );
    assert!(bonus("rifle", Specialism::Tracker) >= 9);
    assert_eq!(points(range("rifle", &[], &[Specialism::Dodger]), Cause::Dodging), -8);
    let shots = |shooters| pluck(&range("rocket", shooters, &[]).wait(3), "shot", "tick").len();
    assert_eq!([shots(&[]), shots(&[Specialism::Loader])], [1, 2]);

    // The armour that a crash takes, and the health that a wreck does.
    let harm = |targets: &[Specialism]| {
        let mut trial = range("rifle", &[], targets);
        trial.state[SHOOTER].triggers[0].target = None;
        trial.put(1, [10.0, 0.0], 180.0, 25.0);
        trial.wait(1);
        trial.state[TARGET].rig.hull = 0;
        trial.wait(1);
        [
            44 - trial.state[TARGET].rig.armour.front,
            100 - u16::from(trial.state[TARGET].crew[0].person.health),
        ]
    };
    assert!(
        harm(&[Specialism::Rammer])[0] < harm(&[])[0]
            && harm(&[Specialism::Medic])[1] < harm(&[])[1]
    );
}

#[test]
fn a_scavenger_strips_more() {
    let parts = |specialisms: &[Specialism]| {
        let of_a_fight = |seed: u32| {
            let mut trial =
                Trial::seeded(1, &json!({"mode": "scout", "town": "terminus"}), &seed.to_string());
            trial.state.cars[0].crew[0].person.specialisms = specialisms.into();
            trial.state.trip.as_mut().unwrap().participants[0].has_own_car = true;
            an_easy_win(&mut trial.state);
            trial.drive(&[]);
            trial.view(Viewer::Spectator).scout.unwrap().hauls[0].parts.len()
        };
        (0..30).map(of_a_fight).sum::<usize>()
    };
    assert!(parts(&[Specialism::Scavenger]) > parts(&[]) * 5 / 4);
}

#[test]
fn a_specialism_is_chosen_at_each_threshold_of_its_skill() {
    let mut account = Account::with_car("sedan", "tollgate");
    account.hire();
    account.edit(|gang| {
        (gang["members"][0]["person"]["driving"], gang["members"][0]["person"]["gunnery"]) =
            (json!(49), json!(70))
    });
    let person = account.gang().members[0].person.clone();
    let mut choose = |name| {
        account
            .act(json!({"do": "specialise", "member": person.id, "specialism": name}))
            .err()
            .map(|why| why.replace(&person.name, "X"))
    };
    assert_eq!(choose("medic").as_deref(), Some("X needs driving 50 for that, and has 49"));
    assert_eq!(
        [choose("loader"), choose("loader"), choose("tracker")],
        [None, Some("X is a loader already".into()), None]
    );
    assert_eq!(choose("marksman").as_deref(), Some("X needs gunnery 85 for that, and has 70"));
    assert_eq!(choose("juggler").as_deref(), Some("specialism: there is no such specialism"));
    let gang = account.scout(|state| {
        state.cars[0].crew[0].turns_driven = 80;
        an_easy_win(state);
    });
    assert!(gang.results[0].changes.contains(&format!("{} can choose a specialism.", person.name)));
}

#[test]
fn someone_who_is_left_behind_down_has_an_injury_until_a_surgeon_treats_it() {
    let mut account = Account::with_car("sedan", "tollgate");
    let gang = account
        .scout(|state| state.cars[0].crew.iter_mut().for_each(|rider| rider.person.health = 20));
    let (member, [injury]) = (&gang.members[0], &gang.members[0].person.injuries[..]) else {
        panic!("{:?}", gang.members)
    };
    assert_eq!(
        member.fights[0].text,
        "Scout near Tollgate: was beaten. Shots: 0. Vehicles beaten: 0. Went down."
    );
    account.now_ms = u64::MAX / 2;
    let treat = json!({"do": "treat", "member": member.person.id, "injury": injury});
    assert_eq!(
        account.act(treat.clone()).unwrap_err(),
        "there are surgeons only in Millrace and Highwire"
    );
    account.edit(|gang| gang["town"] = json!("millrace"));
    let cured = account.act(treat).unwrap();
    assert_eq!((cured.members[0].person.injuries.len(), gang.money - cured.money), (0, 2500));

    let mut person = member.person.clone();
    (person.driving, person.gunnery, person.speed) = (50, 50, 5);
    person.injuries = vec![Injury::BadEye, Injury::BadHand, Injury::BadLeg, Injury::BadNerves];
    let (hurt, stress) = crate::people::with_injuries(person);
    assert_eq!([hurt.driving, hurt.gunnery, hurt.speed, stress], [35, 38, 2, 30]);
}

#[test]
fn the_dead_go_on_the_memorial_with_their_record() {
    let mut account = Account::with_car("sedan", "tollgate");
    let member = account.scout(an_easy_win).members[0].clone();
    assert!(
        member.vehicles_beaten >= 2
            && member.fights[0].text.starts_with("Scout near Tollgate: won a fight.")
    );
    let gang = account
        .scout(|state| (state.cars[0].crew[0].person.health, state.cars[0].rig.hull) = (0, 0));
    assert_eq!((gang.members.len(), &gang.memorial[0].name), (0, &member.person.name));
    assert!(
        gang.memorial[0]
            .text
            .ends_with(&format!("Matches: 2. Vehicles beaten: {}.", member.vehicles_beaten))
    );
}

#[test]
fn a_crew_that_is_left_to_run_by_itself_learns_nothing() {
    let (mut account, options) = (Account::default(), json!({"mode": "scout", "max_turns": 1}));
    let skills = [(); 4].map(|()| {
        assert!(
            account
                .enter(&options, json!({}))
                .unwrap()
                .concat()
                .contains("as if everyone had resigned")
        );
        let person = account.play(&options, |_| {}, None).members.remove(0).person;
        (person.driving, person.gunnery)
    });
    assert_eq!(skills, [skills[0]; 4]);
}
