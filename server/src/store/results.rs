//! What the end of a match adds to ratings, seasons, records and histories. It is all in the
//! transaction that ends the match, which is fenced, so it happens once.

use turnpike_engine::{Feat, host::Placing};
use turnpike_protocol::{AccountId, Json, MatchId, world::Played};
use uuid::Uuid;

use super::{FORMAT, Result, Tx, db::sql, matches::MatchRow, progress::Finish};
use crate::{
    clock::now_ms,
    limits::RECORDS_KEPT,
    ratings::{self, Strength},
    seasons,
};

const MILLIONTHS: f64 = 1e6;

fn stored(Strength { rating, uncertainty }: Strength) -> [i64; 2] {
    [rating, uncertainty].map(|number| (number * MILLIONTHS).round() as i64)
}

impl Tx {
    pub(super) async fn add_results(
        &mut self,
        id: MatchId,
        Finish { position, away }: &Finish,
    ) -> Result<()> {
        // Failing the write would keep the match from ever ending.
        let verdict = position
            .verdict(away)
            .inspect_err(|fault| tracing::error!(%id, "the match counts for nothing: {fault}"));
        let (Ok(verdict), Some(row)) = (verdict, self.match_by_id(id).await?) else {
            return Ok(());
        };
        let seated = |placing: &Placing| Some((row.player(placing.seat)?.account, *placing));
        let mut players: Vec<_> = verdict.placings.iter().filter_map(seated).collect();
        // In one order, so that two endings cannot each hold a row that the other waits for.
        players.sort_by_key(|&(account, _)| account);

        let counts = verdict.is_ranked && !row.settings.seed_chosen;
        let is_rated = counts && ratings::is_a_contest(&verdict.placings);
        let ratings =
            if is_rated { self.rate(&row.settings.game, &players).await? } else { Vec::new() };
        for (index, &(account, placing)) in players.iter().enumerate() {
            let (event, rating) =
                (row.heat.as_ref().map(|heat| &heat.occasion), ratings.get(index));
            let points =
                event.map(|_| seasons::points(&placing, position.rules().is_cooperative()));
            let result = Played::builder()
                .game(row.settings.game.clone())
                .maybe_event(event.map(|event| event.name.clone()))
                .ended_ms(now_ms())
                .maybe_place(placing.place)
                .seats(row.settings.seats)
                .won(placing.won)
                .quit(placing.quit)
                .maybe_rating(rating.map(|[_, after]| *after))
                .maybe_change(rating.map(|[before, after]| after - before))
                .maybe_points(points)
                .build();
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

    /// Gives each one's rating before and after.
    async fn rate(
        &mut self,
        game: &str,
        players: &[(AccountId, Placing)],
    ) -> Result<Vec<[i32; 2]>> {
        let ([skill, doubt], mut before) = (stored(Strength::new()), Vec::new());
        for &(account, placing) in players {
            let lock = "INSERT INTO ratings (account_id, game, skill, doubt, score, played, won)
                        VALUES ($1, $2, $3, $4, 0, 0, 0)
                        ON CONFLICT (account_id, game) DO UPDATE SET played = ratings.played RETURNING skill, doubt";
            let rows = self.read(sql!(lock, account, game, skill, doubt)).await?;
            let row = rows.first().ok_or(sqlx::Error::RowNotFound)?;
            let number = |column| row.get::<i64>(column).map(|stored| stored as f64 / MILLIONTHS);
            before.push((
                placing,
                Strength { rating: number("skill")?, uncertainty: number("doubt")? },
            ));
        }
        let mut changes = Vec::new();
        for ((&(account, _), &(placing, was)), now) in
            players.iter().zip(&before).zip(ratings::after(&before))
        {
            let save = "UPDATE ratings SET skill = $3, doubt = $4, score = $5, played = played + 1, won = won + $6
                        WHERE account_id = $1 AND game = $2";
            let ([skill, doubt], shown) = (stored(now), [was, now].map(ratings::shown));
            self.change(sql!(save, account, game, skill, doubt, shown[1], u32::from(placing.won)))
                .await?;
            changes.push(shown);
        }
        Ok(changes)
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
        let Some(player) = row.player(feat.seat) else { return Ok(()) };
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
        let trim = "DELETE FROM records WHERE game = $1 AND board = $2 AND account_id NOT IN (
                        SELECT account_id FROM records WHERE game = $1 AND board = $2
                        ORDER BY demerit, set_ms, account_id LIMIT $3)";
        if self.change(improve).await? {
            self.change(sql!(trim, game, board.as_str(), RECORDS_KEPT)).await?;
        }
        Ok(())
    }
}
