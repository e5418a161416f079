//! What one call may use. They guard against faults, and a game should come nowhere near them.
//! `docs/developers/scripts.md` lists them for users.

use std::{num::NonZeroUsize, time::Duration};

/// CPU time, so that a busy machine fails no match. A script sets that of its functions, as `cpuMs`.
pub(crate) const LOAD_TIME_MAX: Duration = Duration::from_secs(1);
/// A seat whose input has made a function run out of time this often, within so long, is refused at once.
pub(crate) const TIME_OUTS_MAX: (usize, Duration) = (3, Duration::from_secs(30));
pub(crate) const MEMORY_BYTES_MAX: usize = 64 << 20;
/// Half of the stack that Rust gives a thread.
pub(crate) const STACK_BYTES_MAX: usize = 1 << 20;
/// For a state, a view, or a turn's events and frames together. It is half of a socket's send queue.
pub(crate) const VALUE_BYTES_MAX: usize = 2 << 20;
/// Rust's JSON readers stop at 128, and messages add a few levels.
pub(crate) const VALUE_DEPTH_MAX: usize = 100;
/// So low that a script can put a client's input anywhere in its state.
pub(crate) const INPUT_DEPTH_MAX: usize = 32;
pub(crate) const SOURCE_BYTES_MAX: usize = 16 << 20;

/// A thread compiles a script again once it has run this many others since.
pub(crate) const SCRIPTS_OF_A_THREAD: NonZeroUsize = NonZeroUsize::new(32).unwrap();
/// With `reuseModule`, a thread keeps a script's module for this many matches, in this much more memory.
pub(crate) const MODULES_OF_A_SCRIPT: NonZeroUsize = NonZeroUsize::new(256).unwrap();
pub(crate) const MODULES_BYTES_MAX: usize = 32 << 20;
