//! Chat, and who has muted whom. A place to chat is a match, or `None` for the lobby.

use std::collections::HashSet;

use turnpike_protocol::{
    AccountId, Json, MatchId, Seat, http::Account, socket::Chat, world::Player,
};
use uuid::Uuid;

use super::notices::Notice;
use crate::{
    store::{Result, Row, Store, Tx, sql},
    support::{limits::CHAT_LINES_KEPT, now_ms},
};

fn id_of(place: Option<MatchId>) -> Uuid {
    place.map_or(Uuid::nil(), |id| id.0)
}

pub(crate) struct StoredLine {
    pub(crate) id: Uuid,
    pub(crate) speaker: AccountId,
    pub(crate) place: Option<MatchId>,
    pub(crate) text: String,
}

impl Tx {
    pub(crate) async fn delete_line(&mut self, line: &StoredLine) -> Result<()> {
        self.change(sql!("DELETE FROM chat WHERE id = $1", line.id)).await?;
        // The lobby's chat is polled.
        let Some(place) = line.place else { return Ok(()) };
        self.add_notice(Notice::ChatDeleted { place, line: line.id }).await
    }

    pub(crate) async fn add_chat(
        &mut self,
        place: Option<MatchId>,
        speaker: &Account,
        line: Uuid,
        text: String,
    ) -> Result<Chat> {
        let (place, sent_ms) = (id_of(place), now_ms());
        let insert = "INSERT INTO chat (match_id, id, account_id, text, sent_ms) VALUES ($1, $2, $3, $4, $5)";
        self.change(sql!(insert, place, line, speaker.id, text.as_str(), sent_ms)).await?;
        let trim = "DELETE FROM chat WHERE match_id = $1
                      AND id <= (SELECT id FROM chat WHERE match_id = $1 ORDER BY id DESC LIMIT 1 OFFSET $2)";
        self.change(sql!(trim, place, CHAT_LINES_KEPT)).await?;
        let name = speaker.name.clone();
        Ok(Chat { line, account: speaker.id, role: speaker.role, name, text, sent_ms, seat: None })
    }
}

impl Store {
    pub(crate) async fn chat_line(&self, id: Uuid) -> Result<Option<StoredLine>> {
        let line = |row: &Row| {
            let place = row.maybe_match("match_id")?.filter(|place| !place.0.is_nil());
            Ok(StoredLine { id, speaker: row.account()?, place, text: row.get("text")? })
        };
        let select = sql!("SELECT match_id, account_id, text FROM chat WHERE id = $1", id);
        self.db.read(select).await?.first().map(line).transpose()
    }

    /// The latest, oldest first, without the banned and those whom the reader has muted.
    pub(crate) async fn chat(
        &self,
        place: Option<MatchId>,
        reader: Option<AccountId>,
        of_players_only: bool,
        limit: u32,
    ) -> Result<Vec<Chat>> {
        let select = "SELECT c.id, c.account_id, name, role, text, sent_ms, seat
                      FROM chat c JOIN accounts a ON a.id = c.account_id
                      LEFT JOIN seats s ON s.match_id = c.match_id AND s.account_id = c.account_id
                      WHERE c.match_id = $1 AND standing = 'good' AND (seat IS NOT NULL OR NOT $4)
                        AND NOT EXISTS (SELECT 1 FROM mutes m WHERE m.account_id = $2 AND muted_id = a.id)
                      ORDER BY c.id DESC LIMIT $3";
        let line = |row: &Row| {
            Ok(Chat {
                line: row.get("id")?,
                account: row.account()?,
                name: row.get("name")?,
                role: Json::of(row.get::<&str>("role")?).read()?,
                text: row.get("text")?,
                sent_ms: row.number("sent_ms")?,
                seat: row.maybe_number("seat")?.map(Seat),
            })
        };
        let rows = self.db.read(sql!(select, id_of(place), reader, limit, of_players_only)).await?;
        rows.iter().rev().map(line).collect()
    }

    pub(crate) async fn muters_of(&self, speaker: AccountId) -> Result<HashSet<AccountId>> {
        let select = sql!("SELECT account_id FROM mutes WHERE muted_id = $1", speaker);
        self.db.read(select).await?.iter().map(Row::account).collect()
    }

    pub(crate) async fn muted_by(&self, account: AccountId) -> Result<Vec<Player>> {
        let select = "SELECT id AS account_id, name FROM mutes m JOIN accounts ON id = muted_id
                      WHERE m.account_id = $1 ORDER BY name_key";
        let player = |row: &Row| Ok(Player { account: row.account()?, name: row.get("name")? });
        self.db.read(sql!(select, account)).await?.iter().map(player).collect()
    }

    pub(crate) async fn mute(&self, account: AccountId, muted: AccountId) -> Result<()> {
        let insert =
            "INSERT INTO mutes (account_id, muted_id) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        let mut tx = self.begin().await?;
        if tx.lock_account(account).await? {
            tx.change(sql!(insert, account, muted)).await?;
        }
        tx.commit().await
    }

    pub(crate) async fn unmute(&self, account: AccountId, muted: AccountId) -> Result<()> {
        let delete = "DELETE FROM mutes WHERE account_id = $1 AND muted_id = $2";
        self.change(sql!(delete, account, muted)).await
    }
}
