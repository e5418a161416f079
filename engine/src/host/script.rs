//! Games whose rules are loaded while the server runs. They all share one [`Game`](crate::Game) type,
//! which asks [`Caller::current`] whose rules it is to play.

use std::{
    any::Any,
    cell::RefCell,
    sync::{Arc, Mutex, PoisonError},
};

use super::{Rules, position::MatchSetup};
use crate::{Dice, Schemas, testkit::Finding};

/// One version of a script. It lives as long as the program, so that [`Rules`] stay `Copy`.
pub struct Script {
    /// SHA-256 of the source, in hex.
    pub hash: String,
    /// The name that its errors give.
    pub file: String,
    pub source: String,
    pub declared: Declaration,
    pub schemas: Schemas,
    /// Whatever its engine keeps.
    pub code: Box<dyn Any + Send + Sync>,
}

/// What the constants of a `Game` would say.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    pub name: String,
    pub version: u32,
    pub seats: (u16, u16),
    pub about: String,
    pub summarised: Vec<String>,
    pub reveals_replay: bool,
    pub takes_orders_out_of_turn: bool,
    pub ranks_resigned_last: bool,
    pub turns_max: u32,
    /// The CPU time that one call may take.
    pub cpu_ms: u32,
    pub cooperative: bool,
    pub one_view: bool,
    pub answers_are_hints: bool,
    /// The names of its functions, such as `resolve` and `home.found`.
    pub functions: Vec<String>,
}

impl Script {
    pub fn has(&self, function: &str) -> bool {
        self.declared.functions.iter().any(|own| own == function)
    }
}

/// What a server needs in order to serve scripts.
#[derive(Clone, Copy)]
pub struct ScriptEngine {
    /// Takes a file's name and its content.
    pub load: fn(&str, &[u8]) -> Result<Rules, String>,
    pub test: fn(Rules, &TestPlan) -> Result<(), Finding>,
}

/// The settings of a [`Trial`](crate::testkit::Trial).
pub struct TestPlan {
    pub options: crate::Json,
    /// Empty for the usual numbers of seats.
    pub seats: Vec<u16>,
    pub matches: u32,
    pub is_strict: bool,
}

/// The script, and the match if there is one, for which the rules are being called.
#[derive(Clone)]
pub struct Caller {
    pub rules: Rules,
    pub(super) setup: Option<Arc<MatchSetup>>,
    /// The open turn, or 0 outside a match.
    pub turn: u32,
}

thread_local! {
    static CURRENT: RefCell<Option<Caller>> = const { RefCell::new(None) };
}

impl Caller {
    /// # Panics
    /// Unless a script's [`Rules`] are being called.
    pub fn current() -> Self {
        CURRENT.with_borrow(Option::clone).expect("a script is called only through its `Rules`")
    }

    pub fn script(&self) -> &'static Script {
        self.rules.script().expect("only a script's rules make a `Caller`")
    }

    pub fn seats(&self) -> Option<usize> {
        self.setup.as_ref().map(|setup| setup.entrants.len())
    }

    /// For a function that is given no dice. They are independent of the dice that resolve the turn.
    pub fn dice(&self, function: &str) -> Dice {
        let seed = self.setup.as_ref().map_or("", |setup| &setup.seed);
        Dice::new(seed, self.turn, &format!("script {function}"))
    }

    pub(super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Caller>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _outer = Restore(CURRENT.replace(Some(self)));
        work()
    }
}

/// The script's function that a thread is running. Another thread can read it, to find a call that is
/// stuck inside a built-in function, where it cannot be interrupted.
#[derive(Clone, Default)]
pub struct CallWatch(Arc<Mutex<(u64, Option<WatchedCall>)>>);

#[derive(Clone, Copy)]
pub struct WatchedCall {
    pub script: &'static Script,
    pub function: &'static str,
    pub line: u32,
}

impl CallWatch {
    pub fn of_this_thread() -> Self {
        thread_local!(static OWN: CallWatch = CallWatch::default());
        OWN.with(Self::clone)
    }

    /// The call, with a number that no other call on its thread has.
    pub fn current(&self) -> Option<(u64, WatchedCall)> {
        let (number, call) = *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Some((number, call?))
    }

    pub fn during<T>(&self, call: WatchedCall, work: impl FnOnce() -> T) -> T {
        struct End<'a>(&'a CallWatch);
        impl Drop for End<'_> {
            fn drop(&mut self) {
                self.0.set(None);
            }
        }
        self.set(Some(call));
        let _end = End(self);
        work()
    }

    fn set(&self, call: Option<WatchedCall>) {
        let mut watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *watched = (watched.0 + 1, call);
    }
}
