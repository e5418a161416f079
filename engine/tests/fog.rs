//! Ships under fog, reported in many ways, of which the kit must pass the right ones and fail the rest.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::{
    host::{Rules, Verifier},
    testkit::Trial,
    *,
};

const SIZE: u32 = 12;
const SIGHT: u32 = 3;
const TURNS: u32 = 16;

struct Fog;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Telling {
    Nothing,
    HitOrMiss,
    Distance,
    /// Whoever saw a ship before the turn is told where it was, even if they have sailed away.
    LastSeen,
    /// A ship that has moved is seen from where its rival was, before that moves on.
    Glimpse,
    OnePeek,
    FlareEveryFifthTurn,
    FlareOnAllOnce,
    /// In half of its turns, a ship fires, and everyone is told from where.
    MuzzleFlash,
    MarkedFlareEveryTurn,
    OwnFrames,
    AllInFrames,
    ScaledInFrames,
    GridInFrames,
    AllInEvents,
    OneInWords,
    EachMove,
    AllEveryThirdTurn,
    AllAtTheStart,
    AllToOneSeat,
    AllInEachSeatsFrames,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
struct Setup {
    telling: Telling,
    /// No ship moves.
    is_anchored: bool,
    lists_secrets: bool,
    allows_undo: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Ship {
    id: u16,
    x: u32,
    y: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Sea {
    turn: u32,
    ships: [Ship; 2],
    /// Hidden from everyone, and never told.
    treasure: u32,
}

/// Where to sail, and where to fire.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Orders {
    to: [u32; 2],
    at: [u32; 2],
}

fn distance(ship: Ship, [x, y]: [u32; 2]) -> u32 {
    ship.x.abs_diff(x) + ship.y.abs_diff(y)
}

fn are_in_sight([one, other]: [Ship; 2]) -> bool {
    distance(one, [other.x, other.y]) <= SIGHT
}

impl Sea {
    fn shows(&self, ship: Ship, viewer: Viewer) -> bool {
        viewer.sees(Seat(ship.id)) || viewer != Viewer::Spectator && are_in_sight(self.ships)
    }
}

fn tell(telling: Telling, before: &Sea, after: &Sea, moves: &[Move<Orders>]) -> Report {
    let (mut report, ships, everyone) = (Report::default(), after.ships, Audience::Everyone);
    let about = |value: Value| json!({"kind": "news", "of": value});
    for (seat, at) in moves.iter().filter_map(|each| Some((each.seat, each.orders()?.at))) {
        let distance = distance(ships[1 - seat.index()], at);
        match telling {
            Telling::HitOrMiss => report.tell(everyone.clone(), &about(json!([at, distance == 0]))),
            Telling::Distance => report.tell(everyone.clone(), &about(json!([at, distance]))),
            Telling::MuzzleFlash if at[0] % 2 == 0 => report.tell(
                everyone.clone(),
                &about(json!([ships[seat.index()].x, ships[seat.index()].y])),
            ),
            Telling::EachMove if before.ships != ships => {
                report.tell(everyone.clone(), &about(json!(ships[seat.index()])))
            }
            _ => {}
        }
    }
    match (telling, after.turn) {
        (Telling::LastSeen, _) if are_in_sight(before.ships) => {
            report.tell(Seat(0), &about(json!(before.ships[1])))
        }
        (Telling::Glimpse, _) if are_in_sight([before.ships[0], ships[1]]) => {
            report.tell(Seat(0), &about(json!(ships[1])))
        }
        (Telling::OnePeek, 2) => report.tell(Seat(0), &about(json!([ships[1].x, ships[1].y]))),
        (Telling::FlareEveryFifthTurn, 5 | 10 | 15) => {
            report.tell(everyone, &about(json!([ships[1].x, ships[1].y])))
        }
        (Telling::MarkedFlareEveryTurn, _) => {
            report.reveal(everyone, &about(json!(ships)));
            report.show(&ships);
        }
        (Telling::OwnFrames, _) => Viewer::all(2).for_each(|viewer| {
            report.show_to(
                viewer,
                &Vec::from_iter(ships.into_iter().filter(|&ship| after.shows(ship, viewer))),
            )
        }),
        (Telling::AllInFrames, _) => report.show(&[ships; 8]),
        (Telling::ScaledInFrames, _) => report
            .show(&ships.map(|ship| [f64::from(ship.x) * 0.37 + 4.0, f64::from(ship.y * 100)])),
        (Telling::GridInFrames, _) => report.show(&Vec::from_iter(
            (0..SIZE * SIZE).map(|cell| ships.map(|ship| u8::from(ship.x * SIZE + ship.y == cell))),
        )),
        (Telling::AllInEvents, _)
        | (Telling::AllAtTheStart, 1)
        | (Telling::AllEveryThirdTurn, 3 | 6 | 9 | 12 | 15) => {
            report.tell(everyone, &about(json!(ships.map(|ship| [ship.x, ship.y]))))
        }
        (Telling::OneInWords, _) => {
            report.tell(everyone, &about(json!(format!("at {}-{}", ships[1].x, ships[1].y))))
        }
        (Telling::FlareOnAllOnce, 7) => report
            .tell(everyone, &about(json!([ships.map(|ship| [ship.x, ship.y]), after.treasure]))),
        (Telling::AllToOneSeat, _) => report.tell(Seat(0), &about(json!([ships[1].x, ships[1].y]))),
        (Telling::AllInEachSeatsFrames, _) => {
            Seat::all(2).for_each(|seat| report.show_to(seat, &ships))
        }
        _ => {}
    }
    report
}

impl Game for Fog {
    const NAME: &str = "fog";
    const SEATS: RangeInclusive<u16> = 2..=2;
    const RULES_VERSION: u32 = 1;
    const UNDO: Option<UndoRules<Self>> = Some(UndoRules::new());
    type Options = Setup;
    type Scene = Setup;
    type State = Sea;
    type Orders = Orders;
    type View = Vec<Ship>;

