//! Hiring, buying, fitting and repairing.

use turnpike_engine::{CharacterId, Refusal};
use turnpike_road_types::{CarId, Deed, Fitting, GunId};

use super::{CARS_MAX, MEMBERS_MAX, StoredCar, StoredGang, Visit, prices};
use crate::catalogue::{Chassis, Weapon};

pub(super) fn act(gang: &mut StoredGang, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
    match deed {
        Deed::Hire { recruit } => hire(gang, recruit, visit)?,
        Deed::Dismiss { member } => drop(gang.members.remove(gang.free_member(member, visit)?)),
        Deed::Buy { chassis } => buy(gang, Chassis::find("chassis", &chassis)?)?,
        Deed::Sell { car } => {
            let car = gang.cars.remove(gang.free_car(car, visit)?);
            gang.earn(prices::for_car(&car.rig));
        }
        Deed::Repair { car } => repair(gang, gang.free_car(car, visit)?)?,
        Deed::Fit { car, mount, weapon } => {
            let weapon = weapon.map(|name| Weapon::find("weapon", &name)).transpose()?;
            fit(gang, gang.free_car(car, visit)?, mount, weapon)?;
        }
    }
    Ok(())
}

impl StoredGang {
    pub(super) fn earn(&mut self, amount: u32) {
        self.money = self.money.saturating_add(amount);
    }

    fn pay(&mut self, price: u32) -> Result<(), Refusal> {
        let short = || Refusal::new(format!("that costs ${price}, and you have ${}", self.money));
        self.money = self.money.checked_sub(price).ok_or_else(short)?;
        Ok(())
    }
}

fn hire(gang: &mut StoredGang, id: CharacterId, visit: &mut Visit) -> Result<(), Refusal> {
    let index = gang.recruits.iter().position(|recruit| recruit.id == Some(id));
    let recruit =
        gang.recruits.remove(index.ok_or_else(|| Refusal::new("that recruit is not on offer"))?);
    if gang.members.len() >= MEMBERS_MAX {
        return Err(Refusal::new(format!("a gang has {MEMBERS_MAX} members at most")));
    }
    gang.pay(prices::of_recruit(&recruit))?;
    gang.add_member(recruit);
    gang.find_recruits(visit);
    Ok(())
}

fn buy(gang: &mut StoredGang, chassis: &Chassis) -> Result<(), Refusal> {
    if gang.cars.len() >= CARS_MAX {
        return Err(Refusal::new(format!("a garage holds {CARS_MAX} cars at most")));
    }
    gang.pay(prices::of_chassis(chassis))?;
    gang.cars_bought += 1;
    gang.cars.push(StoredCar { id: CarId(gang.cars_bought), rig: chassis.stock() });
    Ok(())
}

fn repair(gang: &mut StoredGang, index: usize) -> Result<(), Refusal> {
    match prices::of_repair(&gang.cars[index].rig) {
        0 => return Err(Refusal::new("it needs no repair")),
        price => gang.pay(price)?,
    }
    let rig = &mut gang.cars[index].rig;
    let mut guns = std::mem::replace(rig, Chassis::named(&rig.chassis).stock()).guns;
    guns.iter_mut().for_each(|gun| gun.broken = false);
    rig.guns = guns;
    Ok(())
}

fn fit(
    gang: &mut StoredGang,
    index: usize,
    id: GunId,
    weapon: Option<&Weapon>,
) -> Result<(), Refusal> {
    let rig = &mut gang.cars[index].rig;
    let chassis = Chassis::named(&rig.chassis);
    let mount = chassis.mounts.get(usize::from(id.0)).ok_or_else(|| {
        let last = chassis.mounts.len() - 1;
        Refusal::at("mount", format!("a {} has 0 to {last}, not {}", chassis.name, id.0))
    })?;
    if weapon.is_some_and(|weapon| !mount.takes(weapon)) {
        let why = format!("a dropper fits only the rear mount, not the {}", mount.name);
        return Err(Refusal::new(why));
    }
    let old = rig.guns.iter().position(|gun| gun.id == id).map(|at| rig.guns.remove(at));
    if !is_a_change(old.as_ref(), weapon) {
        return Err(Refusal::new(format!("the {} mount is like that already", mount.name)));
    }
    if let Some(weapon) = weapon {
        rig.guns.push(Fitting { id, weapon: weapon.name.clone(), broken: false });
    }
    rig.guns.sort_by_key(|gun| gun.id);
    let cost = prices::of_refit(old.as_ref(), weapon);
    gang.earn(cost.min(0).unsigned_abs());
    gang.pay(cost.max(0).unsigned_abs())
}

/// A broken gun may be replaced by one of its own kind.
pub(super) fn is_a_change(old: Option<&Fitting>, new: Option<&Weapon>) -> bool {
    old.is_some_and(|old| old.broken) || old.map(|old| &old.weapon) != new.map(|new| &new.name)
}
