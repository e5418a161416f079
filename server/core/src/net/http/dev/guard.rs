//! Keeps everyone but its developer out of a development server. Listening on loopback does not, as
//! tunnels, proxies and other sites' pages reach that.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
};
use sha2::{Digest, Sha256};
use turnpike_protocol::{Code, Failure};

use crate::net::http::failure::Rejection;

/// Proxies and tunnels add at least one header whose name starts with one of these.
const FORWARDING: [&str; 8] = [
    "forwarded",
    "x-forwarded-",
    "x-real-ip",
    "x-original-",
    "via",
    "cf-",
    "true-client-ip",
    "tailscale-",
];

/// Where a development server may be reached.
pub(crate) struct DevAccess {
    pub(crate) address: SocketAddr,
    /// The first segment of every path. Unlike a cookie, it is never sent to another port's server.
    pub(crate) secret: String,
}

impl DevAccess {
    /// The server's address, with no final slash.
    pub(crate) fn url(&self) -> String {
        format!("http://{}/{}", self.address, self.secret)
    }

    pub(crate) fn guard(self, routes: Router) -> Router {
        let nested = Router::new().nest_service(&format!("/{}", self.secret), routes);
        nested.layer(middleware::from_fn_with_state(Arc::new(self), admit))
    }

    fn check(&self, headers: &HeaderMap, path: &str) -> Result<(), &'static str> {
        let hosts = [self.address.to_string(), format!("localhost:{}", self.address.port())];
        let named = Vec::from_iter(headers.get_all(header::HOST));
        let host = hosts.iter().find(|host| named == [host.as_str()]);
        let host = host.ok_or("A development server answers only to the address in its link.")?;
        if headers
            .keys()
            .any(|name| FORWARDING.iter().any(|start| name.as_str().starts_with(start)))
        {
            return Err("A development server cannot be used through a proxy or a tunnel.");
        }
        if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}"))
        {
            return Err("Another site's page cannot use a development server.");
        }
        // Hashes are compared, so that the time taken tells nothing of the secret.
        match Sha256::digest(path.split('/').nth(1).unwrap_or("")) == Sha256::digest(&self.secret) {
            true => Ok(()),
            false => {
                Err("Open the link that the development server printed. It changes at each start.")
            }
        }
    }
}

async fn admit(State(access): State<Arc<DevAccess>>, request: Request, next: Next) -> Response {
    if let Err(why) = access.check(request.headers(), request.uri().path()) {
        return Rejection(Failure::new(Code::Forbidden, why)).into_response();
    }
    // The page's links are relative, so its address must end in a slash.
    if !request.uri().path()[1..].contains('/') {
        return Redirect::temporary(&format!("/{}/", access.secret)).into_response();
    }
    let mut response = next.run(request).await;
    // The development page shows each seat's page in a frame.
    if let Some(policy) = response.headers_mut().get_mut(header::CONTENT_SECURITY_POLICY) {
        let text = String::from_utf8_lossy(policy.as_bytes());
        let framed =
            text.replace("frame-ancestors 'none'", "frame-ancestors 'self'; frame-src 'self'");
        *policy = HeaderValue::try_from(framed).expect("the policy is ASCII");
    }
    response
}
