use std::sync::Arc;

use tokio::sync::Semaphore;

/// Runs heavy work off the IO threads, a fixed number of jobs at a time, in order of arrival.
pub(crate) struct Pool(Arc<Semaphore>);

impl Pool {
    pub(crate) fn new(threads: usize) -> Self {
        Self(Arc::new(Semaphore::new(threads)))
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        let place = self.0.clone().acquire_owned().await;
        let span = tracing::Span::current();
        let running = tokio::task::spawn_blocking(move || {
            let _held_even_if_the_caller_leaves = place;
            span.in_scope(job)
        });
        match running.await.map_err(tokio::task::JoinError::try_into_panic) {
            Ok(result) => result,
            Err(Ok(panic)) => std::panic::resume_unwind(panic),
            // The runtime is shutting down, and is about to drop the caller too.
            Err(Err(_)) => std::future::pending().await,
        }
    }
}
