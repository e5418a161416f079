//! The token for each server, in a file of its own under the config folder.

use std::{io::ErrorKind, path::PathBuf};

use anyhow::Context;
use turnpike::protocol::{Json, http::Login};

pub(crate) struct LoginFile(PathBuf);

impl LoginFile {
    pub(crate) fn for_server(server: &str) -> anyhow::Result<Self> {
        let chosen = std::env::var_os("TURNPIKE_CONFIG_DIR").filter(|folder| !folder.is_empty());
        let usual =
            || Some(directories::ProjectDirs::from("", "", "turnpike")?.config_dir().into());
        let folder: PathBuf = (chosen.map(PathBuf::from).or_else(usual))
            .context("There is no home folder to keep a login in. Set TURNPIKE_CONFIG_DIR")?;
        // Escaped without loss, so that no server is ever sent another's token.
        let name: String = url::form_urlencoded::byte_serialize(server.as_bytes()).collect();
        Ok(Self(folder.join("logins").join(name + ".json")))
    }

    pub(crate) fn read(&self) -> anyhow::Result<Option<Login>> {
        let unreadable =
            || format!("Cannot read the login in {}. Delete it to start afresh", self.0.display());
        match std::fs::read_to_string(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => {
                let text = text.with_context(unreadable)?;
                Json::parse(text.trim_start_matches('\u{feff}')).with_context(unreadable)
            }
        }
    }

    /// The file is replaced whole, and only its owner can read it.
    pub(crate) fn write(&self, login: &Login) -> anyhow::Result<()> {
        let save = || {
            let folder = self.0.parent().unwrap_or(&self.0);
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            serde_json::to_writer_pretty(&mut file, login)?;
            file.as_file().sync_all()?;
            file.persist(&self.0).map(drop).map_err(std::io::Error::from)
        };
        save().with_context(|| format!("Cannot save the login in {}", self.0.display()))
    }
}
