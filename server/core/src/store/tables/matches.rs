//! A match's settings and seats.

use turnpike_protocol::{AccountId, Json, MatchId, Seat, world::Occasion};

use crate::{
    model::{Heat, MatchRow, Player, Settings},
    store::{Error, Result, Row, Statement, Store, Tx, sql},
    support::{limits::DAY_MS, random},
};

/// One statement reads matches and their players, for a consistent snapshot. Large columns come
/// only in a match's first row, through the `once` join. A list gets shortened versions of them.
macro_rules! matches_among {
    (for a list: $($ids:expr),*) => {
        $crate::store::tables::matches::matches_among!(
            with "COALESCE(once.brief_options, once.options) AS options,
                  CASE WHEN octet_length(announced) <= 512 THEN announced END AS announced": $($ids),*
        )
    };
    (whole: $($ids:expr),*) => { matches_among!(with "once.options, announced": $($ids),*) };
    (with $columns:literal: $($ids:expr),*) => {
        concat!(
            "SELECT m.id, m.code, m.game, m.creator_id, m.creator_address, m.created_ms, m.status, m.seats, m.bots,
                    m.seed_chosen, m.private, m.rated, m.revision, m.turn_ms, m.min_turn_ms, m.rules_version,
                    m.script, m.rematch_id, m.event, m.event_ms, m.heat, m.league, once.seed, once.outcome, once.seating,
                    turns_played, waiting, wake_ms, seat, account_id, a.name, standing, address, is_bot, is_removed, ",
            $columns,
            " FROM matches m JOIN progress p ON p.match_id = m.id
             LEFT JOIN seats s ON s.match_id = m.id LEFT JOIN accounts a ON a.id = s.account_id
             LEFT JOIN matches once ON once.id = m.id
                 AND (s.seat IS NULL OR s.seat = (SELECT min(seat) FROM seats WHERE match_id = m.id))
             WHERE m.id IN (",
            $($ids,)*
            ") ORDER BY m.id DESC, seat"
        )
    };
}
pub(crate) use matches_among;

fn by_id(id: MatchId) -> Statement<'static> {
    sql!(matches_among!(whole: "$1"), id)
}

pub(crate) fn to_matches(rows: &[Row]) -> Result<Vec<MatchRow>> {
    let mut matches: Vec<MatchRow> = Vec::new();
    for row in rows {
        let id = MatchId(row.get("id")?);
        if matches.last().is_none_or(|last| last.id != id) {
            matches.push(match_row(id, row)?);
        }
        if let (Some(seat), Some(last)) = (row.maybe_number("seat")?, matches.last_mut()) {
            last.players.push(Player {
                seat: Seat(seat),
                account: row.account()?,
                name: row.get("name")?,
                announced: row.json("announced")?,
                address: row.json("address")?,
                account_status: Json::of(row.get::<&str>("standing")?).read()?,
                is_bot: row.get("is_bot")?,
                is_removed: row.get("is_removed")?,
            });
        }
    }
    Ok(matches)
}

fn match_row(id: MatchId, row: &Row) -> Result<MatchRow> {
    let seed = String::from_utf8(row.get("seed")?);
    let heat = |name| -> Result<_> {
        let occasion = Occasion { name, starts_ms: row.number("event_ms")? };
        Ok(Heat { occasion, number: row.number("heat")?, league: row.get("league")? })
    };
    Ok(MatchRow {
        id,
        code: row.get("code")?,
        creator: row.get::<Option<_>>("creator_id")?.map(AccountId),
        heat: row.get::<Option<String>>("event")?.map(heat).transpose()?,
        address: row.json("creator_address")?,
        created_ms: row.number("created_ms")?,
        settings: Settings {
            game: row.get("game")?,
            seats: row.number("seats")?,
            bots: row.number("bots")?,
            options: row.json("options")?,
            seed: seed.map_err(|_| Error::Unreadable("the seed is not text".into()))?,
            seed_chosen: row.get("seed_chosen")?,
            private: row.get("private")?,
            rated: row.get("rated")?,
            turn_ms: row.maybe_number("turn_ms")?,
            min_turn_ms: row.maybe_number("min_turn_ms")?,
        },
        status: Json::of(row.get::<&str>("status")?).read()?,
        started: row.maybe_number::<u32>("rules_version")?.is_some(),
        script: row.get("script")?,
        turns_played: row.number("turns_played")?,
        waiting: row.json::<Option<_>>("waiting")?.unwrap_or_default(),
        wake_ms: row.maybe_number("wake_ms")?,
        players: Vec::new(),
        outcome: row.json("outcome")?,
        rematch: row.maybe_match("rematch_id")?,
        seating: row.json::<Option<_>>("seating")?.unwrap_or_default(),
        revision: row.number("revision")?,
    })
}

