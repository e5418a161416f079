use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    By, ChoiceRules, Dice, Entrant, Feat, HomeRules, Json, NarrationRules, Outcome, PartyRules,
    PresentationRules, PreviewRules, QuestionRules, Report, Schemas, Seat, Secret, Standing,
};

pub(crate) const USUAL_TURNS_MAX: u32 = 100_000;

/// The rules of a game. The server supplies the lobby, deadlines, storage and replays.
///
/// A **turn** is one round of waiting for some seats and then [resolving](Self::resolve) what they
/// ordered. A player's go may take several turns.
///
/// Every method must depend on its arguments alone: no clock, no `HashMap` order, no platform
/// trigonometry, and no loop without a bound. [`testkit::check`](crate::testkit::check) looks for that.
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
    /// What `POST /matches` calls the game: small letters, digits, `-` and `_`.
    const NAME: &str;
    /// How many seats a match may have, counting the bots. A server allows 256 at most.
    const SEATS: RangeInclusive<u16>;
    /// Raise it whenever the same seed and orders would give another result.
    const RULES_VERSION: u32;
    /// Whether a finished replay shows the seed, the orders and every secret. Anyone can
    /// verify such a replay. Otherwise it shows what a spectator saw, with a player's own events, and
    /// only the host has it whole. Changing this changes what old matches show too.
    const REVEALS_REPLAY: bool = false;
    /// Whether a seat that the turn does not wait for may send orders all the same. They count if
    /// they come before the turn closes.
    const TAKES_ORDERS_OUT_OF_TURN: bool = false;
    /// Whether the server moves those who resigned to the end of every outcome, and takes their wins
    /// away. A game that turns this off has to remember each [`Action::Resign`] itself.
    const RANKS_RESIGNED_LAST: bool = true;
    /// A match that is not over after this many turns, by default 100,000, ends as
    /// [`Outcome::MAX_TURNS`] with the game's [`standings`](Self::standings).
    const TURNS_MAX: u32 = USUAL_TURNS_MAX;
    /// Whether the seats always win or lose together. Nobody then has rivals, or a rating.
    const IS_COOPERATIVE: bool = false;
    /// `Some(HomeRules::new())` in a game that implements [`Home`](crate::Home).
    const HOME: Option<HomeRules<Self>> = None;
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

    /// What the creator chooses, which is public. `{}` must give the defaults, so put
    /// `#[serde(default, deny_unknown_fields)]` on it. What later turns need of it goes in the scene.
    /// [`NoOptions`] is for a game with none.
    type Options: Serialize + DeserializeOwned + JsonSchema;
    /// What never changes, or `()`. It is stored once, and sent to everyone.
    type Scene: Serialize + DeserializeOwned + JsonSchema + Send + Sync;
    /// What changes. It reaches a client only through [`view`](Self::view).
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// What a seat sends in one turn. As JSON it may be anything but `null`.
    type Orders: Serialize + DeserializeOwned + JsonSchema;
    /// What a seat or a spectator is shown of the state.
    type View: Serialize + JsonSchema;

    /// Makes the scene and the first state. It is also tried when a match is created, so that
    /// wrong options are refused then.
    fn setup(
        options: &Self::Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Self::Scene, Self::State), Refusal>;

    /// Refuses a clock that the match's creator chose. If it is allowed, and it changes the length of a
    /// turn that is [on a clock](Status::OnClock), the match gives no rating and no record.
    fn check_clock(_options: &Self::Options, _clock: Clock) -> Result<(), Refusal> {
        Ok(())
    }

    /// The match is about to start with only the seats in `kept`, which are numbered from 0 again.
    /// Options that go by seat, such as teams, have to follow them.
    fn keep_seats(_options: &mut Self::Options, _kept: &[Seat]) -> Result<(), Refusal> {
        Ok(())
    }

    /// Which seats the turn waits for, or how the match ended. Everyone is told, so where it is a
    /// secret who can act, wait for all who might.
    fn status(scene: &Self::Scene, state: &Self::State) -> Status;

    /// Refuses illegal orders. The player is shown the reason, and may try again.
    fn check(
        scene: &Self::Scene,
        state: &Self::State,
        proposal: &Proposal<Self::Orders>,
    ) -> Result<(), Refusal>;

    /// Plays a turn. The moves are in the order of arrival, at most one for each seat, and each
    /// has passed [`check`](Self::check). A seat has none if it missed the deadline, resigned in an
    /// earlier turn or has a bot that passed, and the game must still move on.
    fn resolve(
        scene: &Self::Scene,
        state: &mut Self::State,
        moves: &[Move<Self::Orders>],
        dice: &mut Dice,
    ) -> Report;

    /// All that the viewer may know.
    fn view(scene: &Self::Scene, state: &Self::State, viewer: Viewer) -> Self::View;

    /// What [the test kit](crate::testkit) must not find in what others are sent. The server never
    /// asks for it.
    fn secrets(_scene: &Self::Scene, _state: &Self::State) -> Vec<Secret> {
        Vec::new()
    }

    /// Changes at random all that a viewer may not know. [The test kit](crate::testkit) requires that
    /// their view and the seats that are waited for stay the same, which finds a leak in any shape,
    /// even of a bare number. The server never calls it.
    fn scramble(_scene: &Self::Scene, _state: &mut Self::State, _viewer: Viewer, _dice: &mut Dice) {
    }

    /// Adds the schemas of what the types above do not cover, such as events and frames.
    fn describe(_schemas: &mut Schemas) {}

    /// The deadline when the creator chose none and there is more than one human, and the length of
    /// a turn that is [on a clock](Status::OnClock). A server holds it to between 100 ms and 14 days.
    fn turn_time(_scene: &Self::Scene, _state: &Self::State) -> Duration {
        Duration::from_secs(30)
    }

    /// In a turn that is [on a clock](Status::OnClock), makes the orders that now stand for a seat
    /// out of those that have just come. They then go to [`check`](Self::check). `None` says that
    /// they came too late. By default late orders do, and others replace the earlier ones.
    fn merge(
        _scene: &Self::Scene,
        _state: &Self::State,
        arrival: Arrival<Self::Orders>,
    ) -> Option<Self::Orders> {
        (arrival.turns_late == 0).then_some(arrival.orders)
    }

    /// How the seats rank if the match stops now, because every human has resigned or its turns
    /// have run out. By default those who resigned come second, and nobody wins.
    fn standings(_scene: &Self::Scene, _state: &Self::State) -> Option<Vec<Standing>> {
        None
    }

    /// Seats with the same number are rated as one side. By default each is on its own.
    fn team(_scene: &Self::Scene, _state: &Self::State, seat: Seat) -> u16 {
        seat.0
    }

    /// Whether the resignations of the open turn leave a winner. The turn then closes at once, and if
    /// the game plays on, the server ends it. By default they do when all who stay are of one team,
    /// and a rival of theirs is resigning.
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

    /// Whether a seat whose player sent orders really took part. Nobody gains rating or points from
    /// one that did not.
    fn has_played(_scene: &Self::Scene, _state: &Self::State, _seat: Seat) -> bool {
        true
    }

    /// Whether a match can count for ratings and records. One on a player's own map should not. The
    /// server itself leaves out those with a chosen seed.
    fn is_ranked(_scene: &Self::Scene) -> bool {
        true
    }

    /// What the seats have done that could be a record. It is asked when a ranked match ends.
    fn feats(_scene: &Self::Scene, _state: &Self::State) -> Vec<Feat> {
        Vec::new()
    }

    /// Whether `ally` sees the pending orders of `seat`.
    fn shares(_scene: &Self::Scene, _state: &Self::State, _seat: Seat, _ally: Seat) -> bool {
        false
    }

    /// A bot's orders, from what its seat may see. It is also asked for a player's seat, while that
    /// player stays away. By default a bot gives none.
    ///
    /// Illegal orders or a panic fail the test kit. A server logs them, and goes on with no orders.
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

    /// Rewrites something that was stored under an older rules version into today's shape.
    fn upgrade(_part: Part, _rules_version: u32, stored: Json) -> Json {
        stored
    }
}

