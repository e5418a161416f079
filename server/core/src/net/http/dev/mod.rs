//! The routes of the development mode, which show every secret. An ordinary server has none of them.

mod guard;

use std::sync::Arc;

use axum::{
    Router,
    extract::{Query, State},
    routing::{get, post},
};
use serde::{Deserialize, Serialize};
use turnpike_engine::{Viewer, host::Step};
use turnpike_protocol::{Json, Match, Seat, replay::Submission, socket::Resolved};

pub(crate) use self::guard::DevAccess;
use super::{
    Created, Result, Shared,
    extract::{Body, PathMatch, Sender},
};
use crate::{
    admission::JobOwner,
    lobby::fork,
    matches::{rerun::Rerun, rules},
    model::MatchRow,
    net::Services,
    support::{game_fault, lock, recent_log},
};

pub(super) fn routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/dev/matches/{id}/turns", get(turns))
        .route("/dev/matches/{id}/forks", post(create_fork))
        .route("/dev/matches/{id}/reloads", post(reload))
        .route("/dev/status", get(status))
}

#[derive(Serialize)]
struct Status {
    /// It changes when a script or a screen has.
    generation: u64,
    /// Why some scripts do not load.
    problems: Vec<String>,
    log: Vec<recent_log::Line>,
}

async fn status(State(services): Shared) -> axum::Json<Status> {
    let problems = lock(&services.maintenance.script_problems).clone();
    axum::Json(Status {
        generation: services.games.served().generation,
        problems,
        log: recent_log::lines(),
    })
}

#[derive(Deserialize)]
struct FirstTurn {
    #[serde(default)]
    from: usize,
}

#[derive(Serialize)]
struct Turns {
    scene: Json,
    turns: Vec<Turn>,
}

/// Turn 0 is the start.
#[derive(Serialize)]
struct Turn {
    orders: Vec<Submission>,
    state: Json,
    time_left_ms: Vec<u64>,
    is_over: bool,
    /// One for each seat, and then a spectator's.
    sent: Vec<Sent>,
}

#[derive(Serialize)]
struct Sent {
    view: Json,
    #[serde(flatten)]
    resolved: Resolved,
}

impl Turn {
    fn of(step: &Step) -> Result<Self> {
        let seats = Seat::all(step.position.entrants().len()).map(Some).chain([None]);
        let sent = seats.map(|seat| {
            let view = step.position.view(Viewer::from(seat)).map_err(game_fault)?;
            Ok(Sent { view, resolved: step.record.resolved(seat) })
        });
        let orders = step.record.clone().revealed_line().orders.unwrap_or_default();
        let (time_left_ms, is_over) =
            (step.position.time_left_ms().into(), step.position.outcome().is_some());
        Ok(Self {
            orders,
            time_left_ms,
            is_over,
            state: step.game_state(),
            sent: sent.collect::<Result<_>>()?,
        })
    }
}

async fn rerun(
    services: &Services,
    sender: &Sender,
    row: MatchRow,
    turn: u32,
) -> Result<Vec<Step>> {
    let rules = rules::of_match(&services.store, &services.games, &row).await?;
    let rerun = Rerun::up_to(turn, &services.store, rules, row).await?;
    Ok(services
        .admission
        .rules_pool
        .run(JobOwner::answer(sender.address, None), || rerun.steps())
        .await?)
}

async fn turns(
    State(services): Shared,
    sender: Sender,
    PathMatch(row): PathMatch,
    Query(FirstTurn { from }): Query<FirstTurn>,
) -> Result<axum::Json<Turns>> {
    let last = row.turns_played;
    let steps = rerun(&services, &sender, row, last).await?;
    let turns = steps.iter().skip(from).map(Turn::of).collect::<Result<_>>()?;
    Ok(axum::Json(Turns { scene: steps[0].position.scene().clone(), turns }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fork {
    /// The last turn to keep.
    turn: u32,
}

async fn create_fork(
    State(services): Shared,
    sender: Sender,
    PathMatch(row): PathMatch,
    Body(Fork { turn }): Body<Fork>,
) -> Result<Created<Match>> {
    let steps = rerun(&services, &sender, row.clone(), turn).await?;
    Ok(Created(
        fork::create(&services.lobby, row, steps).await?.describe(&sender.origin, &services.games),
    ))
}

#[derive(Serialize)]
struct Reloaded {
    code: String,
    /// The last that the copy has.
    turn: u32,
    /// Why the copy lacks some of the turns.
    stopped: Option<String>,
}

/// Copies a match by playing its orders under the rules that new matches take.
async fn reload(
    State(services): Shared,
    sender: Sender,
    PathMatch(row): PathMatch,
) -> Result<Created<Reloaded>> {
    let rules = services.games.rules(&row.settings.game)?;
    let rerun = Rerun::up_to(row.turns_played, &services.store, rules, row.clone()).await?;
    let owner = JobOwner::answer(sender.address, None);
    let (steps, stopped) =
        services.admission.rules_pool.run(owner, || rerun.steps_while_open()).await?;
    let copy = fork::create(&services.lobby, row, steps).await?;
    Ok(Created(Reloaded { code: copy.code, turn: copy.turns_played, stopped }))
}
