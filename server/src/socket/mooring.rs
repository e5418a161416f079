//! Keeps a socket tied to its match, on whichever server that runs. The socket stays open while the
//! match moves.

use std::{sync::Arc, time::Duration};

use futures_util::future::OptionFuture;
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};
use turnpike_protocol::{
    Failure, MatchId,
    socket::{RequestId, ServerMessage},
};

use crate::{
    app::App,
    cluster::{
        Cluster, Term,
        letters::{Errand, Letter},
    },
    hub::{Grip, Hold, Inquiry, Sink, Tether, Visit, out_of_reach},
    metrics::Counted,
    outbox::{Outbox, Outgoing, encode},
    room::{Arrival, LinkId, Said, Stage, paused},
    store::servers::ServerId,
};

/// For this long a socket that is adrift is only left unread. A hand-over takes less.
const HOLD_MAX: Duration = Duration::from_secs(1);
const RETRY_FIRST: Duration = Duration::from_millis(20);
const RETRY_MAX: Duration = Duration::from_secs(2);
/// Then a server with no lease sends its sockets away, as they may fare better on another.
const WITHOUT_A_LEASE_MAX: Duration = Duration::from_secs(2);

pub(super) struct Mooring<'a> {
    app: &'a Arc<App>,
    id: MatchId,
    arrival: Arrival,
    tether: Arc<Tether>,
    route: Option<Route>,
    adrift: Option<Box<Adrift>>,
}

enum Route {
    Here(Visit),
    Elsewhere(Arc<Term>, ServerId, LinkId),
}

/// Until the match is heard from, nothing is passed to it. So an order can never travel with a
/// `hello` that is late, and undo a later socket's.
struct Adrift {
    since: Instant,
    is_told: bool,
    retry_at: Instant,
    retry_after: Duration,
    changes: watch::Receiver<()>,
    _counted: Counted,
}

impl<'a> Mooring<'a> {
    pub(super) fn new(app: &'a Arc<App>, id: MatchId, arrival: Arrival, outbox: Outbox) -> Self {
        let tether = Arc::new(Tether::new(outbox));
        Self { app, id, arrival, tether, route: None, adrift: None }
    }

    pub(super) async fn cast(&mut self) -> Result<(), Failure> {
        if self.app.cluster.is_some() {
            return self.tend().await;
        }
        self.visit(self.arrival.clone()).await;
        Ok(())
    }

    /// Whether the socket's next message should be read now.
    pub(super) fn takes_more(&self) -> bool {
        match (&self.adrift, &self.route) {
            (Some(adrift), _) => adrift.is_told,
            (None, Some(Route::Elsewhere(..))) => self.tether.hold() == Hold::Fast,
            // Its match's mailbox holds it back.
            (None, _) => true,
        }
    }

    /// Waits until [`tend`](Self::tend) has something to do. It can be cancelled.
    pub(super) async fn needs_tending(&mut self) {
        let is_cut = self.route.is_none();
        let Some(adrift) = &mut self.adrift else { return self.tether.stirred.notified().await };
        let tell_at = (!adrift.is_told).then_some(adrift.since + HOLD_MAX);
        let due = tell_at.into_iter().chain(is_cut.then_some(adrift.retry_at)).min();
        let stirred = self.tether.stirred.notified();
        Box::pin(async {
            tokio::select! {
                () = stirred => {}
                Some(()) = OptionFuture::from(due.map(sleep_until)) => {}
                _ = adrift.changes.changed() => {
                    (adrift.retry_at, adrift.retry_after) = (Instant::now(), RETRY_FIRST);
                }
            }
        })
        .await;
    }