/// The options of a game that has none. Any that are given are refused by name.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoOptions {}

/// The times that a match's creator chose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The deadline of each turn, in place of [`Game::turn_time`].
    pub turn: Option<Duration>,
    /// How long each turn is held open at least.
    pub min_turn: Option<Duration>,
}

/// What a match needs next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The turn closes when these seats are ready. Bots and those who resigned always are.
    Waiting(Vec<Seat>),
    /// The turn closes after [`Game::turn_time`], whoever is ready. These seats are asked for orders.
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
    /// Anyone at all.
    Spectator,
    /// Someone watching the finished replay of a game that [reveals](Game::REVEALS_REPLAY) it.
    Revealed,
}

impl Viewer {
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

impl From<Option<Seat>> for Viewer {
    fn from(seat: Option<Seat>) -> Self {
        seat.map_or(Self::Spectator, Self::Seat)
    }
}

/// Orders that a seat is considering.
#[derive(Debug)]
#[non_exhaustive]
pub struct Proposal<O> {
    /// Whose they are.
    pub seat: Seat,
    /// As they were sent.
    pub orders: O,
    /// What its allies have ordered so far.
    pub drafts: Vec<Draft<O>>,
}

impl<O> Proposal<O> {
    /// With no allies' drafts. It is for a game's own tests.
    pub fn new(seat: Seat, orders: O) -> Self {
        Self { seat, orders, drafts: Vec::new() }
    }
}

/// Orders that have reached a turn on a clock.
#[derive(Debug)]
#[non_exhaustive]
pub struct Arrival<O> {
    /// Whose they are.
    pub seat: Seat,
    /// As they were sent.
    pub orders: O,
    /// 0 if they named the open turn, 1 if the one before it, and so on.
    pub turns_late: u32,
    /// What the seat has ordered in the open turn so far.
    pub earlier: Option<O>,
}

impl<O> Arrival<O> {
    /// It is for a game's own tests.
    pub fn new(seat: Seat, orders: O, turns_late: u32, earlier: Option<O>) -> Self {
        Self { seat, orders, turns_late, earlier }
    }
}

/// What a bot has, besides its view.
#[non_exhaustive]
pub struct Bot<O> {
    /// The seat that it orders for.
    pub seat: Seat,
    /// What its allies have ordered so far.
    pub drafts: Vec<Draft<O>>,
    /// These dice are independent of the dice that resolve the turn.
    pub dice: Dice,
}

impl<O> Bot<O> {
    /// With no allies' drafts. It is for a game's own tests.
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
    /// They may yet change.
    pub orders: O,
}

impl<O> Draft<O> {
    /// It is for a game's own tests.
    pub fn new(seat: Seat, orders: O) -> Self {
        Self { seat, orders }
    }
}

/// What a seat did in a turn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Move<O> {
    /// Who did it.
    pub seat: Seat,
    /// A bot may be standing in for the seat's player.
    pub by: By,
    /// Orders, or a resignation.
    pub action: Action<O>,
}

impl<O> Move<O> {
    /// A player's move. It is for a game's own tests.
    pub fn new(seat: Seat, action: Action<O>) -> Self {
        Self { seat, by: By::Player, action }
    }

    /// `None` for a resignation.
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
    /// They have passed [`Game::check`].
    Orders(O),
    /// It can come in any turn, and replaces the seat's orders in it. The seat is never heard from or waited for again.
    Resign,
}

/// What [`Game::upgrade`] is given.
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
    /// What a seat brought to a match that is not over.
    Party,
    /// The name of a [record board](crate::Feat), as a JSON string. Another name moves its records.
    Board,
}

/// Why not, in words that a player understands.
///
/// ```
/// let refusal = turnpike_engine::Refusal::at("card", "you do not hold it").inside("plays[2].");
/// assert_eq!(refusal.to_string(), "plays[2].card: you do not hold it");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    /// The reason is shown as it is.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    /// Names the field at fault.
    pub fn at(field: impl Display, reason: impl Display) -> Self {
        Self(format!("{field}: {reason}"))
    }

    /// Puts the way to a field, such as `heroes[2].`, in front of its name.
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
