//! What an account keeps: its best result on each shipped level, and the symbols that it has met.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use turnpike_engine::{Ending, Home, Refusal, Resident};
use turnpike_raid_types::{
    Class, Deed, Entry, LevelRecord, Options, Progress, Symbol, words::glyph,
};

use crate::{Raid, levels, view};

type Visit = turnpike_engine::Visit<Party>;

#[derive(Default, Serialize, Deserialize)]
pub struct StoredProgress {
    best_rounds: BTreeMap<String, u32>,
    known: BTreeSet<Symbol>,
}

#[derive(Serialize, Deserialize)]
pub struct Party {
    pub(crate) heroes: Vec<Class>,
    pub(crate) known: BTreeSet<Symbol>,
}

impl Party {
    pub(crate) fn picking(
        options: &Options,
        Entry { heroes }: Entry,
        known: BTreeSet<Symbol>,
    ) -> Result<Self, Refusal> {
        let level = levels::chosen(options)?;
        for (index, hero) in heroes.iter().enumerate() {
            if level.heroes.iter().all(|each| each.class != *hero) {
                return Err(Refusal::new(format!("heroes: the level has no {hero}")));
            }
            if heroes[..index].contains(hero) {
                return Err(Refusal::new(format!("heroes: the {hero} is named twice")));
            }
        }
        Ok(Self { heroes, known })
    }
}

impl Home for Raid {
    type Home = StoredProgress;
    type HomeView = Progress;
    type Deed = Deed;
    type Entry = Entry;
    type Party = Party;

    fn found(_: &mut Visit) -> StoredProgress {
        StoredProgress::default()
    }

    fn look(progress: &StoredProgress, _: &Visit) -> Progress {
        let record = |(level, _): (&str, _)| {
            let best_rounds = progress.best_rounds.get(level).copied();
            Some(LevelRecord {
                level: level.into(),
                name: levels::shipped(level).ok()?.name,
                cleared: best_rounds.is_some(),
                best_rounds,
            })
        };
        let levels = levels::SHIPPED.into_iter().filter_map(record).collect();
        Progress { levels, meanings: progress.known.iter().map(view::meaning).collect() }
    }

    /// The four heroes are the same for everyone.
    fn roster(_: &StoredProgress, _: &Visit) -> Vec<Resident> {
        Vec::new()
    }

    fn act(progress: &mut StoredProgress, _: Deed, _: &mut Visit) -> Result<(), Refusal> {
        progress.known.clear();
        Ok(())
    }

    fn enter(
        progress: &mut StoredProgress,
        options: &Options,
        entry: Entry,
        _: &mut Visit,
    ) -> Result<Party, Refusal> {
        Party::picking(options, entry, progress.known.clone())
    }

    fn stakes(_: &Options, _: &Party) -> Vec<String> {
        vec!["There is nothing to lose. A win on a listed level goes on your record.".into()]
    }

    fn settle(progress: &mut StoredProgress, ending: &Ending<Self>, _: &mut Visit) {
        progress.known.extend(&ending.state.known);
        let won = ending.standing().is_some_and(|own| own.won);
        if let Some(level) = ending.scene.level.clone().filter(|_| won) {
            let rounds = u32::from(ending.state.board.round);
            let best = progress.best_rounds.entry(level).or_insert(rounds);
            *best = rounds.min(*best);
        }
    }

    fn changes(before: &StoredProgress, after: &StoredProgress, _: &Ending<Self>) -> Vec<String> {
        let best = after.best_rounds.iter().filter_map(|(level, round)| {
            match before.best_rounds.get(level) {
                None => Some(format!("The level is on your record, as won in round {round}.")),
                Some(was) => (round < was)
                    .then(|| format!("A win in round {round} beats your best, round {was}.")),
            }
        });
        let symbols = String::from_iter(after.known.difference(&before.known).map(|it| glyph(*it)));
        best.chain((!symbols.is_empty()).then(|| format!("You now know {symbols}."))).collect()
    }
}
