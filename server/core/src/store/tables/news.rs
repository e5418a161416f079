//! What has happened to an account's matches, and how much of each its player has seen.

use turnpike_protocol::{
    AccountId, MatchId,
    world::{News, NewsKind},
};

use super::listing::{UNFINISHED, awaits_the_seat};
use crate::{
    model::link,
    store::{Result, Row, Store, sql},
};

impl Store {
    /// The starts, ends, rematches and removals after a time, and every turn that waits for the account.
    pub(crate) async fn news(
        &self,
        account: AccountId,
        after_ms: u64,
        origin: &str,
    ) -> Result<Vec<News>> {
        let select = concat!(
            "SELECT id, code, game, started_ms, until_ms, turns_played, ",
            awaits_the_seat!(),
            " AS awaits
             FROM seats s JOIN matches ON id = s.match_id JOIN progress p ON p.match_id = id
             WHERE account_id = $1 AND until_ms > $2 ORDER BY id"
        );
        let news = |row: &Row, kind, turn| -> Result<News> {
            let (match_id, game) = (MatchId(row.get("id")?), row.get("game")?);
            Ok(News { kind, turn, match_id, game, link: link(origin, row.get("code")?) })
        };
        let mut all = Vec::new();
        for row in self.db.read(sql!(select, account, after_ms)).await? {
            let played: u32 = row.number("turns_played")?;
            for (has_happened, kind, turn) in [
                (row.maybe_number("started_ms")? > Some(after_ms), NewsKind::Started, 1),
                (row.get("awaits")?, NewsKind::Turn, played + 1),
                (row.number::<i64>("until_ms")? != UNFINISHED, NewsKind::Over, played),
            ] {
                if has_happened {
                    all.push(news(&row, kind, turn)?);
                }
            }
        }
        let rooms = "SELECT next.id, next.code, next.game, true AS is_a_rematch
                     FROM seats JOIN matches ended ON ended.id = match_id JOIN matches next ON next.id = ended.rematch_id
                     WHERE account_id = $1 AND rematch_ms > $2 AND next.status = 'open'
                     UNION ALL SELECT id, code, game, false FROM removals JOIN matches ON id = match_id
                     WHERE account_id = $1 AND removed_ms > $2";
        for row in self.db.read(sql!(rooms, account, after_ms)).await? {
            let kind = if row.get("is_a_rematch")? { NewsKind::Rematch } else { NewsKind::Removed };
            all.push(news(&row, kind, 0)?);
        }
        Ok(all)
    }

    /// `None` if the account has no seat.
    pub(crate) async fn bookmark(&self, id: MatchId, account: AccountId) -> Result<Option<u32>> {
        let select = "SELECT seen_turn FROM seats WHERE match_id = $1 AND account_id = $2";
        let rows = self.db.read(sql!(select, id, account)).await?;
        rows.first().map(|row| row.number("seen_turn")).transpose()
    }

    pub(crate) async fn move_bookmark(
        &self,
        id: MatchId,
        account: AccountId,
        seen: u32,
    ) -> Result<()> {
        let on = "UPDATE seats SET seen_turn = $3 WHERE match_id = $1 AND account_id = $2 AND seen_turn < $3";
        self.change(sql!(on, id, account, seen)).await
    }
}
