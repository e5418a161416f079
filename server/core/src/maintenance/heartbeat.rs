//! Writes the store's heartbeat every few seconds, and whenever `/readyz` wants proof of a write.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep, timeout},
};
use turnpike_protocol::Failure;

use super::Maintenance;
use crate::{
    room::Event,
    store::tables::heartbeat::OUTAGE_MS_MIN,
    support::{database_unavailable, now_ms},
};

const BEAT_EVERY: Duration = Duration::from_millis(OUTAGE_MS_MIN / 3);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// Anyone may request `/readyz`, so this bounds the writes that it can cause.
const BEAT_GAP_MIN: Duration = Duration::from_millis(100);
const READY_WAIT_MAX: Duration = Duration::from_secs(2);

pub(crate) struct Heartbeat {
    is_wanted: Notify,
    /// When the last heartbeat write began, and its result.
    last: watch::Sender<(Instant, Result<(), Failure>)>,
}

impl Heartbeat {
    pub(crate) fn new() -> Self {
        Self { is_wanted: Notify::new(), last: watch::Sender::new((Instant::now(), Ok(()))) }
    }

    /// The result of a write that began after this call.
    pub(crate) async fn check_writable(&self) -> Result<(), Failure> {
        let (asked_at, mut last) = (Instant::now(), self.last.subscribe());
        self.is_wanted.notify_one();
        match timeout(READY_WAIT_MAX, last.wait_for(|(began_at, _)| *began_at > asked_at)).await {
            Ok(Ok(beat)) => beat.1.clone(),
            _ => Err(database_unavailable()),
        }
    }
}

impl Maintenance {
    pub(crate) async fn keep_beating(self: Arc<Self>) {
        let (mut alive_ms, mut exchanged_at) = (now_ms(), Instant::now());
        loop {
            let pause =
                if self.heartbeat.last.borrow().1.is_ok() { BEAT_EVERY } else { RETRY_EVERY };
            tokio::select! {
                () = self.shutdown.token.cancelled() => return,
                _ = timeout(pause, self.heartbeat.is_wanted.notified()) => {}
            }
            let began_at = Instant::now();
            let result = self.store.beat(OUTAGE_MS_MIN).await.map_err(Failure::from);
            let is_alive = result.is_ok();
            self.heartbeat.last.send_modify(|last| *last = (began_at, result));
            // After an outage, reloading each match extends its deadline by the time lost.
            if is_alive && std::mem::replace(&mut alive_ms, now_ms()) + OUTAGE_MS_MIN < alive_ms {
                self.runtime.send_to_all(|| Event::Reload);
            }
            if is_alive && exchanged_at.elapsed() >= RETRY_EVERY {
                exchanged_at = Instant::now();
                if let Err(error) = self.admission.storage.sync_with_store(&self.store).await {
                    tracing::warn!("cannot save what addresses have stored: {error}");
                }
            }
            sleep(BEAT_GAP_MIN).await;
        }
    }
}
