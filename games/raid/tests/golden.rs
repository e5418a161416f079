//! Replays that were recorded under the present rules version must still verify.

use turnpike_engine::{Game, host::Rules, verify::Verifier};
use turnpike_raid::Raid;

#[test]
fn results_have_not_changed_without_a_new_rules_version() {
    let folder = format!("{}/tests/golden/{}", env!("CARGO_MANIFEST_DIR"), Raid::RULES_VERSION);
    for level in ["archmage", "stalker"] {
        let replay = std::fs::read_to_string(format!("{folder}/{level}.jsonl"));
        let replay = replay.expect("this rules version has no golden replays: run scripts/record");
        let games = [Rules::of::<Raid>()];
        let mut verifier = Verifier::new(&games);
        let fed = replay.lines().try_for_each(|line| verifier.feed(line));
        let verdict = fed.and_then(|()| verifier.finish());
        assert!(verdict.is_ok(), "{level}: {verdict:?}. If that is meant, raise RULES_VERSION");
    }
}
