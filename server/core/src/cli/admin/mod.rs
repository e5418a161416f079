//! The host's commands. They work on the database, whether or not its server is running.

mod command;
mod files;
mod lists;

use std::io::Write;

use anyhow::{Context, Result};
use futures_util::future::OptionFuture;
use turnpike_protocol::{Json, http::Account};

pub(crate) use self::command::Command;
use super::Flags;
use crate::{
    administration::{accounts, invitations, matches, moderation, operations},
    model::{
        Actor, GameRegistry, MatchRow, Name,
        host_api::{Drain, NewAnnouncement, NewInvitation, Sanction},
    },
    players::sanctions::time_until,
    store::{Purpose, RequestKey, Store},
};

const ACTOR: &Actor = &Actor::Command;

#[tokio::main]
pub(crate) async fn run(games: &GameRegistry, flags: &Flags, command: Command) -> Result<()> {
    let purpose =
        if let Command::Backup { .. } = command { Purpose::Backup } else { Purpose::Command };
    let store = Store::open(&flags.database_url, purpose).await?;
    let output = carry_out(&store, games, flags.public_url.as_deref(), command).await;
    store.close().await;
    // The reader may close the pipe early, as `head` does.
    writeln!(std::io::stdout(), "{}", output?).ok();
    Ok(())
}

/// Returns what to print.
async fn carry_out(
    store: &Store,
    games: &GameRegistry,
    origin: Option<&str>,
    command: Command,
) -> Result<String> {
    // Carries out an action on the named account, and then gives the text.
    macro_rules! on_account {
        ($name:expr, $action:path $(, $argument:expr)* => $text:expr) => {{
            let account = account_called(store, &$name).await?;
            let result = $action(store, ACTOR, account.id $(, $argument)*).await?;
            format!("{} {}", account.name, $text(result))
        }};
    }
    Ok(match command {
        Command::Status => lists::status(store).await?,
        Command::Matches => lists::unfinished_matches(store).await?,
        Command::Invitations => lists::invitations(store).await?,
        Command::Accounts { search, only } => {
            lists::accounts(store, search.as_deref(), only).await?
        }
        Command::Reports => lists::reports(store).await?,
        Command::Webhooks => lists::webhooks(store).await?,
        Command::Servers => lists::servers(store).await?,
        Command::Chat { target } => {
            let row = OptionFuture::from(target.as_deref().map(|it| match_called(store, it))).await;
            lists::chat(store, row.transpose()?.map(|row| row.id)).await?
        }
        Command::Audit { name } => {
            let account =
                OptionFuture::from(name.as_deref().map(|it| account_called(store, it))).await;
            lists::audit_log(store, account.transpose()?.map(|account| account.id)).await?
        }
        Command::Export { target, file } => {
            files::export(games, store, match_called(store, &target).await?, &file).await?
        }
        Command::Backup { file } => files::back_up(store, &file).await?,

        Command::End { target } => {
            let row = match_called(store, &target).await?;
            matches::end(store, ACTOR, &row).await?;
            format!("Ended {}.", row.code)
        }
        Command::Remove { target, name } => {
            let (row, account) =
                (match_called(store, &target).await?, account_called(store, &name).await?);
            matches::remove(store, ACTOR, &row, account.id).await?;
            format!("{} is removed from {}.", account.name, row.code)
        }
        Command::Invite { uses, duration_ms, note } => {
            let advice = "\nPut the server's address in the link, or set TURNPIKE_PUBLIC_URL to have it filled in.";
            let (origin, advice) = origin.map_or(("YOUR-ADDRESS", advice), |origin| (origin, ""));
            let request = NewInvitation { uses, duration_ms, note };
            let made =
                invitations::create(store, ACTOR, &request, origin, &RequestKey::NONE).await?;
            let (code, uses, time) = (made.code, made.uses, time_until(made.expires_ms));
            format!(
                "The invitation {code} lets in {uses}, for {time}. Send its code, or its link:\n{}{advice}",
                made.link
            )
        }
        Command::Revoke { code } => {
            invitations::revoke(store, ACTOR, &code).await.map(|()| "Revoked.")?.into()
        }

        Command::AddAccount { name } => {
            let issued = accounts::add(store, ACTOR, &name).await?;
            format!("The password of {} is {}", issued.account.name, issued.password)
        }
        Command::ResetPassword { name } => {
            let issued =
                accounts::reset_password(store, ACTOR, account_called(store, &name).await?.id)
                    .await?;
            format!("The password of {} is now {}", issued.account.login_name(), issued.password)
        }
        Command::DeleteAccount { name } => {
            on_account!(name, accounts::delete => |()| "is deleted.")
        }
        Command::Role { name, role } => {
            on_account!(name, accounts::set_role, role => |()| format!("is a {}.", Json::of(&role).text().trim_matches('"')))
        }
        Command::MarkBot { name } => {
            on_account!(name, accounts::set_bot, true => |()| "is marked as a bot.")
        }
        Command::UnmarkBot { name } => {
            on_account!(name, accounts::set_bot, false => |()| "is marked as a person.")
        }
        Command::LogOut { name } => {
            on_account!(name, accounts::log_out => |()| "is logged out everywhere.")
        }
        Command::ResetRating { name, game } => {
            let of_game = game
                .as_ref()
                .map(|game| format!(" in {}", game.to_lowercase()))
                .unwrap_or_default();
            on_account!(name, accounts::reset_rating, game.as_deref() => |()| format!("starts afresh{of_game}."))
        }
        Command::Ban(args) => {
            on_account!(args.name, moderation::ban, &args.request() => describe_ban)
        }
        Command::Unban { name } => {
            on_account!(name, moderation::unban => |()| "may play again.")
        }
        Command::Silence(args) => {
            on_account!(args.name, moderation::set_silence, Some(&args.request()) => describe_silence)
        }
        Command::Unsilence { name } => {
            on_account!(name, moderation::set_silence, None => |_| "may chat again.")
        }
        Command::Rename { name, new_name } => {
            on_account!(name, moderation::rename, &new_name => |()| "has the new name.")
        }
        Command::DeleteLine { line } => {
            moderation::delete_line(store, ACTOR, line).await.map(|()| "Deleted.")?.into()
        }
        Command::CloseReport { report } => {
            moderation::close_report(store, ACTOR, report).await.map(|()| "Closed.")?.into()
        }

        Command::Announce { text, duration_ms } => {
            operations::announce(
                store,
                ACTOR,
                Some(&NewAnnouncement { text: text.join(" "), duration_ms }),
            )
            .await?;
            "Every screen shows it within a few seconds.".into()
        }
        Command::Unannounce => {
            operations::announce(store, ACTOR, None).await.map(|()| "Withdrawn.")?.into()
        }
        Command::RetryWebhooks => {
            operations::retry_webhooks(store, ACTOR).await.map(|()| "They are due now.")?.into()
        }
        Command::Drain { server, message } => drain(store, Drain { server, message }, true).await?,
        Command::Undrain { server } => drain(store, Drain { server, message: None }, false).await?,
    })
}

