use turnpike_engine::testkit::{Finding, Trial};

/// Bots play whole matches, and the kit checks that each one ends and replays. Once the game has
/// `secrets` or `scramble`, it looks for leaks too.
#[test]
fn it_passes_the_test_kit() -> Result<(), Finding> {
    Trial::<rules::Rules>::new().strict().run()
}
