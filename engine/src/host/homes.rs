//! A game's [`Home`] and [`SharedWorld`](crate::SharedWorld) rules, with their types erased to JSON.

use turnpike_protocol::MatchId;

use super::{Error, Fault, Position, Rules, Versioned, catch_panic, erased::read_back};
use crate::{
    Away, Dice, Ending, Game, Home, Json, Outcome, Part, Refusal, Resident, Schemas, Seat, Visit,
};

/// The value of [`Game::HOME`].
pub struct HomeRules<G: Game + ?Sized> {
    pub(super) calls: HomeCalls,
    pub(super) settle: Settle<G>,
    pub(crate) describe: fn(&mut Schemas),
}

type Settle<G> =
    fn(&<G as Game>::Scene, &<G as Game>::State, Returning, &LoadedHome) -> Result<Settled, Fault>;

#[derive(Clone, Copy)]
pub(super) struct HomeCalls {
    found: fn(&LoadedHome) -> Result<Json, Fault>,
    look: fn(&LoadedHome) -> Result<Json, Fault>,
    reread: fn(&LoadedHome) -> Result<Json, Fault>,
    roster: fn(&LoadedHome) -> Result<Vec<Resident>, Fault>,
    act: fn(&LoadedHome, &Json) -> Result<LoadedHome, Error>,
    suggest: fn(&LoadedHome, &Json) -> Result<Option<Json>, Fault>,
    enter: fn(&LoadedHome, &Json, &Json) -> Result<Departure, Error>,
}

impl<H: Home> HomeRules<H> {
    /// Uses the game's [`Home`] implementation.
    pub const fn new() -> Self {
        let calls = HomeCalls {
            found: found::<H>,
            look: |loaded| Ok(Json::of(&H::look(&loaded.home::<H>()?, &loaded.visit::<H>()?))),
            reread: |loaded| Ok(Json::of(&loaded.home::<H>()?)),
            roster: |loaded| Ok(H::roster(&loaded.home::<H>()?, &loaded.visit::<H>()?)),
            act: act::<H>,
            suggest: |loaded, options| {
                let options = read_back("options", options)?;
                Ok(H::suggest(&loaded.home::<H>()?, &options, &loaded.visit::<H>()?))
            },
            enter: enter::<H>,
        };
        let describe = |schemas: &mut Schemas| {
            schemas
                .sends::<H::HomeView>("home")
                .takes::<H::Deed>("deed")
                .takes::<H::Entry>("entry");
        };
        Self { calls, settle: settle::<H>, describe }
    }
}

impl<H: Home> Default for HomeRules<H> {
    fn default() -> Self {
        Self::new()
    }
}

/// A home as it is stored in the database.
pub struct StoredHome {
    /// `None` if the account has no home yet.
    pub home: Option<Versioned>,
    pub away: Vec<(MatchId, Versioned)>,
    /// The secret `seed` and the number of `changes` so far together determine the home's dice.
    pub seed: String,
    pub changes: u32,
    /// The game's shared world, if it has one that a player has changed.
    pub world: Option<Versioned>,
}

/// A loaded home, upgraded to the current rules. Each change returns the new home to store.
#[derive(Clone)]
pub struct LoadedHome {
    rules: Rules,
    calls: HomeCalls,
    home: Json,
    /// The shared world as it was loaded, and what a deed has made of it.
    world: Option<Json>,
    changed_world: Option<Json>,
    away: Vec<Away<Json>>,
    seed: String,
    changes: u32,
    now_ms: u64,
}

/// A party that is leaving home.
pub struct Departure {
    pub home: Json,
    pub party: Json,
    pub stakes: Vec<String>,
    pub warning: Option<String>,
}

/// A home after a match's result has been applied to it.
pub struct Settled {
    pub home: Json,
    /// The shared world, if the result has changed it.
    pub world: Option<Json>,
    /// What changed in the home, in sentences.
    pub changes: Vec<String>,
}

pub(crate) struct Returning<'a> {
    outcome: &'a Outcome,
    seat: Seat,
    party: Away<Json>,
    same_address: Vec<Seat>,
}

impl Rules {
    pub fn has_homes(&self) -> bool {
        self.home.is_some()
    }

    pub fn has_a_shared_world(&self) -> bool {
        self.world.is_some()
    }

