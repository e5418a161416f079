//! Taking a lease, renewing it, and giving it up. One row covers all of a server's matches.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use tokio::time::{sleep, timeout, timeout_at};

use super::{Cluster, Term, letters::Letter, post};
use crate::{
    app::App,
    locks::lock,
    store::{
        self,
        servers::{About, LEASE, ServerId},
        tenancy::Tenancy,
    },
};

const RENEW_EVERY: Duration = Duration::from_millis(500);
/// A stranger's message brings the next renewal forward, as that reads the roster.
const RENEWAL_GAP_MIN: Duration = Duration::from_millis(20);
const RETRY_EVERY: Duration = Duration::from_millis(100);
/// For two clocks that run at different rates.
const MARGIN: Duration = Duration::from_millis(100);
/// Servers find NATS again at different moments, which is no reason for the later ones to leave.
const CUT_OFF_MAX: Duration = Duration::from_secs(2);

fn about(app: &App, cluster: &Cluster) -> About {
    About {
        name: app.name.clone(),
        version: env!("CARGO_PKG_VERSION").into(),
        abilities: app.abilities.clone(),
        is_draining: app.is_draining(),
        has_nats: cluster.courier.is_working(),
        up_since_ms: app.hub.up_since_ms(),
        matches: app.metrics.matches.get(),
        sockets: app.metrics.sockets.get(),
    }
}

/// Takes a new lease, unless this server alone lacks NATS.
pub(crate) async fn join(
    app: &Arc<App>,
    cluster: &Arc<Cluster>,
    tenancy: &mut Tenancy,
) -> anyhow::Result<Arc<Term>> {
    // A slow start may have outlasted the connection, which this finds out.
    tenancy.touch().await.ok();
    let others = tenancy.live_servers().await?;
    anyhow::ensure!(
        cluster.courier.is_working() || others.values().all(|other| !other.has_nats),
        "NATS does not answer this server"
    );
    // Players could reach the others all along, so this server's start is no downtime.
    app.hub.note_up_since(others.values().map(|other| other.up_since_ms).max());

    let (id, own) = (ServerId::new(), about(app, cluster));
    let inbox =
        timeout(LEASE, cluster.courier.listen_as(id)).await.context("NATS is stalled")??;
    let until = Instant::now() + LEASE - MARGIN;
    tenancy.take_lease(id, &own).await?;
    let term = Arc::new(Term::new(cluster.clone(), id, until, own.clone()));
    term.renewed(until, own, others);
    *lock(&cluster.standing) = Ok(term.clone());
    tokio::spawn(post::keep_sorting(app.clone(), term.clone(), inbox));
    cluster.changes.send_replace(());
    app.hub.sweep_now();
    app.metrics.cluster.lease_held.set(1);
    tracing::info!(lease = %id.0, "this server holds a lease");
    Ok(term)
}

/// Ends only if a server without NATS has taken the database.
pub(crate) async fn keep(
    app: &Arc<App>,
    cluster: &Arc<Cluster>,
    tenancy: &mut Tenancy,
    mut term: Arc<Term>,
) -> anyhow::Error {
    loop {
        let cause = keep_renewing(app, tenancy, &term).await;
        tracing::error!("this server has lost its lease, and runs no match: {cause}");
        app.metrics.cluster.lease_held.set(0);
        app.metrics.cluster.leases_lost.inc();
        *lock(&cluster.standing) = Err(Instant::now().into());
        term.end();
        app.hub.nudge_all();
        // The others need not wait for it.
        tenancy.let_lapse(term.id).await.ok();
        term = loop {
            match join(app, cluster, tenancy).await {
                Ok(term) => break term,
                Err(error) if matches!(error.downcast_ref(), Some(store::Error::Occupied(_))) => {
                    return error;
                }
                Err(_) => sleep(RETRY_EVERY).await,
            }
        };
    }
}

/// Gives the cause of the end.
async fn keep_renewing(app: &App, tenancy: &mut Tenancy, term: &Term) -> &'static str {
    let (metrics, mut in_touch_at) = (&app.metrics.cluster, Instant::now());
    while term.is_held() {
        let (own, asked_at) = (about(app, &term.cluster), Instant::now());
        let renewal = timeout_at(term.until().into(), tenancy.renew_lease(term.id, &own)).await;
        let others = match renewal {
            Ok(Ok(Some(others))) => others,
            Ok(Ok(None)) => return "it has lapsed",
            Ok(Err(_)) | Err(_) => {
                sleep(RETRY_EVERY).await;
                continue;
            }
        };
        metrics.renewal_seconds.observe(asked_at.elapsed().as_secs_f64());
        metrics.servers.set(others.len() as i64 + 1);
        if own.has_nats || others.values().all(|other| !other.has_nats) {
            in_touch_at = asked_at;
        } else if in_touch_at.elapsed() > CUT_OFF_MAX {
            return "the other servers reach NATS, and it does not";
        }
        if term.renewed(asked_at + LEASE - MARGIN, own, others) {
            post::make_up_for_lost_word(app, term);
        }
        sleep(RENEWAL_GAP_MIN).await;
        timeout(RENEW_EVERY, term.is_stale.notified()).await.ok();
    }
    "it could not be renewed in time"
}

/// Frees all of this server's matches with one write, and has the others take them up.
pub(crate) async fn hand_over(app: &App, cluster: &Cluster) {
    let Some(term) = cluster.term() else { return };
    if let Err(error) = app.store.give_up_lease(term.id).await {
        tracing::warn!("the lease has to lapse, as it cannot be given up: {error}");
    }
    term.send_to_all(&Letter::Farewell);
    cluster.courier.flush().await;
    // Requests that are under way may yet have changes to tell of.
    app.tasks.wait().await;
    cluster.courier.flush().await;
}
