use std::{sync::Mutex, time::Instant};

use crate::{model::ServerId, support::lock};

/// This server's right to run matches. A lone server's never ends.
#[derive(Default)]
pub(crate) struct Lease {
    /// The id under which a server of a cluster owns its matches.
    pub(crate) server: Option<ServerId>,
    /// By this machine's clock, and always before the lease expires by the database's.
    until: Option<Mutex<Instant>>,
}

impl Lease {
    pub(crate) fn new(server: ServerId, until: Instant) -> Self {
        Self { server: Some(server), until: Some(until.into()) }
    }

    pub(crate) fn until(&self) -> Option<Instant> {
        self.until.as_ref().map(|until| *lock(until))
    }

    /// It reads the clock, so it is right at once in a server that wakes from a freeze.
    pub(crate) fn is_held(&self) -> bool {
        self.until().is_none_or(|until| Instant::now() < until)
    }

    /// Does nothing once the lease has expired.
    pub(crate) fn set_end(&self, new_end: Instant) {
        if let Some(mut until) = self.until.as_ref().map(lock)
            && Instant::now() < *until
        {
            *until = new_end;
        }
    }
}
