//! The server's tables as lines of text, for both the commands and the rankings screen.

use turnpike::{
    Client, Error,
    protocol::{
        Json, MatchId,
        words::{ordinal, stopwatch},
        world::{HistoryQuery, LeagueQuery, PageQuery, Played, Player, Present, Record},
    },
};

use crate::text::{self, fit, printable};

const ROWS_MAX: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TableKind {
    Events,
    Leaderboard {
        game: String,
        bots: bool,
    },
    /// With neither a season nor a league, it is the current season.
    League {
        game: String,
        bots: bool,
        season: Option<String>,
        league: Option<String>,
    },
    Records {
        game: String,
        bots: bool,
    },
    /// A player's name, or `None` for the viewer's own history.
    History(Option<String>),
    Online,
    Muted,
}

pub(crate) struct Table {
    /// The server's response, for `--json`.
    pub(crate) json: Json,
    pub(crate) title: String,
    pub(crate) heading: String,
    pub(crate) rows: Vec<(String, RowTarget)>,
    /// Shown instead of the heading when there are no rows.
    pub(crate) if_empty: &'static str,
    /// The game's leagues, in a table of points.
    pub(crate) leagues: Vec<String>,
}

/// What a row refers to, which decides what Enter does on it.
pub(crate) enum RowTarget {
    None,
    Event(String),
    Match(MatchId),
    Player(String),
    Muted(Player),
}

impl Table {
    pub(crate) fn lines(&self) -> Vec<String> {
        let heading = if self.rows.is_empty() { self.if_empty } else { &self.heading };
        let rows = self.rows.iter().map(|(row, _)| row.clone());
        let leagues = (!self.leagues.is_empty())
            .then(|| printable(&format!("Leagues: {}", self.leagues.join(", "))));
        [self.title.clone(), heading.into()].into_iter().chain(rows).chain(leagues).collect()
    }
}

impl TableKind {
    pub(crate) async fn fetch(&self, client: &Client) -> Result<Table, Error> {
        match self {
            Self::Events => events(client).await,
            Self::Leaderboard { game, bots } => leaderboard(client, game, *bots).await,
            Self::League { game, bots, season, league: name } => {
                let query =
                    LeagueQuery::builder().maybe_season(season.clone()).maybe_league(name.clone());
                league(client, game, query.maybe_bots(bots.then_some(true)).limit(ROWS_MAX).build())
                    .await
            }
            Self::Records { game, bots } => records(client, game, *bots).await,
            Self::History(name) => history(client, name.clone()).await,
            Self::Online => online(client).await,
            Self::Muted => muted(client).await,
        }
    }
}

fn table(
    json: &impl serde::Serialize,
    title: &str,
    heading: String,
    rows: Vec<(String, RowTarget)>,
    if_empty: &'static str,
) -> Result<Table, Error> {
    Ok(Table {
        json: Json::of(json),
        title: printable(title),
        heading,
        rows,
        if_empty,
        leagues: Vec::new(),
    })
}

async fn events(client: &Client) -> Result<Table, Error> {
    let schedule = client.schedule().await?;
    let columns = |name: &str, game: &str, start: &str, every: &str, entered: &str| {
        format!("{}  {start:17}  {every:7}  {entered:11}  {game}", fit(name, 16))
    };
    let rows = schedule.events.iter().map(|event| {
        let (game, start) =
            (text::game_summary(&event.game, &event.summary), text::start_time(event.starts_ms));
        let entered = format!("{}{}", event.entrants, event.match_id.map_or("", |_| ", with you"));
        let round = event.round.map(|round| format!("round {round}"));
        let game = Vec::from_iter([Some(game), event.league.clone(), round].into_iter().flatten());
        let (game, every) = (printable(&game.join(", ")), text::time_left(event.every_ms));
        (
            columns(&event.name, &game, &start, &every, &entered),
            RowTarget::Event(event.name.clone()),
        )
    });
    let heading = columns("EVENT", "GAME", "STARTS, YOUR TIME", "EVERY", "ENTERED");
    let title = "Events give points for the season, and for their league if they have one.";
    table(&schedule, title, heading, rows.collect(), "This server has no scheduled events.")
}

fn ranking_heading(score: &str) -> String {
    format!("   #  {:32}  {score}  PLAYED    WON", "NAME")
}

fn ranking_row(rank: u32, name: &str, score: i64, played: u32, won: u32) -> (String, RowTarget) {
    let row = format!("{rank:>4}  {}  {score:>6}  {played:>6}  {won:>5}", fit(name, 32));
    (row, RowTarget::Player(name.into()))
}

fn of_bots(bots: bool) -> &'static str {
    if bots { ", among bots" } else { "" }
}

