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
    tables::Topic,
    text::{self, printable},
    tui::{self, Place},
};

impl Runner {
    pub(super) async fn queue(&self, game: String) -> anyhow::Result<()> {
        self.require_screen()?;
        let session = self.session(&self.server).await?;
        if !self.json {
            return self.show(Place::queue(session, game).await?).await;
        }
        session.client.join_queue(&game, &Join::default()).await?;
        let id = loop {
            tokio::time::sleep(tui::QUEUE_POLL_EVERY).await;
            match session.client.queued(&game).await {
                Ok(Queued { match_id: Some(id), .. }) => break id,
                // If they were refused a seat, joining again says why.
                Ok(Queued { queued: false, .. }) => {
                    session.client.join_queue(&game, &Join::default()).await?;
                }
                // The place outlives a restart.
                Err(error) if error.code().is_some_and(|code| code != Code::Unavailable) => {
                    return Err(error.into());
                }
                _ => {}
            }
        };
        self.visit(session.visit(&id.to_string(), Intent::Join).await?).await
    }

    /// With no screen, it takes the seat and ends, as the start may be days away.
    pub(super) async fn enter(&self, event: &str) -> anyhow::Result<()> {
        let visit = self.session(&self.server).await?.enter(event).await?;
        if !self.json && has_terminal() {
            return self.visit(visit).await;
        }
        visit.take_seat().await?;
        let info = visit.session.client.find(&visit.info.code).await?;
        let left = text::time_until(info.event.as_ref().map_or(0, |event| event.starts_ms));
        self.print(
            &info,
            [printable(&format!(
                "You have a seat. It starts in {left}: turnpike join {}",
                info.link
            ))],
        )
    }

    pub(super) async fn sheet(&self, topic: Topic) -> anyhow::Result<()> {
        let sheet = topic.fetch(&self.session(&self.server).await?.client).await?;
        self.print(&sheet.json, sheet.lines())
    }

    pub(super) async fn chat(&self, text: &str) -> anyhow::Result<()> {
        let client = self.session(&self.server).await?.client;
        let log = match text {
            "" => client.chat(None, &ChatQuery::default()).await?,
            text => client.say(text).await?,
        };
        let lines = log.lines.iter().map(|said| {
            printable(&format!(
                "{:>11}  {}: {}",
                text::time_since(said.sent_ms),
                said.name,
                said.text
            ))
        });
        self.print(
            &log,
            lines.chain(log.lines.is_empty().then(|| "Nothing has been said yet.".into())),
        )
    }

    pub(super) async fn mute(&self, name: Option<String>) -> anyhow::Result<()> {
        if let Some(name) = name {
            self.session(&self.server).await?.client.mute(&name).await?;
        }
        self.sheet(Topic::Muted).await
    }

    pub(super) async fn unmute(&self, name: &str) -> anyhow::Result<()> {
        let client = self.session(&self.server).await?.client;
        let mut muted = client.mutes().await?.players.into_iter();
        let player = muted.find(|each| each.name.to_lowercase() == name.trim().to_lowercase());
        client
            .unmute(
                player.with_context(|| format!("You have muted nobody called {name:?}"))?.account,
            )
            .await?;
        self.sheet(Topic::Muted).await
    }
}
