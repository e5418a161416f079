//! The games that this server has.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};

use bytes::Bytes;
use serde_json::{Map, Value};
use turnpike_engine::{
    Schemas,
    host::{Rules, ScriptEngine},
};
use turnpike_protocol::{Code, Failure, Json, form::Form};

use super::servers::{Capabilities, FORMAT};
use crate::support::{limits, lock};

/// The files of a script's screen, by their paths in its folder.
pub(crate) type Screen = Arc<BTreeMap<PathBuf, Bytes>>;

pub(crate) struct GameRegistry {
    built_in: Vec<Rules>,
    pub(crate) engine: Option<ScriptEngine>,
    served: Mutex<Arc<ServedGames>>,
    /// Every script that has been loaded, by its hash.
    scripts: Mutex<HashMap<&'static str, Rules>>,
}

/// The games that new matches take. A reload of the scripts replaces it.
pub(crate) struct ServedGames {
    pub(crate) all: Vec<Rules>,
    pub(crate) screens: BTreeMap<&'static str, Screen>,
    pub(crate) capabilities: Capabilities,
    /// How many reloads came before.
    pub(crate) generation: u64,
    forms: OnceLock<BTreeMap<&'static str, Form>>,
    schemas: OnceLock<BTreeMap<&'static str, Schemas>>,
}

/// Refuses a game that a server could not offer beside the `others`.
pub(crate) fn check_game(rules: Rules, others: &[Rules]) -> Result<(), String> {
    let (name, (fewest, most)) = (rules.name(), rules.seats().into_inner());
    let is_plain = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    if name.is_empty() || !name.chars().all(is_plain) {
        Err(format!("a game's name has small letters, digits, - and _, unlike {name:?}"))
    } else if fewest > most
        || [fewest, most].iter().any(|&end| !limits::SEATS.contains(&end.into()))
    {
        Err(format!("the seats of {name} must be a range within {:?}", limits::SEATS))
    } else if others.iter().any(|other| other.name() == name) {
        Err(format!("two games are called {name}"))
    } else {
        Ok(())
    }
}

impl ServedGames {
    fn new(all: Vec<Rules>, runs_scripts: bool) -> Self {
        let games = all.iter().map(|rules| (rules.name().into(), rules.version())).collect();
        let capabilities = Capabilities { format: FORMAT, games, runs_scripts };
        let (screens, generation, forms, schemas) = Default::default();
        Self { all, screens, capabilities, generation, forms, schemas }
    }

    pub(crate) fn form(&self, game: &str) -> Option<&Form> {
        let of_all = || self.all.iter().map(|rules| (rules.name(), rules.form())).collect();
        self.forms.get_or_init(of_all).get(game)
    }

    /// By game. They are made when first asked for, so that a restart does not wait for them.
    pub(crate) fn schemas(&self) -> &BTreeMap<&'static str, Schemas> {
        let of_all = || self.all.iter().map(|rules| (rules.name(), rules.schemas())).collect();
        self.schemas.get_or_init(of_all)
    }

    pub(crate) fn has_a_page(&self, rules: &Rules) -> bool {
        rules.page().is_some() || self.screens.contains_key(rules.name())
    }
}

impl GameRegistry {
    pub(crate) fn new(built_in: Vec<Rules>, engine: Option<ScriptEngine>) -> Self {
        let served = Mutex::new(ServedGames::new(built_in.clone(), engine.is_some()).into());
        Self { built_in, engine, served, scripts: Mutex::default() }
    }

    pub(crate) fn built_in(&self) -> &[Rules] {
        &self.built_in
    }

    pub(crate) fn served(&self) -> Arc<ServedGames> {
        lock(&self.served).clone()
    }

    /// Offers these scripts, before the built-in games and in place of any earlier scripts.
    pub(crate) fn serve_scripts(&self, scripts: Vec<(Rules, Option<Screen>)>) {
        let all =
            scripts.iter().map(|(rules, _)| self.remember(*rules)).chain(self.built_in.clone());
        let mut next = ServedGames::new(all.collect(), self.engine.is_some());
        next.screens.extend(
            scripts.into_iter().filter_map(|(rules, screen)| Some((rules.name(), screen?))),
        );
        let mut served = lock(&self.served);
        *served = Arc::new(ServedGames { generation: served.generation + 1, ..next });
    }

    pub(crate) fn remember(&self, rules: Rules) -> Rules {
        lock(&self.scripts).extend(rules.script().map(|script| (script.hash.as_str(), rules)));
        rules
    }

    pub(crate) fn script(&self, hash: &str) -> Option<Rules> {
        lock(&self.scripts).get(hash).copied()
    }

    /// The rules for a new match.
    pub(crate) fn rules(&self, game: &str) -> Result<Rules, Failure> {
        let served = self.served();
        served.all.iter().find(|rules| rules.name() == game).copied().ok_or_else(|| {
            let known = served.all.iter().map(Rules::name).collect::<Vec<_>>().join(", ");
            let why = format!("There is no game {game:?} here, only {known}.");
            Failure::new(Code::UnknownGame, why)
        })
    }

    /// A match's options in a few words. It runs none of the game's code, as lists have only part of
    /// large options.
    pub(crate) fn summary(&self, game: &str, options: &Json) -> String {
        let served = self.served();
        let Some(form) = served.form(game).filter(|form| !form.summarised.is_empty()) else {
            return String::new();
        };
        // An object is a player's own content, such as a map. It may be large, so only its name is read.
        let brief = |(key, value): (String, Json)| {
            let own = value.read::<BTreeMap<String, Json>>().ok();
            let name = |own: BTreeMap<_, Json>| own.get("name")?.read::<String>().ok();
            let named = own.map(|own| name(own).unwrap_or_else(|| key.clone()).into());
            Some((key, named.or_else(|| value.read().ok())?))
        };
        let options = options.read::<BTreeMap<_, _>>().unwrap_or_default();
        let (mut values, mut fields) =
            (Map::from_iter(options.into_iter().filter_map(brief)), Vec::new());
        values.retain(|_, value| !value.is_null());
        for field in &form.options {
            let default = field.values.get(field.default);
            if let Some(default) = default.filter(|_| field.applies(&values)) {
                values.entry(&field.key).or_insert_with(|| default.value.clone());
                fields.push(field);
            }
        }
        let words = |key: &String| match values.get(key)? {
            Value::Null => None,
            Value::String(name) => Some(name.clone()),
            value => {
                let fields = fields.iter().filter(|field| field.key == *key);
                let offered =
                    fields.flat_map(|field| &field.values).find(|each| each.value == *value);
                let label = offered.map(|each| each.label.clone());
                Some(label.unwrap_or_else(|| format!("{key} {value}")))
            }
        };
        Vec::from_iter(form.summarised.iter().filter_map(words)).join(", ")
    }
}
