//! Two submarines hunt each other, on a chess clock. Each player in turn sails unseen or fires, which
//! shows where they are. The first to sink the other wins.

pub mod home;
mod presentation;

use std::{ops::RangeInclusive, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_engine::*;

const SIZE: u8 = 8;
const SAILING_RANGE: u8 = 2;
const BLAST_RADIUS: u8 = 1;
const HULL: u8 = 3;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Square {
    x: u8,
    y: u8,
}

impl Square {
    fn random(dice: &mut Dice) -> Self {
        Self { x: dice.below(SIZE.into()) as u8, y: dice.below(SIZE.into()) as u8 }
    }

    fn distance(self, other: Self) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    clock: TimeControl,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Boat {
    /// In a view, it is null unless the viewer may know it.
    at: Option<Square>,
    fired_from: Option<Square>,
    hull: u8,
    offers_draw: bool,
    pennant: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sea {
    boats: [Boat; 2],
    mover: Seat,
    bank: TimeBank,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Orders {
    Sail { to: Square },
    Fire { at: Square },
    OfferDraw {},
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Event {
    Sailed { seat: Seat },
    Fired { seat: Seat, hit: bool },
    Echo { distance: u8 },
    OfferedDraw { seat: Seat },
}

/// A boat or a torpedo on its way.
#[derive(Serialize, JsonSchema)]
struct Frames {
    from: Option<Square>,
    to: Square,
    is_a_torpedo: bool,
}

fn rival(seat: Seat) -> Seat {
    Seat(1 - seat.0)
}

impl Sea {
    fn sail(&mut self, seat: Seat, to: Square, report: &mut Report) {
        let from = self.boats[seat.index()].at.replace(to);
        report.tell(Audience::Everyone, &Event::Sailed { seat });
        for viewer in Viewer::all(2).filter(|viewer| viewer.sees(seat)) {
            report.show_to(viewer, &Frames { from, to, is_a_torpedo: false });
        }
    }

    fn fire(&mut self, seat: Seat, at: Square, report: &mut Report) {
        let from = self.boats[seat.index()].at;
        self.boats[seat.index()].fired_from = from;
        let target = &mut self.boats[rival(seat).index()];
        let distance = target.at.map_or(SIZE, |square| square.distance(at));
        let hit = distance <= BLAST_RADIUS;
        target.hull -= u8::from(hit);
        report.show(&Frames { from, to: at, is_a_torpedo: true });
        report.tell(Audience::Everyone, &Event::Fired { seat, hit });
        report.tell(seat, &Event::Echo { distance });
    }
}

pub struct Naval;

impl Game for Naval {
    const NAME: &str = "naval";
    const SEATS: RangeInclusive<u16> = 2..=2;
    const RULES_VERSION: u32 = 2;
    const REVEALS_REPLAY: bool = true;
    const TURNS_MAX: u32 = 120;
    const CLOCKS: Option<ClockRules<Self>> = Some(ClockRules::new());
    const INSTANT_ORDERS: Option<InstantOrderRules<Self>> = Some(InstantOrderRules::new());
    const UNDO: Option<UndoRules<Self>> = Some(UndoRules::new());
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    type Options = Options;
    type Scene = ();
    type State = Sea;
    type Orders = Orders;
    type View = Sea;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<((), Sea), Refusal> {
        let boats = [0, 1].map(|seat| Boat {
            at: Some(Square::random(dice)),
            fired_from: None,
            hull: HULL,
            offers_draw: false,
            pennant: entrants[seat].party.as_ref().and_then(|party| party.read().ok()),
        });
        Ok(((), Sea { boats, mover: Seat(0), bank: TimeBank::new(options.clock, 2) }))
    }

    fn status(_: &(), sea: &Sea) -> Status {
        let has_time = [0, 1].map(|seat| !sea.bank.has_run_out(Seat(seat)));
        let is_afloat = sea.boats.each_ref().map(|boat| boat.hull > 0);
        if has_time.contains(&false) {
            Status::Over(Outcome::by_score("out_of_time", has_time))
        } else if is_afloat.contains(&false) {
            Status::Over(Outcome::by_score("sunk", is_afloat))
        } else if sea.boats.iter().all(|boat| boat.offers_draw) {
            Status::Over(Outcome::draw("draw_agreed", 2))
        } else {
            Status::Waiting(vec![sea.mover])
        }
    }

    fn check(_: &(), sea: &Sea, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        let boat = &sea.boats[proposal.seat.index()];
        let is_too_far = |to| boat.at.is_some_and(|at| at.distance(to) > SAILING_RANGE);
        let why = match proposal.orders {
            Orders::Sail { to: square } | Orders::Fire { at: square }
                if square.x.max(square.y) >= SIZE =>
            {
                "that square is off the chart"
            }
            Orders::Sail { to } if is_too_far(to) => "a submarine sails two squares at most",
            Orders::OfferDraw {} if boat.offers_draw => "your offer of a draw still stands",
            _ => return Ok(()),
        };
        Err(Refusal::new(why))
    }

    fn resolve(_: &(), sea: &mut Sea, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        let (seat, mut report) = (sea.mover, Report::default());
        // The bank has been charged already. A draft is played at the deadline, but is too late here.
        match orders_of(moves, seat).filter(|_| !sea.bank.has_run_out(seat)) {
            Some(&Orders::Sail { to }) => sea.sail(seat, to, &mut report),
            Some(&Orders::Fire { at }) => sea.fire(seat, at, &mut report),
            _ => {}
        }
        // Moving declines the rival's offer.
        sea.boats[rival(seat).index()].offers_draw = false;
        sea.mover = rival(seat);
        report
    }

    fn view(_: &(), sea: &Sea, viewer: Viewer) -> Sea {
        let mut view = sea.clone();
        Seat::all(2)
            .filter(|&seat| !viewer.sees(seat))
            .for_each(|seat| view.boats[seat.index()].at = None);
        view
    }

    fn scramble(_: &(), sea: &mut Sea, viewer: Viewer, dice: &mut Dice) {
        for seat in Seat::all(2).filter(|&seat| !viewer.sees(seat)) {
            sea.boats[seat.index()].at = Some(Square::random(dice));
        }
    }

    /// It leaves a square that it has fired from, and otherwise fires near the rival's last shot.
    fn bot(_: &(), view: &Sea, bot: &mut Bot<Orders>) -> Option<Orders> {
        let (own, other) = (&view.boats[bot.seat.index()], &view.boats[rival(bot.seat).index()]);
        let mut near = |centre: Option<Square>| {
            let all = (0..SIZE).flat_map(|x| (0..SIZE).map(move |y| Square { x, y }));
            let near =
                all.filter(|&each| centre.is_none_or(|it| it.distance(each) <= SAILING_RANGE));
            bot.dice.pick(&Vec::from_iter(near)).copied()
        };
        Some(match own.at == own.fired_from {
            true => Orders::Sail { to: near(own.at)? },
            false => Orders::Fire { at: near(other.fired_from)? },
        })
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Frames>("frames");
    }

    fn upgrade(part: Part, rules_version: u32, stored: Json) -> Json {
        match (part, rules_version, stored.read()) {
            // In version 1, a home was only the number of wins.
            (Part::Home, 1, Ok(wins)) => Json::of(&home::Harbour { wins, ..Default::default() }),
            _ => stored,
        }
    }
}

impl Clocks for Naval {
    fn time_left(_: &(), sea: &Sea) -> Vec<Duration> {
        sea.bank.time_left()
    }

    fn charge(_: &(), sea: &mut Sea, seat: Seat, thinking: Duration) {
        sea.bank.charge(seat, thinking);
    }
}

impl InstantOrders for Naval {
    fn is_instant(_: &(), _: &Sea, _: Seat, orders: &Orders) -> bool {
        matches!(orders, Orders::OfferDraw {})
    }

    fn resolve_instant(_: &(), sea: &mut Sea, seat: Seat, _: &Orders, _: &mut Dice) -> Report {
        sea.boats[seat.index()].offers_draw = true;
        let mut report = Report::default();
        report.tell(Audience::Everyone, &Event::OfferedDraw { seat });
        report
    }
}

impl Undo for Naval {
    /// A shot's echo tells where the rival is, so only sailing can be taken back.
    fn may_undo(_: &(), _: &Sea, _: &Sea, _: Seat, orders: &Orders) -> bool {
        matches!(orders, Orders::Sail { .. })
    }
}

#[test]
fn it_passes_the_test_kit() {
    testkit::check::<Naval>();
}
