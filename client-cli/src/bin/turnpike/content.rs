//! A player's own file, such as a track, as the JSON that a match's options take. The server judges it.

use std::{io::Read, path::Path};

use anyhow::{Context, anyhow, bail};
use serde_json::Value;

/// Four times the largest track that is allowed, and half of what a request may be.
const BYTES_MAX: u64 = 128 * 1024;

/// Whether an option's value is meant as a file, and not as the name of something shipped.
pub(crate) fn is_a_path(typed: &str) -> bool {
    typed.contains(['.', '/', '\\'])
}

pub(crate) fn read(path: &Path) -> anyhow::Result<Value> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let text = std::io::read_to_string(file.take(BYTES_MAX + 1))?;
        if text.len() as u64 > BYTES_MAX {
            bail!("it is larger than {} KiB", BYTES_MAX / 1024);
        }
        let table = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or("");
            anyhow!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })?;
        convert(toml::Value::Table(table), "")
    };
    read().with_context(|| format!("Cannot read {}", path.display()))
}

/// Keys and keywords may be in any case. Only a `name` is the author's own text.
fn convert(value: toml::Value, field: &str) -> anyhow::Result<Value> {
    Ok(match value {
        toml::Value::String(name) if field.rsplit('.').next() == Some("name") => name.into(),
        toml::Value::String(word) => word.trim().to_lowercase().into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Float(_) | toml::Value::Datetime(_) => {
            bail!("{field}: must be a plain number or text")
        }
        toml::Value::Array(items) => (items.into_iter().enumerate())
            .map(|(index, item)| convert(item, &format!("{field}[{index}]")))
            .collect::<anyhow::Result<_>>()?,
        toml::Value::Table(table) => {
            let mut object = serde_json::Map::new();
            for (key, item) in table {
                let key = key.to_lowercase();
                let field = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
                if object.insert(key, convert(item, &field)?).is_some() {
                    bail!("{field}: it is given twice, in different case");
                }
            }
            object.into()
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of(bytes: impl AsRef<[u8]>) -> Result<Value, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read(file.path()).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn a_file_as_people_save_it_reads_as_the_clean_one() {
        let clean = json!({"name": "The Pit", "surface": "dirt", "field": {"size": 90.5}});
        for text in [
            "name = \"The Pit\"\nsurface = \"dirt\"\n[field]\nsize = 90.5",
            "\u{feff}Name = 'The Pit'\r\n\r\nSURFACE = \"Dirt \"  \r\n\t[Field]\r\nSize = 90.5\r\n\r\n",
        ] {
            assert_eq!(of(text), Ok(clean.clone()));
        }
    }

    #[test]
    fn what_cannot_be_read_is_refused_with_the_cause() {
        for (bytes, expected) in [
            (&b"[field]\nsize = nan"[..], "field.size: must be a plain number"),
            (b"width = 1\nWidth = 2", "width: it is given twice"),
            (b"\n\nsize = 1,5", "line 3: "),
            (b"name = 'Caf\xe9'", "UTF-8"),
            (&[b'#'; 200_000], "larger than 128 KiB"),
        ] {
            let refusal = of(bytes).unwrap_err();
            assert!(refusal.contains(expected) && !refusal.contains('\n'), "{refusal}");
        }
    }
}
