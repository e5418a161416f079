use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use turnpike_protocol::{CharacterId, MatchId};
use uuid::Builder;

use crate::{Dice, Game, Outcome, Refusal, Seat, Standing};

/// The rules of what outlives a match: each account's characters, vehicles and money. A game that
/// has them names them in [`Game::HOME`].
///
/// The server stores a home without understanding it, and makes one change to it at a time. It also
/// keeps the list of parties that are [away](Visit::away), so a home need not mark anything as busy,
/// and every kind of ending frees what was entered.
///
/// As in [`Game`], every method must depend on its arguments alone.
pub trait Home: Game {
    /// What is stored.
    type Home: Serialize + DeserializeOwned;
    /// What its owner is shown.
    type HomeView: Serialize + JsonSchema;
    /// Something to do at home: an object with a `do`.
    type Deed: DeserializeOwned + JsonSchema;
    /// Who and what a player asks to bring to a match. `{}` must choose for them.
    type Entry: DeserializeOwned + JsonSchema;
    /// Who and what then goes. [`Game::setup`] finds it in the seat's [`Entrant`](crate::Entrant).
    type Party: Serialize + DeserializeOwned;

    /// A newcomer's home.
    fn found(visit: &mut Visit<Self::Party>) -> Self::Home;

    /// The answer to `GET /games/{game}/home`.
    fn look(home: &Self::Home, visit: &Visit<Self::Party>) -> Self::HomeView;

    /// Its characters, for `GET /characters`.
    fn roster(home: &Self::Home, visit: &Visit<Self::Party>) -> Vec<Resident>;

    /// After a refusal, nothing that was changed is kept.
    fn act(
        home: &mut Self::Home,
        deed: Self::Deed,
        visit: &mut Visit<Self::Party>,
    ) -> Result<(), Refusal>;

    /// Makes up a party. It is not asked for a match with a chosen seed.
    fn enter(
        home: &mut Self::Home,
        options: &Self::Options,
        entry: Self::Entry,
        visit: &mut Visit<Self::Party>,
    ) -> Result<Self::Party, Refusal>;

    /// What a party stands to win and lose, in sentences.
    fn stakes(_options: &Self::Options, _party: &Self::Party) -> Vec<String> {
        Vec::new()
    }

    /// Brings a party back, exactly once, from a match that was played to an end. One that was
    /// called off or failed changes nothing.
    fn settle(home: &mut Self::Home, ending: &Ending<Self>, visit: &mut Visit<Self::Party>);
}

/// The circumstances in which a home is looked at or changed.
#[non_exhaustive]
pub struct Visit<P> {
    /// Milliseconds since 1970. A clock that is set back makes it less than last time.
    pub now_ms: u64,
    /// The parties that are in unfinished matches.
    pub away: Vec<Away<P>>,
    /// The same until the home has changed, so trying again gains nothing.
    pub dice: Dice,
}

impl<P> Visit<P> {
    /// It is for a game's own tests.
    pub fn new(now_ms: u64, away: Vec<Away<P>>, dice: Dice) -> Self {
        Self { now_ms, away, dice }
    }

    /// The match of the party that passes a test.
    pub fn match_of(&self, is_it: impl Fn(&P) -> bool) -> Option<MatchId> {
        self.away.iter().find(|away| is_it(&away.party)).map(|away| away.match_id)
    }

    /// A new id, from the dice.
    pub fn new_character_id(&mut self) -> CharacterId {
        let bytes = std::array::from_fn(|_| self.dice.below(256) as u8);
        CharacterId(Builder::from_random_bytes(bytes).into_uuid())
    }
}

/// A party that is in an unfinished match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Away<P> {
    /// Where it is.
    pub match_id: MatchId,
    /// As it set out.
    pub party: P,
}

impl<P> Away<P> {
    /// It is for a game's own tests.
    pub fn new(match_id: MatchId, party: P) -> Self {
        Self { match_id, party }
    }
}

/// How a match ended, and who is coming home from it.
#[non_exhaustive]
pub struct Ending<'a, H: Home + ?Sized> {
    /// The match's scene.
    pub scene: &'a H::Scene,
    /// Its last state.
    pub state: &'a H::State,
    /// How it ended.
    pub outcome: &'a Outcome,
    /// The seat that the party had.
    pub seat: Seat,
    /// The match.
    pub match_id: MatchId,
    /// As it set out.
    pub party: H::Party,
    /// The other seats that were played from this one's address, and so may be second accounts.
    pub same_address: Vec<Seat>,
}

impl<'a, H: Home> Ending<'a, H> {
    /// It is for a game's own tests.
    pub fn new(
        scene: &'a H::Scene,
        state: &'a H::State,
        outcome: &'a Outcome,
        seat: Seat,
        Away { match_id, party }: Away<H::Party>,
    ) -> Self {
        Self { scene, state, outcome, seat, match_id, party, same_address: Vec::new() }
    }

    /// How the seat ranked.
    pub fn standing(&self) -> Option<Standing> {
        self.outcome.standings.iter().copied().find(|standing| standing.seat == self.seat)
    }
}

/// A character on a home's roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resident {
    /// From [`Visit::new_character_id`].
    pub id: CharacterId,
    /// As players see it.
    pub name: String,
    /// Matches that it has come back from.
    pub matches_played: u32,
    /// Those of them that it won.
    pub matches_won: u32,
    /// The unfinished match that it is in.
    pub in_match: Option<MatchId>,
}

impl Resident {
    /// One who has played no match.
    pub fn new(id: CharacterId, name: impl Into<String>) -> Self {
        Self { id, name: name.into(), matches_played: 0, matches_won: 0, in_match: None }
    }

    /// Sets the matches played and won.
    #[must_use]
    pub fn with_record(self, matches_played: u32, matches_won: u32) -> Self {
        Self { matches_played, matches_won, ..self }
    }

    /// Sets the match that it is in.
    #[must_use]
    pub fn in_match(self, in_match: Option<MatchId>) -> Self {
        Self { in_match, ..self }
    }
}
