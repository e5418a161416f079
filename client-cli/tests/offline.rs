//! What the client says when it has no server to talk to.

use std::{net::TcpListener, process::Command};

/// Runs the client, which must fail, against a port that hangs up on everyone.
fn stderr_of(arguments: &[&str]) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.jsonl"), "\nnot a replay\n").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_turnpike"))
        .args(arguments)
        .env("TURNPIKE_SERVER", address)
        .env("TURNPIKE_CONFIG_DIR", folder.path())
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn with_no_server_it_says_how_to_start_one() {
    for command in [&["--json", "play", "road"][..], &["matches"], &["ping"], &["login", "Ann"]] {
        let error = stderr_of(command);
        assert!(error.contains("No server answers at http://127.0.0.1:"), "{error}");
        assert!(
            error.contains("run `turnpike-server`") && error.contains("--server URL"),
            "{error}"
        );
    }
}

#[test]
fn other_mistakes_are_named() {
    for (command, expected) in [
        (&["play", "road"][..], "This needs a terminal. In a script, add --json"),
        (&["matches", "--server", "ftp://x"], "\"ftp://x\" is not a server's address"),
        (&["new", "road", "--turn", "15"], "time unit needed"),
        (&["replay", "missing.jsonl"], "Cannot read missing.jsonl"),
        (&["replay", "notes.jsonl"], "Line 2 is not part of a replay"),
    ] {
        let error = stderr_of(command);
        assert!(error.contains(expected), "{command:?}: {error}");
    }
}

#[test]
fn completions_name_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let output =
            Command::new(env!("CARGO_BIN_EXE_turnpike")).args(["completions", shell]).output();
        let script = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(script.contains("delete-account") && script.contains("bot-level"), "{shell}");
    }
}
