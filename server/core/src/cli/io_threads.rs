//! The threads that serve sockets and requests.

use std::{
    cell::Cell,
    num::{NonZero, NonZeroU8},
    time::{Duration, Instant},
};

use tokio::runtime::{Builder, Handle, Runtime};

/// Waking a thread costs more than most messages do. So a thread that is woken more often than this
/// sleeps this long whenever it runs out of work, and then handles all that has come in one batch.
const BATCH_WINDOW: Duration = Duration::from_millis(1);
/// With fewer tasks, and so sockets, the traffic may be one client that waits for each answer.
const BATCHED_TASKS_MIN: usize = 200;

thread_local! {
    static PARKED_AT: Cell<Instant> = Cell::new(Instant::now());
    /// A moving average of how long the thread has had to wait for work.
    static USUAL_WAIT: Cell<Duration> = const { Cell::new(Duration::from_secs(1)) };
}

/// By default half of the cores, as threads with too little to share spend their time waking each other.
pub(super) fn runtime(threads: Option<NonZeroU8>) -> std::io::Result<Runtime> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = threads.map_or(cores.div_ceil(2), |threads| threads.get().into());
    let mut builder =
        if threads == 1 { Builder::new_current_thread() } else { Builder::new_multi_thread() };
    builder.worker_threads(threads).on_thread_park(before_waiting).on_thread_unpark(after_waiting);
    builder.enable_all().build()
}

fn before_waiting() {
    if USUAL_WAIT.get() < BATCH_WINDOW
        && Handle::current().metrics().num_alive_tasks() >= BATCHED_TASKS_MIN
    {
        std::thread::sleep(BATCH_WINDOW);
    }
    PARKED_AT.set(Instant::now());
}

fn after_waiting() {
    USUAL_WAIT.set((15 * USUAL_WAIT.get() + PARKED_AT.get().elapsed()) / 16);
}
