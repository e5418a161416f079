//! Forms and menus that let a client create a match or choose orders without knowing the game.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Json;

/// The form for a new match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Form {
    /// The game in a sentence or two.
    pub about: String,
    /// The fields for the game's options. Each `key` is an option's name.
    pub options: Vec<Field>,
    /// The fields `players`, `bots`, `turn_ms` and `private`. A match's `seats` is players plus bots.
    pub settings: Vec<Field>,
    /// A match against bots, or alone, that one click starts.
    pub quick: QuickMatch,
    /// The keys of the options that appear in a match's `summary`.
    pub summarised: Vec<String>,
}

/// `POST /games/{game}/form`: what has been chosen so far. The response is the [`Form`] with only the
/// values that the server would then accept from the caller.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FormChoices {
    /// The options, in the game's own format.
    #[serde(default)]
    pub options: Map<String, Value>,
    /// The value of the field `players`, which limits that of `bots`.
    pub players: Option<u16>,
}

/// `POST /toml`: a player's own file, such as a track. The response is its value as an option.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TomlFile {
    /// The file's text, of at most 128 KiB.
    pub text: String,
}

/// A match that needs no form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuickMatch {
    /// The text of its button.
    pub label: String,
    /// How many bots join the one player.
    pub bots: u16,
    /// The match's options, in the game's own format.
    pub options: Map<String, Value>,
}

/// One field of a form. Several fields may share a key if their `when` conditions never overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Field {
    /// The option or setting that this field sets.
    pub key: String,
    /// The text to show the player.
    pub label: String,
    /// The values to choose from. There is at least one.
    pub values: Vec<FieldValue>,
    /// The index in `values` of the initial value.
    pub default: usize,
    /// The field applies only if each of these earlier fields has a listed value. Unset counts as null.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub when: BTreeMap<String, Vec<Value>>,
    /// Whether a player's own TOML file may stand in place of the values.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub takes_a_file: bool,
}

/// A value that a field offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FieldValue {
    /// The value to send. If it is null, leave the key out of the request.
    pub value: Value,
    /// The text to show the player.
    pub label: String,
}

impl Field {
    /// Creates a field from values and their labels. The first value is the default.
    pub fn new(
        key: &str,
        label: &str,
        values: impl IntoIterator<Item = (impl Into<Value>, impl Into<String>)>,
    ) -> Self {
        let values = values
            .into_iter()
            .map(|(value, label)| FieldValue { value: value.into(), label: label.into() });
        Self {
            key: key.into(),
            label: label.into(),
            values: values.collect(),
            default: 0,
            when: BTreeMap::new(),
            takes_a_file: false,
        }
    }

    /// Creates a field from names, labelled in title case.
    pub fn of_names<'a>(key: &str, label: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(key, label, names.into_iter().map(|name| (name, crate::words::title(name))))
    }

    /// Creates a field from numbers, which are their own labels.
    pub fn of_numbers(key: &str, label: &str, numbers: impl IntoIterator<Item = u16>) -> Self {
        Self::new(key, label, numbers.into_iter().map(|number| (number, number.to_string())))
    }

    /// Adds a first value that leaves the option unset, so that the game's default applies.
    pub fn or_unset(mut self, label: &str) -> Self {
        self.values.insert(0, FieldValue { value: Value::Null, label: label.into() });
        self
    }

    /// Lets a player give a TOML file of their own, whose content becomes the option's value.
    pub fn or_a_file(self) -> Self {
        Self { takes_a_file: true, ..self }
    }

    /// Makes the field apply only while the option `key` has one of `values`.
    pub fn when(mut self, key: &str, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.when.insert(key.into(), values.into_iter().map(Into::into).collect());
        self
    }

    /// Whether the field applies, given the values chosen so far.
    pub fn applies(&self, values: &Map<String, Value>) -> bool {
        self.when
            .iter()
            .all(|(key, wanted)| wanted.contains(values.get(key).unwrap_or(&Value::Null)))
    }
}

/// Something that a seat can pick in the open turn: orders to send, or a menu of further choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// The text to show the player. A menu's label is also its heading, unless it has a `question`.
    pub label: String,
    /// A few characters to show beside the label, such as a price.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// A description of what the choice does.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// If present, the choice is disabled, and this is the reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub barred: Option<String>,
    /// For a menu, its heading. For orders, a question for the player to confirm before sending.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The game's id of the piece that the choice refers to, such as a target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<u16>,
    /// The orders to send, in the game's own format. Absent for a menu.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<Json>,
    /// The items of a menu.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}
