//! Each account's home in each game, and the parties that it has out in unfinished matches.

use turnpike_engine::host::{Position, Rules, StoredHome, Versioned};
use turnpike_protocol::{AccountId, Json, MatchId, Seat};

use super::{
    FORMAT, Result, Store, Tx, check_format,
    db::{Row, Statement, sql},
};
use crate::{clock::now_ms, random};

/// One statement, so that the home and its parties are of one moment.
fn home_of(account: AccountId, game: &str) -> Statement<'_> {
    sql!(
        "SELECT seed, changes, format, rules_version, home, match_id, party, party_version
         FROM homes h LEFT JOIN seats s ON s.account_id = h.account_id AND s.away_from = h.game
         WHERE h.account_id = $1 AND h.game = $2 ORDER BY match_id",
        account,
        game,
    )
}

fn stored_home(rows: &[Row]) -> Result<Option<StoredHome>> {
    let Some(first) = rows.first() else { return Ok(None) };
    check_format(first.number("format")?)?;
    let mut away = Vec::new();
    for row in rows {
        if let Some(id) = row.get::<Option<_>>("match_id")? {
            let rules_version = row.number("party_version")?;
            away.push((MatchId(id), Versioned { json: row.json("party")?, rules_version }));
        }
    }
    let rules_version = first.number("rules_version")?;
    let home = first.json::<Option<Json>>("home")?.map(|json| Versioned { json, rules_version });
    Ok(Some(StoredHome { home, away, seed: first.get("seed")?, changes: first.number("changes")? }))
}

impl Store {
    pub(crate) async fn home(&self, account: AccountId, game: &str) -> Result<Option<StoredHome>> {
        stored_home(&self.db.read(home_of(account, game)).await?)
    }
}

impl Tx {
    /// Reads a home, and keeps other changes to it out until the transaction ends. A new one has to
    /// be founded and saved.
    pub(crate) async fn lock_home(&mut self, account: AccountId, game: &str) -> Result<StoredHome> {
        let seed = random::secret();
        self.change(sql!(
            "INSERT INTO homes (account_id, game, seed, format, rules_version) VALUES ($1, $2, $3, $4, 0)
             ON CONFLICT (account_id, game) DO UPDATE SET changes = homes.changes",
            account,
            game,
            seed.as_str(),
            FORMAT,
        ))
        .await?;
        let home = stored_home(&self.read(home_of(account, game)).await?)?;
        home.ok_or(sqlx::Error::RowNotFound.into())
    }

    /// Stores a home that has been locked.
    pub(crate) async fn save_home(
        &mut self,
        account: AccountId,
        rules: Rules,
        home: &Json,
    ) -> Result<()> {
        let save = sql!(
            "UPDATE homes SET home = $3, rules_version = $4, changes = changes + 1
             WHERE account_id = $1 AND game = $2",
            account,
            rules.name(),
            home,
            rules.version(),
        );
        self.change(save).await.map(drop)
    }

    pub(super) async fn settle_homes(&mut self, id: MatchId, position: &Position) -> Result<()> {
        if !position.rules().has_homes() {
            return Ok(());
        }
        // In one order, so that two endings cannot each hold a home that the other waits for.
        let away =
            "SELECT account_id, seat FROM seats WHERE match_id = $1 AND away_from IS NOT NULL
                    ORDER BY account_id";
        for row in self.read(sql!(away, id)).await? {
            self.settle(id, position, row.account()?, Seat(row.number("seat")?)).await?;
        }
        Ok(())
    }

    async fn settle(
        &mut self,
        id: MatchId,
        position: &Position,
        account: AccountId,
        seat: Seat,
    ) -> Result<()> {
        let rules = position.rules();
        let stay = rules.visit(self.lock_home(account, rules.name()).await?, now_ms());
        match stay.and_then(|stay| stay.settle(id, position, seat)) {
            Ok(home) => self.save_home(account, rules, &home).await,
            // Failing the write would keep the match from ever ending.
            Err(fault) => {
                tracing::error!(%id, %seat, "a party goes home unsettled: {fault}");
                Ok(())
            }
        }
    }
}
