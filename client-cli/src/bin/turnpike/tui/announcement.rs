//! The host's announcement, over whichever screen is open.

use std::time::Duration;

use futures_util::{
    StreamExt,
    stream::{self, LocalBoxStream},
};
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::Line,
    widgets::{Clear, Paragraph, Wrap},
};
use turnpike::{
    Client,
    protocol::world::{Announced, HostAnnouncement},
};
use uuid::Uuid;

use super::widgets;
use crate::text::{now_ms, printable};

const POLL_EVERY: Duration = Duration::from_secs(5);

/// For the screens that have no match's socket. They report a server that is down by themselves.
pub(super) fn follow(client: Client) -> LocalBoxStream<'static, Announced> {
    let ask = move |wait| {
        let client = client.clone();
        async move {
            tokio::time::sleep(wait).await;
            Some((client.announcement().await.ok(), POLL_EVERY))
        }
    };
    stream::unfold(Duration::ZERO, ask).filter_map(std::future::ready).boxed_local()
}

#[derive(Default)]
pub(super) struct AnnouncementBar {
    latest: Option<HostAnnouncement>,
    dismissed: Option<Uuid>,
}

impl AnnouncementBar {
    pub(super) fn set(&mut self, announced: Announced) {
        self.latest = announced.announcement;
    }

    pub(super) fn dismiss(&mut self) {
        self.dismissed = self.latest.as_ref().map(|it| it.id);
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        let shown = self
            .latest
            .as_ref()
            .filter(|it| Some(it.id) != self.dismissed && now_ms() < it.until_ms);
        let Some(shown) = shown else { return };
        let line = Line::from(vec![
            " From the host: ".bold(),
            printable(&shown.text).into(),
            " (Ctrl-X hides this)".into(),
        ]);
        let paragraph = Paragraph::new(line).wrap(Wrap { trim: false }).cyan().reversed();
        // Under the title, which has the turn's deadline.
        let [_, body, ..] = widgets::rows(frame.area());
        let area =
            Rect { height: body.height.min(paragraph.line_count(body.width) as u16), ..body };
        frame.render_widget(Clear, area);
        frame.render_widget(paragraph, area);
    }
}
