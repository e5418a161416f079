use crate::Seat;

/// A result that may set a record. Each record board keeps its ten best players and their replays.
///
/// ```
/// use turnpike_engine::{Feat, Seat};
///
/// let feats = [Feat::fastest(Seat(0), "oval", 21_400), Feat::most(Seat(1), "haul", 90, "gold")];
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Feat {
    /// The seat that achieved it.
    pub seat: Seat,
    /// The record board, such as a track's name. Its feats must all share one unit and direction.
    pub board: String,
    /// The result, measured in `unit`.
    pub score: u32,
    /// `ms`, or a plural such as `rounds`.
    pub unit: &'static str,
    /// If false, the lowest score is the best.
    pub higher_is_better: bool,
}

impl Feat {
    /// A time in milliseconds of game time, where lower is better.
    pub fn fastest(seat: Seat, board: impl Into<String>, ms: u32) -> Self {
        Self::fewest(seat, board, ms, "ms")
    }

    /// A count where lower is better.
    pub fn fewest(seat: Seat, board: impl Into<String>, score: u32, unit: &'static str) -> Self {
        Self { seat, board: board.into(), score, unit, higher_is_better: false }
    }

    /// A count where higher is better.
    pub fn most(seat: Seat, board: impl Into<String>, score: u32, unit: &'static str) -> Self {
        Self { higher_is_better: true, ..Self::fewest(seat, board, score, unit) }
    }
}
