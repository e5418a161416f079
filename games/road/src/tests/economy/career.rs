//! A gang that is played through the game's own rules, with a clock of how long a person would take.

use turnpike_engine::{Away, Ending, Game, Home, SharedWorld, Status, Visit};
use turnpike_road_types::{Deed, Entry, Gang, Mode, Options, Party, Phase, VehicleStatus};

use super::super::*;
use crate::{Road, bot::Autopilot, build::worth, gang::StoredGang, wasteland::StoredWasteland};

/// The seconds that a person is taken to need: for a turn of a fight and of a race, for getting into
/// and out of a match, and for a deed.
const FIGHT_TURN_S: u64 = 6;
const RACE_TURN_S: u64 = 4;
const MATCH_S: u64 = 30;
const DEED_S: u64 = 5;

/// How a player drives in a match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Driver {
    /// A medium bot, which runs when its hull is hurt. It pushes on only with a whole hull and armour to spare.
    Careful,
    /// An easy bot, which is otherwise careful.
    Beginner,
    /// A medium bot that never runs, and always pushes on.
    Reckless,
    /// A hard bot that always pushes on.
    Expert,
    /// It stands still, and fires at whoever comes.
    Parked,
    Resigns,
}

#[derive(Clone)]
pub(super) struct Career {
    pub(super) gang: StoredGang,
    pub(super) world: StoredWasteland,
    pub(super) seconds: u64,
    pub(super) cars_lost: u32,
    pub(super) seed: String,
    changes: u32,
}

/// The other seats of a match.
#[derive(Clone, Copy, Default)]
pub(super) struct Company {
    pub(super) bots: u16,
    /// Players in stock cars, who never run and follow the first seat's choices.
    pub(super) helpers: u16,
}

impl Career {
    pub(super) fn new(seed: &str) -> Self {
        let world = Road::new_world();
        let mut visit =
            Visit::new(0, Vec::new(), Dice::new(seed, 0, "found")).in_world::<Road>(world.clone());
        Self {
            gang: Road::found(&mut visit),
            world,
            seconds: 0,
            cars_lost: 0,
            seed: seed.into(),
            changes: 0,
        }
    }

    fn visit(&self) -> Visit<Party> {
        let (mut world, now_ms) = (self.world.clone(), self.seconds * 1000);
        Road::advance(&mut world, now_ms);
        Visit::new(now_ms, Vec::new(), Dice::new(&self.seed, self.changes, "home"))
            .in_world::<Road>(world)
    }

    fn change<T>(
        &mut self,
        work: impl FnOnce(&mut StoredGang, &mut Visit<Party>) -> Option<T>,
    ) -> Option<T> {
        let (mut gang, mut visit) = (self.gang.clone(), self.visit());
        let result = work(&mut gang, &mut visit)?;
        (self.gang, self.world, self.changes) =
            (gang, visit.world::<Road>().clone(), self.changes + 1);
        Some(result)
    }

    pub(super) fn look(&self) -> Gang {
        Road::look(&self.gang, &self.visit())
    }

    /// Whether the deed was allowed.
    pub(super) fn act(&mut self, deed: Deed) -> bool {
        let is_done = self.change(|gang, visit| Road::act(gang, deed, visit).ok()).is_some();
        self.seconds += if is_done { DEED_S } else { 0 };
        is_done
    }

    pub(super) fn hours(&self) -> f32 {
        self.seconds as f32 / 3600.0
    }

    /// Money, plus what its spare parts would sell for, plus the new price of its cars less their repairs.
    /// Captured cars must have been sold.
    pub(super) fn wealth(&self) -> i64 {
        let gang = self.look();
        let cars = gang
            .cars
            .iter()
            .map(|car| i64::from(worth::of_a_new_car(&car.rig)) - i64::from(car.repair_price));
        let spares =
            gang.spares.iter().map(|spare| i64::from(-spare.offer.cost) * i64::from(spare.count));
        i64::from(gang.money) + cars.chain(spares).sum::<i64>()
    }

