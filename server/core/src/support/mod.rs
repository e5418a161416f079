//! Small tools that every layer uses.

pub(crate) mod backoff;
pub(crate) mod clock;
pub(crate) mod failures;
pub(crate) mod limits;
pub(crate) mod locks;
pub(crate) mod metrics;
pub(crate) mod per_key;
pub(crate) mod random;
pub(crate) mod shutdown;
