//! Replays that were recorded under each game's present rules version must still verify.

use std::{fs, path::PathBuf};

use tokio::process::Command;

use crate::harness::program;

const KINDS: [(&str, &str); 3] = [
    (
        "road",
        "lap finished retired wall stalled slide vehicle prop shot dropped explosion damaged critical out landed overturned righted",
    ),
    ("raid", "moved ability attack hurt learned"),
    ("dungeon", "acted hurt healed affected jolted decided fight won treasure clue"),
];

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// `verify` refuses a replay of another rules version, so the newest folder must be the present one.
#[tokio::test]
async fn results_have_not_changed_without_a_new_rules_version() {
    for (game, kinds) in KINDS {
        let versions = entries(
            [env!("CARGO_MANIFEST_DIR"), "../games", game, "tests/golden"].iter().collect(),
        );
        let number = |path: &PathBuf| path.file_name()?.to_str()?.parse::<u32>().ok();
        let mut all = String::new();
        for replay in entries(versions.max_by_key(number).unwrap()) {
            let mut verify = Command::new(program("turnpike-server"));
            let verdict = verify.arg("verify").arg(&replay).output().await.unwrap();
            assert!(
                verdict.status.success(),
                "{replay:?}: {verdict:?}. If that is meant, raise RULES_VERSION and run scripts/record"
            );
            all += &fs::read_to_string(replay).unwrap();
        }
        for kind in kinds.split(' ') {
            assert!(all.contains(&format!(r#""kind":"{kind}""#)), "{game} lacks a {kind} event");
        }
    }
}
