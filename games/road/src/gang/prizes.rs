//! What a seat is paid for a match. Only real play against real rivals pays.

use turnpike_engine::{Ending, Standing};
use turnpike_road_types::{Mode, VehicleStatus};

use super::prices;
use crate::{Road, state::Car};

pub(super) fn of(ending: &Ending<Road>, standing: Standing) -> u32 {
    let (state, outcome, scene) = (ending.state, ending.outcome, &ending.scene.scene);
    let (allies, rivals): (Vec<_>, Vec<_>) =
        state.cars.iter().partition(|car| Some(car.team) == state.team_of(ending.seat));
    let own = || state.cars.iter().filter(|car| car.seat == ending.seat);
    let passed = |car: &Car| car.progress.checkpoints_passed;
    let own_passed = own().map(passed).max().unwrap_or(0);
    let has_raced = own_passed > 0 && 2 * own_passed >= scene.checkpoints.len();

    let was_fought = |car: &&&Car| match car.status {
        VehicleStatus::Retired => {
            has_raced && car.has_driven() || car.last_hurt_by.is_some() && car.points > 0
        }
        _ if scene.mode == Mode::Arena => car.has_fought(),
        _ => car.has_driven() || car.has_fought(),
    };
    let is_real = outcome.reason == "finished"
        || rivals.iter().any(|car| was_fought(&car))
            && (outcome.reason != "max_turns" || state.turns_played >= prices::TURNS_THAT_PAY);
    let has_left = !standing.won && own().any(|car| car.status == VehicleStatus::Retired);
    let has_played = own().any(|car| car.has_driven() || car.has_fought());
    if !is_real || !has_played || has_left || outcome.standings.iter().all(|each| !each.won) {
        return 0;
    }

    let below = || outcome.standings.iter().filter(|theirs| theirs.place > standing.place);
    let is_beaten = |car: &&&Car| {
        !ending.same_address.contains(&car.seat) && below().any(|theirs| theirs.seat == car.seat)
    };
    let beaten = rivals.iter().filter(was_fought).filter(is_beaten).count() as u32;
    let purse =
        beaten.min(prices::RIVALS_PAID_FOR_MAX) * prices::for_a_rival(scene.mode, &ending.party);
    let was_carried = !own().any(Car::has_fought)
        && allies.iter().any(|ally| {
            scene.mode == Mode::Arena && ally.has_fought() || passed(ally) > 2 * own_passed
        });
    let share = purse * ending.party.vehicles.len() as u32 / allies.len() as u32;
    prices::STARTING_MONEY + if was_carried { 0 } else { share }
}
