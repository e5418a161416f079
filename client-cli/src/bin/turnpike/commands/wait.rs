//! `turnpike wait`: word of the player's matches, each piece once.

use std::{collections::VecDeque, path::Path, time::Duration};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use turnpike::{
    Error,
    protocol::{
        Code, Json, MatchId,
        world::{News, NewsKind},
    },
};

use super::Runner;
use crate::{
    logins::{self, Logins},
    text::printable,
};

const RETRY_AFTER: Duration = Duration::from_secs(1);
const TOLD_MAX: usize = 5000;

/// The server may repeat itself, and every new feed tells of each turn that is still waiting.
#[derive(Default, Serialize, Deserialize)]
struct Memory {
    position: Option<String>,
    told: VecDeque<(MatchId, NewsKind, u32)>,
}

impl Memory {
    /// Losing it only tells some news again.
    fn read(path: &Path) -> Self {
        std::fs::read_to_string(path)
            .ok()
            .and_then(|text| Json::parse(&text).ok())
            .unwrap_or_default()
    }

    fn is_new(&mut self, News { match_id, kind, turn, .. }: &News) -> bool {
        let is_new = !self.told.contains(&(*match_id, *kind, *turn));
        self.told.retain(|(id, earlier, _)| (id, earlier) != (match_id, kind));
        self.told.truncate(TOLD_MAX);
        self.told.push_front((*match_id, *kind, *turn));
        is_new
    }
}

fn sentence(News { kind, game, link, turn, .. }: &News) -> Option<String> {
    Some(printable(&match kind {
        NewsKind::Started => format!("Your match of {game} has started: {link}"),
        NewsKind::Turn => format!("Turn {turn} of {game} is waiting for you: {link}"),
        NewsKind::Over => format!("Your match of {game} is over: {link}"),
        NewsKind::Rematch => format!("A rematch of {game} has a seat for you: {link}"),
        _ => return None,
    }))
}

impl Runner {
    pub(super) async fn wait(&self, follows: bool) -> anyhow::Result<()> {
        let session = self.session(&self.server).await?;
        let path = Logins::for_server(session.client.server())?.news_of(&session.account);
        let mut memory = Memory::read(&path);
        loop {
            match session.client.news(memory.position.clone()).await {
                Ok(mut feed) => {
                    while let Ok(news) = feed.next().await {
                        memory.position = feed.position();
                        let Some(sentence) = sentence(&news).filter(|_| memory.is_new(&news))
                        else {
                            continue;
                        };
                        self.print(&news, [sentence])?;
                        logins::write(&path, &memory)
                            .with_context(|| format!("Cannot write {}", path.display()))?;
                        if !follows {
                            return Ok(());
                        }
                    }
                    memory.position = feed.position();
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
