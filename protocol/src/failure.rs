use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The body of a failed request, and of an `error` message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    pub code: Code,
    /// A sentence to act on.
    pub message: String,
    /// After `rate_limited`, how long it is until the same request could pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), retry_after_ms: None }
    }
}

/// The stable name of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    TooSlow,
    RateLimited,
    /// The request may or may not have been stored: send it again.
    Unavailable,
    Internal,
    /// A code from a newer server.
    #[serde(other)]
    #[schemars(skip)]
    Other,
}
