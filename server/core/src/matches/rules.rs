//! Finds the rules that a match is played on. Those of a script may be older than what new matches take.

use turnpike_engine::host::Rules;

use crate::{
    model::{GameRegistry, MatchRow},
    store::{Error, Result, Store},
};

/// It fails as [`Error::Unreadable`] if this server cannot have them.
pub(crate) async fn of_match(store: &Store, games: &GameRegistry, row: &MatchRow) -> Result<Rules> {
    if let Some(hash) = &row.script {
        return by_hash(store, games, hash).await;
    }
    // A script may have taken the name of a game that this program once had.
    let rules = games
        .rules(&row.settings.game)
        .ok()
        .filter(|rules| !row.started || rules.script().is_none());
    rules.ok_or_else(|| {
        Error::Unreadable(format!("this server has no game {:?}", row.settings.game))
    })
}

/// For what can be shown without the rules, such as a replay.
pub(crate) async fn if_known(
    store: &Store,
    games: &GameRegistry,
    row: &MatchRow,
) -> Result<Option<Rules>> {
    match of_match(store, games, row).await {
        Err(Error::Unreadable(_)) => Ok(None),
        found => found.map(Some),
    }
}

pub(crate) async fn by_hash(store: &Store, games: &GameRegistry, hash: &str) -> Result<Rules> {
    if let Some(rules) = games.script(hash) {
        return Ok(rules);
    }
    let unreadable = |why: &str| Error::Unreadable(format!("the script {hash} {why}"));
    let engine =
        games.engine.ok_or_else(|| unreadable("needs a program that has the script engine"))?;
    let (file, source) = store.script(hash).await?.ok_or_else(|| unreadable("is not stored"))?;
    // After a restart, all of a script's matches ask at once, and each load is kept for good.
    let _loading = LOADING.lock().await;
    if let Some(rules) = games.script(hash) {
        return Ok(rules);
    }
    let loaded = tokio::task::spawn_blocking(move || (engine.load)(&file, &source)).await;
    let rules =
        loaded.map_err(|cause| unreadable(&cause.to_string()))?.map_err(Error::Unreadable)?;
    match rules.script().is_some_and(|script| script.hash == hash) {
        true => Ok(games.remember(rules)),
        false => Err(unreadable("is damaged")),
    }
}

static LOADING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
