use turnpike_protocol::{AccountId, Code, Failure, Json, MatchId, MatchStatus, http::Account};

use super::notices::Notice;
use crate::{
    model::{Address, Name, names},
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

/// Older accounts get their skeletons this many to a transaction.
const SKELETON_BATCH: u32 = 500;

pub(crate) fn account(row: &Row) -> Result<Account> {
    Ok(Account {
        id: AccountId(row.get("id")?),
        name: row.get("name")?,
        guest: row.get::<Option<&str>>("password_hash")?.is_none(),
    })
}

/// An account, with what only the server may know of it.
pub(crate) struct StoredAccount {
    pub(crate) account: Account,
    pub(crate) password_hash: Option<String>,
    pub(crate) is_banned: bool,
}

pub(crate) fn stored_account(row: &Row) -> Result<StoredAccount> {
    let is_banned = row.get::<&str>("standing")? == "banned";
    let account = account(row)?;
    Ok(StoredAccount { account, password_hash: row.get("password_hash")?, is_banned })
}

/// No name has a control character, so this can stand in a unique column and clash with none.
fn no_name(id: AccountId) -> String {
    format!("\u{1}{id}")
}

impl Store {
    pub(crate) async fn account_by_name(&self, name: &Name) -> Result<Option<StoredAccount>> {
        let select = "SELECT id, name, password_hash, standing FROM accounts WHERE name_key = $1";
        let found = self.db.read(sql!(select, name.key.as_str())).await?;
        found.first().map(stored_account).transpose()
    }

    /// False if no account has ever had this id, or its owner has deleted it.
    pub(crate) async fn has_account(&self, id: AccountId) -> Result<bool> {
        let select = "SELECT 1 FROM accounts WHERE id = $1 AND standing <> 'deleted'";
        Ok(!self.db.read(sql!(select, id)).await?.is_empty())
    }

    /// Of older accounts whose names look alike, all keep their names, and the first holds the skeleton.
    pub(crate) async fn fill_in_skeletons(&self) -> Result<()> {
        loop {
            let select = "SELECT id, name FROM accounts WHERE skeleton IS NULL LIMIT $1";
            let accounts = self.db.read(sql!(select, SKELETON_BATCH)).await?;
            if accounts.is_empty() {
                return Ok(());
            }
            let mut tx = self.begin().await?;
            // This no-op update is a lock, so that servers which start together take turns.
            tx.change(sql!("UPDATE heartbeat SET alive_ms = alive_ms")).await?;
            for row in accounts {
                let (id, skeleton) = (AccountId(row.get("id")?), names::skeleton(row.get("name")?));
                let fill = "UPDATE accounts SET skeleton = CASE
                                WHEN standing = 'deleted' OR EXISTS (SELECT 1 FROM accounts WHERE skeleton = $2)
                                THEN $3 ELSE $2 END
                            WHERE id = $1 AND skeleton IS NULL";
                tx.change(sql!(fill, id, skeleton.as_str(), no_name(id).as_str())).await?;
            }
            tx.commit().await?;
        }
    }

    /// Has the running matches of a banned or deleted account loaded soon, which resigns its seats.
    /// Each is a transaction of its own, as locking several could deadlock with a batch of turns.
    pub(crate) async fn wake_matches_of(&self, id: AccountId) -> Result<()> {
        let running = "SELECT id FROM seats JOIN matches ON id = match_id WHERE account_id = $1 AND status = 'running'";
        for row in self.db.read(sql!(running, id)).await? {
            let wake = "UPDATE progress SET wake_ms = $2 WHERE match_id = $1 AND wake_ms > $2";
            self.change(sql!(wake, MatchId(row.get("id")?), now_ms())).await?;
        }
        Ok(())
    }
}

impl Tx {
    pub(crate) async fn account(&mut self, id: AccountId) -> Result<Option<Account>> {
        let found = sql!("SELECT id, name, password_hash FROM accounts WHERE id = $1", id);
        self.read(found).await?.first().map(account).transpose()
    }

    /// Whatever writes for an account locks it before anything else, so that such transactions
    /// cannot deadlock, and none adds to an account that has been deleted. False if it has been.
    pub(crate) async fn lock_account(&mut self, id: AccountId) -> Result<bool> {
        let lock = "UPDATE accounts SET seen_ms = seen_ms WHERE id = $1 AND standing <> 'deleted'";
        self.change(sql!(lock, id)).await
    }

    /// Locks an account that is making a request, unless it has been banned or deleted meanwhile.
    pub(crate) async fn lock_active_account(&mut self, id: AccountId) -> Result<(), Failure> {
        let lock = "UPDATE accounts SET seen_ms = seen_ms WHERE id = $1 AND standing = 'good'";
        match self.change(sql!(lock, id)).await? {
            true => Ok(()),
            false => {
                Err(Failure::new(Code::Unauthorized, "The account has been banned or deleted."))
            }
        }
    }

    /// False if the name is taken.
    pub(crate) async fn add_account(
        &mut self,
        id: AccountId,
        name: &Name,
        password_hash: Option<&str>,
        address: Option<Address>,
    ) -> Result<bool> {
        let address = address.as_ref().map(Json::of);
        let insert = "INSERT INTO accounts (id, name, name_key, password_hash, created_ms, seen_ms, skeleton, signup_address)
             VALUES ($1, $2, $3, $4, $5, $5, $6, $7) ON CONFLICT DO NOTHING";
        let (shown, key) = (name.shown.as_str(), name.key.as_str());
        let skeleton = names::skeleton(shown);
        let insert =
            sql!(insert, id, shown, key, password_hash, now_ms(), &*skeleton, address.as_ref());
        self.change(insert).await
    }

    /// Gives a guest a name and, to register them, a password. False if the account is a guest no
    /// longer. A taken name is a duplicate error.
    pub(crate) async fn update_guest(
        &mut self,
        id: AccountId,
        name: &Name,
        password_hash: Option<&str>,
    ) -> Result<bool> {
        let update =
            "UPDATE accounts SET name = $2, name_key = $3, password_hash = $4, skeleton = $5
             WHERE id = $1 AND password_hash IS NULL AND standing = 'good'";
        let (shown, key) = (name.shown.as_str(), name.key.as_str());
        let skeleton = names::skeleton(shown);
        self.change(sql!(update, id, shown, key, password_hash, skeleton.as_str())).await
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
        if is_banned {
            self.withdraw(id).await?;
        }
        self.add_notice(Notice::Revoked(id)).await
    }

    /// Takes a locked account out of its queues and waiting rooms, and has its running matches loaded again.
    async fn withdraw(&mut self, id: AccountId) -> Result<()> {
        self.change(sql!("DELETE FROM queue WHERE account_id = $1", id)).await?;
        let unfinished = "SELECT id, status FROM seats JOIN matches ON id = match_id
                          WHERE account_id = $1 AND status <> 'over'
                          UNION SELECT id, status FROM matches WHERE creator_id = $1 AND status = 'open'
                          ORDER BY id";
        for row in self.read(sql!(unfinished, id)).await? {
            let match_id = MatchId(row.get("id")?);
            // A running match is not locked, as that could deadlock with a batch that ends it.
            if row.get::<&str>("status")? == "open"
                && let Some(locked) = self.lock_match(match_id).await?
                && locked.status == MatchStatus::Open
            {
                self.leave_room(&locked, id).await?;
            }
            self.add_notice(Notice::MatchChanged(match_id)).await?;
        }
        Ok(())
    }

    /// Frees its name, and deletes all that it has.
    pub(crate) async fn delete_account(&mut self, id: AccountId) -> Result<()> {
        let empty =
            "UPDATE accounts SET name = $3, name_key = $2, skeleton = $2, password_hash = NULL,
                         standing = 'deleted' WHERE id = $1";
        // Leave rooms before renaming: a rename blocks transactions that hold a room and seat it.
        self.lock_account(id).await?;
        self.withdraw(id).await?;
        self.change(sql!(empty, id, no_name(id).as_str(), names::DELETED)).await?;
        self.change(sql!("UPDATE seats SET away_from = NULL WHERE account_id = $1", id)).await?;
        self.delete_belongings(id).await?;
        self.revoke_all_tokens(id).await
    }

    /// False if the account has no rating in that game or, with no game named, in any.
    pub(crate) async fn reset_rating(&mut self, id: AccountId, game: Option<&str>) -> Result<bool> {
        self.lock_account(id).await?;
        let delete = "DELETE FROM ratings WHERE account_id = $1 AND game = COALESCE($2, game)";
        self.change(sql!(delete, id, game)).await
    }

    pub(crate) async fn delete_belongings(&mut self, id: AccountId) -> Result<()> {
        for statement in [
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
