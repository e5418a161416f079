//! Finds a pool's thread on which a script is stuck inside a built-in function. Such a call cannot be
//! interrupted, so its job is given up, and another thread takes this one's place until it ends.

use std::{
    fmt,
    sync::{Arc, Mutex, Once, Weak},
    time::Duration,
};

use tokio::sync::oneshot;
use turnpike_engine::host::{CallWatch, WatchedCall};

use crate::support::lock;

/// Time is counted in looks, so that a frozen machine fails no match.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// How many times its CPU time a call may last, as the machine may be busy.
const PATIENCE: u32 = 10;
/// Each still takes a core.
const REPLACED_MAX: usize = 16;

static THREADS: Mutex<Vec<Weak<Watched>>> = Mutex::new(Vec::new());

pub(crate) struct Stuck(WatchedCall);

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let WatchedCall { script, function, line } = self.0;
        write!(f, "`{function}` ({}:{line}) is stuck inside a built-in function", script.file)
    }
}

pub(super) struct Watched {
    calls: CallWatch,
    replace: Box<dyn Fn() + Send + Sync>,
    job: Mutex<JobState>,
}

#[derive(Default)]
struct JobState {
    on_stuck: Option<oneshot::Sender<Stuck>>,
    /// The number of the call that was running at the last look, and at how many looks it has been.
    seen: (u64, u32),
    is_replaced: bool,
}

pub(super) fn watch_this_thread(replace: impl Fn() + Send + Sync + 'static) -> Arc<Watched> {
    static START: Once = Once::new();
    START.call_once(|| drop(std::thread::spawn(keep_looking)));
    let watched = Arc::new(Watched {
        calls: CallWatch::of_this_thread(),
        replace: Box::new(replace),
        job: Mutex::default(),
    });
    lock(&THREADS).push(Arc::downgrade(&watched));
    watched
}

fn keep_looking() {
    loop {
        std::thread::sleep(LOOK_EVERY);
        lock(&THREADS).retain(|thread| thread.strong_count() > 0);
        let threads = Vec::from_iter(lock(&THREADS).iter().filter_map(Weak::upgrade));
        let replaced = threads.iter().filter(|thread| lock(&thread.job).is_replaced).count();
        threads.iter().for_each(|thread| thread.look(replaced < REPLACED_MAX));
    }
}

impl Watched {
    pub(super) fn begin_job(&self, on_stuck: Option<oneshot::Sender<Stuck>>) {
        lock(&self.job).on_stuck = on_stuck;
    }

    /// Returns whether another thread has taken this one's place.
    pub(super) fn end_job(&self) -> bool {
        lock(&self.job).is_replaced
    }

    fn look(&self, may_replace: bool) {
        // Locked first, so that the job cannot end between the look and the replacement.
        let mut job = lock(&self.job);
        let Some((number, call)) = self.calls.current() else { return };
        job.seen = (number, if job.seen.0 == number { job.seen.1 + 1 } else { 1 });
        if job.seen.1 != PATIENCE * call.script.declared.cpu_ms.div_ceil(1000) {
            return;
        }
        let unheard =
            job.on_stuck.take().map_or(Err(Stuck(call)), |waiter| waiter.send(Stuck(call)));
        unheard.unwrap_or_else(|stuck| tracing::error!("{stuck}"));
        if may_replace && !std::mem::replace(&mut job.is_replaced, true) {
            (self.replace)();
        }
    }
}
