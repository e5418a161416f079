//! A character is in one unfinished match at a time, and every kind of ending frees it.

use turnpike_protocol::{AccountId, CharacterId, MatchId, Outcome, http::Character};
use uuid::Uuid;

use super::{
    Result, Store, Tx,
    db::{Row, sql},
};

/// A character that has been entered in a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entered {
    pub(crate) id: CharacterId,
    pub(crate) name: String,
}

impl Store {
    pub(crate) async fn characters(&self, account: AccountId) -> Result<Vec<Character>> {
        let character = |row: &Row| {
            Ok(Character::builder()
                .id(CharacterId(row.get("id")?))
                .name(row.get("name")?)
                .game(row.get("game")?)
                .matches_played(row.number("matches_played")?)
                .matches_won(row.number("matches_won")?)
                .maybe_in_match(row.get::<Option<Uuid>>("match_id")?.map(MatchId))
                .build())
        };
        let own = sql!("SELECT * FROM characters WHERE account_id = $1 ORDER BY id", account);
        self.db.read(own).await?.iter().map(character).collect()
    }
}

impl Tx {
    /// Enters the chosen character, or else the most seasoned, if it is free.
    pub(crate) async fn enter_character(
        &mut self,
        account: AccountId,
        game: &str,
        chosen: Option<CharacterId>,
        entering: MatchId,
    ) -> Result<Option<Entered>> {
        // One account's joins take turns, or two of them would pick the same character.
        self.change(sql!("UPDATE accounts SET created_ms = created_ms WHERE id = $1", account))
            .await?;
        let enter = sql!(
            "UPDATE characters SET match_id = $4 WHERE match_id IS NULL AND id = (
                 SELECT id FROM characters
                 WHERE account_id = $1 AND game = $2 AND match_id IS NULL AND id = COALESCE($3, id)
                 ORDER BY matches_played DESC, id LIMIT 1)
             RETURNING id, name",
            account,
            game,
            chosen,
            entering,
        );
        let entered =
            |row: &Row| Ok(Entered { id: CharacterId(row.get("id")?), name: row.get("name")? });
        self.read(enter).await?.first().map(entered).transpose()
    }

    pub(crate) async fn enter_rookie(
        &mut self,
        account: AccountId,
        game: &str,
        name: String,
        entering: MatchId,
    ) -> Result<Entered> {
        let id = CharacterId(Uuid::now_v7());
        let insert = "INSERT INTO characters (id, account_id, game, name, match_id) VALUES ($1, $2, $3, $4, $5)";
        self.change(sql!(insert, id, account, game, name.as_str(), entering)).await?;
        Ok(Entered { id, name })
    }

    pub(super) async fn free_character(&mut self, id: CharacterId) -> Result<()> {
        self.change(sql!("UPDATE characters SET match_id = NULL WHERE id = $1", id)).await.map(drop)
    }

    /// Frees a match's characters. It goes on their records if it was played to an end.
    pub(super) async fn settle(
        &mut self,
        id: MatchId,
        outcome: &Outcome,
        played: bool,
    ) -> Result<()> {
        for winner in outcome.standings.iter().filter(|standing| standing.won) {
            self.change(sql!(
                "UPDATE characters SET matches_won = matches_won + 1 WHERE match_id = $1
                 AND id = (SELECT character_id FROM seats WHERE match_id = $1 AND seat = $2)",
                id,
                winner.seat,
            ))
            .await?;
        }
        let free = "UPDATE characters SET matches_played = matches_played + $2, match_id = NULL WHERE match_id = $1";
        self.change(sql!(free, id, u32::from(played))).await.map(drop)
    }
}
