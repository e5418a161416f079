//! Those who are waiting for a match.

use turnpike_protocol::{AccountId, Json, MatchId, http::Account};

use super::accounts::{account_columns, stored_account};
use crate::{
    model::Address,
    store::{Result, Row, Store, Tx, sql},
    support::{limits, now_ms},
};

/// The longest waiting are matched first, and the rest in a later round.
const ROUND_MAX: u32 = 1000;

#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) account: AccountId,
    pub(crate) entry: Option<Json>,
    pub(crate) address: Address,
    pub(crate) rating: i32,
    pub(crate) joined_ms: u64,
    pub(crate) seen_ms: u64,
    pub(crate) found: Option<MatchId>,
    /// Whether a poll has returned `found` to the player.
    pub(crate) is_reported: bool,
}

fn ticket(row: &Row) -> Result<Ticket> {
    Ok(Ticket {
        account: row.account()?,
        entry: row.json("entry")?,
        address: row.json("address")?,
        rating: row.number("rating")?,
        joined_ms: row.number("joined_ms")?,
        seen_ms: row.number("seen_ms")?,
        found: row.maybe_match("match_id")?,
        is_reported: row.get("told")?,
    })
}

// A time in the future is from before the clock was set back.
macro_rules! present_in_the_queue {
    () => {
        " FROM queue JOIN accounts ON id = account_id
         WHERE game = $1 AND match_id IS NULL AND abs(queue.seen_ms - $2) < $3 AND standing = 'good'"
    };
}

impl Store {
    pub(crate) async fn ticket(&self, account: AccountId, game: &str) -> Result<Option<Ticket>> {
        let select = sql!("SELECT * FROM queue WHERE account_id = $1 AND game = $2", account, game);
        self.db.read(select).await?.first().map(ticket).transpose()
    }

    /// The tickets polled recently, with their players' accounts, the longest waiting first.
    pub(crate) async fn waiting(&self, game: &str) -> Result<Vec<(Ticket, Account)>> {
        let select = concat!(
            "SELECT queue.*, ",
            account_columns!(),
            present_in_the_queue!(),
            " ORDER BY joined_ms LIMIT $4"
        );
        let rows =
            self.db.read(sql!(select, game, now_ms(), limits::QUEUE_FRESH_MS, ROUND_MAX)).await?;
        rows.iter().map(|row| Ok((ticket(row)?, stored_account(row)?.account))).collect()
    }

    pub(crate) async fn count_waiting(&self, game: &str) -> Result<u32> {
        let count = concat!("SELECT count(*) AS waiting", present_in_the_queue!());
        let rows = self.db.read(sql!(count, game, now_ms(), limits::QUEUE_SILENCE_MS)).await?;
        rows.first().map_or(Ok(0), |row| row.number("waiting"))
    }

    /// Stores the ticket's times, and whether its match has been reported.
    pub(crate) async fn save_ticket_times(&self, game: &str, ticket: &Ticket) -> Result<()> {
        let update =
            "UPDATE queue SET joined_ms = $3, seen_ms = $4, told = ($5 AND match_id IS NOT NULL)
                     WHERE account_id = $1 AND game = $2";
        let &Ticket { account, joined_ms, seen_ms, is_reported, .. } = ticket;
        self.change(sql!(update, account, game, joined_ms, seen_ms, is_reported)).await
    }

    /// A ticket that has a match is kept, so that its holder's next poll still returns the match.
    pub(crate) async fn leave_queue(&self, account: AccountId, game: &str) -> Result<()> {
        let leave = "DELETE FROM queue WHERE account_id = $1 AND game = $2 AND match_id IS NULL";
        self.change(sql!(leave, account, game)).await
    }
}

impl Tx {
    /// A player who is already queued keeps their place, and any match not yet reported to them.
    pub(crate) async fn join_queue(&mut self, game: &str, ticket: &Ticket) -> Result<()> {
        let address = Json::of(&ticket.address);
        let join = "INSERT INTO queue (account_id, game, entry, address, rating, joined_ms, seen_ms, told)
             VALUES ($1, $2, $3, $4, $5, $6, $6, false)
             ON CONFLICT (account_id, game) DO UPDATE SET entry = $3, address = $4, rating = $5,
                 joined_ms = CASE WHEN queue.told THEN $6 ELSE queue.joined_ms END,
                 seen_ms = CASE WHEN queue.told THEN $6 ELSE queue.seen_ms END, match_id = NULL, told = false
             WHERE queue.match_id IS NULL OR queue.told";
        let &Ticket { account, ref entry, rating, joined_ms, .. } = ticket;
        let join = sql!(join, account, game, entry.as_ref(), &address, rating, joined_ms);
        self.change(join).await.map(drop)
    }

    /// For a player who has started a live match, and cannot play two at once.
    pub(crate) async fn leave_queues(&mut self, account: AccountId) -> Result<()> {
        let leave = sql!("DELETE FROM queue WHERE account_id = $1 AND match_id IS NULL", account);
        self.change(leave).await.map(drop)
    }

    /// False if they have left, or have a match.
    pub(crate) async fn assign_ticket(
        &mut self,
        account: AccountId,
        game: &str,
        id: MatchId,
    ) -> Result<bool> {
        let call = "UPDATE queue SET match_id = $3 WHERE account_id = $1 AND game = $2 AND match_id IS NULL";
        self.change(sql!(call, account, game, id)).await
    }
}
