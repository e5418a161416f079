//! What a finished match says of its players.

use super::{Fault, Position, guarded};
use crate::{Feat, Seat};

#[non_exhaustive]
pub struct Verdict {
    /// One for each human.
    pub placings: Vec<Placing>,
    pub is_ranked: bool,
    /// Those of the players who were there at the end, if it is ranked.
    pub feats: Vec<Feat>,
}

#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub seat: Seat,
    pub team: u16,
    /// Absent if the outcome leaves the seat out.
    pub place: Option<u16>,
    pub won: bool,
    pub quit: bool,
}

impl Position {
    /// `away` are the players for whom a bot stood in at the end.
    pub fn verdict(&self, away: &[Seat]) -> Result<Verdict, Fault> {
        let standings = self.outcome().map_or(&[][..], |outcome| &outcome.standings);
        let last = standings.iter().map(|each| each.place).max();
        let placing = |seat| {
            let standing = standings.iter().find(|each| each.seat == seat);
            let (place, won) = (standing.map(|own| own.place), standing.is_some_and(|own| own.won));
            // A game that ranks them itself may let a player who has finished leave early.
            let is_excused = !self.rules().ranks_resigned_last && (won || place < last);
            let quit = away.contains(&seat) || self.has_resigned(seat) && !is_excused;
            Placing { seat, team: self.board().team(seat), place, won: won && !quit, quit }
        };
        guarded(|| {
            let is_ranked = self.board().is_ranked();
            let mut feats = if is_ranked { self.board().feats() } else { Vec::new() };
            feats.retain(|feat| !away.contains(&feat.seat));
            Ok(Verdict { placings: self.humans().map(placing).collect(), is_ranked, feats })
        })
    }
}
