//! Gathers the games that a command works on: the program's own, and the scripts in `--games`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use turnpike_engine::host::{Rules, ScriptEngine};

use crate::{maintenance::script_folder::ScriptFolder, model::GameRegistry};

pub(crate) struct Games {
    pub(crate) registry: GameRegistry,
    pub(crate) folder: Option<ScriptFolder>,
}

impl Games {
    /// Fails if any script does not load.
    pub(crate) fn load(
        built_in: Vec<Rules>,
        engine: Option<ScriptEngine>,
        path: Option<&Path>,
    ) -> Result<Self> {
        let registry = GameRegistry::new(built_in.clone(), engine);
        let Some(path) = path else { return Ok(Self { registry, folder: None }) };
        let engine = engine.context("this program was built without the script engine, so it cannot serve a folder of games")?;
        ensure!(
            !path.is_file(),
            "{} is a file. Name the folder that holds the scripts",
            path.display()
        );
        let mut folder = ScriptFolder::new(path.into(), engine, built_in);
        folder.load(folder.list().map_err(|why| anyhow!(why))?);
        ensure!(folder.problems().is_empty(), "{}", folder.problems().join(". "));
        registry.serve_scripts(folder.games());
        Ok(Self { registry, folder: Some(folder) })
    }

    /// With no name, the first.
    pub(crate) fn called(&self, name: Option<&str>) -> Result<Rules> {
        let all = &self.registry.served().all;
        let found = all
            .iter()
            .find(|rules| name.is_none_or(|name| name.eq_ignore_ascii_case(rules.name())));
        let known = || Vec::from_iter(all.iter().map(Rules::name)).join(", ");
        let hint = name
            .filter(|name| Path::new(name).is_dir())
            .map(|name| format!(". For that folder, write --games {name}"));
        found.copied().with_context(|| {
            format!("there is no such game here, only {}{}", known(), hint.unwrap_or_default())
        })
    }
}
