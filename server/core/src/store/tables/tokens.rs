//! Tokens, which are kept as hashes and last for as long as they are used.

use sha2::{Digest, Sha256};
use turnpike_protocol::AccountId;

use super::{
    accounts::{StoredAccount, account_columns, stored_account},
    notices::Notice,
};
use crate::{
    store::{Result, Store, Tx, sql},
    support::{limits, now_ms, random},
};

/// A token is 256 random bits, so a fast hash is enough to make a stolen table useless.
fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

impl Store {
    /// The token's owner, unless it has been deleted. Its use is noted once a day, as that takes a write.
    pub(crate) async fn account_by_token(&self, token: &str) -> Result<Option<StoredAccount>> {
        let (hash, now) = (hash(token), now_ms());
        let select = concat!(
            "SELECT ",
            account_columns!(),
            ", expires_ms FROM accounts JOIN tokens ON account_id = id
             WHERE hash = $1 AND expires_ms > $2 AND standing <> 'deleted'"
        );
        let Some(row) = self.db.read(sql!(select, &hash[..], now)).await?.pop() else {
            return Ok(None);
        };
        let found = stored_account(&row)?;
        if row.number::<u64>("expires_ms")? < now + limits::UNUSED_MS_MAX - limits::DAY_MS {
            let mut tx = self.begin().await?;
            let seen = "UPDATE accounts SET seen_ms = $2 WHERE id = $1";
            tx.change(sql!(seen, found.account.id, now)).await?;
            let renew = "UPDATE tokens SET expires_ms = $2 WHERE hash = $1";
            tx.change(sql!(renew, &hash[..], now + limits::UNUSED_MS_MAX)).await?;
            tx.commit().await?;
        }
        Ok(Some(found))
    }
}

impl Tx {
    /// None if the account has been banned or deleted, or has another password than was checked.
    pub(crate) async fn issue_token(
        &mut self,
        account: AccountId,
        password_hash: Option<&str>,
    ) -> Result<Option<String>> {
        let lock = "UPDATE accounts SET seen_ms = $2
                    WHERE id = $1 AND standing = 'good' AND COALESCE(password_hash, '') = $3";
        if !self.change(sql!(lock, account, now_ms(), password_hash.unwrap_or(""))).await? {
            return Ok(None);
        }
        let token = random::secret();
        let hash = hash(&token);
        let insert = "INSERT INTO tokens (hash, account_id, expires_ms) VALUES ($1, $2, $3)";
        self.change(sql!(insert, &hash[..], account, now_ms() + limits::UNUSED_MS_MAX)).await?;
        Ok(Some(token))
    }

    pub(crate) async fn revoke_token(&mut self, account: AccountId, token: &str) -> Result<()> {
        let hash = hash(token);
        self.change(sql!("DELETE FROM tokens WHERE hash = $1", &hash[..])).await?;
        self.add_notice(Notice::Revoked(account)).await
    }

    /// The account's row must have been changed first, so that no login can slip past.
    pub(crate) async fn revoke_all_tokens(&mut self, account: AccountId) -> Result<()> {
        self.change(sql!("DELETE FROM tokens WHERE account_id = $1", account)).await?;
        self.add_notice(Notice::Revoked(account)).await
    }
}
