//! Turns an ES module into a function that returns its default export. QuickJS evaluates a module only
//! once, but a function can be run for every call without being compiled again.

use std::ops::Range;

use rquickjs::{CatchResultExt, Context, Module, Runtime};

use crate::{
    limits::{MEMORY_BYTES_MAX, STACK_BYTES_MAX},
    realm::describe_error,
};

const EXPORT: &str = "export";
/// As long as `export default`, so that errors name the right columns.
const DEFAULT: &str = "$turnpikeGame=";
const NO_DEFAULT: &str = "it must export its game, as in `export default { … }`";

/// Every line keeps its number.
pub(crate) fn as_a_function(file: &str, source: &str) -> Result<String, String> {
    parse(file, source)?;
    let (mut body, mut game) = (source.to_owned(), None);
    for (start, _) in source.rmatch_indices(EXPORT) {
        let Some((statement, exported)) = statement_at(source, start) else { continue };
        // Only the parser knows whether the word is in a string or a comment, where anything may stand.
        let mut spoilt = source.to_owned();
        spoilt.replace_range(start..start + EXPORT.len(), "@@@@@@");
        if parse(file, &spoilt).is_ok() {
            continue;
        }
        let lines = "\n".repeat(source[statement.clone()].matches('\n').count());
        let (replacement, name) = match exported {
            Exported::Expression => (DEFAULT, Some(DEFAULT.trim_end_matches('='))),
            Exported::Declaration => (";     ", None),
            Exported::Names { default } => (";", default),
        };
        body.replace_range(statement, &format!("{replacement}{lines}"));
        game = game.or(name);
    }
    let game = game.ok_or(NO_DEFAULT)?;
    let body = body.strip_prefix("#!").map_or(body.clone(), |rest| format!("//{rest}"));
    Ok(format!(
        "((globalThis,global,Reflect)=>function(){{let $turnpikeGame;{body}\n;return {game}}}())"
    ))
}

enum Exported<'a> {
    Expression,
    Declaration,
    Names { default: Option<&'a str> },
}

/// The part of an `export` statement that has to go, if the text at `start` looks like one.
fn statement_at(source: &str, start: usize) -> Option<(Range<usize>, Exported<'_>)> {
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    let after = &source[start + EXPORT.len()..];
    let before = source[..start].trim_end_matches([' ', '\t']);
    if source[..start].ends_with(is_in_a_name)
        || before.ends_with(['.', '#'])
        || after.starts_with(is_in_a_name)
    {
        return None;
    }
    let rest = after.trim_start();
    let rest_start = source.len() - rest.len();
    if let Some((names, _)) = rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
        let default = names.split(',').find_map(|name| {
            let words = Vec::from_iter(name.split_whitespace());
            matches!(words[..], [_, "as", "default"]).then(|| words[0])
        });
        return Some((start..rest_start + names.len() + 2, Exported::Names { default }));
    }
    match rest.split(|letter| !is_in_a_name(letter)).next()? {
        word @ "default" => Some((start..rest_start + word.len(), Exported::Expression)),
        "const" | "let" | "var" | "function" | "class" | "async" => {
            Some((start..start + EXPORT.len(), Exported::Declaration))
        }
        _ => None,
    }
}

/// Runs none of the script.
fn parse(file: &str, source: &str) -> Result<(), String> {
    let runtime = Runtime::new().map_err(|cause| cause.to_string())?;
    runtime.set_memory_limit(4 * MEMORY_BYTES_MAX);
    runtime.set_max_stack_size(STACK_BYTES_MAX);
    Context::full(&runtime).map_err(|cause| cause.to_string())?.with(|ctx| {
        let declared = Module::declare(ctx.clone(), file, source).catch(&ctx);
        declared.map(drop).map_err(|error| describe_error(&error, file))
    })
}
