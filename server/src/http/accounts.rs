use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use axum::{Json, extract::State, http::StatusCode};
use turnpike_protocol::{
    AccountId, Code, Failure,
    http::{Account, Credentials, Login, NewGuest},
};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::{
    Result, Shared,
    extract::{Body, Caller, Sender},
};
use crate::{app::App, limits::PASSWORD_CHARS, random, store::Tx, text::Name};

const GUEST_NAME_TRIES: usize = 20;

type LoggedIn = (StatusCode, Json<Login>);

pub(super) async fn new_guest(
    State(app): Shared,
    sender: Sender,
    Body(request): Body<NewGuest>,
) -> Result<LoggedIn> {
    app.rates.sign_ins.admit(&sender.address)?;
    let chosen = request.name.as_deref().map(Name::new).transpose()?;
    let id = AccountId(Uuid::now_v7());
    let mut tx = app.store.begin().await?;
    if let Some(first) = tx.repeats(&sender.key, &request, id.0).await? {
        // Once it has a password, only that lets anyone in.
        return match tx.account(AccountId(first)).await? {
            Some(guest) if guest.guest => admit(tx, guest.id).await,
            _ => {
                Err(Failure::new(Code::KeyReused, "That guest has registered since. Log in.")
                    .into())
            }
        };
    }
    for _ in 0..GUEST_NAME_TRIES {
        let made_up = Name::new(&format!("Guest {}", random::code()))?;
        match (tx.add_account(id, chosen.as_ref().unwrap_or(&made_up), None).await?, &chosen) {
            (true, _) => return admit(tx, id).await,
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
    app.rates.sign_ins.admit(&sender.address)?;
    let name = Name::new(&request.name)?;
    let hash = hash_password(&app, &request.password).await?;
    let guest = caller.map(|Caller(account)| account).filter(|account| account.guest);
    let id = guest.as_ref().map_or_else(|| AccountId(Uuid::now_v7()), |guest| guest.id);

    let mut tx = app.store.begin().await?;
    // The password stays out of what is remembered, so a repeat has to prove it like any login.
    if tx.repeats(&sender.key, &name.key, id.0).await?.is_some() {
        drop(tx);
        return check_and_admit(&app, &request).await;
    }
    let added = match guest {
        Some(_) => tx.register_guest(id, &name, &hash).await,
        None => tx.add_account(id, &name, Some(&hash)).await,
    };
    match added {
        Ok(true) => admit(tx, id).await,
        Err(error) if !error.is_duplicate() => Err(error.into()),
        _ => Err(name_taken(&name).into()),
    }
}

pub(super) async fn log_in(
    State(app): Shared,
    sender: Sender,
    Body(request): Body<Credentials>,
) -> Result<LoggedIn> {
    app.rates.sign_ins.admit(&sender.address)?;
    check_and_admit(&app, &request).await
}

pub(super) async fn own(Caller(account): Caller) -> Json<Account> {
    Json(account)
}

async fn check_and_admit(app: &App, request: &Credentials) -> Result<LoggedIn> {
    let wrong = || Failure::new(Code::Unauthorized, "The name or the password is wrong.");
    let name = Name::new(&request.name)?;
    let (account, hash) = app.store.registered(&name).await?.ok_or_else(wrong)?;
    let password = normalised(&request.password);
    let check = move || {
        let hash = PasswordHash::new(&hash);
        hash.is_ok_and(|hash| Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
    };
    match app.password_pool.run(check).await {
        true => admit(app.store.begin().await?, account.id).await,
        false => Err(wrong().into()),
    }
}

async fn admit(mut tx: Tx, id: AccountId) -> Result<LoggedIn> {
    let token = tx.issue_token(id).await?;
    let account = tx.account(id).await?.ok_or_else(super::extract::token_needed)?;
    tx.commit().await?;
    Ok((StatusCode::CREATED, Json(Login::builder().token(token).account(account).build())))
}

async fn hash_password(app: &App, typed: &str) -> Result<String> {
    let password = normalised(typed);
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_CHARS.into_inner();
        let why = format!("A password has {least} to {most} characters.");
        return Err(Failure::new(Code::InvalidPassword, why).into());
    }
    let hash =
        move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string());
    let hashed = app.password_pool.run(hash).await;
    Ok(hashed.map_err(|cause| Failure::new(Code::Internal, format!("Hashing failed: {cause}.")))?)
}

/// Keyboards differ in how they encode the same accented letter.
fn normalised(password: &str) -> String {
    password.nfc().collect()
}

fn name_taken(name: &Name) -> Failure {
    Failure::new(Code::NameTaken, format!("The name {} is taken. Choose another.", name.shown))
}
