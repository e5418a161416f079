//! What an account keeps between matches, and what all accounts share.

use axum::extract::State;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Code, Failure, Json,
    http::{Character, Characters},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, PathGame, Sender},
};
use crate::{
    admission::JobOwner,
    players::{
        homes::{self, Home},
        worlds,
    },
    support::game_fault,
};

pub(super) fn with_homes(PathGame(rules): PathGame) -> Result<Rules> {
    if !rules.has_homes() {
        return Err(Failure::new(Code::NotFound, format!("{} has no homes.", rules.name())).into());
    }
    Ok(rules)
}

pub(super) async fn look(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    game: PathGame,
) -> Result<axum::Json<Json>> {
    let owner = JobOwner::answer(sender.address, Some(account.id.0));
    Ok(axum::Json(homes::look(&services.players, owner, account.id, with_homes(game)?).await?))
}

pub(super) async fn act(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    game: PathGame,
    Body(deed): Body<Json>,
) -> Result<axum::Json<Json>> {
    let rules = with_homes(game)?;
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let owner = JobOwner::answer(sender.address, Some(account.id.0));
    let look = homes::act(&services.players, owner, account.id, rules, deed, &sender.key).await?;
    Ok(axum::Json(look))
}

pub(super) async fn view_world(
    State(services): Shared,
    sender: Sender,
    PathGame(rules): PathGame,
) -> Result<axum::Json<Json>> {
    if !rules.has_a_shared_world() {
        let why = format!("{} has no shared world.", rules.name());
        return Err(Failure::new(Code::NotFound, why).into());
    }
    let owner = JobOwner::answer(sender.address, None);
    Ok(axum::Json(worlds::view(&services.players, owner, rules).await?))
}

pub(super) async fn characters(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
) -> Result<axum::Json<Characters>> {
    let mut characters = Vec::new();
    for rules in services.games.served().all.iter().filter(|rules| rules.has_homes()) {
        let home = Home::read(&services.store, account.id, *rules).await?;
        if !home.is_founded() {
            continue;
        }
        let owner = JobOwner::answer(sender.address, Some(account.id.0));
        let roster = services.admission.rules_pool.run(owner, || home.open()?.0.roster()).await;
        characters.extend(roster.map_err(game_fault)?.into_iter().map(|resident| Character {
            id: resident.id,
            name: resident.name,
            game: rules.name().to_owned(),
            matches_played: resident.matches_played,
            matches_won: resident.matches_won,
            in_match: resident.in_match,
        }));
    }
    Ok(axum::Json(Characters { characters }))
}
