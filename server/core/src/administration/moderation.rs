//! Bans, silences, names, chat and reports.

use turnpike_protocol::{AccountId, Code, Failure};
use uuid::Uuid;

use super::{Result, check_is_another, end_ms, lock_target, only_a_host_changes};
use crate::{
    model::{
        Actor, Name,
        host_api::{NewSanction, Sanction},
        text,
    },
    players::accounts::set_name,
    store::Store,
    support::{
        limits::{HOUR_MS, NAME_LOCK_MS},
        now_ms,
    },
};

fn sanction(actor: &Actor, request: &NewSanction, usual_ms: Option<u64>) -> Result<Sanction> {
    let until_ms = request.duration_ms.or(usual_ms).map(end_ms).transpose()?;
    let reason = text::note("A reason", request.reason.as_deref())?;
    Ok(Sanction { reason, until_ms, by_host: actor.is_host() })
}

fn check_may_change(actor: &Actor, what: &str, present: Option<&Sanction>) -> Result<()> {
    match present.is_some_and(|it| it.by_host) && !actor.is_host() {
        true => Err(only_a_host_changes(what)),
        false => Ok(()),
    }
}

/// The player could come back with the invitation that they signed up with, so this also revokes it, and
/// gives its code.
pub(crate) async fn ban(
    store: &Store,
    actor: &Actor,
    id: AccountId,
    request: &NewSanction,
) -> Result<(Sanction, Option<String>)> {
    check_is_another(actor, id)?;
    let ban = sanction(actor, request, None)?;
    let (mut tx, target) = lock_target(store, actor, id).await?;
    check_may_change(actor, "ban", target.ban.as_ref())?;
    tx.set_ban(id, Some(&ban)).await?;
    let revoked = tx.delete_invitation_of(id).await?;
    if let Some(code) = &revoked {
        tx.audit(actor, "revoke", Some(id), code).await?;
    }
    tx.commit_audited(actor, "ban", Some(id), &detail(Some(&ban))).await?;
    store.wake_matches_of(id).await?;
    Ok((ban, revoked))
}

pub(crate) async fn unban(store: &Store, actor: &Actor, id: AccountId) -> Result<()> {
    let (mut tx, target) = lock_target(store, actor, id).await?;
    check_may_change(actor, "ban", target.ban.as_ref())?;
    tx.set_ban(id, None).await?;
    Ok(tx.commit_audited(actor, "unban", Some(id), "").await?)
}

/// With no request, it lifts the silence.
pub(crate) async fn set_silence(
    store: &Store,
    actor: &Actor,
    id: AccountId,
    request: Option<&NewSanction>,
) -> Result<Option<Sanction>> {
    let silence = request.map(|request| sanction(actor, request, Some(HOUR_MS))).transpose()?;
    let (mut tx, target) = lock_target(store, actor, id).await?;
    check_may_change(actor, "silence", target.silence.as_ref())?;
    tx.set_silence(id, silence.as_ref()).await?;
    let action = if silence.is_some() { "silence" } else { "unsilence" };
    tx.commit_audited(actor, action, Some(id), &detail(silence.as_ref())).await?;
    Ok(silence)
}

fn detail(sanction: Option<&Sanction>) -> String {
    sanction.map(|it| it.in_words().trim_start_matches(['.', ' ']).into()).unwrap_or_default()
}

pub(crate) async fn rename(store: &Store, actor: &Actor, id: AccountId, name: &str) -> Result<()> {
    let name = Name::chosen(name)?;
    let (mut tx, target) = lock_target(store, actor, id).await?;
    set_name(&mut tx, id, &name).await?;
    tx.lock_name(id, now_ms() + NAME_LOCK_MS).await?;
    let detail = format!("from {} to {}", target.account.name, name.shown);
    Ok(tx.commit_audited(actor, "rename", Some(id), &detail).await?)
}

pub(crate) async fn delete_line(store: &Store, actor: &Actor, id: Uuid) -> Result<()> {
    let line = store.chat_line(id).await?;
    let line = line.ok_or_else(|| Failure::new(Code::NotFound, "That line is gone already."))?;
    let (mut tx, _) = lock_target(store, actor, line.speaker).await?;
    tx.delete_line(&line).await?;
    Ok(tx.commit_audited(actor, "delete-line", Some(line.speaker), &line.text).await?)
}

/// Closes everyone's reports of the same line or name.
pub(crate) async fn close_report(store: &Store, actor: &Actor, id: Uuid) -> Result<()> {
    let report = store.report(id).await?;
    let report =
        report.ok_or_else(|| Failure::new(Code::NotFound, "That report is closed already."))?;
    let (mut tx, _) = lock_target(store, actor, report.player.account).await?;
    tx.delete_reports_like(&report).await?;
    Ok(tx.commit_audited(actor, "close-report", Some(report.player.account), &report.text).await?)
}
