//! What a player keeps between matches: their wins, and the pennants that they have been given.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_engine::*;

use crate::{Naval, Options};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Harbour {
    pub wins: u32,
    pub pennants: BTreeSet<String>,
    pub flying: Pennant,
}

pub type Pennant = Option<String>;

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    Fly { pennant: String },
}

impl Home for Naval {
    type Home = Harbour;
    type HomeView = Harbour;
    type Deed = Deed;
    type Entry = NoOptions;
    type Party = Pennant;

    fn found(_: &mut Visit<Pennant>) -> Harbour {
        Harbour::default()
    }

    fn look(harbour: &Harbour, _: &Visit<Pennant>) -> Harbour {
        harbour.clone()
    }

    fn act(harbour: &mut Harbour, deed: Deed, _: &mut Visit<Pennant>) -> Result<(), Refusal> {
        let Deed::Fly { pennant } = deed;
        if !harbour.pennants.contains(&pennant) {
            return Err(Refusal::at("pennant", "you do not own it"));
        }
        harbour.flying = Some(pennant);
        Ok(())
    }

    fn enter(
        harbour: &mut Harbour,
        _: &Options,
        _: NoOptions,
        _: &mut Visit<Pennant>,
    ) -> Result<Pennant, Refusal> {
        Ok(harbour.flying.clone())
    }

    fn settle(harbour: &mut Harbour, ending: &Ending<Self>, _: &mut Visit<Pennant>) {
        harbour.wins += u32::from(ending.standing().is_some_and(|standing| standing.won));
    }
}
