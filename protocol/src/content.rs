//! The files that players write, such as tracks and levels.

use std::io::Read;

use serde_json::Value;

use crate::{Json, Malformed, with_plain_integers};

/// Four times the largest track that is allowed, and half of what a request may be.
const BYTES_MAX: u64 = 128 * 1024;

/// Whether what a player typed is meant as a file, and not as the name of something shipped.
pub fn is_a_path(typed: &str) -> bool {
    typed.contains(['.', '/', '\\'])
}

/// A file's text as UTF-8 with no byte order mark. Windows PowerShell saves UTF-16 with one.
pub fn decode_text(file: impl Read) -> impl Read {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.utf8_passthru(true).strip_bom(true).build(file)
}

impl Json {
    /// A player's TOML as the JSON that a match's options take. The error names the line or the field.
    pub fn from_toml(source: impl Read) -> Result<Self, Malformed> {
        let text = std::io::read_to_string(decode_text(source).take(BYTES_MAX + 1))
            .map_err(|cause| Malformed(cause.to_string()))?;
        if text.len() as u64 > BYTES_MAX {
            return Err(Malformed(format!("it is larger than {} KiB", BYTES_MAX / 1024)));
        }
        let table = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or("");
            Malformed(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        Self::parse(&with_plain_integers(&convert(toml::Value::Table(table), "")?.to_string()))
    }
}

/// Keys and keywords may be in any case. Only a `name` and an `about` are the author's own text.
fn convert(value: toml::Value, field: &str) -> Result<Value, Malformed> {
    Ok(match value {
        toml::Value::String(name) if matches!(field.rsplit('.').next(), Some("name" | "about")) => {
            name.into()
        }
        toml::Value::String(word) => word.trim().to_lowercase().into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Float(_) | toml::Value::Datetime(_) => {
            return Err(Malformed(format!("{field}: must be a plain number or text")));
        }
        toml::Value::Array(items) => (items.into_iter().enumerate())
            .map(|(index, item)| convert(item, &format!("{field}[{index}]")))
            .collect::<Result<_, _>>()?,
        toml::Value::Table(table) => {
            let mut object = serde_json::Map::new();
            for (key, item) in table {
                let key = key.to_lowercase();
                let field = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
                if object.insert(key, convert(item, &field)?).is_some() {
                    return Err(Malformed(format!(
                        "{field}: it is given twice, in different case"
                    )));
                }
            }
            object.into()
        }
    })
}
