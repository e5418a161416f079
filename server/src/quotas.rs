//! Keeps count against the rates and counts of `limits`.

use std::{
    collections::HashMap,
    hash::Hash,
    num::NonZeroU32,
    sync::{Arc, Mutex, atomic::AtomicUsize},
    time::Duration,
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use turnpike_protocol::{AccountId, Code, Failure};

use crate::{address::Address, limits::*, locks::lock, per_key::PerKey, store::share::Share};

/// What to tell someone who has to wait for something of their own to end.
const COUNT_RETRY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    what: &'static str,
    each_minute: u32,
    burst: u32,
}

impl Rate {
    pub(crate) const fn a_minute(what: &'static str, each_minute: u32, burst: u32) -> Self {
        Self { what, each_minute, burst }
    }

    pub(crate) const fn a_second(what: &'static str, each_second: u32, burst: u32) -> Self {
        Self::a_minute(what, 60 * each_second, burst)
    }

    fn times(self, factor: u32) -> Self {
        Self::a_minute(self.what, self.each_minute * factor, self.burst * factor)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Count {
    what: &'static str,
    max: usize,
}

impl Count {
    pub(crate) const fn of(what: &'static str, max: usize) -> Self {
        Self { what, max }
    }

    /// Refuses one more, if there are as many as there may be.
    pub(crate) fn admit(self, present: usize) -> Result<(), Failure> {
        let Self { what, max } = self;
        let why = || format!("There are too many {what}: the limit is {max}.");
        if present < max { Ok(()) } else { Err(too_many(why(), COUNT_RETRY)) }
    }
}

pub(crate) fn too_many(why: String, wait: Duration) -> Failure {
    let mut failure = Failure::new(Code::RateLimited, why);
    failure.retry_after_ms = Some(wait.as_millis() as u64 + 1);
    failure
}

pub(crate) struct Quotas {
    pub(crate) are_on: bool,
    pub(crate) connections: Tally<Address>,
    pub(crate) sockets_of_an_address: Tally<Address>,
    pub(crate) sockets_of_an_account: Tally<AccountId>,
    pub(crate) passwords_waiting: Tally<Address>,
    pub(crate) passwords_of_known_devices: Tally<Address>,
    pub(crate) messages: Shared,
    pub(crate) previews: Shared,
    pub(crate) questions: Shared,
    pub(crate) chat: Shared,
    pub(crate) new_matches: Shared,
    pub(crate) deeds: Shared,
    pub(crate) requests: Keyed<Address>,
    pub(crate) sign_ins: Keyed<Address>,
    pub(crate) guesses: Keyed<(AccountId, Address)>,
    pub(crate) guesses_from_anywhere: Keyed<AccountId>,
    pub(crate) guesses_of_known_devices: Keyed<AccountId>,
    database_shares: PerKey<Address, Share>,
    downloads: PerKey<Address, Semaphore>,
    unsent_bytes: PerKey<Address, AtomicUsize>,
}

impl Quotas {
    pub(crate) fn new(on: bool) -> Self {
        Self {
            are_on: on,
            connections: Tally::new(CONNECTIONS, on),
            sockets_of_an_address: Tally::new(SOCKETS_OF_AN_ADDRESS, on),
            sockets_of_an_account: Tally::new(SOCKETS_OF_AN_ACCOUNT, on),
            passwords_waiting: Tally::new(PASSWORDS_WAITING, on),
            passwords_of_known_devices: Tally::new(PASSWORDS_WAITING, on),
            messages: Shared::new(MESSAGES, on),
            previews: Shared::new(PREVIEWS, on),
            questions: Shared::new(QUESTIONS, on),
            chat: Shared::new(CHAT, on),
            new_matches: Shared::new(NEW_MATCHES, on),
            deeds: Shared::new(DEEDS, on),
            requests: Keyed::new(REQUESTS, on),
            sign_ins: Keyed::new(SIGN_INS, on),
            guesses: Keyed::new(GUESSES, on),
            guesses_from_anywhere: Keyed::new(GUESSES_FROM_ANYWHERE, on),
            guesses_of_known_devices: Keyed::new(GUESSES, on),
            database_shares: PerKey::default(),
            downloads: PerKey::default(),
            unsent_bytes: PerKey::default(),
        }
    }

    /// The address to store with a seat or an account. With limits off, nothing counts by address.
    pub(crate) fn tracked(&self, address: Address) -> Option<Address> {
        self.are_on.then_some(address)
    }

    pub(crate) fn database_share(&self, address: Address) -> Option<Arc<Share>> {
        Some(self.database_shares.get_or(self.tracked(address)?, Share::default))
    }

    /// The count of what an address's sockets have not read yet.
    pub(crate) fn unsent_bytes(&self, address: Address) -> Arc<AtomicUsize> {
        self.tracked(address)
            .map(|address| self.unsent_bytes.get_or(address, AtomicUsize::default))
            .unwrap_or_default()
    }

    pub(crate) async fn wait_to_download(
        &self,
        address: Address,
    ) -> Result<Option<OwnedSemaphorePermit>, Failure> {
        let Some(address) = self.tracked(address) else { return Ok(None) };
        let downloads = self.downloads.get_or(address, || Semaphore::new(DOWNLOADS.max));
        match tokio::time::timeout(COUNT_RETRY, downloads.acquire_owned()).await {
            Ok(permit) => Ok(permit.ok()),
            Err(_) => DOWNLOADS.admit(DOWNLOADS.max).map(|()| None),
        }
    }

    pub(crate) fn forget_the_quiet(&self) {
        let Self { messages, previews, questions, chat, new_matches, deeds, .. } = self;
        for shared in [messages, previews, questions, chat, new_matches, deeds] {
            shared.by_account.forget_the_quiet();
            shared.by_address.forget_the_quiet();
        }
        self.requests.forget_the_quiet();
        self.sign_ins.forget_the_quiet();
        self.guesses.forget_the_quiet();
        self.guesses_from_anywhere.forget_the_quiet();
        self.guesses_of_known_devices.forget_the_quiet();
    }
}

/// A rate for each key.
pub(crate) struct Keyed<K: Clone + Eq + Hash>(Rate, Option<DefaultKeyedRateLimiter<K>>);

impl<K: Clone + Eq + Hash> Keyed<K> {
    fn new(rate: Rate, on: bool) -> Self {
        let positive = |number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::per_minute(positive(rate.each_minute)).allow_burst(positive(rate.burst));
        Self(rate, on.then(|| RateLimiter::keyed(quota)))
    }

    pub(crate) fn admit(&self, key: &K) -> Result<(), Failure> {
        let Self(Rate { what, each_minute, .. }, Some(limiter)) = self else { return Ok(()) };
        limiter.check_key(key).map_err(|refusal| {
            let rate = match each_minute % 60 {
                0 => format!("{} a second", each_minute / 60),
                _ => format!("{each_minute} a minute"),
            };
            let why = format!("Too many {what}: the limit is {rate}. Wait and retry.");
            too_many(why, refusal.wait_time_from(limiter.clock().now()))
        })
    }

    fn forget_the_quiet(&self) {
        if let Some(limiter) = &self.1 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// A rate for each account, and a higher one for each address.
pub(crate) struct Shared {
    by_account: Keyed<AccountId>,
    by_address: Keyed<Address>,
}

impl Shared {
    fn new(rate: Rate, on: bool) -> Self {
        let by_address = Keyed::new(rate.times(ACCOUNTS_AT_AN_ADDRESS), on);
        Self { by_account: Keyed::new(rate, on), by_address }
    }

    /// The account goes first, so that what it is refused costs its neighbours nothing.
    pub(crate) fn admit(
        &self,
        account: Option<AccountId>,
        address: Address,
    ) -> Result<(), Failure> {
        account.map_or(Ok(()), |account| self.by_account.admit(&account))?;
        self.by_address.admit(&address)
    }
}

type Counts<K> = Arc<Mutex<HashMap<K, usize>>>;

/// How many of something each key holds at once.
pub(crate) struct Tally<K>(Option<Count>, Counts<K>);

/// It counts until it is dropped.
pub(crate) struct Held<K: Eq + Hash>(K, Counts<K>);

impl<K: Copy + Eq + Hash> Tally<K> {
    fn new(count: Count, on: bool) -> Self {
        Self(on.then_some(count), Counts::default())
    }

    pub(crate) fn hold(&self, key: K) -> Result<Held<K>, Failure> {
        let mut counts = lock(&self.1);
        let present = counts.entry(key).or_default();
        self.0.map_or(Ok(()), |count| count.admit(*present))?;
        *present += 1;
        Ok(Held(key, self.1.clone()))
    }
}

impl<K: Eq + Hash> Drop for Held<K> {
    fn drop(&mut self) {
        let mut counts = lock(&self.1);
        match counts.get_mut(&self.0) {
            Some(present) if *present > 1 => *present -= 1,
            _ => drop(counts.remove(&self.0)),
        }
    }
}
