//! Each player's result in a finished match, for ratings and records.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Fault, Position};
use crate::{By, Feat, Seat};

/// How the players have taken part so far. The server tracks this, as the rules cannot see it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conduct {
    /// Players who have not yet sent any orders.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub silent: BTreeSet<Seat>,
    /// Players for whom a bot has stood in.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub stood_in: BTreeSet<Seat>,
    /// Players who have received a hint.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hinted: BTreeSet<Seat>,
    /// The creator's turn times changed the length of a turn on a clock.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub clock_changed: bool,
}

pub struct Verdict {
    /// One for each human.
    pub placings: Vec<Placing>,
    pub is_ranked: bool,
    /// Whether all sides with a human have the same numbers of humans and of bots.
    pub are_sides_even: bool,
    /// The feats achieved without hints or bots. Empty if the match is unranked.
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
        self.call(|| {
            let mut sides = BTreeMap::<u16, SideSize>::new();
            for entrant in self.entrants() {
                let side = sides.entry(self.erased().team(entrant.seat)).or_default();
                *(if entrant.by == By::Bot { &mut side.bots } else { &mut side.humans }) += 1;
            }
            let is_ranked = self.erased().is_ranked() && !conduct.clock_changed;
            let mut feats = if is_ranked { self.erased().feats() } else { Vec::new() };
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
        sides: &BTreeMap<u16, SideSize>,
    ) -> Placing {
        let standings = self.outcome().map_or(&[][..], |outcome| &outcome.standings);
        let standing = standings.iter().find(|each| each.seat == seat);
        let (place, won) = (standing.map(|own| own.place), standing.is_some_and(|own| own.won));
        // A game that ranks resigned seats itself may let a player who has finished leave early.
        let last = standings.iter().map(|each| each.place).max();
        let is_excused = !self.rules().ranks_resigned_last && (won || place < last);
        let quit = away.contains(&seat) || self.has_resigned(seat) && !is_excused;
        let team = self.erased().team(seat);
        Placing {
            seat,
            team,
            place,
            won: won && !quit,
            quit,
            has_played: !conduct.silent.contains(&seat) && self.erased().has_played(seat),
            faced_a_bot: sides.iter().any(|(&other, side)| other != team && side.bots > 0),
        }
    }

    /// Teammates can share a hint. In a cooperative game, any bot counts as help for everyone.
    fn was_helped(&self, seat: Seat, conduct: &Conduct) -> bool {
        let is_teammate = |&other: &Seat| self.erased().team(other) == self.erased().team(seat);
        let had_a_bot =
            !conduct.stood_in.is_empty() || self.humans().count() < self.entrants().len();
        conduct.stood_in.contains(&seat)
            || conduct.hinted.iter().any(is_teammate)
            || self.rules().is_cooperative() && had_a_bot
    }
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct SideSize {
    humans: u16,
    bots: u16,
}
