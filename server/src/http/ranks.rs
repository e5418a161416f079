//! Leaderboards, seasons' tables, records and histories.

use axum::{
    Json,
    extract::{Query, State},
};
use turnpike_protocol::{
    AccountId, Code, Failure,
    world::{
        History, HistoryQuery, Leaderboard, League, LeagueQuery, PageQuery, Placed, Ranked, Records,
    },
};

use super::{
    Result, Shared,
    extract::{Caller, NamedGame, player_called, token_needed},
    paging::{bad_cursor, end_page, page_size},
};
use crate::{app::App, clock::now_ms, seasons, store::ranks::Line};

/// The rank, the score and the account of a page's last line.
fn read_cursor(cursor: &str) -> Option<(u32, (i32, AccountId))> {
    let [rank, score, account] = Vec::from_iter(cursor.split('_'))[..] else { return None };
    Some((
        rank.parse().ok().filter(|&rank| rank < u32::MAX / 2)?,
        (score.parse().ok()?, account.parse().ok()?),
    ))
}

/// Its lines with their ranks, and its `next`.
async fn page(
    app: &App,
    game: &str,
    season: Option<&str>,
    limit: Option<u32>,
    after: Option<String>,
) -> Result<(impl Iterator<Item = (u32, Line)> + use<>, Option<String>)> {
    let after =
        after.map(|after| read_cursor(&after).ok_or_else(|| bad_cursor("after"))).transpose()?;
    let (limit, above) = (page_size(limit)?, after.map_or(0, |(rank, _)| rank));
    let mut lines = app.store.table(game, season, after.map(|(_, last)| last), limit + 1).await?;
    let next = end_page(&mut lines, limit)
        .map(|last| format!("{}_{}_{}", above + limit, last.score, last.account));
    Ok(((above + 1..).zip(lines), next))
}

pub(super) async fn leaderboard(
    State(app): Shared,
    NamedGame(rules): NamedGame,
    Query(query): Query<PageQuery>,
) -> Result<Json<Leaderboard>> {
    let (lines, next) = page(&app, rules.name(), None, query.limit, query.after).await?;
    let players = lines.map(|(rank, Line { account, name, score, played, won })| {
        Ranked::builder()
            .rank(rank)
            .account(account)
            .name(name)
            .rating(score)
            .played(played)
            .won(won)
            .build()
    });
    Ok(Json(Leaderboard::builder().players(players.collect()).maybe_next(next).build()))
}

pub(super) async fn league(
    State(app): Shared,
    NamedGame(rules): NamedGame,
    Query(query): Query<LeagueQuery>,
) -> Result<Json<League>> {
    let season = query.season.unwrap_or_else(|| seasons::at(now_ms()));
    if !seasons::is_one(&season) {
        return Err(
            Failure::new(Code::BadRequest, "season: must be a month, such as 2027-01").into()
        );
    }
    let (lines, next) = page(&app, rules.name(), Some(&season), query.limit, query.after).await?;
    let players = lines.map(|(rank, Line { account, name, score, played, won })| {
        Placed::builder()
            .rank(rank)
            .account(account)
            .name(name)
            .points(score.unsigned_abs())
            .played(played)
            .won(won)
            .build()
    });
    Ok(Json(League::builder().season(season).players(players.collect()).maybe_next(next).build()))
}

pub(super) async fn records(
    State(app): Shared,
    NamedGame(rules): NamedGame,
) -> Result<Json<Records>> {
    Ok(Json(Records::builder().records(app.store.records(rules.name()).await?).build()))
}

pub(super) async fn history(
    State(app): Shared,
    caller: Option<Caller>,
    Query(query): Query<HistoryQuery>,
) -> Result<Json<History>> {
    let (caller, limit) = (caller.map(|Caller(account)| account), page_size(query.limit)?);
    let after =
        query.after.map(|after| after.parse()).transpose().map_err(|_| bad_cursor("after"))?;
    let player = match &query.name {
        Some(name) => player_called(&app, name).await?,
        None => caller.clone().ok_or_else(token_needed)?,
    };
    let is_own = caller.is_some_and(|caller| caller.id == player.id);
    let mut results = app.store.results(player.id, is_own, after, limit + 1).await?;
    let next = end_page(&mut results, limit).map(|(id, _)| id.to_string());
    let history = History::builder()
        .account(player.id)
        .name(player.name)
        .ratings(app.store.ratings(player.id).await?);
    Ok(Json(
        history
            .results(results.into_iter().map(|(_, result)| result).collect())
            .maybe_next(next)
            .build(),
    ))
}
