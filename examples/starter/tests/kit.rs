/// Bots play whole matches, and the kit checks that each one ends, replays and leaks nothing.
#[test]
fn it_passes_the_test_kit() {
    turnpike_engine::testkit::check::<rules::Rules>();
}
