//! Who sits where, and what they brought.

use std::collections::BTreeMap;

use turnpike_engine::host::Versioned;
use turnpike_protocol::{AccountId, Json, MatchId};

use super::listing::UNFINISHED;
use crate::{
    model::{Address, MatchRow, Player},
    store::{Result, Row, Store, Tx, sql},
};

#[derive(Clone)]
pub(crate) struct Party {
    pub(crate) stored: Versioned,
    /// What the player asked for, if anything.
    pub(crate) entry: Option<Json>,
    /// If so, it is away until the seat is left or the match ends.
    pub(crate) is_from_home: bool,
}

impl Store {
    pub(crate) async fn parties(&self, id: MatchId) -> Result<BTreeMap<AccountId, Party>> {
        let party = |row: &Row| {
            let stored =
                Versioned { json: row.json("party")?, rules_version: row.number("party_version")? };
            let (entry, is_from_home) = (row.json("entry")?, row.get("is_from_home")?);
            Ok((row.account()?, Party { stored, entry, is_from_home }))
        };
        let select =
            "SELECT account_id, party, party_version, entry, away_from IS NOT NULL AS is_from_home
                      FROM seats WHERE match_id = $1 AND party IS NOT NULL";
        self.db.read(sql!(select, id)).await?.iter().map(party).collect()
    }

    pub(crate) async fn entry(&self, id: MatchId, account: AccountId) -> Result<Option<Json>> {
        let select = "SELECT entry FROM seats WHERE match_id = $1 AND account_id = $2";
        self.db
            .read(sql!(select, id, account))
            .await?
            .first()
            .map_or(Ok(None), |row| row.json("entry"))
    }

    /// The account's entry in the match of which this one is the rematch.
    pub(crate) async fn entry_before_rematch(
        &self,
        id: MatchId,
        account: AccountId,
    ) -> Result<Option<Json>> {
        let select = "SELECT entry FROM matches JOIN seats ON match_id = id WHERE rematch_id = $1 AND account_id = $2";
        self.db
            .read(sql!(select, id, account))
            .await?
            .first()
            .map_or(Ok(None), |row| row.json("entry"))
    }
}

impl Tx {
    pub(crate) async fn add_player(
        &mut self,
        row: &MatchRow,
        player: &Player,
        party: Option<&Party>,
    ) -> Result<()> {
        let address = player.address.as_ref().map(Json::of);
        let insert = sql!(
            "INSERT INTO seats (match_id, seat, account_id, party, party_version, announced, away_from, address, entry)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
            row.id,
            player.seat,
            player.account,
            party.map(|party| &party.stored.json),
            party.map(|party| party.stored.rules_version),
            player.announced.as_ref(),
            party.filter(|party| party.is_from_home).map(|_| row.settings.game.as_str()),
            address.as_ref(),
            party.and_then(|party| party.entry.as_ref()),
        );
        self.change(insert).await.map(drop)
    }

    pub(crate) async fn remove_player(&mut self, id: MatchId, account: AccountId) -> Result<()> {
        let remove = "DELETE FROM seats WHERE match_id = $1 AND account_id = $2";
        self.change(sql!(remove, id, account)).await.map(drop)
    }

    /// How many seats in unfinished matches an account holds, and how many were taken from an address.
    pub(crate) async fn unfinished_seats(
        &mut self,
        account: AccountId,
        address: Address,
    ) -> Result<(usize, usize)> {
        let count = "SELECT (SELECT count(*) FROM seats WHERE account_id = $1 AND until_ms = $3) AS by_account,
                            (SELECT count(*) FROM seats WHERE address = $2) AS by_address";
        let counts = self.read_one(sql!(count, account, &Json::of(&address), UNFINISHED)).await?;
        Ok((counts.number("by_account")?, counts.number("by_address")?))
    }

    pub(crate) async fn is_in_a_rated_match(&mut self, account: AccountId) -> Result<bool> {
        let select = "SELECT 1 FROM seats JOIN matches ON id = match_id
                      WHERE account_id = $1 AND until_ms = $2 AND rated AND status = 'running' LIMIT 1";
        Ok(!self.read(sql!(select, account, UNFINISHED)).await?.is_empty())
    }
}
