//! Building cars: the budget, the garage's offers, and what a build does on the road.

use proptest::prelude::*;
use turnpike_road_types::{Deed, Figures, Fitting, GunId, Offer, Rig};

use super::*;
use crate::{
    build::{self, Load, figures, worth},
    catalogue::{CATALOGUE, Chassis},
};

fn offers(gang: &Gang) -> Vec<Offer> {
    let of_cars = gang
        .cars
        .iter()
        .flat_map(|car| car.slots.iter().flat_map(|slot| &slot.offers).chain(&car.trades));
    let others = gang.spares.iter().map(|it| &it.offer).chain(gang.jobs.iter().map(|it| &it.offer));
    of_cars.chain(others).chain(gang.members.iter().flat_map(|it| &it.offers)).cloned().collect()
}

fn sedan(edit: impl FnOnce(&mut Rig)) -> Rig {
    let mut rig = Chassis::named("sedan").stock();
    edit(&mut rig);
    Rig { tuning: build::tuning(&rig), ..rig }
}

fn with_part(part: &str) -> Rig {
    let is_an_engine = CATALOGUE.engines.iter().any(|engine| engine.name == part);
    sedan(|rig| {
        *(if is_an_engine { &mut rig.build.engine } else { &mut rig.build.tyres }) =
            Some(part.into())
    })
}

/// The speed after some turns of one throttle.
fn speed_after(rig: Rig, surface: &str, (from, throttle): (f32, f32), turns: u32) -> f32 {
    let mut trial = Trial::flats(1, surface);
    trial.state.cars[0].rig = rig;
    trial.put(0, [-1500.0, 0.0], 0.0, from);
    (0..turns).for_each(|_| drop(trial.drive(&[Controls::new(0.0, throttle)])));
    trial.motion(0).forward_speed()
}

#[test]
fn every_offer_costs_and_does_what_it_says_and_a_barred_one_is_refused_for_that_reason() {
    for (chassis, town, money) in
        [("sedan", "tollgate", 1500), ("pickup", "cinder", 900_000), ("buggy", "terminus", 9500)]
    {
        let mut account = Account::with_car(chassis, town);
        account.edit(|gang| {
            (gang["money"], gang["spares"]) = (json!(money), json!({"turbine": 1, "rifle": 2}));
            gang["cars"][0]["rig"]["guns"][0]["broken"] = json!(true);
        });
        let before = account.gang();
        assert!(offers(&before).len() > 35);
        for offer in offers(&before) {
            let mut copy = Account { home: account.home.clone(), ..Account::default() };
            let after = copy.act(Json::of(&offer.deed).read().unwrap());
            assert_eq!(after.as_ref().err(), offer.barred.as_ref(), "{offer:?}");
            let Ok(after) = after else { continue };
            assert_eq!(i64::from(after.money), money - i64::from(offer.cost), "{offer:?}");
            if !matches!(offer.deed, Deed::BuyGoods { .. } | Deed::TakeJob { .. }) {
                assert!(
                    offer.effect.contains(&figures::changes(
                        &before.cars[0].figures,
                        &after.cars[0].figures
                    )),
                    "{offer:?}"
                );
            }
        }
    }
}

/// What a gang would have if it sold everything where it is.
fn cash_value(gang: &Gang) -> i64 {
    let of_a_car = |car: &turnpike_road_types::OwnCar| {
        let sales = car.trades.iter().filter(|offer| matches!(&offer.deed, Deed::SellGoods { good, crates, .. } if car.rig.cargo[good] == *crates));
        i64::from(car.sale_price) - sales.map(|offer| i64::from(offer.cost)).sum::<i64>()
    };
    let spares =
        gang.spares.iter().map(|spare| i64::from(worth::part_sale(&spare.part) * spare.count));
    i64::from(gang.money) + gang.cars.iter().map(of_a_car).chain(spares).sum::<i64>()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_deed_in_one_town_makes_a_gang_richer(town in 0..6usize, picks in prop::collection::vec(0..1000usize, 25)) {
        let mut account = Account::with_car("pickup", &ATLAS.towns[town].name);
        account.edit(|gang| (gang["spares"], gang["cars"][0]["rig"]["armour"]["left"]) = (json!({"chain_gun": 1}), json!(2)));
        for pick in picks {
            let before = account.gang();
            let offers = offers(&before);
            let deed = match pick % 9 {
                0 => json!({"do": "repair", "car": 1}),
                _ => Json::of(&offers[pick % offers.len()].deed).read().unwrap(),
            };
            if let Ok(after) = account.act(deed.clone()) {
                prop_assert!(cash_value(&after) <= cash_value(&before), "{deed}");
            }
        }
    }
}

