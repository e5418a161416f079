//! Programs that follow the docs of 0.1.0 have to keep compiling. The files under `stored` are that
//! release's tutorial and client example, and are never edited.
#![expect(unreachable_pub, dead_code, reason = "these programs are compiled, and not all run")]

#[rustfmt::skip]
#[path = "../stored/0.1.0/programs/tutorial_lib.rs"]
mod heist;

mod tutorial_server {
    use crate::heist;
    include!("../stored/0.1.0/programs/tutorial_main.rs");
}

mod client {
    include!("../stored/0.1.0/programs/client.rs");
}

/// A game with every item that the release's `docs/games.md` names, but for the five that CHANGELOG.md moves.
mod whole_trait {
    use std::{ops::RangeInclusive, time::Duration};

    use turnpike_engine::*;

    struct Count;

    impl Game for Count {
        const NAME: &str = "count";
        const SEATS: RangeInclusive<u16> = 2..=3;
        const RULES_VERSION: u32 = 1;
        const REVEALS_REPLAY: bool = true;
        const TAKES_ORDERS_OUT_OF_TURN: bool = true;
        const RANKS_RESIGNED_LAST: bool = true;
        const TURNS_MAX: u32 = 50;
        const IS_COOPERATIVE: bool = false;
        const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
        type Options = NoOptions;
        type Scene = usize;
        type State = u32;
        type Orders = u32;
        type View = u32;

        fn setup(_: &NoOptions, all: &[Entrant], _: &mut Dice) -> Result<(usize, u32), Refusal> {
            Ok((all.len(), 0))
        }

        fn status(seats: &usize, count: &u32) -> Status {
            match count {
                0..3 => Status::Waiting(Seat::all(*seats).collect()),
                3..6 => Status::OnClock(Seat::all(*seats).collect()),
                _ => Status::Over(Outcome::by_score("counted", 0..*seats)),
            }
        }

        fn check(_: &usize, _: &u32, proposal: &Proposal<u32>) -> Result<(), Refusal> {
            within("orders", proposal.orders, 0..=9).map(drop)
        }

        fn resolve(_: &usize, count: &mut u32, _: &[Move<u32>], _: &mut Dice) -> Report {
            *count += 1;
            Report::default()
        }

        fn view(_: &usize, count: &u32, _: Viewer) -> u32 {
            *count
        }

        fn bot(_: &usize, _: &u32, _: &mut Bot<u32>) -> Option<u32> {
            Some(1)
        }

        fn turn_time(_: &usize, _: &u32) -> Duration {
            Duration::from_secs(1)
        }

        fn secrets(_: &usize, _: &u32) -> Vec<Secret> {
            Vec::new()
        }

        fn scramble(_: &usize, _: &mut u32, _: Viewer, _: &mut Dice) {}

        fn describe(schemas: &mut Schemas) {
            schemas.sends::<u32>("frames");
        }

        fn team(_: &usize, _: &u32, seat: Seat) -> u16 {
            seat.0
        }

        fn is_ranked(_: &usize) -> bool {
            true
        }

        fn feats(_: &usize, count: &u32) -> Vec<Feat> {
            vec![Feat::most(Seat(0), "count", *count, "turns")]
        }

        fn standings(seats: &usize, _: &u32) -> Option<Vec<Standing>> {
            Some(Standing::by_score(0..*seats))
        }

        fn shares(_: &usize, _: &u32, _: Seat, _: Seat) -> bool {
            false
        }

        fn merge(_: &usize, _: &u32, arrival: Arrival<u32>) -> Option<u32> {
            Some(arrival.orders)
        }

        fn upgrade(_: Part, _: u32, stored: Json) -> Json {
            stored
        }
    }

    impl Home for Count {
        type Home = u32;
        type HomeView = u32;
        type Deed = u32;
        type Entry = NoOptions;
        type Party = ();

        fn found(_: &mut Visit<()>) -> u32 {
            0
        }

        fn look(home: &u32, _: &Visit<()>) -> u32 {
            *home
        }

        fn roster(_: &u32, _: &Visit<()>) -> Vec<Resident> {
            Vec::new()
        }

        fn act(home: &mut u32, deed: u32, _: &mut Visit<()>) -> Result<(), Refusal> {
            *home = deed;
            Ok(())
        }

        fn enter(
            _: &mut u32,
            _: &NoOptions,
            _: NoOptions,
            _: &mut Visit<()>,
        ) -> Result<(), Refusal> {
            Ok(())
        }

        fn settle(home: &mut u32, _: &Ending<Self>, _: &mut Visit<()>) {
            *home += 1;
        }
    }

    #[test]
    fn it_passes_the_test_kit_and_its_methods_can_be_called() {
        testkit::Trial::<Count>::new().seats([2]).matches(1).run().unwrap();
        let (mut dice, mut count) = (Dice::new("seed", 0, ""), 0);
        let entrant = Entrant::builder().seat(Seat(0)).by(By::Player).name("Ann").build();
        assert_eq!(Count::setup(&NoOptions {}, &[entrant], &mut dice), Ok((1, 0)));
        assert!(Count::check(&1, &0, &Proposal::new(Seat(0), 10)).is_err());
        let moves = [Move::new(Seat(0), Action::Orders(1))];
        let report = Count::resolve(&1, &mut count, &moves, &mut dice);
        assert_eq!((count, report.events_for(Viewer::Spectator).len()), (1, 0));
    }
}