    /// What anyone is shown of the shared world.
    pub fn view_world(&self, stored: Option<Versioned>, now_ms: u64) -> Result<Json, Fault> {
        let none = || Fault(format!("{} has no shared world", self.name()));
        let (calls, world) = self.world.zip(self.load_world(stored, now_ms)?).ok_or_else(none)?;
        self.call(|| (calls.view)(&world))
    }

    fn load_world(&self, stored: Option<Versioned>, now_ms: u64) -> Result<Option<Json>, Fault> {
        let Some(calls) = self.world else { return Ok(None) };
        let stored = stored.map(|world| self.upgrade(Part::World, world)).transpose()?;
        self.call(|| (calls.advanced)(stored.as_ref(), now_ms)).map(Some)
    }

    /// Loads a home, or creates one if the account has none.
    pub fn visit(&self, stored: StoredHome, now_ms: u64) -> Result<LoadedHome, Fault> {
        let calls = self.home.ok_or_else(|| Fault(format!("{} has no homes", self.name())))?;
        let upgraded = |(id, party)| Ok(Away::new(id, self.upgrade(Part::Party, party)?));
        let away = stored.away.into_iter().map(upgraded).collect::<Result<_, Fault>>()?;
        let StoredHome { seed, changes, .. } = stored;
        let mut loaded = LoadedHome {
            rules: *self,
            calls,
            home: Json::of(&()),
            world: self.load_world(stored.world, now_ms)?,
            changed_world: None,
            away,
            seed,
            changes,
            now_ms,
        };
        loaded.home = match stored.home {
            Some(home) => self.upgrade(Part::Home, home)?,
            None => self.call(|| (calls.found)(&loaded))?,
        };
        Ok(loaded)
    }
}

impl LoadedHome {
    /// The home as JSON to store.
    pub fn stored(&self) -> &Json {
        &self.home
    }

    /// The shared world to store with it, if a deed has changed that.
    pub fn changed_world(&self) -> Option<&Json> {
        self.changed_world.as_ref()
    }

    pub fn look(&self) -> Result<Json, Fault> {
        self.rules.call(|| (self.calls.look)(self))
    }

    /// The home as the game would store it, after reading it.
    pub fn reread(&self) -> Result<Json, Fault> {
        self.rules.call(|| (self.calls.reread)(self))
    }

    pub fn roster(&self) -> Result<Vec<Resident>, Fault> {
        self.rules.call(|| (self.calls.roster)(self))
    }

    pub fn act(&self, deed: &Json) -> Result<Self, Error> {
        self.rules.call(|| (self.calls.act)(self, deed))
    }

    /// The home after a change that the server's own code makes.
    pub fn changed_by<H: Home>(
        &self,
        change: &impl Fn(&mut H::Home) -> Result<(), Refusal>,
    ) -> Result<Json, Error> {
        self.rules.call(|| {
            let mut home = self.home::<H>()?;
            change(&mut home)?;
            Ok(storable::<H>(&home)?)
        })
    }

    pub fn suggest(&self, options: &Json) -> Result<Option<Json>, Fault> {
        self.rules.call(|| (self.calls.suggest)(self, options))
    }

    pub fn enter(&self, options: &Json, entry: &Json) -> Result<Departure, Error> {
        self.rules.call(|| (self.calls.enter)(self, options, entry))
    }

    /// Applies the result of a match that ended at `position`.
    pub fn settle(
        mut self,
        id: MatchId,
        position: &Position,
        seat: Seat,
        same_address: Vec<Seat>,
    ) -> Result<Settled, Fault> {
        let outcome = position.outcome().filter(|_| position.rules().name() == self.rules.name());
        let index = self.away.iter().position(|away| away.match_id == id);
        let (outcome, index) =
            outcome.zip(index).ok_or_else(|| Fault("no party is due from that match".into()))?;
        let party = self.away.remove(index);
        self.rules.call(|| {
            position.erased().settle(Returning { outcome, seat, party, same_address }, &self)
        })
    }

    pub fn home<H: Home>(&self) -> Result<H::Home, Fault> {
        read_back("home", &self.home)
    }

