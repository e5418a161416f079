//! What each kind of simulated player does next.

use std::cmp::Reverse;

use turnpike_road_types::{
    CarId, Deed, Entry, Gang, JobKind, Offer, Options, OwnCar, Specialism, VehicleEntry,
};

use super::career::{Career, Company, Driver};
use crate::{
    build::rating,
    catalogue::{Chassis, Weapon},
    gang::workshop,
    wasteland::atlas::Town,
};

/// The towns that a scout works through, each with the combat rating that a careful one wants for it.
const LADDER: [(&str, u32); 5] =
    [("tollgate", 0), ("saltpan", 115), ("cinder", 135), ("highwire", 190), ("terminus", 205)];
/// The chassis that a scout buys in turn, each with the money that it waits for.
const CHASSIS: [(&str, u32); 5] = [
    ("banger", 1100),
    ("sedan", 3900),
    ("pickup", 20_000),
    ("enforcer", 110_000),
    ("interceptor", 860_000),
];
const SPECIALISMS: [Specialism; 6] = [
    Specialism::Marksman,
    Specialism::Tracker,
    Specialism::Loader,
    Specialism::Dodger,
    Specialism::Scavenger,
    Specialism::Medic,
];
const FINDS: [&str; 4] = ["turbine", "mesh_tyres", "chain_gun", "rail_gun"];

pub(super) fn in_car(car: CarId) -> Entry {
    Entry { vehicles: vec![VehicleEntry { car: Some(car), ..Default::default() }] }
}

fn rank(chassis: &str) -> Option<usize> {
    CHASSIS.iter().position(|(name, _)| *name == chassis)
}

pub(super) fn main_car(gang: &Gang) -> Option<&OwnCar> {
    gang.cars.iter().max_by_key(|car| (rank(&car.rig.chassis), car.figures.combat_rating))
}

pub(super) fn has_the_best_car(gang: &Gang) -> bool {
    gang.cars.iter().any(|car| car.rig.chassis == "interceptor")
}

impl Career {
    fn take(&mut self, offer: Option<&Offer>) -> bool {
        offer.is_some_and(|offer| self.act(offer.deed.clone()))
    }

    /// Sells every car but `kept`, and every spare part but the finds.
    pub(super) fn sell_salvage(&mut self, kept: Option<CarId>) {
        for car in self.look().cars.into_iter().filter(|car| Some(car.id) != kept) {
            let is_a_find = |part: &String| FINDS.contains(&part.as_str());
            for gun in car.rig.guns.iter().filter(|gun| is_a_find(&gun.weapon)) {
                self.act(Deed::Fit { car: car.id, mount: gun.id, weapon: None });
            }
            for (part, standard) in [
                (&car.rig.build.engine, "standard_engine"),
                (&car.rig.build.tyres, "standard_tyres"),
            ] {
                if part.as_ref().is_some_and(is_a_find) {
                    self.act(Deed::Install { car: car.id, part: standard.into() });
                }
            }
            self.act(Deed::Sell { car: car.id });
        }
        for spare in self.look().spares {
            let kept = if FINDS.contains(&spare.part.as_str()) { 1 } else { 0 };
            (kept..spare.count).for_each(|_| assert!(self.take(Some(&spare.offer))));
        }
    }

    /// Repairs, sells salvage, hires and upgrades. It spends nothing on upgrades below `reserve`.
    fn shop(&mut self, reserve: u32) {
        let gang = self.look();
        let owned = main_car(&gang).map(|car| rank(&car.rig.chassis));
        let wanted = CHASSIS.iter().rfind(|(name, money)| {
            gang.money >= *money && gang.chassis.iter().any(|it| it.name == *name)
        });
        let mut kept = main_car(&gang).map(|car| car.id);
        if let Some((name, _)) = wanted.filter(|(name, _)| Some(rank(name)) > owned) {
            assert!(self.act(Deed::Buy { chassis: name.to_string() }));
            kept = self.look().cars.last().map(|car| car.id);
        }
        self.sell_salvage(kept);
        let Some(car) = kept else { return };
        self.act(Deed::Repair { car });
        self.look_after_the_crew(reserve);
        while self.upgrade(reserve) {}
    }

