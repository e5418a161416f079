//! Leaderboards, seasons' tables, records and histories.

use std::collections::HashSet;

use axum::{
    Json,
    extract::{Query, State},
};
use turnpike_protocol::{
    AccountId, Code, Failure,
    world::{
        History, HistoryQuery, Leaderboard, League, LeagueQuery, PageQuery, Placed, Ranked,
        Records, RecordsQuery,
    },
};

use super::{
    Result, Shared,
    extract::{Caller, PathGame, player_called, token_needed},
    paging::{bad_cursor, end_page, page_size},
};
use crate::{
    model::Name, net::Services, players::seasons, store::tables::ranks::RankRow, support::now_ms,
};

/// Identifies the last row of a page.
#[derive(Clone, Copy)]
struct Cursor {
    /// The number of rows up to this one. Its rank may be lower, as equal scores share a rank.
    lines: u32,
    rank: u32,
    score: i32,
    account: AccountId,
}

impl Cursor {
    fn read(text: &str) -> Option<Self> {
        let [lines, rank, score, account] = Vec::from_iter(text.split('_'))[..] else {
            return None;
        };
        let lines = lines.parse().ok().filter(|&lines| lines < u32::MAX / 2)?;
        let (rank, score) = (rank.parse().ok()?, score.parse().ok()?);
        Some(Self { lines, rank, score, account: account.parse().ok()? })
    }

    fn at(line: &RankRow, above: Option<Self>) -> Self {
        let lines = above.map_or(1, |above| above.lines + 1);
        let rank =
            above.filter(|above| above.score == line.score).map_or(lines, |above| above.rank);
        Self { lines, rank, score: line.score, account: line.account }
    }
}

/// Returns a page's rows with their ranks, and the `next` cursor.
async fn page(
    services: &Services,
    game: &str,
    season: Option<&str>,
    bots: Option<bool>,
    limit: Option<u32>,
    after: Option<String>,
) -> Result<(impl Iterator<Item = (u32, RankRow)> + use<>, Option<String>)> {
    let mut last =
        after.map(|after| Cursor::read(&after).ok_or_else(|| bad_cursor("after"))).transpose()?;
    let (limit, below) = (page_size(limit)?, last.map(|last| (last.score, last.account)));
    let mut lines =
        services.store.table(game, season, bots == Some(true), below, limit + 1).await?;
    let has_more = end_page(&mut lines, limit).is_some();
    let ranks = Vec::from_iter(lines.iter().map(|line| {
        let cursor = Cursor::at(line, last);
        last.insert(cursor).rank
    }));
    let next = last
        .filter(|_| has_more)
        .map(|Cursor { lines, rank, score, account }| format!("{lines}_{rank}_{score}_{account}"));
    Ok((ranks.into_iter().zip(lines), next))
}

pub(super) async fn leaderboard(
    State(services): Shared,
    PathGame(rules): PathGame,
    Query(query): Query<PageQuery>,
) -> Result<Json<Leaderboard>> {
    let (lines, next) =
        page(&services, rules.name(), None, query.bots, query.limit, query.after).await?;
    let players = lines.map(|(rank, row)| {
        let RankRow { account, name, score: rating, played, won } = row;
        Ranked { rank, account, name, rating, played, won }
    });
    Ok(Json(Leaderboard { players: players.collect(), next }))
}

pub(super) async fn league(
    State(services): Shared,
    PathGame(rules): PathGame,
    Query(query): Query<LeagueQuery>,
) -> Result<Json<League>> {
    let stored = services.store.tables_of_points(rules.name(), seasons::LEAGUE_PREFIX).await?;
    let leagues = leagues_of(&services, rules.name(), &stored);
    let (season, table) = match (query.league, query.season) {
        (Some(typed), None) => {
            let key = Name::new(&typed)?.key;
            let found = stored
                .iter()
                .chain(&leagues)
                .find(|name| Name::new(name).is_ok_and(|name| name.key == key));
            let unknown = || {
                Failure::new(
                    Code::NotFound,
                    format!("{} has no league called {typed:?}.", rules.name()),
                )
            };
            found.map(|name| (name.clone(), seasons::of_a_league(name))).ok_or_else(unknown)?
        }
        (None, None) => (seasons::at(now_ms()), seasons::at(now_ms())),
        (None, Some(season)) if seasons::is_one(&season) => (season.clone(), season),
        _ => {
            let why = "season: must be a month, such as 2027-01, and cannot go with a league";
            return Err(Failure::new(Code::BadRequest, why).into());
        }
    };
    let (lines, next) =
        page(&services, rules.name(), Some(&table), query.bots, query.limit, query.after).await?;
    let players = lines.map(|(rank, RankRow { account, name, score, played, won })| {
        let points = score.unsigned_abs();
        Placed { rank, account, name, points, played, won }
    });
    Ok(Json(League { season, leagues, players: players.collect(), next }))
}

/// Those in the config, and then those that are over.
fn leagues_of(services: &Services, game: &str, stored: &[String]) -> Vec<String> {
    let config = services.lobby.config();
    let events = config.events.iter().filter(|event| event.request(0).game == game);
    let mut names = Vec::from_iter(events.filter_map(|event| Some(event.league.clone()?.shown)));
    names.extend_from_slice(stored);
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(Name::new(name).ok().map(|name| name.key)));
    names
}

pub(super) async fn records(
    State(services): Shared,
    PathGame(rules): PathGame,
    Query(query): Query<RecordsQuery>,
) -> Result<Json<Records>> {
    Ok(Json(Records {
        records: services.store.records(rules.name(), query.bots == Some(true)).await?,
    }))
}

pub(super) async fn history(
    State(services): Shared,
    caller: Option<Caller>,
    Query(query): Query<HistoryQuery>,
) -> Result<Json<History>> {
    let (caller, limit) = (caller.map(|Caller(account)| account), page_size(query.limit)?);
    let after =
        query.after.map(|after| after.parse()).transpose().map_err(|_| bad_cursor("after"))?;
    let player = match &query.name {
        Some(name) => player_called(&services, name).await?,
        None => caller.clone().ok_or_else(token_needed)?,
    };
    let is_own = caller.is_some_and(|caller| caller.id == player.id);
    let mut results =
        services.store.results(player.id, is_own, query.match_id, after, limit + 1).await?;
    let next = end_page(&mut results, limit).map(|(id, _)| id.to_string());
    let ratings = services.store.ratings(player.id).await?;
    let results = results.into_iter().map(|(_, result)| result).collect();
    Ok(Json(History {
        account: player.id,
        name: player.name,
        bot: player.bot,
        ratings,
        results,
        next,
    }))
}
