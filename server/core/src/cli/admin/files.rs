//! The commands that write a file.

use std::{io::Write, path::Path, pin::pin};

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use tempfile::NamedTempFile;

use crate::{
    matches::replay::{ReplayScope, ReplayWriter},
    model::{GameRegistry, MatchRow},
    store::Store,
};

/// A temporary file that only its owner can read, to be renamed to `path` once complete.
fn draft_of(path: &Path) -> Result<NamedTempFile> {
    let cannot = || format!("cannot create {}", path.display());
    ensure!(!path.exists(), "{}: it exists already", cannot());
    let path = std::path::absolute(path)?;
    NamedTempFile::with_suffix_in(".part", path.parent().unwrap_or(&path)).with_context(cannot)
}

fn finish(draft: NamedTempFile, path: &Path) -> Result<()> {
    let finish = || {
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path).map_err(|failed| failed.error)
    };
    finish().map(drop).with_context(|| format!("cannot write {}", path.display()))
}

pub(super) async fn back_up(store: &Store, path: &Path) -> Result<String> {
    let draft = draft_of(path)?;
    let copied = store.back_up(draft.path()).await;
    copied.with_context(|| format!("cannot write {}", path.display()))?;
    finish(draft, path).map(|()| format!("Copied {} to {}.", store.place, path.display()))
}

pub(super) async fn export(
    games: &GameRegistry,
    store: &Store,
    row: MatchRow,
    path: &Path,
) -> Result<String> {
    let mut writer = ReplayWriter::new(store, games, row.clone(), ReplayScope::Whole, "").await?;
    let mut draft = draft_of(path)?;
    draft.write_all(writer.header().as_bytes())?;
    let mut pages = pin!(store.history(row.id, 1..=row.turns_played));
    while let Some(page) = pages.try_next().await? {
        draft.write_all(writer.turns(&page)?.as_bytes())?;
    }
    draft.write_all(writer.ending().as_bytes())?;
    finish(draft, path).map(|()| format!("Wrote the {} turns of {}.", row.turns_played, row.code))
}
