//! The limits that a client can meet. `docs/hosts/limits.md` lists them for users.

use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use turnpike_protocol::{Code, Failure, Timeout};

use super::failures::too_many;

/// In a view that a client sends to be narrated. It is well above any name or description in a shipped game.
pub(crate) const VIEW_TEXT_BYTES_MAX: usize = 512;
pub(crate) const MINUTE_MS: u64 = 60 * 1000;
pub(crate) const HOUR_MS: u64 = 60 * MINUTE_MS;
pub(crate) const DAY_MS: u64 = 24 * HOUR_MS;

/// A larger body gets 413.
pub(crate) const BODY_BYTES_MAX: usize = 256 * 1024;
/// A larger message closes its socket. Orders for four vehicles take under 1 KiB.
pub(crate) const MESSAGE_BYTES_MAX: usize = 64 * 1024;
/// A reader that is this far behind is closed, to resume with `after`. It is some fifteen turns
/// of the largest match.
pub(crate) const SEND_QUEUE_BYTES_MAX: usize = 4 * 1024 * 1024;
/// When all of an address's sockets are this far behind together, those with a backlog are closed.
pub(crate) const SEND_QUEUE_BYTES_OF_AN_ADDRESS: usize = 32 * SEND_QUEUE_BYTES_MAX;
/// An address's other downloads wait for one of these to end, and after a while are refused.
pub(crate) const DOWNLOADS: Count = Count::of("replays being sent to this address", 16);
/// Some 250,000 turns of eight cars, which is a class of thirty playing all day.
pub(crate) const STORAGE_BYTES_A_DAY: u64 = 500_000_000;
/// A seat's orders beyond this many that are still waiting to be stored are refused.
pub(crate) const UNSTORED_ORDERS_MAX: usize = 256;
/// Each is a stored turn, so these bound what one player can add to a match while it waits.
pub(crate) const INSTANT_ORDERS_MAX: u32 = 1000;
pub(crate) const UNDOS_MAX: u32 = 100;
/// Each undo makes a rival's move come too late, so with rivals only a slip or two is forgiven.
pub(crate) const UNDOS_AMONG_RIVALS_MAX: u32 = 3;
/// A socket whose match runs on another server is not read while this many await their answers.
pub(crate) const FORWARDED_MESSAGES_MAX: usize = 32;

pub(crate) const NAME_CHARS_MAX: usize = 32;
pub(crate) const CHAT_CHARS_MAX: usize = 500;
pub(crate) const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;
/// Of a ban's or a report's reason, an invitation's note, and an `external_id`.
pub(crate) const NOTE_CHARS_MAX: usize = 200;
/// Twenty random letters cannot be guessed at any rate that a server can answer.
pub(crate) const HOST_KEY_CHARS_MIN: usize = 20;
/// For a ban, a silence, an invitation or an announcement.
pub(crate) const DURATION_MS: RangeInclusive<u64> = 1000..=3660 * DAY_MS;
pub(crate) const INVITATION_USES: RangeInclusive<u32> = 1..=1_000_000;
/// Enough to sign in at a provider that sends a code by e-mail.
pub(crate) const OUTSIDE_LOGIN_MS: u64 = 15 * MINUTE_MS;
/// A player cannot change a name that a moderator gave them for this long.
pub(crate) const NAME_LOCK_MS: u64 = 7 * DAY_MS;
pub(crate) const OPEN_REPORTS: Count = Count::of("reports of yours that await a moderator", 20);
/// The audit log and unread reports are kept this long.
pub(crate) const AUDIT_MS: u64 = 366 * DAY_MS;
/// A webhook that keeps failing is retried for this long, which covers a weekend.
pub(crate) const WEBHOOK_RETRY_MS_MAX: u64 = 3 * DAY_MS;
/// The host can have it sent again until it is this old.
pub(crate) const WEBHOOK_KEPT_MS: u64 = 30 * DAY_MS;
pub(crate) const SEED_BYTES_MAX: usize = 1024;
pub(crate) const ALIAS_BYTES: RangeInclusive<usize> = 1..=100;
/// A script's screen is held in memory.
pub(crate) const SCREEN_BYTES_MAX: u64 = 64 << 20;
/// Each takes 19 MiB and most of a core. Others wait their turn.
pub(crate) const PASSWORD_HASHES_MAX: usize = 2;