    fn look_after_the_crew(&mut self, reserve: u32) {
        let gang = self.look();
        let fit = gang.members.iter().filter(|member| member.person.health >= 60).count();
        let best = gang
            .recruits
            .iter()
            .filter(|it| it.price + reserve / 4 <= gang.money)
            .max_by_key(|it| it.person.gunnery);
        if let Some(recruit) = best.filter(|_| fit < gang.cars[0].seats.into()) {
            self.act(Deed::Hire { recruit: recruit.person.id.unwrap() });
        }
        for member in gang.members.iter().filter(|member| !member.offers.is_empty()) {
            for specialism in SPECIALISMS {
                self.act(Deed::Specialise { member: member.person.id.unwrap(), specialism });
            }
        }
    }

    /// Makes the change that adds the most combat rating for its price. Finds, off-road tyres and a spare
    /// magazine for the main gun come first.
    fn upgrade(&mut self, reserve: u32) -> bool {
        let gang = self.look();
        let (car, rig) = (&gang.cars[0], &gang.cars[0].rig);
        let offers = car.slots.iter().flat_map(|slot| &slot.offers);
        let open = offers.filter(|offer| {
            offer.barred.is_none() && (offer.cost <= 0 || offer.cost as u32 + reserve <= gang.money)
        });
        let worth = |offer: &Offer| match &offer.deed {
            Deed::Install { part, .. } if FINDS.contains(&part.as_str()) => 1000.0,
            Deed::Install { part, .. } if part == "off_road_tyres" && rig.build.tyres.is_none() => {
                0.01
            }
            Deed::Ammo { mount, spare_magazines: 1, .. }
                if rig.guns.iter().any(|gun| {
                    gun.id == *mount
                        && gun.spare_magazines == 0
                        && Chassis::named(&rig.chassis).mounts[usize::from(mount.0)].arc >= 360.0
                        && Weapon::named(&gun.weapon).rating >= 10
                }) =>
            {
                500.0
            }
            deed => {
                let gain = rating::of(&workshop::alter(rig, deed).unwrap().rig, &[]) as f32
                    - rating::of(rig, &[]) as f32;
                gain / offer.cost.max(1) as f32
            }
        };
        let best = open
            .map(|offer| (worth(offer), offer))
            .filter(|(worth, _)| *worth > 0.0)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        self.take(best.map(|(_, offer)| offer))
    }

    /// Takes one road towards a town, and plays any ambush.
    pub(super) fn travel(&mut self, to: &str, driver: Driver) {
        assert!(self.act(Deed::Travel { to: to.into() }), "to {to}: {:?}", self.look().journeys);
        if let Some(ambush) = self.look().ambush {
            self.play(&ambush.options, Entry::default(), Company::default(), driver);
        }
    }

    /// Shops, and then scouts or moves along the ladder. A bolder player moves on with this much less rating.
    pub(super) fn scout(&mut self, driver: Driver, boldness: u32, company: Company) {
        let reserve = if driver == Driver::Reckless || self.hours() < 1.0 { 0 } else { 4000 };
        self.shop(reserve);
        let gang = self.look();
        let car = main_car(&gang).filter(|car| car.rig.can_move());
        let rating = car.map_or(0, |car| car.figures.combat_rating);
        let here = LADDER.iter().position(|(town, _)| *town == gang.town).unwrap();
        // A chassis that it can afford is worth the journey to the nearest town that sells it.
        let owned = car.and_then(|car| rank(&car.rig.chassis));
        let dear = CHASSIS.iter().rposition(|(_, money)| gang.money >= *money);
        let sells = |(town, _): &(&str, u32), nth: usize| {
            Town::named(town).sells.iter().any(|it| it == CHASSIS[nth].0)
        };
        let shop = dear.filter(|nth| Some(*nth) > owned && *nth > 1).and_then(|nth| {
            (0..LADDER.len())
                .filter(|at| sells(&LADDER[*at], nth))
                .min_by_key(|at| at.abs_diff(here))
        });
        let wanted = shop.unwrap_or_else(|| {
            LADDER.iter().rposition(|(_, least)| rating + boldness >= *least).unwrap()
        });
        if wanted != here {
            return self.travel(LADDER[if wanted > here { here + 1 } else { here - 1 }].0, driver);
        }
        let hunt = gang.jobs.iter().find(|job| job.kind == JobKind::Hunt && !job.is_taken);
        self.take(hunt.map(|job| &job.offer).filter(|_| rating > 110));
        self.play(
            &gang.outings[0].options,
            car.map(|car| in_car(car.id)).unwrap_or_default(),
            company,
            driver,
        );
    }

