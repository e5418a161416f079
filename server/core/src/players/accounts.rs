//! Signing up, logging in, and changing or deleting an account.

use turnpike_protocol::{
    AccountId, Code, Failure,
    http::{Account, Credentials, Login, NewGuest, NewPassword},
};
use uuid::Uuid;

use super::{Players, passwords, signups};
use crate::{
    admission::{Admission, JobOwner},
    model::{Address, Name, names},
    store::{
        RequestKey, Tx,
        tables::{
            accounts::{SignUp, StoredAccount},
            notices::Notice,
        },
    },
};

const GUEST_NAME_TRIES: usize = 20;

type Result<T> = std::result::Result<T, Failure>;

/// A repeat with the same `key` is given the guest's token, so the key must be as good as a password.
pub(crate) async fn new_guest(
    players: &Players,
    address: Address,
    request: &NewGuest,
    key: &RequestKey,
) -> Result<Login> {
    players.admission.limits.sign_ins.check(&address)?;
    let chosen = request.name.as_deref().map(Name::chosen).transpose()?;
    let (id, address) = (AccountId(Uuid::now_v7()), players.admission.limits.tracked(address));
    let mut tx = players.store.begin().await?;
    if let Some(first) = tx.claim_key(key, request, id.0).await? {
        // Once the account has a password, only that lets anyone in.
        return match tx.account(AccountId(first)).await?.map(|stored| stored.account) {
            Some(guest) if guest.guest => commit_with_token(tx, guest.id, None).await,
            _ => Err(Failure::new(Code::KeyReused, "That guest has registered since. Log in.")),
        };
    }
    let invitation =
        signups::allow(players.signups, &mut tx, request.invitation.as_deref()).await?;
    let new = SignUp { id, password_hash: None, address, invitation };
    for _ in 0..GUEST_NAME_TRIES {
        let made_up = Name::new(&names::of_a_guest())?;
        if tx.add_account(&new, chosen.as_ref().unwrap_or(&made_up)).await? {
            return commit_with_token(tx, id, None).await;
        } else if let Some(name) = &chosen {
            return Err(name_taken(name));
        }
    }
    Err(Failure::new(Code::NameTaken, "No free guest name was found. Choose one."))
}

/// Makes an account, or gives a guest's account a name and a password. A guest has signed up already.
pub(crate) async fn register(
    players: &Players,
    address: Address,
    guest: Option<AccountId>,
    request: Credentials,
    key: &RequestKey,
) -> Result<Login> {
    players.admission.limits.sign_ins.check(&address)?;
    let (name, password) = (Name::chosen(&request.name)?, request.password.clone());
    let hash = hashing(players, address, move || passwords::hash(&password)).await??;
    let id = guest.unwrap_or_else(|| AccountId(Uuid::now_v7()));

    let mut tx = players.store.begin().await?;
    // The password is not stored with the key, so a repeated request has to log in.
    if tx.claim_key(key, &name.key, id.0).await?.is_some() {
        drop(tx);
        return log_in(players, address, request, None).await;
    }
    if guest.is_some() {
        let own = tx.read_active_account(id).await?;
        if !own.account.guest {
            return Err(Failure::new(Code::Forbidden, "That guest has registered since. Log in."));
        } else if own.account.name != name.shown {
            own.check_may_rename()?;
        }
        set_name(&mut tx, id, &name).await?;
        tx.add_password(id, &hash).await?;
    } else {
        let invitation =
            signups::allow(players.signups, &mut tx, request.invitation.as_deref()).await?;
        let address = players.admission.limits.tracked(address);
        if !tx
            .add_account(&SignUp { id, password_hash: Some(&hash), address, invitation }, &name)
            .await?
        {
            return Err(name_taken(&name));
        }
    }
    commit_with_token(tx, id, Some(&hash)).await
}

/// The login stays as it is.
pub(crate) async fn rename(
    players: &Players,
    address: Address,
    id: AccountId,
    name: &str,
) -> Result<Account> {
    players.admission.limits.sign_ins.check(&address)?;
    let (name, mut tx) = (Name::chosen(name)?, players.store.begin().await?);
    tx.read_active_account(id).await?.check_may_rename()?;
    set_name(&mut tx, id, &name).await?;
    tx.add_notice(Notice::Revoked(id)).await?;
    commit_and_read(tx, id).await
}

pub(crate) async fn set_name(tx: &mut Tx, id: AccountId, name: &Name) -> Result<()> {
    match tx.rename(id, name).await {
        Ok(true) => Ok(()),
        Err(error) if !error.is_duplicate() => Err(error.into()),
        _ => Err(name_taken(name)),
    }
}

/// Only the host can undo it, or a player could move between the tables at will.
pub(crate) async fn mark_as_a_bot(players: &Players, id: AccountId) -> Result<Account> {
    let mut tx = players.store.begin().await?;
    // It would void the match for the rival, who may be winning.
    if !tx.read_active_account(id).await?.account.bot && tx.is_in_a_rated_match(id).await? {
        return Err(Failure::new(Code::Forbidden, "Finish your rated matches first."));
    }
    tx.set_bot(id, true).await?;
    commit_and_read(tx, id).await
}

async fn commit_and_read(mut tx: Tx, id: AccountId) -> Result<Account> {
    let account = tx.read_active_account(id).await?.account;
    Ok(tx.commit().await.map(|()| account)?)
}

