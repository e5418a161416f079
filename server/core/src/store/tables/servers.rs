//! The servers of a cluster and their leases, on Postgres alone. Every time here is the database's.

use std::collections::HashMap;

use turnpike_protocol::{Json, MatchId};
use uuid::Uuid;

use crate::{
    model::{LEASE, Requirements, ServerId, ServerInfo, Takeover},
    store::{DatabaseLock, Db, Result, Row, Statement, Store, Tx, sql},
};

impl Requirements {
    pub(crate) fn of(game: String, is_on_a_script: bool, progress: &Row) -> Result<Self> {
        let (format, rules_version) =
            (progress.number("format")?, progress.number("orders_version")?);
        Ok(Self { format, game, rules_version, is_on_a_script })
    }

    /// `None` if the row's `game` is null.
    pub(crate) fn if_game_is_set(row: &Row) -> Result<Option<Self>> {
        let of = |game| Self::of(game, row.get::<Option<&str>>("script")?.is_some(), row);
        row.get::<Option<_>>("game")?.map(of).transpose()
    }
}

pub(crate) struct MatchLocation {
    /// Only while its lease lasts.
    pub(crate) owner: Option<ServerId>,
    /// Absent if there is no such match.
    pub(crate) requirements: Option<Requirements>,
    pub(crate) epoch: u64,
    pub(crate) now_us: u64,
}

fn live_servers() -> Statement<'static> {
    sql!("SELECT id, about FROM live_servers")
}

fn roster(rows: &[Row]) -> Result<HashMap<ServerId, ServerInfo>> {
    rows.iter().map(|row| Ok((ServerId(row.get("id")?), row.json("about")?))).collect()
}

pub(crate) fn server(row: &Row, column: &str) -> Result<Option<ServerId>> {
    Ok(row.get::<Option<Uuid>>(column)?.map(ServerId))
}

impl DatabaseLock {
    pub(crate) async fn live_servers(&mut self) -> Result<HashMap<ServerId, ServerInfo>> {
        roster(&self.read(live_servers()).await?)
    }

    pub(crate) async fn take_lease(&mut self, id: ServerId, info: &ServerInfo) -> Result<()> {
        let take = "WITH tidied AS (DELETE FROM servers WHERE expires < now() - interval '1 hour')
                    INSERT INTO servers VALUES ($1, clock_timestamp() + $2 * interval '1 ms', $3)";
        self.read(sql!(take, id.0, LEASE.as_millis() as u64, &Json::of(info))).await.map(drop)
    }

    /// Returns the other servers, or `None` if the lease has expired.
    pub(crate) async fn renew_lease(
        &mut self,
        id: ServerId,
        info: &ServerInfo,
    ) -> Result<Option<HashMap<ServerId, ServerInfo>>> {
        let renew = "WITH renewed AS (
                         UPDATE live_servers SET expires = clock_timestamp() + $2 * interval '1 ms', about = $3
                         WHERE id = $1 RETURNING id, about
                     ) SELECT * FROM renewed UNION ALL SELECT id, about FROM live_servers WHERE id <> $1";
        let info = Json::of(info);
        let mut all =
            roster(&self.read(sql!(renew, id.0, LEASE.as_millis() as u64, &info)).await?)?;
        Ok(all.remove(&id).map(|_| all))
    }

    pub(crate) async fn expire_lease(&mut self, id: ServerId) -> Result<()> {
        let expire = "UPDATE live_servers SET expires = clock_timestamp() WHERE id = $1";
        self.read(sql!(expire, id.0)).await.map(drop)
    }
}

impl Store {
    pub(crate) async fn live_servers(&self) -> Result<HashMap<ServerId, ServerInfo>> {
        match self.db {
            Db::Postgres(_) => roster(&self.db.read(live_servers()).await?),
            Db::Sqlite { .. } => Ok(HashMap::new()),
        }
    }

    /// Deletes the lease's row, so that its matches count as handed over and not as expired.
    pub(crate) async fn give_up_lease(&self, id: ServerId) -> Result<()> {
        self.change(sql!("DELETE FROM servers WHERE id = $1", id.0)).await
    }

    pub(crate) async fn locate(&self, id: MatchId) -> Result<MatchLocation> {
        let select = "SELECT (extract(epoch FROM clock_timestamp()) * 1e6)::bigint AS now_us,
                          s.id AS owner, epoch, format, orders_version, game, script
                      FROM (VALUES ($1::uuid)) AS sought (id) LEFT JOIN matches m USING (id)
                      LEFT JOIN progress ON match_id = m.id LEFT JOIN live_servers s ON s.id = owner";
        let row = self.db.read(sql!(select, id)).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        Ok(MatchLocation {
            owner: server(&row, "owner")?,
            requirements: Requirements::if_game_is_set(&row)?,
            epoch: row.maybe_number("epoch")?.unwrap_or(0),
            now_us: row.number("now_us")?,
        })
    }
}

impl Tx {
    /// Makes a server the owner of a match whose `progress` is locked. `None` if another server's
    /// lease covers the match, or the taker's own has expired.
    pub(crate) async fn take_ownership(
        &mut self,
        id: MatchId,
        taker: ServerId,
        progress: &Row,
    ) -> Result<Option<Option<Takeover>>> {
        let former =
            server(progress, "owner")?.filter(|&former| former != taker).map(|each| each.0);
        let own = "UPDATE progress SET owner = $2 WHERE match_id = $1
                       AND $2 IN (SELECT id FROM live_servers)
                       AND NOT EXISTS (SELECT 1 FROM live_servers WHERE id = $3)
                   RETURNING EXISTS (SELECT 1 FROM servers WHERE id = $3) AS has_lapsed";
        let Some(owned) = self.read(sql!(own, id, taker.0, former)).await?.pop() else {
            return Ok(None);
        };
        let how = if owned.get("has_lapsed")? { Takeover::Expired } else { Takeover::HandedOver };
        Ok(Some(former.map(|_| how)))
    }
}
