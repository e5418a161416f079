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
    admission::JobOwner, lobby::fork, matches::rerun::Rerun, model::MatchRow, net::Services,
    support::game_fault,
};

pub(super) fn routes() -> Router<Arc<Services>> {
    Router::new()
        .route("/dev/matches/{id}/turns", get(turns))
        .route("/dev/matches/{id}/forks", post(create_fork))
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
    let rules = services.games.rules(&row.settings.game)?;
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
