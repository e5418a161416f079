use axum::{Json, extract::State, http::HeaderMap};
use turnpike_protocol::http::{
    Account, Credentials, Farewell, Login, NewGuest, NewName, NewPassword,
};

use super::{
    Created, Done, Result, Shared,
    extract::{Body, Caller, Sender, token},
};
use crate::{net::Services, players::accounts, store::RequestKey};

pub(super) async fn new_guest(
    State(services): Shared,
    sender: Sender,
    Body(request): Body<NewGuest>,
) -> Result<Created<Login>> {
    let key = if sender.is_key_guessable { &RequestKey::NONE } else { &sender.key };
    let login = accounts::new_guest(&services.players, sender.address, &request, key).await?;
    note_sign_up(&services, &sender);
    Ok(Created(login))
}

fn note_sign_up(services: &Services, sender: &Sender) {
    if let Some(address) = services.admission.limits.tracked(sender.address) {
        services.proxies.note_sign_up(address);
    }
}

pub(super) async fn register(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Body(request): Body<Credentials>,
) -> Result<Created<Login>> {
    let guest = caller.and_then(|Caller(account)| account.guest.then_some(account.id));
    let login =
        accounts::register(&services.players, sender.address, guest, request, &sender.key).await?;
    if guest.is_none() {
        note_sign_up(&services, &sender);
    }
    Ok(Created(login))
}

pub(super) async fn log_in(
    State(services): Shared,
    sender: Sender,
    headers: HeaderMap,
    Body(request): Body<Credentials>,
) -> Result<Created<Login>> {
    let token_holder = match token(&headers) {
        Ok(token) => services.store.account_by_token(token).await?.map(|found| found.account.id),
        Err(_) => None,
    };
    Ok(Created(accounts::log_in(&services.players, sender.address, request, token_holder).await?))
}

pub(super) async fn log_out(
    State(services): Shared,
    Caller(account): Caller,
    headers: HeaderMap,
) -> Result<Done> {
    let mut tx = services.store.begin().await?;
    tx.revoke_token(account.id, token(&headers)?).await?;
    tx.commit().await?;
    services.maintenance.apply_notices_everywhere().await;
    Ok(Done::default())
}

pub(super) async fn own(Caller(account): Caller) -> Json<Account> {
    Json(account)
}

pub(super) async fn rename(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<NewName>,
) -> Result<Json<Account>> {
    Ok(Json(accounts::rename(&services.players, sender.address, account.id, &request.name).await?))
}

pub(super) async fn mark_as_a_bot(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
) -> Result<Json<Account>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    Ok(Json(accounts::mark_as_a_bot(&services.players, account.id).await?))
}

pub(super) async fn change_password(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<NewPassword>,
) -> Result<Created<Login>> {
    let login =
        accounts::change_password(&services.players, sender.address, &account, request).await?;
    services.maintenance.apply_notices_everywhere().await;
    Ok(Created(login))
}

pub(super) async fn delete(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<Farewell>,
) -> Result<Done> {
    accounts::delete(&services.players, sender.address, &account, request.password).await?;
    services.maintenance.apply_notices_everywhere().await;
    services.maintenance.sweep_now();
    Ok(Done::default())
}