    fn visit<H: Home>(&self) -> Result<Visit<H::Party>, Fault> {
        let typed =
            |away: &Away<Json>| Ok(Away::new(away.match_id, read_back("party", &away.party)?));
        let away = self.away.iter().map(typed).collect::<Result<_, Fault>>()?;
        let mut visit = Visit::new(self.now_ms, away, Dice::new(&self.seed, self.changes, "home"));
        let world = self.rules.world.zip(self.changed_world.as_ref().or(self.world.as_ref()));
        visit.world = world.map(|(calls, json)| (calls.load)(json)).transpose()?;
        Ok(visit)
    }

    /// The shared world after a visit, if it differs from the one that was loaded. It must read back,
    /// or it would lock every player out.
    fn world_after<P>(&self, visit: &Visit<P>) -> Result<Option<Json>, Fault> {
        let world = visit.world.as_ref().filter(|_| visit.may_have_changed_world);
        let Some((calls, world)) = self.rules.world.zip(world) else { return Ok(None) };
        let json = (calls.save)(world);
        match self.world.as_ref() == Some(&json) {
            true => Ok(None),
            false => (calls.load)(&json).map(|_| Some(json)),
        }
    }
}

fn check_world_is_unchanged<P>(visit: &Visit<P>, method: &str) -> Result<(), Fault> {
    match visit.may_have_changed_world {
        true => Err(Fault(format!("`{method}` may not change the shared world"))),
        false => Ok(()),
    }
}

/// Checks that a home can be read back. One that cannot would lock its owner out permanently.
fn storable<H: Home>(home: &H::Home) -> Result<Json, Fault> {
    let stored = Json::of(home);
    read_back::<H::Home>("home", &stored).map(|_| stored)
}

/// Uses separate dice, because the first change may also run with `changes` at 0.
fn found<H: Home>(loaded: &LoadedHome) -> Result<Json, Fault> {
    let mut visit = loaded.visit::<H>()?;
    visit.dice = Dice::new(&loaded.seed, 0, "found");
    let home = H::found(&mut visit);
    check_world_is_unchanged(&visit, "found")?;
    storable::<H>(&home)
}

fn act<H: Home>(loaded: &LoadedHome, deed: &Json) -> Result<LoadedHome, Error> {
    let (mut home, mut visit) = (loaded.home::<H>()?, loaded.visit::<H>()?);
    H::act(&mut home, deed.read().map_err(Refusal::from)?, &mut visit)?;
    let (home, changed_world) = (storable::<H>(&home)?, loaded.world_after(&visit)?);
    Ok(LoadedHome { home, changed_world, ..loaded.clone() })
}

fn enter<H: Home>(loaded: &LoadedHome, options: &Json, entry: &Json) -> Result<Departure, Error> {
    let (mut home, options) = (loaded.home::<H>()?, read_back("options", options)?);
    let (entry, mut visit) = (entry.read().map_err(Refusal::from)?, loaded.visit::<H>()?);
    // A player can see what an entry would draw without making it, so deeds must not share these dice.
    visit.dice = Dice::new(&loaded.seed, loaded.changes, "entry");
    let party = H::enter(&mut home, &options, entry, &mut visit)?;
    check_world_is_unchanged(&visit, "enter")?;
    let (stakes, warning) = (H::stakes(&options, &party), H::warning(&options, &party));
    Ok(Departure { home: storable::<H>(&home)?, party: Json::of(&party), stakes, warning })
}

fn settle<H: Home>(
    scene: &H::Scene,
    state: &H::State,
    Returning { outcome, seat, party: Away { match_id, party }, same_address }: Returning,
    loaded: &LoadedHome,
) -> Result<Settled, Fault> {
    let party = read_back("party", &party)?;
    let mut home = loaded.home::<H>()?;
    let ending = Ending { scene, state, outcome, seat, match_id, party, same_address };
    let mut visit = loaded.visit::<H>()?;
    H::settle(&mut home, &ending, &mut visit);
    let before = loaded.home::<H>()?;
    // A fault in the wording must not cost the player the match's result.
    let changes = catch_panic::<_, Fault>(|| Ok(H::changes(&before, &home, &ending)));
    let (home, world) = (storable::<H>(&home)?, loaded.world_after(&visit)?);
    Ok(Settled { home, world, changes: changes.unwrap_or_default() })
}