#[test]
fn every_stock_chassis_takes_the_largest_basic_gun_in_every_mount() {
    for chassis in Chassis::lent() {
        let guns = chassis.mounts().map(|(id, _)| Fitting::new(id, "rocket")).collect();
        assert_eq!(build::check_load(&chassis.stock(), &Rig { guns, ..chassis.stock() }), Ok(()));
    }
    assert!(CATALOGUE.chassis.iter().all(|chassis| build::tuning(&chassis.stock()).is_none()));
    assert_eq!(figures::of(&Chassis::named("sedan").stock()).combat_rating, 100);
}

#[test]
fn parts_armour_ammunition_and_cargo_compete_for_room_and_weight() {
    let mut account = Account::with_car("sedan", "tollgate");
    let water_that_fits = |gang: &Gang| Load::of(&gang.cars[0].rig).crates_that_fit(45);
    let mut fitting = vec![water_that_fits(&account.gang())];
    for deed in [
        json!({"do": "armour", "car": 1, "side": "front", "points": 88}),
        json!({"do": "ammo", "car": 1, "mount": 0, "spare_magazines": 2}),
        json!({"do": "fit", "car": 1, "mount": 1, "weapon": "rocket"}),
    ] {
        fitting.push(water_that_fits(&account.act(deed).unwrap()));
    }
    assert_eq!(fitting, [9, 6, 5, 5]);
    let water = |crates| json!({"do": "buy_goods", "car": 1, "good": "water", "crates": crates});
    assert_eq!(
        account.act(water(6)).err().as_deref(),
        Some("it would need 25 of room, and has 24")
    );
    account.act(water(5)).unwrap();
    let plate = json!({"do": "armour", "car": 1, "side": "top", "points": 28});
    assert_eq!(account.act(plate).err().as_deref(), Some("it would be 12 kg too heavy"));
}

#[test]
fn engines_tyres_and_weight_all_show_on_the_road_as_the_garage_says() {
    let laden = || sedan(|rig| rig.cargo.extend([("water".into(), 9)]));
    let sprint = |rig| speed_after(rig, "asphalt", (0.0, 1.0), 5);
    assert!(
        sprint(with_part("turbo")) > 1.1 * sprint(sedan(|_| {}))
            && sprint(laden()) < 0.8 * sprint(sedan(|_| {}))
    );
    let braking = |tyres, surface| speed_after(with_part(tyres), surface, (30.0, -1.0), 2);
    assert!(braking("off_road_tyres", "dirt") + 2.0 < braking("slicks", "dirt"));
    assert!(braking("slicks", "asphalt") + 2.0 < braking("off_road_tyres", "asphalt"));
    for rig in [laden(), with_part("turbine"), with_part("light_engine")] {
        let Figures { sprint_ms, top_speed_kmh, .. } = figures::of(&rig);
        let [short, enough] = [0, 1].map(|more| {
            speed_after(rig.clone(), "asphalt", (0.0, 1.0), sprint_ms / 1000 + more) * 3.6
        });
        assert!(short < 101.0 && enough > 99.0, "{sprint_ms} {short} {enough}");
        let top = top_speed_kmh as f32 / 3.6;
        assert!((speed_after(rig, "asphalt", (top, 1.0), 10) - top).abs() < 0.3);
    }
}

#[test]
fn a_heavier_car_shoves_harder_and_its_ghost_is_true() {
    let shove = |rig: Rig| {
        let mut trial = Trial::range(2, 12.0, 0);
        trial.state.cars[0].rig = rig;
        trial.put(0, [0.0, 0.0], 0.0, 15.0);
        trial.drive(&[Controls::default()]);
        trial.motion(1).at.x
    };
    assert!(
        shove(sedan(|rig| rig.cargo.extend([("water".into(), 9)]))) > shove(sedan(|_| {})) + 0.2
    );
    let (mut trial, turning) = (Trial::flats(1, "dirt"), Controls::new(0.4, 0.8));
    trial.state.cars[0].rig = with_part("off_road_tyres");
    trial.put(0, [0.0, 0.0], 0.0, 18.0);
    let ghost = trial.preview(&[0], turning).ghosts[0].speed;
    trial.drive(&[turning]);
    assert!((ghost - trial.view(Viewer::Spectator).vehicles[0].speed).abs() < 50);
}

