use std::sync::{Arc, LazyLock};

use rustls::{ClientConfig, RootCertStore, crypto::ring};

/// Shared by HTTP and WebSockets. It names its crypto provider, since a program may link several.
pub(crate) static CONFIG: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    // Bundled roots for slim containers, which have none, and system roots for private CAs.
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, but aws-lc is slow to build"
    )]
    let provider = Arc::new(ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions of TLS");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth())
});
