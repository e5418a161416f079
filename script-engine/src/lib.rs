//! Plays games that are written in JavaScript. `turnpike-server` is the crate to depend on.
//!
//! A script becomes one function, which each thread compiles once. Every call runs that function again,
//! among frozen built-in objects, so nothing that a script keeps outside its state outlives the call.

mod call;
mod convert;
mod data;
mod game;
mod host_functions;
mod input;
mod limits;
mod load;
mod module;
mod realm;
mod testing;

use turnpike_engine::host::ScriptEngine;

/// The argument of `Server::scripts`.
pub const JAVASCRIPT: ScriptEngine = ScriptEngine { load: load::load, test: testing::test };
