use serde::Serialize;
use serde_json::Value;

use crate::{Json, Seat};

/// A value that only certain seats may receive, or nobody. [`Game::secrets`](crate::Game::secrets)
/// lists them for the test kit, which searches the JSON sent to everyone else, at every depth.
///
/// An object matches any object that has all of its fields. A string matches inside any string or
/// key. Null and empty secrets are ignored. A bare number would match by chance, so add context, as
/// in `{"round": 2, "answer": 3}`, or use [`Game::scramble`](crate::Game::scramble).
///
/// ```
/// use serde_json::json;
/// use turnpike_engine::{Json, Seat, Secret};
///
/// let secret = Secret::new("a role", &json!({"seat": 2, "role": "spy"})).known_to([Seat(2)]);
/// assert!(secret.is_in(&Json::of(&json!({"players": [{"seat": 2, "name": "Bo", "role": "spy"}]}))));
/// assert!(!secret.is_in(&Json::of(&json!({"players": [{"seat": 2, "name": "Bo"}]}))));
/// ```
#[derive(Clone, Debug)]
pub struct Secret {
    pub(crate) name: &'static str,
    pub(crate) pattern: Value,
    pub(crate) holders: Vec<Seat>,
}

impl Secret {
    /// Creates a secret that nobody may receive. `name` describes it in failure messages.
    pub fn new(name: &'static str, value: &impl Serialize) -> Self {
        Self { name, pattern: tree(&Json::of(value)), holders: Vec::new() }
    }

    /// Allows these seats to receive the secret.
    #[must_use]
    pub fn known_to(mut self, seats: impl IntoIterator<Item = Seat>) -> Self {
        self.holders.extend(seats);
        self
    }

    /// Whether the JSON contains the secret.
    pub fn is_in(&self, json: &Json) -> bool {
        self.is_in_tree(&tree(json))
    }

    pub(crate) fn is_held_by(&self, seat: Option<Seat>) -> bool {
        seat.is_some_and(|seat| self.holders.contains(&seat))
    }

    /// Two seats may hold equal cards, so holding any equal secret among `all` is enough.
    pub(crate) fn is_kept_from(&self, seat: Option<Seat>, all: &[Self]) -> bool {
        !all.iter().any(|twin| twin.pattern == self.pattern && twin.is_held_by(seat))
    }

    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.pattern.to_string().as_str(), "null" | "\"\"" | "[]" | "{}")
    }

    pub(crate) fn is_in_tree(&self, tree: &Value) -> bool {
        fits(&self.pattern, tree)
            || match (tree, &self.pattern) {
                (Value::Array(items), _) => items.iter().any(|item| self.is_in_tree(item)),
                (Value::Object(fields), _) => fields.iter().any(|(key, field)| {
                    self.is_in_tree(field) || self.is_in_tree(&key.as_str().into())
                }),
                (Value::String(text), Value::String(secret)) => text.contains(secret),
                _ => false,
            }
    }
}

/// The secrets in `sent` that its receiver, a seat or a spectator, may not have.
pub(crate) fn disclosed<'a>(
    secrets: &'a [Secret],
    seat: Option<Seat>,
    sent: &Value,
) -> impl Iterator<Item = &'a Secret> {
    secrets
        .iter()
        .filter(move |secret| secret.is_in_tree(sent) && secret.is_kept_from(seat, secrets))
}

/// Converts through text, so that an `f32` has the same digits that a client receives.
pub(crate) fn tree(json: &Json) -> Value {
    json.read().expect("JSON that is nested less than 128 deep")
}

fn fits(pattern: &Value, value: &Value) -> bool {
    match (pattern, value) {
        (Value::Object(wanted), Value::Object(fields)) => wanted
            .iter()
            .all(|(key, pattern)| fields.get(key).is_some_and(|field| fits(pattern, field))),
        (Value::Array(wanted), Value::Array(items)) => {
            wanted.len() == items.len() && wanted.iter().zip(items).all(|(a, b)| fits(a, b))
        }
        _ => pattern == value,
    }
}
