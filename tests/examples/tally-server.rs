//! A server of one cheap game, for what the shipped ones cannot show: a panic, and a change of rules.
//! `TALLY_RULES=2` serves the later rules. With `TALLY_TRIAL`, it prints where the test kit has saved a
//! match, whose outcome ranks nobody.

use std::{ops::RangeInclusive, process::ExitCode};

use turnpike_engine::*;
use turnpike_server::Server;

/// Seats add numbers for as many turns as the option says. The later rules keep the sum in tenths.
struct Tally<const VERSION: u32>;

const UNLUCKY: u32 = 13;
/// At this sum, the view of seat 0 panics.
const UNSEEN: u32 = 77;

impl<const VERSION: u32> Game for Tally<VERSION> {
    const NAME: &str = "tally";
    const SEATS: RangeInclusive<u16> = 1..=256;
    const RULES_VERSION: u32 = VERSION;
    const REVEALS_REPLAY: bool = true;
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    type Options = u32;
    /// The number of seats.
    type Scene = u16;
    /// The turns left, and the sum.
    type State = (u32, u32);
    type Orders = u32;
    type View = u32;

    fn setup(
        turns: &u32,
        entrants: &[Entrant],
        _: &mut Dice,
    ) -> Result<(u16, (u32, u32)), Refusal> {
        Ok((entrants.len() as u16, (*turns, 0)))
    }

    fn check_clock(_: &u32, clock: Clock) -> Result<(), Refusal> {
        match clock.min_turn.is_some_and(|length| length.as_secs() == u64::from(UNLUCKY)) {
            true => Err(Refusal::new("an unlucky clock")),
            false => Ok(()),
        }
    }

    fn status(seats: &u16, (turns_left, _): &(u32, u32)) -> Status {
        match turns_left {
            0 => Status::Over(Outcome::new("done", Vec::new())),
            _ => Status::Waiting((0..*seats).map(Seat).collect()),
        }
    }

    fn check(_: &u16, _: &(u32, u32), proposal: &Proposal<u32>) -> Result<(), Refusal> {
        within("orders", proposal.orders, 0..=99).map(drop)
    }

    fn resolve(
        _: &u16,
        (turns_left, sum): &mut (u32, u32),
        moves: &[Move<u32>],
        _: &mut Dice,
    ) -> Report {
        *turns_left -= 1;
        for &number in moves.iter().filter_map(Move::orders) {
            assert_ne!(number, UNLUCKY, "bad luck");
            *sum += number * if VERSION == 1 { 1 } else { 10 };
        }
        Report::default()
    }

    fn view(_: &u16, (_, sum): &(u32, u32), viewer: Viewer) -> u32 {
        assert!(*sum != UNSEEN || viewer != Viewer::Seat(Seat(0)), "no view");
        *sum
    }

    fn upgrade(part: Part, _: u32, stored: Json) -> Json {
        match (part, stored.read::<(u32, u32)>()) {
            (Part::State, Ok((turns_left, sum))) => Json::of(&(turns_left, sum * 10)),
            _ => stored,
        }
    }
}

/// A home is one counter, and the matches that it has come back from.
impl<const VERSION: u32> Home for Tally<VERSION> {
    type Home = (CharacterId, u32);
    type HomeView = ();
    type Deed = ();
    type Entry = Json;
    type Party = CharacterId;

    fn found(visit: &mut Visit<CharacterId>) -> Self::Home {
        (visit.new_character_id(), 0)
    }

    fn look(_: &Self::Home, _: &Visit<CharacterId>) {}

    fn roster(&(id, played): &Self::Home, visit: &Visit<CharacterId>) -> Vec<Resident> {
        vec![Resident::new(id, "Counter").with_record(played, 0).in_match(visit.match_of(|_| true))]
    }

    fn act(_: &mut Self::Home, (): (), _: &mut Visit<CharacterId>) -> Result<(), Refusal> {
        Ok(())
    }

    fn enter(
        home: &mut Self::Home,
        _: &u32,
        _: Json,
        _: &mut Visit<CharacterId>,
    ) -> Result<CharacterId, Refusal> {
        Ok(home.0)
    }

    fn settle((_, played): &mut Self::Home, _: &Ending<Self>, _: &mut Visit<CharacterId>) {
        *played += 1;
    }
}

fn main() -> ExitCode {
    if std::env::var_os("TALLY_TRIAL").is_some() {
        let finding = testkit::Trial::<Tally<1>>::new().options(&3).run().unwrap_err();
        print!("{}", finding.replay().unwrap().display());
        return ExitCode::SUCCESS;
    }
    match std::env::var("TALLY_RULES").as_deref() {
        Ok("2") => Server::new().game::<Tally<2>>().run(),
        _ => Server::new().game::<Tally<1>>().run(),
    }
}
