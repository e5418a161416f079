//! Deletes expired rows.

use turnpike_protocol::{AccountId, MatchId};

use super::{Result, Store, db::sql};
use crate::support::{
    limits::{
        AUDIT_MS, DAY_MS, ENDING_RETRY_MS_MAX, HOUR_MS, IDLE_MS_MAX, NEW_ACCOUNT_MS,
        QUEUE_MEMORY_MS, UNUSED_MS_MAX, WEBHOOK_KEPT_MS,
    },
    now_ms,
};

/// Each round does this many at most, so that it never holds up play for long.
const BATCH: u32 = 200;

macro_rules! is_an_unused_guest {
    () => {
        "password_hash IS NULL AND NOT is_outside AND standing <> 'deleted' AND seen_ms < $1
         AND NOT EXISTS (SELECT 1 FROM seats JOIN matches m ON m.id = match_id
                         WHERE account_id = accounts.id AND status <> 'over')"
    };
}

impl Store {
    pub(crate) async fn delete_expired_rows(&self) -> Result<()> {
        self.change(sql!("DELETE FROM requests WHERE expires_ms < $1", now_ms())).await?;
        self.change(sql!("DELETE FROM queue WHERE seen_ms < $1", now_ms() - QUEUE_MEMORY_MS))
            .await?;
        self.change(sql!("DELETE FROM notices WHERE posted_ms < $1", now_ms() - DAY_MS)).await?;
        self.change(sql!(
            "DELETE FROM endings WHERE ended_ms < $1",
            now_ms() - ENDING_RETRY_MS_MAX
        ))
        .await?;
        self.change(sql!("DELETE FROM storage_use WHERE day < $1", now_ms() / DAY_MS)).await?;
        self.change(sql!("DELETE FROM outages WHERE until_ms < $1", now_ms() - 4 * IDLE_MS_MAX))
            .await?;
        for (statement, age_ms) in [
            ("DELETE FROM login_attempts WHERE expires_ms < $1", 0),
            ("DELETE FROM invitations WHERE expires_ms < $1", 0),
            ("DELETE FROM samples WHERE at_ms < $1", HOUR_MS),
            ("DELETE FROM deliveries WHERE queued_ms < $1", WEBHOOK_KEPT_MS),
            ("DELETE FROM reports WHERE created_ms < $1", AUDIT_MS),
            ("DELETE FROM audit_log WHERE at_ms < $1", AUDIT_MS),
        ] {
            self.change(sql!(statement, now_ms() - age_ms)).await?;
        }
        let forget = "UPDATE accounts SET signup_address = NULL WHERE signup_address IS NOT NULL AND created_ms < $1";
        self.change(sql!(forget, now_ms() - NEW_ACCOUNT_MS)).await?;
        self.change(sql!("DELETE FROM tokens WHERE expires_ms < $1", now_ms())).await
    }

    /// Deletes one batch. Returns whether there may be more.
    pub(crate) async fn clear_unused_guests(&self) -> Result<bool> {
        let before_ms = now_ms() - UNUSED_MS_MAX;
        let unused = concat!("SELECT id FROM accounts WHERE ", is_an_unused_guest!(), " LIMIT $2");
        let guests = self.db.read(sql!(unused, before_ms, BATCH)).await?;
        for guest in &guests {
            let (id, mut tx) = (AccountId(guest.get("id")?), self.begin().await?);
            let still = concat!(
                "UPDATE accounts SET name = name WHERE id = $2 AND ",
                is_an_unused_guest!()
            );
            if tx.change(sql!(still, before_ms, id)).await? {
                tx.delete_account(id).await?;
                tx.commit().await?;
            }
        }
        Ok(guests.len() == BATCH as usize)
    }

    /// Removes the rows of deleted accounts that no match refers to. Gives whether there may be more.
    pub(crate) async fn clear_deleted_accounts(&self) -> Result<bool> {
        let unwanted = "SELECT id FROM accounts WHERE standing = 'deleted'
                          AND NOT EXISTS (SELECT 1 FROM seats WHERE account_id = accounts.id)
                          AND NOT EXISTS (SELECT 1 FROM matches WHERE creator_id = accounts.id) LIMIT $1";
        let accounts = self.db.read(sql!(unwanted, BATCH)).await?;
        for account in &accounts {
            let (id, mut tx) = (AccountId(account.get("id")?), self.begin().await?);
            // Others may have muted it since, and older servers wrote results for it.
            tx.delete_belongings(id).await?;
            tx.change(sql!("DELETE FROM accounts WHERE id = $1", id)).await?;
            tx.commit().await?;
        }
        Ok(accounts.len() == BATCH as usize)
    }

    /// Deletes one batch, sparing matches that hold a record or that a hook or a webhook has yet to be told of.
    /// Returns whether there may be more.
    pub(crate) async fn clear_matches_ended_before(&self, ms: u64) -> Result<bool> {
        let old = "SELECT id FROM matches WHERE ended_ms < $1 AND id NOT IN (SELECT match_id FROM records)
                     AND id NOT IN (SELECT match_id FROM endings) AND id NOT IN (SELECT match_id FROM deliveries) LIMIT $2";
        let matches = self.db.read(sql!(old, ms, BATCH)).await?;
        for each in &matches {
            let (id, mut tx) = (MatchId(each.get("id")?), self.begin().await?);
            for statement in [
                "DELETE FROM progress WHERE match_id = $1",
                "UPDATE matches SET rematch_id = NULL WHERE rematch_id = $1",
                "DELETE FROM turns WHERE match_id = $1",
                "DELETE FROM chat WHERE match_id = $1",
                "DELETE FROM seats WHERE match_id = $1",
                "DELETE FROM matches WHERE id = $1",
            ] {
                tx.change(sql!(statement, id)).await?;
            }
            tx.commit().await?;
        }
        Ok(matches.len() == BATCH as usize)
    }
}
