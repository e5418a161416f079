use turnpike_engine::{Refusal, Seat};
use turnpike_protocol::road::Orders;

use crate::state::State;

pub(crate) fn check(state: &State, seat: Seat, orders: &Orders) -> Result<(), Refusal> {
    // Stops at the first fault, so the search for twins never passes a seat's own few vehicles.
    for (index, order) in orders.vehicles.iter().enumerate() {
        let id = order.id;
        let refuse = |why: &str| Err(Refusal::new(format!("vehicle {id} {why}")));
        match state.car(id) {
            None => return refuse("does not exist"),
            Some(car) if car.seat != seat => return refuse("is not yours"),
            // Orders for a car that is out are ignored, so one set can be sent turn after turn.
            Some(_) => {}
        }
        if orders.vehicles[..index].iter().any(|earlier| earlier.id == id) {
            return refuse("is named twice");
        }
        for (field, value) in [("steer", order.steer), ("throttle", order.throttle)] {
            if !(-1.0..=1.0).contains(&value) {
                return refuse(&format!("needs a {field} from -1 to 1, not {value}"));
            }
        }
    }
    Ok(())
}
