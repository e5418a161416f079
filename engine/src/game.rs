use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    By, ChoiceRules, ClockRules, Dice, Entrant, Feat, HomeRules, InstantOrderRules, Json,
    NarrationRules, Outcome, PartyRules, PresentationRules, PreviewRules, QuestionRules, Report,
    Schemas, Seat, Secret, SharedWorldRules, Standing, UndoRules,
};

pub(crate) const DEFAULT_TURNS_MAX: u32 = 100_000;

/// The rules of a game. The server supplies the lobby, deadlines, storage and replays.
///
/// A **turn** is one round of waiting for some seats and then [resolving](Self::resolve) their
/// orders. What a player thinks of as one move may take several turns.
///
/// Every method must depend on its arguments alone: no clock, no `HashMap` order, no platform
/// trigonometry, and no unbounded loop. [`testkit::check`](crate::testkit::check) tests for this.
///
/// ```
/// use std::ops::RangeInclusive;
///
/// use schemars::JsonSchema;
/// use serde::{Deserialize, Serialize};
/// use turnpike_engine::*;
///
/// /// Players take turns removing one to three sticks. Whoever takes the last wins.
/// struct Nim;
///
/// #[derive(Clone, Serialize, Deserialize, JsonSchema)]
/// struct Heap {
///     sticks: u32,
///     mover: Seat,
/// }
///
/// impl Game for Nim {
///     const NAME: &str = "nim";
///     const SEATS: RangeInclusive<u16> = 2..=2;
///     const RULES_VERSION: u32 = 1;
///     const REVEALS_REPLAY: bool = true;
///     type Options = NoOptions;
///     type Scene = ();
///     type State = Heap;
///     type Orders = u32;
///     type View = Heap;
///
///     fn setup(_: &NoOptions, _: &[Entrant], _: &mut Dice) -> Result<((), Heap), Refusal> {
///         Ok(((), Heap { sticks: 10, mover: Seat(0) }))
///     }
///
///     fn status(_: &(), heap: &Heap) -> Status {
///         match heap.sticks {
///             0 => Status::Over(Outcome::by_score("empty", Seat::all(2).map(|seat| seat != heap.mover))),
///             _ => Status::Waiting(vec![heap.mover]),
///         }
///     }
///
///     fn check(_: &(), heap: &Heap, take: &Proposal<u32>) -> Result<(), Refusal> {
///         within("sticks", take.orders, 1..=heap.sticks.min(3)).map(drop)
///     }
///
///     fn resolve(_: &(), heap: &mut Heap, moves: &[Move<u32>], _: &mut Dice) -> Report {
///         heap.sticks -= orders_of(moves, heap.mover).unwrap_or(&1);
///         heap.mover = Seat(1 - heap.mover.0);
///         Report::default()
///     }
///
///     fn view(_: &(), heap: &Heap, _: Viewer) -> Heap {
///         heap.clone()
///     }
/// }
///
/// testkit::check::<Nim>();
/// ```
pub trait Game: 'static {
    /// The game's name in `POST /matches`: lowercase letters, digits, `-` and `_`.
    const NAME: &str;
    /// How many seats a match may have, counting the bots. A server allows 256 at most.
    const SEATS: RangeInclusive<u16>;
    /// Increase this whenever the same seed and orders would give a different result.
    const RULES_VERSION: u32;
    /// Whether a finished replay shows the seed, the orders and every secret, so anyone can verify
    /// it. If false, it shows the spectator's view plus the reader's own events, and only the
    /// server's host can export the full replay. Changing this also affects old matches.
    const REVEALS_REPLAY: bool = false;
    /// Whether a seat may send orders even when the turn is not waiting for it. Such orders count
    /// if they arrive before the turn closes.
    const TAKES_ORDERS_OUT_OF_TURN: bool = false;
    /// Whether the server ranks resigned seats last in every outcome, and takes their wins away. A
    /// game that turns this off must track each [`Action::Resign`] itself.
    const RANKS_RESIGNED_LAST: bool = true;
    /// A match that is not over after this many turns, by default 100,000, ends as
    /// [`Outcome::MAX_TURNS`] with the game's [`standings`](Self::standings).
    const TURNS_MAX: u32 = DEFAULT_TURNS_MAX;
    /// Whether the seats always win or lose together. A cooperative game has no ratings.
    const IS_COOPERATIVE: bool = false;
    /// Whether [`view`](Self::view) gives every viewer the same. It is then made once for each turn,
    /// for a spectator, and everyone is sent that.
    const HAS_ONE_VIEW: bool = false;
    /// Whether no orders can make a turn much slower than the turns before it. While a match's turns
    /// are quick and no bot has to think, the server then plays them on the thread that serves the
    /// sockets, which costs less. A slow turn there would delay other matches.
    const HAS_BOUNDED_TURNS: bool = false;
    /// `Some(ClockRules::new())` in a game that implements [`Clocks`](crate::Clocks).
    const CLOCKS: Option<ClockRules<Self>> = None;
    /// `Some(InstantOrderRules::new())` in a game that implements [`InstantOrders`](crate::InstantOrders).
    const INSTANT_ORDERS: Option<InstantOrderRules<Self>> = None;
    /// `Some(UndoRules::new())` in a game that implements [`Undo`](crate::Undo).
    const UNDO: Option<UndoRules<Self>> = None;
    /// `Some(HomeRules::new())` in a game that implements [`Home`](crate::Home).
    const HOME: Option<HomeRules<Self>> = None;
    /// `Some(SharedWorldRules::new())` in a game that implements [`SharedWorld`](crate::SharedWorld).
    const SHARED_WORLD: Option<SharedWorldRules<Self>> = None;
    /// `Some(PreviewRules::new())` in a game that implements [`Previews`](crate::Previews).
    const PREVIEWS: Option<PreviewRules<Self>> = None;
    /// `Some(QuestionRules::new())` in a game that implements [`Questions`](crate::Questions).
    const QUESTIONS: Option<QuestionRules<Self>> = None;
    /// `Some(PartyRules::new())` in a game that implements [`Parties`](crate::Parties).
    const PARTIES: Option<PartyRules<Self>> = None;
    /// `Some(NarrationRules::new())` in a game that implements [`Narration`](crate::Narration).
    const NARRATION: Option<NarrationRules<Self>> = None;
    /// `Some(ChoiceRules::new())` in a game that implements [`Choices`](crate::Choices).
    const CHOICES: Option<ChoiceRules<Self>> = None;
    /// `Some(PresentationRules::new())` in a game that implements [`Presentation`](crate::Presentation).
    const PRESENTATION: Option<PresentationRules<Self>> = None;

    /// The public settings that the match's creator chooses, or [`NoOptions`]. `{}` must give the
    /// defaults, so add `#[serde(default, deny_unknown_fields)]`. Copy any option that later turns
    /// need into the scene.
    type Options: Serialize + DeserializeOwned + JsonSchema;
    /// The data that never changes during a match, or `()`. It is stored once, and sent to everyone.
    type Scene: Serialize + DeserializeOwned + JsonSchema + Send + Sync;
    /// The data that changes each turn. Clients see it only through [`view`](Self::view).
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// What a seat sends in one turn. As JSON it may be anything but `null`.
    type Orders: Serialize + DeserializeOwned + JsonSchema;
    /// What a seat or a spectator is shown of the state.
    type View: Serialize + JsonSchema;

    /// Builds the scene and the initial state. The server also calls it when a match is created, so
    /// that invalid options are refused early.
    fn setup(
        options: &Self::Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Self::Scene, Self::State), Refusal>;

    /// Refuses turn times that the match's creator chose. If allowed times change the length of a
    /// turn that is [on a clock](Status::OnClock), the match counts for neither ratings nor records.
    fn check_clock(_options: &Self::Options, _clock: Clock) -> Result<(), Refusal> {
        Ok(())
    }

    /// Called when a match starts with only the seats in `kept`, which are renumbered from 0.
    /// Update any per-seat options, such as teams, to match.
    fn keep_seats(_options: &mut Self::Options, _kept: &[Seat]) -> Result<(), Refusal> {
        Ok(())
    }

    /// Which seats the turn waits for, or how the match ended. This is public, so if it is a secret
    /// who can act, wait for every seat that might.
    fn status(scene: &Self::Scene, state: &Self::State) -> Status;

    /// Refuses illegal orders. The player is shown the reason, and may try again.
    fn check(
        scene: &Self::Scene,
        state: &Self::State,
        proposal: &Proposal<Self::Orders>,
    ) -> Result<(), Refusal>;

    /// Plays a turn. The moves are in order of arrival, at most one per seat, and each has passed
    /// [`check`](Self::check). A seat has no move if it missed the deadline, resigned in an earlier
    /// turn or is a bot that gave no orders. The game must advance even then.
    fn resolve(
        scene: &Self::Scene,
        state: &mut Self::State,
        moves: &[Move<Self::Orders>],
        dice: &mut Dice,
    ) -> Report;

    /// Everything that the viewer may know about the state.
    fn view(scene: &Self::Scene, state: &Self::State, viewer: Viewer) -> Self::View;

    /// Lists hidden values, so that [the test kit](crate::testkit) can check that they do not leak.
    /// The server calls this only to refuse the [undo](crate::Undo) of a move that showed one.
    fn secrets(_scene: &Self::Scene, _state: &Self::State) -> Vec<Secret> {
        Vec::new()
    }

    /// Randomises everything that the viewer may not know. [The test kit](crate::testkit) checks that
    /// views, events and frames do not give it away, in any form. The server never calls this.
    fn scramble(_scene: &Self::Scene, _state: &mut Self::State, _viewer: Viewer, _dice: &mut Dice) {
    }

    /// Adds JSON Schemas that the associated types do not cover, such as events and frames.
    fn describe(_schemas: &mut Schemas) {}

    /// The default deadline in a match with several humans, and the length of a turn that is [on a
    /// clock](Status::OnClock). The server clamps it to between 100 ms and 14 days.
    fn turn_time(_scene: &Self::Scene, _state: &Self::State) -> Duration {
        Duration::from_secs(30)
    }

    /// In a turn [on a clock](Status::OnClock), combines a seat's new orders with its earlier ones.
    /// The result goes to [`check`](Self::check), and `None` rejects the new orders as too late. By
    /// default, late orders are rejected and timely ones replace the earlier ones.
    fn merge(
        _scene: &Self::Scene,
        _state: &Self::State,
        arrival: Arrival<Self::Orders>,
    ) -> Option<Self::Orders> {
        (arrival.turns_late == 0).then_some(arrival.orders)
    }

    /// How the seats rank if the match is cut short by resignations or by the turn limit. With `None`,
    /// the default, resigned seats come second, and nobody wins unless [`is_decided`](Self::is_decided).
    fn standings(_scene: &Self::Scene, _state: &Self::State) -> Option<Vec<Standing>> {
        None
    }

    /// Seats with the same team number are rated as one side. By default each seat is its own team.
    fn team(_scene: &Self::Scene, _state: &Self::State, seat: Seat) -> u16 {
        seat.0
    }

    /// Whether the open turn's resignations leave a winner. If so, the turn closes at once, and the
    /// server ends the match even if the game would continue. By default this is true when all
    /// remaining seats are on one team, and a seat from another team is resigning.
    fn is_decided(
        scene: &Self::Scene,
        state: &Self::State,
        resigning: &[Seat],
        staying: &[Seat],
    ) -> bool {
        let team = |seat: &Seat| Self::team(scene, state, *seat);
        staying.first().map(team).is_some_and(|left| {
            staying.iter().all(|seat| team(seat) == left)
                && resigning.iter().any(|seat| team(seat) != left)
        })
    }

    /// Whether a player who sent orders really took part. Nobody gains rating or league points from
    /// beating one who did not.
    fn has_played(_scene: &Self::Scene, _state: &Self::State, _seat: Seat) -> bool {
        true
    }

    /// Whether a match can count for ratings and records. A match on a player's own map should not.
    /// The server already excludes matches with a chosen seed.
    fn is_ranked(_scene: &Self::Scene) -> bool {
        true
    }

    /// The results that may set a record. Called when a ranked match ends.
    fn feats(_scene: &Self::Scene, _state: &Self::State) -> Vec<Feat> {
        Vec::new()
    }

    /// Whether `ally` sees the pending orders of `seat`.
    fn shares(_scene: &Self::Scene, _state: &Self::State, _seat: Seat, _ally: Seat) -> bool {
        false
    }

    /// A bot's orders, based on its seat's view. The bot also stands in for a player who is away.
    /// By default it gives no orders.
    ///
    /// Illegal orders or a panic fail the test kit. The server logs them and continues without orders.
    fn bot(
        _scene: &Self::Scene,
        _view: &Self::View,
        _bot: &mut Bot<Self::Orders>,
    ) -> Option<Self::Orders> {
        None
    }

    /// The orders of a bot that may know more than its seat, such as an ally who knows a puzzle's
    /// solution. By default this makes the seat's view and calls [`bot`](Self::bot).
    fn bot_with_state(
        scene: &Self::Scene,
        state: &Self::State,
        bot: &mut Bot<Self::Orders>,
    ) -> Option<Self::Orders> {
        Self::bot(scene, &Self::view(scene, state, Viewer::Seat(bot.seat)), bot)
    }

    /// Migrates data that was stored under an older rules version to the current format.
    fn upgrade(_part: Part, _rules_version: u32, stored: Json) -> Json {
        stored
    }
}

