use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::Context;
use turnpike_engine::host::{Rules, Verifier};

pub(crate) fn file(games: &[Rules], path: &Path) -> anyhow::Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut verifier = Verifier::new(games);
    for line in BufReader::new(File::open(path).with_context(unreadable)?).lines() {
        verifier.feed(&line.with_context(unreadable)?)?;
    }
    let cut_short = verifier.cut_short_by().map(String::from);
    let turns = verifier.finish()?;
    match cut_short {
        None => {
            println!("The replay is true: its {turns} turns and its outcome agree with the rules.")
        }
        Some(reason) => println!(
            "Its {turns} turns agree with the rules. It then ends as {reason:?}, which they cannot confirm."
        ),
    }
    Ok(())
}
