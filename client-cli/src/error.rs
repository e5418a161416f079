use turnpike_protocol::{Code, Failure};

/// Why a request or a connection failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was given as the server is not an HTTP address.
    #[error("{0:?} is not a server's address. It should look like http://127.0.0.1:7420")]
    BadAddress(String),
    /// Nothing answered, or the answer broke off.
    #[error("No server answers at {server}: {cause}")]
    #[non_exhaustive]
    Unreachable {
        /// Its address.
        server: String,
        /// As the system put it.
        cause: String,
    },
    /// The server understood, and said no.
    #[error(transparent)]
    Refused(#[from] Failure),
    /// Something else answered, such as a proxy.
    #[error("{server} does not answer like a Turnpike server: {cause}")]
    #[non_exhaustive]
    Garbled {
        /// Its address.
        server: String,
        /// Its status, or what is wrong with the body.
        cause: String,
    },
}

impl Error {
    /// The server's code for a refusal.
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