/// The options type for a game without options. It refuses any field, and names it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoOptions {}

/// The turn times that a match's creator chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The deadline of each turn, in place of [`Game::turn_time`].
    pub turn: Option<Duration>,
    /// The minimum time that each turn stays open.
    pub min_turn: Option<Duration>,
}

/// What a match needs next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The turn closes when these seats are ready. Bots and resigned seats are always ready.
    Waiting(Vec<Seat>),
    /// These seats are asked for orders, but the turn closes after [`Game::turn_time`] regardless.
    OnClock(Vec<Seat>),
    /// The match has ended.
    Over(Outcome),
}

/// Whom a view is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    /// A seat's player or bot.
    Seat(Seat),
    /// Anyone without a seat.
    Spectator,
    /// Someone watching the finished replay of a game that [reveals](Game::REVEALS_REPLAY) it.
    Revealed,
}

impl Viewer {
    /// Every viewer of a match with this many seats.
    pub fn all(seats: usize) -> impl Iterator<Item = Self> {
        Seat::all(seats).map(Self::Seat).chain([Self::Spectator, Self::Revealed])
    }

    /// Whether the viewer may know what a seat knows.
    ///
    /// ```
    /// use turnpike_engine::{Seat, Viewer};
    ///
    /// assert!(Viewer::Seat(Seat(1)).sees(Seat(1)) && Viewer::Revealed.sees(Seat(1)));
    /// assert!(!Viewer::Seat(Seat(0)).sees(Seat(1)) && !Viewer::Spectator.sees(Seat(1)));
    /// ```
    pub fn sees(self, seat: Seat) -> bool {
        self == Self::Seat(seat) || self == Self::Revealed
    }
}

