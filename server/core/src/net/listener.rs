//! Accepts connections. `axum::serve` would neither count them nor time out a request's headers.

use std::{
    net::IpAddr,
    pin::Pin,
    sync::{Arc, OnceLock},
    time::Duration,
};

use axum::{Router, http::Request};
use futures_util::future::OptionFuture;
use hyper::{server::conn::http1, service::Service};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use tokio_io_timeout::TimeoutWriter;
use turnpike_protocol::{Code, Failure, Json};

use super::{
    Services,
    ws::{self, SocketClient, Target},
};
use crate::{admission::ConcurrencyPermit, model::Address, store::fair_share, support::limits};

/// When a server stops, all its players reconnect at once, and each who finds the accept queue full
/// waits a second. The usual backlog is 128. The system may cap this one.
const BACKLOG: i32 = 65_535;
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// How long a refused client has to send its request and read the answer.
const REFUSAL_WAIT: Duration = Duration::from_secs(1);
/// Refusals in progress at once. They use open files too, out of the `FILES_KEPT` reserve.
const REFUSALS_MAX: usize = 16;

/// A TCP connection's details, attached to each of its requests.
pub(crate) struct Connection {
    pub(crate) peer: IpAddr,
    /// Its `X-Forwarded-For` is believed.
    pub(crate) is_a_proxy: bool,
    /// Set by the request that makes a WebSocket of it.
    pub(crate) upgraded: OnceLock<(Target, SocketClient)>,
    _file: OwnedSemaphorePermit,
    _counted: Option<ConcurrencyPermit<Address>>,
}

pub(crate) async fn bind(address: &str) -> std::io::Result<TcpListener> {
    let listener = TcpListener::bind(address).await?;
    socket2::SockRef::from(&listener).listen(BACKLOG)?;
    Ok(listener)
}

/// Raises the limit on open files as far as it goes.
pub(crate) fn connections_max() -> std::io::Result<usize> {
    let files = rlimit::increase_nofile_limit(u32::MAX.into())?;
    Ok(files.saturating_sub(limits::FILES_KEPT).max(1) as usize)
}

/// Only proxies can reach the second listener.
pub(crate) async fn until_stopped(
    services: Arc<Services>,
    (listener, for_proxies): (TcpListener, Option<TcpListener>),
    router: Router,
    max: usize,
) {
    let [files, refusals] = [max, REFUSALS_MAX].map(|count| Arc::new(Semaphore::new(count)));
    loop {
        let (accepted, is_for_proxies) = tokio::select! {
            () = services.shutdown.token.cancelled() => return,
            accepted = listener.accept() => (accepted, false),
            Some(accepted) = OptionFuture::from(for_proxies.as_ref().map(TcpListener::accept)) => (accepted, true),
        };
        let accepted = accepted.inspect_err(|error| tracing::warn!("cannot accept: {error}"));
        let Ok((stream, peer)) = accepted else {
            tokio::time::sleep(ACCEPT_RETRY).await;
            continue;
        };
        let is_a_proxy = is_for_proxies || services.proxies.include(peer.ip());
        match accept_connection(&services, &files, peer.ip(), is_a_proxy) {
            Ok(connection) => {
                let serving = serve(services.clone(), stream, connection, router.clone());
                services.shutdown.tasks.spawn(serving);
            }
            Err(failure) => {
                services.metrics.count_refusal(failure.code);
                if let Ok(place) = refusals.clone().try_acquire_owned() {
                    tokio::spawn(timeout(REFUSAL_WAIT, refuse(stream, failure, place)));
                }
            }
        }
    }
}

fn accept_connection(
    services: &Services,
    files: &Arc<Semaphore>,
    peer: IpAddr,
    is_a_proxy: bool,
) -> Result<Connection, Failure> {
    let full = |_| Failure::new(Code::Unavailable, "The server has no room for more connections.");
    let counted = (!is_a_proxy).then(|| services.admission.limits.connections.acquire(peer.into()));
    Ok(Connection {
        peer,
        is_a_proxy,
        upgraded: OnceLock::new(),
        _counted: counted.transpose()?,
        _file: files.clone().try_acquire_owned().map_err(full)?,
    })
}

async fn refuse(
    mut stream: TcpStream,
    failure: Failure,
    _place: OwnedSemaphorePermit,
) -> std::io::Result<()> {
    let status = match failure.code {
        Code::RateLimited => "429 Too Many Requests",
        _ => "503 Service Unavailable",
    };
    let json = Json::of(&failure);
    let (body, length) = (json.text(), json.text().len());
    let answer = format!(
        "HTTP/1.1 {status}\r\nconnection: close\r\nretry-after: 5\r\n\
         content-type: application/json\r\ncontent-length: {length}\r\n\r\n{body}"
    );
    // Some clients treat a response that precedes their request as a broken connection.
    stream.read_u8().await?;
    stream.write_all(answer.as_bytes()).await?;
    // Closing with unread input would reset the connection, and could lose the response.
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await.map(drop)
}

async fn serve(
    services: Arc<Services>,
    mut stream: TcpStream,
    connection: Connection,
    router: Router,
) {
    stream.set_nodelay(true).ok();
    let connection = Arc::new(connection);
    // Boxed, so that its memory is freed when the connection becomes a WebSocket.
    let unread = Box::pin(answer_requests(&services, &mut stream, &connection, router)).await;
    let Some((unread, (target, client))) = unread.zip(connection.upgraded.get()) else { return };
    let share = services.admission.limits.database_share(client.address);
    match target {
        Target::Match(followed) => {
            fair_share::within(share, ws::serve(&services, followed, client, stream, unread)).await
        }
        Target::News => {
            Box::pin(fair_share::within(share, ws::news::serve(&services, client, stream, unread)))
                .await
        }
    }
}

/// Serves HTTP until the connection closes or upgrades. Returns any bytes after the last request.
async fn answer_requests(
    services: &Services,
    stream: &mut TcpStream,
    connection: &Arc<Connection>,
    router: Router,
) -> Option<Vec<u8>> {
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(limits::SILENCE_MAX.get()));
    let router = TowerToHyperService::new(router);
    let service = hyper::service::service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::REQUEST_WAIT.get());
    let mut serving = http.serve_connection(TokioIo::new(Box::pin(stream)), service);
    match services.shutdown.token.run_until_cancelled(&mut serving).await {
        Some(served) => served.ok()?,
        None => {
            Pin::new(&mut serving).graceful_shutdown();
            (&mut serving).await.ok()?;
        }
    }
    Some(serving.into_parts().read_buf.to_vec())
}
