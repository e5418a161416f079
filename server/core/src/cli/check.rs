//! The command `check`, for a track, a level or a config.

use std::{io::Write, path::Path};

use anyhow::{Context, Result, bail};
use turnpike_engine::host::Rules;

use super::{
    config::{Sources, content},
    games::Games,
};
use crate::lobby::config::Config;

/// The file's game is the one that its folder is named after, or else the first that takes it.
pub(super) fn file(games: &Games, path: &Path, as_a_config: Sources) -> Result<()> {
    let path = &std::path::absolute(path)?;
    std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut candidates = games.registry.served().all.clone();
    candidates.retain(|rules| rules.form().options.iter().any(|field| field.takes_a_file));
    let mut refusals = Vec::new();
    if let Ok(own) = games.called(Some(&content::folder_name(path))) {
        candidates = vec![own];
    } else {
        match Config::read(&games.registry.served().all, &as_a_config) {
            Ok(config) => {
                println!("It is a good config. Scheduled events: {}.", config.events.len());
                return Ok(());
            }
            Err(refusal) => refusals.push(format!("As a config, {refusal:#}")),
        }
    }
    for rules in candidates {
        match describe(rules, path) {
            Ok(text) => {
                // The reader may close the pipe early, as `head` does.
                let _ = writeln!(std::io::stdout(), "{text}");
                return Ok(());
            }
            Err(refusal) => refusals.push(format!("For {}, {refusal:#}", rules.name())),
        }
    }
    bail!("{} cannot be used.\n{}", path.display(), refusals.join("\n"))
}

fn describe(rules: Rules, path: &Path) -> Result<String> {
    let (file, form) = (content::read_file(rules, path)?, rules.form());
    let fields = Vec::from_iter(file.fields.iter().map(|&index| &form.options[index]));
    let uses =
        fields.iter().flat_map(|field| field.when.values().flatten()).filter_map(|it| it.as_str());
    let uses = Some(Vec::from_iter(uses).join(", ")).filter(|uses| !uses.is_empty());
    let listing = content::name_of(path).and_then(|name| {
        content::check_name_is_free(rules, &name)?;
        let edition = file.value["hosted"]["edition"].as_str().unwrap_or_default();
        Ok(format!(
            "As {}/{name}.toml in --content, it is {name}, in edition {edition}.",
            rules.name()
        ))
    });
    Ok(format!(
        "{}\nIt is a good {} for {}{}. {}",
        rules.draw(&content::options_for(fields[0], &file.value)),
        fields[0].key,
        rules.name(),
        uses.map(|uses| format!(" ({uses})")).unwrap_or_default(),
        listing.unwrap_or_else(|why| format!("It cannot go in --content as it is named: {why}."))
    ))
}
