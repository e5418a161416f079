//! Upgrades a request to a WebSocket, which `listener` takes over once the response is sent.

use axum::{
    extract::Request,
    response::{IntoResponse, Response},
};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use turnpike_protocol::{Code, Failure};

use super::{Result, extract::Sender};
use crate::net::{
    Services,
    ws::{SocketClient, Target},
};

pub(super) struct Upgraded(Response);

impl IntoResponse for Upgraded {
    fn into_response(self) -> Response {
        self.0
    }
}

pub(super) fn upgrade(
    services: &Services,
    sender: Sender,
    request: &Request,
    target: Target,
) -> Result<Upgraded> {
    let why = |cause| format!("This route takes only a WebSocket. {cause}");
    let response = create_response_with_body(request, axum::body::Body::empty)
        .map_err(|cause| Failure::new(Code::BadRequest, why(cause)))?;
    let Sender { address, connection, origin, .. } = sender;
    let _counted = services.admission.limits.sockets_of_an_address.acquire(address)?;
    connection.upgraded.set((target, SocketClient { address, origin, _counted })).ok();
    Ok(Upgraded(response))
}
