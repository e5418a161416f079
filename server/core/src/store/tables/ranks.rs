//! Reading leaderboards, seasons' tables, records and histories. The banned are left out.

use turnpike_protocol::{
    AccountId, MatchId,
    world::{Played, Rating, Record},
};
use uuid::Uuid;

use crate::{
    store::{Result, Row, Store, check_format, sql},
    support::limits::RECORDS_KEPT,
};

/// A line of a leaderboard, or of a season's table.
pub(crate) struct RankRow {
    pub(crate) account: AccountId,
    pub(crate) name: String,
    pub(crate) score: i32,
    pub(crate) played: u32,
    pub(crate) won: u32,
}

macro_rules! lines_of {
    ($table:literal, $condition:literal) => {
        concat!(
            "SELECT account_id, name, score, played, won FROM ",
            $table,
            " JOIN accounts ON id = account_id
             WHERE game = $1 AND (score, account_id) < ($2, $3) AND standing = 'good' AND is_bot = $5",
            $condition,
            " ORDER BY score DESC, account_id DESC LIMIT $4"
        )
    };
}

impl Store {
    /// By a season's or a league's points, or else by rating. Best first, from below a score and its account.
    pub(crate) async fn table(
        &self,
        game: &str,
        season: Option<&str>,
        of_bots: bool,
        below: Option<(i32, AccountId)>,
        limit: u32,
    ) -> Result<Vec<RankRow>> {
        let (score, account) = below.unwrap_or((i32::MAX, AccountId(Uuid::max())));
        let page = match season {
            Some(season) => {
                sql!(
                    lines_of!("points", " AND season = $6"),
                    game,
                    score,
                    account,
                    limit,
                    of_bots,
                    season
                )
            }
            None => sql!(lines_of!("ratings", ""), game, score, account, limit, of_bots),
        };
        let line = |row: &Row| {
            Ok(RankRow {
                account: row.account()?,
                name: row.get("name")?,
                score: row.number("score")?,
                played: row.number("played")?,
                won: row.number("won")?,
            })
        };
        self.db.read(page).await?.iter().map(line).collect()
    }

    /// The names of a game's tables of points that start with `prefix`, without it.
    pub(crate) async fn tables_of_points(&self, game: &str, prefix: &str) -> Result<Vec<String>> {
        let select = "SELECT DISTINCT season FROM points WHERE game = $1 AND season LIKE $2 || '%'";
        let name = |row: &Row| Ok(row.get::<&str>("season")?[prefix.len()..].into());
        self.db.read(sql!(select, game, prefix)).await?.iter().map(name).collect()
    }

    pub(crate) async fn records(&self, game: &str, of_bots: bool) -> Result<Vec<Record>> {
        let select = "SELECT * FROM (
                          SELECT board, account_id, name, abs(demerit) AS score, unit, match_id, set_ms,
                              rank() OVER (PARTITION BY board ORDER BY demerit) AS place,
                              row_number() OVER (PARTITION BY board ORDER BY demerit, set_ms, account_id) AS line
                          FROM records JOIN accounts ON id = account_id WHERE game = $1 AND standing = 'good' AND is_bot = $3
                      ) lines WHERE line <= $2 ORDER BY board, line";
        let record = |row: &Row| {
            Ok(Record {
                board: row.get("board")?,
                rank: row.number("place")?,
                account: row.account()?,
                name: row.get("name")?,
                score: row.number("score")?,
                unit: row.get("unit")?,
                match_id: MatchId(row.get("match_id")?),
                set_ms: row.number("set_ms")?,
            })
        };
        self.db.read(sql!(select, game, RECORDS_KEPT, of_bots)).await?.iter().map(record).collect()
    }

    pub(crate) async fn ratings(&self, account: AccountId) -> Result<Vec<Rating>> {
        let select =
            "SELECT game, score, played, won FROM ratings WHERE account_id = $1 ORDER BY game";
        let rating = |row: &Row| {
            Ok(Rating {
                game: row.get("game")?,
                rating: row.number("score")?,
                played: row.number("played")?,
                won: row.number("won")?,
            })
        };
        self.db.read(sql!(select, account)).await?.iter().map(rating).collect()
    }

    /// The latest first, each with its place in that order. Only their owner sees private matches
    /// and changes at home.
    pub(crate) async fn results(
        &self,
        account: AccountId,
        is_own: bool,
        only: Option<MatchId>,
        before: Option<Uuid>,
        limit: u32,
    ) -> Result<Vec<(Uuid, Played)>> {
        let select = "SELECT r.id, format, result, m.id AS shown
                      FROM results r LEFT JOIN matches m ON m.id = r.match_id AND ($2 OR NOT private)
                      WHERE account_id = $1 AND r.id < $3 AND ($5 OR m.id = $6) ORDER BY r.id DESC LIMIT $4";
        let result = |row: &Row| {
            check_format(row.number("format")?)?;
            let mut result: Played = row.json("result")?;
            result.match_id = row.maybe_match("shown")?;
            result.at_home.retain(|_| is_own);
            Ok((row.get("id")?, result))
        };
        let (before, only_id) =
            (before.unwrap_or(Uuid::max()), only.map_or(Uuid::nil(), |id| id.0));
        let page = sql!(select, account, is_own, before, limit, only.is_none(), only_id);
        self.db.read(page).await?.iter().map(result).collect()
    }
}
