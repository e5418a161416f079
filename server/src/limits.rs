//! The limits that a client can meet. `docs/protocol.md` lists them for users.

use std::{
    fmt::Display, hash::Hash, net::IpAddr, num::NonZeroU32, ops::RangeInclusive, time::Duration,
};

use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use turnpike_protocol::{AccountId, Code, Failure};

const HOUR_MS: u64 = 60 * 60 * 1000;

/// A larger body gets 413.
pub(crate) const BODY_BYTES_MAX: usize = 256 * 1024;
/// A larger message closes its socket. Orders for four vehicles take under 1 KiB.
pub(crate) const MESSAGE_BYTES_MAX: usize = 64 * 1024;
/// A reader that is this far behind is closed, to resume with `after`. It is some fifteen turns
/// of the largest match.
pub(crate) const OUTBOX_BYTES_MAX: usize = 4 * 1024 * 1024;
/// A seat's orders beyond this many that still await the store are refused.
pub(crate) const UNSTORED_ORDERS_MAX: usize = 256;

pub(crate) const NAME_CHARS_MAX: usize = 32;
pub(crate) const CHAT_CHARS_MAX: usize = 500;
pub(crate) const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;
pub(crate) const SEED_BYTES_MAX: usize = 1024;
/// Each takes 19 MiB and most of a core. Others wait their turn.
pub(crate) const PASSWORD_HASHES_MAX: usize = 2;

pub(crate) const SEATS: RangeInclusive<u32> = 1..=256;
pub(crate) const TURN_MS: RangeInclusive<u64> = 100..=14 * 24 * HOUR_MS;
/// A match that has not started by then expires, unless its turns are longer still.
pub(crate) const WAITING_ROOM_MS: u64 = HOUR_MS;
/// How long an `Idempotency-Key` is remembered.
pub(crate) const REQUEST_MEMORY_MS: u64 = HOUR_MS;
pub(crate) const PAGE_DEFAULT: u32 = 50;
pub(crate) const PAGE: RangeInclusive<u32> = 1..=200;

/// A socket that has not said hello by then is closed.
pub(crate) const HELLO_WAIT: Duration = Duration::from_secs(10);
/// Well inside the idle limit of common proxies, which is 60 s.
pub(crate) const PING_EVERY: Duration = Duration::from_secs(15);
/// A peer that sends nothing for this long, not even a pong, is gone.
pub(crate) const SILENCE_MAX: Duration = Duration::from_secs(45);

const MESSAGES: Rate = Rate { what: "messages", per_second: 500, burst: 2000 };
const CHAT: Rate = Rate { what: "chat lines", per_second: 1, burst: 10 };
/// A class or a party behind one router signs up all at once.
const SIGN_INS: Rate = Rate { what: "sign-ups and logins", per_second: 1, burst: 120 };
const NEW_MATCHES: Rate = Rate { what: "new matches", per_second: 1, burst: 60 };
const DEEDS: Rate = Rate { what: "changes at home", per_second: 20, burst: 200 };

/// Refuses a request's field that is out of range.
pub(crate) fn within<T: PartialOrd + Display>(
    field: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Failure> {
    turnpike_engine::within(field, value, range)
        .map_err(|refusal| Failure::new(Code::BadRequest, refusal.to_string()))
}

#[derive(Clone, Copy)]
struct Rate {
    what: &'static str,
    per_second: u32,
    burst: u32,
}

impl Rate {
    fn quota(self) -> Quota {
        let positive = |number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN);
        Quota::per_second(positive(self.per_second)).allow_burst(positive(self.burst))
    }

    fn judge(self, allowed: bool) -> Result<(), Failure> {
        let Self { what, per_second, .. } = self;
        let why =
            || format!("Too many {what}: the limit is {per_second} a second. Wait and retry.");
        if allowed { Ok(()) } else { Err(Failure::new(Code::RateLimited, why())) }
    }
}

/// The rates that count across requests.
pub(crate) struct Rates {
    on: bool,
    pub(crate) sign_ins: Keyed<IpAddr>,
    pub(crate) new_matches: Keyed<AccountId>,
    pub(crate) deeds: Keyed<AccountId>,
}

impl Rates {
    pub(crate) fn new(on: bool) -> Self {
        Self {
            on,
            sign_ins: Keyed::new(SIGN_INS, on),
            new_matches: Keyed::new(NEW_MATCHES, on),
            deeds: Keyed::new(DEEDS, on),
        }
    }

    pub(crate) fn socket_messages(&self) -> Single {
        Single::new(MESSAGES, self.on)
    }

    pub(crate) fn socket_chat(&self) -> Single {
        Single::new(CHAT, self.on)
    }

    pub(crate) fn forget_the_quiet(&self) {
        self.sign_ins.1.iter().for_each(RateLimiter::retain_recent);
        self.new_matches.1.iter().chain(&self.deeds.1).for_each(RateLimiter::retain_recent);
    }
}

pub(crate) struct Keyed<K: Clone + Eq + Hash>(Rate, Option<DefaultKeyedRateLimiter<K>>);

impl<K: Clone + Eq + Hash> Keyed<K> {
    fn new(rate: Rate, on: bool) -> Self {
        Self(rate, on.then(|| RateLimiter::keyed(rate.quota())))
    }

    pub(crate) fn admit(&self, key: &K) -> Result<(), Failure> {
        self.0.judge(self.1.as_ref().is_none_or(|limiter| limiter.check_key(key).is_ok()))
    }
}

pub(crate) struct Single(Rate, Option<DefaultDirectRateLimiter>);

impl Single {
    fn new(rate: Rate, on: bool) -> Self {
        Self(rate, on.then(|| RateLimiter::direct(rate.quota())))
    }

    pub(crate) fn admit(&self) -> Result<(), Failure> {
        self.0.judge(self.1.as_ref().is_none_or(|limiter| limiter.check().is_ok()))
    }
}
