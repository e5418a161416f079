//! Word for the running server, stored with the change that it tells of. So another process can
//! send it, and a commit whose answer was lost still does.

use serde::{Deserialize, Serialize};
use turnpike_protocol::{AccountId, Json, MatchId};
use uuid::Uuid;

use super::{
    Result, Store, Tx,
    db::{Row, sql},
};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice {
    /// The match has changed behind its room's back.
    Overruled(MatchId),
    /// Some of the account's tokens are no longer good.
    Revoked(AccountId),
}

impl Tx {
    pub(super) async fn post(&mut self, notice: Notice) -> Result<()> {
        let insert = "INSERT INTO notices (id, notice) VALUES ($1, $2)";
        self.change(sql!(insert, Uuid::now_v7(), &Json::of(&notice))).await.map(drop)
    }
}

impl Store {
    pub(crate) async fn notices(&self) -> Result<Vec<(Uuid, Notice)>> {
        let notice = |row: &Row| Ok((row.get("id")?, row.json("notice")?));
        self.db.read(sql!("SELECT id, notice FROM notices")).await?.iter().map(notice).collect()
    }

    pub(crate) async fn remove_notice(&self, id: Uuid) -> Result<()> {
        self.change(sql!("DELETE FROM notices WHERE id = $1", id)).await
    }
}