    /// Plays a match from the first seat, and returns how many turns it took.
    pub(super) fn play(
        &mut self,
        options: &Options,
        entry: Entry,
        company: Company,
        driver: Driver,
    ) -> u32 {
        let party = self
            .change(|gang, visit| Some(Road::enter(gang, options, entry, visit).unwrap()))
            .unwrap();
        let mut seats = entrants(usize::from(1 + company.helpers + company.bots));
        seats[0].party = Some(Json::of(&party));
        seats.iter_mut().skip(usize::from(1 + company.helpers)).for_each(|seat| seat.by = By::Bot);
        let seed = format!("{} {}", self.seed, self.changes);
        let (course, state) =
            Road::setup(options, &seats, &mut Dice::new(&seed, 0, "setup")).unwrap();
        let (mut trial, mut turns) = (Trial { course, state, seed, events: Vec::new() }, 0);
        let outcome = loop {
            let waiting = match Road::status(&trial.course, &trial.state) {
                Status::Over(outcome) => break outcome,
                Status::Waiting(waiting) => waiting,
                _ => unreachable!("road has no clock"),
            };
            turns += u32::from(waiting.contains(&Seat(0)));
            let pushes_on = trial.pushes_on(driver);
            let moves = waiting.into_iter().map(|seat| match seat.0 {
                0 => trial.move_of(seat, driver, pushes_on),
                nth if nth <= company.helpers => trial.move_of(seat, Driver::Reckless, pushes_on),
                _ => trial.bots_move(seat, trial.course.scene.bot_level),
            });
            trial.resolve(&Vec::from_iter(moves));
        };
        let is_a_race = options.mode.unwrap_or_default() == Mode::Race;
        self.seconds +=
            MATCH_S + u64::from(turns) * if is_a_race { RACE_TURN_S } else { FIGHT_TURN_S };
        let cars = party.vehicles.iter().zip(&trial.state.cars).filter(|_| options.is_a_scout());
        self.cars_lost += cars
            .filter(|(entered, car)| entered.car.is_some() && !car.has_come_back())
            .count() as u32;
        let away = Away::new(format!("{:032x}", self.changes).parse().unwrap(), party);
        let ending = Ending::new(&trial.course, &trial.state, &outcome, Seat(0), away);
        self.change(|gang, visit| {
            Road::settle(gang, &ending, visit);
            Some(turns)
        })
        .unwrap()
    }
}

impl Trial {
    fn pushes_on(&self, driver: Driver) -> bool {
        let car = &self.state.cars[0];
        let [left, full] = [car.rig.armour, crate::build::full_armour(&car.rig)];
        let is_fresh = car.rig.hull == car.chassis().hull
            && turnpike_road_types::Face::ALL.into_iter().all(|side| 3 * left[side] >= full[side])
            && car.triggers.first().is_some_and(|trigger| trigger.ammo >= 12);
        let is_choosing =
            self.state.trip.as_ref().is_some_and(|trip| trip.phase == Phase::Choosing);
        is_choosing
            && car.is_driving()
            && driver != Driver::Parked
            && (is_fresh || matches!(driver, Driver::Reckless | Driver::Expert))
    }

    fn move_of(&self, seat: Seat, driver: Driver, push_on: bool) -> Move<Orders> {
        let (view, mut dice) = (
            self.view(Viewer::Seat(seat)),
            Dice::new(&self.seed, self.state.turns_played, "player"),
        );
        let orders = match driver {
            Driver::Resigns => return Move::new(seat, Action::Resign),
            Driver::Careful => bot::orders(&self.course, &view, seat, BotLevel::Medium, &mut dice),
            Driver::Beginner => bot::orders(&self.course, &view, seat, BotLevel::Easy, &mut dice),
            Driver::Parked => {
                let mut orders =
                    bot::orders(&self.course, &view, seat, BotLevel::Medium, &mut dice);
                orders.vehicles.iter_mut().for_each(|car| car.throttle = 0.0);
                orders
            }
            Driver::Reckless | Driver::Expert => {
                let who = Autopilot::Crew(if driver == Driver::Expert {
                    BotLevel::Hard
                } else {
                    BotLevel::Medium
                });
                let own = view
                    .vehicles
                    .iter()
                    .filter(|car| car.seat == seat && car.status == VehicleStatus::Driving);
                own.map(|car| bot::autopilot(&self.course, &view, car, who, &mut dice)).collect()
            }
        };
        Move::new(seat, Action::Orders(Orders { push_on, ..orders }))
    }
}
