//! The files that players write, such as tracks and levels.

use std::io::Read;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Json, Malformed, with_plain_integers};

/// Four times the largest allowed track, and half of the request size limit.
const BYTES_MAX: u64 = 128 * 1024;

/// Marks a track or a level as one of the host's own files. Only the server can set it, in the field `hosted`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hosted {
    /// The file's name, by which players choose it.
    pub name: String,
    /// A short hash of the file's content.
    pub edition: String,
}

impl Hosted {
    /// The name for its record board, which changes when the file is edited.
    pub fn board(&self) -> String {
        format!("{} ({})", self.name, self.edition)
    }
}

/// Whether a player typed a file path, rather than the name of a built-in track or level.
pub fn is_a_path(typed: &str) -> bool {
    typed.contains(['.', '/', '\\'])
}

/// Decodes a file to UTF-8 with no byte order mark. Windows PowerShell saves UTF-16 with one.
pub fn decode_text(file: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(file)
}

/// A part of a TOML file that may be converted to lowercase.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TomlPart {
    /// A field's name.
    Key,
    /// A field's string value.
    Text,
}

type KeepsCase = fn(&str, TomlPart) -> bool;

impl Json {
    /// Converts a player's TOML file to JSON for a match's options. An error names the line or
    /// field. Keys and strings are lowercased, except for the values of `name` and `about`.
    pub fn from_toml(source: impl Read) -> Result<Self, Malformed> {
        Self::from_toml_keeping_case(source, |field, part| {
            part == TomlPart::Text && matches!(field.rsplit('.').next(), Some("name" | "about"))
        })
    }

    /// Converts TOML to lowercase JSON. `keeps_case` exempts parts by their path, such as `a[0].b`.
    pub fn from_toml_keeping_case(
        source: impl Read,
        keeps_case: KeepsCase,
    ) -> Result<Self, Malformed> {
        let text = std::io::read_to_string(decode_text(source).take(BYTES_MAX + 1))
            .map_err(|cause| Malformed(cause.to_string()))?;
        if text.len() as u64 > BYTES_MAX {
            return Err(Malformed(format!("it is larger than {} KiB", BYTES_MAX / 1024)));
        }
        let table = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or("");
            Malformed(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        let value = convert(toml::Value::Table(table), "", keeps_case)?;
        Self::parse(&with_plain_integers(&value.to_string()))
    }
}

fn convert(value: toml::Value, field: &str, keeps_case: KeepsCase) -> Result<Value, Malformed> {
    Ok(match value {
        toml::Value::String(text) if keeps_case(field, TomlPart::Text) => text.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::String(word) => word.trim().to_lowercase().into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Float(_) => {
            return Err(Malformed(format!("{field}: must be a plain number or text")));
        }
        toml::Value::Array(items) => (items.into_iter().enumerate())
            .map(|(index, item)| convert(item, &format!("{field}[{index}]"), keeps_case))
            .collect::<Result<_, _>>()?,
        toml::Value::Table(table) => {
            let mut object = serde_json::Map::new();
            for (key, item) in table {
                let path = |key: &str| {
                    if field.is_empty() { key.into() } else { format!("{field}.{key}") }
                };
                let key =
                    if keeps_case(&path(&key), TomlPart::Key) { key } else { key.to_lowercase() };
                let field = path(&key);
                if object.insert(key, convert(item, &field, keeps_case)?).is_some() {
                    return Err(Malformed(format!(
                        "{field}: it is given twice, in different case"
                    )));
                }
            }
            object.into()
        }
    })
}