    fn setup(&setup: &Setup, _: &[Entrant], dice: &mut Dice) -> Result<(Setup, Sea), Refusal> {
        let ships = [0, 1].map(|id| Ship {
            id,
            x: 2 + 5 * u32::from(id) + dice.below(2),
            y: 4 + dice.below(4),
        });
        Ok((setup, Sea { turn: 0, ships, treasure: dice.below(1000) }))
    }

    fn status(setup: &Setup, sea: &Sea) -> Status {
        match sea.turn {
            TURNS => Status::Over(Outcome::draw("done", 2)),
            turn if setup.allows_undo => Status::Waiting(vec![Seat(turn as u16 % 2)]),
            _ => Status::Waiting(Seat::all(2).collect()),
        }
    }

    fn check(_: &Setup, _: &Sea, _: &Proposal<Orders>) -> Result<(), Refusal> {
        Ok(())
    }

    fn resolve(setup: &Setup, sea: &mut Sea, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        let before = sea.clone();
        sea.turn += 1;
        for ship in sea.ships.iter_mut().filter(|_| !setup.is_anchored) {
            orders_of(moves, Seat(ship.id))
                .into_iter()
                .for_each(|orders| [ship.x, ship.y] = orders.to);
        }
        tell(setup.telling, &before, sea, moves)
    }

    fn view(_: &Setup, sea: &Sea, viewer: Viewer) -> Vec<Ship> {
        sea.ships.into_iter().filter(|&ship| sea.shows(ship, viewer)).collect()
    }

    fn secrets(setup: &Setup, sea: &Sea) -> Vec<Secret> {
        let secret = |ship: Ship| {
            Secret::new("a ship", &ship)
                .known_to(Seat::all(2).filter(|&seat| sea.shows(ship, seat.into())))
        };
        sea.ships.into_iter().filter(|_| setup.lists_secrets).map(secret).collect()
    }

    fn scramble(_: &Setup, sea: &mut Sea, viewer: Viewer, dice: &mut Dice) {
        sea.treasure = dice.below(1000);
        for index in
            (0..2).filter(|&index| !sea.shows(sea.ships[index], viewer)).collect::<Vec<_>>()
        {
            loop {
                (sea.ships[index].x, sea.ships[index].y) = (dice.below(SIZE), dice.below(SIZE));
                if !sea.shows(sea.ships[index], viewer) {
                    break;
                }
            }
        }
    }

