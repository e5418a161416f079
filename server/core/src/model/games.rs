//! The games that this server has.

use std::{collections::BTreeMap, sync::OnceLock};

use serde_json::{Map, Value};
use turnpike_engine::{Schemas, host::Rules};
use turnpike_protocol::{Code, Failure, Json, form::Form};

use super::servers::{Capabilities, FORMAT};

pub(crate) struct GameRegistry {
    pub(crate) all: Vec<Rules>,
    pub(crate) capabilities: Capabilities,
    forms: OnceLock<BTreeMap<&'static str, Form>>,
    schemas: OnceLock<BTreeMap<&'static str, Schemas>>,
}

impl GameRegistry {
    pub(crate) fn new(all: Vec<Rules>) -> Self {
        let games = all.iter().map(|rules| (rules.name().into(), rules.version())).collect();
        let capabilities = Capabilities { format: FORMAT, games };
        Self { all, capabilities, forms: OnceLock::new(), schemas: OnceLock::new() }
    }

    pub(crate) fn rules(&self, game: &str) -> Result<Rules, Failure> {
        self.all.iter().find(|rules| rules.name() == game).copied().ok_or_else(|| {
            let known = self.all.iter().map(Rules::name).collect::<Vec<_>>().join(", ");
            let why = format!("There is no game {game:?} here, only {known}.");
            Failure::new(Code::UnknownGame, why)
        })
    }

    pub(crate) fn form(&self, game: &str) -> Option<&Form> {
        let of_all = || self.all.iter().map(|rules| (rules.name(), rules.form())).collect();
        self.forms.get_or_init(of_all).get(game)
    }

    /// A match's options in a few words. It runs none of the game's code, as lists have only part of
    /// large options.
    pub(crate) fn summary(&self, game: &str, options: &Json) -> String {
        let Some(form) = self.form(game).filter(|form| !form.summarised.is_empty()) else {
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

    /// By game. They are made when first asked for, so that a restart does not wait for them.
    pub(crate) fn schemas(&self) -> &BTreeMap<&'static str, Schemas> {
        let of_all = || self.all.iter().map(|rules| (rules.name(), rules.schemas())).collect();
        self.schemas.get_or_init(of_all)
    }
}
