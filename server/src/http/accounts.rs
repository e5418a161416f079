use axum::{Json, extract::State, http::HeaderMap};
use serde_json::Map;
use turnpike_protocol::{
    AccountId, Code, Failure,
    http::{Account, Credentials, Farewell, Login, NewGuest, NewPassword},
};
use uuid::Uuid;

use super::{
    Created, Result, Shared,
    extract::{Body, Caller, Sender, token},
};
use crate::{
    address::Address,
    app::App,
    hub, passwords,
    pool::Bill,
    random,
    store::{Tx, accounts::Holder},
    text::Name,
};

const GUEST_NAME_TRIES: usize = 20;

type LoggedIn = Created<Login>;
type Done = Json<Map<String, serde_json::Value>>;

pub(super) async fn new_guest(
    State(app): Shared,
    sender: Sender,
    Body(request): Body<NewGuest>,
) -> Result<LoggedIn> {
    app.quotas.sign_ins.admit(&sender.address)?;
    let chosen = request.name.as_deref().map(Name::new).transpose()?;
    let id = AccountId(Uuid::now_v7());
    let mut tx = app.store.begin().await?;
    if let Some(first) = tx.repeats(&sender.key, &request, id.0).await? {
        // Once it has a password, only that lets anyone in.
        return match tx.account(AccountId(first)).await? {
            Some(guest) if guest.guest => admit(tx, guest.id, None).await,
            _ => {
                Err(Failure::new(Code::KeyReused, "That guest has registered since. Log in.")
                    .into())
            }
        };
    }
    for _ in 0..GUEST_NAME_TRIES {
        let made_up = Name::new(&format!("Guest {}", random::code()))?;
        match (tx.add_account(id, chosen.as_ref().unwrap_or(&made_up), None).await?, &chosen) {
            (true, _) => return admit(tx, id, None).await,
            (false, Some(name)) => return Err(name_taken(name).into()),
            (false, None) => {}
        }
    }
    Err(Failure::new(Code::NameTaken, "No free guest name was found. Choose one.").into())
}

pub(super) async fn register(
    State(app): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Body(request): Body<Credentials>,
) -> Result<LoggedIn> {
    app.quotas.sign_ins.admit(&sender.address)?;
    let (name, password) = (Name::new(&request.name)?, request.password.clone());
    let hash = hashing(&app, sender.address, move || passwords::hash(&password)).await??;
    let guest = caller.map(|Caller(account)| account).filter(|account| account.guest);
    let id = guest.as_ref().map_or_else(|| AccountId(Uuid::now_v7()), |guest| guest.id);

    let mut tx = app.store.begin().await?;
    // The password stays out of what is remembered, so a repeat has to prove it like any login.
    if tx.repeats(&sender.key, &name.key, id.0).await?.is_some() {
        drop(tx);
        return check_and_admit(&app, sender.address, request).await;
    }
    let added = match guest {
        Some(_) => tx.register_guest(id, &name, &hash).await,
        None => tx.add_account(id, &name, Some(&hash)).await,
    };
    match added {
        Ok(true) => admit(tx, id, Some(&hash)).await,
        Err(error) if !error.is_duplicate() => Err(error.into()),
        _ => Err(name_taken(&name).into()),
    }
}

pub(super) async fn log_in(
    State(app): Shared,
    sender: Sender,
    Body(request): Body<Credentials>,
) -> Result<LoggedIn> {
    app.quotas.sign_ins.admit(&sender.address)?;
    check_and_admit(&app, sender.address, request).await
}

pub(super) async fn log_out(
    State(app): Shared,
    Caller(account): Caller,
    headers: HeaderMap,
) -> Result<Done> {
    let mut tx = app.store.begin().await?;
    tx.revoke_token(account.id, token(&headers)?).await?;
    tx.commit().await?;
    close_sockets(&app).await;
    Ok(Done::default())
}

pub(super) async fn own(Caller(account): Caller) -> Json<Account> {
    Json(account)
}

pub(super) async fn change_password(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(NewPassword { password, new_password, .. }): Body<NewPassword>,
) -> Result<LoggedIn> {
    if account.guest {
        return Err(
            Failure::new(Code::Forbidden, "A guest has no password. Register instead.").into()
        );
    }
    let old_hash = confirm(&app, sender.address, &account, password).await?;
    let new_hash = hashing(&app, sender.address, move || passwords::hash(&new_password)).await??;
    let mut tx = app.store.begin().await?;
    tx.change_password(account.id, &old_hash, &new_hash).await?;
    let logged_in = admit(tx, account.id, Some(&new_hash)).await;
    close_sockets(&app).await;
    logged_in
}

pub(super) async fn delete(
    State(app): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<Farewell>,
) -> Result<Done> {
    if !account.guest {
        confirm(&app, sender.address, &account, request.password.unwrap_or_default()).await?;
    }
    let mut tx = app.store.begin().await?;
    tx.delete_account(account.id).await?;
    tx.commit().await?;
    close_sockets(&app).await;
    Ok(Done::default())
}

/// If this fails, the next sweep does it.
async fn close_sockets(app: &App) {
    hub::spread_notices(app).await;
}

fn wrong_login() -> Failure {
    Failure::new(Code::Unauthorized, "The name or the password is wrong.")
}

/// The account and the hash that the password fits, if it does.
async fn try_password(
    app: &App,
    address: Address,
    name: &str,
    password: String,
) -> Result<Option<(AccountId, String)>> {
    let holder = app.store.holder_of(&Name::new(name)?).await?;
    let Some(Holder { account, password_hash: Some(hash), is_banned }) = holder else {
        return Ok(None);
    };
    app.quotas.guesses.admit(&(account.id, address))?;
    app.quotas.guesses_from_anywhere.admit(&account.id)?;
    match hashing(app, address, move || passwords::is_right(&password, &hash).then_some(hash))
        .await?
    {
        Some(_) if is_banned => {
            Err(Failure::new(Code::Forbidden, "The host has banned this account.").into())
        }
        fitting => Ok(fitting.map(|hash| (account.id, hash))),
    }
}

/// A stolen token alone cannot take an account, or destroy it. Gives the password's hash.
async fn confirm(
    app: &App,
    address: Address,
    account: &Account,
    password: String,
) -> Result<String> {
    let fitting = try_password(app, address, &account.name, password).await?;
    Ok(fitting
        .ok_or_else(|| Failure::new(Code::Forbidden, "That is not your present password."))?
        .1)
}

async fn check_and_admit(app: &App, address: Address, request: Credentials) -> Result<LoggedIn> {
    let fitting = try_password(app, address, &request.name, request.password).await?;
    let (id, hash) = fitting.ok_or_else(wrong_login)?;
    admit(app.store.begin().await?, id, Some(&hash)).await
}

async fn admit(mut tx: Tx, id: AccountId, password_hash: Option<&str>) -> Result<LoggedIn> {
    let token = tx.issue_token(id, password_hash).await?.ok_or_else(wrong_login)?;
    let account = tx.account(id).await?.ok_or_else(wrong_login)?;
    tx.commit().await?;
    Ok(Created(Login::builder().token(token).account(account).build()))
}

async fn hashing<T: Send + 'static>(
    app: &App,
    address: Address,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let _waiting = app.quotas.passwords_waiting.hold(address)?;
    Ok(app.password_pool.run(Bill::answer(address, None), job).await)
}

fn name_taken(name: &Name) -> Failure {
    Failure::new(Code::NameTaken, format!("The name {} is taken. Choose another.", name.shown))
}
