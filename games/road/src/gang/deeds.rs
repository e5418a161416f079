//! Carries out a deed. Those for cars as a whole are here.

use turnpike_engine::Refusal;
use turnpike_road_types::{CarId, Deed};

use super::{CARS_MAX, StoredGang, Visit, crew, jobs, trade, travel, workshop};
use crate::{
    build::{self, worth},
    catalogue::Chassis,
    wasteland::{Side, atlas::Town},
};

pub(super) fn act(gang: &mut StoredGang, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
    if !matches!(deed, Deed::Dismiss { .. } | Deed::Specialise { .. }) {
        gang.check_is_in_town()?;
    }
    match deed {
        Deed::Hire { recruit } => crew::hire(gang, recruit, visit),
        Deed::Dismiss { member } => crew::dismiss(gang, member, visit),
        Deed::Specialise { member, specialism } => {
            crew::specialise(gang, member, specialism, visit)
        }
        Deed::Treat { member, injury } => crew::treat(gang, member, injury, visit),
        Deed::Buy { chassis } => buy(gang, Chassis::find("chassis", &chassis)?),
        Deed::Sell { car } => sell(gang, car, visit),
        Deed::Repair { car } => repair(gang, gang.free_car(car, visit)?),
        Deed::Fit { car, .. }
        | Deed::Install { car, .. }
        | Deed::Armour { car, .. }
        | Deed::Ammo { car, .. } => workshop::carry_out(gang, gang.free_car(car, visit)?, &deed),
        Deed::SellPart { part } => {
            gang.take_spare(&part).map(|()| gang.earn(worth::part_sale(&part)))
        }
        Deed::BuyGoods { car, good, crates, limit } => {
            trade::deal(gang, car, (Side::Buy, &good, crates), limit, visit)
        }
        Deed::SellGoods { car, good, crates, limit } => {
            trade::deal(gang, car, (Side::Sell, &good, crates), limit, visit)
        }
        Deed::Travel { to } => travel::set_out(gang, Town::find("to", &to)?, visit),
        Deed::TakeJob { job, car } => jobs::take(gang, job, car, visit),
        Deed::DropJob { job } => jobs::give_up(gang, job, visit),
    }
}

fn buy(gang: &mut StoredGang, chassis: &Chassis) -> Result<(), Refusal> {
    if !gang.town().has_for_sale(&chassis.name) {
        return Err(Refusal::new(format!(
            "the {} {}",
            chassis.name,
            Town::source_of(&chassis.name)
        )));
    }
    if gang.cars.len() >= CARS_MAX {
        return Err(Refusal::new(format!("a garage holds {CARS_MAX} cars at most")));
    }
    gang.pay(worth::of_a_new_car(&chassis.stock()) as i32)?;
    gang.add_car(chassis.stock());
    Ok(())
}

fn sell(gang: &mut StoredGang, id: CarId, visit: &Visit) -> Result<(), Refusal> {
    let car = gang.cars.remove(gang.free_car(id, visit)?);
    if !car.rig.cargo.is_empty() {
        return Err(Refusal::new(format!("your {} has cargo aboard", car.name())));
    }
    gang.earn(worth::car_sale(&car.rig));
    Ok(())
}

fn repair(gang: &mut StoredGang, index: usize) -> Result<(), Refusal> {
    match worth::of_repair(&gang.cars[index].rig) {
        0 => return Err(Refusal::new("it needs no repair")),
        price => gang.pay(price as i32)?,
    }
    gang.cars[index].rig = build::repaired(&gang.cars[index].rig);
    Ok(())
}
