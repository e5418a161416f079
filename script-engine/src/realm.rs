//! One script's QuickJS runtime on one thread.

use std::{
    cell::{Cell, RefCell},
    num::NonZeroUsize,
    rc::Rc,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use lru::LruCache;
use rquickjs::{
    CatchResultExt, CaughtError, Coerced, Context, Ctx, Function, Object, Persistent, Runtime,
    Value,
    context::{EvalOptions, intrinsic},
};
use turnpike_engine::{Dice, host::Script};

use crate::{
    host_functions::{self, EFFECTS, Effects},
    limits::{
        LOAD_TIME_MAX, MEMORY_BYTES_MAX, MODULES_BYTES_MAX, MODULES_OF_A_SCRIPT, STACK_BYTES_MAX,
    },
    load::Code,
};

/// 2000-01-01 in UTC. `Date` gives this plus a second for each turn.
pub(crate) const EPOCH_MS: u64 = 946_684_800_000;
const OUT_OF_MEMORY: &str = "out of memory";
const MESSAGE_CHARS_MAX: usize = 1000;
const FRAMES_SHOWN: usize = 4;

/// Without `performance` and `WeakRef`, whose results depend on the machine.
type BuiltIns = (
    intrinsic::Date,
    intrinsic::Eval,
    intrinsic::RegExpCompiler,
    intrinsic::RegExp,
    intrinsic::Json,
    intrinsic::Proxy,
    intrinsic::MapSet,
    intrinsic::TypedArrays,
    intrinsic::Promise,
);

/// Its values come first, as they must be dropped before their runtime.
pub(crate) struct Realm {
    modules: RefCell<LruCache<u64, Persistent<Value<'static>>>>,
    script: Persistent<Function<'static>>,
    bridge: Persistent<Object<'static>>,
    context: Context,
    runtime: Runtime,
    stopwatch: Rc<Stopwatch>,
    file: String,
}

pub(crate) struct Thrown {
    pub(crate) message: String,
    pub(crate) is_out_of_memory: bool,
    pub(crate) is_out_of_time: bool,
}

struct Stopwatch {
    limit: Cell<Duration>,
    started: Cell<Instant>,
    /// Reading CPU time is a system call, so it starts only once a call has proved slow.
    slow_since: Cell<Option<ThreadTime>>,
    has_run_out: Cell<bool>,
}

impl Stopwatch {
    fn restart(&self) {
        self.started.set(Instant::now());
        self.slow_since.set(None);
        self.has_run_out.set(false);
    }

    fn check(&self) -> bool {
        const SLOW: Duration = Duration::from_millis(10);
        match self.slow_since.get() {
            Some(since) => self.has_run_out.set(since.elapsed() > self.limit.get()),
            None => {
                self.slow_since.set((self.started.get().elapsed() > SLOW).then(ThreadTime::now))
            }
        }
        self.has_run_out.get()
    }
}

fn evaluate<'js>(ctx: &Ctx<'js>, file: &str, source: &str) -> rquickjs::Result<Function<'js>> {
    let mut options = EvalOptions::default();
    options.filename = Some(file.into());
    ctx.eval_with_options(source, options)
}

