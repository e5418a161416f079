use turnpike_protocol::{Code, Failure};

/// Why a request or a connection failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The server's address is not a valid HTTP URL.
    #[error("{0:?} is not a server's address. It should look like http://127.0.0.1:7420")]
    BadAddress(String),
    /// The server did not respond, or its response was cut off.
    #[error("No server answers at {server}: {cause}")]
    #[non_exhaustive]
    Unreachable {
        /// The server's address.
        server: String,
        /// The underlying error's message.
        cause: String,
    },
    /// The server refused the request.
    #[error(transparent)]
    Refused(#[from] Failure),
    /// The response did not follow the protocol. It may have come from a proxy.
    #[error("{server} does not answer like a Turnpike server: {cause}")]
    #[non_exhaustive]
    Garbled {
        /// The server's address.
        server: String,
        /// The HTTP status, or why the body could not be parsed.
        cause: String,
    },
}

impl Error {
    /// The server's error code, if it refused the request.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Refused(failure) => Some(failure.code),
            _ => None,
        }
    }
}

/// The innermost cause, which is the one that means something to a person.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.last().unwrap_or(error).to_string()
}
