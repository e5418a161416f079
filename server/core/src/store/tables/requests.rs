//! `Idempotency-Key`. A key is stored in the same transaction as its effect, so one never exists
//! without the other.

use sha2::{Digest, Sha256};
use turnpike_protocol::{Code, Failure, Json};
use uuid::Uuid;

use crate::{
    store::{Row, Statement, Store, Tx, sql},
    support::{limits::REQUEST_MEMORY_MS, now_ms},
};

/// A request's key, if it has one, bound to its sender and its path.
pub(crate) struct RequestKey {
    hash: Option<[u8; 32]>,
    memory_ms: u64,
}

/// Some thousands of years, which the database's integers still hold.
const FOR_GOOD_MS: u64 = 1 << 47;

impl RequestKey {
    pub(crate) fn new(sender: &[u8], path: &str, key: Option<&[u8]>) -> Self {
        let scope =
            Sha256::new().chain_update(Sha256::digest(sender)).chain_update(Sha256::digest(path));
        Self { hash: key.map(|key| scope.chain_update(key).finalize().into()), ..Self::NONE }
    }

    /// A key that a game's own code gives, which is never forgotten. No request can have the same one,
    /// as a request's path starts with a slash.
    pub(crate) fn for_good(game: &str, key: &str) -> Self {
        Self { memory_ms: FOR_GOOD_MS, ..Self::new(b"", game, Some(key.as_bytes())) }
    }

    pub(crate) const NONE: Self = Self { hash: None, memory_ms: REQUEST_MEMORY_MS };
}

fn earlier_request(key: &[u8]) -> Statement<'_> {
    sql!("SELECT subject, content_hash FROM requests WHERE key_hash = $1", key)
}

fn subject_of(earlier: &[Row], content_hash: &[u8]) -> Result<Option<Uuid>, Failure> {
    let Some(row) = earlier.first() else { return Ok(None) };
    if row.get::<&[u8]>("content_hash")? != content_hash {
        let why = "That Idempotency-Key was used for a different request. Make a new one.";
        return Err(Failure::new(Code::KeyReused, why));
    }
    Ok(Some(row.get("subject")?))
}

impl Store {
    /// What this request made or changed, if it has been carried out before.
    pub(crate) async fn earlier_result(
        &self,
        key: &RequestKey,
        content: &(impl serde::Serialize + Sync),
    ) -> Result<Option<Uuid>, Failure> {
        let Some(key) = &key.hash else { return Ok(None) };
        let earlier = self.db.read(earlier_request(key)).await?;
        subject_of(&earlier, &Sha256::digest(Json::of(content).text()))
    }
}

impl Tx {
    /// Notes that this request makes or changes `subject`. If it has been carried out before,
    /// gives the subject that it had then.
    pub(crate) async fn claim_key(
        &mut self,
        key: &RequestKey,
        content: &(impl serde::Serialize + Sync),
        subject: Uuid,
    ) -> Result<Option<Uuid>, Failure> {
        let RequestKey { hash: Some(key), memory_ms } = key else { return Ok(None) };
        let content = Sha256::digest(Json::of(content).text());
        // If the first is still under way, this waits for it to commit or fail.
        let claim = "INSERT INTO requests (key_hash, content_hash, subject, expires_ms) VALUES ($1, $2, $3, $4)
             ON CONFLICT (key_hash) DO NOTHING";
        let expires_ms = now_ms() + memory_ms;
        if self.change(sql!(claim, &key[..], &content[..], subject, expires_ms)).await? {
            return Ok(None);
        }
        subject_of(&self.read(earlier_request(key)).await?, &content)
    }
}
