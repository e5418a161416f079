use std::time::Duration;

use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// The signal that the server is stopping, and the tasks that it waits for before it exits.
#[derive(Clone, Default)]
pub(crate) struct Shutdown {
    pub(crate) token: CancellationToken,
    pub(crate) tasks: TaskTracker,
}

impl Shutdown {
    /// False if the server began to stop meanwhile.
    pub(crate) async fn sleep(&self, time: Duration) -> bool {
        self.token.run_until_cancelled(tokio::time::sleep(time)).await.is_some()
    }
}
