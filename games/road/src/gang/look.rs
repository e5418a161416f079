//! The gang as its owner sees it, with what is for sale.

use turnpike_engine::SharedWorld;
use turnpike_protocol::words::{spelled, title};
use turnpike_road_types::{
    BotLevel, ChassisOffer, Deed, Gang, Member, Mode, Mount, Options, Outing, OwnCar, Person,
    Recruit, Spare, StockCar, WeaponOffer,
};

use super::{
    StoredCar, StoredGang, StoredMember, Visit, crew, jobs, settle, trade, travel, workshop,
};
use crate::{
    Road,
    build::{self, figures, worth},
    catalogue::{CATALOGUE, Chassis, Weapon},
    track,
    units::milli,
    wasteland::{StoredWasteland, atlas::Town},
};

pub(super) fn look(gang: &StoredGang, visit: &Visit) -> Gang {
    let (town, world) = (gang.town(), visit.world::<Road>());
    let recruit =
        |person: &Person| Recruit { person: person.clone(), price: crew::recruit_price(person) };
    let stock =
        |it: &Chassis| StockCar { name: it.name.clone(), about: it.about.clone(), seats: it.seats };
    let spare = |(part, &count): (&String, &u32)| {
        let (effect, deed) = (
            format!("A spare part can be fitted for nothing. It {}.", Town::source_of(part)),
            Deed::SellPart { part: part.clone() },
        );
        let offer = gang.offer(
            format!("Sell the {}", spelled(part)),
            effect,
            -(worth::part_sale(part) as i32),
            deed,
            Ok(()),
        );
        Spare { part: part.clone(), count, offer }
    };
    Gang {
        money: gang.money,
        members: gang.members.iter().map(|each| member(gang, each, visit)).collect(),
        cars: gang.cars.iter().map(|each| car(gang, each, visit)).collect(),
        recruits: gang.recruits.iter().map(recruit).collect(),
        results: gang.results.iter().cloned().map(settle::in_words).collect(),
        chassis: CATALOGUE
            .chassis
            .iter()
            .filter(|it| town.has_for_sale(&it.name))
            .map(|chassis| chassis_offer(chassis, town))
            .collect(),
        weapons: CATALOGUE
            .weapons
            .iter()
            .filter(|it| town.has_for_sale(&it.name))
            .map(weapon_offer)
            .collect(),
        stock: Chassis::lent().into_iter().map(stock).collect(),
        town: gang.town.clone(),
        wasteland: Road::view_world(world),
        ambush: gang.ambush.as_ref().map(|ambush| ambush.outing(town)),
        outings: outings(town, world),
        journeys: travel::offers(gang, visit),
        jobs: jobs::listed(gang, visit),
        spares: gang.spares.iter().map(spare).collect(),
        memorial: gang.memorial.clone(),
    }
}

fn member(gang: &StoredGang, member: &StoredMember, visit: &Visit) -> Member {
    let in_match = member.current_match(visit);
    Member {
        person: member.person_at(visit.now_ms),
        heals_in_ms: member.heals_in_ms(visit.now_ms),
        matches_played: member.matches_played,
        matches_won: member.matches_won,
        in_match,
        vehicles_beaten: member.vehicles_beaten,
        fights: member.fights.clone(),
        notes: crew::notes(&member.person),
        offers: if in_match.is_none() { crew::offers(gang, member) } else { Vec::new() },
    }
}

fn car(gang: &StoredGang, car: &StoredCar, visit: &Visit) -> OwnCar {
    let (in_match, figures) = (car.current_match(visit), figures::of(&car.rig));
    let mut slots = workshop::slots(gang, car, &figures);
    if in_match.is_some() {
        slots.iter_mut().for_each(|slot| slot.offers.clear());
    }
    OwnCar {
        id: car.id,
        rig: car.rig.clone(),
        repair_price: worth::of_repair(&car.rig),
        sale_price: worth::car_sale(&car.rig),
        in_match,
        seats: Chassis::named(&car.rig.chassis).seats,
        is_standard: build::is_standard(&car.rig),
        figures,
        slots,
        trades: if in_match.is_none() {
            trade::offers(gang, car, visit.world::<Road>())
        } else {
            Vec::new()
        },
    }
}

fn outings(town: &Town, world: &StoredWasteland) -> Vec<Outing> {
    let (band, chief, piracy) = (&town.band, world.chief(town), world.piracy_percent(town));
    let scout = Outing {
        label: format!("Scout near {}", town.title()),
        about: format!(
            "The {} follow {chief}, and are at {piracy}% of their usual strength. {}.",
            band.name, band.about
        ),
        options: Options {
            mode: Some(Mode::Scout),
            town: Some(town.name.clone()),
            ..Options::default()
        },
        bots: 0,
    };
    let level = [BotLevel::Easy, BotLevel::Medium, BotLevel::Hard][usize::from(town.danger / 2)];
    let on_track = |name: &String| {
        let (mode, verb, bots) = if track::is_a_circuit(name) {
            (Mode::Race, "Race", 3)
        } else {
            (Mode::Arena, "Duel", 1)
        };
        Outing {
            label: format!("{verb} at {}", title(name)),
            about: "A local track, which pays a quarter more while you are in town. No car is lost there.".into(),
            options: Options { mode: Some(mode), track: Some(name.as_str().into()), bot_level: Some(level), builds: Some(true), ..Options::default() },
            bots,
        }
    };
    [scout].into_iter().chain(town.tracks.iter().map(on_track)).collect()
}

fn chassis_offer(chassis: &Chassis, town: &Town) -> ChassisOffer {
    let mounts = chassis.mounts().map(|(id, mount)| {
        let takes = CATALOGUE
            .weapons
            .iter()
            .filter(|weapon| mount.takes(weapon) && town.has_for_sale(&weapon.name));
        Mount {
            id,
            name: mount.name.clone(),
            facing: mount.facing_mrad(),
            arc: mount.arc_mrad(),
            weapon: mount.weapon.clone(),
            takes: takes.map(|weapon| weapon.name.clone()).collect(),
        }
    });
    ChassisOffer {
        name: chassis.name.clone(),
        about: chassis.about.clone(),
        price: worth::of_a_new_car(&chassis.stock()),
        seats: chassis.seats,
        mass_kg: chassis.mass as u32,
        power_kw: (chassis.power / 1000.0) as u32,
        armour: chassis.armour,
        hull: chassis.hull,
        mounts: mounts.collect(),
        figures: figures::of(&chassis.stock()),
    }
}

fn weapon_offer(weapon: &Weapon) -> WeaponOffer {
    WeaponOffer {
        name: weapon.name.clone(),
        about: weapon.about.clone(),
        price: weapon.price,
        damage: weapon.damage,
        range: milli(weapon.range),
        ammo: weapon.ammo,
        reload: weapon.reload,
    }
}
