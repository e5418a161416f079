use turnpike_protocol::{
    AccountId, Code, Failure, Json, MatchId, MatchStatus,
    http::{Account, Role},
};

use super::notices::Notice;
use crate::{
    model::{Address, Name, host_api::Sanction, names},
    store::{Error, Result, Row, Store, Tx, sql},
    support::now_ms,
};

/// Older accounts get their skeletons this many to a transaction.
const SKELETON_BATCH: u32 = 500;

/// The columns that [`stored_account`] reads.
macro_rules! account_columns {
    () => {
        "id, name, password_hash, standing, login, is_outside, is_bot, role, ban_reason, banned_until_ms,
         is_ban_by_host, silence_reason, silenced_until_ms, is_silence_by_host, name_locked_until_ms"
    };
}
pub(crate) use account_columns;

/// An account, with what only the server may know of it.
pub(crate) struct StoredAccount {
    pub(crate) account: Account,
    pub(crate) password_hash: Option<String>,
    pub(crate) ban: Option<Sanction>,
    pub(crate) silence: Option<Sanction>,
    pub(crate) name_locked_until_ms: u64,
}

pub(crate) fn stored_account(row: &Row) -> Result<StoredAccount> {
    let (name, password_hash): (String, Option<_>) = (row.get("name")?, row.get("password_hash")?);
    let outside: bool = row.get("is_outside")?;
    let account = Account {
        id: AccountId(row.get("id")?),
        guest: password_hash.is_none() && !outside,
        login: row.get::<Option<String>>("login")?.filter(|login| *login != name),
        name,
        outside,
        bot: row.get("is_bot")?,
        role: Json::of(row.get::<&str>("role")?).read()?,
    };
    let sanction = |reason, until, by_host| -> Result<_> {
        let until_ms = row.maybe_number(until)?;
        Ok(Sanction { reason: row.get(reason)?, until_ms, by_host: row.get(by_host)? })
    };
    let is_banned = row.get::<&str>("standing")? == "banned";
    let silence = sanction("silence_reason", "silenced_until_ms", "is_silence_by_host")?;
    Ok(StoredAccount {
        account,
        password_hash,
        ban: is_banned.then_some(sanction("ban_reason", "banned_until_ms", "is_ban_by_host")?),
        silence: (silence.until_ms > Some(now_ms())).then_some(silence),
        name_locked_until_ms: row.number("name_locked_until_ms")?,
    })
}

/// An account that is about to be made.
pub(crate) struct SignUp<'a> {
    pub(crate) id: AccountId,
    pub(crate) password_hash: Option<&'a str>,
    pub(crate) address: Option<Address>,
    pub(crate) invitation: Option<String>,
}

/// No name has a control character, so this can stand in a unique column and clash with none.
fn no_name(id: AccountId) -> String {
    format!("\u{1}{id}")
}

impl Store {
    /// The account that has this name, or else this login. No account has another's login as its name.
    pub(crate) async fn account_by_name(&self, name: &Name) -> Result<Option<StoredAccount>> {
        let select = concat!(
            "SELECT ",
            account_columns!(),
            " FROM accounts WHERE name_key = $1 OR login_key = $1"
        );
        let found = self.db.read(sql!(select, name.key.as_str())).await?;
        found.first().map(stored_account).transpose()
    }

    pub(crate) async fn account_by_login(&self, login: &Name) -> Result<Option<StoredAccount>> {
        let select = concat!("SELECT ", account_columns!(), " FROM accounts WHERE login_key = $1");
        let found = self.db.read(sql!(select, login.key.as_str())).await?;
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
    pub(crate) async fn account(&mut self, id: AccountId) -> Result<Option<StoredAccount>> {
        let select = concat!(
            "SELECT ",
            account_columns!(),
            " FROM accounts WHERE id = $1 AND standing <> 'deleted'"
        );
        self.read(sql!(select, id)).await?.first().map(stored_account).transpose()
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

    /// The same, and reads it.
    pub(crate) async fn read_active_account(
        &mut self,
        id: AccountId,
    ) -> Result<StoredAccount, Failure> {
        self.lock_active_account(id).await?;
        Ok(self.account(id).await?.ok_or(Error::from(sqlx::Error::RowNotFound))?)
    }

    /// False if the name is taken. With a password, the name is its login too.
    pub(crate) async fn add_account(&mut self, new: &SignUp<'_>, name: &Name) -> Result<bool> {
        let insert = "INSERT INTO accounts (id, name, name_key, created_ms, seen_ms, skeleton, signup_address, invitation)
                      SELECT $1, $2, $3, $4, $4, $5, $6, $7 WHERE NOT EXISTS (SELECT 1 FROM accounts WHERE login_key = $3)
                      ON CONFLICT DO NOTHING";
        let (shown, key, skeleton) = (&*name.shown, &*name.key, names::skeleton(&name.shown));
        let (address, invitation) = (new.address.as_ref().map(Json::of), new.invitation.as_deref());
        let insert =
            sql!(insert, new.id, shown, key, now_ms(), &*skeleton, address.as_ref(), invitation);
        let is_added = self.change(insert).await?;
        if let Some(hash) = new.password_hash.filter(|_| is_added) {
            self.add_password(new.id, hash).await?;
        }
        Ok(is_added)
    }

    /// Makes the account's present name its login.
    pub(crate) async fn add_password(&mut self, id: AccountId, hash: &str) -> Result<()> {
        let add = "UPDATE accounts SET password_hash = $2, login = name, login_key = name_key WHERE id = $1";
        self.change(sql!(add, id, hash)).await.map(drop)
    }

    /// False if the name is taken. Losing a race for it is a duplicate error.
    pub(crate) async fn rename(&mut self, id: AccountId, name: &Name) -> Result<bool> {
        let rename = "UPDATE accounts SET name = $2, name_key = $3, skeleton = $4 WHERE id = $1 AND NOT EXISTS (
                          SELECT 1 FROM accounts WHERE id <> $1 AND (name_key = $3 OR login_key = $3 OR skeleton = $4))";
        let skeleton = names::skeleton(&name.shown);
        self.change(sql!(rename, id, &*name.shown, &*name.key, &*skeleton)).await
    }

    pub(crate) async fn set_role(&mut self, id: AccountId, role: Role) -> Result<()> {
        let role: String = Json::of(&role).read()?;
        self.change(sql!("UPDATE accounts SET role = $2 WHERE id = $1", id, &*role)).await.map(drop)
    }

    pub(crate) async fn set_bot(&mut self, id: AccountId, is_bot: bool) -> Result<()> {
        self.change(sql!("UPDATE accounts SET is_bot = $2 WHERE id = $1", id, is_bot))
            .await
            .map(drop)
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

    /// Takes a locked account out of its queues and waiting rooms, and has its running matches loaded again.
    pub(super) async fn withdraw(&mut self, id: AccountId) -> Result<()> {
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
                         standing = 'deleted', login = NULL, login_key = NULL, role = 'player', invitation = NULL,
                         ban_reason = NULL, banned_until_ms = NULL, silence_reason = NULL WHERE id = $1";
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
            "DELETE FROM identities WHERE account_id = $1",
            "DELETE FROM reports WHERE account_id = $1 OR reporter_id = $1",
            "UPDATE audit_log SET detail = '' WHERE account_id = $1",
        ] {
            self.change(sql!(statement, id)).await?;
        }
        Ok(())
    }
}
