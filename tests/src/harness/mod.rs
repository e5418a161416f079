mod client;
mod database;
mod server;
mod socket;

use std::{path::PathBuf, time::Duration};

pub(crate) use self::{
    client::{Home, Window},
    database::{Database, Relay},
    server::{Answer, Server, User},
    socket::{Socket, drive},
};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) async fn in_time<T>(what: &str, event: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, event)
        .await
        .unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// `cargo test --workspace` builds the programs into the folder above this test's.
pub(crate) fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join(name);
    assert!(path.exists(), "{name} is not built: run scripts/test");
    path
}
