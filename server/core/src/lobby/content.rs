//! The host's own tracks and levels. A match takes a copy of the file into its options, marked as
//! [`Hosted`], so its replay verifies anywhere and an edit changes no match that has begun.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Failure, Hosted, Json,
    form::{Field, Form},
};

pub(crate) const MARK: &str = "hosted";

/// By game.
#[derive(Default)]
pub(crate) struct Content(pub(crate) BTreeMap<&'static str, GameContent>);

pub(crate) struct GameContent {
    /// The options that take a file.
    pub(crate) keys: Vec<String>,
    pub(crate) files: BTreeMap<String, ContentFile>,
}

pub(crate) struct ContentFile {
    /// With its mark.
    pub(crate) value: Value,
    /// The fields of the game's form that it suits, by their index.
    pub(crate) fields: Vec<usize>,
}

impl Content {
    /// Puts a file in place of its name, or of a copy of it that may be old or forged. Any other value
    /// loses its mark, so no player's own file can pass for the host's.
    pub(crate) fn resolve(&self, rules: Rules, options: Json) -> Json {
        let Some(GameContent { keys, files }) = self.0.get(rules.name()) else { return options };
        let Ok(mut fields) = options.read::<Map<String, Value>>() else { return options };
        let mut is_changed = false;
        for (_, value) in fields.iter_mut().filter(|(key, _)| keys.contains(key)) {
            let mark = value.as_object_mut().and_then(|own| own.remove(MARK));
            is_changed |= mark.is_some();
            let marked = mark.and_then(|mark| serde_json::from_value::<Hosted>(mark).ok());
            let name = marked.map(|mark| mark.name).or(value.as_str().map(String::from));
            if let Some(file) = name.and_then(|name| files.get(&name)) {
                (*value, is_changed) = (file.value.clone(), true);
            }
        }
        if is_changed { Json::of(&fields) } else { options }
    }

    /// The values of the options that take a file.
    fn choices(&self, rules: Rules, options: &Json) -> Vec<(String, Value)> {
        let Some(game) = self.0.get(rules.name()) else { return Vec::new() };
        let fields = options.read::<Map<String, Value>>().unwrap_or_default();
        fields.into_iter().filter(|(key, _)| game.keys.contains(key)).collect()
    }

    pub(super) fn has_a_players_file(&self, rules: Rules, options: &Json) -> bool {
        self.choices(rules, options).iter().any(|(_, it)| it.is_object() && it.get(MARK).is_none())
    }

    /// Adds the host's names to a game's refusal of a name, which lists only the game's own.
    pub(super) fn explain(&self, rules: Rules, options: &Json, mut refusal: Failure) -> Failure {
        let is_refused = |(key, value): &(String, Value)| {
            value.is_string() && refusal.message.starts_with(&format!("{key}:"))
        };
        let names =
            self.0.get(rules.name()).into_iter().flat_map(|game| game.files.keys().cloned());
        let names = Vec::from_iter(names).join(", ");
        if !names.is_empty() && self.choices(rules, options).iter().any(is_refused) {
            refusal.message += &format!(". The host adds {names}");
        }
        refusal
    }

    pub(super) fn add_to(&self, rules: Rules, form: &mut Form) {
        for (name, file) in self.0.get(rules.name()).into_iter().flat_map(|game| &game.files) {
            for (_, field) in
                form.options.iter_mut().enumerate().filter(|(at, _)| file.fields.contains(at))
            {
                field.values.extend(Field::of_names("", "", [name.as_str()]).values);
            }
        }
    }
}
