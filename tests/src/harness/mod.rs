mod client;
mod cruising;
mod database;
mod fleet;
mod relay;
mod server;
mod socket;
mod world;

use std::{path::PathBuf, time::Duration};

pub(crate) use self::{
    client::{Home, Window},
    cruising::cruise_until,
    database::{Cluster, Database},
    fleet::{Fleet, Nats},
    relay::{Relay, Trouble},
    server::{Answer, Server, User, fresh_address},
    socket::{Socket, drive},
    world::Feed,
};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

pub(crate) async fn in_time<T>(what: &str, event: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, event)
        .await
        .unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// For what sends no event to wait on.
pub(crate) async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let mut asking = tokio::time::interval(Duration::from_millis(50));
    in_time(what, async {
        while !holds().await {
            asking.tick().await;
        }
    })
    .await;
}

/// `scripts/ordeal` runs some tests at their full size.
pub(crate) fn sized<T>(usual: T, full: T) -> T {
    if std::env::var_os("TURNPIKE_FULL_SIZE").is_some() { full } else { usual }
}

/// `cargo test --workspace` builds the programs into the folder above this test's.
pub(crate) fn program(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join(name);
    assert!(path.exists(), "{name} is not built: run scripts/test");
    path
}
