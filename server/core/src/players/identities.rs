//! Finds or makes the account of an outside identity. Its name never selects an account.

use turnpike_protocol::{AccountId, Code, Failure, http::Login, logins::Signups};
use uuid::Uuid;

use super::signups;
use crate::{
    model::{Address, Name, names, outside_logins::Identity},
    store::{Store, Tx, tables::accounts::SignUp},
    support::{EDIT_TRIES, contended, limits::NAME_CHARS_MAX, random},
};

const NUMBERED_NAMES: usize = 10;

/// How an identity that has no account gets one.
pub(crate) struct Newcomer<'a> {
    /// This guest becomes the account, and so needs no invitation.
    pub(crate) guest: Option<AccountId>,
    pub(crate) signups: Signups,
    pub(crate) invitation: Option<&'a str>,
    pub(crate) address: Option<Address>,
    pub(crate) is_bot: bool,
}

/// Returns a login, and the transaction that has yet to store it.
pub(crate) async fn log_in(
    store: &Store,
    identity: &Identity,
    newcomer: &Newcomer<'_>,
) -> Result<(Tx, Login), Failure> {
    for _ in 0..EDIT_TRIES {
        let known = store.account_of(&identity.issuer, &identity.subject).await?;
        let id = known.or(newcomer.guest).unwrap_or_else(|| AccountId(Uuid::now_v7()));
        let mut tx = store.begin().await?;
        // Either fails only if another request has just made or deleted the account.
        let is_theirs = match known {
            Some(_) => tx.lock_account(id).await?,
            None => tx.add_identity(identity, id).await?,
        };
        if !is_theirs {
            continue;
        } else if known.is_none() {
            match newcomer.guest {
                Some(_) => convert_guest(&mut tx, id, identity).await?,
                None => sign_up(&mut tx, id, identity, newcomer).await?,
            }
            tx.mark_as_outside(id).await?;
        }
        let stored = tx.account(id).await?.ok_or_else(contended)?;
        stored.check_not_banned(Code::Forbidden)?;
        let token = tx.issue_token(id, None).await?.ok_or_else(contended)?;
        return Ok((tx, Login { token, account: stored.account, device: None }));
    }
    Err(contended())
}

/// A guest keeps a name that they chose.
async fn convert_guest(tx: &mut Tx, id: AccountId, identity: &Identity) -> Result<(), Failure> {
    let own = tx.read_active_account(id).await?;
    if !own.account.guest {
        return Err(Failure::new(
            Code::Forbidden,
            "That guest has registered since. Log in again.",
        ));
    }
    // Someone else may have played as this guest, in a shared browser.
    tx.revoke_all_tokens(id).await?;
    let takes_a_name = names::is_made_up(&own.account.name) && own.check_may_rename().is_ok();
    for name in candidates(identity).into_iter().filter(|_| takes_a_name) {
        if tx.rename(id, &name).await? {
            break;
        }
    }
    Ok(())
}

async fn sign_up(
    tx: &mut Tx,
    id: AccountId,
    identity: &Identity,
    newcomer: &Newcomer<'_>,
) -> Result<(), Failure> {
    let invitation = signups::allow(newcomer.signups, tx, newcomer.invitation).await?;
    let new = SignUp { id, password_hash: None, address: newcomer.address, invitation };
    for name in candidates(identity) {
        if tx.add_account(&new, &name).await? {
            return Ok(tx.set_bot(id, newcomer.is_bot).await?);
        }
    }
    Err(contended())
}

/// The identity's names that pass the rules, and then the first of them with numbers, in case they are taken.
fn candidates(identity: &Identity) -> Vec<Name> {
    let mut names =
        Vec::from_iter(identity.names.iter().filter_map(|name| Name::chosen(name).ok()));
    let stem = names.first().map_or("Player", |name| &name.shown);
    let stem = String::from_iter(stem.chars().take(NAME_CHARS_MAX - " 1000".len()));
    let mut dice = random::dice();
    let numbered = (0..NUMBERED_NAMES).map(|_| format!("{stem} {}", 1000 + dice.below(9000)));
    names.extend(
        numbered
            .chain([format!("Player {}", random::code())])
            .filter_map(|name| Name::chosen(&name).ok()),
    );
    names
}
