//! Players' reports. Closing one deletes it, and the audit log keeps what it said.

use turnpike_protocol::{AccountId, http::Role, world::Player};
use uuid::Uuid;

use super::chat::StoredLine;
use crate::{
    model::host_api::PlayerReport,
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

macro_rules! reports_where {
    ($condition:literal) => {
        concat!(
            "SELECT r.id, r.created_ms, reporter.name AS reporter, account_id, a.name, line_id, code, r.text, reason,
                 a.standing, a.silenced_until_ms, EXISTS (SELECT 1 FROM chat WHERE chat.id = line_id) AS is_in_chat
             FROM reports r JOIN accounts a ON a.id = account_id JOIN accounts reporter ON reporter.id = reporter_id
             LEFT JOIN matches m ON m.id = match_id WHERE ",
            $condition
        )
    };
}

fn report(row: &Row) -> Result<PlayerReport> {
    let line = Some(row.get::<Uuid>("line_id")?).filter(|line| !line.is_nil());
    Ok(PlayerReport {
        is_gone: match line {
            Some(_) => !row.get::<bool>("is_in_chat")?,
            None => row.get::<&str>("name")? != row.get::<&str>("text")?,
        },
        is_silenced: row.number::<u64>("silenced_until_ms")? > now_ms(),
        is_banned: row.get::<&str>("standing")? == "banned",
        id: row.get("id")?,
        created_ms: row.number("created_ms")?,
        reporter: row.get("reporter")?,
        player: Player { account: row.account()?, name: row.get("name")? },
        line,
        match_code: row.get("code")?,
        text: row.get("text")?,
        reason: row.get("reason")?,
    })
}

impl Tx {
    pub(crate) async fn count_reports_by(&mut self, reporter: AccountId) -> Result<usize> {
        let count =
            sql!("SELECT count(*) AS reports FROM reports WHERE reporter_id = $1", reporter);
        self.read_one(count).await?.number("reports")
    }

    /// A name is reported as a line whose id is all zeros. A repeated report replaces the first.
    pub(crate) async fn add_report(
        &mut self,
        reporter: AccountId,
        line: &StoredLine,
        reason: Option<&str>,
    ) -> Result<()> {
        let insert = "INSERT INTO reports (id, reporter_id, account_id, line_id, match_id, text, reason, created_ms)
                      VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                      ON CONFLICT (account_id, line_id, reporter_id) DO UPDATE SET text = $6, reason = $7";
        let &StoredLine { id, speaker, place, ref text } = line;
        let insert =
            sql!(insert, Uuid::now_v7(), reporter, speaker, id, place, &**text, reason, now_ms());
        self.change(insert).await.map(drop)
    }

    /// Everyone's reports of the same line or name.
    pub(crate) async fn delete_reports_like(&mut self, report: &PlayerReport) -> Result<()> {
        let delete = "DELETE FROM reports WHERE account_id = $1 AND line_id = $2";
        self.change(sql!(delete, report.player.account, report.line.unwrap_or_default()))
            .await
            .map(drop)
    }
}

impl Store {
    pub(crate) async fn report(&self, id: Uuid) -> Result<Option<PlayerReport>> {
        self.db.read(sql!(reports_where!("r.id = $1"), id)).await?.first().map(report).transpose()
    }

    /// The newest first. Only a host may know who has reported a moderator.
    pub(crate) async fn reports(
        &self,
        reader: Role,
        before: Uuid,
        limit: u32,
    ) -> Result<Vec<PlayerReport>> {
        let select =
            reports_where!("r.id < $1 AND (a.role = 'player' OR $3) ORDER BY r.id DESC LIMIT $2");
        self.db
            .read(sql!(select, before, limit, reader == Role::Host))
            .await?
            .iter()
            .map(report)
            .collect()
    }
}
