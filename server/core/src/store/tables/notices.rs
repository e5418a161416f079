//! Notices to every running server, stored in the same transaction as the change they announce. So
//! another process can send one, and it is delivered even if the commit's reply is lost.

use serde::{Deserialize, Serialize};
use turnpike_protocol::{AccountId, Json, MatchId};
use uuid::Uuid;

use crate::{
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice {
    /// The match was changed in the store, by something other than its room.
    #[serde(rename = "overruled")]
    MatchChanged(MatchId),
    /// Some of the account's tokens are no longer good, or its name has changed.
    Revoked(AccountId),
    /// With no name, it is for every server.
    Drain {
        server: Option<String>,
        is_on: bool,
    },
    AnnouncementChanged,
    ChatDeleted {
        place: MatchId,
        line: Uuid,
    },
}

impl Tx {
    pub(crate) async fn add_notice(&mut self, notice: Notice) -> Result<()> {
        let insert = "INSERT INTO notices (id, notice, posted_ms) VALUES ($1, $2, $3)";
        self.change(sql!(insert, Uuid::now_v7(), &Json::of(&notice), now_ms())).await.map(drop)
    }
}

impl Store {
    /// The oldest first. One of a kind that only a newer server knows is left out.
    pub(crate) async fn notices_after(&self, ms: u64) -> Result<Vec<(Uuid, Notice)>> {
        let select =
            sql!("SELECT id, notice FROM notices WHERE posted_ms > $1 ORDER BY posted_ms, id", ms);
        let notice = |row: &Row| Some((row.get("id").ok()?, row.json("notice").ok()?));
        Ok(self.db.read(select).await?.iter().filter_map(notice).collect())
    }
}
