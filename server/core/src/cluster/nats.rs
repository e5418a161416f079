//! The connection to NATS. Any message may be lost or delayed.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use async_nats::{Client, ConnectOptions, Event, ServerAddr, Subscriber, connection::State};
use bytes::Bytes;
use futures_util::StreamExt;
use percent_encoding::percent_decode_str;
use tokio::{
    sync::{Notify, OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::{Instant, interval},
};

use super::{
    metrics::ClusterMetrics,
    peer_link::{HEARTBEAT_EVERY, PEER_SILENCE_MAX},
};
use crate::{
    model::ServerId,
    support::{lock, tls},
};

/// Past this, messages are dropped. It is the most that NATS keeps for a slow reader by default.
const BACKLOG_BYTES_MAX: usize = 64 << 20;
const RECONNECT_EVERY: Duration = Duration::from_millis(200);
/// After two unanswered pings, the client reconnects.
const PING_EVERY: Duration = Duration::from_secs(2);

enum Job {
    Send(ServerId, Bytes, OwnedSemaphorePermit),
    Flush(oneshot::Sender<()>),
}

type EchoTime = Arc<Mutex<Instant>>;

pub(crate) struct NatsClient {
    client: Client,
    jobs: mpsc::UnboundedSender<Job>,
    backlog: Arc<Semaphore>,
    /// When a message of this server's to itself last came back.
    echoed_at: EchoTime,
    pub(super) disconnected: Arc<Notify>,
}

fn subject(server: ServerId) -> String {
    format!("turnpike.peer.{}", server.0.simple())
}

fn options(address: &ServerAddr) -> ConnectOptions {
    let plain = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    match (address.username().map(plain), address.password().map(plain)) {
        (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
        (Some(token), None) => ConnectOptions::with_token(token),
        (None, _) => ConnectOptions::new(),
    }
}

impl NatsClient {
    pub(crate) async fn connect(urls: &str, name: &str, metrics: &ClusterMetrics) -> Result<Self> {
        let addresses: Result<Vec<ServerAddr>, _> =
            urls.split(',').map(|url| url.trim().parse()).collect();
        let addresses = addresses.map_err(|cause| anyhow!("cannot read --nats-url: {cause}"))?;
        let place = format!("NATS at {}:{}", addresses[0].host(), addresses[0].port());
        let disconnected = Arc::new(Notify::new());
        let on_loss = disconnected.clone();
        let mut options = options(&addresses[0]).tls_client_config(tls::client_config());
        // Having a config would otherwise demand TLS.
        if addresses.iter().all(|address| address.scheme() != "tls") {
            options = options.tls_optional();
        }
        let client = options
            .name(name)
            .ping_interval(PING_EVERY)
            .reconnect_delay_callback(|tries| RECONNECT_EVERY * u32::from(tries > 1))
            .event_callback(move |event| {
                if event == Event::Disconnected {
                    on_loss.notify_one();
                }
                async {}
            })
            .connect(addresses)
            .await
            .map_err(|cause| anyhow!("cannot reach {place}: {cause}"))?;

        let own = subject(ServerId::new());
        let echoes = client.subscribe(own.clone()).await.context(place)?;
        let (echoed_at, (jobs, queue)) =
            (Arc::new(Mutex::new(Instant::now())), mpsc::unbounded_channel());
        tokio::spawn(keep_echoing(client.clone(), own, echoes, echoed_at.clone()));
        let (messages, bytes) = (metrics.nats_messages.clone(), metrics.nats_bytes.clone());
        tokio::spawn(keep_sending(client.clone(), queue, move |payload| {
            messages.inc();
            bytes.inc_by(payload.len() as u64);
        }));
        let backlog = Arc::new(Semaphore::new(BACKLOG_BYTES_MAX));
        Ok(Self { client, jobs, backlog, echoed_at, disconnected })
    }

    pub(super) fn is_working(&self) -> bool {
        is_connected(&self.client) && lock(&self.echoed_at).elapsed() < PEER_SILENCE_MAX
    }

    pub(super) fn payload_bytes_max(&self) -> usize {
        self.client.max_payload()
    }

    pub(super) async fn listen_as(&self, server: ServerId) -> Result<Subscriber> {
        Ok(self.client.subscribe(subject(server)).await?)
    }

    pub(super) fn send(&self, to: ServerId, payload: Bytes) {
        if let Ok(backlog) = self.backlog.clone().try_acquire_many_owned(payload.len() as u32) {
            self.jobs.send(Job::Send(to, payload, backlog)).ok();
        }
    }

    pub(super) async fn flush(&self) {
        let (done, is_done) = oneshot::channel();
        self.jobs.send(Job::Flush(done)).ok();
        is_done.await.ok();
    }
}

/// Check it before sending: a disconnected client buffers messages, and sends them when stale.
fn is_connected(client: &Client) -> bool {
    client.connection_state() == State::Connected
}

async fn keep_sending(
    client: Client,
    mut jobs: mpsc::UnboundedReceiver<Job>,
    count: impl Fn(&Bytes),
) {
    while let Some(job) = jobs.recv().await {
        match job {
            _ if !is_connected(&client) => {}
            Job::Send(to, payload, _backlog) => {
                count(&payload);
                client.publish(subject(to), payload).await.ok();
            }
            Job::Flush(done) => {
                client.flush().await.ok();
                done.send(()).ok();
            }
        }
    }
}

async fn keep_echoing(client: Client, own: String, mut echoes: Subscriber, at: EchoTime) {
    let mut ticks = interval(HEARTBEAT_EVERY);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            Some(_) = echoes.next() => *lock(&at) = Instant::now(),
            _ = ticks.tick() => if is_connected(&client) {
                client.publish(own.clone(), Bytes::new()).await.ok();
            }
        }
    }
}
