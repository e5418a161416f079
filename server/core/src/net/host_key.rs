//! The bearer token with which the host's own programs use the routes under `/host`.

use sha2::{Digest, Sha256};

use crate::support::limits::HOST_KEY_CHARS_MIN;

/// Only its hash is kept, which also keeps the time of a comparison independent of the key.
pub(crate) struct HostKey([u8; 32]);

impl HostKey {
    /// The error does not quote the key, as it goes to the log.
    pub(crate) fn new(typed: &str) -> anyhow::Result<Self> {
        let key = typed.trim();
        let advice = "`openssl rand -hex 32` makes a good one";
        anyhow::ensure!(
            key.len() >= HOST_KEY_CHARS_MIN,
            "--host-key is too short: it needs {HOST_KEY_CHARS_MIN} characters or more. {advice}"
        );
        anyhow::ensure!(
            key.bytes().all(|byte| byte.is_ascii_graphic()),
            "--host-key goes in a header, so it must be ASCII with no spaces. {advice}"
        );
        Ok(Self(Sha256::digest(key).into()))
    }

    pub(crate) fn is(&self, token: &str) -> bool {
        Sha256::digest(token)[..] == self.0
    }
}
