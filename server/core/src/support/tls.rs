//! TLS for the connections that the server opens.

use std::sync::Arc;

use rustls::{ClientConfig, RootCertStore, crypto::ring};

/// The public roots are built in, as a slim image has none of its own.
pub(crate) fn client_config() -> ClientConfig {
    let mut roots = RootCertStore::from_iter(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    // The provider is named, since a program may link more than one.
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, but aws-lc is slow to build"
    )]
    let provider = Arc::new(ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions of TLS");
    config.with_root_certificates(roots).with_no_client_auth()
}
