//! Saves each server's tokens in the config folder. A guest's token has its own file, so that
//! logging in does not overwrite it: a guest has no password to get back in with.

use std::{
    collections::BTreeMap,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::Context;
use turnpike::protocol::{
    Json, decode_text,
    http::{Account, Login},
};

pub(crate) struct Logins {
    account: PathBuf,
    guest: PathBuf,
}

impl Logins {
    pub(crate) fn for_server(server: &str) -> anyhow::Result<Self> {
        let chosen = std::env::var_os("TURNPIKE_CONFIG_DIR").filter(|folder| !folder.is_empty());
        let usual =
            || Some(directories::ProjectDirs::from("", "", "turnpike")?.config_dir().into());
        let config: PathBuf = (chosen.map(PathBuf::from).or_else(usual))
            .context("There is no home folder to keep a login in. Set TURNPIKE_CONFIG_DIR")?;
        // The escaping is lossless, so that no server is ever sent another's token.
        let name: String = url::form_urlencoded::byte_serialize(server.as_bytes()).collect();
        let folder = config.join("logins").join(name);
        Ok(Self { account: folder.join("account.json"), guest: folder.join("guest.json") })
    }

    /// The account's login if there is one, or else the guest's.
    pub(crate) fn current(&self) -> anyhow::Result<Option<Login>> {
        read(&self.account)?.map_or_else(|| self.guest(), |login| Ok(Some(login)))
    }

    pub(crate) fn guest(&self) -> anyhow::Result<Option<Login>> {
        read(&self.guest)
    }

    pub(crate) fn save(&self, login: &Login) -> anyhow::Result<()> {
        let path = if login.account.guest { &self.guest } else { &self.account };
        write(path, login)
            .with_context(|| format!("Cannot save the login in {}", path.display()))?;
        if let Some(device) = &login.device {
            let mut devices = self.devices();
            devices.insert(login.account.login_name().to_lowercase(), device.clone());
            write(&self.devices_file(), &devices)?;
        }
        let is_same = |was: Login| was.account.id == login.account.id;
        if !login.account.guest && self.guest()?.is_some_and(is_same) {
            std::fs::remove_file(&self.guest)?;
        }
        Ok(())
    }

    fn devices_file(&self) -> PathBuf {
        self.account.with_file_name("devices.json")
    }

    /// Device tokens by account name. Without one, a login only gets the stricter rate limits.
    fn devices(&self) -> BTreeMap<String, String> {
        read_or_default(&self.devices_file())
    }

    /// The token that proves this machine has logged in to the account before. Logout keeps it.
    pub(crate) fn device(&self, name: &str) -> Option<String> {
        self.devices().remove(&name.trim().to_lowercase())
    }

    /// The file in which `wait` records the news that it has already printed for an account.
    pub(crate) fn news_file(&self, account: &Account) -> PathBuf {
        self.account.with_file_name(format!("news-{}.json", account.id))
    }

    pub(crate) fn forget(&self, account: &Account) -> std::io::Result<()> {
        std::fs::remove_file(if account.guest { &self.guest } else { &self.account })
    }
}

fn read(path: &Path) -> anyhow::Result<Option<Login>> {
    let unreadable =
        || format!("Cannot read the login in {}. Delete it to start afresh", path.display());
    match std::fs::File::open(path).and_then(|file| std::io::read_to_string(decode_text(file))) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => Json::parse(&text.with_context(unreadable)?).with_context(unreadable),
    }
}

/// A missing or unreadable file counts as empty.
pub(crate) fn read_or_default<T: serde::de::DeserializeOwned + Default>(path: &Path) -> T {
    Json::parse(&std::fs::read_to_string(path).unwrap_or_default()).unwrap_or_default()
}

/// Replaces the file atomically. Only its owner can read it.
pub(crate) fn write(path: &Path, content: &impl serde::Serialize) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer_pretty(&mut file, content)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
