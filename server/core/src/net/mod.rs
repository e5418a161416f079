//! The listener, HTTP and WebSockets. Nothing below this layer knows of them.

pub(crate) mod extension;
pub(crate) mod host_key;
pub(crate) mod http;
pub(crate) mod listener;
pub(crate) mod proxies;
pub(crate) mod ws;

use std::sync::Arc;

use self::{host_key::HostKey, proxies::Proxies};
use crate::{
    admission::Admission,
    lobby::Lobby,
    maintenance::Maintenance,
    matches::MatchRouter,
    model::GameRegistry,
    players::Players,
    store::Store,
    support::{Metrics, Shutdown},
};

/// The layers that requests and sockets call on.
pub(crate) struct Services {
    pub(crate) store: Arc<Store>,
    pub(crate) games: Arc<GameRegistry>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) players: Arc<Players>,
    pub(crate) router: Arc<dyn MatchRouter>,
    pub(crate) lobby: Arc<Lobby>,
    pub(crate) maintenance: Arc<Maintenance>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) shutdown: Shutdown,
    pub(crate) proxies: Proxies,
    pub(crate) host_key: Option<HostKey>,
    pub(crate) public_url: Option<String>,
}
