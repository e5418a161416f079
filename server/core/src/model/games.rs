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
        Self {
            all,
            capabilities: Capabilities { format: FORMAT, games },
            forms: OnceLock::new(),
            schemas: OnceLock::new(),
        }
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
        let (mut values, mut fields) =
            (options.read::<Map<_, _>>().unwrap_or_default(), Vec::new());
        values.retain(|_, value| !value.is_null());
        for field in &form.options {
            if let Some(default) =
                field.values.get(field.default).filter(|_| field.applies(&values))
            {
                values.entry(&field.key).or_insert_with(|| default.value.clone());
                fields.push(field);
            }
        }
        let words = |key: &String| match values.get(key)? {
            Value::Null => None,
            Value::String(name) => Some(name.clone()),
            // A player's own content, such as a map.
            Value::Object(own) => {
                Some(own.get("name").and_then(Value::as_str).unwrap_or(key).into())
            }
            value => {
                let offered =
                    fields.iter().filter(|field| field.key == *key).flat_map(|field| &field.values);
                let label = offered
                    .clone()
                    .find(|each| each.value == *value)
                    .map(|each| each.label.clone());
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
