use serde::{Deserialize, Serialize};

/// The body of a failed request, and of an `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    pub code: Code,
    /// A sentence to act on.
    pub message: String,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// The stable name of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    BadRequest,
    BadMessage,
    InvalidName,
    InvalidPassword,
    InvalidOptions,
    InvalidEntry,
    InvalidDeed,
    InvalidOrders,
    InvalidQuestion,
    UnknownGame,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    NameTaken,
    MatchFull,
    AlreadyStarted,
    NotStarted,
    NotOver,
    KeyReused,
    NotSeated,
    StaleTurn,
    Replaced,
    TooLarge,
    RateLimited,
    /// The request may or may not have been stored: send it again.
    Unavailable,
    Internal,
    /// A code from a newer server.
    #[serde(other)]
    Other,
}