    fn bot(_: &Setup, view: &Vec<Ship>, bot: &mut Bot<Orders>) -> Option<Orders> {
        let own = view.iter().find(|ship| ship.id == bot.seat.0)?;
        let to = [own.x, own.y].map(|at| (at + bot.dice.below(7)).saturating_sub(3).min(SIZE - 1));
        Some(Orders { to, at: [(); 2].map(|()| bot.dice.below(SIZE)) })
    }
}

impl Undo for Fog {
    fn may_undo(setup: &Setup, _: &Sea, _: &Sea, _: Seat, _: &Orders) -> bool {
        setup.allows_undo
    }
}

/// With ships that sail, and with ships that do not.
fn trials(telling: Telling, lists_secrets: bool) -> [Result<(), testkit::Finding>; 2] {
    [false, true].map(|is_anchored| {
        Trial::<Fog>::new()
            .options(&Setup { telling, is_anchored, lists_secrets, allows_undo: false })
            .run()
    })
}

#[test]
fn what_a_turn_rightly_reveals_is_no_leak() {
    use Telling::*;
    for telling in [
        Nothing,
        HitOrMiss,
        Distance,
        LastSeen,
        Glimpse,
        OnePeek,
        FlareEveryFifthTurn,
        FlareOnAllOnce,
        MarkedFlareEveryTurn,
        OwnFrames,
    ] {
        for result in trials(telling, true) {
            assert!(result.is_ok(), "{telling:?}: {result:?}");
        }
    }
}

#[test]
fn scramble_alone_finds_hidden_positions_in_events_and_frames_of_any_form() {
    use Telling::*;
    for (telling, finding) in [
        (AllInFrames, "a spectator can work out state.ships."),
        (ScaledInFrames, "a spectator can work out state.ships."),
        (GridInFrames, "a spectator can work out state.ships."),
        (AllInEvents, "a spectator can work out state.ships."),
        (OneInWords, "a spectator can work out state.ships.1."),
        (AllEveryThirdTurn, "a spectator can work out state.ships."),
        (AllToOneSeat, "seat 0 can work out state.ships.1."),
        (AllInEachSeatsFrames, "can work out state.ships."),
    ] {
        for result in trials(telling, false) {
            assert!(
                result.as_ref().is_err_and(|found| found.to_string().contains(finding)),
                "{telling:?}: {result:?}"
            );
        }
    }
}

#[test]
fn a_position_stays_hidden_only_if_it_can_change_unseen() {
    let passes = |telling| trials(telling, false).map(|result| result.is_ok());
    assert_eq!(passes(Telling::MuzzleFlash), [true, false]);
    assert_eq!(passes(Telling::AllAtTheStart), [true, false]);
    assert_eq!(passes(Telling::EachMove), [false, true]);
}

#[test]
fn a_strict_trial_allows_only_what_is_marked_or_tells_no_value() {
    use Telling::*;
    let passes = |telling| {
        let setup = Setup { telling, is_anchored: false, lists_secrets: false, allows_undo: false };
        Trial::<Fog>::new().options(&setup).strict().run().is_ok()
    };
    assert_eq!([HitOrMiss, OwnFrames, MarkedFlareEveryTurn].map(passes), [true; 3]);
    assert_eq!([OnePeek, FlareOnAllOnce, MuzzleFlash].map(passes), [false; 3]);
}

#[test]
fn a_listed_secret_that_is_always_sent_to_a_rival_is_no_glimpse() {
    for result in trials(Telling::AllInEachSeatsFrames, true) {
        assert!(result.unwrap_err().to_string().contains("is sent a secret in the frames"));
    }
}

#[test]
fn a_move_that_could_bring_a_ship_into_sight_may_not_be_undone() {
    let setup = Setup {
        telling: Telling::Nothing,
        is_anchored: false,
        lists_secrets: true,
        allows_undo: true,
    };
    let found = Trial::<Fog>::new().options(&setup).run().unwrap_err().to_string();
    assert!(found.contains("may undo a move that told it something hidden"), "{found}");
}

#[test]
fn a_finding_saves_its_match_as_a_replay_that_verifies() {
    let [Err(finding), _] = trials(Telling::AllInFrames, true) else { panic!("no leak was found") };
    let file = finding.replay().unwrap();
    assert!(finding.to_string().ends_with(file.to_str().unwrap()));
    let rules = [Rules::of::<Fog>()];
    let mut verifier = Verifier::new(&rules);
    std::fs::read_to_string(file).unwrap().lines().for_each(|line| verifier.feed(line).unwrap());
    assert_eq!(verifier.finish().unwrap().turns, TURNS);
}
