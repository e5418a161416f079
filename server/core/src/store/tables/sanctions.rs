//! What moderators have imposed on accounts. Each change needs the account to be locked.

use turnpike_protocol::{AccountId, MatchId};

use super::notices::Notice;
use crate::{
    model::host_api::Sanction,
    store::{Result, Store, Tx, sql},
    support::now_ms,
};

impl Tx {
    /// A ban leaves the tokens, which are refused until it is lifted. A guest has no other way back.
    pub(crate) async fn set_ban(&mut self, id: AccountId, ban: Option<&Sanction>) -> Result<()> {
        let change = "UPDATE accounts SET standing = $2, ban_reason = $3, banned_until_ms = $4, is_ban_by_host = $5
                      WHERE id = $1";
        let standing = if ban.is_some() { "banned" } else { "good" };
        let (reason, until_ms) = ban.map(|ban| (ban.reason.as_deref(), ban.until_ms)).unzip();
        let by_host = ban.is_some_and(|ban| ban.by_host);
        self.change(sql!(change, id, standing, reason, until_ms, by_host)).await?;
        if ban.is_some() {
            self.withdraw(id).await?;
        }
        self.add_notice(Notice::Revoked(id)).await
    }

    pub(crate) async fn set_silence(
        &mut self,
        id: AccountId,
        silence: Option<&Sanction>,
    ) -> Result<()> {
        let change = "UPDATE accounts SET silence_reason = $2, silenced_until_ms = COALESCE($3, 0), is_silence_by_host = $4
                      WHERE id = $1";
        let (reason, until_ms) = silence.map(|it| (it.reason.as_deref(), it.until_ms)).unzip();
        let by_host = silence.is_some_and(|it| it.by_host);
        self.change(sql!(change, id, reason, until_ms, by_host)).await.map(drop)
    }

    /// Keeps the player from changing their name, and has every screen that shows it told of the present one.
    pub(crate) async fn lock_name(&mut self, id: AccountId, until_ms: u64) -> Result<()> {
        let lock = "UPDATE accounts SET name_locked_until_ms = $2 WHERE id = $1";
        self.change(sql!(lock, id, until_ms)).await?;
        let unfinished = "SELECT id FROM seats JOIN matches ON id = match_id WHERE account_id = $1 AND status <> 'over'";
        for row in self.read(sql!(unfinished, id)).await? {
            self.add_notice(Notice::MatchChanged(MatchId(row.get("id")?))).await?;
        }
        self.add_notice(Notice::Revoked(id)).await
    }

    /// The match resigns the seat when it is next loaded.
    pub(crate) async fn remove_from_running_match(
        &mut self,
        id: MatchId,
        account: AccountId,
    ) -> Result<()> {
        let remove = "UPDATE seats SET is_removed = true WHERE match_id = $1 AND account_id = $2";
        self.change(sql!(remove, id, account)).await.map(drop)
    }

    pub(crate) async fn is_removed_from(
        &mut self,
        id: MatchId,
        account: AccountId,
    ) -> Result<bool> {
        let select = "SELECT 1 FROM seats WHERE match_id = $1 AND account_id = $2 AND is_removed
                      UNION ALL SELECT 1 FROM removals WHERE match_id = $1 AND account_id = $2";
        Ok(!self.read(sql!(select, id, account)).await?.is_empty())
    }
}

impl Store {
    pub(crate) async fn lift_expired_bans(&self) -> Result<()> {
        // A read first, so that an idle server writes nothing.
        let expired = sql!("SELECT id FROM accounts WHERE banned_until_ms <= $1", now_ms());
        for row in self.db.read(expired).await? {
            let lift =
                "UPDATE accounts SET standing = 'good', ban_reason = NULL, banned_until_ms = NULL
                        WHERE id = $1 AND banned_until_ms <= $2";
            self.change(sql!(lift, AccountId(row.get("id")?), now_ms())).await?;
        }
        Ok(())
    }
}
