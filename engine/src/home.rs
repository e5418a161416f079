use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use turnpike_protocol::{CharacterId, MatchId};
use uuid::Builder;

use crate::{
    Dice, Game, Json, Outcome, Refusal, Seat, SharedWorld, Standing, shared_world::AnyWorld,
};

/// A **home** is what an account keeps between matches of a game, such as characters, vehicles and
/// money. Enable it with [`Game::HOME`].
///
/// The server stores a home as opaque JSON, and applies one change to it at a time. It also tracks
/// which parties are [away](Visit::away) in matches, so a home need not mark anything as busy. A
/// party is freed however its match ends.
///
/// As in [`Game`], every method must depend on its arguments alone.
pub trait Home: Game {
    /// The stored form of a home.
    type Home: Serialize + DeserializeOwned;
    /// What the home's owner is shown.
    type HomeView: Serialize + JsonSchema;
    /// An action at home, such as buying something. As JSON it is an object with a `do` field.
    type Deed: DeserializeOwned + JsonSchema;
    /// What a player asks to bring to a match. `{}` must give a default choice.
    type Entry: DeserializeOwned + JsonSchema;
    /// What actually goes to the match. [`Game::setup`] finds it in the [`Entrant`](crate::Entrant).
    type Party: Serialize + DeserializeOwned;

    /// Creates a new player's home.
    fn found(visit: &mut Visit<Self::Party>) -> Self::Home;

    /// The response to `GET /games/{game}/home`.
    fn look(home: &Self::Home, visit: &Visit<Self::Party>) -> Self::HomeView;

    /// The home's characters, for `GET /characters`.
    fn roster(_home: &Self::Home, _visit: &Visit<Self::Party>) -> Vec<Resident> {
        Vec::new()
    }

    /// Performs a deed. After a refusal, all changes to the home are discarded.
    fn act(
        home: &mut Self::Home,
        deed: Self::Deed,
        visit: &mut Visit<Self::Party>,
    ) -> Result<(), Refusal>;

    /// Builds the party for a player who joins a match. Not called for a match with a chosen seed.
    fn enter(
        home: &mut Self::Home,
        options: &Self::Options,
        entry: Self::Entry,
        visit: &mut Visit<Self::Party>,
    ) -> Result<Self::Party, Refusal>;

    /// The entry that clients offer first, such as the player's best car, if that is not `{}`.
    fn suggest(
        _home: &Self::Home,
        _options: &Self::Options,
        _visit: &Visit<Self::Party>,
    ) -> Option<Json> {
        None
    }

    /// A reason not to send this party, such as its wounds. Clients ask the player to confirm.
    fn warning(_options: &Self::Options, _party: &Self::Party) -> Option<String> {
        None
    }

    /// What a party stands to win and lose, in sentences.
    fn stakes(_options: &Self::Options, _party: &Self::Party) -> Vec<String> {
        Vec::new()
    }

    /// Applies a finished match's result to the home, exactly once per party. A match that was
    /// called off or failed changes nothing.
    fn settle(home: &mut Self::Home, ending: &Ending<Self>, visit: &mut Visit<Self::Party>);

    /// What [`settle`](Self::settle) has changed, in sentences for the match's result.
    fn changes(_before: &Self::Home, _after: &Self::Home, _ending: &Ending<Self>) -> Vec<String> {
        Vec::new()
    }
}

const NO_WORLD: &str = "the game has no shared world: set `Game::SHARED_WORLD`";

/// The context in which a home is read or changed.
#[non_exhaustive]
pub struct Visit<P> {
    /// Unix time in milliseconds. It can go backwards if the server's clock is set back.
    pub now_ms: u64,
    /// The parties that are in unfinished matches.
    pub away: Vec<Away<P>>,
    /// These dice repeat until the home changes, so a player cannot retry for a better roll.
    pub dice: Dice,
    pub(crate) world: Option<AnyWorld>,
    pub(crate) may_have_changed_world: bool,
}

impl<P> Visit<P> {
    /// Creates a visit, for a game's own tests.
    pub fn new(now_ms: u64, away: Vec<Away<P>>, dice: Dice) -> Self {
        Self { now_ms, away, dice, world: None, may_have_changed_world: false }
    }

    /// Adds a shared world to a visit, for a game's own tests.
    #[must_use]
    pub fn in_world<G: SharedWorld<Party = P>>(self, world: G::World) -> Self {
        Self { world: Some(Box::new(world)), ..self }
    }

    /// The game's shared world. Panics unless [`Game::SHARED_WORLD`] is set.
    pub fn world<G: SharedWorld<Party = P>>(&self) -> &G::World {
        self.world.as_ref().and_then(|world| world.downcast_ref()).expect(NO_WORLD)
    }

    /// The shared world, for [`Home::act`] and [`Home::settle`] to change. Calling this in any other method
    /// is a fault, as a player could undo `enter` by leaving the waiting room.
    pub fn world_mut<G: SharedWorld<Party = P>>(&mut self) -> &mut G::World {
        self.may_have_changed_world = true;
        self.world.as_mut().and_then(|world| world.downcast_mut()).expect(NO_WORLD)
    }

    /// The match of the first away party that satisfies the predicate.
    pub fn match_of(&self, is_it: impl Fn(&P) -> bool) -> Option<MatchId> {
        self.away.iter().find(|away| is_it(&away.party)).map(|away| away.match_id)
    }

    /// Generates a character id from the dice.
    pub fn new_character_id(&mut self) -> CharacterId {
        let bytes = std::array::from_fn(|_| self.dice.below(256) as u8);
        CharacterId(Builder::from_random_bytes(bytes).into_uuid())
    }
}

/// A party that is in an unfinished match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Away<P> {
    /// The match that the party is in.
    pub match_id: MatchId,
    /// The party as it was when it left home.
    pub party: P,
}

impl<P> Away<P> {
    /// Creates an away party, for a game's own tests.
    pub fn new(match_id: MatchId, party: P) -> Self {
        Self { match_id, party }
    }
}

/// How a match ended, and which party is returning from it.
#[non_exhaustive]
pub struct Ending<'a, H: Home + ?Sized> {
    /// The match's scene.
    pub scene: &'a H::Scene,
    /// The match's final state.
    pub state: &'a H::State,
    /// How it ended.
    pub outcome: &'a Outcome,
    /// The seat that the party had.
    pub seat: Seat,
    /// The match.
    pub match_id: MatchId,
    /// The party as it was when it left home.
    pub party: H::Party,
    /// Other seats played from the same IP address as this one. They may be the same person's.
    pub same_address: Vec<Seat>,
}

impl<'a, H: Home> Ending<'a, H> {
    /// Creates an ending, for a game's own tests.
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
    /// The name that players see.
    pub name: String,
    /// How many matches the character has returned from.
    pub matches_played: u32,
    /// How many of those matches it won.
    pub matches_won: u32,
    /// The unfinished match that it is in.
    pub in_match: Option<MatchId>,
}

impl Resident {
    /// Creates a character that has played no matches.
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