pub(crate) const SEATS: RangeInclusive<u32> = 1..=256;
pub(crate) const TURN_MS: RangeInclusive<u64> = 100..=14 * DAY_MS;
/// A match that has not started by then expires, unless its turns are longer still.
pub(crate) const WAITING_ROOM_MS: u64 = HOUR_MS;
/// How long an `Idempotency-Key` is remembered.
pub(crate) const REQUEST_MEMORY_MS: u64 = HOUR_MS;
pub(crate) const PAGE_DEFAULT: u32 = 50;
/// A page of matches ends with the one that takes it past this. Fifty usual ones take a third of it.
pub(crate) const PAGE_BYTES_MAX: usize = 192 * 1024;
pub(crate) const PAGE: RangeInclusive<u32> = 1..=200;

/// The lobby and each match keep this many.
pub(crate) const CHAT_LINES_KEPT: u32 = 200;
/// Each board keeps this many players.
pub(crate) const RECORDS_KEPT: u32 = 10;
pub(crate) const MUTES_MAX: usize = 1000;
/// Longer turns are for players who come and go, so such a match takes nobody out of a queue.
pub(crate) const LIVE_TURN_MS_MAX: u64 = 10 * 60 * 1000 - 1;
/// With this much on a seat's clock, nobody plays the match in one sitting.
pub(crate) const CORRESPONDENCE_CLOCK_MS_MIN: u64 = 12 * HOUR_MS;
/// An account's sign-up address is kept this long, to distinguish second accounts from rivals.
pub(crate) const NEW_ACCOUNT_MS: u64 = 7 * DAY_MS;
/// Nobody gains rating by beating new accounts from an address that has made more than this.
pub(crate) const NEW_ACCOUNTS_OF_A_HOUSEHOLD: u32 = 3;
/// Only players who have polled the queue this recently are given a match.
pub(crate) const QUEUE_FRESH_MS: u64 = 3000;
/// After this long without a poll, a player's wait starts again.
pub(crate) const QUEUE_SILENCE_MS: u64 = 10_000;
/// After this long without a poll, a ticket is deleted, even if it was given a match.
pub(crate) const QUEUE_MEMORY_MS: u64 = HOUR_MS;

/// A socket that has not said hello by then is closed.
pub(crate) const HELLO_WAIT: Timeout = Timeout::from_secs(10);
/// Well inside the idle limit of common proxies, which is 60 s.
pub(crate) const PING_EVERY: Timeout = Timeout::from_secs(15);
/// A peer that sends nothing for this long, not even a pong, is gone. So is one that reads nothing.
pub(crate) const SILENCE_MAX: Timeout = Timeout::from_secs(45);

/// For a request's head, and again for its body. An idle connection is closed after it too.
pub(crate) const REQUEST_WAIT: Timeout = Timeout::from_secs(20);
/// Open files that connections may not take, so that the database always has some.
pub(crate) const FILES_KEPT: u64 = 64;

/// A match is abandoned when every player has missed this many deadlines in a row.
pub(crate) const MISSES_TO_ABANDON: u32 = 5;
/// And so is one whose turn has no deadline, and has been open this long.
pub(crate) const IDLE_MS_MAX: u64 = 14 * DAY_MS;
/// A game's `on_match_end` that keeps failing is given up after this long.
pub(crate) const ENDING_RETRY_MS_MAX: u64 = 30 * DAY_MS;
/// A token that has not been used for this long expires, and so does a guest.
pub(crate) const UNUSED_MS_MAX: u64 = 90 * DAY_MS;

