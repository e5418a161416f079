//! What an account keeps between matches.

use axum::extract::State;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Code, Failure, Json,
    http::{Character, Characters},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, NamedGame, Sender},
};
use crate::{
    homes::{self, Home},
    pool::Bill,
    room::failed,
};

fn with_homes(NamedGame(rules): NamedGame) -> Result<Rules> {
    match rules.has_homes() {
        true => Ok(rules),
        false => {
            Err(Failure::new(Code::NotFound, format!("{} has no homes.", rules.name())).into())
        }
    }
}

pub(super) async fn look(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    game: NamedGame,
) -> Result<axum::Json<Json>> {
    let bill = Bill::answer(sender.address, Some(account.id.0));
    Ok(axum::Json(homes::look(&app, bill, account.id, with_homes(game)?).await?))
}

pub(super) async fn act(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    game: NamedGame,
    Body(deed): Body<Json>,
) -> Result<axum::Json<Json>> {
    let rules = with_homes(game)?;
    app.quotas.deeds.admit(Some(account.id), sender.address)?;
    let bill = Bill::answer(sender.address, Some(account.id.0));
    Ok(axum::Json(homes::act(&app, bill, account.id, rules, deed, &sender.key).await?))
}

pub(super) async fn characters(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
) -> Result<axum::Json<Characters>> {
    let mut characters = Vec::new();
    for rules in app.games.iter().filter(|rules| rules.has_homes()) {
        let home = Home::read(&app.store, account.id, *rules).await?;
        if !home.is_founded() {
            continue;
        }
        let bill = Bill::answer(sender.address, Some(account.id.0));
        let roster = app.rules_pool.run(bill, || home.visit()?.0.roster()).await;
        characters.extend(roster.map_err(failed)?.into_iter().map(|resident| Character {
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
