//! Acts on the letters that come in, and on their absence.

use std::{sync::Arc, time::Instant};

use async_nats::Subscriber;
use bytes::Bytes;
use futures_util::StreamExt;
use tokio::time::{MissedTickBehavior, interval};

use super::{
    Term, guests,
    letters::{self, Errand, Letter},
    line::{self, Heard, PULSE_EVERY},
    term::Peer,
};
use crate::{
    app::App,
    hub::{self, Delivery},
    locks::lock,
    outbox::Outgoing,
    room::LinkId,
    store::servers::{LEASE, ServerId},
};

const PULSES_TO_A_HEAD_COUNT: u64 = 4;
/// Writing to more would hold up the letters that follow.
const SOCKETS_WRITTEN_HERE_MAX: usize = 32;

pub(super) async fn keep_sorting(app: Arc<App>, term: Arc<Term>, mut inbox: Subscriber) {
    let (mut pulse, mut pulses) = (interval(PULSE_EVERY), 0);
    pulse.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            () = term.ended.cancelled() => return,
            // A pulse after its farewell could have it chosen for a match.
            () = app.stopping.cancelled() => return,
            Some(message) = inbox.next() => {
                if let Err(cause) = receive(&app, &term, &message.payload) {
                    tracing::warn!("cannot read a message from another server: {cause}");
                }
            }
            () = term.cluster.courier.is_lost.notified() => check_lines(&app, &term),
            _ = pulse.tick() => {
                check_lines(&app, &term);
                let rung = lock(&term.cluster.rung).drain().collect();
                let online = (pulses % PULSES_TO_A_HEAD_COUNT == 0).then(|| app.presence.report());
                term.send_to_all(&Letter::Pulse { rung, online });
                pulses += 1;
            }
        }
    }
}

fn check_lines(app: &App, term: &Term) {
    let (has_nats, metrics) = (term.cluster.courier.is_working(), &app.metrics.cluster);
    let mut roster = term.roster();
    for peer in roster.peers.values_mut().filter(|peer| peer.line.is_up()) {
        if !has_nats || peer.line.is_silent(Instant::now()) {
            tracing::warn!(server = peer.about.name, has_nats, "a server is out of reach");
            metrics.line_breaks.inc();
            peer.line.take_down();
            peer.forget_sockets();
        }
    }
    for peer in roster.peers.values_mut() {
        let since = peer.unheard_since.unwrap_or_else(Instant::now);
        peer.unheard_since = (!peer.line.is_up()).then_some(since);
    }
    let unheard = Vec::from_iter(roster.peers.values().filter_map(|peer| peer.unheard_since));
    drop(roster);
    metrics.servers_unheard.set(unheard.len() as i64);
    metrics.nats_connected.set(has_nats.into());
    // A silent server that keeps its lease is not dead, so NATS is split. Any pause lasts until the
    // players of every server can return.
    let is_trouble = |since: &Instant| !has_nats || app.hub.is_paused() || since.elapsed() > LEASE;
    app.hub.pause(unheard.iter().any(is_trouble));
}

fn receive(app: &Arc<App>, term: &Arc<Term>, message: &Bytes) -> anyhow::Result<()> {
    let (stamp, part) = line::open(message)?;
    let mut roster = term.roster();
    let Some(peer) = roster.peers.get_mut(&stamp.from).filter(|_| term.is_held()) else {
        drop(roster);
        term.is_stale.notify_one();
        // Word of a change needs no line, and may come from a server that has said farewell.
        let is_a_change = matches!(letters::split(&part), Ok((Letter::Changed { .. }, _)));
        return if is_a_change { read(app, term, stamp.from, &part) } else { Ok(()) };
    };
    let was_in_use = !(peer.guests.is_empty() && peer.tethers.is_empty());
    let Heard { is_after_a_break, letter } = peer.line.hear(&stamp, part, Instant::now());
    if is_after_a_break {
        app.metrics.cluster.line_breaks.inc_by(was_in_use.into());
        peer.forget_sockets();
    }
    drop(roster);
    if is_after_a_break {
        term.greet(stamp.from);
        make_up_for_lost_word(app, term);
    }
    letter.map_or(Ok(()), |letter| read(app, term, stamp.from, &letter))
}

/// Has all that another server should have told of read from the store.
pub(super) fn make_up_for_lost_word(app: &App, term: &Term) {
    term.cluster.changes.send_replace(());
    app.hub.sweep_now();
    app.hub.change_all();
    app.bells.ring_all();
}

fn read(app: &Arc<App>, term: &Arc<Term>, from: ServerId, letter: &Bytes) -> anyhow::Result<()> {
    let (letter, frames) = letters::split(letter)?;
    match letter {
        Letter::Pulse { rung, online } => {
            app.bells.ring(&rung);
            online.into_iter().for_each(|report| app.presence.hear(from, report, Instant::now()));
        }
        Letter::Farewell => {
            term.roster().peers.remove(&from).into_iter().for_each(Peer::see_off);
            make_up_for_lost_word(app, term);
        }
        Letter::Notices => app.hub.sweep_now(),
        Letter::Changed { id, wake } => {
            let app = app.clone();
            tokio::spawn(async move { hub::changed_here(&app, id, wake).await });
        }
        Letter::Arrived { link, id, arrival } => {
            let guest = guests::admit(app, term, (from, link), id, arrival);
            with_peer(term, from, |peer| peer.guests.insert(link, guest));
        }
        Letter::Errand(link, errand) => {
            with_peer(term, from, |peer| {
                let has_left = matches!(errand, Errand::Left);
                let is_taken = peer.guests.get(&link)?.try_send(Box::new(errand)).is_ok();
                (has_left || !is_taken).then(|| peer.guests.remove(&link))
            });
        }
        Letter::Deliveries { frame_lengths, parcels } => {
            let deliveries = letters::unpack(&frame_lengths, parcels, &frames);
            deliver(term, from, deliveries.ok_or_else(|| anyhow::anyhow!("it lacks frames"))?);
        }
        Letter::Reply(link, failure) => {
            let reply = failure.map_or(Ok(Outgoing::Frames(frames)), Err);
            with_peer(term, from, |peer| {
                peer.tethers.get(&link).map(|each| each.reply(link, reply))
            });
        }
        Letter::Cut(link) => {
            with_peer(term, from, |peer| peer.tethers.get(&link).map(|tether| tether.cut(link)));
        }
    }
    Ok(())
}

fn with_peer<T>(term: &Term, id: ServerId, act: impl FnOnce(&mut Peer) -> Option<T>) -> Option<T> {
    term.roster().peers.get_mut(&id).and_then(act)
}

fn deliver(term: &Term, from: ServerId, deliveries: Vec<(LinkId, Delivery)>) {
    let (mut served, mut unknown) = (Vec::new(), Vec::new());
    if let Some(peer) = term.roster().peers.get(&from) {
        for (link, delivery) in deliveries {
            match peer.tethers.get(&link) {
                Some(tether) => {
                    tether.deliver(link, delivery);
                    served.push(tether.clone());
                }
                None => unknown.push(link),
            }
        }
    }
    // Their arrival crossed the word of a break, so only this end has forgotten them.
    unknown.into_iter().for_each(|link| term.send(from, &Letter::Errand(link, Errand::Left)));
    if served.len() <= SOCKETS_WRITTEN_HERE_MAX {
        return served.iter().for_each(|tether| tether.outbox.flush());
    }
    tokio::spawn(async move {
        for some in served.chunks(SOCKETS_WRITTEN_HERE_MAX) {
            some.iter().for_each(|tether| tether.outbox.flush());
            tokio::task::yield_now().await;
        }
    });
}
