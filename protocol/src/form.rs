//! What a client needs to offer a new match of a game, or a seat's legal orders, without knowing the game.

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
    /// Their keys are the game's options.
    pub options: Vec<Field>,
    /// Their keys are `players`, `bots`, `turn_ms` and `private`. A match's seats are its players and its bots.
    pub settings: Vec<Field>,
    /// A match against bots, or alone, that one click starts.
    pub quick: QuickMatch,
    /// The options that a match's `summary` is made from.
    pub summarised: Vec<String>,
}

/// A match that needs no form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QuickMatch {
    /// What its button says.
    pub label: String,
    /// They play beside one player.
    pub bots: u16,
    /// In the game's own shape.
    pub options: Map<String, Value>,
}

/// One line of a form. Several may have one key, with conditions that exclude each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Field {
    /// What it sets.
    pub key: String,
    /// What a player reads.
    pub label: String,
    /// There is at least one.
    pub values: Vec<FieldValue>,
    /// The index of the value to start with.
    pub default: usize,
    /// It applies only while each of these earlier fields has one of the listed values. An absent one is null.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub when: BTreeMap<String, Vec<Value>>,
}

/// A value that a field offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FieldValue {
    /// Null leaves the key out of the request.
    pub value: Value,
    /// What a player reads.
    pub label: String,
}

impl Field {
    /// From values and their labels. The first is the default.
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
        }
    }

    /// From names, which are labelled as headings.
    pub fn of_names<'a>(key: &str, label: &str, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(key, label, names.into_iter().map(|name| (name, crate::words::title(name))))
    }

    /// From numbers, which are their own labels.
    pub fn of_numbers(key: &str, label: &str, numbers: impl IntoIterator<Item = u16>) -> Self {
        Self::new(key, label, numbers.into_iter().map(|number| (number, number.to_string())))
    }

    /// Adds a first value, which leaves the option to the game.
    pub fn or_unset(mut self, label: &str) -> Self {
        self.values.insert(0, FieldValue { value: Value::Null, label: label.into() });
        self
    }

    /// Makes it apply only while another option has one of some values.
    pub fn when(mut self, key: &str, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        self.when.insert(key.into(), values.into_iter().map(Into::into).collect());
        self
    }

    /// Whether it applies, given the values so far.
    pub fn applies(&self, values: &Map<String, Value>) -> bool {
        self.when
            .iter()
            .all(|(key, wanted)| wanted.contains(values.get(key).unwrap_or(&Value::Null)))
    }
}

/// Something that a seat can pick in the open turn: orders to send, or a menu of further choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Choice {
    /// What a player reads. A menu's label is also its heading, unless it has a `question`.
    pub label: String,
    /// A few characters to show beside the label, such as a price.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// What it does.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// Why it cannot be picked now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub barred: Option<String>,
    /// What a menu asks, or what to have confirmed before the orders are sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The game's id of the piece that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<u16>,
    /// In the game's own shape. A menu has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub orders: Option<Json>,
    /// A menu's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
}
