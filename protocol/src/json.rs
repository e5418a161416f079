use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, LazyLock},
};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// Encoded JSON in a format that a game defines. It passes through the server without being parsed
/// again, and is cheap to clone.
#[derive(Clone)]
pub struct Json(Arc<RawValue>);

impl Json {
    /// Encodes a value.
    ///
    /// # Panics
    /// If JSON cannot express it, as with a map whose keys are tuples.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self(serde_json::value::to_raw_value(value).expect("the value has a JSON form").into())
    }

    /// `null`
    pub fn null() -> Self {
        static NULL: LazyLock<Json> = LazyLock::new(|| Json::of(&()));
        NULL.clone()
    }

    /// `{}`
    pub fn empty_object() -> Self {
        Self::of(&serde_json::Map::new())
    }

    /// Decodes JSON text. The error names the field at fault.
    pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Malformed> {
        // Tracking the path is slow, so it is done only to explain a failure.
        serde_json::from_str(text).map_err(|plain| {
            let mut again = serde_json::Deserializer::from_str(text);
            explain(&plain, serde_path_to_error::deserialize::<_, T>(&mut again).err())
        })
    }

    /// Decodes this value. The error names the field at fault.
    pub fn read<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Malformed> {
        Self::parse(self.text())
    }

    /// The encoded form.
    pub fn text(&self) -> &str {
        self.0.get()
    }
}

/// Not generic, so that it is compiled once and not for each type.
fn explain(
    plain: &serde_json::Error,
    located: Option<serde_path_to_error::Error<serde_json::Error>>,
) -> Malformed {
    let path =
        located.map(|error| error.path().to_string()).filter(|path| path != "." && path != "?");
    let cause = plain.to_string();
    // A data error's line and column are relative to a fragment, so they would mislead.
    let cause = match cause.rsplit_once(" at line ") {
        Some((bare, _)) if plain.is_data() => bare,
        _ => &cause,
    };
    let cause = simplify_type_names(cause);
    Malformed(path.map_or_else(|| cause.clone(), |path| format!("{path}: {cause}")))
}

/// Replaces Rust's numeric type names in an error, since players and bot authors may not know them.
fn simplify_type_names(cause: &str) -> String {
    match cause.rsplit_once(", expected ") {
        Some((found, "f32" | "f64")) => format!("{found}, expected a number"),
        Some((found, "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64")) => {
            format!("{found}, expected a whole number in range")
        }
        _ => cause.to_owned(),
    }
}

/// Compares the text, so that spacing and the order of fields count.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(|raw| Self(raw.into()))
    }
}

impl JsonSchema for Json {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}

/// Text that is not JSON, or not of the expected shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) String);

/// A message's `type`, read first to pick a parser. Serde's tagged enums cannot hold a [`Json`].
#[derive(Deserialize)]
pub(crate) struct Tag<'a> {
    #[serde(rename = "type")]
    pub(crate) kind: String,
    #[serde(borrow)]
    pub(crate) id: Option<&'a RawValue>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn serde_json_takes_it_verbatim() {
        let held = [Json::parse::<Json>(r#"{"b": 1.0, "a": "\n"}"#).unwrap()];
        assert_eq!(serde_json::to_string(&held).unwrap(), r#"[{"b": 1.0, "a": "\n"}]"#);
        assert_eq!(serde_json::to_value(&held).unwrap(), json!([{"a": "\n", "b": 1.0}]));
    }
}
