use sha2::{Digest, Sha256};
use turnpike_protocol::{AccountId, http::Account};

use super::{
    Result, Store, Tx,
    db::{Row, sql},
};
use crate::{clock::now_ms, random, text::Name};

fn account(row: &Row) -> Result<Account> {
    Ok(Account::builder()
        .id(AccountId(row.get("id")?))
        .name(row.get::<String>("name")?)
        .guest(row.get::<Option<&str>>("password_hash")?.is_none())
        .build())
}

/// A token is 256 random bits, so a fast hash is enough to make a stolen table useless.
fn token_hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

impl Store {
    pub(crate) async fn account_by_token(&self, token: &str) -> Result<Option<Account>> {
        let hash = token_hash(token);
        let found = sql!(
            "SELECT id, name, password_hash FROM accounts JOIN tokens ON account_id = id
             WHERE hash = $1",
            &hash[..],
        );
        self.db.read(found).await?.first().map(account).transpose()
    }

    /// A registered account, and the hash of its password.
    pub(crate) async fn registered(&self, name: &Name) -> Result<Option<(Account, String)>> {
        let found = sql!(
            "SELECT id, name, password_hash FROM accounts
             WHERE name_key = $1 AND password_hash IS NOT NULL",
            name.key.as_str(),
        );
        let rows = self.db.read(found).await?;
        rows.first().map(|row| Ok((account(row)?, row.get("password_hash")?))).transpose()
    }
}

impl Tx {
    pub(crate) async fn account(&mut self, id: AccountId) -> Result<Option<Account>> {
        let found = sql!("SELECT id, name, password_hash FROM accounts WHERE id = $1", id);
        self.read(found).await?.first().map(account).transpose()
    }

    /// False if the name is taken.
    pub(crate) async fn add_account(
        &mut self,
        id: AccountId,
        name: &Name,
        password_hash: Option<&str>,
    ) -> Result<bool> {
        self.change(sql!(
            "INSERT INTO accounts (id, name, name_key, password_hash, created_ms)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name_key) DO NOTHING",
            id,
            name.shown.as_str(),
            name.key.as_str(),
            password_hash,
            now_ms(),
        ))
        .await
    }

    /// False if the account is a guest no longer. A taken name is a duplicate error.
    pub(crate) async fn register_guest(
        &mut self,
        id: AccountId,
        name: &Name,
        password_hash: &str,
    ) -> Result<bool> {
        self.change(sql!(
            "UPDATE accounts SET name = $2, name_key = $3, password_hash = $4
             WHERE id = $1 AND password_hash IS NULL",
            id,
            name.shown.as_str(),
            name.key.as_str(),
            password_hash,
        ))
        .await
    }

    pub(crate) async fn issue_token(&mut self, account: AccountId) -> Result<String> {
        let token = random::secret();
        let hash = token_hash(&token);
        let insert = "INSERT INTO tokens (hash, account_id, created_ms) VALUES ($1, $2, $3)";
        self.change(sql!(insert, &hash[..], account, now_ms())).await?;
        Ok(token)
    }
}
