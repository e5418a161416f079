//! Features outside a single match: matchmaking, scheduled events, ratings and records, chat, and
//! notifications about an account's matches.

mod chat;
mod matchmaking;
mod moderation;
mod news;
mod ranks;

pub use chat::{ChatLog, ChatQuery, Mute, Mutes, Online, Player, Present, Remark};
pub use matchmaking::{Event, Occasion, Queued, Schedule};
pub use moderation::{Announced, HostAnnouncement, NewReport};
pub use news::{Bookmark, News, NewsKind, NewsMessage, NewsRequest};
pub use ranks::{
    History, HistoryQuery, Leaderboard, League, LeagueQuery, PageQuery, Placed, Played, Ranked,
    Rating, Record, Records, RecordsQuery,
};
