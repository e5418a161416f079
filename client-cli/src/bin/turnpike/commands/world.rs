//! The commands for meeting other players.

use anyhow::Context;
use turnpike::protocol::{
    Code,
    http::Join,
    world::{ChatQuery, Queued},
};

use super::{Runner, has_terminal};
use crate::{
    session::Intent,
    tables::TableKind,
    text::{self, printable},
    tui::{self, NextScreen},
};

impl Runner {
    pub(super) async fn queue(&self, game: String) -> anyhow::Result<()> {
        self.require_screen()?;
        let session = self.session().await?;
        if !self.json {
            return self.show(NextScreen::queue(session, game, false).await?).await;
        }
        session.client.join_queue(&game, &Join::default()).await?;
        let id = loop {
            tokio::time::sleep(tui::QUEUE_POLL_EVERY).await;
            match session.client.queued(&game).await {
                Ok(Queued { match_id: Some(id), .. }) => break id,
                // The player may have been refused a seat. Joining again returns the reason.
                Ok(Queued { queued: false, .. }) => {
                    session.client.join_queue(&game, &Join::default()).await?;
                }
                // A place in the queue survives a server restart, so only other errors are fatal.
                Err(error) if error.code().is_some_and(|code| code != Code::Unavailable) => {
                    return Err(error.into());
                }
                _ => {}
            }
        };
        self.open_match(session.find(&id.to_string(), Intent::Join).await?).await
    }

    /// Without a screen, this takes the seat and exits, as the start may be days away.
    pub(super) async fn enter(&self, event: &str) -> anyhow::Result<()> {
        let handle = self.session().await?.enter(event).await?;
        if !self.json && has_terminal() {
            return self.open_match(handle).await;
        }
        handle.take_seat().await?;
        let info = handle.session.client.find(&handle.info.code).await?;
        let left = text::time_until(info.event.as_ref().map_or(0, |event| event.starts_ms));
        let message = format!("You have a seat. It starts in {left}: turnpike join {}", info.link);
        self.print(&info, [printable(&message)])
    }

    pub(super) async fn print_table(&self, table_kind: TableKind) -> anyhow::Result<()> {
        let table = table_kind.fetch(&self.session().await?.client).await?;
        self.print(&table.json, table.lines())
    }

    pub(super) async fn chat(&self, text: &str) -> anyhow::Result<()> {
        let client = self.session().await?.client;
        let log = match text {
            "" => client.chat(None, &ChatQuery::default()).await?,
            text => client.say(text).await?,
        };
        let lines = log.lines.iter().map(|message| {
            let when = text::time_since(message.sent_ms);
            printable(&format!(
                "{when:>11}  {}{}: {}",
                text::role_mark(message.role),
                message.name,
                message.text
            ))
        });
        let if_empty = log.lines.is_empty().then(|| "Nothing has been said yet.".into());
        self.print(&log, lines.chain(if_empty))
    }

    pub(super) async fn mute(&self, name: Option<String>) -> anyhow::Result<()> {
        if let Some(name) = name {
            self.session().await?.client.mute(&name).await?;
        }
        self.print_table(TableKind::Muted).await
    }

    pub(super) async fn report(&self, name: &str, reason: &str) -> anyhow::Result<()> {
        let client = self.session().await?.client;
        let lines = client.chat(None, &ChatQuery::builder().limit(200).build()).await?.lines;
        let report = tui::report_of(name, reason, lines.iter().rev());
        client.report(&report).await?;
        self.print(&report, [tui::REPORTED.into()])
    }

    pub(super) async fn unmute(&self, name: &str) -> anyhow::Result<()> {
        let client = self.session().await?.client;
        let mut muted = client.mutes().await?.players.into_iter();
        let player = muted.find(|each| each.name.to_lowercase() == name.trim().to_lowercase());
        let player = player.with_context(|| format!("You have muted nobody called {name:?}"))?;
        client.unmute(player.account).await?;
        self.print_table(TableKind::Muted).await
    }
}
