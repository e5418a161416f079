//! What the end of a match adds to ratings, seasons, records and histories. It is all in the
//! transaction that ends the match, which is fenced, so it happens once.

use turnpike_engine::Feat;
use turnpike_protocol::{AccountId, Json, MatchId};
use uuid::Uuid;

use crate::{
    model::{Address, FORMAT, PlayerResult, Skill},
    store::{Result, Row, Store, Tx, sql},
    support::{
        limits::{NEW_ACCOUNTS_OF_A_HOUSEHOLD, RECORDS_KEPT},
        now_ms,
    },
};

/// What a result depends on, besides the match.
pub(crate) struct RatingInputs {
    pub(crate) skill: Option<Skill>,
    /// Where the account was made, if it is new.
    pub(crate) signup_address: Option<Address>,
    /// More accounts have come from there than a household has.
    pub(crate) is_one_of_many: bool,
}

fn skill(row: &Row) -> Result<Option<Skill>> {
    Ok(row.get::<Option<i64>>("skill")?.zip(row.get("doubt")?).map(Skill::from))
}

impl Store {
    pub(crate) async fn rating_inputs(&self, id: AccountId, game: &str) -> Result<RatingInputs> {
        let select = "SELECT skill, doubt, signup_address, EXISTS (
                          SELECT 1 FROM accounts other WHERE other.signup_address = a.signup_address LIMIT 1 OFFSET $3
                      ) AS is_one_of_many
                      FROM accounts a LEFT JOIN ratings ON account_id = id AND game = $2 WHERE id = $1";
        let found = self.db.read(sql!(select, id, game, NEW_ACCOUNTS_OF_A_HOUSEHOLD)).await?;
        let row = found.first().ok_or(sqlx::Error::RowNotFound)?;
        let (signup_address, is_one_of_many) =
            (row.json("signup_address")?, row.get("is_one_of_many")?);
        Ok(RatingInputs { skill: skill(row)?, signup_address, is_one_of_many })
    }

    /// The boards that hold records from older rules, each with that version.
    pub(crate) async fn older_boards(&self, game: &str, than: u32) -> Result<Vec<(String, u32)>> {
        let select = "SELECT DISTINCT board, rules_version FROM records WHERE game = $1 AND rules_version < $2";
        let board = |row: &Row| Ok((row.get("board")?, row.number("rules_version")?));
        self.db.read(sql!(select, game, than)).await?.iter().map(board).collect()
    }

    /// Moves the records of one board and version. A player's record that is at the new place stays.
    pub(crate) async fn move_records(
        &self,
        game: &str,
        from: (&str, u32),
        to: (&str, u32),
    ) -> Result<()> {
        let update = "UPDATE records SET board = $4, rules_version = $5 WHERE game = $1 AND board = $2 AND rules_version = $3
                      AND ($2 = $4 OR account_id NOT IN (SELECT account_id FROM records WHERE game = $1 AND board = $4))";
        self.change(sql!(update, game, from.0, from.1, to.0, to.1)).await
    }
}

impl Tx {
    /// Whether the player's skill is still the one that the result was worked out from.
    pub(super) async fn is_skill_current(&mut self, result: &PlayerResult) -> Result<bool> {
        let Some((before, _)) = result.skill_change else { return Ok(true) };
        let select = "SELECT skill, doubt FROM ratings WHERE account_id = $1 AND game = $2";
        let found = self.read(sql!(select, result.account, result.summary.game.as_str())).await?;
        Ok(found.first().map(skill).transpose()?.flatten() == before)
    }

    /// The account must be locked.
    pub(super) async fn add_result(&mut self, id: MatchId, result: &PlayerResult) -> Result<()> {
        let &PlayerResult { account, ref summary, skill_change, ref tables } = result;
        let (game, won) = (summary.game.as_str(), u32::from(summary.won));
        if let Some((_, [skill, doubt])) = skill_change {
            let save = "INSERT INTO ratings (account_id, game, skill, doubt, score, played, won) VALUES ($1, $2, $3, $4, $5, 1, $6)
                        ON CONFLICT (account_id, game) DO UPDATE
                        SET skill = $3, doubt = $4, score = $5, played = ratings.played + 1, won = ratings.won + $6";
            self.change(sql!(save, account, game, skill, doubt, summary.rating, won)).await?;
        }
        for season in tables {
            let add = "INSERT INTO points (account_id, game, season, score, played, won) VALUES ($1, $2, $3, $4, 1, $5)
                       ON CONFLICT (account_id, game, season) DO UPDATE
                       SET score = points.score + $4, played = points.played + 1, won = points.won + $5";
            self.change(sql!(add, account, game, season.as_str(), summary.points, won)).await?;
        }
        let insert = "INSERT INTO results (account_id, id, match_id, format, result) VALUES ($1, $2, $3, $4, $5)";
        let summary = Json::of(summary);
        self.change(sql!(insert, account, Uuid::now_v7(), id, FORMAT, &summary)).await.map(drop)
    }

    /// Keeps a feat if it is the player's best, and among the board's. The account must be locked.
    pub(super) async fn add_record(
        &mut self,
        id: MatchId,
        rules_version: u32,
        account: AccountId,
        feat: &Feat,
    ) -> Result<()> {
        let improve = "INSERT INTO records (game, board, account_id, demerit, unit, match_id, set_ms, rules_version)
                       SELECT game, $2, a.id, $4, $5, m.id, $6, $7 FROM matches m, accounts a
                       WHERE m.id = $1 AND a.id = $3 AND standing = 'good'
                       ON CONFLICT (game, board, account_id) DO UPDATE
                       SET demerit = $4, unit = $5, match_id = $1, set_ms = $6, rules_version = $7
                       WHERE records.demerit > $4 RETURNING game";
        // The banned hold no place, and keep their rows in case the ban is lifted.
        let trim = "DELETE FROM records WHERE game = $1 AND board = $2 AND account_id IN (
                        SELECT account_id FROM records JOIN accounts ON id = account_id
                        WHERE game = $1 AND board = $2 AND standing = 'good' AND is_bot = (SELECT is_bot FROM accounts WHERE id = $4)
                        ORDER BY demerit, set_ms, account_id LIMIT 1000000 OFFSET $3)";
        let board = feat.board.replace(char::is_control, " ");
        let demerit = i64::from(feat.score) * if feat.higher_is_better { -1 } else { 1 };
        let improve =
            sql!(improve, id, board.as_str(), account, demerit, feat.unit, now_ms(), rules_version);
        for improved in self.read(improve).await? {
            self.change(sql!(
                trim,
                improved.get::<&str>("game")?,
                board.as_str(),
                RECORDS_KEPT,
                account
            ))
            .await?;
        }
        Ok(())
    }
}