impl From<Seat> for Viewer {
    fn from(seat: Seat) -> Self {
        Self::Seat(seat)
    }
}

impl From<Option<Seat>> for Viewer {
    fn from(seat: Option<Seat>) -> Self {
        seat.map_or(Self::Spectator, Self::Seat)
    }
}

/// Orders that a seat has sent to be checked or previewed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Proposal<O> {
    /// The seat that sent the orders.
    pub seat: Seat,
    /// The proposed orders.
    pub orders: O,
    /// The pending orders of the seat's allies.
    pub drafts: Vec<Draft<O>>,
}

impl<O> Proposal<O> {
    /// Creates a proposal with no allies' drafts, for a game's own tests.
    pub fn new(seat: Seat, orders: O) -> Self {
        Self { seat, orders, drafts: Vec::new() }
    }
}

/// Orders that arrived during a turn [on a clock](Status::OnClock), for [`Game::merge`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Arrival<O> {
    /// The seat that sent the orders.
    pub seat: Seat,
    /// The new orders, not yet checked.
    pub orders: O,
    /// 0 if the orders named the open turn, 1 if they named the turn before, and so on.
    pub turns_late: u32,
    /// What the seat has ordered in the open turn so far.
    pub earlier: Option<O>,
}

impl<O> Arrival<O> {
    /// Creates an arrival, for a game's own tests.
    pub fn new(seat: Seat, orders: O, turns_late: u32, earlier: Option<O>) -> Self {
        Self { seat, orders, turns_late, earlier }
    }
}

