//! JSON from a client, on its way into a script.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use turnpike_engine::Json;

use crate::limits::INPUT_DEPTH_MAX;

/// It is on one line, and such that a script can store it.
#[derive(Serialize)]
pub(crate) struct Input(pub(crate) Json);

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        let (compact, depth) = compact(json.text());
        if depth > INPUT_DEPTH_MAX {
            return Err(D::Error::custom(format!("it is nested more than {INPUT_DEPTH_MAX} deep")));
        }
        // This refuses a number such as 1e999, which a script would take as infinite.
        json.read::<serde_json::Value>().map_err(D::Error::custom)?;
        match compact == json.text() {
            true => Ok(Self(json)),
            false => Json::parse(&compact).map(Self).map_err(D::Error::custom),
        }
    }
}

/// The text without its spacing, and how deeply it is nested. Parsing and printing it would sort its keys.
fn compact(text: &str) -> (String, usize) {
    let (mut is_quoted, mut is_escaped, mut depth, mut deepest) = (false, false, 0, 0);
    let mut compact = text.to_owned();
    compact.retain(|letter| {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_quoted || !letter.is_ascii_whitespace()
    });
    (compact, deepest)
}