    /// Sells what pays here, loads the best cargo and any parcels, and drives on.
    pub(super) fn trade(&mut self, driver: Driver) {
        let gang = self.look();
        let roomiest = |gang: &Gang| gang.cars.iter().max_by_key(|car| car.figures.room).cloned();
        let wanted = ["hauler", "van", "sedan", "banger"]
            .into_iter()
            .filter_map(|name| gang.chassis.iter().find(|it| it.name == name));
        let mut wanted = wanted.filter(|it| {
            it.price + it.price / 2 <= gang.money
                || gang.cars.is_empty() && it.price + 100 <= gang.money
        });
        if let Some(better) = wanted
            .next()
            .filter(|it| roomiest(&gang).is_none_or(|car| car.figures.room < it.figures.room))
        {
            self.act(Deed::Buy { chassis: better.name.clone() });
        }
        for car in self.look().cars {
            self.take(
                car.trades.iter().rfind(|offer| matches!(offer.deed, Deed::SellGoods { .. })),
            );
        }
        let Some(car) = roomiest(&self.look()) else {
            self.play(
                &gang.outings[0].options,
                Entry::default(),
                Company::default(),
                Driver::Careful,
            );
            return;
        };
        self.sell_salvage(Some(car.id));
        self.act(Deed::Repair { car: car.id });
        let gang = self.look();
        let town = |name: &str| gang.wasteland.towns.iter().find(|town| town.name == name).unwrap();
        let made = town(&gang.town).prices.iter().position(|price| price.buy.is_some());
        let bid = |name: &str| made.map_or(0, |good| town(name).prices[good].sell);
        let roads = gang.journeys.iter().filter_map(|offer| match &offer.deed {
            Deed::Travel { to } => Some(to.as_str()),
            _ => None,
        });
        let danger_max = if car.rig.chassis == "hauler" { 3 } else { 2 };
        let safe = roads.filter(|to| town(to).danger <= danger_max);
        let job = gang.jobs.iter().find(|job| job.kind == JobKind::Deliver);
        let to = safe
            .max_by_key(|to| {
                (job.is_some_and(|job| job.is_taken && job.town == *to), bid(to), Reverse(*to))
            })
            .unwrap();
        self.take(job.filter(|job| !job.is_taken && job.town == to).map(|job| &job.offer));
        // It buys while the next crate would still sell for a tenth more than it costs.
        let mut crates = 0;
        let ask =
            made.and_then(|good| town(&gang.town).prices[good].buy).unwrap_or(u32::MAX) as f32;
        while crates < 60
            && bid(to) as f32 * (1.0 - 0.008 * f32::from(crates))
                > 1.1 * ask * (1.0 + 0.008 * f32::from(crates))
        {
            crates += 1;
        }
        let good = made.map(|good| town(&gang.town).prices[good].good.clone()).unwrap_or_default();
        (1..=crates).rev().any(|crates| {
            self.act(Deed::BuyGoods { car: car.id, good: good.clone(), crates, limit: None })
        });
        self.travel(to, driver);
    }

    pub(super) fn grind(&mut self, options: &Options, bots: u16) {
        let car = self.look().cars.iter().find(|car| car.rig.can_move()).map(|car| in_car(car.id));
        let driver = if options.is_a_scout() { Driver::Careful } else { Driver::Expert };
        self.play(options, car.unwrap_or_default(), Company { bots, helpers: 0 }, driver);
    }
}
