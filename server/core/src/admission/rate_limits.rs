//! Enforces the rate limits and concurrency limits that `limits` defines.

use std::{
    collections::HashMap,
    hash::Hash,
    num::NonZeroU32,
    sync::{Arc, Mutex, atomic::AtomicUsize},
};

use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter, clock::Clock};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use turnpike_protocol::{AccountId, Failure};

use crate::{
    model::Address,
    store::fair_share::FairShare,
    support::{
        PerKey,
        limits::{self, Count, Rate},
        lock, too_many,
    },
};

pub(crate) struct RateLimits {
    pub(crate) are_on: bool,
    pub(crate) connections: ConcurrencyLimit<Address>,
    pub(crate) sockets_of_an_address: ConcurrencyLimit<Address>,
    pub(crate) sockets_of_an_account: ConcurrencyLimit<AccountId>,
    pub(crate) passwords_waiting: ConcurrencyLimit<Address>,
    pub(crate) passwords_of_known_devices: ConcurrencyLimit<Address>,
    pub(crate) messages: AccountRate,
    pub(crate) previews: AccountRate,
    pub(crate) grids: AccountRate,
    pub(crate) questions: AccountRate,
    pub(crate) chat: AccountRate,
    pub(crate) new_matches: AccountRate,
    pub(crate) deeds: AccountRate,
    pub(crate) requests: KeyedRate<Address>,
    pub(crate) sign_ins: KeyedRate<Address>,
    pub(crate) guesses: KeyedRate<(AccountId, Address)>,
    pub(crate) guesses_from_anywhere: KeyedRate<AccountId>,
    pub(crate) guesses_of_known_devices: KeyedRate<AccountId>,
    database_shares: PerKey<Address, FairShare>,
    downloads: PerKey<Address, Semaphore>,
    unsent_bytes: PerKey<Address, AtomicUsize>,
}

impl RateLimits {
    pub(crate) fn new(on: bool) -> Self {
        Self {
            are_on: on,
            connections: ConcurrencyLimit::new(limits::CONNECTIONS, on),
            sockets_of_an_address: ConcurrencyLimit::new(limits::SOCKETS_OF_AN_ADDRESS, on),
            sockets_of_an_account: ConcurrencyLimit::new(limits::SOCKETS_OF_AN_ACCOUNT, on),
            passwords_waiting: ConcurrencyLimit::new(limits::PASSWORDS_WAITING, on),
            passwords_of_known_devices: ConcurrencyLimit::new(limits::PASSWORDS_WAITING, on),
            messages: AccountRate::new(limits::MESSAGES, on),
            previews: AccountRate::new(limits::PREVIEWS, on),
            grids: AccountRate::new(limits::GRIDS, on),
            questions: AccountRate::new(limits::QUESTIONS, on),
            chat: AccountRate::new(limits::CHAT, on),
            new_matches: AccountRate::new(limits::NEW_MATCHES, on),
            deeds: AccountRate::new(limits::DEEDS, on),
            requests: KeyedRate::new(limits::REQUESTS, on),
            sign_ins: KeyedRate::new(limits::SIGN_INS, on),
            guesses: KeyedRate::new(limits::GUESSES, on),
            guesses_from_anywhere: KeyedRate::new(limits::GUESSES_FROM_ANYWHERE, on),
            guesses_of_known_devices: KeyedRate::new(limits::GUESSES, on),
            database_shares: PerKey::default(),
            downloads: PerKey::default(),
            unsent_bytes: PerKey::default(),
        }
    }

    /// The address to store with a seat or an account. With limits off, nothing counts by address.
    pub(crate) fn tracked(&self, address: Address) -> Option<Address> {
        self.are_on.then_some(address)
    }

    pub(crate) fn database_share(&self, address: Address) -> Option<Arc<FairShare>> {
        Some(self.database_shares.get_or(self.tracked(address)?, FairShare::default))
    }

    /// The shared count of bytes queued for all of an address's sockets.
    pub(crate) fn unsent_bytes(&self, address: Address) -> Arc<AtomicUsize> {
        let Some(address) = self.tracked(address) else { return Arc::default() };
        self.unsent_bytes.get_or(address, AtomicUsize::default)
    }

