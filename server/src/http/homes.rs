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
    clock::now_ms,
    homes,
    room::{failed, refused},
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
    Caller(account): Caller,
    game: NamedGame,
) -> Result<axum::Json<Json>> {
    let rules = with_homes(game)?;
    Ok(axum::Json(homes::open(&app, account.id, rules).await?.look().map_err(failed)?))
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
    let mut tx = app.store.begin().await?;
    let mut stay = homes::lock(&mut tx, account.id, rules).await?;
    if tx.repeats(&sender.key, &deed, account.id.0).await?.is_none() {
        stay = stay.act(&deed).map_err(|error| refused(Code::InvalidDeed, error))?;
        tx.save_home(account.id, rules, stay.stored()).await?;
        tx.commit().await?;
    }
    Ok(axum::Json(stay.look().map_err(failed)?))
}

pub(super) async fn characters(
    State(app): Shared,
    Caller(account): Caller,
) -> Result<axum::Json<Characters>> {
    let mut characters = Vec::new();
    for rules in app.games.iter().filter(|rules| rules.has_homes()) {
        let Some(stored) = app.store.home(account.id, rules.name()).await? else { continue };
        let roster = rules.visit(stored, now_ms()).and_then(|stay| stay.roster());
        characters.extend(roster.map_err(failed)?.into_iter().map(|resident| {
            Character::builder()
                .id(resident.id)
                .name(resident.name)
                .game(rules.name().to_owned())
                .matches_played(resident.matches_played)
                .matches_won(resident.matches_won)
                .maybe_in_match(resident.in_match)
                .build()
        }));
    }
    Ok(axum::Json(Characters::builder().characters(characters).build()))
}
