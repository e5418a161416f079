//! An authoritative server for turn-based games. It stores every order before it acknowledges it,
//! and every turn before anyone sees it.
//!
//! A program lists the games that it serves:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     turnpike_server::Server::new().game::<turnpike_road::Road>().run()
//! }
//! ```
//!
//! That program has the flags and the commands of `turnpike-server`. Depend on this crate with
//! `default-features = false`, which leaves out the shipped games and the script engine.

#[cfg(feature = "scripts")]
pub use turnpike_script_engine::JAVASCRIPT;
#[doc(inline)]
pub use turnpike_server_core::{ApiError, Backend, BoxError, Caller, Extension, NoFlags, Server};
pub use turnpike_server_core::{axum, clap, protocol};
