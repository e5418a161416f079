//! Takes deleted players' names out of a replay. It is done as the replay is sent, since stored
//! turns never change.

use serde_json::Value;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Json,
    replay::{Header, Turn},
};

use crate::model::{AccountStatus, MatchRow, names::DELETED};

/// The names that the game copied into its own data. Most games copy none.
#[derive(Clone, Default)]
pub(crate) struct Redaction(Vec<String>);

impl Redaction {
    /// Redacts a header that still has its parties. It may run the game's code.
    pub(crate) fn of(rules: Option<Rules>, row: &MatchRow, header: &mut Header) -> Self {
        let (as_played, mut names) = (header.entrants.clone(), Vec::new());
        for entrant in &mut header.entrants {
            let status = row.player(entrant.seat).map(|player| player.account_status);
            if status == Some(AccountStatus::Deleted) {
                names.push(std::mem::replace(&mut entrant.name, DELETED.into()));
            }
        }
        if names.is_empty() {
            return Self::default();
        }
        // A game sees names only in `setup`. If its result is the same without them, it kept none.
        let set_up = |entrants| {
            let step = rules?.start(&header.options, entrants, &row.settings.seed).ok()?;
            Some((step.position.scene().clone(), step.state))
        };
        let original = set_up(as_played);
        if original.is_some_and(|original| Some(original) == set_up(header.entrants.clone())) {
            return Self::default();
        }
        let redaction = Self(names);
        header.redacted = true;
        [&mut header.scene, &mut header.view].into_iter().for_each(|json| redaction.apply(json));
        redaction
    }

    pub(crate) fn apply_to_turn(&self, turn: &mut Turn) {
        if self.0.is_empty() {
            return;
        }
        turn.log.iter_mut().for_each(|sentence| self.apply_to_text(&mut sentence.text));
        turn.rules_change.iter_mut().for_each(|change| change.state = None);
        let orders = turn.orders.iter_mut().flatten().filter_map(|each| each.orders.as_mut());
        let shown = turn.frames.iter_mut().chain(&mut turn.events).chain([&mut turn.view]);
        orders.chain(shown).for_each(|json| self.apply(json));
    }

    pub(crate) fn apply_to_text(&self, text: &mut String) {
        self.0.iter().for_each(|name| *text = without(name, text));
    }

    fn apply(&self, json: &mut Json) {
        if let Ok(mut value) = json.read() {
            self.apply_to_value(&mut value);
            *json = Json::of(&value);
        }
    }

    fn apply_to_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.apply_to_text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to_value(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.apply_to_value(field));
                for name in &self.0 {
                    fields.remove(name).map(|field| fields.insert(DELETED.into(), field));
                }
            }
            _ => {}
        }
    }
}

/// Replaces the name only as a whole word, as a short name occurs inside many other words.
fn without(name: &str, text: &str) -> String {
    let (mut redacted, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(name) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            redacted = redacted + &text[copied..at] + DELETED;
            copied = at + name.len();
        }
    }
    redacted + &text[copied..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_goes_from_values_sentences_and_keys_but_not_from_other_words() {
        let mut value = json!({"who": "Al", "log": ["Al's turn", "Also Al"], "scores": {"Al": 3}});
        Redaction(vec!["Al".into()]).apply_to_value(&mut value);
        let log = ["Deleted player's turn", "Also Deleted player"];
        assert_eq!(value, json!({"who": DELETED, "log": log, "scores": {DELETED: 3}}));
    }
}
