use turnpike_protocol::{AccountId, MatchId, http::Account};

use super::{
    Result, Store, Tx,
    db::{Row, sql},
    notices::Notice,
};
use crate::{clock::now_ms, text::Name};

pub(super) fn account(row: &Row) -> Result<Account> {
    Ok(Account::builder()
        .id(AccountId(row.get("id")?))
        .name(row.get::<String>("name")?)
        .guest(row.get::<Option<&str>>("password_hash")?.is_none())
        .build())
}

/// An account, with what only the server may know of it.
pub(crate) struct Holder {
    pub(crate) account: Account,
    pub(crate) password_hash: Option<String>,
    pub(crate) is_banned: bool,
}

impl Store {
    pub(crate) async fn holder_of(&self, name: &Name) -> Result<Option<Holder>> {
        let select = "SELECT id, name, password_hash, standing FROM accounts WHERE name_key = $1";
        let holder = |row: &Row| {
            let is_banned = row.get::<&str>("standing")? == "banned";
            Ok(Holder {
                account: account(row)?,
                password_hash: row.get("password_hash")?,
                is_banned,
            })
        };
        self.db.read(sql!(select, name.key.as_str())).await?.first().map(holder).transpose()
    }
}

impl Tx {
    pub(crate) async fn account(&mut self, id: AccountId) -> Result<Option<Account>> {
        let found = sql!("SELECT id, name, password_hash FROM accounts WHERE id = $1", id);
        self.read(found).await?.first().map(account).transpose()
    }

    /// Until the transaction ends, others that do the same wait.
    pub(crate) async fn lock_account(&mut self, id: AccountId) -> Result<()> {
        self.change(sql!("UPDATE accounts SET seen_ms = seen_ms WHERE id = $1", id)).await.map(drop)
    }

    /// False if the name is taken.
    pub(crate) async fn add_account(
        &mut self,
        id: AccountId,
        name: &Name,
        password_hash: Option<&str>,
    ) -> Result<bool> {
        self.change(sql!(
            "INSERT INTO accounts (id, name, name_key, password_hash, created_ms, seen_ms)
             VALUES ($1, $2, $3, $4, $5, $5) ON CONFLICT (name_key) DO NOTHING",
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
             WHERE id = $1 AND password_hash IS NULL AND standing = 'good'",
            id,
            name.shown.as_str(),
            name.key.as_str(),
            password_hash,
        ))
        .await
    }

    /// Logs it out everywhere. False if its password is no longer the one that was checked.
    pub(crate) async fn change_password(
        &mut self,
        id: AccountId,
        old_hash: &str,
        new_hash: &str,
    ) -> Result<bool> {
        let change = "UPDATE accounts SET password_hash = $3 WHERE id = $1 AND password_hash = $2";
        let is_changed = self.change(sql!(change, id, old_hash, new_hash)).await?;
        if is_changed {
            self.revoke_all_tokens(id).await?;
        }
        Ok(is_changed)
    }

    /// A ban leaves the tokens, which are refused until it is lifted. A guest has no other way back.
    pub(crate) async fn set_banned(&mut self, id: AccountId, is_banned: bool) -> Result<()> {
        let change = "UPDATE accounts SET standing = $2 WHERE id = $1 AND standing <> 'deleted'";
        self.change(sql!(change, id, if is_banned { "banned" } else { "good" })).await?;
        self.post(Notice::Revoked(id)).await
    }

    /// Frees its name, and deletes all that it has. It leaves its waiting rooms, and
    /// bots will stand in for it elsewhere.
    pub(crate) async fn delete_account(&mut self, id: AccountId) -> Result<()> {
        let unfinished = "SELECT id, status FROM seats JOIN matches ON id = match_id
                          WHERE account_id = $1 AND status <> 'over' ORDER BY id";
        for row in self.read(sql!(unfinished, id)).await? {
            let match_id = MatchId(row.get("id")?);
            // A running match is not locked, as that could deadlock with a batch that ends it.
            if row.get::<&str>("status")? == "open"
                && let Some(locked) = self.lock_match(match_id).await?
                && let Some(seat) = locked.seat_of(id).filter(|_| !locked.started)
            {
                self.remove_player(match_id, seat).await?;
            }
            self.post(Notice::Overruled(match_id)).await?;
        }
        // No name has a control character, so this key can clash with none.
        let key = format!("\u{1}{id}");
        let empty =
            "UPDATE accounts SET name = 'Deleted player', name_key = $2, password_hash = NULL,
                         standing = 'deleted' WHERE id = $1";
        self.change(sql!(empty, id, key.as_str())).await?;
        self.change(sql!("UPDATE seats SET away_from = NULL WHERE account_id = $1", id)).await?;
        self.delete_belongings(id).await?;
        self.revoke_all_tokens(id).await
    }

    pub(super) async fn delete_belongings(&mut self, id: AccountId) -> Result<()> {
        for statement in [
            "DELETE FROM queue WHERE account_id = $1",
            "DELETE FROM homes WHERE account_id = $1",
            "DELETE FROM ratings WHERE account_id = $1",
            "DELETE FROM points WHERE account_id = $1",
            "DELETE FROM results WHERE account_id = $1",
            "DELETE FROM records WHERE account_id = $1",
            "DELETE FROM chat WHERE account_id = $1",
            "DELETE FROM mutes WHERE account_id = $1 OR muted_id = $1",
        ] {
            self.change(sql!(statement, id)).await?;
        }
        Ok(())
    }
}