    /// Fails if the socket should try another server.
    pub(super) async fn tend(&mut self) -> Result<(), Failure> {
        let (app, now) = (self.app, Instant::now());
        let hold = self.tether.hold();
        let Some(cluster) = &app.cluster else {
            // Only a fault parts a lone server's match from its sockets.
            return if hold == Hold::Cut { Err(out_of_reach()) } else { Ok(()) };
        };
        if matches!(hold, Hold::Fast | Hold::Strained) {
            self.adrift = None;
            return Ok(());
        }
        let adrift = self.adrift.get_or_insert_with(|| {
            Box::new(Adrift {
                since: now,
                is_told: false,
                retry_at: now,
                retry_after: RETRY_FIRST,
                changes: cluster.changes(),
                _counted: Counted::in_gauge(&app.metrics.cluster.sockets_adrift),
            })
        });
        if !adrift.is_told && now >= adrift.since + HOLD_MAX {
            adrift.is_told = true;
            self.tether.outbox.send(encode(ServerMessage::Error(paused()), None));
        }
        if hold == Hold::Untried {
            return Ok(());
        }
        let is_due = now >= adrift.retry_at;
        if is_due {
            adrift.retry_at = now + adrift.retry_after;
            adrift.retry_after = RETRY_MAX.min(2 * adrift.retry_after);
        }
        self.leave().await;
        if cluster.time_without_a_lease() > WITHOUT_A_LEASE_MAX {
            return Err(out_of_reach());
        }
        if is_due {
            self.seek(cluster).await;
        }
        Ok(())
    }

    async fn seek(&mut self, cluster: &Cluster) -> Option<()> {
        let (term, stage) = (cluster.term()?, self.tether.stage()?);
        let found = self.app.store.locate(self.id).await.ok()?;
        self.arrival.hello_us.get_or_insert(found.now_us);
        self.arrival.hello_id.take_if(|_| stage != Stage::New);
        let arrival = Arrival { stage, epoch: found.epoch, ..self.arrival.clone() };
        let owner = match found.needs {
            Some(needs) => found.owner.or_else(|| term.choose(self.id, &needs))?,
            // It has been deleted, as any server can say.
            None => term.id,
        };
        if owner == term.id {
            self.visit(arrival).await;
        } else if let link = self.app.hub.new_link()
            && term.attach((owner, self.id), link, &self.tether, arrival)
        {
            self.route = Some(Route::Elsewhere(term, owner, link));
        }
        Some(())
    }

    async fn visit(&mut self, arrival: Arrival) {
        let visit = Visit::within_share(self.app, self.id).await;
        let Route::Here(visit) = self.route.insert(Route::Here(visit)) else { return };
        self.tether.fasten(visit.link);
        visit.arrive(arrival, Sink::Here(Grip(self.tether.clone(), visit.link))).await;
    }

    pub(super) fn route_is_open(&self) -> Result<(), Failure> {
        self.route().map(drop)
    }

    fn route(&self) -> Result<&Route, Failure> {
        self.route.as_ref().filter(|_| self.adrift.is_none()).ok_or_else(out_of_reach)
    }

    pub(super) async fn say(&self, id: Option<RequestId>, said: Said) -> Result<(), Failure> {
        match self.route()? {
            _ if !self.tether.expect_answer(&id) => return Err(out_of_reach()),
            Route::Here(visit) => visit.say(id, said).await,
            Route::Elsewhere(term, owner, link) => {
                term.send(*owner, &Letter::Errand(*link, Errand::Said(id, said)));
            }
        }
        Ok(())
    }

    pub(super) async fn ask(&self, inquiry: Inquiry) -> Result<Outgoing, Failure> {
        match self.route()? {
            Route::Here(visit) => visit.ask(self.app, inquiry).await,
            Route::Elsewhere(term, owner, link) => {
                let reply = self.tether.expect_reply();
                term.send(*owner, &Letter::Errand(*link, Errand::Asked(inquiry)));
                reply.await.map_err(|_| out_of_reach())?
            }
        }
    }

    pub(super) async fn leave(&mut self) {
        match &self.route {
            Some(Route::Here(visit)) => visit.leave().await,
            Some(Route::Elsewhere(term, owner, link)) => term.detach(*owner, *link),
            None => {}
        }
        self.route = None;
    }
}
