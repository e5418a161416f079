//! The `verify` command.

use std::{fs::File, path::Path};

use anyhow::Context;
use turnpike_engine::host::{Checked, Rules, Span, Verifier};
use turnpike_protocol::replay;

pub(crate) fn file(games: &[Rules], path: &Path) -> anyhow::Result<()> {
    // A forged replay can make a game panic. The verifier catches that, and reports it in one line.
    std::panic::set_hook(Box::new(|_| {}));
    let unreadable = || format!("cannot read {}", path.display());
    let mut verifier = Verifier::new(games);
    for line in replay::lines(File::open(path).with_context(unreadable)?) {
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
