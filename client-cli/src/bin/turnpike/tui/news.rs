//! Tells the player of their other matches, in a line over whichever screen is open.

use std::{collections::HashSet, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, LocalBoxStream},
};
use ratatui::{Frame, style::Stylize};
use tokio::time::Instant;
use turnpike::{
    Client, Newsfeed,
    protocol::{
        MatchId,
        world::{News, NewsKind},
    },
};

use super::{Destination, widgets};
use crate::text::fit;

const RETRY_AFTER: Duration = Duration::from_secs(2);
/// A turn may be played elsewhere meanwhile, so its line does not stay. The lobby lists what waits.
const TURN_SHOWN_FOR: Duration = Duration::from_secs(20);
const SHOWN_FOR: Duration = Duration::from_secs(120);

/// The account's news, across restarts of the server. The screens report when it is down.
pub(super) fn follow(client: Client) -> LocalBoxStream<'static, News> {
    let next = move |mut feed: Option<Newsfeed>| {
        let client = client.clone();
        async move {
            let mut position = None;
            loop {
                if let Some(open) = &mut feed {
                    match open.next().await {
                        Ok(news) => return Some((news, feed)),
                        Err(_) => position = open.position(),
                    }
                }
                feed = client.news(position.clone()).await.ok();
                if feed.is_none() {
                    tokio::time::sleep(RETRY_AFTER).await;
                }
            }
        }
    };
    stream::unfold(None, next).boxed_local()
}

#[derive(Default)]
pub(super) struct NewsLine {
    /// With the time until which it is shown.
    shown: Option<(News, Instant)>,
    /// Each new socket repeats every turn that is waiting.
    heard: HashSet<(MatchId, NewsKind, u32)>,
}

impl NewsLine {
    /// `is_known` says that the screen shows it already.
    pub(super) fn hear(&mut self, news: News, is_known: bool) {
        let is_new = self.heard.insert((news.match_id, news.kind, news.turn));
        let is_turn = news.kind == NewsKind::Turn;
        let hides_more = is_turn && self.news().is_some_and(|it| it.kind == NewsKind::Started);
        if is_new && !is_known && !hides_more && sentence(&news).is_some() {
            let until = Instant::now() + if is_turn { TURN_SHOWN_FOR } else { SHOWN_FOR };
            self.shown = Some((news, until));
        }
    }

    fn news(&self) -> Option<&News> {
        self.shown.as_ref().filter(|(_, until)| Instant::now() < *until).map(|(news, _)| news)
    }

    pub(super) fn forget(&mut self, id: MatchId) {
        self.shown.take_if(|(news, _)| news.match_id == id);
    }

    /// Returns whether there was a line to hide.
    pub(super) fn dismiss(&mut self) -> bool {
        let was_shown = self.news().is_some();
        self.shown = None;
        was_shown
    }

    pub(super) fn destination(&self) -> Option<Destination> {
        self.news().map(|news| match news.kind {
            NewsKind::Over => Destination::Result(news.match_id),
            NewsKind::Removed => Destination::Watch(news.match_id),
            _ => Destination::Join(news.match_id.to_string()),
        })
    }

    pub(super) fn draw(&self, frame: &mut Frame) {
        if let Some(sentence) = self.news().and_then(sentence) {
            // Over the key bar, which is the one row that no game needs.
            let [.., row] = widgets::rows(frame.area());
            let line = fit(&format!(" {sentence} Ctrl-G go, Ctrl-X hide"), row.width.into());
            frame.render_widget(line.yellow().reversed().bold(), row);
        }
    }
}

fn sentence(News { kind, game, .. }: &News) -> Option<String> {
    Some(match kind {
        NewsKind::Started => format!("Your match of {game} has started."),
        NewsKind::Turn => format!("Your match of {game} waits for you."),
        NewsKind::Over => format!("Your match of {game} is over."),
        NewsKind::Rematch => format!("A rematch of {game} has a seat for you."),
        NewsKind::Removed => format!("You were removed from a match of {game}."),
        _ => return None,
    })
}
