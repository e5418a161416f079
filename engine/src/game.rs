use std::{fmt::Display, time::Duration};

use serde::{Serialize, de::DeserializeOwned};

use crate::{By, Dice, Entrant, HomeRules, Json, Outcome, Report, Seat, Standing};

/// The rules of a game. The server supplies the lobby, deadlines, storage and replays.
///
/// Every method must depend on its arguments alone: no clock, no `HashMap` order, no platform
/// trigonometry, and no loop without a bound.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use turnpike_engine::*;
///
/// /// Players take turns removing one to three sticks. Whoever takes the last wins.
/// struct Nim;
///
/// #[derive(Serialize, Deserialize)]
/// #[serde(deny_unknown_fields)]
/// struct Options {}
///
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Heap {
///     sticks: u32,
///     mover: Seat,
/// }
///
/// impl Game for Nim {
///     const NAME: &str = "nim";
///     const RULES_VERSION: u32 = 1;
///     type Options = Options;
///     type Scene = ();
///     type State = Heap;
///     type Orders = u32;
///     type View = Heap;
///
///     fn setup(_: &Options, entrants: &[Entrant], _: &mut Dice) -> Result<((), Heap), Refusal> {
///         match entrants.len() {
///             2 => Ok(((), Heap { sticks: 10, mover: Seat(0) })),
///             _ => Err(Refusal::new("nim has 2 seats")),
///         }
///     }
///
///     fn status(_: &(), heap: &Heap) -> Status {
///         if heap.sticks > 0 {
///             return Status::Waiting(vec![heap.mover]);
///         }
///         let winner = Standing::new(Seat(1 - heap.mover.0), 1, true);
///         Status::Over(Outcome::new("empty", vec![winner, Standing::new(heap.mover, 2, false)]))
///     }
///
///     fn check(_: &(), heap: &Heap, take: &Proposal<u32>) -> Result<(), Refusal> {
///         match take.orders {
///             _ if take.seat != heap.mover => Err(Refusal::new("it is not your go")),
///             1..=3 => Ok(()),
///             _ => Err(Refusal::new("take 1, 2 or 3 sticks")),
///         }
///     }
///
///     fn resolve(_: &(), heap: &mut Heap, moves: &[Move<u32>], _: &mut Dice) -> Report {
///         let taken = moves.iter().find_map(Move::orders).unwrap_or(&1);
///         *heap = Heap { sticks: heap.sticks.saturating_sub(*taken), mover: Seat(1 - heap.mover.0) };
///         Report::default()
///     }
///
///     fn view(_: &(), heap: &Heap, _: Viewer) -> Heap {
///         heap.clone()
///     }
/// }
///
/// assert_eq!(host::Rules::of::<Nim>().name(), "nim");
/// ```
pub trait Game: 'static {
    /// What `POST /matches` calls the game.
    const NAME: &str;
    /// Raise it whenever the same seed and orders would give another result.
    const RULES_VERSION: u32;
    /// Whether a finished replay shows the seed, the orders and every secret. Only such a replay
    /// can be verified. Otherwise it shows what a spectator saw.
    const REVEALS_REPLAY: bool = false;
    /// `Some(HomeRules::new())` in a game that implements [`Home`](crate::Home).
    const HOME: Option<HomeRules<Self>> = None;

    /// What the creator chooses. `{}` must give the defaults.
    type Options: Serialize + DeserializeOwned;
    /// What never changes. It is stored once, and sent to everyone.
    type Scene: Serialize + DeserializeOwned + Send + Sync;
    /// What changes. It reaches a client only through [`view`](Self::view).
    type State: Clone + Serialize + DeserializeOwned + Send + Sync;
    type Orders: Serialize + DeserializeOwned;
    type View: Serialize;

    /// Makes the scene and the first state. It is also tried when a match is created, so that
    /// wrong options and a wrong number of seats are refused then.
    fn setup(
        options: &Self::Options,
        entrants: &[Entrant],
        dice: &mut Dice,
    ) -> Result<(Self::Scene, Self::State), Refusal>;

    /// Which seats the turn waits for, or how the match ended.
    fn status(scene: &Self::Scene, state: &Self::State) -> Status;

    /// Refuses illegal orders. Any seat may send some, whether or not the turn waits for it.
    fn check(
        scene: &Self::Scene,
        state: &Self::State,
        proposal: &Proposal<Self::Orders>,
    ) -> Result<(), Refusal>;

    /// Plays a turn. The moves are in the order of arrival, at most one for each seat, and a seat
    /// that missed the deadline has none.
    fn resolve(
        scene: &Self::Scene,
        state: &mut Self::State,
        moves: &[Move<Self::Orders>],
        dice: &mut Dice,
    ) -> Report;

    /// All that the viewer may know.
    fn view(scene: &Self::Scene, state: &Self::State, viewer: Viewer) -> Self::View;

    /// The deadline when the creator chose none and there is more than one human, and the length of
    /// a turn that is [on a clock](Status::OnClock).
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

    /// How the seats rank if the match stops now, because every human has resigned. By default
    /// those who resigned come second, and nobody wins.
    fn standings(_scene: &Self::Scene, _state: &Self::State) -> Option<Vec<Standing>> {
        None
    }

    /// Whether `ally` sees the pending orders of `seat`.
    fn shares(_scene: &Self::Scene, _state: &Self::State, _seat: Seat, _ally: Seat) -> bool {
        false
    }

    /// What orders that passed [`check`](Self::check) would probably do. The dice are the same
    /// for each of a seat's previews in a turn, and tell nothing of the real rolls.
    fn preview(
        _scene: &Self::Scene,
        _state: &Self::State,
        _proposal: &Proposal<Self::Orders>,
        _dice: &mut Dice,
    ) -> Result<Json, Refusal> {
        Err(Refusal::new(format!("{} has no previews", Self::NAME)))
    }

    /// Answers a question of the game's own, such as a request for a hint.
    fn answer(
        _scene: &Self::Scene,
        _state: &Self::State,
        _seat: Seat,
        _question: &Json,
    ) -> Result<Json, Refusal> {
        Err(Refusal::new(format!("{} answers no questions", Self::NAME)))
    }

    /// A bot's orders, from what its seat may see. It is also asked for a player's seat, while that
    /// player stays away. By default a bot passes.
    fn bot(
        _scene: &Self::Scene,
        _view: &Self::View,
        _seat: Seat,
        _drafts: &[Draft<Self::Orders>],
        _dice: &mut Dice,
    ) -> Option<Self::Orders> {
        None
    }

    /// Checks what a player asks for on taking a seat, such as a role, when nothing comes from home:
    /// the game has none, or the seed was chosen. The answer is the `party` of their [`Entrant`].
    fn choose(_options: &Self::Options, _entry: &Json) -> Result<Json, Refusal> {
        Err(Refusal::new("this match takes no entry: everyone in it has stock characters"))
    }

    /// Refuses a party that clashes with those of the players who are seated already. It is given
    /// what is [announced](Self::announce) of each, so a refusal gives no secret away.
    fn admit(_announced: &Json, _others: &[Json]) -> Result<(), Refusal> {
        Ok(())
    }

    /// What the waiting room shows of a seat's party.
    fn announce(_party: &Json) -> Option<Json> {
        None
    }

    /// Rewrites something that was stored under an older rules version into today's shape.
    fn upgrade(_part: Part, _rules_version: u32, stored: Json) -> Json {
        stored
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The turn closes when these seats are ready. Bots and those who resigned always are.
    Waiting(Vec<Seat>),
    /// The turn closes after [`Game::turn_time`], whoever is ready. These seats are asked for orders.
    OnClock(Vec<Seat>),
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    Seat(Seat),
    Spectator,
    /// Someone watching the finished replay of a game that [reveals](Game::REVEALS_REPLAY) it.
    Revealed,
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
    pub seat: Seat,
    pub orders: O,
    /// What its allies have ordered so far.
    pub drafts: Vec<Draft<O>>,
}

/// Orders that have reached a turn on a clock.
#[derive(Debug)]
#[non_exhaustive]
pub struct Arrival<O> {
    pub seat: Seat,
    pub orders: O,
    /// 0 if they named the open turn, 1 if the one before it, and so on.
    pub turns_late: u32,
    /// What the seat has ordered in the open turn so far.
    pub earlier: Option<O>,
}

/// An ally's pending orders.
#[derive(Debug)]
#[non_exhaustive]
pub struct Draft<O> {
    pub seat: Seat,
    pub orders: O,
}

/// What a seat did in a turn.
#[derive(Debug)]
#[non_exhaustive]
pub struct Move<O> {
    pub seat: Seat,
    /// A bot may be standing in for the seat's player.
    pub by: By,
    pub action: Action<O>,
}

impl<O> Move<O> {
    pub fn new(seat: Seat, action: Action<O>) -> Self {
        Self { seat, by: By::Player, action }
    }

    pub fn orders(&self) -> Option<&O> {
        match &self.action {
            Action::Orders(orders) => Some(orders),
            Action::Resign => None,
        }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub enum Action<O> {
    Orders(O),
    /// The seat is never heard from again.
    Resign,
}

/// What [`Game::upgrade`] is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    Scene,
    State,
    /// The orders of the turn that was open.
    Orders,
    Home,
    /// What a seat brought to a match that is not over.
    Party,
}

/// Why not, in words that a player understands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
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
