use turnpike_protocol::{Code, Failure};

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{0:?} is not a server's address. It should look like http://127.0.0.1:7420")]
    BadAddress(String),
    #[error("No server answers at {server}: {cause}")]
    Unreachable { server: String, cause: String },
    /// The server understood, and said no.
    #[error(transparent)]
    Refused(#[from] Failure),
    #[error("{server} does not answer like a Turnpike server: {cause}")]
    Garbled { server: String, cause: String },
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