impl Realm {
    /// Compiles the result of [`as_a_function`](crate::module::as_a_function), and runs none of it.
    pub(crate) fn new(file: &str, function: &str) -> Result<Self, String> {
        let runtime = Runtime::new().map_err(|cause| cause.to_string())?;
        runtime.set_memory_limit(MEMORY_BYTES_MAX + 8 * function.len());
        runtime.set_max_stack_size(STACK_BYTES_MAX);
        let context = Context::custom::<BuiltIns>(&runtime).map_err(|cause| cause.to_string())?;
        let (bridge, script) = context.with(|ctx| {
            let compile = || {
                let host = host_functions::all(&ctx)?;
                let run = |source| {
                    evaluate(&ctx, "<turnpike>", source)?.call::<_, Value>((host.clone(),))
                };
                run(include_str!("js/globals.js"))?;
                run(include_str!("js/freeze.js"))?;
                let bridge: Object = run(include_str!("js/bridge.js"))?.get()?;
                bridge.set("declare", run(include_str!("js/declaration.js"))?)?;
                Ok((
                    Persistent::save(&ctx, bridge),
                    Persistent::save(&ctx, evaluate(&ctx, file, function)?),
                ))
            };
            compile().catch(&ctx).map_err(|error| describe_error(&error, file))
        })?;
        let (slow_since, has_run_out) = Default::default();
        let stopwatch = Rc::new(Stopwatch {
            limit: LOAD_TIME_MAX.into(),
            started: Instant::now().into(),
            slow_since,
            has_run_out,
        });
        let watched = stopwatch.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || watched.check())));
        let modules = LruCache::new(MODULES_OF_A_SCRIPT).into();
        Ok(Self { modules, script, bridge, context, runtime, stopwatch, file: file.into() })
    }

    pub(crate) fn of(script: &Script) -> Result<Self, String> {
        let code = Code::of(script);
        let realm = Self::new(&script.file, &code.function)?;
        realm.stopwatch.limit.set(Duration::from_millis(script.declared.cpu_ms.into()));
        if code.reuses_module {
            // A script may catch "out of memory", so other matches' modules must never cause it. Garbage
            // is collected when the heap has grown by half.
            let fitting = NonZeroUsize::new(MODULES_BYTES_MAX / code.module_bytes.max(1));
            realm
                .modules
                .borrow_mut()
                .resize(fitting.unwrap_or(NonZeroUsize::MIN).min(MODULES_OF_A_SCRIPT));
            realm
                .runtime
                .set_memory_limit(realm.bytes_used() + MEMORY_BYTES_MAX + 2 * MODULES_BYTES_MAX);
        }
        Ok(realm)
    }

    pub(crate) fn bytes_used(&self) -> usize {
        self.runtime.run_gc();
        self.runtime.memory_usage().malloc_size as usize
    }

    /// Calls `work` with the bridge and the script's game. That is a new one, unless the last call with
    /// this `match_key` left one.
    pub(crate) fn with_game<T>(
        &self,
        match_key: Option<u64>,
        work: impl for<'js> FnOnce(&Ctx<'js>, Object<'js>, Value<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, Thrown> {
        self.stopwatch.restart();
        self.context.with(|ctx| {
            let run = || {
                let bridge = self.bridge.clone().restore(&ctx)?;
                let earlier =
                    match_key.and_then(|key| self.modules.borrow_mut().get(&key).cloned());
                let game = match earlier {
                    Some(game) => game.restore(&ctx)?,
                    None => self.instantiate(&ctx, &bridge, match_key)?,
                };
                work(&ctx, bridge, game)
            };
            run().catch(&ctx).map_err(|error| self.thrown(&error))
        })
    }

    fn instantiate<'js>(
        &self,
        ctx: &Ctx<'js>,
        bridge: &Object<'js>,
        match_key: Option<u64>,
    ) -> rquickjs::Result<Value<'js>> {
        // The module's own code gets the same time and dice in every call, and takes none of the turn's.
        let dice = Some(Dice::new("", 0, "module"));
        EFFECTS.set(Effects { dice, now_ms: EPOCH_MS as f64, ..Effects::default() });
        let script = self.script.clone().restore(ctx)?;
        let game: Value = bridge.get::<_, Function>("instantiate")?.call((script,))?;
        if let Some(key) = match_key {
            self.modules.borrow_mut().put(key, Persistent::save(ctx, game.clone()));
        }
        Ok(game)
    }

    fn thrown(&self, error: &CaughtError) -> Thrown {
        let mut message = describe_error(error, &self.file);
        // With no memory left for an error, QuickJS throws null.
        let is_null = matches!(error, CaughtError::Value(value) if value.is_null());
        let is_out_of_memory = is_null || message.contains(OUT_OF_MEMORY);
        if self.stopwatch.has_run_out.get() {
            let why = format!("it ran for more than {:?}", self.stopwatch.limit.get());
            message = message.replacen("InternalError: interrupted", &why, 1);
        } else if is_out_of_memory {
            let place = message.find(", at ").map_or("", |start| &message[start..]);
            message = format!(
                "it {}ran {OUT_OF_MEMORY}, of which it has {} MiB{place}",
                if is_null { "threw null, or " } else { "" },
                MEMORY_BYTES_MAX >> 20
            );
        }
        Thrown { message, is_out_of_memory, is_out_of_time: self.stopwatch.has_run_out.get() }
    }

    /// Callbacks of promises are never run, and would pile up.
    pub(crate) fn has_leftovers(&self) -> bool {
        self.stopwatch.has_run_out.get() || self.runtime.is_job_pending()
    }
}

/// A script's text may hold a player's, which must not forge a line of the log.
pub(crate) fn one_line(text: &str) -> String {
    text.chars()
        .take(MESSAGE_CHARS_MAX)
        .map(|letter| if letter.is_control() { ' ' } else { letter })
        .collect()
}

/// The error in one line, with its innermost places in `file`.
pub(crate) fn describe_error(error: &CaughtError, file: &str) -> String {
    let (value, stack) = match error {
        CaughtError::Exception(exception) => (exception.as_value(), exception.stack()),
        CaughtError::Value(value) => (value, None),
        CaughtError::Error(error) => return error.to_string(),
    };
    let text = value.get::<Coerced<rquickjs::String>>().and_then(|text| text.0.to_string_lossy());
    let text = one_line(&text.unwrap_or_else(|_| "an error with no text".into()));
    let stack = stack.unwrap_or_default();
    let mut frames =
        Vec::from_iter(stack.lines().map(str::trim).filter(|frame| frame.contains(file)));
    frames.dedup();
    let places = frames.iter().take(FRAMES_SHOWN).map(|frame| format!(", {}", one_line(frame)));
    format!("{text}{}{}", String::from_iter(places), hint(&text))
}

fn hint(error: &str) -> &'static str {
    let lacks = |names: &[&str]| {
        names.iter().any(|name| error.ends_with(&format!(": {name} is not defined")))
    };
    if lacks(&["window", "document", "localStorage", "sessionStorage", "navigator", "alert"]) {
        ". The rules run on the server, which is not a browser"
    } else if lacks(&["setTimeout", "setInterval", "fetch", "performance", "Intl"]) {
        ". The rules have no timers, network or other input than their arguments"
    } else if lacks(&["require", "module", "exports"]) || error.contains("could not load module") {
        ". A script is one ES module with no imports, so bundle it, as `turnpike-js build` does"
    } else if error.contains("not extensible") {
        ". Built-in objects are frozen, and cannot be given new methods"
    } else {
        ""
    }
}
