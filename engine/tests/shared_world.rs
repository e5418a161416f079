//! Runs a small game with a shared world through the host.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnpike_engine::{
    host::{Error, LoadedHome, Rules, StoredHome, Versioned},
    *,
};

/// Everyone draws from one well, which gains a bucket each second up to ten.
struct Wells;

#[derive(Clone, Serialize, Deserialize)]
struct Well {
    buckets: u64,
    second: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Chore {
    Draw { buckets: u64 },
    Drink,
}

#[derive(Deserialize, JsonSchema)]
struct Entry {
    #[serde(default)]
    draws: bool,
}

impl Game for Wells {
    const NAME: &str = "wells";
    const SEATS: std::ops::RangeInclusive<u16> = 1..=1;
    const RULES_VERSION: u32 = 2;
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());
    const SHARED_WORLD: Option<SharedWorldRules<Self>> = Some(SharedWorldRules::new());
    type Options = NoOptions;
    type Scene = ();
    type State = ();
    type Orders = u8;
    type View = ();

    fn setup(_: &NoOptions, _: &[Entrant], _: &mut Dice) -> Result<((), ()), Refusal> {
        Ok(((), ()))
    }

    fn status(_: &(), _: &()) -> Status {
        Status::Over(Outcome::by_score("dry", [0]))
    }

    fn check(_: &(), _: &(), _: &Proposal<u8>) -> Result<(), Refusal> {
        Ok(())
    }

    fn resolve(_: &(), _: &mut (), _: &[Move<u8>], _: &mut Dice) -> Report {
        Report::default()
    }

    fn view(_: &(), _: &(), _: Viewer) {}

    /// Version 1 stored only the count of buckets.
    fn upgrade(part: Part, _: u32, stored: Json) -> Json {
        if part == Part::World {
            Json::of(&json!({"buckets": stored, "second": 0}))
        } else {
            stored
        }
    }
}

impl Home for Wells {
    type Home = u64;
    type HomeView = [u64; 2];
    type Deed = Chore;
    type Entry = Entry;
    type Party = ();

    fn found(_: &mut Visit<()>) -> u64 {
        1
    }

    fn look(home: &u64, visit: &Visit<()>) -> [u64; 2] {
        [*home, visit.world::<Self>().buckets]
    }

    fn roster(_: &u64, _: &Visit<()>) -> Vec<Resident> {
        Vec::new()
    }

    fn act(home: &mut u64, chore: Chore, visit: &mut Visit<()>) -> Result<(), Refusal> {
        let Chore::Draw { buckets } = chore else {
            *home = 0;
            return Ok(());
        };
        let well = visit.world_mut::<Self>();
        well.buckets =
            well.buckets.checked_sub(buckets).ok_or(Refusal::new("the well is too low"))?;
        *home += buckets;
        Ok(())
    }

    fn enter(
        _: &mut u64,
        _: &NoOptions,
        entry: Entry,
        visit: &mut Visit<()>,
    ) -> Result<(), Refusal> {
        if entry.draws {
            visit.world_mut::<Self>().buckets = 0;
        }
        Ok(())
    }

    fn settle(_: &mut u64, _: &Ending<Self>, visit: &mut Visit<()>) {
        visit.world_mut::<Self>().buckets /= 2;
    }
}

impl SharedWorld for Wells {
    type World = Well;
    type WorldView = u64;

    fn new_world() -> Well {
        Well { buckets: 10, second: 0 }
    }

    fn advance(well: &mut Well, now_ms: u64) {
        let seconds = (now_ms / 1000).saturating_sub(well.second);
        *well = Well { buckets: (well.buckets + seconds).min(10), second: well.second + seconds };
    }

    fn view_world(well: &Well) -> u64 {
        well.buckets
    }
}

fn versioned(json: Value, rules_version: u32) -> Versioned {
    Versioned { json: Json::of(&json), rules_version }
}

fn visit(world: Option<Versioned>, now_ms: u64) -> LoadedHome {
    let away = vec![(MatchId(Default::default()), versioned(json!(null), 2))];
    let stored = StoredHome { home: None, away, seed: String::new(), changes: 0, world };
    Rules::of::<Wells>().visit(stored, now_ms).unwrap()
}

fn draw(buckets: u64) -> Json {
    Json::of(&json!({"do": "draw", "buckets": buckets}))
}

#[test]
fn a_deed_changes_the_home_and_the_world_together_or_neither() {
    let after = visit(None, 0).act(&draw(4)).unwrap();
    assert_eq!(after.look().unwrap().text(), "[5,6]");
    assert_eq!(after.changed_world().unwrap().text(), r#"{"buckets":6,"second":0}"#);
    assert_eq!(
        visit(None, 0).act(&draw(11)).err(),
        Some(Refusal::new("the well is too low").into())
    );
}

#[test]
fn time_passes_for_every_reader_and_only_a_real_change_is_to_be_stored() {
    let low = || Some(versioned(json!({"buckets": 2, "second": 100}), 2));
    assert_eq!(Rules::of::<Wells>().view_world(low(), 103_000).unwrap().text(), "5");
    for deed in [draw(0), Json::of(&json!({"do": "drink"}))] {
        assert_eq!(visit(low(), 103_000).act(&deed).unwrap().changed_world(), None);
    }
}

#[test]
fn a_match_can_change_the_world_at_its_end_and_not_by_being_joined() {
    let (options, draws) = (Json::empty_object(), Json::of(&json!({"draws": true})));
    assert!(visit(None, 0).enter(&options, &options).is_ok());
    let Err(Error::Fault(fault)) = visit(None, 0).enter(&options, &draws) else { panic!() };
    assert_eq!(fault.to_string(), "`enter` may not change the shared world");

    let end = Rules::of::<Wells>().start_alike(&options, By::Player, 1, "").unwrap().position;
    let settled = visit(None, 0).settle(MatchId(Default::default()), &end, Seat(0), Vec::new());
    assert_eq!(settled.unwrap().world.unwrap().text(), r#"{"buckets":5,"second":0}"#);
}

#[test]
fn a_world_of_older_rules_is_upgraded() {
    assert_eq!(visit(Some(versioned(json!(3), 1)), 0).look().unwrap().text(), "[1,3]");
}