    pub(crate) async fn wait_to_download(
        &self,
        address: Address,
    ) -> Result<Option<OwnedSemaphorePermit>, Failure> {
        let Some(address) = self.tracked(address) else { return Ok(None) };
        let downloads = self.downloads.get_or(address, || Semaphore::new(limits::DOWNLOADS.max));
        match tokio::time::timeout(limits::COUNT_RETRY, downloads.acquire_owned()).await {
            Ok(permit) => Ok(permit.ok()),
            Err(_) => limits::DOWNLOADS.check(limits::DOWNLOADS.max).map(|()| None),
        }
    }

    pub(crate) fn drop_idle_entries(&self) {
        let Self { messages, previews, grids, questions, chat, new_matches, deeds, .. } = self;
        for shared in [messages, previews, grids, questions, chat, new_matches, deeds] {
            shared.by_account.drop_idle_entries();
            shared.by_address.drop_idle_entries();
        }
        self.requests.drop_idle_entries();
        self.sign_ins.drop_idle_entries();
        self.guesses.drop_idle_entries();
        self.guesses_from_anywhere.drop_idle_entries();
        self.guesses_of_known_devices.drop_idle_entries();
    }
}

/// A rate for each key.
pub(crate) struct KeyedRate<K: Clone + Eq + Hash>(Rate, Option<DefaultKeyedRateLimiter<K>>);

impl<K: Clone + Eq + Hash> KeyedRate<K> {
    fn new(rate: Rate, on: bool) -> Self {
        let positive = |number| NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::per_minute(positive(rate.each_minute)).allow_burst(positive(rate.burst));
        Self(rate, on.then(|| RateLimiter::keyed(quota)))
    }

    pub(crate) fn check(&self, key: &K) -> Result<(), Failure> {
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

    fn drop_idle_entries(&self) {
        if let Some(limiter) = &self.1 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}

/// A rate for each account, and a higher one for each address.
pub(crate) struct AccountRate {
    by_account: KeyedRate<AccountId>,
    by_address: KeyedRate<Address>,
}

impl AccountRate {
    fn new(rate: Rate, on: bool) -> Self {
        let by_address = KeyedRate::new(rate.times(limits::ACCOUNTS_AT_AN_ADDRESS), on);
        Self { by_account: KeyedRate::new(rate, on), by_address }
    }

    /// Checks the account first, so that its refused requests cost its address nothing.
    pub(crate) fn check(
        &self,
        account: Option<AccountId>,
        address: Address,
    ) -> Result<(), Failure> {
        account.map_or(Ok(()), |account| self.by_account.check(&account))?;
        self.by_address.check(&address)
    }
}

type Counts<K> = Arc<Mutex<HashMap<K, usize>>>;

/// How many of something each key holds at once.
pub(crate) struct ConcurrencyLimit<K>(Option<Count>, Counts<K>);

/// Counts against a [`ConcurrencyLimit`] until it is dropped.
pub(crate) struct ConcurrencyPermit<K: Eq + Hash>(K, Counts<K>);

impl<K: Copy + Eq + Hash> ConcurrencyLimit<K> {
    fn new(count: Count, on: bool) -> Self {
        Self(on.then_some(count), Counts::default())
    }

    pub(crate) fn acquire(&self, key: K) -> Result<ConcurrencyPermit<K>, Failure> {
        let mut counts = lock(&self.1);
        let present = counts.entry(key).or_default();
        self.0.map_or(Ok(()), |count| count.check(*present))?;
        *present += 1;
        Ok(ConcurrencyPermit(key, self.1.clone()))
    }
}

impl<K: Eq + Hash> Drop for ConcurrencyPermit<K> {
    fn drop(&mut self) {
        let mut counts = lock(&self.1);
        match counts.get_mut(&self.0) {
            Some(present) if *present > 1 => *present -= 1,
            _ => drop(counts.remove(&self.0)),
        }
    }
}
