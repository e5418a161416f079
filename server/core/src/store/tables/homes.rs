//! Each account's home in each game, and the parties that it has out in unfinished matches.

use turnpike_engine::host::{StoredHome, Versioned};
use turnpike_protocol::{AccountId, Json, MatchId};

use crate::{
    model::{FORMAT, HomeChange},
    store::{Result, Row, Statement, Store, Tx, check_format, sql},
};

/// One statement, so that the home and its parties come from one snapshot.
fn home_of(account: AccountId, game: &str) -> Statement<'_> {
    let select = "SELECT seed, changes, format, rules_version, home, match_id, party, party_version
         FROM homes h LEFT JOIN seats s ON s.account_id = h.account_id AND s.away_from = h.game
         WHERE h.account_id = $1 AND h.game = $2 ORDER BY match_id";
    sql!(select, account, game)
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
    let (seed, changes) = (first.get("seed")?, first.number("changes")?);
    Ok(Some(StoredHome { home, away, seed, changes, world: None }))
}

impl Store {
    pub(crate) async fn home(&self, account: AccountId, game: &str) -> Result<Option<StoredHome>> {
        stored_home(&self.db.read(home_of(account, game)).await?)
    }
}

impl Tx {
    /// Whether the home is still the one that the change was made from. Its account must be locked.
    pub(crate) async fn is_current(&mut self, change: &HomeChange) -> Result<bool> {
        let select = "SELECT 1 FROM homes WHERE account_id = $1 AND game = $2 AND changes = $3";
        let found = self.read(sql!(select, change.account, change.game, change.changes)).await?;
        Ok(!found.is_empty())
    }

    /// False if the home has changed meanwhile. Its account must be locked.
    pub(crate) async fn save_home(&mut self, change: &HomeChange) -> Result<bool> {
        let save = "INSERT INTO homes (account_id, game, seed, changes, format, rules_version, home)
             VALUES ($1, $2, $3, $4 + 1, $5, $6, $7)
             ON CONFLICT (account_id, game) DO UPDATE SET changes = $4 + 1, format = $5, rules_version = $6, home = $7
             WHERE homes.changes = $4";
        let &HomeChange { account, game, changes, rules_version, .. } = change;
        let (seed, home) = (change.seed.as_str(), &change.home);
        self.change(sql!(save, account, game, seed, changes, FORMAT, rules_version, home)).await
    }
}
