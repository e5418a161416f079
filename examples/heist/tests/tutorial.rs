//! The tutorial's code is this crate's, so that what a reader copies has been compiled and tested.

const TUTORIAL: &str = include_str!("../../../docs/developers/rust-tutorial.md");

fn blocks(language: &str) -> impl Iterator<Item = &str> {
    TUTORIAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.is_empty())
}

#[test]
fn the_rust_blocks_add_up_to_the_crate() {
    let source = [include_str!("../src/lib.rs"), include_str!("../src/main.rs")];
    assert_eq!(
        Vec::from_iter(blocks("rust\n").flat_map(lines)),
        Vec::from_iter(source.into_iter().flat_map(lines))
    );
}

#[test]
fn the_other_blocks_are_from_the_page() {
    let page = concat!(include_str!("../web/index.html"), include_str!("../web/page.js"));
    let quoted: Vec<_> = blocks("js\n").chain(blocks("html\n")).flat_map(lines).collect();
    assert!(!quoted.is_empty());
    for line in quoted {
        assert!(page.contains(line.trim()), "{line}");
    }
}
