//! `road`: cars as rigid bodies on their own tyres, crews and guns, with one order for each game-second.
//!
//! The rules work in metres, seconds and radians. The wire's whole millimetres are in
//! [`turnpike_road_types`].

mod advice;
mod bot;
mod build;
mod car;
mod catalogue;
mod combat;
mod course;
mod foresight;
mod gang;
mod ghost;
mod ground;
mod handling;
mod jumps;
mod laps;
mod orders;
mod outline;
mod people;
mod physics;
mod presentation;
mod preview;
mod racing_line;
mod records;
mod scout;
mod setup;
mod sight;
mod slides;
mod speed_limits;
mod stance;
mod standings;
mod start;
mod state;
mod teams;
#[cfg(test)]
mod tests;
mod track;
mod turn;
mod units;
mod view;
mod walls;
mod warnings;
mod wasteland;

use std::{ops::RangeInclusive, time::Duration};

use turnpike_engine::{
    Bot, Dice, Entrant, Feat, Game, HomeRules, Json, Move, NarrationRules, Part, Parties,
    PartyRules, PresentationRules, PreviewRules, Previews, Proposal, Refusal, Report, Schemas,
    Seat, Secret, SharedWorldRules, Standing, Status, Viewer,
};
use turnpike_road_types::{
    Announced, Announcement, Entered, Entry, Frames, Mode, Options, Orders, Party, Phase, Preview,
    View, line,
};

use self::{course::Course, state::State};

/// The game, to be listed in a server.
pub struct Road;

const FIRST_VEHICLE_TIME: Duration = Duration::from_secs(15);
const FURTHER_VEHICLE_TIME: Duration = Duration::from_secs(5);

/// Long enough for a squad to read its shares, and to talk over whether to push on.
const CHOOSING_TIME: Duration = Duration::from_secs(60);

impl Game for Road {
    const NAME: &str = "road";
    const SEATS: RangeInclusive<u16> = 1..=256;
    const RULES_VERSION: u32 = 2;
    const REVEALS_REPLAY: bool = true;
    const TAKES_ORDERS_OUT_OF_TURN: bool = true;
    const RANKS_RESIGNED_LAST: bool = false;
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    const SHARED_WORLD: Option<SharedWorldRules<Self>> = Some(SharedWorldRules::new());
    const PREVIEWS: Option<PreviewRules<Self>> = Some(PreviewRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    const PARTIES: Option<PartyRules<Self>> = Some(PartyRules::new());

    type Options = Options;
    type Scene = Course;
    type State = State;
    type Orders = Orders;
    type View = View;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Course, State), Refusal> {
        setup::setup(options, entrants, dice)
    }

    fn keep_seats(options: &mut Options, kept: &[Seat]) -> Result<(), Refusal> {
        teams::keep_seats(options, kept)
    }

    fn status(course: &Course, state: &State) -> Status {
        match standings::outcome(course, state) {
            Some(outcome) => Status::Over(outcome),
            None => Status::Waiting(state.driving_by_seat().into_keys().collect()),
        }
    }

    fn check(_: &Course, state: &State, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        orders::check(state, proposal.seat, &proposal.orders)
    }

    fn resolve(
        course: &Course,
        state: &mut State,
        moves: &[Move<Orders>],
        dice: &mut Dice,
    ) -> Report {
        turn::resolve(course, state, moves, dice).into_report(state)
    }

    fn view(course: &Course, state: &State, viewer: Viewer) -> View {
        view::view(course, state, viewer)
    }

    fn secrets(course: &Course, state: &State) -> Vec<Secret> {
        view::secrets(course, state)
    }

    fn turn_time(_: &Course, state: &State) -> Duration {
        if state.trip.as_ref().is_some_and(|trip| trip.phase == Phase::Choosing) {
            return CHOOSING_TIME;
        }
        let most = state.driving_by_seat().into_values().max().unwrap_or(1);
        FIRST_VEHICLE_TIME + FURTHER_VEHICLE_TIME * (most - 1)
    }

    fn standings(course: &Course, state: &State) -> Option<Vec<Standing>> {
        Some(standings::of_seats(course, state, false))
    }

    fn team(_: &Course, state: &State, seat: Seat) -> u16 {
        state.team_of(seat).unwrap_or(seat.0)
    }

    fn is_decided(course: &Course, state: &State, resigning: &[Seat], _: &[Seat]) -> bool {
        standings::is_decided(course, state, resigning)
    }

    fn has_played(_: &Course, state: &State, seat: Seat) -> bool {
        state.cars.iter().any(|car| car.seat == seat && (car.has_driven() || car.has_fought()))
    }

    fn is_ranked(course: &Course) -> bool {
        course.scene.for_keeps && course.scene.mode != Mode::Scout
    }

    fn feats(course: &Course, state: &State) -> Vec<Feat> {
        records::best_laps(course, state)
    }

    fn shares(_: &Course, state: &State, seat: Seat, ally: Seat) -> bool {
        state.team_of(seat) == state.team_of(ally)
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Frames>("frames");
    }

    fn bot(course: &Course, view: &View, bot: &mut Bot<Orders>) -> Option<Orders> {
        Some(bot::orders(course, view, bot.seat, course.scene.bot_level, &mut bot.dice))
    }

    fn upgrade(part: Part, rules_version: u32, stored: Json) -> Json {
        match (part == Part::Board).then(|| stored.read::<String>()) {
            Some(Ok(track)) => Json::of(&records::board(&track, rules_version)),
            _ => stored,
        }
    }
}

impl Previews for Road {
    const ARE_BOUNDED: bool = true;
    type Preview = Preview;

    fn preview(
        course: &Course,
        state: &State,
        proposal: &Proposal<Orders>,
        dice: &mut Dice,
    ) -> Result<Preview, Refusal> {
        Ok(preview::preview(course, state, proposal.seat, &proposal.orders, false, dice))
    }

    fn preview_with_grid(
        course: &Course,
        state: &State,
        proposal: &Proposal<Orders>,
        dice: &mut Dice,
    ) -> Result<Preview, Refusal> {
        Ok(preview::preview(course, state, proposal.seat, &proposal.orders, true, dice))
    }
}

impl Parties for Road {
    type Entry = Entry;
    type Party = Party;
    type Announcement = Announcement;

    /// Shows each vehicle's chassis and driver, but not their damage or health.
    fn announce(party: &Party) -> Announcement {
        let announced = |each: &Entered| Announced {
            chassis: each.rig.chassis.clone(),
            driver: each.crew.first().map(|driver| driver.name.clone()),
        };
        let hunts = party.briefing.as_ref().filter(|it| it.hunts).map(|it| it.chief.clone());
        Announcement { vehicles: party.vehicles.iter().map(announced).collect(), hunts }
    }

    fn party_text(announcement: &Announcement) -> String {
        let vehicle = |Announced { chassis, driver, .. }: &Announced| {
            format!("{} in a {chassis}", driver.as_deref().unwrap_or("a hired hand"))
        };
        let hunt = announcement.hunts.iter().map(|chief| format!("hunting {chief}"));
        Vec::from_iter(announcement.vehicles.iter().map(vehicle).chain(hunt)).join(", ")
    }
}
