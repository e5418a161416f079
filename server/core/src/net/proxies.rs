//! Finds a request's client address behind the host's proxies.

use std::{
    net::IpAddr,
    sync::{Mutex, Once},
};

use axum::http::HeaderMap;
use ipnet::IpNet;

use crate::{model::Address, support::lock};

/// This many sign-ups in a row from one private address suggest that it is a gateway.
const SIGN_UPS_THAT_SUGGEST_A_GATEWAY: u32 = 5;

/// The proxies that the host has named.
pub(crate) struct Proxies {
    named: Vec<IpNet>,
    /// The last sign-up's address, and how many in a row have come from it.
    sign_ups: Mutex<Option<(Address, u32)>>,
    warning: Once,
}

impl Proxies {
    pub(crate) fn new(named: Vec<IpNet>) -> Self {
        Self { named, sign_ups: Mutex::default(), warning: Once::new() }
    }

    pub(crate) fn include(&self, ip: IpAddr) -> bool {
        self.named.iter().any(|net| net.contains(&ip.to_canonical()))
    }

    /// Docker Desktop's gateway hides who is calling, and adds no header.
    pub(crate) fn note_sign_up(&self, address: Address) {
        let mut last = lock(&self.sign_ups);
        let count = 1 + last.filter(|last| last.0 == address).map_or(0, |last| last.1);
        *last = Some((address, count.min(SIGN_UPS_THAT_SUGGEST_A_GATEWAY)));
        let is_private = matches!(address.0, IpAddr::V4(ip) if ip.is_private());
        if count >= SIGN_UPS_THAT_SUGGEST_A_GATEWAY && is_private {
            self.warn_of(address.0);
        }
    }

    fn warn_of(&self, peer: IpAddr) {
        self.warning.call_once(|| {
            tracing::warn!(
                "players seem to come through a proxy or a gateway at {peer}, so they share one address's limits \
                 and are not rated against each other. Name a proxy with --trusted-proxies, or see docs/hosts/hosting.md"
            );
        });
    }

    /// Each proxy appends its peer to `X-Forwarded-For`. Read from the end, the first untrusted
    /// address is the client: it could have forged any entry before it.
    pub(crate) fn client(
        &self,
        peer: IpAddr,
        mut is_a_proxy: bool,
        headers: &HeaderMap,
    ) -> Address {
        if !is_a_proxy && headers.contains_key("x-forwarded-for") {
            self.warn_of(peer);
        }
        let lines = headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev();
        let mut client = peer;
        for hop in hops {
            let earlier = String::from_utf8_lossy(hop).trim().parse().ok();
            let Some(earlier) = earlier.filter(|_| is_a_proxy) else { break };
            (client, is_a_proxy) = (earlier, self.include(earlier));
        }
        client.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_named_proxy_adds_is_believed() {
        let proxies = Proxies::new(vec!["10.0.0.0/8".parse().unwrap()]);
        for (peer, lines, client) in [
            ("192.0.2.1", &["192.0.2.9"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.9, 192.0.2.2"], "192.0.2.2"),
            ("10.0.0.1", &["192.0.2.9, 192.0.2.2", "10.0.0.2"], "192.0.2.2"),
            ("10.0.0.1", &["192.0.2.9, unknown"], "10.0.0.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", line.parse().unwrap());
            }
            let peer = peer.parse().unwrap();
            assert_eq!(
                proxies.client(peer, proxies.include(peer), &headers),
                client.parse::<IpAddr>().unwrap().into(),
                "{lines:?}"
            );
        }
    }
}
