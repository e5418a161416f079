//! Finds events and frames that give away what [`Game::scramble`](crate::Game::scramble) hides.
//!
//! A turn may rightly disclose a hidden value, as a flare does. So it is a leak only if the value is
//! disclosed so often that it is not really hidden, or if one turn tells everyone everything.

mod disclosure;
mod variants;

use std::collections::BTreeMap;

pub(super) use self::{disclosure::Sent, variants::Played};
use self::{
    disclosure::{Verdict, judge},
    variants::hidden,
};
use super::{Failure, leaks::name_of};
use crate::{Seat, Viewer, host::Step, secret::tree};

/// A match is searched for this many turns, and then until its variants' states add up to `BYTES_MAX`.
const TURNS_MIN: usize = 12;
const BYTES_MAX: usize = 1_500_000;
/// In percent of the turns. A public leak may come only with one player's moves. A private event is
/// addressed on purpose, so it must come more often than that.
const PUBLIC_SHARE: u32 = 40;
const PRIVATE_SHARE: u32 = 75;
const CHANGES_SHARE: u32 = 90;
/// One position may take up to this many numbers.
const VALUES_OF_ONE_THING: usize = 3;

const ADVICE: &str = "Tell such events only to seats that may know, and give frames to each viewer with \
    `Report::show_to`. If the turn is meant to show it, put it in the view or use `Report::reveal`";

pub(super) enum Leak {
    Certain(Failure),
    /// Luck can cause this in one match, so most matches have to show it.
    Likely(Failure),
}

#[derive(Default)]
struct Tally {
    turns: u32,
    disclosures: u32,
    /// The first turn with a disclosure, and the value's pointer.
    first: Option<(u32, String)>,
}

impl Tally {
    fn add(&mut self, is_disclosed: bool, turn: u32, pointer: &str) {
        self.turns += 1;
        self.disclosures += u32::from(is_disclosed);
        self.first = self.first.take().or(is_disclosed.then(|| (turn, pointer.into())));
    }
}

/// What one viewer could work out in one match.
#[derive(Default)]
struct Tallies {
    by_value: BTreeMap<String, Tally>,
    /// Only the turns in which a value changed. The items of a list count together.
    changes: BTreeMap<String, Tally>,
}

pub(super) fn search(steps: &[Step]) -> Option<Leak> {
    let seats = Seat::all(steps[0].position.entrants().len()).map(Some);
    let mut tallies =
        BTreeMap::from_iter(seats.chain([None]).map(|seat| (seat, Tallies::default())));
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
        for (&seat, tallies) in &mut tallies {
            let (verdicts, variants) = judge(played, seat.into(), &other_orders);
            bytes += (1 + variants) * played.step.state.text().len();
            if seat.is_none() && is_everything(played, &verdicts) {
                let why =
                    format!("the frames or public events give away every hidden value. {ADVICE}");
                return Some(Leak::Certain((turn, why)));
            }
            for (pointer, verdict) in verdicts {
                let is_disclosed = verdict == Verdict::Disclosed;
                if verdict != Verdict::Untested
                    && before.pointer(&pointer) != after.pointer(&pointer)
                {
                    let list = pointer.replace(|letter: char| letter.is_ascii_digit(), "");
                    tallies.changes.entry(list).or_default().add(is_disclosed, turn, &pointer);
                }
                tallies.by_value.entry(pointer.clone()).or_default().add(
                    is_disclosed,
                    turn,
                    &pointer,
                );
            }
        }
        turns += 1;
    }
    tallies.iter().find_map(|(&seat, tallies)| tallies.leak(seat)).map(Leak::Likely)
}

/// Whether all that is hidden from a spectator is disclosed, and that is more than one thing.
fn is_everything(played: Played, verdicts: &BTreeMap<String, Verdict>) -> bool {
    let position = &played.step.position;
    let knows_a_part =
        |seat| (1..verdicts.len()).contains(&hidden(position, Viewer::Seat(seat)).len());
    verdicts.values().all(|&verdict| verdict == Verdict::Disclosed)
        && (verdicts.len() > VALUES_OF_ONE_THING
            || Seat::all(position.entrants().len()).any(knows_a_part))
}

impl Tallies {
    fn leak(&self, seat: Option<Seat>) -> Option<Failure> {
        let share = if seat.is_some() { PRIVATE_SHARE } else { PUBLIC_SHARE };
        let often = self.by_value.values().map(|tally| (tally, share, "it is hidden"));
        let at_changes = self.changes.values().map(|tally| (tally, CHANGES_SHARE, "it changes"));
        often.chain(at_changes).find_map(|(Tally { turns, disclosures, first }, share, when)| {
            let (turn, pointer) = first.as_ref().filter(|_| *disclosures >= 2 && 100 * disclosures >= share * turns)?;
            let who = name_of(seat);
            Some((*turn, format!(
                "{who} can work out state{} from the events or frames, in {disclosures} of the {turns} turns in which {when}. {ADVICE}",
                pointer.replace('/', ".")
            )))
        })
    }
}
