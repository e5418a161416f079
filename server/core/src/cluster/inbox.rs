//! Handles the messages of other servers, sends heartbeats, and notices a peer's silence.

use std::{sync::Arc, time::Instant};

use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{MissedTickBehavior, interval};

use super::{
    Cluster,
    membership::{Membership, Peer},
    peer_link::{HEARTBEAT_EVERY, Received},
    remote_sockets::spawn_remote_socket,
    wire::{self, PacketHeader, PeerMessage, SocketId, SocketRequest, WirePresence},
};
use crate::{
    matches::Delivery,
    model::{LEASE, Outgoing, ServerId},
};

const HEARTBEATS_PER_PRESENCE_REPORT: u64 = 4;
/// Flushing more sockets than this inline would delay the next peer messages.
const SOCKETS_WRITTEN_HERE_MAX: usize = 32;

pub(super) async fn keep_receiving(
    cluster: Arc<Cluster>,
    membership: Arc<Membership>,
    mut packets: Subscriber,
) {
    let (mut ticks, mut heartbeats) = (interval(HEARTBEAT_EVERY), 0);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            () = membership.ended.cancelled() => return,
            // A heartbeat after `Leaving` could have this server chosen for a match.
            () = cluster.shutdown.token.cancelled() => return,
            Some(packet) = packets.next() => {
                if let Err(cause) = receive(&cluster, &membership, &packet.payload) {
                    tracing::warn!("cannot read a message from another server: {cause}");
                }
            }
            () = cluster.nats.disconnected.notified() => check_links(&cluster, &membership),
            _ = ticks.tick() => {
                check_links(&cluster, &membership);
                let notified = cluster.players.notifier.take_unreported();
                let is_report_due = heartbeats % HEARTBEATS_PER_PRESENCE_REPORT == 0;
                let online = is_report_due.then(|| WirePresence(cluster.players.presence.report()));
                membership.send_to_all(&PeerMessage::Heartbeat { notified, online });
                heartbeats += 1;
            }
        }
    }
}

fn check_links(Cluster { nats, metrics, runtime, .. }: &Cluster, membership: &Membership) {
    let has_nats = nats.is_working();
    let mut roster = membership.roster();
    for peer in roster.peers.values_mut() {
        if peer.link.is_up() && (!has_nats || peer.link.is_silent(Instant::now())) {
            tracing::warn!(server = peer.info.name, has_nats, "a server is out of reach");
            metrics.link_breaks.inc();
            peer.link.take_down();
            peer.drop_sockets();
        }
        let since = peer.down_since.unwrap_or_else(Instant::now);
        peer.down_since = (!peer.link.is_up()).then_some(since);
    }
    let unreachable = Vec::from_iter(roster.peers.values().filter_map(|peer| peer.down_since));
    drop(roster);
    metrics.servers_unreachable.set(unreachable.len() as i64);
    metrics.nats_connected.set(has_nats.into());
    // A silent server that keeps its lease is alive, so NATS is partitioned. Once paused, deadlines
    // stay paused until every server is reachable again.
    let is_trouble = |since: &Instant| !has_nats || runtime.is_paused() || since.elapsed() > LEASE;
    match (runtime.is_paused(), unreachable.iter().any(is_trouble)) {
        (false, true) => {
            tracing::error!("deadlines are paused, as NATS does not reach the other servers")
        }
        (true, false) => tracing::info!("deadlines run again"),
        _ => return,
    }
    runtime.set_paused(!runtime.is_paused());
}

