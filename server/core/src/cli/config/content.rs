//! Reads the `--content` folder, which has a folder of TOML files for each game.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use turnpike_engine::host::Rules;
use turnpike_protocol::{Hosted, Json, form::Field, http::NewMatch};
use walkdir::WalkDir;

use super::rules_of;
use crate::lobby::{
    self,
    content::{Content, ContentFile, GameContent, MARK},
};

/// With its edition, a name then fits a record board's column.
const NAME_CHARS_MAX: usize = 24;

/// Every `GAME/NAME.toml`. Editors keep their own files under names that start with a dot.
pub(super) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        WalkDir::new(folder).max_depth(2).follow_links(true).sort_by_file_name().into_iter();
    let mut paths = Vec::new();
    for entry in entries
        .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry?;
        ensure!(
            entry.depth() > 0 || entry.file_type().is_dir(),
            "{} is not a folder",
            folder.display()
        );
        let is_toml = entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        paths.extend((entry.depth() == 2 && is_toml).then(|| entry.into_path()));
    }
    Ok(paths)
}

pub(super) fn read(games: &[Rules], folder: Option<&Path>) -> Result<Content> {
    let mut content = Content::default();
    for rules in games {
        let keys = rules.form().options.into_iter().filter(|it| it.takes_a_file).map(|it| it.key);
        let game = GameContent { keys: keys.collect(), files: Default::default() };
        content.0.extend((!game.keys.is_empty()).then_some((rules.name(), game)));
    }
    for path in folder.map(list).transpose().context("cannot read --content")?.unwrap_or_default() {
        let mut add = || {
            let rules = *rules_of(games, &folder_name(&path))?;
            let (name, file) = (name_of(&path)?, read_file(rules, &path)?);
            check_name_is_free(rules, &name)?;
            let files = &mut content.0.get_mut(rules.name()).expect("the game took the file").files;
            ensure!(
                files.insert(name, file).is_none(),
                "another file has that name in other letter case"
            );
            Ok(())
        };
        add().with_context(|| format!("in {}", path.display()))?;
    }
    Ok(content)
}

pub(crate) fn folder_name(path: &Path) -> String {
    path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn name_of(path: &Path) -> Result<String> {
    let (name, is_plain) =
        (stem(path), |each: char| each.is_alphanumeric() || "-_ ".contains(each));
    ensure!(
        name.chars().all(is_plain) && name.trim() == name && name.chars().count() <= NAME_CHARS_MAX,
        "players choose the file by its name, which must be at most {NAME_CHARS_MAX} letters, digits, spaces, - or _"
    );
    Ok(name)
}

pub(crate) fn check_name_is_free(rules: Rules, name: &str) -> Result<()> {
    let fields = rules.form().options;
    let mut shipped =
        fields.iter().filter(|field| field.takes_a_file).flat_map(|field| &field.values);
    ensure!(
        shipped.all(|each| each.value != name),
        "{} has its own {name}. Rename the file",
        rules.name()
    );
    Ok(())
}

/// The options that choose `value` in a field, with whatever makes the field apply.
pub(crate) fn options_for(field: &Field, value: &Value) -> Json {
    let conditions =
        field.when.iter().filter_map(|(key, values)| Some((key.clone(), values.first()?.clone())));
    Json::of(&Map::from_iter(conditions.chain([(field.key.clone(), value.clone())])))
}

/// Fails unless the game can start a match on it.
pub(crate) fn read_file(rules: Rules, path: &Path) -> Result<ContentFile> {
    let mut fields: Map<String, Value> = Json::from_toml(std::fs::File::open(path)?)?.read()?;
    fields.entry("name").or_insert(stem(path).into());
    // Rewording a file or adding a comment changes no race, and so keeps its records.
    let mut played = fields.clone();
    played.retain(|key, _| !["name", "about", MARK].contains(&key.as_str()));
    let edition = hex::encode(&Sha256::digest(Json::of(&played).text())[..3]);
    fields.insert(MARK.into(), serde_json::to_value(Hosted { name: stem(path), edition })?);

    let (mut file, mut refusals) =
        (ContentFile { value: fields.into(), fields: Vec::new() }, Vec::new());
    let (fewest, most) = rules.seats().into_inner();
    for (index, field) in rules.form().options.iter().enumerate().filter(|(_, it)| it.takes_a_file)
    {
        let request = NewMatch::builder().game(rules.name()).seats(most.min(2).max(fewest).into());
        let request = request.options(options_for(field, &file.value)).build();
        let mut alone = request.clone();
        alone.seats = fewest.into();
        let try_out = |request| lobby::dry_run(rules, &Content::default(), request);
        match try_out(&alone).or_else(|_| try_out(&request)) {
            Ok(_) => file.fields.push(index),
            Err(refusal) => refusals.push(refusal),
        }
    }
    match refusals.pop() {
        _ if !file.fields.is_empty() => Ok(file),
        Some(refusal) => Err(refusal.into()),
        None => bail!("{} takes no files", rules.name()),
    }
}
