//! Buying and selling goods, which ride in a gang's own cars.

use turnpike_engine::{Refusal, within};
use turnpike_road_types::{CarId, Deed, Offer, Rig, words::dollars};

use super::{StoredCar, StoredGang, Visit};
use crate::{
    Road,
    build::{self, Load},
    wasteland::{
        Side, StoredWasteland,
        atlas::{ATLAS, Good, Town},
    },
};

/// An ambush has one seat, and a seat has at most this many vehicles.
const LADEN_CARS_MAX: usize = 4;

/// A car with more crates aboard, unless they do not fit or the convoy is full.
pub(super) fn loaded(
    gang: &StoredGang,
    car: &StoredCar,
    cargo: &str,
    crates: u8,
) -> Result<Rig, Refusal> {
    let others = gang.cars.iter().filter(|other| other.id != car.id && !other.rig.cargo.is_empty());
    if others.count() >= LADEN_CARS_MAX {
        return Err(Refusal::new(format!("{LADEN_CARS_MAX} cars at most can carry cargo")));
    }
    let mut rig = car.rig.clone();
    let aboard = rig.cargo.entry(cargo.into()).or_default();
    *aboard = aboard.saturating_add(crates);
    build::check_load(&car.rig, &rig).map(|()| rig)
}

fn unloaded(car: &StoredCar, good: &str, crates: u8) -> Result<Rig, Refusal> {
    let mut rig = car.rig.clone();
    let aboard = rig.cargo.remove(good).unwrap_or(0);
    let short =
        || Refusal::new(format!("your {} has {aboard} of {good} aboard, not {crates}", car.name()));
    let left = aboard.checked_sub(crates).ok_or_else(short)?;
    rig.cargo.extend((left > 0).then(|| (good.into(), left)));
    Ok(rig)
}

pub(super) fn deal(
    gang: &mut StoredGang,
    car: CarId,
    (side, good, crates): (Side, &str, u8),
    limit: Option<u32>,
    visit: &mut Visit,
) -> Result<(), Refusal> {
    let (index, good, town) = (gang.free_car(car, visit)?, Good::find(good)?, gang.town());
    within("crates", crates, 1..=u8::MAX)?;
    let price = visit.world::<Road>().quote(town, good, side, crates);
    let (rig, cost, is_past_the_limit) = match side {
        Side::Buy if !town.makes.contains(&good.name) => {
            return Err(Refusal::new(format!("{} has no {} to sell", town.title(), good.name)));
        }
        Side::Buy => (
            loaded(gang, &gang.cars[index], &good.name, crates)?,
            price as i32,
            limit.is_some_and(|most| price > most),
        ),
        Side::Sell => {
            (unloaded(&gang.cars[index], &good.name, crates)?, -(price as i32), limit > Some(price))
        }
    };
    if is_past_the_limit {
        return Err(Refusal::new(format!("the price has moved to {} for the lot", dollars(price))));
    }
    gang.pay(cost)?;
    gang.cars[index].rig = rig;
    visit.world_mut::<Road>().record_trade(town, good, side, crates);
    Ok(())
}

/// To buy one crate or as many as it can, and to sell one or all.
pub(super) fn offers(gang: &StoredGang, car: &StoredCar, world: &StoredWasteland) -> Vec<Offer> {
    let (town, mut offers) = (gang.town(), Vec::new());
    for good in &ATLAS.goods {
        let quote = |side, crates| world.quote(town, good, side, crates);
        let one_and = |most: u8| [1].into_iter().chain((most > 1).then_some(most));
        if town.makes.contains(&good.name) {
            let fitting = Vec::from_iter(1..=Load::of(&car.rig).crates_that_fit(good.mass));
            let affordable =
                fitting.partition_point(|&crates| quote(Side::Buy, crates) <= gang.money);
            for crates in one_and(affordable as u8) {
                let (price, name) = (quote(Side::Buy, crates), good.name.clone());
                let effect = format!(
                    "It weighs {} kg. {}",
                    good.mass * i32::from(crates),
                    best_buyer(town, good, crates, world)
                );
                let deed = Deed::BuyGoods { car: car.id, good: name, crates, limit: Some(price) };
                let checked = loaded(gang, car, &good.name, crates).map(drop);
                offers.push(gang.offer(
                    format!("Buy {crates} {}", good.name),
                    effect,
                    price as i32,
                    deed,
                    checked,
                ));
            }
        }
        for crates in car.rig.cargo.get(&good.name).into_iter().flat_map(|&aboard| one_and(aboard))
        {
            let (price, name) = (quote(Side::Sell, crates), good.name.clone());
            let deed = Deed::SellGoods { car: car.id, good: name, crates, limit: Some(price) };
            let effect = best_buyer(town, good, crates, world);
            offers.push(gang.offer(
                format!("Sell {crates} {}", good.name),
                effect,
                -(price as i32),
                deed,
                Ok(()),
            ));
        }
    }
    offers
}

fn best_buyer(town: &Town, good: &Good, crates: u8, world: &StoredWasteland) -> String {
    let bids = town
        .neighbours()
        .into_iter()
        .map(|other| (world.quote(other, good, Side::Sell, crates), other));
    let best = bids.max_by_key(|(bid, _)| *bid);
    best.map(|(bid, other)| {
        format!("Of the next towns, {} pays most for that now: {}.", other.title(), dollars(bid))
    })
    .unwrap_or_default()
}
