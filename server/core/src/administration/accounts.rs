//! What only the host does to accounts.

use turnpike_protocol::{
    AccountId, Code, Failure, Json,
    http::{Login, Role},
    logins::Signups,
};
use uuid::Uuid;

use super::{Result, check_is_another, lock_target};
use crate::{
    model::{
        Actor, Name,
        host_api::{IssuedPassword, NewSession},
        outside_logins::{HOST_ISSUER, Identity},
    },
    players::{
        accounts::name_taken,
        identities::{self, Newcomer},
        passwords,
    },
    store::{Store, tables::accounts::SignUp},
    support::{contended, limits::NOTE_CHARS_MAX, random},
};

/// The host vouches for the user, so `--signups` does not apply.
pub(crate) async fn mint_session(
    store: &Store,
    actor: &Actor,
    request: NewSession,
) -> Result<Login> {
    let NewSession { external_id, name, bot } = request;
    if !(1..=NOTE_CHARS_MAX).contains(&external_id.chars().count())
        || external_id.contains(char::is_control)
    {
        let why = format!("external_id: must be one line of 1 to {NOTE_CHARS_MAX} characters");
        return Err(Failure::new(Code::BadRequest, why));
    }
    name.as_deref().map(Name::chosen).transpose()?;
    let identity =
        Identity { issuer: HOST_ISSUER.into(), subject: external_id, names: Vec::from_iter(name) };
    let newcomer = Newcomer {
        guest: None,
        signups: Signups::Open,
        invitation: None,
        address: None,
        is_bot: bot,
    };
    let (tx, login) = identities::log_in(store, &identity, &newcomer).await?;
    tx.commit_audited(actor, "session", Some(login.account.id), "").await?;
    Ok(login)
}

/// A password, and its hash.
async fn new_password() -> Result<(String, String)> {
    let password = random::secret_code();
    let hashing =
        tokio::task::spawn_blocking(|| passwords::hash(&password).map(|hash| (password, hash)));
    hashing.await.map_err(|_| contended())?
}

pub(crate) async fn add(store: &Store, actor: &Actor, name: &str) -> Result<IssuedPassword> {
    let (name, id, (password, hash)) =
        (Name::chosen(name)?, AccountId(Uuid::now_v7()), new_password().await?);
    let mut tx = store.begin().await?;
    if !tx
        .add_account(
            &SignUp { id, password_hash: Some(&hash), address: None, invitation: None },
            &name,
        )
        .await?
    {
        return Err(name_taken(&name));
    }
    let account = tx.read_active_account(id).await?.account;
    tx.commit_audited(actor, "add-account", Some(id), "").await?;
    Ok(IssuedPassword { account, password })
}

pub(crate) async fn delete(store: &Store, actor: &Actor, id: AccountId) -> Result<()> {
    check_is_another(actor, id)?;
    let (mut tx, _) = lock_target(store, actor, id).await?;
    tx.delete_account(id).await?;
    tx.commit_audited(actor, "delete-account", Some(id), "").await?;
    Ok(store.wake_matches_of(id).await?)
}

pub(crate) async fn reset_password(
    store: &Store,
    actor: &Actor,
    id: AccountId,
) -> Result<IssuedPassword> {
    let (password, hash) = new_password().await?;
    let (mut tx, target) = lock_target(store, actor, id).await?;
    let Some(old_hash) = target.password_hash else {
        let kind = if target.account.guest { "is a guest" } else { "logs in elsewhere" };
        return Err(Failure::new(
            Code::BadRequest,
            format!("{} {kind}, and has no password", target.account.name),
        ));
    };
    tx.change_password(id, &old_hash, &hash).await?;
    tx.commit_audited(actor, "reset-password", Some(id), "").await?;
    Ok(IssuedPassword { account: target.account, password })
}

pub(crate) async fn log_out(store: &Store, actor: &Actor, id: AccountId) -> Result<()> {
    let (mut tx, target) = lock_target(store, actor, id).await?;
    if target.account.guest {
        let why = format!("{} is a guest, and could never log in again.", target.account.name);
        return Err(Failure::new(Code::BadRequest, why));
    }
    tx.revoke_all_tokens(id).await?;
    Ok(tx.commit_audited(actor, "log-out", Some(id), "").await?)
}

pub(crate) async fn reset_rating(
    store: &Store,
    actor: &Actor,
    id: AccountId,
    game: Option<&str>,
) -> Result<()> {
    let game = game.map(|game| game.replace(char::is_control, "").to_lowercase());
    let (mut tx, target) = lock_target(store, actor, id).await?;
    if !tx.reset_rating(id, game.as_deref()).await? {
        let of_game = game.map(|game| format!(" in {game}")).unwrap_or_default();
        return Err(Failure::new(
            Code::NotFound,
            format!("{} has no rating{of_game}", target.account.name),
        ));
    }
    Ok(tx.commit_audited(actor, "reset-rating", Some(id), &game.unwrap_or_default()).await?)
}

pub(crate) async fn set_role(
    store: &Store,
    actor: &Actor,
    id: AccountId,
    role: Role,
) -> Result<()> {
    check_is_another(actor, id)?;
    let (mut tx, target) = lock_target(store, actor, id).await?;
    if target.account.guest && role != Role::Player {
        let why = format!("{} is a guest, and has to register first.", target.account.name);
        return Err(Failure::new(Code::BadRequest, why));
    }
    tx.set_role(id, role).await?;
    Ok(tx.commit_audited(actor, "role", Some(id), Json::of(&role).text().trim_matches('"')).await?)
}

pub(crate) async fn set_bot(
    store: &Store,
    actor: &Actor,
    id: AccountId,
    is_bot: bool,
) -> Result<()> {
    let (mut tx, _) = lock_target(store, actor, id).await?;
    tx.set_bot(id, is_bot).await?;
    Ok(tx
        .commit_audited(actor, if is_bot { "mark-bot" } else { "unmark-bot" }, Some(id), "")
        .await?)
}