fn receive(cluster: &Cluster, membership: &Arc<Membership>, packet: &Bytes) -> anyhow::Result<()> {
    let (header, part) = wire::split::<PacketHeader>(packet)?;
    let mut roster = membership.roster();
    let Some(peer) = roster.peers.get_mut(&header.from).filter(|_| membership.lease.is_held())
    else {
        drop(roster);
        membership.roster_is_stale.notify_one();
        // `Changed` needs no link, and may come from a server that has left.
        let is_a_change = matches!(wire::split(&part), Ok((PeerMessage::Changed { .. }, _)));
        return if is_a_change { handle(cluster, membership, header.from, &part) } else { Ok(()) };
    };
    let was_in_use = !(peer.remote_sockets.is_empty() && peer.subscriptions.is_empty());
    let Received { is_after_a_break, message } = peer.link.receive(&header, part, Instant::now());
    if is_after_a_break {
        cluster.metrics.link_breaks.inc_by(was_in_use.into());
        peer.drop_sockets();
    }
    drop(roster);
    if is_after_a_break {
        membership.send_empty_heartbeat(header.from);
        cluster.resynchronise();
    }
    message.map_or(Ok(()), |message| handle(cluster, membership, header.from, &message))
}

fn handle(
    cluster: &Cluster,
    membership: &Arc<Membership>,
    from: ServerId,
    message: &Bytes,
) -> anyhow::Result<()> {
    let (message, texts) = wire::split(message)?;
    let subscription =
        |socket| membership.with_peer(from, |peer| peer.subscriptions.get(&socket).cloned());
    match message {
        PeerMessage::Heartbeat { notified, online } => {
            for (about, accounts) in &notified {
                cluster.players.notifier.notify_here(*about, accounts);
            }
            if let Some(WirePresence(report)) = online {
                cluster.players.presence.receive_report(from, report, Instant::now());
            }
        }
        PeerMessage::Leaving => {
            membership.roster().peers.remove(&from).into_iter().for_each(Peer::unsubscribe_sockets);
            cluster.resynchronise();
        }
        PeerMessage::Notices => cluster.runtime.sweep_is_due.notify_one(),
        PeerMessage::Changed { id, has_started } => {
            let runtime = cluster.runtime.clone();
            tokio::spawn(async move { runtime.notify_change(id, has_started).await });
        }
        PeerMessage::Subscribe(socket, id, hello) => {
            let requests = spawn_remote_socket(cluster, membership, (from, socket), id, hello);
            membership.with_peer(from, |peer| peer.remote_sockets.insert(socket, requests));
        }
        PeerMessage::Request(socket, request) => {
            membership.with_peer(from, |peer| {
                let is_last = matches!(request, SocketRequest::Unsubscribe);
                let is_taken =
                    peer.remote_sockets.get(&socket)?.try_send(Box::new(request)).is_ok();
                (is_last || !is_taken).then(|| peer.remote_sockets.remove(&socket))
            });
        }
        PeerMessage::Deliveries { text_lengths, groups } => {
            let deliveries = wire::unpack(&text_lengths, groups, &texts);
            deliver(membership, from, deliveries.ok_or_else(|| anyhow::anyhow!("missing texts"))?);
        }
        PeerMessage::Reply(socket, failure) => {
            let reply = failure.map_or(Ok(Outgoing::Message(texts)), Err);
            subscription(socket).inspect(|each| each.reply(socket, reply));
        }
        PeerMessage::Unsubscribed(id) => _ = subscription(id).map(|each| each.detach(id)),
    }
    Ok(())
}

fn deliver(membership: &Membership, from: ServerId, deliveries: Vec<(SocketId, Delivery)>) {
    let (mut served, mut unknown) = (Vec::new(), Vec::new());
    if let Some(peer) = membership.roster().peers.get(&from) {
        for (socket, delivery) in deliveries {
            match peer.subscriptions.get(&socket) {
                Some(subscription) => {
                    subscription.push(socket, delivery);
                    served.push(subscription.socket.clone());
                }
                None => unknown.push(socket),
            }
        }
    }
    // These subscribed just as the link broke, so only this end has dropped them.
    for socket in unknown {
        membership.send(from, &PeerMessage::Request(socket, SocketRequest::Unsubscribe));
    }
    if served.len() <= SOCKETS_WRITTEN_HERE_MAX {
        return served.iter().for_each(|socket| socket.flush());
    }
    tokio::spawn(async move {
        for some in served.chunks(SOCKETS_WRITTEN_HERE_MAX) {
            some.iter().for_each(|socket| socket.flush());
            tokio::task::yield_now().await;
        }
    });
}
