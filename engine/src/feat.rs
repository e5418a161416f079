use crate::Seat;

/// A result that could be a record. Each board keeps its ten best players, with their replays.
///
/// ```
/// use turnpike_engine::{Feat, Seat};
///
/// let feats = [Feat::fastest(Seat(0), "oval", 21_400), Feat::most(Seat(1), "haul", 90, "gold")];
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feat {
    /// Whose it is.
    pub seat: Seat,
    /// What it is a record of. All of a board's feats must be of one kind.
    pub board: String,
    /// In the `unit`.
    pub score: u32,
    /// `ms`, or a plural such as `rounds`.
    pub unit: &'static str,
    /// Otherwise the lower score is the better.
    pub higher_is_better: bool,
}

impl Feat {
    /// A time, in the game's milliseconds.
    pub fn fastest(seat: Seat, board: impl Into<String>, ms: u32) -> Self {
        Self::fewest(seat, board, ms, "ms")
    }

    /// A count of which less is better.
    pub fn fewest(seat: Seat, board: impl Into<String>, score: u32, unit: &'static str) -> Self {
        Self { seat, board: board.into(), score, unit, higher_is_better: false }
    }

    /// A count of which more is better.
    pub fn most(seat: Seat, board: impl Into<String>, score: u32, unit: &'static str) -> Self {
        Self { higher_is_better: true, ..Self::fewest(seat, board, score, unit) }
    }
}