/// Revokes every token of the account, and gives a new one.
pub(crate) async fn change_password(
    players: &Players,
    address: Address,
    account: &Account,
    NewPassword { password, new_password, .. }: NewPassword,
) -> Result<Login> {
    if account.guest {
        return Err(Failure::new(Code::Forbidden, "A guest has no password. Register instead."));
    } else if account.outside {
        return Err(Failure::new(
            Code::Forbidden,
            "This account logs in elsewhere, and has no password.",
        ));
    }
    let old_hash = confirm_password(players, address, account, password).await?;
    let new_hash = hashing(players, address, move || passwords::hash(&new_password)).await??;
    let mut tx = players.store.begin().await?;
    tx.change_password(account.id, &old_hash, &new_hash).await?;
    commit_with_token(tx, account.id, Some(&new_hash)).await
}

pub(crate) async fn delete(
    players: &Players,
    address: Address,
    account: &Account,
    password: Option<String>,
) -> Result<()> {
    if account.outside {
        let details = players.store.account_details(account.id).await?;
        if details.is_some_and(|details| details.external_id.is_some()) {
            let why = "This account belongs to the host's own system. Ask the host to delete it.";
            return Err(Failure::new(Code::Forbidden, why));
        }
    } else if !account.guest {
        confirm_password(players, address, account, password.unwrap_or_default()).await?;
    }
    let mut tx = players.store.begin().await?;
    // Otherwise they could sign up again, and chat at once.
    tx.read_active_account(account.id).await?.check_not_silenced().map_err(|why| {
        Failure::new(
            why.code,
            format!("Only the host can delete this account now. {}", why.message),
        )
    })?;
    tx.delete_account(account.id).await?;
    tx.commit().await?;
    // If this fails, each match resigns the seat when it is next loaded.
    players.store.wake_matches_of(account.id).await.ok();
    Ok(())
}

fn wrong_login() -> Failure {
    Failure::new(Code::Unauthorized, "The name or the password is wrong.")
}

/// Returns the account and its hash if the password is right. A device that has logged in before,
/// or holds a token, has its own rate limit, which strangers cannot use up.
async fn try_password(
    players: &Players,
    address: Address,
    Credentials { name, password, device, .. }: Credentials,
    token_holder: Option<AccountId>,
) -> Result<Option<(AccountId, String)>> {
    let Admission { limits, password_pool, .. } = &*players.admission;
    let holder = players.store.account_by_login(&Name::new(&name)?).await?;
    let Some(holder @ StoredAccount { account, password_hash: Some(hash), .. }) = &holder else {
        limits.sign_ins.check(&address)?;
        return Ok(None);
    };
    let hash = hash.clone();
    let is_known = token_holder == Some(account.id)
        || device.is_some_and(|shown| passwords::is_device_secret(&shown, &hash));
    let check = move || passwords::is_right(&password, &hash).then_some(hash);
    let fitting = if is_known {
        let _waiting = limits.passwords_of_known_devices.acquire(address)?;
        limits.guesses_of_known_devices.check(&account.id)?;
        password_pool.run(JobOwner::answer(address, Some(account.id.0)), check).await
    } else {
        limits.sign_ins.check(&address)?;
        limits.guesses.check(&(account.id, address))?;
        limits.guesses_from_anywhere.check(&account.id)?;
        hashing(players, address, check).await?
    };
    let Some(hash) = fitting else { return Ok(None) };
    holder.check_not_banned(Code::Forbidden).map(|()| Some((account.id, hash)))
}

/// Ensures that a stolen token alone cannot take over or delete an account. Returns the hash.
async fn confirm_password(
    players: &Players,
    address: Address,
    account: &Account,
    password: String,
) -> Result<String> {
    let credentials = Credentials::builder().name(account.login_name()).password(password).build();
    let fitting = try_password(players, address, credentials, Some(account.id)).await?;
    let wrong = || Failure::new(Code::Forbidden, "That is not your present password.");
    fitting.map(|(_, hash)| hash).ok_or_else(wrong)
}

pub(crate) async fn log_in(
    players: &Players,
    address: Address,
    request: Credentials,
    token_holder: Option<AccountId>,
) -> Result<Login> {
    let fitting = try_password(players, address, request, token_holder).await?;
    let (id, hash) = fitting.ok_or_else(wrong_login)?;
    commit_with_token(players.store.begin().await?, id, Some(&hash)).await
}

pub(super) async fn commit_with_token(
    mut tx: Tx,
    id: AccountId,
    hash: Option<&str>,
) -> Result<Login> {
    let token = tx.issue_token(id, hash).await?.ok_or_else(wrong_login)?;
    let account = tx.account(id).await?.ok_or_else(wrong_login)?.account;
    tx.commit().await?;
    Ok(Login { token, account, device: hash.map(passwords::device_secret) })
}

async fn hashing<T: Send + 'static>(
    players: &Players,
    address: Address,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let _waiting = players.admission.limits.passwords_waiting.acquire(address)?;
    Ok(players.admission.password_pool.run(JobOwner::answer(address, None), job).await)
}

pub(crate) fn name_taken(name: &Name) -> Failure {
    let why =
        format!("The name {} is taken, or looks like one that is. Choose another.", name.shown);
    Failure::new(Code::NameTaken, why)
}
