//! The client for requests to the addresses in the host's config: webhooks and login providers.

use std::{error::Error, sync::LazyLock, time::Duration};

use reqwest::{Client, redirect::Policy};

use super::tls;

pub(crate) const ANSWER_WAIT_MAX: Duration = Duration::from_secs(10);

/// It follows no redirect, as only the host may choose an address.
pub(crate) static CLIENT: LazyLock<Client> = LazyLock::new(|| {
    Client::builder()
        .tls_backend_preconfigured(tls::client_config())
        .user_agent(concat!("Turnpike/", env!("CARGO_PKG_VERSION")))
        .redirect(Policy::none())
        .timeout(ANSWER_WAIT_MAX)
        .no_proxy()
        .build()
        .expect("reqwest accepts a rustls config")
});

/// Leaves out the address, which may hold a secret.
pub(crate) fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
