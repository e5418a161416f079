//! What a banned or silenced player is told.

use std::time::Duration;

use turnpike_protocol::{Code, Failure};

use crate::{
    model::host_api::Sanction,
    store::tables::accounts::StoredAccount,
    support::{
        limits::{DAY_MS, MINUTE_MS},
        now_ms,
    },
};

/// The time from now, rounded up. Unlike a date, it needs no time zone.
pub(crate) fn time_until(until_ms: u64) -> String {
    match until_ms.saturating_sub(now_ms()).max(1) {
        ms if ms > 2 * DAY_MS => format!("{} days", ms.div_ceil(DAY_MS)),
        ms => {
            let unit_ms = if ms > MINUTE_MS { MINUTE_MS } else { 1000 };
            humantime::format_duration(Duration::from_millis(ms.next_multiple_of(unit_ms)))
                .to_string()
        }
    }
}

impl Sanction {
    /// How long it lasts and why, to follow a verb.
    pub(crate) fn in_words(&self) -> String {
        let time = self.until_ms.map(|ms| format!(" for {}", time_until(ms))).unwrap_or_default();
        let reason = self.reason.as_ref().map(|it| format!(" Reason: {it}")).unwrap_or_default();
        format!("{time}.{reason}")
    }
}

impl StoredAccount {
    pub(crate) fn check_not_banned(&self, code: Code) -> Result<(), Failure> {
        let Some(ban) = &self.ban else { return Ok(()) };
        let mut failure =
            Failure::new(code, format!("The host has banned this account{}", ban.in_words()));
        failure.banned = true;
        Err(failure)
    }

    pub(crate) fn check_not_silenced(&self) -> Result<(), Failure> {
        let Some(silence) = &self.silence else { return Ok(()) };
        Err(Failure::new(
            Code::Forbidden,
            format!("A moderator has silenced you{}", silence.in_words()),
        ))
    }

    /// A name is seen by everyone, so a silence covers it too.
    pub(crate) fn check_may_rename(&self) -> Result<(), Failure> {
        if self.name_locked_until_ms > now_ms() {
            let (name, wait) = (&self.account.name, time_until(self.name_locked_until_ms));
            let why = format!("A moderator has named you {name}. You can change that in {wait}.");
            return Err(Failure::new(Code::Forbidden, why));
        }
        self.check_not_silenced()
    }
}
