//! A game's [`Home`] rules, in JSON.

use turnpike_protocol::MatchId;

use super::{Error, Fault, Position, Rules, Versioned, erased::read_back, guarded};
use crate::{
    Away, Dice, Ending, Game, Home, Json, Outcome, Part, Refusal, Resident, Schemas, Seat, Visit,
};

/// What [`Game::HOME`] holds.
pub struct HomeRules<G: Game + ?Sized> {
    pub(super) calls: Calls,
    pub(super) settle: Settle<G>,
    pub(crate) describe: fn(&mut Schemas),
}

type Settle<G> = fn(&<G as Game>::Scene, &<G as Game>::State, Return, &Stay) -> Result<Json, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Calls {
    found: fn(&Stay) -> Result<Json, Fault>,
    look: fn(&Stay) -> Result<Json, Fault>,
    roster: fn(&Stay) -> Result<Vec<Resident>, Fault>,
    act: fn(&Stay, &Json) -> Result<Json, Error>,
    enter: fn(&Stay, &Json, &Json) -> Result<Departure, Error>,
}

impl<H: Home> HomeRules<H> {
    /// The rules that the game's [`Home`] implementation gives.
    pub const fn new() -> Self {
        let calls = Calls {
            found: found::<H>,
            look: |stay| Ok(Json::of(&H::look(&stay.home::<H>()?, &stay.visit::<H>()?))),
            roster: |stay| Ok(H::roster(&stay.home::<H>()?, &stay.visit::<H>()?)),
            act: act::<H>,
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

/// A home as the store has it.
pub struct StoredHome {
    /// Absent until it has been founded.
    pub home: Option<Versioned>,
    pub away: Vec<(MatchId, Versioned)>,
    /// A secret, and the number of changes so far. Together they give its dice.
    pub seed: String,
    pub changes: u32,
}

/// A home at one moment, in today's shape. Each change gives the home to store.
#[derive(Clone)]
pub struct Stay {
    rules: Rules,
    calls: Calls,
    home: Json,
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
}

pub(crate) struct Return<'a> {
    outcome: &'a Outcome,
    seat: Seat,
    party: Away<Json>,
    same_address: Vec<Seat>,
}

impl Rules {
    pub fn has_homes(&self) -> bool {
        self.home.is_some()
    }

    /// Opens a home, or founds it.
    pub fn visit(&self, stored: StoredHome, now_ms: u64) -> Result<Stay, Fault> {
        let calls = self.home.ok_or_else(|| Fault(format!("{} has no homes", self.name())))?;
        let upgraded = |(id, party)| Ok(Away::new(id, self.upgrade(Part::Party, party)?));
        let away = stored.away.into_iter().map(upgraded).collect::<Result<_, Fault>>()?;
        let StoredHome { seed, changes, .. } = stored;
        let mut stay =
            Stay { rules: *self, calls, home: Json::of(&()), away, seed, changes, now_ms };
        stay.home = match stored.home {
            Some(home) => self.upgrade(Part::Home, home)?,
            None => guarded(|| (calls.found)(&stay))?,
        };
        Ok(stay)
    }
}

impl Stay {
    /// The form to store.
    pub fn stored(&self) -> &Json {
        &self.home
    }

    pub fn look(&self) -> Result<Json, Fault> {
        guarded(|| (self.calls.look)(self))
    }

    pub fn roster(&self) -> Result<Vec<Resident>, Fault> {
        guarded(|| (self.calls.roster)(self))
    }

    pub fn act(&self, deed: &Json) -> Result<Self, Error> {
        Ok(Self { home: guarded(|| (self.calls.act)(self, deed))?, ..self.clone() })
    }

    pub fn enter(&self, options: &Json, entry: &Json) -> Result<Departure, Error> {
        guarded(|| (self.calls.enter)(self, options, entry))
    }

    /// Brings back the party that a seat took to a match, which has ended at `position`.
    pub fn settle(
        mut self,
        id: MatchId,
        position: &Position,
        seat: Seat,
        same_address: Vec<Seat>,
    ) -> Result<Json, Fault> {
        let outcome = position.outcome().filter(|_| position.rules().name() == self.rules.name());
        let index = self.away.iter().position(|away| away.match_id == id);
        let (outcome, index) =
            outcome.zip(index).ok_or_else(|| Fault("no party is due from that match".into()))?;
        let party = self.away.remove(index);
        guarded(|| position.board().settle(Return { outcome, seat, party, same_address }, &self))
    }

    fn home<H: Home>(&self) -> Result<H::Home, Fault> {
        read_back("home", &self.home)
    }

    fn visit<H: Home>(&self) -> Result<Visit<H::Party>, Fault> {
        let typed =
            |away: &Away<Json>| Ok(Away::new(away.match_id, read_back("party", &away.party)?));
        let away = self.away.iter().map(typed).collect::<Result<_, Fault>>()?;
        Ok(Visit::new(self.now_ms, away, Dice::new(&self.seed, self.changes, "home")))
    }
}

/// A home that could not be read back would lock its owner out for good.
fn storable<H: Home>(home: &H::Home) -> Result<Json, Fault> {
    let stored = Json::of(home);
    read_back::<H::Home>("home", &stored).map(|_| stored)
}

/// With dice of its own, as the first change may follow before the count of them has risen.
fn found<H: Home>(stay: &Stay) -> Result<Json, Fault> {
    let mut visit = Visit::new(stay.now_ms, Vec::new(), Dice::new(&stay.seed, 0, "found"));
    storable::<H>(&H::found(&mut visit))
}

fn act<H: Home>(stay: &Stay, deed: &Json) -> Result<Json, Error> {
    let mut home = stay.home::<H>()?;
    H::act(&mut home, deed.read().map_err(Refusal::from)?, &mut stay.visit::<H>()?)?;
    Ok(storable::<H>(&home)?)
}

fn enter<H: Home>(stay: &Stay, options: &Json, entry: &Json) -> Result<Departure, Error> {
    let (mut home, options) = (stay.home::<H>()?, read_back("options", options)?);
    let entry = entry.read().map_err(Refusal::from)?;
    let party = H::enter(&mut home, &options, entry, &mut stay.visit::<H>()?)?;
    let stakes = H::stakes(&options, &party);
    Ok(Departure { home: storable::<H>(&home)?, party: Json::of(&party), stakes })
}

fn settle<H: Home>(
    scene: &H::Scene,
    state: &H::State,
    Return { outcome, seat, party: Away { match_id, party }, same_address }: Return,
    stay: &Stay,
) -> Result<Json, Fault> {
    let party = read_back("party", &party)?;
    let mut home = stay.home::<H>()?;
    let ending = Ending {
        same_address,
        ..Ending::new(scene, state, outcome, seat, Away::new(match_id, party))
    };
    H::settle(&mut home, &ending, &mut stay.visit::<H>()?);
    storable::<H>(&home)
}
