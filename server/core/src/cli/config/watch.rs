//! Reads the config and the content again when their files change. A wrong one changes nothing.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use super::{Sources, content};
use crate::{
    admission::{JobOwner, Urgency},
    lobby::{Lobby, config::Config, events},
    maintenance::Maintenance,
    support::lock,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// What a config was read from: the generation of the games, and each file with its time and size.
#[derive(Clone, PartialEq)]
pub(crate) struct Fingerprint(u64, Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Sources {
    pub(crate) fn fingerprint(&self, generation: u64) -> Fingerprint {
        let content = self
            .content
            .iter()
            .flat_map(|folder| content::list(folder).unwrap_or(vec![folder.clone()]));
        let stamped = |path: PathBuf| {
            let stamp = path.metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (path, stamp.ok())
        };
        Fingerprint(generation, self.file.iter().cloned().chain(content).map(stamped).collect())
    }
}

pub(crate) async fn keep_watching(
    sources: Sources,
    mut read: Fingerprint,
    lobby: Arc<Lobby>,
    maintenance: Arc<Maintenance>,
) {
    let (mut seen, mut is_stored) = (read.clone(), true);
    let mut are_heats_current = false;
    while maintenance.shutdown.sleep(LOOK_EVERY).await {
        let (own, games) = (sources.clone(), lobby.games.served());
        let generation = games.generation;
        let Ok(now) = tokio::task::spawn_blocking(move || own.fingerprint(generation)).await else {
            continue;
        };
        // It waits for a second look that is the same, as a file that is being saved may be empty or cut short.
        if std::mem::replace(&mut seen, now) == seen && seen != read {
            read = seen.clone();
            let (own, owner) = (
                sources.clone(),
                JobOwner { urgency: Urgency::Turn, address: None, subject: None },
            );
            let config =
                lobby.admission.rules_pool.run(owner, move || Config::read(&games.all, &own)).await;
            let problem = config
                .as_ref()
                .err()
                .map(|cause| format!("{cause:#}").replace(char::is_control, " "));
            match &problem {
                Some(problem) => tracing::error!("the config stays as it was: {problem}"),
                None => tracing::info!("read the config again"),
            }
            if let Ok(config) = config {
                // Storing them cuts every back-off short, so only a change does it.
                is_stored &= config.webhooks == lobby.config().webhooks;
                are_heats_current = false;
                lobby.config.send_replace(Arc::new(config));
            }
            *lock(&maintenance.config_problem) = problem;
            maintenance.sample_is_due.notify_one();
        }
        // Each is tried until the database has taken it.
        is_stored = is_stored || lobby.store.set_webhooks(&lobby.config().webhooks).await.is_ok();
        are_heats_current = are_heats_current || events::follow_config(&lobby).await.is_ok();
    }
}
