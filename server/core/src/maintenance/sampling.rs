//! Stores the server's load every few seconds, for the console's charts.

use std::{sync::Arc, time::Duration};

use super::Maintenance;
use crate::{
    administration::operations::SAMPLE_EVERY_MS,
    model::host_api::Sample,
    support::{Metrics, lock, now_ms},
};

impl Maintenance {
    pub(crate) async fn keep_sampling(self: Arc<Self>, metrics: Arc<Metrics>) {
        let mut stored = [0; 3];
        loop {
            let totals =
                [&metrics.turns, &metrics.late_turns, &metrics.errors].map(|each| each.get());
            let [turns, late_turns, errors] = [0, 1, 2].map(|at| totals[at] - stored[at]);
            let sample = Sample {
                at_ms: now_ms(),
                matches: metrics.matches.get(),
                sockets: metrics.sockets.get(),
                turns,
                late_turns,
                errors,
                is_draining: self.admission.is_draining(),
                config_problem: lock(&self.config_problem).clone(),
            };
            // While the database is down, the counts add up for the next sample.
            if self.store.add_sample(&self.server_name, &sample).await.is_ok() {
                stored = totals;
            }
            let rest = tokio::time::timeout(
                Duration::from_millis(SAMPLE_EVERY_MS),
                self.sample_is_due.notified(),
            );
            if self.shutdown.token.run_until_cancelled(rest).await.is_none() {
                return;
            }
        }
    }
}
