//! The guides' code is this crate's, so that what a reader copies has been compiled and tested.

use turnpike_engine::{Game, Json, Part};

const GUIDE: &str = include_str!("../../../docs/developers/games.md");
const OTHER_PAGES: [&str; 2] = [
    include_str!("../../../docs/developers/screens.md"),
    include_str!("../../../docs/developers/server.md"),
];
const SOURCE: &str = concat!(
    include_str!("../src/lib.rs"),
    include_str!("../src/home.rs"),
    include_str!("../src/presentation.rs"),
    include_str!("../src/main.rs"),
    include_str!("../../starter/web/game.js"),
);

#[test]
fn every_block_is_from_the_examples() {
    let squeezed = |text: &str| text.replace(char::is_whitespace, "");
    for page in [GUIDE].into_iter().chain(OTHER_PAGES) {
        let blocks = page.split("```").skip(1).step_by(2);
        let code = Vec::from_iter(
            blocks.filter_map(|it| it.strip_prefix("rust\n").or(it.strip_prefix("js\n"))),
        );
        assert!(!code.is_empty());
        for part in code.iter().flat_map(|block| block.split("// …")) {
            assert!(squeezed(SOURCE).contains(&squeezed(part)), "{part}");
        }
    }
}

#[test]
fn the_guide_uses_no_word_before_the_section_that_teaches_it() {
    for (word, heading) in
        [("frame", "## Frames"), ("home", "## Homes"), ("upgrade", "## Changing the rules")]
    {
        assert!(!GUIDE.split_once(heading).unwrap().0.to_lowercase().contains(word), "{word}");
    }
}

#[test]
fn a_home_of_the_first_version_keeps_its_wins() {
    let upgraded = naval::Naval::upgrade(Part::Home, 1, Json::of(&7));
    assert_eq!(upgraded.read::<naval::home::Harbour>().unwrap().wins, 7);
}
