//! The host's announcements. Of those that have not ended, a host's is shown before a moderator's, and then the latest.

use turnpike_protocol::world::HostAnnouncement;
use uuid::Uuid;

use super::notices::Notice;
use crate::{
    model::Actor,
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

impl Tx {
    pub(crate) async fn add_announcement(
        &mut self,
        text: &str,
        until_ms: u64,
        is_of_a_drain: bool,
        actor: &Actor,
    ) -> Result<()> {
        let insert = "INSERT INTO announcements (id, text, until_ms, is_of_a_drain, is_by_host) VALUES ($1, $2, $3, $4, $5)";
        self.change(sql!(insert, Uuid::now_v7(), text, until_ms, is_of_a_drain, actor.is_host()))
            .await?;
        self.add_notice(Notice::AnnouncementChanged).await
    }

    pub(crate) async fn has_announcement_by_a_host(&mut self) -> Result<bool> {
        let select = "SELECT 1 FROM announcements WHERE is_by_host AND until_ms > $1";
        Ok(!self.read(sql!(select, now_ms())).await?.is_empty())
    }

    /// Ends the one that is not a drain's. A moderator spares a host's, which may have come since they looked.
    pub(crate) async fn withdraw_announcement(&mut self, actor: &Actor) -> Result<()> {
        let delete = "DELETE FROM announcements WHERE NOT is_of_a_drain AND (NOT is_by_host OR $1)";
        self.change(sql!(delete, actor.is_host())).await?;
        self.add_notice(Notice::AnnouncementChanged).await
    }

    pub(crate) async fn end_drain_announcement(&mut self) -> Result<()> {
        if self.change(sql!("DELETE FROM announcements WHERE is_of_a_drain")).await? {
            self.add_notice(Notice::AnnouncementChanged).await?;
        }
        Ok(())
    }
}

impl Store {
    pub(crate) async fn announcement(&self) -> Result<Option<HostAnnouncement>> {
        let select = "SELECT id, text, until_ms FROM announcements WHERE until_ms > $1 ORDER BY is_by_host DESC, id DESC LIMIT 1";
        let announcement = |row: &Row| {
            Ok(HostAnnouncement {
                id: row.get("id")?,
                text: row.get("text")?,
                until_ms: row.number("until_ms")?,
            })
        };
        self.db.read(sql!(select, now_ms())).await?.first().map(announcement).transpose()
    }
}