async fn leaderboard(client: &Client, game: &str, bots: bool) -> Result<Table, Error> {
    let board = client
        .leaderboard(
            game,
            &PageQuery::builder().maybe_bots(bots.then_some(true)).limit(ROWS_MAX).build(),
        )
        .await?;
    let players = board.players.iter();
    let rows = players
        .map(|each| ranking_row(each.rank, &each.name, each.rating.into(), each.played, each.won));
    let games = client.games().await?.games;
    let if_empty = match games.iter().any(|each| each.name == game && each.cooperative) {
        true => "Its players are allies, so it has none. It has records and seasons.",
        false => "Nobody has one yet. It takes a match against another player.",
    };
    let title = format!("Ratings in {game}{}", of_bots(bots));
    table(&board, &title, ranking_heading("RATING"), rows.collect(), if_empty)
}

async fn league(client: &Client, game: &str, query: LeagueQuery) -> Result<Table, Error> {
    let league = client.league(game, &query).await?;
    let players = league.players.iter();
    let rows = players
        .map(|each| ranking_row(each.rank, &each.name, each.points.into(), each.played, each.won));
    let kind = if query.league.is_some() { "" } else { "The season " };
    let title = format!("{kind}{} in {game}{}", league.season, of_bots(query.bots.is_some()));
    let if_empty = "Nobody has played one of its events.";
    let table = table(&league, &title, ranking_heading("POINTS"), rows.collect(), if_empty)?;
    Ok(Table { leagues: league.leagues, ..table })
}

async fn records(client: &Client, game: &str, bots: bool) -> Result<Table, Error> {
    let all = if bots { client.bot_records(game).await? } else { client.records(game).await? };
    let width =
        all.records.iter().map(|record| record.board.chars().count()).fold(14, usize::max).min(40);
    let columns = |board: &str, rank: &str, name: &str, score: &str, replay: &str| {
        format!("{}  {rank:>2}  {}  {}  {replay}", fit(board, width), fit(name, 14), fit(score, 9))
    };
    let row = |record: &Record| {
        let score = match record.unit.as_str() {
            "ms" => stopwatch(record.score),
            unit => format!("{} {unit}", record.score),
        };
        let (rank, replay) = (record.rank.to_string(), record.match_id.to_string());
        let row = columns(&record.board, &rank, &record.name, &score, &replay);
        (row, RowTarget::Match(record.match_id))
    };
    let (heading, rows) =
        (columns("BOARD", "#", "NAME", "BEST", "REPLAY"), all.records.iter().map(row).collect());
    table(
        &all,
        &format!("Records in {game}{}", of_bots(bots)),
        heading,
        rows,
        "None has been set yet.",
    )
}

/// Describes the rating change and the season points that a match gave a player.
pub(crate) fn rating_change(result: &Played) -> String {
    let rating = result.rating.zip(result.change);
    let rating = rating.map(|(rating, change)| format!("rating {rating} ({change:+})"));
    let points =
        result.points.map(|points| format!("{points} point{}", if points == 1 { "" } else { "s" }));
    Vec::from_iter(rating.into_iter().chain(points)).join(", ")
}

async fn history(client: &Client, name: Option<String>) -> Result<Table, Error> {
    let history =
        client.history(&HistoryQuery::builder().maybe_name(name).limit(ROWS_MAX).build()).await?;
    let columns = |when: &str, game: &str, result: &str, gain: &str| {
        format!("{when:>12}  {}  {result:16}  {gain}", fit(game, 14))
    };
    let row = |result: &Played| {
        let verdict = match result.place {
            _ if result.quit => "quit".into(),
            _ if result.won => "won".into(),
            Some(1) => "no win".into(),
            Some(place) => format!("{} of {}", ordinal(place), result.seats),
            None => "played".into(),
        };
        let game = result.event.as_ref().unwrap_or(&result.game);
        let row =
            columns(&text::time_since(result.ended_ms), game, &verdict, &rating_change(result));
        (row, result.match_id.map_or(RowTarget::None, RowTarget::Match))
    };
    let ratings = history.ratings.iter().map(|each| format!(" · {} in {}", each.rating, each.game));
    let title = history.name.clone()
        + if history.bot { " (a bot)" } else { "" }
        + &String::from_iter(ratings);
    let rows = history.results.iter().map(row).collect();
    let heading = columns("ENDED", "GAME", "RESULT", "");
    table(&history, &title, heading, rows, "No match has been played to its end.")
}

async fn online(client: &Client) -> Result<Table, Error> {
    let online = client.online().await?;
    let row = |each: &Present| {
        let place = if each.in_match { "in a match" } else { "in the lobby" };
        (format!("{}  {place}", fit(&each.name, 32)), RowTarget::Player(each.name.clone()))
    };
    let rows = online.players.iter().map(row).collect();
    table(&online, &format!("{} online", online.count), format!("{:32}  WHERE", "NAME"), rows, "")
}

async fn muted(client: &Client) -> Result<Table, Error> {
    let mutes = client.mutes().await?;
    let rows =
        mutes.players.iter().map(|each| (printable(&each.name), RowTarget::Muted(each.clone())));
    table(&mutes, "Those whom you have muted", "NAME".into(), rows.collect(), "Nobody.")
}