/// A bot's inputs, other than its view.
#[non_exhaustive]
pub struct Bot<O> {
    /// The seat that the bot plays.
    pub seat: Seat,
    /// The pending orders of the seat's allies.
    pub drafts: Vec<Draft<O>>,
    /// These dice are independent of the dice that resolve the turn.
    pub dice: Dice,
}

impl<O> Bot<O> {
    /// Creates a bot with no allies' drafts, for a game's own tests.
    pub fn new(seat: Seat, dice: Dice) -> Self {
        Self { seat, drafts: Vec::new(), dice }
    }
}

/// An ally's pending orders.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft<O> {
    /// The ally.
    pub seat: Seat,
    /// The ally's orders, which may still change.
    pub orders: O,
}

impl<O> Draft<O> {
    /// Creates a draft, for a game's own tests.
    pub fn new(seat: Seat, orders: O) -> Self {
        Self { seat, orders }
    }
}

/// What a seat did in a turn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Move<O> {
    /// The seat that moved.
    pub seat: Seat,
    /// Whether a player or a bot made the move. A bot may stand in for an absent player.
    pub by: By,
    /// Orders, or a resignation.
    pub action: Action<O>,
    /// How long the seat took. It is measured only in a game with [`Clocks`](crate::Clocks).
    pub thinking: Duration,
}

