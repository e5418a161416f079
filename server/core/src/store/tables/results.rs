//! What the end of a match adds to ratings, seasons, records and histories. It is all in the
//! transaction that ends the match, which is fenced, so it happens once.

use turnpike_engine::{Feat, host::Verdict};
use turnpike_protocol::{AccountId, Json, MatchId, world::Played};
use uuid::Uuid;

use crate::{
    model::{
        address::Address,
        match_row::{AccountStatus, MatchRow},
        servers::FORMAT,
    },
    players::{
        ratings::{self, Contestant, Strength},
        seasons,
    },
    store::{Result, Tx, db::sql},
    support::{
        clock::now_ms,
        limits::{NEW_ACCOUNTS_OF_A_HOUSEHOLD, RECORDS_KEPT},
    },
};

const MILLIONTHS: f64 = 1e6;

fn stored(Strength { rating, uncertainty }: Strength) -> [i64; 2] {
    [rating, uncertainty].map(|number| (number * MILLIONTHS).round() as i64)
}

impl Tx {
    /// Its players' accounts must be locked.
    pub(crate) async fn add_results(
        &mut self,
        id: MatchId,
        verdict: &Verdict,
        is_cooperative: bool,
    ) -> Result<()> {
        let Some(row) = self.match_by_id(id).await? else { return Ok(()) };
        let counts = verdict.is_ranked && !row.settings.seed_chosen;
        let is_rated = counts && row.settings.rated && verdict.are_sides_even;
        let event = row.heat.as_ref().map(|heat| &heat.occasion);
        let (mut players, mut contestants) = (Vec::new(), Vec::new());
        for &placing in &verdict.placings {
            let Some(player) = row.player(placing.seat) else { continue };
            let mut contestant = Contestant::new(placing, player.address);
            if is_rated || event.is_some() {
                self.look_up(player.account, &row.settings.game, &mut contestant).await?;
            }
            players.push(player);
            contestants.push(contestant);
        }
        for (player, own) in players
            .iter()
            .zip(&contestants)
            .filter(|(player, _)| player.account_status != AccountStatus::Deleted)
        {
            let (account, placing) = (player.account, own.placing);
            let strength = is_rated.then(|| ratings::after(own, &contestants)).flatten();
            let rating = strength.map(ratings::shown);
            let result = Played {
                game: row.settings.game.clone(),
                event: event.map(|event| event.name.clone()),
                ended_ms: now_ms(),
                place: placing.place,
                seats: row.settings.seats,
                won: placing.won,
                quit: placing.quit,
                rating,
                change: rating.map(|after| after - ratings::shown(own.strength)),
                points: event.map(|_| seasons::points(own, &contestants, is_cooperative)),
                match_id: None,
            };
            if let Some(strength) = strength {
                self.save_rating(account, strength, &result).await?;
            }
            if let Some(event) = event {
                self.add_points(account, &seasons::at(event.starts_ms), &result).await?;
            }
            let insert = "INSERT INTO results (account_id, id, match_id, format, result) VALUES ($1, $2, $3, $4, $5)";
            self.change(sql!(insert, account, Uuid::now_v7(), id, FORMAT, &Json::of(&result)))
                .await?;
        }
        // A record shows its match's id, which is the key to a private one.
        for feat in verdict.feats.iter().filter(|_| counts && !row.settings.private) {
            self.add_record(&row, feat).await?;
        }
        Ok(())
    }

    /// Fills in a player's strength, and where their account came from if it is new.
    async fn look_up(
        &mut self,
        account: AccountId,
        game: &str,
        contestant: &mut Contestant,
    ) -> Result<()> {
        let select = "SELECT skill, doubt, signup_address, EXISTS (
                          SELECT 1 FROM accounts other WHERE other.signup_address = a.signup_address LIMIT 1 OFFSET $3
                      ) AS is_one_of_many
                      FROM accounts a LEFT JOIN ratings ON account_id = id AND game = $2 WHERE id = $1";
        let row = self.read_one(sql!(select, account, game, NEW_ACCOUNTS_OF_A_HOUSEHOLD)).await?;
        if let Some((skill, doubt)) =
            row.get::<Option<i64>>("skill")?.zip(row.get::<Option<i64>>("doubt")?)
        {
            let [rating, uncertainty] = [skill, doubt].map(|stored| stored as f64 / MILLIONTHS);
            contestant.strength = Strength { rating, uncertainty };
        }
        contestant.addresses.extend(row.json::<Option<Address>>("signup_address")?);
        contestant.is_one_of_many = row.get("is_one_of_many")?;
        Ok(())
    }

    async fn save_rating(
        &mut self,
        account: AccountId,
        strength: Strength,
        result: &Played,
    ) -> Result<()> {
        let save = "INSERT INTO ratings (account_id, game, skill, doubt, score, played, won) VALUES ($1, $2, $3, $4, $5, 1, $6)
                    ON CONFLICT (account_id, game) DO UPDATE
                    SET skill = $3, doubt = $4, score = $5, played = ratings.played + 1, won = ratings.won + $6";
        let ([skill, doubt], game) = (stored(strength), result.game.as_str());
        self.change(sql!(save, account, game, skill, doubt, result.rating, u32::from(result.won)))
            .await
            .map(drop)
    }

    async fn add_points(
        &mut self,
        account: AccountId,
        season: &str,
        result: &Played,
    ) -> Result<()> {
        let add = "INSERT INTO points (account_id, game, season, score, played, won) VALUES ($1, $2, $3, $4, 1, $5)
                   ON CONFLICT (account_id, game, season) DO UPDATE
                   SET score = points.score + $4, played = points.played + 1, won = points.won + $5";
        self.change(sql!(
            add,
            account,
            result.game.as_str(),
            season,
            result.points,
            u32::from(result.won)
        ))
        .await
        .map(drop)
    }

    async fn add_record(&mut self, row: &MatchRow, feat: &Feat) -> Result<()> {
        let Some(player) =
            row.player(feat.seat).filter(|player| player.account_status == AccountStatus::Good)
        else {
            return Ok(());
        };
        let (game, board) = (row.settings.game.as_str(), feat.board.replace(char::is_control, " "));
        let improve = sql!(
            "INSERT INTO records (game, board, account_id, demerit, unit, match_id, set_ms)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (game, board, account_id) DO UPDATE SET demerit = $4, unit = $5, match_id = $6, set_ms = $7
             WHERE records.demerit > $4",
            game,
            board.as_str(),
            player.account,
            i64::from(feat.score) * if feat.higher_is_better { -1 } else { 1 },
            feat.unit,
            row.id,
            now_ms(),
        );
        // The banned hold no place, and keep their rows in case the ban is lifted.
        let trim = "DELETE FROM records WHERE game = $1 AND board = $2 AND account_id IN (
                        SELECT account_id FROM records JOIN accounts ON id = account_id
                        WHERE game = $1 AND board = $2 AND standing = 'good'
                        ORDER BY demerit, set_ms, account_id LIMIT 1000000 OFFSET $3)";
        if self.change(improve).await? {
            self.change(sql!(trim, game, board.as_str(), RECORDS_KEPT)).await?;
        }
        Ok(())
    }
}
