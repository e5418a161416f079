//! What a finished match says of its players.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Fault, Position, guarded};
use crate::{By, Feat, Seat};

/// How the players have taken part so far. The server notes it, as the rules cannot see it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conduct {
    /// Those who have given no orders of their own yet.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub silent: BTreeSet<Seat>,
    /// Those for whom a bot has stood in.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub stood_in: BTreeSet<Seat>,
    /// Those who have had a hint.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hinted: BTreeSet<Seat>,
    /// A turn on a clock was not of the game's own length.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clock_changed: bool,
}

pub struct Verdict {
    /// One for each human.
    pub placings: Vec<Placing>,
    pub is_ranked: bool,
    /// Whether every side that has a human has as many of them, and as many bots.
    pub are_sides_even: bool,
    /// Those that were done with no help, if it is ranked.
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
    pub has_played: bool,
    /// Whether a bot of another side was in the match.
    pub faced_a_bot: bool,
}

impl Position {
    /// `away` are the players for whom a bot stood in at the end.
    pub fn verdict(&self, away: &[Seat], conduct: &Conduct) -> Result<Verdict, Fault> {
        guarded(|| {
            let mut sides = BTreeMap::<u16, Side>::new();
            for entrant in self.entrants() {
                let side = sides.entry(self.board().team(entrant.seat)).or_default();
                *(if entrant.by == By::Bot { &mut side.bots } else { &mut side.humans }) += 1;
            }
            let is_ranked = self.board().is_ranked() && !conduct.clock_changed;
            let mut feats = if is_ranked { self.board().feats() } else { Vec::new() };
            feats.retain(|feat| !away.contains(&feat.seat) && !self.was_helped(feat.seat, conduct));
            let placings = self.humans().map(|seat| self.placing(seat, away, conduct, &sides));
            let sizes = BTreeSet::from_iter(sides.values().filter(|side| side.humans > 0));
            Ok(Verdict {
                placings: placings.collect(),
                is_ranked,
                are_sides_even: sizes.len() <= 1,
                feats,
            })
        })
    }

    fn placing(
        &self,
        seat: Seat,
        away: &[Seat],
        conduct: &Conduct,
        sides: &BTreeMap<u16, Side>,
    ) -> Placing {
        let standings = self.outcome().map_or(&[][..], |outcome| &outcome.standings);
        let standing = standings.iter().find(|each| each.seat == seat);
        let (place, won) = (standing.map(|own| own.place), standing.is_some_and(|own| own.won));
        // A game that ranks them itself may let a player who has finished leave early.
        let last = standings.iter().map(|each| each.place).max();
        let is_excused = !self.rules().ranks_resigned_last && (won || place < last);
        let quit = away.contains(&seat) || self.has_resigned(seat) && !is_excused;
        let team = self.board().team(seat);
        Placing {
            seat,
            team,
            place,
            won: won && !quit,
            quit,
            has_played: !conduct.silent.contains(&seat) && self.board().has_played(seat),
            faced_a_bot: sides.iter().any(|(&other, side)| other != team && side.bots > 0),
        }
    }

    /// A hint can be passed to a team mate. Allies do one feat together, so any bot has a hand in it.
    fn was_helped(&self, seat: Seat, conduct: &Conduct) -> bool {
        let is_a_mate = |&other: &Seat| self.board().team(other) == self.board().team(seat);
        let had_a_bot =
            !conduct.stood_in.is_empty() || self.humans().count() < self.entrants().len();
        conduct.stood_in.contains(&seat)
            || conduct.hinted.iter().any(is_a_mate)
            || self.rules().is_cooperative() && had_a_bot
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    humans: u16,
    bots: u16,
}
