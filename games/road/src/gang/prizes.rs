//! What a seat is paid for a race or an arena. Only real play against real rivals pays. No car can be
//! lost there, so the prizes are small beside a scout's.

use turnpike_engine::{Ending, Standing};
use turnpike_road_types::{BotLevel, Mode, Options, Party, VehicleStatus, words::dollars};

use crate::{Road, state::Car};

/// In dollars, paid to everyone who plays a match through to a result.
const STARTING_MONEY: u32 = 20;
/// A match cut off by `max_turns` before this pays nothing, or one lucky shot could earn a prize.
const TURNS_THAT_PAY: u32 = 20;
const RIVALS_PAID_FOR_MAX: u32 = 5;
const LAPS_PAID_FOR_MAX: u32 = 5;
/// In percent, on a track of the town that the gang is in.
const LOCAL_BONUS: u32 = 25;

/// The prize for each rival vehicle beaten, and in a race for each lap. A stock car earns half.
fn for_a_rival(mode: Mode, level: BotLevel, party: &Party) -> u32 {
    let [easy, medium, hard] = match mode {
        Mode::Arena => [48, 64, 80],
        Mode::Deathrace => [10, 13, 16],
        Mode::Race | Mode::Practice | Mode::Scout => [5, 6, 8],
    };
    let full = match level {
        BotLevel::Easy => easy,
        BotLevel::Medium | BotLevel::Mixed => medium,
        BotLevel::Hard => hard,
    };
    let halves: u32 =
        party.vehicles.iter().map(|each| if each.car.is_some() { 2 } else { 1 }).sum();
    let percent = 100 + if party.is_local { LOCAL_BONUS } else { 0 };
    (full * percent * halves).div_ceil(200 * party.vehicles.len().max(1) as u32)
}

pub(super) fn in_words(options: &Options, party: &Party) -> String {
    if let Some(turns) = options.max_turns.filter(|&turns| turns < TURNS_THAT_PAY) {
        return format!("The match may end after {turns} turns, and then pays nothing.");
    }
    let mode = options.mode.unwrap_or_default();
    let (start, each) = (
        dollars(STARTING_MONEY),
        dollars(for_a_rival(mode, options.bot_level.unwrap_or_default(), party)),
    );
    let payee = if options.teams.is_some() { "your team shares " } else { "" };
    let a_lap = if mode.is_a_race() { " a lap" } else { "" };
    let wrecks = if mode.is_armed() { " A wreck earns nothing." } else { "" };
    format!(
        "If it has a winner, you get {start}, and {payee}{each}{a_lap} for each rival vehicle beaten, up to {RIVALS_PAID_FOR_MAX}.{wrecks}"
    )
}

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
            && (outcome.reason != "max_turns" || state.turns_played >= TURNS_THAT_PAY);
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
    let own_laps = own_passed / scene.checkpoints.len().max(1);
    let laps =
        if scene.mode.is_a_race() { (own_laps as u32).clamp(1, LAPS_PAID_FOR_MAX) } else { 1 };
    let purse = beaten.min(RIVALS_PAID_FOR_MAX)
        * laps
        * for_a_rival(scene.mode, scene.bot_level, &ending.party);
    let was_carried = !own().any(Car::has_fought)
        && allies.iter().any(|ally| {
            scene.mode == Mode::Arena && ally.has_fought() || passed(ally) > 2 * own_passed
        });
    let share = purse * ending.party.vehicles.len() as u32 / allies.len() as u32;
    let whole = own().filter(|car| car.status != VehicleStatus::Wrecked).count() as u32;
    (STARTING_MONEY + if was_carried { 0 } else { share }) * whole / own().count() as u32
}
