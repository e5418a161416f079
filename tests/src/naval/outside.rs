//! Games built as another developer builds them: outside this workspace, from a git repository.

use std::path::{Path, PathBuf};

use tokio::process::Command;

use super::duel;
use crate::harness::*;

/// The workspace's own, so that the crates from the registry are not compiled a second time.
fn build_folder() -> PathBuf {
    program("naval").ancestors().nth(2).unwrap().into()
}

async fn run(folder: &Path, script: &str) -> String {
    let mut command = Command::new("bash");
    command.args(["-euc", script]).current_dir(folder).kill_on_drop(true);
    command.env("ROOT", Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap());
    command.env("CARGO_TARGET_DIR", build_folder());
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Commits the working tree to a repository of its own, so that uncommitted changes are tested too.
/// The same files give the same commit.
const COMMIT: &str = r#"
    export GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test GIT_{AUTHOR,COMMITTER}_DATE=2020-01-01T00:00:00Z
    rm -rf "$CARGO_TARGET_DIR/turnpike" && git init --quiet "$CARGO_TARGET_DIR/turnpike" && cd "$_"
    git --work-tree "$ROOT" add --all && git -c commit.gpgsign=false commit --quiet --message Snapshot
    git reset --quiet --hard
"#;

/// Cargo reuses a compiled crate only if its version, its profile and its dependencies' features are the same. So this
/// takes the workspace's lock file, its profiles, and the features that its other members turn on in common dependencies.
const BUILD_NAVAL: &str = r#"
    cargo new --quiet outside && cd outside && cp -r "$ROOT"/examples/naval/{build.rs,src,web} .
    cargo add --quiet --git "file://$CARGO_TARGET_DIR/turnpike" turnpike-engine
    cargo add --quiet --git "file://$CARGO_TARGET_DIR/turnpike" turnpike-server --no-default-features
    cargo add --quiet include_dir@0.7 schemars@1 && cargo add --quiet serde@1 --features derive
    echo '
        crossbeam-utils = "0.8"
        hashbrown = "0.17"
        indexmap = { version = "2", features = ["serde"] }
        libc = { version = "0.2", features = ["extra_traits"] }
        mio = "1"
        num-traits = { version = "0.2", features = ["i128", "libm"] }
        rustix = { version = "1", features = ["stdio", "termios"] }
        slab = "0.4"
        zerocopy = { version = "0.8", features = ["derive"] }
        [lib]
        name = "naval"
    ' >>Cargo.toml
    sed -n '/^\[profile/,$p' "$ROOT/Cargo.toml" >>Cargo.toml
    cp "$ROOT/Cargo.lock" . && cargo test --lib && cargo build
"#;

/// Building it too would take another minute, so `scripts/packages` does that. Its code is the workspace's `starter`.
const START_A_GAME: &str = r#"
    "$CARGO_TARGET_DIR/turnpike/scripts/new-game" my-game && cd my-game && cargo tree --locked --depth 1
    for file in build.rs src/*.rs tests/*.rs web/*; do sed s/my-game/starter/ "$file" | cmp - "$ROOT/examples/starter/$file"; done
    ls Dockerfile docker-compose.yml .dockerignore tests/kit.rs web/game.js
    for taken in . ../Bad; do if "$CARGO_TARGET_DIR/turnpike/scripts/new-game" "$PWD/$taken"; then exit 1; fi; done
"#;

#[tokio::test]
async fn the_example_builds_from_a_git_url_and_one_command_starts_a_crate() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), COMMIT).await;
    assert!(run(folder.path(), START_A_GAME).await.contains("my-game/turnpike/server)"));
    assert!(run(folder.path(), BUILD_NAVAL).await.contains("it_passes_the_test_kit ... ok"));
    let naval = build_folder().join("debug/outside");
    let mut server = Server::of(naval.to_str().unwrap(), Database::sqlite(), &[]).await;
    let screen = server.call("GET /web/games/naval/game.js", None).await.ok();
    assert!(screen.as_str().unwrap().contains("screen.js"));
    duel(&mut server).await;
}
