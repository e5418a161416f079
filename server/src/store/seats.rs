//! Who sits where, and what they brought.

use std::collections::BTreeMap;

use turnpike_engine::{
    Part,
    host::{Rules, Versioned},
};
use turnpike_protocol::{AccountId, Json, MatchId, Seat};

use super::{
    Error, Result, Tx,
    db::{Row, sql},
};

pub(crate) struct Party {
    pub(crate) json: Json,
    pub(crate) rules_version: u32,
    /// What everyone may know of it.
    pub(crate) announced: Option<Json>,
    pub(crate) source: Source,
}

pub(crate) enum Source {
    Chosen,
    /// It is away from the account's home in this game until the seat is left or the match ends.
    Home(&'static str),
}

impl Tx {
    pub(crate) async fn add_player(
        &mut self,
        id: MatchId,
        seat: Seat,
        account: AccountId,
        party: Option<&Party>,
    ) -> Result<()> {
        let insert = sql!(
            "INSERT INTO seats (match_id, seat, account_id, party, party_version, announced, away_from)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
            id,
            seat,
            account,
            party.map(|party| &party.json),
            party.map(|party| party.rules_version),
            party.and_then(|party| party.announced.as_ref()),
            party.and_then(|party| match party.source {
                Source::Chosen => None,
                Source::Home(game) => Some(game),
            }),
        );
        self.change(insert).await.map(drop)
    }

    pub(crate) async fn remove_player(&mut self, id: MatchId, seat: Seat) -> Result<()> {
        let remove = "DELETE FROM seats WHERE match_id = $1 AND seat = $2";
        self.change(sql!(remove, id, seat)).await.map(drop)
    }

    pub(crate) async fn move_player(&mut self, id: MatchId, from: Seat, to: Seat) -> Result<()> {
        let shift = "UPDATE seats SET seat = $3 WHERE match_id = $1 AND seat = $2";
        self.change(sql!(shift, id, from, to)).await.map(drop)
    }

    /// In today's shape.
    pub(crate) async fn parties(
        &mut self,
        id: MatchId,
        rules: Rules,
    ) -> Result<BTreeMap<Seat, Json>> {
        let party = |row: &Row| {
            let rules_version = row.number("party_version")?;
            let party =
                rules.upgrade(Part::Party, Versioned { json: row.json("party")?, rules_version });
            Ok((
                Seat(row.number("seat")?),
                party.map_err(|fault| Error::Unreadable(fault.to_string()))?,
            ))
        };
        let select = "SELECT seat, party, party_version FROM seats WHERE match_id = $1 AND party IS NOT NULL";
        self.read(sql!(select, id)).await?.iter().map(party).collect()
    }
}
