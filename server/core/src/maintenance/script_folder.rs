//! Reads the folder of `--games`: each `NAME.js`, and the screen in `NAME/` if that has a `game.js`.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use turnpike_engine::host::{Rules, ScriptEngine};
use walkdir::{DirEntry, WalkDir};

use crate::{
    model::{Screen, check_game},
    support::limits::SCREEN_BYTES_MAX,
};

/// The size and the time of each file.
type Stamps = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;
/// For each script, the stamps of its own file and of its screen's files.
pub(crate) type Listing = BTreeMap<PathBuf, (Stamps, Stamps)>;

pub(crate) struct ScriptFolder {
    path: PathBuf,
    engine: ScriptEngine,
    built_in: Vec<Rules>,
    /// As it was last loaded.
    pub(crate) listing: Listing,
    /// By file, the last version that loaded.
    loaded: BTreeMap<PathBuf, (Rules, Option<Screen>)>,
    problems: BTreeMap<PathBuf, String>,
}

fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.depth() > 0 && (name.starts_with(b".") || name == b"node_modules")
}

/// Links are followed, as Kubernetes mounts files through them.
fn files_in(folder: &Path, depth: usize) -> io::Result<Stamps> {
    let entries = WalkDir::new(folder).max_depth(depth).follow_links(true).into_iter();
    let mut stamps = Stamps::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry)) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry.into_path()))) {
            Ok((about, path)) if about.is_file() => {
                _ = stamps.insert(path, (about.len(), about.modified().ok()))
            }
            Err(error) if error.depth() == 0 => return Err(error.into()),
            // An editor's lock is a link that leads nowhere, and its temporary files come and go.
            _ => {}
        }
    }
    Ok(stamps)
}

fn read_screen(folder: &Path, files: &Stamps) -> Result<Option<Screen>, String> {
    if files.values().map(|(bytes, _)| bytes).sum::<u64>() > SCREEN_BYTES_MAX {
        return Err(format!(
            "the screen in {} is over the limit of {} MiB",
            folder.display(),
            SCREEN_BYTES_MAX >> 20
        ));
    }
    let entry =
        |path: &PathBuf| Ok((path.strip_prefix(folder).unwrap_or(path).into(), read(path)?.into()));
    let screen: BTreeMap<_, _> = files.keys().map(entry).collect::<Result<_, String>>()?;
    Ok((!screen.is_empty()).then(|| screen.into()))
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
}

impl ScriptFolder {
    /// It has loaded nothing yet.
    pub(crate) fn new(path: PathBuf, engine: ScriptEngine, built_in: Vec<Rules>) -> Self {
        let (listing, loaded, problems) = Default::default();
        Self { path, engine, built_in, listing, loaded, problems }
    }

    pub(crate) fn list(&self) -> Result<Listing, String> {
        let is_a_script = |path: &Path| {
            path.extension().is_some_and(|end| {
                end.eq_ignore_ascii_case("js") || end.eq_ignore_ascii_case("mjs")
            })
        };
        let with_its_screen = |(path, stamp): (PathBuf, _)| {
            let folder = path.with_extension("");
            let has_a_screen = folder.join("game.js").is_file();
            let screen = if has_a_screen { files_in(&folder, usize::MAX)? } else { Stamps::new() };
            Ok((path.clone(), (Stamps::from([(path, stamp)]), screen)))
        };
        let list = || -> io::Result<Listing> {
            files_in(&self.path, 1)?
                .into_iter()
                .filter(|(path, _)| is_a_script(path))
                .map(with_its_screen)
                .collect()
        };
        list().map_err(|cause| format!("cannot read the folder {}: {cause}", self.path.display()))
    }

    /// Loads the scripts that differ in a new listing. One that fails stays as it was.
    pub(crate) fn load(&mut self, listing: Listing) {
        self.loaded.retain(|file, _| listing.contains_key(file));
        // Those that failed are tried again, as the other script with their name may have gone.
        let failed = std::mem::take(&mut self.problems);
        for (file, stamps) in &listing {
            if self.listing.get(file) == Some(stamps) && !failed.contains_key(file) {
                continue;
            }
            match self.load_one(file, &stamps.1) {
                Ok(game) => _ = self.loaded.insert(file.clone(), game),
                Err(problem) => _ = self.problems.insert(file.clone(), problem),
            }
        }
        self.listing = listing;
    }

    fn load_one(&self, file: &Path, screen: &Stamps) -> Result<(Rules, Option<Screen>), String> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let rules = (self.engine.load)(&name, &read(file)?)?;
        let others =
            self.loaded.iter().filter(|(other, _)| *other != file).map(|(_, (rules, _))| *rules);
        let others = Vec::from_iter(others.chain(self.built_in.iter().copied()));
        check_game(rules, &others).map_err(|why| format!("{name} does not load: {why}"))?;
        Ok((rules, read_screen(&file.with_extension(""), screen)?))
    }

    pub(crate) fn games(&self) -> Vec<(Rules, Option<Screen>)> {
        self.loaded.values().cloned().collect()
    }

    pub(crate) fn problems(&self) -> Vec<String> {
        self.problems.values().cloned().collect()
    }
}
