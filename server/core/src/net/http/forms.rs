//! What a client needs to fill in the form for a new match.

use axum::extract::State;
use serde_json::Value;
use turnpike_protocol::{
    Code, Failure, Json,
    form::{Form, FormChoices, TomlFile},
};

use super::{
    Result, Shared,
    extract::{Body, Caller, PathGame, Sender},
};
use crate::{admission::JobOwner, lobby::form};

pub(super) async fn narrow(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    PathGame(rules): PathGame,
    Body(chosen): Body<FormChoices>,
) -> Result<axum::Json<Form>> {
    let account = caller.map(|Caller(account)| account.id);
    // Each answer takes several setups, which cost most on a player's own track or level.
    let (limits, has_a_file) =
        (&services.admission.limits, chosen.options.values().any(Value::is_object));
    let rate = if has_a_file { &limits.new_matches } else { &limits.questions };
    rate.check(account, sender.address)?;
    Ok(axum::Json(form::narrow(&services.lobby, sender.address, account, rules, chosen).await?))
}

pub(super) async fn read_toml(
    State(services): Shared,
    sender: Sender,
    Body(file): Body<TomlFile>,
) -> Result<axum::Json<Json>> {
    services.admission.limits.deeds.check(None, sender.address)?;
    let (pool, owner) = (&services.admission.rules_pool, JobOwner::answer(sender.address, None));
    let content = pool.run(owner, move || Json::from_toml(file.text.as_bytes())).await;
    Ok(axum::Json(content.map_err(|cause| Failure::new(Code::BadRequest, cause.to_string()))?))
}
