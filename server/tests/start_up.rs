//! What a host sees when the server cannot start.

use std::{net::TcpListener, process::Command};

/// Runs the server, which must fail, and gives the one line that it printed.
fn failure(flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_turnpike-server"))
        .args(flags)
        .env_clear()
        .env("TURNPIKE_LISTEN", "127.0.0.1:0")
        .current_dir(&folder)
        .output()
        .unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{flags:?} printed {stderr}");
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    assert!(!stderr.contains("hunter2"), "{stderr}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{flags:?} left a file");
    stderr
}

#[test]
fn a_port_in_use() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let stderr = failure(&["--listen", &address]);
    assert!(
        stderr.contains(&address) && stderr.contains("in use") && stderr.contains("--listen"),
        "{stderr}"
    );
}

#[test]
fn a_database_that_closes_the_connection() {
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = database.local_addr().unwrap();
    std::thread::spawn(move || drop(database.accept()));
    let stderr = failure(&["--database-url", &format!("postgres://ann:hunter2@{address}/games")]);
    assert!(stderr.contains(&format!("cannot open Postgres at {address}/games")), "{stderr}");
}

#[test]
fn wrong_flags() {
    for (flags, expected) in [
        (&["--listen", "7420"][..], "cannot listen on 7420"),
        (&["--port", "1"], "unexpected argument '--port'"),
        (&["--rate-limits", "maybe"], "invalid value 'maybe' for '--rate-limits"),
        (&["--public-url", "example.org"], "must start with http://"),
        (&["--database-url", "mysql://ann:hunter2@db/games"], "must start with sqlite://"),
        (&["--database-url", "postgres://ann:hunter2@db:port/games"], "invalid port"),
        (&["--database-url", "sqlite://no/such/folder/a.db"], "no/such/folder/a.db"),
        (&["--database-url", "sqlite::memory:"], "would lose every turn"),
        (&["postgres://ann:hunter2@db/games"], "postgres://ann:***@db"),
        (&["postgres://db/games?password=hunter2"], "password=***"),
        (&["--listen", "postgres://ann:p@ss:hunter2@db"], "postgres://ann:***@db"),
        (&["verify", "missing.jsonl"], "cannot read missing.jsonl"),
    ] {
        let stderr = failure(flags);
        assert!(stderr.contains(expected), "{flags:?}: {stderr}");
    }
}

#[test]
fn the_version_names_the_program_and_not_its_library() {
    let output = Command::new(env!("CARGO_BIN_EXE_turnpike-server")).arg("--version").output();
    let expected = concat!("turnpike-server ", env!("CARGO_PKG_VERSION"), "\n");
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), expected);
}
