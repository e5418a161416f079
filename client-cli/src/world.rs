//! The routes outside a match: matchmaking, events, rankings, chat and bookmarks.

use reqwest::Method;
use turnpike_protocol::{
    AccountId, Json, Match, MatchId,
    http::{Join, Stakes},
    world::{
        Announced, Bookmark, ChatLog, ChatQuery, History, HistoryQuery, Leaderboard, League,
        LeagueQuery, Mute, Mutes, NewReport, Online, PageQuery, Queued, Records, RecordsQuery,
        Remark, Schedule,
    },
};

use crate::{Client, Error};

impl Client {
    /// Joins the matchmaking queue. Poll [`queued`](Self::queued) every few seconds to stay in it.
    pub async fn join_queue(&self, game: &str, request: &Join) -> Result<Queued, Error> {
        self.post(&["games", game, "queue"], request).await
    }

    /// The entry to offer the player for the queue, with its stakes. It changes nothing.
    pub async fn suggest_queue_entry(&self, game: &str) -> Result<Stakes, Error> {
        self.json(self.request(Method::GET, &["games", game, "queue", "stakes"])).await
    }

    /// The account's status in the queue, including the match if one has been found.
    pub async fn queued(&self, game: &str) -> Result<Queued, Error> {
        self.json(self.request(Method::GET, &["games", game, "queue"])).await
    }

    /// Leaves the queue. The response names a match if one was found first.
    pub async fn leave_queue(&self, game: &str) -> Result<Queued, Error> {
        self.json(self.request(Method::DELETE, &["games", game, "queue"])).await
    }

    /// The next start of each event.
    pub async fn schedule(&self) -> Result<Schedule, Error> {
        self.json(self.request(Method::GET, &["schedule"])).await
    }

    /// The waiting room for an event's next start, to [`join`](Self::join).
    pub async fn event(&self, name: &str) -> Result<Match, Error> {
        self.post(&["schedule", name, "match"], &Json::empty_object()).await
    }

    /// A page of ratings, best first.
    pub async fn leaderboard(&self, game: &str, query: &PageQuery) -> Result<Leaderboard, Error> {
        self.json(self.request(Method::GET, &["games", game, "leaderboard"]).query(query)).await
    }

    /// A page of a season's points, best first.
    pub async fn league(&self, game: &str, query: &LeagueQuery) -> Result<League, Error> {
        self.json(self.request(Method::GET, &["games", game, "league"]).query(query)).await
    }

    /// The best players on each of a game's record boards.
    pub async fn records(&self, game: &str) -> Result<Records, Error> {
        self.json(self.request(Method::GET, &["games", game, "records"])).await
    }

    /// The same for bot accounts.
    pub async fn bot_records(&self, game: &str) -> Result<Records, Error> {
        let request = self.request(Method::GET, &["games", game, "records"]);
        self.json(request.query(&RecordsQuery { bots: Some(true) })).await
    }

    /// The host's message to every player.
    pub async fn announcement(&self) -> Result<Announced, Error> {
        self.json(self.request(Method::GET, &["announcement"])).await
    }

    /// Reports a line of chat or a name to the server's moderators.
    pub async fn report(&self, report: &NewReport) -> Result<(), Error> {
        self.post::<Json>(&["reports"], report).await.map(drop)
    }

    /// A player's ratings, and a page of their results.
    pub async fn history(&self, query: &HistoryQuery) -> Result<History, Error> {
        self.json(self.request(Method::GET, &["history"]).query(query)).await
    }

    /// The latest lines of a match's chat, or of the lobby's if `of` is `None`.
    pub async fn chat(&self, of: Option<MatchId>, query: &ChatQuery) -> Result<ChatLog, Error> {
        let request = match of {
            Some(id) => self.request(Method::GET, &["matches", &id.to_string(), "chat"]),
            None => self.request(Method::GET, &["chat"]),
        };
        self.json(request.query(query)).await
    }

    /// Adds a line to the lobby's chat.
    pub async fn say(&self, text: &str) -> Result<ChatLog, Error> {
        self.post(&["chat"], &Remark { text: text.into() }).await
    }

    /// Lists who is online. Calling it marks this account as online for ten seconds.
    pub async fn online(&self) -> Result<Online, Error> {
        self.json(self.request(Method::GET, &["online"])).await
    }

    /// The players whom the account has muted.
    pub async fn mutes(&self) -> Result<Mutes, Error> {
        self.json(self.request(Method::GET, &["account", "mutes"])).await
    }

    /// Hides a player's chat, in the lobby and in matches.
    pub async fn mute(&self, name: &str) -> Result<Mutes, Error> {
        self.post(&["account", "mutes"], &Mute { name: name.into() }).await
    }

    /// Like [`mute`](Self::mute), by the account's id, which a new name does not change.
    pub async fn mute_account(&self, account: AccountId) -> Result<Mutes, Error> {
        self.post(&["account", "mutes", &account.to_string()], &Json::empty_object()).await
    }

    /// Shows a muted player's chat again.
    pub async fn unmute(&self, account: AccountId) -> Result<Mutes, Error> {
        self.json(self.request(Method::DELETE, &["account", "mutes", &account.to_string()])).await
    }

    /// The last turn of a match that its player has been shown, on any machine.
    pub async fn bookmark(&self, id: MatchId) -> Result<Bookmark, Error> {
        self.json(self.request(Method::GET, &["matches", &id.to_string(), "bookmark"])).await
    }

    /// Records that the player has been shown the match up to turn `seen`.
    pub async fn move_bookmark(&self, id: MatchId, seen: u32) -> Result<Bookmark, Error> {
        self.post(&["matches", &id.to_string(), "bookmark"], &Bookmark { seen }).await
    }
}
