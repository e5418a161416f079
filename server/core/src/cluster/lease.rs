//! Taking a lease, renewing it, and giving it up. One row covers all of a server's matches.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use tokio::time::{sleep, timeout, timeout_at};

use super::{Cluster, inbox, membership::Membership, wire::PeerMessage};
use crate::{
    model::{LEASE, ServerId, ServerInfo},
    room::Event,
    store::{self, DatabaseLock},
    support::{lock, now_ms},
};

const RENEW_EVERY: Duration = Duration::from_millis(500);
/// A message from an unknown server brings the next renewal forward, as that reads the roster.
const RENEWAL_GAP_MIN: Duration = Duration::from_millis(20);
const RETRY_EVERY: Duration = Duration::from_millis(100);
/// Allows for this machine's clock and the database's running at different rates.
const MARGIN: Duration = Duration::from_millis(100);
/// How long only this server may lack NATS. Servers reconnect to it at slightly different times.
const CUT_OFF_MAX: Duration = Duration::from_secs(2);

fn own_info(cluster: &Cluster) -> ServerInfo {
    ServerInfo {
        name: cluster.name.clone(),
        version: env!("CARGO_PKG_VERSION").into(),
        has_pinned_wire: true,
        capabilities: cluster.runtime.games.served().capabilities.clone(),
        is_draining: cluster.admission.is_draining(),
        has_nats: cluster.nats.is_working(),
        up_since_ms: cluster.runtime.up_since_ms(),
        matches: cluster.server_metrics.matches.get(),
        sockets: cluster.server_metrics.sockets.get(),
    }
}

/// Takes a new lease, unless this server alone lacks NATS.
pub(crate) async fn join(
    cluster: &Arc<Cluster>,
    database: &mut DatabaseLock,
) -> anyhow::Result<Arc<Membership>> {
    // A slow start may have let the connection time out. If so, this drops it.
    database.touch().await.ok();
    let others = database.live_servers().await?;
    let is_cut_off = !cluster.nats.is_working() && others.values().any(|other| other.has_nats);
    anyhow::ensure!(!is_cut_off, "NATS does not answer this server");
    // Players could reach the others all along, so this server's start is no downtime.
    let up_since_ms = others.values().map(|other| other.up_since_ms).max();
    cluster.runtime.set_up_since(up_since_ms.unwrap_or_else(now_ms));

    let (id, own) = (ServerId::new(), own_info(cluster));
    let packets = timeout(LEASE, cluster.nats.listen_as(id)).await.context("NATS is stalled")??;
    let until = Instant::now() + LEASE - MARGIN;
    database.take_lease(id, &own).await?;
    let membership = Arc::new(Membership::new(cluster.nats.clone(), id, until));
    membership.update_roster(own, others);
    cluster.runtime.set_lease(membership.lease.clone());
    *lock(&cluster.membership) = Ok(membership.clone());
    tokio::spawn(inbox::keep_receiving(cluster.clone(), membership.clone(), packets));
    cluster.changes.send_replace(());
    cluster.runtime.sweep_is_due.notify_one();
    cluster.metrics.lease_held.set(1);
    tracing::info!(lease = %id.0, "this server holds a lease");
    Ok(membership)
}

/// Renews the lease, and takes another whenever it is lost. It returns only if a server without NATS
/// has taken the database.
pub(crate) async fn keep(
    cluster: &Arc<Cluster>,
    database: &mut DatabaseLock,
    mut membership: Arc<Membership>,
) -> anyhow::Error {
    loop {
        let cause = keep_renewing(cluster, database, &membership).await;
        tracing::error!("this server has lost its lease, and runs no match: {cause}");
        cluster.metrics.lease_held.set(0);
        cluster.metrics.leases_lost.inc();
        *lock(&cluster.membership) = Err(Instant::now());
        membership.end();
        cluster.runtime.send_to_all(|| Event::Woken);
        // Expire it now, so that the other servers need not wait to take its matches.
        database.expire_lease(membership.id).await.ok();
        membership = loop {
            match join(cluster, database).await {
                Ok(membership) => break membership,
                Err(error) if matches!(error.downcast_ref(), Some(store::Error::Occupied(_))) => {
                    return error;
                }
                Err(_) => sleep(RETRY_EVERY).await,
            }
        };
    }
}

/// Returns why the lease has ended.
async fn keep_renewing(
    cluster: &Cluster,
    database: &mut DatabaseLock,
    membership: &Membership,
) -> &'static str {
    let (metrics, mut reachable_at) = (&cluster.metrics, Instant::now());
    while let Some(until) = membership.lease.until().filter(|_| membership.lease.is_held()) {
        let (own, asked_at) = (own_info(cluster), Instant::now());
        let others = match timeout_at(until.into(), database.renew_lease(membership.id, &own)).await
        {
            Ok(Ok(Some(others))) => others,
            Ok(Ok(None)) => return "it has expired",
            Ok(Err(_)) | Err(_) => {
                sleep(RETRY_EVERY).await;
                continue;
            }
        };
        metrics.renewal_seconds.observe(asked_at.elapsed().as_secs_f64());
        metrics.servers.set(others.len() as i64 + 1);
        if own.has_nats || others.values().all(|other| !other.has_nats) {
            reachable_at = asked_at;
        } else if reachable_at.elapsed() > CUT_OFF_MAX {
            return "the other servers reach NATS, and it does not";
        }
        membership.lease.set_end(asked_at + LEASE - MARGIN);
        if membership.update_roster(own, others) {
            cluster.resynchronise();
        }
        sleep(RENEWAL_GAP_MIN).await;
        timeout(RENEW_EVERY, membership.roster_is_stale.notified()).await.ok();
    }
    "it could not be renewed in time"
}

/// Releases all of this server's matches with one write, and asks the peers to take them over.
pub(crate) async fn hand_over(cluster: &Cluster) {
    let Some(membership) = cluster.membership() else { return };
    if let Err(error) = cluster.runtime.store.give_up_lease(membership.id).await {
        tracing::warn!("cannot release the lease, so it has to expire: {error}");
    }
    membership.send_to_all(&PeerMessage::Leaving);
    cluster.nats.flush().await;
    // Requests that are under way may yet send `Changed`.
    cluster.shutdown.tasks.wait().await;
    cluster.nats.flush().await;
}
