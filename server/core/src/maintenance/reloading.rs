//! Serves each script anew when its file changes.

use std::{sync::Arc, time::Duration};

use turnpike_engine::host::Rules;

use super::{Maintenance, script_folder::ScriptFolder};
use crate::{
    model::GameRegistry,
    players::results,
    store::{self, Store},
    support::lock,
};

/// What must be stored before a game is served. Any server can then run the matches that begin on it.
pub(crate) async fn prepare(store: &Store, rules: Rules) -> store::Result<()> {
    if let Some(script) = rules.script() {
        store.save_script(script).await?;
    }
    results::upgrade_boards(store, rules).await
}

impl Maintenance {
    /// It polls, as notifications of changes do not cross every kind of mount.
    pub(crate) async fn keep_reloading(
        self: Arc<Self>,
        games: Arc<GameRegistry>,
        mut folder: ScriptFolder,
        every: Duration,
    ) {
        let (mut last_seen, mut is_behind) = (Ok(folder.listing.clone()), false);
        while self.shutdown.token.run_until_cancelled(tokio::time::sleep(every)).await.is_some() {
            let looking = tokio::task::spawn_blocking(move || {
                let seen = folder.list();
                // A file that is still changing may be half written.
                let steady =
                    seen.as_ref().ok().filter(|new| seen == last_seen && **new != folder.listing);
                let has_loaded = steady.map(|listing| folder.load(listing.clone())).is_some();
                (folder, seen, has_loaded)
            });
            let Ok(looked) = looking.await else { return };
            let has_loaded;
            (folder, last_seen, has_loaded) = looked;
            self.log_problems(
                last_seen.as_ref().map_or_else(|why| vec![why.clone()], |_| folder.problems()),
            );
            is_behind = (is_behind || has_loaded) && self.publish(&games, &folder).await.is_err();
        }
    }

    fn log_problems(&self, problems: Vec<String>) {
        let mut known = lock(&self.script_problems);
        for problem in problems.iter().filter(|problem| !known.contains(problem)) {
            tracing::error!("{problem}. What was served before still is");
        }
        *known = problems;
    }

    async fn publish(&self, games: &GameRegistry, folder: &ScriptFolder) -> store::Result<()> {
        let (scripts, served) = (folder.games(), games.served());
        let hash = |rules: &Rules| rules.script().map(|script| &script.hash);
        let mut has_changed = scripts.len() + games.built_in().len() != served.all.len();
        for (rules, screen) in &scripts {
            if served.all.iter().all(|earlier| hash(earlier) != hash(rules)) {
                prepare(&self.store, *rules).await?;
                tracing::info!(
                    game = rules.name(),
                    script = hash(rules),
                    "new matches take a new script"
                );
                has_changed = true;
            }
            has_changed |= served.screens.get(rules.name()) != screen.as_ref();
        }
        if has_changed {
            games.serve_scripts(scripts);
        }
        Ok(())
    }
}