impl Store {
    pub(crate) async fn heats(&self, occasion: &Occasion) -> Result<Vec<MatchRow>> {
        let select =
            matches_among!(whole: "SELECT id FROM matches WHERE event = $1 AND event_ms = $2");
        to_matches(&self.db.read(sql!(select, occasion.name.as_str(), occasion.starts_ms)).await?)
    }

    /// The heats that wait for a start after this time.
    pub(crate) async fn heats_after(&self, ms: u64) -> Result<Vec<MatchRow>> {
        let select = matches_among!(whole: "SELECT id FROM matches WHERE private IN (true, false) AND status = 'open' AND event_ms > $1");
        to_matches(&self.db.read(sql!(select, ms)).await?)
    }

    pub(crate) async fn match_by_id(&self, id: MatchId) -> Result<Option<MatchRow>> {
        Ok(to_matches(&self.db.read(by_id(id)).await?)?.pop())
    }

    /// What an id or a code stands for, however it was typed. An id may still name no match.
    pub(crate) async fn match_called(&self, typed: &str) -> Result<Option<MatchId>> {
        // A link in a sentence often takes a full stop or a bracket with it.
        let typed = typed.trim_matches(|each: char| !each.is_alphanumeric());
        let Some(code) = random::parse_code(typed) else { return Ok(typed.parse().ok()) };
        let select = "SELECT id FROM matches WHERE code = $1";
        let found = self.db.read(sql!(select, code.as_str())).await?;
        found.first().map(|row| row.get("id").map(MatchId)).transpose()
    }
}

impl Tx {
    /// The unfinished match that has this alias.
    pub(crate) async fn match_by_alias(
        &mut self,
        game: &str,
        alias: &str,
    ) -> Result<Option<MatchRow>> {
        let select = matches_among!(whole: "SELECT id FROM matches WHERE game = $1 AND alias = $2");
        Ok(to_matches(&self.read(sql!(select, game, alias)).await?)?.pop())
    }

    /// The code of the unfinished heat in which an account has a seat.
    pub(crate) async fn heat_entered(
        &mut self,
        occasion: &Occasion,
        account: AccountId,
    ) -> Result<Option<String>> {
        let select = "SELECT code FROM seats JOIN matches ON id = match_id
                      WHERE account_id = $1 AND event = $2 AND event_ms = $3 AND status <> 'over'";
        let rows =
            self.read(sql!(select, account, occasion.name.as_str(), occasion.starts_ms)).await?;
        rows.first().map(|row| row.get("code")).transpose()
    }

    pub(crate) async fn was_removed_from_a_heat(
        &mut self,
        occasion: &Occasion,
        account: AccountId,
    ) -> Result<bool> {
        let select = "SELECT 1 FROM removals JOIN matches ON id = match_id
                      WHERE account_id = $1 AND event = $2 AND event_ms = $3";
        let select = sql!(select, account, occasion.name.as_str(), occasion.starts_ms);
        Ok(!self.read(select).await?.is_empty())
    }

    pub(crate) async fn match_by_id(&mut self, id: MatchId) -> Result<Option<MatchRow>> {
        Ok(to_matches(&self.read(by_id(id)).await?)?.pop())
    }

    /// Reads a match, and keeps other changes to its waiting room out until the transaction ends.
    pub(crate) async fn lock_match(&mut self, id: MatchId) -> Result<Option<MatchRow>> {
        self.change(sql!("UPDATE matches SET bots = bots WHERE id = $1", id)).await?;
        self.match_by_id(id).await
    }

    /// Counts the open or active matches made by the same account, and by the same address. A match
    /// with nothing due for a day is left out: it costs nothing, and closed tabs leave many.
    pub(crate) async fn count_active_matches(&mut self, row: &MatchRow) -> Result<(usize, usize)> {
        let count = "SELECT count(*) FILTER (WHERE creator_id = $1) AS by_account,
                            count(*) FILTER (WHERE creator_address = $2) AS by_address
                     FROM matches JOIN progress ON match_id = id
                     WHERE (creator_id = $1 AND status IN ('open', 'running') OR creator_address = $2)
                       AND (status = 'open' OR wake_ms < $3)";
        let (address, soon_ms) = (Json::of(&row.address), row.created_ms + DAY_MS);
        let counts = self.read_one(sql!(count, row.creator, &address, soon_ms)).await?;
        Ok((counts.number("by_account")?, counts.number("by_address")?))
    }
}
