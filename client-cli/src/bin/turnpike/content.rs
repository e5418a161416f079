//! Reads a player's track or level file as JSON for a match's options. The server validates it.

use std::{fs::File, path::Path};

use anyhow::Context;
use serde_json::Value;
use turnpike::protocol::{Json, is_a_path};

/// Returns the name of a built-in track or level, or the file's content if `typed` is a path.
pub(crate) fn name_or_file(typed: &str) -> anyhow::Result<Value> {
    match is_a_path(typed) {
        true => read(typed.as_ref()),
        false => Ok(typed.trim().to_lowercase().into()),
    }
}

fn read(path: &Path) -> anyhow::Result<Value> {
    let read = || anyhow::Ok(Json::from_toml(File::open(path)?)?.read()?);
    read().with_context(|| format!("Cannot read {}", path.display()))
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