#[test]
fn no_build_is_best_at_everything() {
    let mut builds = Vec::new();
    for chassis in &CATALOGUE.chassis {
        for (engine, tyres) in CATALOGUE
            .engines
            .iter()
            .flat_map(|engine| CATALOGUE.tyres.iter().map(move |tyres| (engine, tyres)))
        {
            let mut rig = chassis.stock();
            (rig.build.engine, rig.build.tyres) =
                (Some(engine.name.clone()), Some(tyres.name.clone()));
            let Figures { combat_rating, sprint_ms, grip, loose_grip, .. } = figures::of(&rig);
            let crates = u32::from(Load::of(&rig).crates_that_fit(40));
            builds.push((
                &chassis.name,
                [combat_rating, 100_000 - sprint_ms, grip, loose_grip, crates],
            ));
        }
    }
    for only in CATALOGUE.chassis.iter().map(|chassis| Some(&chassis.name)).chain([None]) {
        let among = || {
            builds
                .iter()
                .filter(|(chassis, _)| only.is_none_or(|only| only == *chassis))
                .map(|(_, scores)| scores)
        };
        let best: [u32; 5] =
            std::array::from_fn(|nth| among().map(|scores| scores[nth]).max().unwrap());
        assert!(
            among().all(|scores| scores
                .iter()
                .zip(best)
                .filter(|(own, best)| *own == best)
                .count()
                <= 3),
            "{only:?}"
        );
    }
}

#[test]
fn a_find_is_kept_when_it_is_taken_off_and_cannot_be_bought() {
    let mut account = Account::with_car("sedan", "tollgate");
    let fit = |weapon| json!({"do": "fit", "car": 1, "mount": 1, "weapon": weapon});
    let refusal =
        "you have no spare chain gun, and that is not sold anywhere, and can only be found";
    assert_eq!(account.act(fit("chain_gun")).err().as_deref(), Some(refusal));
    account.edit(|gang| gang["spares"] = json!({"chain_gun": 1}));
    assert_eq!(account.act(fit("chain_gun")).unwrap().spares, []);
    assert_eq!(account.act(fit("rifle")).unwrap().spares[0].part, "chain_gun");
}

#[test]
fn a_test_drive_costs_nothing_and_leaves_the_car_at_home() {
    let (mut account, practice) =
        (Account::with_car("sedan", "tollgate"), json!({"mode": "practice", "max_turns": 1}));
    let entry = json!({"vehicles": [{"car": 1, "crew": [], "trial": [{"do": "install", "car": 1, "part": "turbo"}]}]});
    let before = account.gang();
    assert_eq!(
        account.enter(&scout(), entry.clone()).err().as_deref(),
        Some("vehicles[0]: a trial is only for your own car, in practice")
    );
    account.enter(&practice, entry).unwrap();
    assert_eq!(account.gang().cars, before.cars);
    let after = account.play(
        &practice,
        |state| assert_eq!(state.cars[0].rig.tuning.unwrap().power_percent, 125),
        None,
    );
    assert_eq!((after.money, after.cars), (before.money, before.cars));
}

#[test]
fn a_built_car_enters_only_a_match_that_allows_builds_and_bots_copy_it_in_a_race() {
    let mut account = Account::with_car("sedan", "saltpan");
    account.act(json!({"do": "install", "car": 1, "part": "turbo"})).unwrap();
    let refusal = account.enter(&json!({}), own_car()).unwrap_err();
    assert!(
        refusal.contains("is not standard")
            && account.stay().suggest(&Json::empty_object()) == Ok(None)
    );
    let options = json!({"builds": true});
    account.enter(&options, own_car()).unwrap();
    let mut seats = entrants(2);
    (seats[0].party, seats[1].by) = (Some(account.away[0].1.clone()), By::Bot);
    let (course, mut state) =
        setup::setup(&Json::of(&options).read().unwrap(), &seats, &mut Dice::new("", 0, ""))
            .unwrap();
    assert!(
        state.cars[0].rig.tuning.is_some() && state.cars[0].rig.tuning == state.cars[1].rig.tuning
    );
    state.cars[0].progress.best_lap_ms = Some(20_000);
    assert_eq!(crate::records::best_laps(&course, &state)[0].board, "oval (built)");
}

#[test]
fn spare_magazines_add_ammunition() {
    let (mut account, options) =
        (Account::with_car("sedan", "tollgate"), json!({"mode": "scout", "max_turns": 1}));
    let gang =
        account.act(json!({"do": "ammo", "car": 1, "mount": 0, "spare_magazines": 2})).unwrap();
    assert_eq!(
        gang.cars[0].rig.guns[0],
        Fitting { spare_magazines: 2, ..Fitting::new(GunId(0), "machine_gun") }
    );
    account.enter(&options, own_car()).unwrap();
    account.play(&options, |state| assert_eq!(state.cars[0].triggers[0].ammo, 120), None);
}
