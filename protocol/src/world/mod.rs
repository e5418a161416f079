//! What lies between matches: the queue, ratings and records, scheduled events, company, and word
//! of an account's matches.

mod company;
mod meeting;
mod news;
mod ranks;

pub use company::{ChatLog, ChatQuery, Mute, Mutes, Online, Player, Present, Remark};
pub use meeting::{Event, Occasion, Queued, Schedule};
pub use news::{Bookmark, News, NewsKind, NewsMessage, NewsRequest};
pub use ranks::{
    History, HistoryQuery, Leaderboard, League, LeagueQuery, PageQuery, Placed, Played, Ranked,
    Rating, Record, Records,
};
