//! Keeps a socket subscribed to its match, on whichever server that runs. The socket stays open while
//! the match moves.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use futures_util::future::OptionFuture;
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};
use turnpike_protocol::{
    Failure, MatchId,
    socket::{RequestId, ServerMessage},
};

use super::{
    Cluster,
    membership::Membership,
    subscription::{Subscription, SubscriptionGuard, SubscriptionStatus},
    wire::{PeerMessage, SocketId, SocketRequest},
};
use crate::{
    matches::{MatchConnection, RoomHandle, SocketWriter, TurnQuery},
    model::{Outgoing, ServerId, encode},
    room::{ClientHello, ClientInput, SubscriberId, SyncState, sync::paused},
    support::{Backoff, GaugeGuard, out_of_reach},
};

/// How long a reconnection may take before the client is notified. A hand-over takes less.
const SILENT_WAIT_MAX: Duration = Duration::from_secs(1);
const RETRY_FIRST: Duration = Duration::from_millis(20);
/// After this long with no lease, a server closes its sockets so that they can try another.
const WITHOUT_A_LEASE_MAX: Duration = Duration::from_secs(2);

pub(super) struct ClusterConnection {
    cluster: Arc<Cluster>,
    id: MatchId,
    hello: ClientHello,
    subscription: Arc<Subscription>,
    route: Option<Route>,
    reconnecting: Option<Box<Reconnecting>>,
}

enum Route {
    Local(RoomHandle),
    Remote(Arc<Membership>, ServerId, SocketId),
}

/// Nothing is forwarded until the room confirms the subscription. Otherwise a delayed `hello` could
/// bring an order with it that overwrites a newer socket's.
struct Reconnecting {
    since: Instant,
    is_client_notified: bool,
    retry_at: Instant,
    delays: Backoff,
    changes: watch::Receiver<()>,
    _counted: GaugeGuard,
}

impl ClusterConnection {
    pub(super) fn new(
        cluster: Arc<Cluster>,
        id: MatchId,
        hello: ClientHello,
        socket: Arc<dyn SocketWriter>,
    ) -> Self {
        let subscription = Arc::new(Subscription::new(socket));
        Self { cluster, id, hello, subscription, route: None, reconnecting: None }
    }

    /// Finds the match's owner, and subscribes there.
    async fn subscribe(&mut self) -> Option<()> {
        let (membership, sync_state) =
            (self.cluster.membership()?, self.subscription.sync_state()?);
        let runtime = &self.cluster.runtime;
        let found = runtime.store.locate(self.id).await.ok()?;
        self.hello.hello_us.get_or_insert(found.now_us);
        self.hello.hello_id.take_if(|_| sync_state != SyncState::New);
        let hello = ClientHello { sync_state, epoch: found.epoch, ..self.hello.clone() };
        let owner = match found.requirements {
            Some(needed) => found.owner.or_else(|| membership.choose_owner(self.id, &needed))?,
            // The match has been deleted, which any server can report.
            None => membership.id,
        };
        if owner == membership.id {
            let room = RoomHandle::within_fair_share(runtime, self.id).await;
            let guard = SubscriptionGuard(self.subscription.clone(), room.subscriber.0);
            self.subscription.attach(room.subscriber.0);
            room.subscribe(hello, Box::new(guard)).await;
            self.route = Some(Route::Local(room));
        } else if let SubscriberId(socket) = runtime.new_subscriber()
            && membership.subscribe((owner, self.id), socket, &self.subscription, hello)
        {
            self.route = Some(Route::Remote(membership, owner, socket));
        }
        Some(())
    }

    fn route(&self) -> Result<&Route, Failure> {
        self.route.as_ref().filter(|_| self.reconnecting.is_none()).ok_or_else(out_of_reach)
    }
}

#[async_trait]
impl MatchConnection for ClusterConnection {
    fn can_take_a_message(&self) -> bool {
        let is_active = || self.subscription.status() == SubscriptionStatus::Active;
        match (&self.reconnecting, &self.route) {
            (Some(reconnecting), _) => reconnecting.is_client_notified,
            (None, Some(Route::Remote(..))) => is_active(),
            // A local match's mailbox gives the back-pressure.
            (None, _) => true,
        }
    }

    fn check_reachable(&self) -> Result<(), Failure> {
        self.route().map(drop)
    }

    async fn needs_maintenance(&mut self) {
        let status_changed = self.subscription.status_changed.notified();
        let Some(state) = &mut self.reconnecting else { return status_changed.await };
        let notify_at = (!state.is_client_notified).then_some(state.since + SILENT_WAIT_MAX);
        let due = notify_at.into_iter().chain(self.route.is_none().then_some(state.retry_at)).min();
        // Boxed, to keep every socket's future small.
        Box::pin(async {
            tokio::select! {
                () = status_changed => {}
                Some(()) = OptionFuture::from(due.map(sleep_until)) => {}
                _ = state.changes.changed() => {
                    (state.retry_at, state.delays) = (Instant::now(), Backoff::from(RETRY_FIRST));
                }
            }
        })
        .await;
    }

    async fn maintain(&mut self) -> Result<(), Failure> {
        let (status, now) = (self.subscription.status(), Instant::now());
        if matches!(status, SubscriptionStatus::Active | SubscriptionStatus::Backlogged) {
            self.reconnecting = None;
            return Ok(());
        }
        let state = self.reconnecting.get_or_insert_with(|| {
            Box::new(Reconnecting {
                since: now,
                is_client_notified: false,
                retry_at: now,
                delays: Backoff::from(RETRY_FIRST),
                changes: self.cluster.changes.subscribe(),
                _counted: GaugeGuard::in_gauge(&self.cluster.metrics.sockets_reconnecting),
            })
        });
        if !state.is_client_notified && now >= state.since + SILENT_WAIT_MAX {
            state.is_client_notified = true;
            self.subscription.socket.push(encode(ServerMessage::Error(paused()), None));
            self.subscription.socket.flush();
        }
        if status == SubscriptionStatus::Unconfirmed {
            return Ok(());
        }
        let is_due = now >= state.retry_at;
        if is_due {
            state.retry_at = now + state.delays.next_delay();
        }
        self.unsubscribe().await;
        if self.cluster.time_without_a_lease() > WITHOUT_A_LEASE_MAX {
            return Err(out_of_reach());
        }
        if is_due {
            self.subscribe().await;
        }
        Ok(())
    }

    async fn send(&self, id: Option<RequestId>, input: ClientInput) -> Result<(), Failure> {
        match self.route()? {
            _ if !self.subscription.expect_answer(&id) => return Err(out_of_reach()),
            Route::Local(room) => room.forward(id, input).await,
            Route::Remote(membership, owner, socket) => {
                let request = SocketRequest::Input(id, input);
                membership.send(*owner, &PeerMessage::Request(*socket, request));
            }
        }
        Ok(())
    }

    async fn query(&self, query: TurnQuery) -> Result<Outgoing, Failure> {
        match self.route()? {
            Route::Local(room) => room.answer(query).await,
            Route::Remote(membership, owner, socket) => {
                let reply = self.subscription.expect_reply();
                membership
                    .send(*owner, &PeerMessage::Request(*socket, SocketRequest::Query(query)));
                reply.await.map_err(|_| out_of_reach())?
            }
        }
    }

    async fn unsubscribe(&mut self) {
        match &self.route {
            Some(Route::Local(room)) => room.leave().await,
            Some(Route::Remote(membership, owner, id)) => membership.unsubscribe(*owner, *id),
            None => {}
        }
        self.route = None;
    }
}
