//! Runs any [`Game`](crate::Game) behind one JSON interface. The server and the replay verifier
//! share this code, so they cannot disagree about how a turn is played. This module is internal to
//! the server, and is not part of the public API.

pub(crate) mod compare;
pub(crate) mod erased;
pub(crate) mod homes;
mod position;
mod record;
mod rules;
mod script;
mod turn;
mod undo;
mod verdict;
mod verify;
mod wording;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub use homes::{Departure, LoadedHome, Settled, StoredHome};
pub use position::{Position, Step};
pub use record::Record;
pub use rules::{Rules, Versioned};
pub use script::{CallWatch, Caller, Declaration, Script, ScriptEngine, TestPlan, WatchedCall};
pub use verdict::{Conduct, Placing, Verdict};
pub use verify::{Checked, Flaw, Span, Verifier};

use crate::Refusal;

/// A bot stands in for a player who has missed this many deadlines in a row.
pub const MISSES_FOR_A_STAND_IN: u32 = 2;

/// A bug in a game: it panicked, or made something that cannot be read back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(String);

impl Fault {
    pub fn new(message: String) -> Self {
        Self(message)
    }

    /// Fails the game's current call. Unlike a panic, it runs no hook and keeps the message as it is.
    pub fn raise(message: String) -> ! {
        resume_unwind(Box::new(Self(message)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Runs game code, turning a panic into a [`Fault`]. Positions are immutable, so they stay valid.
pub(crate) fn catch_panic<T, E: From<Fault>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        if let Some(raised) = panic.downcast_ref::<Fault>() {
            return Err(raised.clone().into());
        }
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let text = owned.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Fault(format!("the game panicked: {text}")).into())
    })
}
