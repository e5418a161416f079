//! What the host and moderators do, for both the routes under `/host` and the commands. The caller has
//! checked the actor's role. An action needs only the store, and is stored together with its audit entry.

pub(crate) mod accounts;
pub(crate) mod homes;
pub(crate) mod invitations;
pub(crate) mod matches;
pub(crate) mod moderation;
pub(crate) mod operations;

use turnpike_protocol::{AccountId, Code, Failure, http::Role};

use crate::{
    model::Actor,
    players::grants::no_such_account,
    store::{Store, Tx, tables::accounts::StoredAccount},
    support::{
        limits::{DURATION_MS, within},
        now_ms,
    },
};

type Result<T> = std::result::Result<T, Failure>;

/// Locks an account in a new transaction, unless the actor may not act on it.
async fn lock_target(store: &Store, actor: &Actor, id: AccountId) -> Result<(Tx, StoredAccount)> {
    let mut tx = store.begin().await?;
    tx.lock_account(id).await?;
    let target = tx.account(id).await?.ok_or_else(no_such_account)?;
    check_may_act_on(actor, target.account.role)?;
    Ok((tx, target))
}

/// Not on another moderator either, or two could lift each other's sanctions.
fn check_may_act_on(actor: &Actor, target: Role) -> Result<()> {
    if !actor.is_host() && target != Role::Player {
        return Err(Failure::new(
            Code::Forbidden,
            "A moderator cannot act on a host or a moderator.",
        ));
    }
    Ok(())
}

fn only_a_host_changes(what: &str) -> Failure {
    Failure::new(Code::Forbidden, format!("That {what} is a host's, so only a host can change it."))
}

/// Keeps a host from locking themselves out of the console.
fn check_is_another(actor: &Actor, id: AccountId) -> Result<()> {
    match actor.account().is_some_and(|own| own.id == id) {
        true => Err(Failure::new(Code::Forbidden, "You cannot do that to your own account.")),
        false => Ok(()),
    }
}

fn end_ms(duration_ms: u64) -> Result<u64> {
    Ok(now_ms() + within("duration_ms", duration_ms, DURATION_MS)?)
}
