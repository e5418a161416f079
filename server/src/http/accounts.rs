use axum::{Json, extract::State, http::HeaderMap};
use serde_json::Map;
use turnpike_protocol::{
    AccountId, Code, Failure,
    http::{Account, Credentials, Farewell, Login, NewGuest, NewPassword},
};
use uuid::Uuid;

use super::{
    Created, Result, Shared,
    extract::{Body, Caller, Sender, banned, token},
};
use crate::{
    address::Address,
    app::App,
    hub,
    names::Name,
    passwords,
    pool::Bill,
    random,
    store::{Tx, accounts::Holder, requests::RequestKey},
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
    let chosen = request.name.as_deref().map(Name::chosen).transpose()?;
    let id = AccountId(Uuid::now_v7());
    // A repeat is given the guest's token, so its key has to be as good as a password.
    let key = if sender.is_key_guessable { &RequestKey::NONE } else { &sender.key };
    let address = sign_up_address(&app, &sender);
    let mut tx = app.store.begin().await?;
    if let Some(first) = tx.repeats(key, &request, id.0).await? {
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
        match (
            tx.add_account(id, chosen.as_ref().unwrap_or(&made_up), None, address).await?,
            &chosen,
        ) {
            (true, _) => return admit(tx, id, None).await,
            (false, Some(name)) => return Err(name_taken(name).into()),
            (false, None) => {}
        }
    }
    Err(Failure::new(Code::NameTaken, "No free guest name was found. Choose one.").into())
}

fn sign_up_address(app: &App, sender: &Sender) -> Option<Address> {
    app.quotas.tracked(sender.address).inspect(|&address| app.proxies.note_sign_up(address))
}

pub(super) async fn register(
    State(app): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Body(request): Body<Credentials>,
) -> Result<LoggedIn> {
    app.quotas.sign_ins.admit(&sender.address)?;
    let (name, password) = (Name::chosen(&request.name)?, request.password.clone());
    let hash = hashing(&app, sender.address, move || passwords::hash(&password)).await??;
    let guest = caller.map(|Caller(account)| account).filter(|account| account.guest);
    let id = guest.as_ref().map_or_else(|| AccountId(Uuid::now_v7()), |guest| guest.id);

    let mut tx = app.store.begin().await?;
    // The password stays out of what is remembered, so a repeat has to prove it like any login.
    if tx.repeats(&sender.key, &name.key, id.0).await?.is_some() {
        drop(tx);
        return check_and_admit(&app, sender.address, request, None).await;
    }
    let added = match guest {
        Some(_) => tx.register_guest(id, &name, &hash).await,
        None => tx.add_account(id, &name, Some(&hash), sign_up_address(&app, &sender)).await,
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
    headers: HeaderMap,
    Body(request): Body<Credentials>,
) -> Result<LoggedIn> {
    let token_holder = match token(&headers) {
        Ok(token) => app.store.use_token(token).await?.map(|holder| holder.account.id),
        Err(_) => None,
    };
    check_and_admit(&app, sender.address, request, token_holder).await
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
    // If this fails, each match resigns the seat when it is next loaded.
    app.store.wake_matches_of(account.id).await.ok();
    app.hub.sweep_now();
    Ok(Done::default())
}

/// If this fails, the next sweep does it.
async fn close_sockets(app: &App) {
    hub::spread_notices(app).await;
}

fn wrong_login() -> Failure {
    Failure::new(Code::Unauthorized, "The name or the password is wrong.")
}

/// The account and the hash that the password fits, if it does. A device that has logged in before,
/// or still holds a token, has tries of its own, which no stranger can use up.
async fn try_password(
    app: &App,
    address: Address,
    Credentials { name, password, device, .. }: Credentials,
    token_holder: Option<AccountId>,
) -> Result<Option<(AccountId, String)>> {
    let holder = app.store.holder_of(&Name::new(&name)?).await?;
    let Some(Holder { account, password_hash: Some(hash), is_banned }) = holder else {
        app.quotas.sign_ins.admit(&address)?;
        return Ok(None);
    };
    let is_known = token_holder == Some(account.id)
        || device.is_some_and(|shown| passwords::is_device_secret(&shown, &hash));
    let check = move || passwords::is_right(&password, &hash).then_some(hash);
    let fitting = if is_known {
        let _waiting = app.quotas.passwords_of_known_devices.hold(address)?;
        app.quotas.guesses_of_known_devices.admit(&account.id)?;
        app.password_pool.run(Bill::answer(address, Some(account.id.0)), check).await
    } else {
        app.quotas.sign_ins.admit(&address)?;
        app.quotas.guesses.admit(&(account.id, address))?;
        app.quotas.guesses_from_anywhere.admit(&account.id)?;
        hashing(app, address, check).await?
    };
    match fitting {
        Some(_) if is_banned => Err(banned(Code::Forbidden).into()),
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
    let credentials = Credentials::builder().name(&account.name).password(password).build();
    let fitting = try_password(app, address, credentials, Some(account.id)).await?;
    Ok(fitting
        .ok_or_else(|| Failure::new(Code::Forbidden, "That is not your present password."))?
        .1)
}

async fn check_and_admit(
    app: &App,
    address: Address,
    request: Credentials,
    token_holder: Option<AccountId>,
) -> Result<LoggedIn> {
    let fitting = try_password(app, address, request, token_holder).await?;
    let (id, hash) = fitting.ok_or_else(wrong_login)?;
    admit(app.store.begin().await?, id, Some(&hash)).await
}

async fn admit(mut tx: Tx, id: AccountId, password_hash: Option<&str>) -> Result<LoggedIn> {
    let token = tx.issue_token(id, password_hash).await?.ok_or_else(wrong_login)?;
    let account = tx.account(id).await?.ok_or_else(wrong_login)?;
    tx.commit().await?;
    Ok(Created(Login { token, account, device: password_hash.map(passwords::device_secret) }))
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
    Failure::new(
        Code::NameTaken,
        format!("The name {} is taken, or looks like one that is. Choose another.", name.shown),
    )
}
