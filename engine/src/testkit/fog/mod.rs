//! Finds events and frames that give away what [`Game::scramble`](crate::Game::scramble) hides.
//!
//! A turn may rightly disclose a hidden value, as a flare or a gun's flash does. So it is a leak only
//! if values are disclosed so often that they are not really hidden.

mod disclosure;
mod variants;

use std::collections::BTreeMap;

pub(super) use self::{
    disclosure::Sent,
    variants::{Played, scrambles},
};
use self::{
    disclosure::{Verdict, judge},
    variants::{Alternatives, hidden},
};
use super::{Failure, leaks::name_of};
use crate::{
    Seat, Viewer,
    host::{Position, Step},
    secret::tree,
};

/// A match is searched for this many turns, and then until its variants' states add up to `BYTES_MAX`.
const TURNS_MIN: usize = 12;
const BYTES_MAX: usize = 1_500_000;
/// In percent.
const NEARLY_ALWAYS: u32 = 90;
/// Low enough for a leak that comes only with the moves of one of two players.
const OFTEN: u32 = 40;

const ADVICE: &str = "Tell such events only to seats that may know, and give frames to each viewer with \
    `Report::show_to`. If the turn is meant to show it, put it in the view or use `Report::reveal`";

#[derive(Default)]
struct Tally {
    turns: u32,
    disclosures: u32,
    /// The first turn with a disclosure, and the value's pointer.
    first: Option<(u32, String)>,
}

impl Tally {
    fn add(&mut self, turn: u32, disclosed: Option<&str>) {
        self.turns += 1;
        self.disclosures += u32::from(disclosed.is_some());
        self.first = self.first.take().or(disclosed.map(|pointer| (turn, pointer.into())));
    }
}

/// What one viewer could work out in one match.
#[derive(Default)]
struct Tallies {
    /// With whether the value has ever changed.
    by_value: BTreeMap<String, (Tally, bool)>,
    /// Only the turns in which a value was new. The items of a list count together.
    when_new: BTreeMap<String, Tally>,
    /// Of the turns that disclosed anything to a spectator, those with several seats' values together.
    of_several_seats: Tally,
}

/// The likeliest leak. Luck can cause one in a single match, so most matches have to show one.
pub(super) fn search(steps: &[Step], is_strict: bool) -> Option<Failure> {
    let seats = Seat::all(steps[0].position.entrants().len()).map(Some);
    let mut all = BTreeMap::from_iter(seats.chain([None]).map(|seat| (seat, Tallies::default())));
    let (mut turns, mut bytes) = (0, 0);
    for pair in steps.windows(2).filter(|pair| pair[1].position.outcome().is_none()) {
        let played = Played { before: &pair[0].position, step: &pair[1] };
        if turns >= TURNS_MIN && bytes > BYTES_MAX {
            break;
        } else if hidden(&played.step.position, Viewer::Spectator).is_empty() {
            continue;
        }
        let (other_orders, turn) = (played.with_other_orders(|_| true), played.step.record.turn());
        let [before, after] = [&pair[0], &pair[1]].map(|step| tree(&step.game_state()));
        for (&seat, tallies) in &mut all {
            let (verdicts, variants) = judge(played, seat.into(), &other_orders);
            bytes += (1 + variants) * played.step.state.text().len();
            for (pointer, &verdict) in verdicts.iter().filter(|(_, it)| **it != Verdict::Untested) {
                let has_changed = before.pointer(pointer) != after.pointer(pointer);
                let disclosed = (verdict == Verdict::Disclosed).then_some(pointer.as_str());
                let (tally, ever_changed) = tallies.by_value.entry(pointer.clone()).or_default();
                // A value that is only now hidden has been set, and not changed.
                *ever_changed |= has_changed && tally.turns > 0;
                tally.add(turn, disclosed);
                if has_changed || turn == 1 && seat.is_none() {
                    let list = pointer.replace(|letter: char| letter.is_ascii_digit(), "");
                    tallies.when_new.entry(list).or_default().add(turn, disclosed);
                }
            }
            if seat.is_none() {
                tallies.add_together(turn, &played.step.position, &verdicts);
            }
        }
        turns += 1;
    }
    all.iter().find_map(|(&seat, tallies)| tallies.leak(seat, is_strict))
}

impl Tallies {
    fn add_together(
        &mut self,
        turn: u32,
        position: &Position,
        verdicts: &BTreeMap<String, Verdict>,
    ) {
        let unknown = Vec::from_iter(
            Seat::all(position.entrants().len()).map(|seat| hidden(position, seat.into())),
        );
        let are_of_several_seats = |pointers: &[&String]| {
            let known_by = |unknown: &Alternatives| {
                Vec::from_iter(pointers.iter().filter(|&&it| !unknown.contains_key(it)))
            };
            let known = Vec::from_iter(unknown.iter().map(known_by));
            let knows_more =
                |one: &Vec<_>, other: &Vec<_>| one.iter().any(|it| !other.contains(it));
            known.iter().any(|one| {
                known.iter().any(|other| knows_more(one, other) && knows_more(other, one))
            })
        };
        let disclosed =
            Vec::from_iter(verdicts.keys().filter(|&it| verdicts[it] == Verdict::Disclosed));
        if !disclosed.is_empty() && are_of_several_seats(&Vec::from_iter(verdicts.keys())) {
            self.of_several_seats
                .add(turn, are_of_several_seats(&disclosed).then(|| disclosed[0].as_str()));
        }
    }

    fn leak(&self, seat: Option<Seat>, is_strict: bool) -> Option<Failure> {
        let by_value = self.by_value.values().map(|(tally, ever_changed)| {
            let share = if seat.is_none() && !ever_changed { OFTEN } else { NEARLY_ALWAYS };
            (tally, share, "in which it is hidden")
        });
        let when_new = self
            .when_new
            .values()
            .map(|tally| (tally, NEARLY_ALWAYS, "in which such a value is new"));
        let together = (
            &self.of_several_seats,
            NEARLY_ALWAYS,
            "that disclose anything, along with another seat's values",
        );
        by_value.chain(when_new).chain([together]).find_map(|(tally, share, which)| {
            let Tally { turns, disclosures, first } = tally;
            let is_too_often = *disclosures >= 2 && 100 * disclosures >= share * turns;
            let (turn, pointer) = first.as_ref().filter(|_| is_strict || is_too_often)?;
            let (who, value) = (name_of(seat), pointer.replace('/', "."));
            let how_often = format!("in {disclosures} of the {turns} turns {which}");
            Some((*turn, format!("{who} can work out state{value} from the events or frames, {how_often}. {ADVICE}")))
        })
    }
}
