//! `turnpike wait`: prints news of the player's matches, each item once.

use std::{collections::VecDeque, time::Duration};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use turnpike::{
    Error,
    protocol::{
        Code, MatchId,
        world::{News, NewsKind},
    },
};

use super::Runner;
use crate::{
    logins::{self, Logins},
    text::printable,
};

const RETRY_AFTER: Duration = Duration::from_secs(1);
const PRINTED_MAX: usize = 5000;

/// Saved between runs to drop duplicates: feeds may repeat items, and always list waiting turns.
#[derive(Default, Serialize, Deserialize)]
struct NewsState {
    position: Option<String>,
    #[serde(rename = "told")]
    printed: VecDeque<(MatchId, NewsKind, u32)>,
}

impl NewsState {
    fn is_new(&mut self, News { match_id, kind, turn, .. }: &News) -> bool {
        let is_new = !self.printed.contains(&(*match_id, *kind, *turn));
        self.printed.retain(|(id, earlier, _)| (id, earlier) != (match_id, kind));
        self.printed.truncate(PRINTED_MAX);
        self.printed.push_front((*match_id, *kind, *turn));
        is_new
    }
}

fn sentence(News { kind, game, link, turn, .. }: &News) -> Option<String> {
    Some(printable(&match kind {
        NewsKind::Started => format!("Your match of {game} has started: {link}"),
        NewsKind::Turn => format!("Turn {turn} of {game} is waiting for you: {link}"),
        NewsKind::Over => format!("Your match of {game} is over: {link}"),
        NewsKind::Rematch => format!("A rematch of {game} has a seat for you: {link}"),
        NewsKind::Removed => format!("The creator of a match of {game} has removed you: {link}"),
        _ => return None,
    }))
}

impl Runner {
    pub(super) async fn wait(&self, follows: bool) -> anyhow::Result<()> {
        let session = self.session().await?;
        let path = Logins::for_server(session.client.server())?.news_file(&session.account);
        // An unreadable file at worst repeats some news.
        let mut state: NewsState = logins::read_or_default(&path);
        loop {
            match session.client.news(state.position.clone()).await {
                Ok(mut feed) => {
                    while let Ok(news) = feed.next().await {
                        state.position = feed.position();
                        let Some(sentence) = sentence(&news).filter(|_| state.is_new(&news)) else {
                            continue;
                        };
                        self.print(&news, [sentence])?;
                        logins::write(&path, &state)
                            .with_context(|| format!("Cannot write {}", path.display()))?;
                        if !follows {
                            return Ok(());
                        }
                    }
                    state.position = feed.position();
                }
                Err(Error::Refused(failure))
                    if !matches!(failure.code, Code::Unavailable | Code::RateLimited) =>
                {
                    return Err(failure.into());
                }
                Err(_) => {}
            }
            tokio::time::sleep(RETRY_AFTER).await;
        }
    }
}