impl<O> Move<O> {
    /// Creates a player's move, for a game's own tests.
    pub fn new(seat: Seat, action: Action<O>) -> Self {
        Self { seat, by: By::Player, action, thinking: Duration::ZERO }
    }

    /// The orders, or `None` for a resignation.
    pub fn orders(&self) -> Option<&O> {
        match &self.action {
            Action::Orders(orders) => Some(orders),
            Action::Resign => None,
        }
    }
}

/// What a seat ordered in a turn, if anything.
///
/// ```
/// use turnpike_engine::{Action, Move, Seat, orders_of};
///
/// let moves = [Move::new(Seat(1), Action::Orders("north")), Move::new(Seat(2), Action::Resign)];
/// assert_eq!([0, 1, 2].map(|seat| orders_of(&moves, Seat(seat))), [None, Some(&"north"), None]);
/// ```
pub fn orders_of<O>(moves: &[Move<O>], seat: Seat) -> Option<&O> {
    moves.iter().find(|each| each.seat == seat)?.orders()
}

/// The two things that a seat can do.
#[derive(Debug)]
#[non_exhaustive]
pub enum Action<O> {
    /// Orders that have passed [`Game::check`].
    Orders(O),
    /// Allowed in any turn. It replaces the seat's orders, and the seat takes no further part.
    Resign,
}

/// The kind of stored data that [`Game::upgrade`] is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A [`Game::Scene`].
    Scene,
    /// A [`Game::State`].
    State,
    /// The orders of the turn that was open.
    Orders,
    /// A [`Home::Home`](crate::Home::Home).
    Home,
    /// A [`SharedWorld::World`](crate::SharedWorld::World).
    World,
    /// The party that a seat brought to an unfinished match.
    Party,
    /// The name of a [record board](crate::Feat), as a JSON string. Renaming it moves its records.
    Board,
}

/// The reason that some input was refused, in words that a player understands.
///
/// ```
/// let refusal = turnpike_engine::Refusal::at("card", "you do not hold it").inside("plays[2].");
/// assert_eq!(refusal.to_string(), "plays[2].card: you do not hold it");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// Creates a refusal. The player sees `reason` unchanged.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// Creates a refusal that names the invalid field.
    pub fn at(field: impl Display, reason: impl Display) -> Self {
        Self(format!("{field}: {reason}"))
    }

    /// Prefixes the field's name with its parent's path, such as `heroes[2].`.
    #[must_use]
    pub fn inside(self, path: impl Display) -> Self {
        Self(format!("{path}{self}"))
    }
}

impl From<turnpike_protocol::Malformed> for Refusal {
    fn from(malformed: turnpike_protocol::Malformed) -> Self {
        Self(malformed.to_string())
    }
}
