//! The `verify` command.

use std::{fs::File, path::Path};

use anyhow::{Context, anyhow};
use turnpike_engine::host::{Checked, Rules, Span, Verifier};
use turnpike_protocol::replay::{self, Line};

use super::games::Games;
use crate::{
    matches::rules,
    store::{Purpose, Store},
};

/// The script in `--games` that has this hash, or else the one in the database.
#[tokio::main(flavor = "current_thread")]
async fn script(games: &Games, database_url: &str, hash: &str) -> anyhow::Result<Rules> {
    if let Some(rules) = games.registry.script(hash) {
        return Ok(rules);
    }
    let stored = async {
        let store = Store::open(database_url, Purpose::Command).await?;
        let found = rules::by_hash(&store, &games.registry, hash).await;
        store.close().await;
        anyhow::Ok(found?)
    };
    let remedy = "Name a folder that has that very script with --games, or its server's database with --database-url";
    stored
        .await
        .map_err(|cause| anyhow!("the match was played on the script {hash}. {remedy} ({cause:#})"))
}

pub(crate) fn file(games: &Games, database_url: &str, path: &Path) -> anyhow::Result<()> {
    // A forged replay can make a game panic. The verifier catches that, and reports it in one line.
    std::panic::set_hook(Box::new(|_| {}));
    let unreadable = || format!("cannot read {}", path.display());
    let mut lines = replay::lines(File::open(path).with_context(unreadable)?).peekable();
    while lines.next_if(|line| matches!(line.as_deref().map(Line::parse), Ok(Ok(None)))).is_some() {
    }
    let rules = match lines.peek().and_then(|line| Line::parse(line.as_ref().ok()?).ok()?) {
        Some(Line::Header(header)) => {
            header.script.map(|hash| script(games, database_url, &hash)).transpose()?
        }
        _ => None,
    };
    let rules = rules.map_or_else(|| games.registry.served().all.clone(), |rules| vec![rules]);
    let mut verifier = Verifier::new(&rules);
    for line in lines {
        verifier.feed(&line.with_context(unreadable)?)?;
    }
    let Checked { turns, unchecked, cut_short_by, .. } = verifier.finish()?;
    let needs = |Span { rules_version, first, last }: &Span| {
        format!("turns {first} to {last} need rules version {rules_version}")
    };
    let needs = Vec::from_iter(unchecked.iter().filter(|span| span.first <= span.last).map(needs))
        .join(", and ");
    match cut_short_by {
        _ if !unchecked.is_empty() => println!(
            "The rules changed during the match. The turns under these rules agree with them. Not checked: {}.",
            if needs.is_empty() { "the set-up" } else { &needs }
        ),
        None => {
            println!("The replay is true: its {turns} turns and its outcome agree with the rules.")
        }
        Some(reason) => println!(
            "Its {turns} turns agree with the rules. It then ends as {reason:?}, which they cannot confirm."
        ),
    }
    Ok(())
}
