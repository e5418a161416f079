//! What a host sees when the server cannot start.

use std::{net::TcpListener, process::Command};

/// Runs the server, which must fail, and gives the one line that it printed.
fn complaint(flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_turnpike-server"))
        .args(flags)
        .env_clear()
        .env("TURNPIKE_LISTEN", "127.0.0.1:0")
        .current_dir(&folder)
        .output()
        .unwrap();
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{flags:?} printed {told}");
    assert_eq!(told.lines().count(), 1, "{told}");
    assert!(!told.contains("hunter2"), "{told}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{flags:?} left a file");
    told
}

#[test]
fn a_port_in_use() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let told = complaint(&["--listen", &address]);
    assert!(
        told.contains(&address) && told.contains("in use") && told.contains("--listen"),
        "{told}"
    );
}

#[test]
fn a_database_that_hangs_up() {
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = database.local_addr().unwrap();
    std::thread::spawn(move || drop(database.accept()));
    let told = complaint(&["--database-url", &format!("postgres://ann:hunter2@{address}/games")]);
    assert!(told.contains(&format!("cannot open Postgres at {address}/games")), "{told}");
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
        let told = complaint(flags);
        assert!(told.contains(expected), "{flags:?}: {told}");
    }
}