// Anyone can make guest accounts, so what an account may do is limited by address too. An address
// gets more, as a class or a group of friends shares one router.

pub(crate) const CONNECTIONS: Count = Count::of("connections from this address", 1000);
pub(crate) const SOCKETS_OF_AN_ADDRESS: Count = Count::of("sockets from this address", 500);
pub(crate) const SOCKETS_OF_AN_ACCOUNT: Count = Count::of("sockets of this account", 100);
pub(crate) const MATCHES_OF_AN_ADDRESS: Count =
    Count::of("open or active matches from this address", 500);
pub(crate) const MATCHES_OF_AN_ACCOUNT: Count =
    Count::of("open or active matches that you have made", 100);
/// Keen correspondence players have a hundred or two.
pub(crate) const SEATS_OF_AN_ACCOUNT: Count =
    Count::of("unfinished matches in which you have a seat", 300);
pub(crate) const SEATS_OF_AN_ADDRESS: Count =
    Count::of("seats in unfinished matches from this address", 3000);
pub(crate) const PASSWORDS_WAITING: Count = Count::of("passwords from this address to check", 64);

/// How many times an account's rate its address gets.
pub(crate) const ACCOUNTS_AT_AN_ADDRESS: u32 = 10;
pub(crate) const MESSAGES: Rate = Rate::a_second("messages", 500, 2000);
pub(crate) const PREVIEWS: Rate = Rate::a_second("previews", 200, 1000);
/// The page asks for one as each turn opens, and one for each new setting of the handbrakes.
pub(crate) const GRIDS: Rate = Rate::a_second("previews with a grid", 30, 150);
/// A hint can take a second of a core.
pub(crate) const QUESTIONS: Rate = Rate::a_second("questions", 5, 50);
pub(crate) const CHAT: Rate = Rate::a_second("chat lines", 1, 10);
pub(crate) const NEW_MATCHES: Rate = Rate::a_second("new matches", 1, 60);
pub(crate) const DEEDS: Rate = Rate::a_second("changes to homes and seats", 20, 200);

// These count by address alone.
pub(crate) const REQUESTS: Rate = Rate::a_second("requests", 200, 2000);
pub(crate) const SIGN_INS: Rate = Rate::a_second("sign-ups and logins", 1, 120);

/// Applies per account and address, and separately per account for devices that logged in before.
pub(crate) const GUESSES: Rate = Rate::a_minute("tries at this password", 6, 20);
pub(crate) const GUESSES_FROM_ANYWHERE: Rate = Rate::a_minute("tries at this password", 30, 100);

/// Refuses a request's field that is out of range.
pub(crate) fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Failure> {
    turnpike_engine::within(field, value, range)
        .map_err(|refusal| Failure::new(Code::BadRequest, refusal.to_string()))
}

/// The retry delay suggested to a client that has reached a [`Count`] limit.
pub(crate) const COUNT_RETRY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) what: &'static str,
    pub(crate) each_minute: u32,
    pub(crate) burst: u32,
}

impl Rate {
    pub(crate) const fn a_minute(what: &'static str, each_minute: u32, burst: u32) -> Self {
        Self { what, each_minute, burst }
    }

    pub(crate) const fn a_second(what: &'static str, each_second: u32, burst: u32) -> Self {
        Self::a_minute(what, 60 * each_second, burst)
    }

    pub(crate) fn times(self, factor: u32) -> Self {
        Self::a_minute(self.what, self.each_minute * factor, self.burst * factor)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub(crate) what: &'static str,
    pub(crate) max: usize,
}

impl Count {
    pub(crate) const fn of(what: &'static str, max: usize) -> Self {
        Self { what, max }
    }

    /// Refuses one more, if there are as many as there may be.
    pub(crate) fn check(self, present: usize) -> Result<(), Failure> {
        let Self { what, max } = self;
        let why = || format!("There are too many {what}: the limit is {max}.");
        if present < max { Ok(()) } else { Err(too_many(why(), COUNT_RETRY)) }
    }
}
