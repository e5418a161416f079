//! Validates a seat's orders and applies them to a car.

use turnpike_engine::{Refusal, Seat};
use turnpike_road_types::{Controls, Orders, VehicleOrders};

use crate::state::{Car, State};

pub(crate) fn check(state: &State, seat: Seat, orders: &Orders) -> Result<(), Refusal> {
    if orders.push_on && state.trip.is_none() {
        return Err(Refusal::at("push_on", "it is only for a scout"));
    }
    // Stops at the first fault, so the duplicate search only ever covers a seat's own few vehicles.
    for (index, order) in orders.vehicles.iter().enumerate() {
        let fault = match state.car(order.id) {
            None => Some("does not exist".into()),
            Some(car) if car.seat != seat => Some("is not yours".into()),
            Some(_) if orders.vehicles[..index].iter().any(|earlier| earlier.id == order.id) => {
                Some("is named twice".into())
            }
            // Orders for a car or at a target that is out are ignored, so one set can be sent
            // turn after turn.
            Some(car) => fault_in_controls(order)
                .or_else(|| fault_in_guns(state, car, order))
                .or_else(|| fault_in_gunners(car, order)),
        };
        if let Some(fault) = fault {
            return Err(Refusal::new(format!("vehicle {} {fault}", order.id)));
        }
    }
    Ok(())
}

fn fault_in_controls(order: &VehicleOrders) -> Option<String> {
    let mut levers = [("steer", order.steer), ("throttle", order.throttle)].into_iter();
    let (field, value) = levers.find(|(_, value)| !(-1.0..=1.0).contains(value))?;
    Some(format!("needs a {field} from -1 to 1, not {value}"))
}

fn fault_in_guns(state: &State, car: &Car, order: &VehicleOrders) -> Option<String> {
    order.guns.iter().enumerate().find_map(|(index, gun)| {
        let id = gun.id.0;
        if !car.rig.guns.iter().any(|fitted| fitted.id == gun.id) {
            return Some(format!("has no gun {id}"));
        }
        if order.guns[..index].iter().any(|earlier| earlier.id == gun.id) {
            return Some(format!("has gun {id} named twice"));
        }
        let target = gun.target?;
        let why = match state.car(target) {
            None => "does not exist",
            Some(other) if other.team == car.team => "is on your own side",
            Some(_) => return None,
        };
        Some(format!("cannot aim gun {id} at vehicle {target}, which {why}"))
    })
}

fn fault_in_gunners(car: &Car, order: &VehicleOrders) -> Option<String> {
    let (guns, listed) = (car.rig.guns.len(), order.gunners.len());
    if listed != 0 && listed != guns {
        return Some(format!("needs a gunner or null for each of its {guns} guns, not {listed}"));
    }
    let absent =
        order.gunners.iter().flatten().find(|&&gunner| usize::from(gunner) >= car.crew.len())?;
    Some(format!("has a crew of {}, and so no gunner {absent}", car.crew.len()))
}

/// A copy of `car` with `order` applied. It clamps again, as a forged replay skips `check`.
pub(crate) fn with_orders(state: &State, car: &Car, order: &VehicleOrders) -> Car {
    let mut car = car.clone();
    let limit = |value: f32| value.clamp(-1.0, 1.0);
    car.controls =
        Controls::new(limit(order.steer), limit(order.throttle)).with_handbrake(order.handbrake);
    for (trigger, gunner) in car.triggers.iter_mut().zip(&order.gunners) {
        trigger.gunner = gunner.filter(|&gunner| usize::from(gunner) < car.crew.len());
    }
    for (fitted, trigger) in car.rig.guns.iter().zip(&mut car.triggers) {
        let Some(gun) = order.guns.iter().find(|gun| gun.id == fitted.id) else { continue };
        let is_fair_game = |other: &Car| other.is_driving() && other.team != car.team;
        let target = gun.target.filter(|&target| state.car(target).is_some_and(is_fair_game));
        if std::mem::replace(&mut trigger.target, target) != target {
            trigger.sustained = 0;
        }
    }
    car
}
