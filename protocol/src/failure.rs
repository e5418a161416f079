use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The body of a failed request, and of an `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// A stable code for programs to match on.
    pub code: Code,
    /// An explanation for a person.
    pub message: String,
    /// With `rate_limited` or `busy`, how long to wait before retrying.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// The token or password is correct, but the server's host has banned the account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub banned: bool,
}

/// Limits a message, which may quote client input of any length.
const MESSAGE_CHARS_MAX: usize = 600;

impl Failure {
    /// Creates a failure with no retry time. A very long message is shortened in the middle.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        let starts = || message.char_indices().map(|(at, _)| at);
        let half = MESSAGE_CHARS_MAX / 2;
        if let Some((head, tail)) = starts().nth(half).zip(starts().nth_back(half))
            && head < tail
        {
            message.replace_range(head..tail, "…");
        }
        Self { code, message, retry_after_ms: None, banned: false }
    }
}

/// The stable name of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// A request has the wrong shape, or a value that is out of range.
    BadRequest,
    /// A socket message is malformed, or is not allowed at this point.
    BadMessage,
    /// A name is blank, too long or reserved, or has a control character.
    InvalidName,
    /// A new password is too short or too long.
    InvalidPassword,
    /// The game refuses the options, or the number of seats.
    InvalidOptions,
    /// The game refuses the `entry`: what the player asked to bring to the match.
    InvalidEntry,
    /// The game refuses the deed: an action at the player's home.
    InvalidDeed,
    /// The game refuses the orders.
    InvalidOrders,
    /// The game refuses the question.
    InvalidQuestion,
    /// This server does not have the game.
    UnknownGame,
    /// The token or the password is missing or wrong.
    Unauthorized,
    /// This account may not do that.
    Forbidden,
    /// There is no such route or match.
    NotFound,
    /// The route does not support that HTTP method.
    MethodNotAllowed,
    /// Another account has the name, or one that looks the same.
    NameTaken,
    /// The match has no free seat for this account.
    MatchFull,
    /// The match has already started.
    AlreadyStarted,
    /// The match has not started yet.
    NotStarted,
    /// The match has not ended yet.
    NotOver,
    /// The `Idempotency-Key` was used for another request.
    KeyReused,
    /// What was to be replaced has changed since it was read.
    Outdated,
    /// The sender has no seat in the match.
    NotSeated,
    /// The turn that was named is not open.
    StaleTurn,
    /// Another socket has taken the seat.
    Replaced,
    /// The request body or socket message is over the size limit.
    TooLarge,
    /// The request body did not arrive in time.
    TooSlow,
    /// A limit on a rate or a count has been reached.
    RateLimited,
    /// The request may or may not have been stored: send it again.
    Unavailable,
    /// The server is at capacity, and is not creating new matches for now.
    Busy,
    /// The server or the game failed. The server's log says why.
    Internal,
    /// A code from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}
