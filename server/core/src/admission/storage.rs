//! Each address's daily allowance of storage. A match's turns count against its creator's address, and
//! once that has none left, against its players'.

use std::{collections::HashMap, sync::Mutex, time::Duration};

use bytesize::ByteSize;
use tokio::time::Instant;
use turnpike_protocol::Failure;

use crate::{
    model::Address,
    store::{self, Store},
    support::{limits, lock, now_ms, too_many},
};

/// What a row costs beside its content, with its index entries.
pub(crate) const ROW_BYTES: usize = 100;
/// Once over the allowance, an address's connected matches share this rate. One race fits in it.
const BYTES_A_SECOND_PAST_IT: f64 = limits::STORAGE_BYTES_A_DAY as f64 / 86_400.0;
/// Usage is saved in steps of the allowance divided by this, so a restart can forget one step.
const SAVE_STEPS: u64 = 100;

pub(crate) struct StorageAllowance {
    bytes_a_day: Option<u64>,
    today: Mutex<Day>,
}

#[derive(Default)]
struct Day {
    number: u64,
    usage: HashMap<Address, Usage>,
}

#[derive(Default)]
struct Usage {
    bytes: u64,
    unsaved: u64,
    next_turn_at: Option<Instant>,
}

/// When allowances reset: the next midnight UTC.
pub(crate) fn renewal_ms() -> u64 {
    (now_ms() / limits::DAY_MS + 1) * limits::DAY_MS
}

impl StorageAllowance {
    pub(crate) fn new(bytes_a_day: Option<u64>) -> Self {
        Self { bytes_a_day, today: Mutex::default() }
    }

    fn with_today<T>(&self, work: impl FnOnce(&mut Day) -> T) -> T {
        let (mut today, number) = (lock(&self.today), now_ms() / limits::DAY_MS);
        if today.number != number {
            *today = Day { number, usage: HashMap::new() };
        }
        work(&mut today)
    }

    pub(crate) fn charge(&self, address: Option<Address>, bytes: usize) {
        let Some((address, allowed)) = address.zip(self.bytes_a_day) else { return };
        self.with_today(|today| {
            let used = today.usage.entry(address).or_default();
            used.bytes += bytes as u64;
            used.unsaved += bytes as u64;
            if used.bytes >= allowed {
                let from = used.next_turn_at.unwrap_or_else(Instant::now).max(Instant::now());
                used.next_turn_at =
                    Some(from + Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND_PAST_IT));
            }
        });
    }

    /// If the allowance is used up, the time before which the address's next turn may not be played.
    pub(crate) fn used_up(&self, address: Address) -> Option<Instant> {
        let allowed = self.bytes_a_day?;
        self.with_today(|today| {
            let used = today.usage.get(&address).filter(|used| used.bytes >= allowed)?;
            Some(used.next_turn_at.unwrap_or_else(Instant::now))
        })
    }

    /// The first address that has allowance left, or else simply the first.
    pub(crate) fn who_to_charge(&self, addresses: &[Address]) -> Option<Address> {
        addresses.iter().find(|&&each| self.used_up(each).is_none()).or(addresses.first()).copied()
    }

    /// Past the allowance, chat shares the slow rate of the address's matches.
    pub(crate) fn charge_chat(&self, address: Address, bytes: usize) -> Result<(), Failure> {
        let wait = self.used_up(address).map(|next_at| next_at - Instant::now());
        if let Some(wait) = wait.filter(|wait| !wait.is_zero()) {
            let why = "This address has used today's storage, so its chat is slowed.";
            return Err(too_many(why.into(), wait));
        }
        self.charge(Some(address), bytes + ROW_BYTES);
        Ok(())
    }

    pub(crate) fn check_new_match(&self, address: Address) -> Result<(), Failure> {
        let Some(allowed) = self.bytes_a_day.filter(|_| self.used_up(address).is_some()) else {
            return Ok(());
        };
        let why = format!(
            "This address's matches have used today's storage of {}. It is renewed at midnight UTC.",
            ByteSize(allowed).display().si()
        );
        Err(too_many(why, Duration::from_millis(renewal_ms().saturating_sub(now_ms()))))
    }

    /// Saves this server's usage, and loads what other servers and earlier runs have saved.
    pub(crate) async fn sync_with_store(&self, store: &Store) -> store::Result<()> {
        let Some(allowed) = self.bytes_a_day else { return Ok(()) };
        let (day, due) = self.with_today(|today| {
            let is_due = |used: &Usage| {
                used.unsaved > if used.bytes < allowed { allowed / SAVE_STEPS } else { 0 }
            };
            let due = today.usage.iter_mut().filter(|(_, used)| is_due(used));
            let due = due.map(|(&address, used)| (address, std::mem::take(&mut used.unsaved)));
            (today.number, Vec::from_iter(due))
        });
        let mut totals = Vec::new();
        for (address, bytes) in due {
            totals.push((address, store.add_storage_use(day, address, bytes).await?));
        }
        let used_up = store.addresses_that_stored(day, allowed).await?;
        totals.extend(used_up.into_iter().map(|address| (address, allowed)));
        self.with_today(|today| {
            for (address, total) in totals.into_iter().filter(|_| today.number == day) {
                let used = today.usage.entry(address).or_default();
                used.bytes = used.bytes.max(total);
            }
        });
        Ok(())
    }
}
