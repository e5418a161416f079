//! Replays that were recorded under the present rules version must still verify.

use std::path::Path;

use turnpike_engine::{Game, host::Rules, verify::Verifier};
use turnpike_road::Road;

#[test]
fn results_have_not_changed_without_a_new_rules_version() {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{}", Road::RULES_VERSION));
    let mut all = String::new();
    for track in ["oval", "dirt", "ice", "flats", "yard", "deathrace"] {
        let replay = std::fs::read_to_string(folder.join(format!("{track}.jsonl")));
        let replay = replay.expect("this rules version has no golden replays: run scripts/record");
        let games = [Rules::of::<Road>()];
        let mut verifier = Verifier::new(&games);
        let fed = replay.lines().try_for_each(|line| verifier.feed(line));
        if let Err(flaw) = fed.and_then(|()| verifier.finish()) {
            panic!(
                "on {track}, {flaw}. If that is meant, raise RULES_VERSION and run scripts/record"
            );
        }
        all += &replay;
    }
    for kind in "lap finished retired wall vehicle prop shot dropped explosion damaged critical out"
        .split(' ')
    {
        assert!(
            all.contains(&format!(r#""kind":"{kind}""#)),
            "no golden replay has a {kind} event"
        );
    }
}