fn describe_ban((ban, revoked): (Sanction, Option<String>)) -> String {
    let revoked = revoked.map(|code| {
        format!(
            "\nThey signed up with the invitation {code}, so it is revoked. `invite` makes another."
        )
    });
    format!("is banned{}{}", ban.in_words(), revoked.unwrap_or_default())
}

fn describe_silence(silence: Option<Sanction>) -> String {
    format!("is silenced{}", silence.map(|it| it.in_words()).unwrap_or_default())
}

async fn drain(store: &Store, request: Drain, is_on: bool) -> Result<String> {
    let who = request.server.clone().unwrap_or("Every server that is running".into());
    operations::set_draining(store, ACTOR, request, is_on).await?;
    let verb = if is_on { "stops taking" } else { "takes" };
    Ok(format!("{who} {verb} new matches within two seconds."))
}

async fn match_called(store: &Store, target: &str) -> Result<MatchRow> {
    let unknown = || format!("there is no match {target:?}");
    let id = store.match_called(target).await?.with_context(unknown)?;
    store.match_by_id(id).await?.with_context(unknown)
}

async fn account_called(store: &Store, name: &str) -> Result<Account> {
    let found = store.account_by_name(&Name::new(name)?).await?;
    Ok(found.with_context(|| format!("nobody is called {name:?}"))?.account)
}
