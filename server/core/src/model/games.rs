//! The games that this server has.

use std::{collections::BTreeMap, sync::OnceLock};

use turnpike_engine::{Schemas, host::Rules};
use turnpike_protocol::{Code, Failure};

use super::servers::{Capabilities, FORMAT};

pub(crate) struct GameRegistry {
    pub(crate) all: Vec<Rules>,
    pub(crate) capabilities: Capabilities,
    schemas: OnceLock<BTreeMap<&'static str, Schemas>>,
}

impl GameRegistry {
    pub(crate) fn new(all: Vec<Rules>) -> Self {
        let games = all.iter().map(|rules| (rules.name().into(), rules.version())).collect();
        Self { all, capabilities: Capabilities { format: FORMAT, games }, schemas: OnceLock::new() }
    }

    pub(crate) fn rules(&self, game: &str) -> Result<Rules, Failure> {
        self.all.iter().find(|rules| rules.name() == game).copied().ok_or_else(|| {
            let known = self.all.iter().map(Rules::name).collect::<Vec<_>>().join(", ");
            let why = format!("There is no game {game:?} here, only {known}.");
            Failure::new(Code::UnknownGame, why)
        })
    }

    /// By game. They are made when first asked for, so that a restart does not wait for them.
    pub(crate) fn schemas(&self) -> &BTreeMap<&'static str, Schemas> {
        let of_all = || self.all.iter().map(|rules| (rules.name(), rules.schemas())).collect();
        self.schemas.get_or_init(of_all)
    }
}
