use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The body of a failed request, and of an `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// What a program should go by.
    pub code: Code,
    /// A sentence to act on.
    pub message: String,
    /// After `rate_limited` or `busy`, how long it is until the same request could pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// The token or the password is right, but the host has banned its account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub banned: bool,
}

/// A message may quote what the client sent, which can be any length.
const MESSAGE_CHARS_MAX: usize = 600;

impl Failure {
    /// With no time to wait. A very long message loses its middle.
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
    /// A socket's message has the wrong shape, or comes out of place.
    BadMessage,
    /// A name is blank, too long or reserved, or has a control character.
    InvalidName,
    /// A new password is too short or too long.
    InvalidPassword,
    /// The game refuses the options, or the number of seats.
    InvalidOptions,
    /// The game refuses what a player wants to bring.
    InvalidEntry,
    /// The game refuses something done at home.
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
    /// The route does not take that method.
    MethodNotAllowed,
    /// Another account has the name, or one that looks the same.
    NameTaken,
    /// The match has no seat to give.
    MatchFull,
    /// That can be done only before the start.
    AlreadyStarted,
    /// That can be done only after the start.
    NotStarted,
    /// That can be done only after the end.
    NotOver,
    /// The `Idempotency-Key` was used for another request.
    KeyReused,
    /// The sender has no seat in the match.
    NotSeated,
    /// The turn that was named is not open.
    StaleTurn,
    /// Another socket has taken the seat.
    Replaced,
    /// The body or the message is over the limit.
    TooLarge,
    /// The body did not come in time.
    TooSlow,
    /// A limit on a rate or a count has been reached.
    RateLimited,
    /// The request may or may not have been stored: send it again.
    Unavailable,
    /// The server has all the matches that it can keep on time, and makes no more for now.
    Busy,
    /// The server or the game failed. The server's log says why.
    Internal,
    /// A code from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}
