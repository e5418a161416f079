//! The gang as its owner sees it, with what is for sale.

use turnpike_road_types::{
    ChassisOffer, Gang, Member, Mount, OwnCar, Person, Recruit, Refit, Rig, WeaponOffer,
};

use super::{StoredCar, StoredGang, StoredMember, Visit, deeds::is_a_change, prices, settle};
use crate::{
    catalogue::{CATALOGUE, Chassis, Weapon},
    units::milli,
};

pub(super) fn look(gang: &StoredGang, visit: &Visit) -> Gang {
    let member = |member: &StoredMember| Member {
        person: member.person_at(visit.now_ms),
        heals_in_ms: member.heals_in_ms(visit.now_ms),
        matches_played: member.matches_played,
        matches_won: member.matches_won,
        in_match: member.current_match(visit),
    };
    let car = |car: &StoredCar| OwnCar {
        id: car.id,
        rig: car.rig.clone(),
        repair_price: prices::of_repair(&car.rig),
        sale_price: prices::for_car(&car.rig),
        refits: refits(&car.rig),
        in_match: car.current_match(visit),
    };
    let recruit =
        |person: &Person| Recruit { person: person.clone(), price: prices::of_recruit(person) };
    Gang {
        money: gang.money,
        members: gang.members.iter().map(member).collect(),
        cars: gang.cars.iter().map(car).collect(),
        recruits: gang.recruits.iter().map(recruit).collect(),
        results: gang.results.iter().cloned().map(settle::in_words).collect(),
        chassis: CATALOGUE.chassis.iter().map(chassis_offer).collect(),
        weapons: CATALOGUE.weapons.iter().map(weapon_offer).collect(),
    }
}

fn refits(rig: &Rig) -> Vec<Refit> {
    let mut refits = Vec::new();
    for (id, mount) in Chassis::named(&rig.chassis).mounts() {
        let old = rig.guns.iter().find(|gun| gun.id == id);
        let weapons = CATALOGUE.weapons.iter().filter(|weapon| mount.takes(weapon));
        for new in weapons.map(Some).chain([None]).filter(|&new| is_a_change(old, new)) {
            let weapon = new.map(|weapon| weapon.name.clone());
            refits.push(Refit { mount: id, weapon, cost: prices::of_refit(old, new) });
        }
    }
    refits
}

fn chassis_offer(chassis: &Chassis) -> ChassisOffer {
    let mounts = chassis.mounts().map(|(id, mount)| {
        let takes = CATALOGUE.weapons.iter().filter(|weapon| mount.takes(weapon));
        Mount {
            id,
            name: mount.name.clone(),
            facing: mount.facing_mrad(),
            arc: mount.arc_mrad(),
            weapon: Some(mount.weapon.clone()),
            takes: takes.map(|weapon| weapon.name.clone()).collect(),
        }
    });
    ChassisOffer {
        name: chassis.name.clone(),
        about: chassis.about.clone(),
        price: prices::of_chassis(chassis),
        seats: chassis.seats,
        mass_kg: chassis.mass as u32,
        power_kw: (chassis.power / 1000.0) as u32,
        armour: chassis.armour,
        hull: chassis.hull,
        mounts: mounts.collect(),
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
