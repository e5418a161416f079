//! Reaches each match on whichever server runs it.

use std::sync::Arc;

use async_trait::async_trait;
use turnpike_protocol::{Code, Failure, MatchId};

use super::{Cluster, connection::ClusterConnection, membership::Membership, wire::PeerMessage};
use crate::{
    matches::{
        MatchConnection, MatchRouter, SocketWriter, match_span, runtime::UNRUNNABLE_RETRY_MS,
    },
    model::ServerId,
    room::ClientHello,
    store::{self, Tx, tables::progress::DueMatch},
    support::{now_ms, out_of_reach},
};

pub(crate) struct ClusterRouter(pub(crate) Arc<Cluster>);

#[async_trait]
impl MatchRouter for ClusterRouter {
    async fn connect(
        &self,
        id: MatchId,
        hello: ClientHello,
        socket: Arc<dyn SocketWriter>,
    ) -> Result<Box<dyn MatchConnection>, Failure> {
        let mut connection = Box::new(ClusterConnection::new(self.0.clone(), id, hello, socket));
        connection.maintain().await?;
        Ok(connection)
    }

    async fn mark_changed(&self, tx: &mut Tx, id: MatchId) -> Result<Option<ServerId>, Failure> {
        // With no lease, this server could not notify its peers of the change.
        self.0.membership().ok_or_else(out_of_reach)?;
        Ok(tx.mark_changed(id).await?)
    }

    async fn notify_change(&self, id: MatchId, mut owner: Option<ServerId>, has_started: bool) {
        let (Some(membership), runtime) = (self.0.membership(), &self.0.runtime) else { return };
        // If this fails, a sweep finds the match.
        if has_started && let Ok(found) = runtime.store.locate(id).await {
            owner = found.owner.or_else(|| membership.choose_owner(id, &found.requirements?));
        }
        match owner {
            Some(owner) if owner == membership.id => runtime.notify_change(id, has_started).await,
            Some(owner) => membership.send(owner, &PeerMessage::Changed { id, has_started }),
            None => {}
        }
    }

    async fn due_matches(&self, by_ms: u64) -> store::Result<Vec<DueMatch>> {
        let (membership, store) = (self.0.membership(), &self.0.runtime.store);
        // Query even with no lease, as the sweep is also how a database outage is noticed.
        let all = store.due(by_ms, membership.as_ref().map(|membership| membership.id)).await?;
        let Some(membership) = membership else { return Ok(Vec::new()) };
        let mut own = Vec::new();
        for due in all {
            match due.requirements.as_ref().map(|needed| membership.choose_owner(due.id, needed)) {
                None => own.push(due),
                Some(Some(owner)) => own.extend((owner == membership.id).then_some(due)),
                // Wait before postponing it, as a server that is new enough may be restarting.
                Some(None) if due.wake_ms + UNRUNNABLE_RETRY_MS < now_ms() => {
                    let row = store.match_by_id(due.id).await.ok().flatten();
                    let span = match_span(due.id, row.as_ref().map(|row| &*row.code), None);
                    span.in_scope(|| tracing::error!("no server is new enough for the match"));
                    store.postpone(due.id, now_ms() + UNRUNNABLE_RETRY_MS).await.ok();
                }
                Some(None) => {}
            }
        }
        Ok(own)
    }

    fn announce_notices(&self) {
        self.0.membership().inspect(|membership| membership.send_to_all(&PeerMessage::Notices));
    }

    fn has_a_peer_taking_matches(&self) -> bool {
        let any_takes_matches =
            |own: Arc<Membership>| own.roster().peers.values().any(|peer| !peer.info.is_draining);
        self.0.membership().is_some_and(any_takes_matches)
    }

    fn check_ready(&self) -> Result<(), Failure> {
        let why = "The server holds no lease. Its log says why.";
        self.0.membership().map(drop).ok_or_else(|| Failure::new(Code::Unavailable, why))
    }
}
