//! Outside logins that have begun. The provider knows one by its state, and the client by its secret.

use sha2::{Digest, Sha256};
use turnpike_protocol::Json;

use crate::{
    model::outside_logins::{LoginAttempt, LoginResult},
    store::{Result, Store, Tx, sql},
    support::{limits::OUTSIDE_LOGIN_MS, now_ms},
};

impl Store {
    pub(crate) async fn add_login_attempt(
        &self,
        state: &str,
        secret: &str,
        attempt: &LoginAttempt,
    ) -> Result<()> {
        let insert = "INSERT INTO login_attempts (state, secret_hash, attempt, expires_ms) VALUES ($1, $2, $3, $4)";
        let (hash, attempt) = (Sha256::digest(secret), Json::of(attempt));
        self.change(sql!(insert, state, &hash[..], &attempt, now_ms() + OUTSIDE_LOGIN_MS)).await
    }

    /// `None` once it has a result.
    pub(crate) async fn login_attempt(&self, state: &str) -> Result<Option<LoginAttempt>> {
        let select = "SELECT attempt FROM login_attempts WHERE state = $1 AND expires_ms > $2 AND result IS NULL";
        let found = self.db.read(sql!(select, state, now_ms())).await?;
        found.first().map(|row| row.json("attempt")).transpose()
    }

    /// Only the first result counts.
    pub(crate) async fn set_login_result(&self, state: &str, result: &LoginResult) -> Result<()> {
        let update = "UPDATE login_attempts SET result = $2 WHERE state = $1 AND result IS NULL";
        self.change(sql!(update, state, &Json::of(result))).await
    }

    pub(crate) async fn login_result(&self, secret: &str) -> Result<Option<LoginResult>> {
        let select = "SELECT result FROM login_attempts WHERE secret_hash = $1 AND expires_ms > $2";
        let found = self.db.read(sql!(select, &Sha256::digest(secret)[..], now_ms())).await?;
        found.first().map_or(Ok(None), |row| row.json("result"))
    }
}

impl Tx {
    /// False if it has been used already.
    pub(crate) async fn use_login_attempt(&mut self, secret: &str) -> Result<bool> {
        let delete = "DELETE FROM login_attempts WHERE secret_hash = $1";
        self.change(sql!(delete, &Sha256::digest(secret)[..])).await
    }
}
