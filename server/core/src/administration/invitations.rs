//! Making and revoking invitations.

use turnpike_protocol::{Code, Failure};
use uuid::Uuid;

use super::{Result, end_ms};
use crate::{
    model::{
        Actor,
        host_api::{Invitation, NewInvitation},
        text,
    },
    players::signups::invitation_code,
    store::{RequestKey, Store},
    support::{
        limits::{DAY_MS, INVITATION_USES, within},
        random,
    },
};

fn unknown() -> Failure {
    Failure::new(Code::NotFound, "There is no such invitation.")
}

pub(crate) async fn create(
    store: &Store,
    actor: &Actor,
    request: &NewInvitation,
    origin: &str,
    key: &RequestKey,
) -> Result<Invitation> {
    let uses = within("uses", request.uses.unwrap_or(1), INVITATION_USES)?;
    let expires_ms = end_ms(request.duration_ms.unwrap_or(7 * DAY_MS))?;
    let (id, code, note) =
        (Uuid::now_v7(), random::secret_code(), text::note("A note", request.note.as_deref())?);
    let mut tx = store.begin().await?;
    if let Some(first) = tx.claim_key(key, request, id).await? {
        return tx.invitation(first, origin).await?.ok_or_else(unknown);
    }
    tx.add_invitation(id, &code, note.as_deref(), uses, expires_ms).await?;
    let invitation = tx.invitation(id, origin).await?.ok_or_else(unknown)?;
    tx.commit_audited(actor, "invite", None, &format!("{code} for {uses}")).await?;
    Ok(invitation)
}

/// The accounts that it has made stay.
pub(crate) async fn revoke(store: &Store, actor: &Actor, typed: &str) -> Result<()> {
    let (code, mut tx) = (invitation_code(typed), store.begin().await?);
    if !tx.delete_invitation(&code).await? {
        return Err(unknown());
    }
    Ok(tx.commit_audited(actor, "revoke", None, &code).await?)
}
