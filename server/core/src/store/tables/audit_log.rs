//! What the host and moderators have done. Each entry is stored in the transaction of its action.

use turnpike_protocol::{AccountId, world::Player};
use uuid::Uuid;

use crate::{
    model::{
        Actor,
        host_api::{AuditEntry, AuditQuery},
        names,
    },
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

impl Tx {
    pub(crate) async fn commit_audited(
        mut self,
        actor: &Actor,
        action: &str,
        account: Option<AccountId>,
        detail: &str,
    ) -> Result<()> {
        self.audit(actor, action, account, detail).await?;
        self.commit().await
    }

    /// `account` is the one that was acted on.
    pub(crate) async fn audit(
        &mut self,
        actor: &Actor,
        action: &str,
        account: Option<AccountId>,
        detail: &str,
    ) -> Result<()> {
        let (source, actor_id) = match actor {
            Actor::Key => ("key", None),
            Actor::Command => ("command", None),
            Actor::Account(own) => ("account", Some(own.id)),
        };
        let insert =
            "INSERT INTO audit_log (id, at_ms, source, actor_id, action, account_id, detail)
                      VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.change(sql!(
            insert,
            Uuid::now_v7(),
            now_ms(),
            source,
            actor_id,
            action,
            account,
            detail
        ))
        .await
        .map(drop)
    }
}

impl Store {
    /// The newest first.
    pub(crate) async fn audit_log(
        &self,
        query: &AuditQuery,
        before: Uuid,
        limit: u32,
    ) -> Result<Vec<AuditEntry>> {
        let select = "SELECT l.id, at_ms, source, actor_id, action, account_id, detail, actor.name AS actor_name, a.name
                      FROM audit_log l LEFT JOIN accounts actor ON actor.id = actor_id LEFT JOIN accounts a ON a.id = account_id
                      WHERE l.id < $1 AND ($3 IS NULL OR account_id = $3) AND (source <> 'key' OR NOT $4)
                      ORDER BY l.id DESC LIMIT $2";
        let entry = |row: &Row| {
            let player = |id, name| -> Result<_> {
                let name = row.get::<Option<String>>(name)?.unwrap_or(names::DELETED.into());
                Ok(row.get::<Option<Uuid>>(id)?.map(|id| Player { account: AccountId(id), name }))
            };
            Ok(AuditEntry {
                id: row.get("id")?,
                at_ms: row.number("at_ms")?,
                source: row.get("source")?,
                actor: player("actor_id", "actor_name")?,
                action: row.get("action")?,
                player: player("account_id", "name")?,
                detail: row.get("detail")?,
            })
        };
        let select = sql!(select, before, limit, query.account, query.without_key);
        self.db.read(select).await?.iter().map(entry).collect()
    }
}
