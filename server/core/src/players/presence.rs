//! Who is online: connected to a match, or recently in the lobby. It is kept in memory only. The
//! servers of a cluster report it to each other.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use turnpike_protocol::{
    AccountId,
    http::Account,
    world::{Online, Present},
};

use crate::{model::ServerId, support::lock};

/// How long a poll counts as being in the lobby. Clients poll every two seconds.
const LOOK_LASTS: Duration = Duration::from_secs(10);
const REPORT_LASTS: Duration = Duration::from_secs(3);
const LISTED_MAX: usize = 100;

#[derive(Default)]
pub(crate) struct Presence(Mutex<State>);

#[derive(Default)]
struct State {
    /// With their names, and how many sockets they have.
    in_matches: BTreeMap<AccountId, (String, u32)>,
    in_the_lobby: BTreeMap<AccountId, (String, Instant)>,
    /// Accounts seen in the lobby since the last report. `None` on a lone server.
    unreported: Option<BTreeMap<AccountId, String>>,
    elsewhere: BTreeMap<ServerId, (PresenceReport, Instant)>,
}

pub(crate) struct PresenceReport {
    pub(crate) looked: BTreeMap<AccountId, String>,
    pub(crate) playing: BTreeMap<AccountId, String>,
    /// How many more accounts are in matches on that server than `playing` lists.
    pub(crate) unnamed: usize,
}

/// Marks an account as in a match until it is dropped.
pub(crate) struct PresenceGuard<'a>(&'a Presence, AccountId);

impl Presence {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    pub(crate) fn enter_match(&self, account: &Account) -> PresenceGuard<'_> {
        let State { in_matches, in_the_lobby, .. } = &mut *self.state();
        in_the_lobby.remove(&account.id);
        let (name, sockets) = in_matches.entry(account.id).or_default();
        (*name, *sockets) = (account.name.clone(), *sockets + 1);
        PresenceGuard(self, account.id)
    }

    pub(crate) fn rename(&self, account: &Account) {
        if let Some((name, _)) = self.state().in_matches.get_mut(&account.id) {
            name.clone_from(&account.name);
        }
    }

    /// Of another server's players, it knows only those whom that server lists.
    pub(crate) fn is_in_a_match(&self, id: AccountId) -> bool {
        let State { in_matches, elsewhere, .. } = &*self.state();
        let mut reports = elsewhere.values().filter(|(_, at)| at.elapsed() < REPORT_LASTS);
        in_matches.contains_key(&id) || reports.any(|(report, _)| report.playing.contains_key(&id))
    }

    pub(crate) fn drop_idle_entries(&self) {
        self.state().in_the_lobby.retain(|_, (_, looked)| looked.elapsed() < LOOK_LASTS);
    }

    pub(crate) fn report(&self) -> PresenceReport {
        let State { in_matches, unreported, .. } = &mut *self.state();
        let playing = in_matches.iter().take(LISTED_MAX).map(|(id, (name, _))| (*id, name.clone()));
        PresenceReport {
            looked: unreported.replace(BTreeMap::new()).unwrap_or_default(),
            playing: playing.collect(),
            unnamed: in_matches.len().saturating_sub(LISTED_MAX),
        }
    }

    pub(crate) fn receive_report(&self, from: ServerId, mut report: PresenceReport, now: Instant) {
        let State { in_the_lobby, elsewhere, .. } = &mut *self.state();
        let looked = std::mem::take(&mut report.looked);
        in_the_lobby.extend(looked.into_iter().map(|(id, name)| (id, (name, now))));
        in_the_lobby
            .retain(|id, (_, at)| now < *at + LOOK_LASTS && !report.playing.contains_key(id));
        elsewhere.retain(|_, (_, at)| now < *at + REPORT_LASTS);
        elsewhere.insert(from, (report, now));
    }

    pub(crate) fn see_in_the_lobby(&self, Account { id, name, .. }: &Account, now: Instant) {
        let State { in_the_lobby, unreported, .. } = &mut *self.state();
        unreported.as_mut().map(|unreported| unreported.insert(*id, name.clone()));
        in_the_lobby.insert(*id, (name.clone(), now));
    }

    /// Lists who is online, and marks the caller as in the lobby.
    pub(crate) fn look(&self, looker: Option<Account>, now: Instant) -> Online {
        looker.inspect(|looker| self.see_in_the_lobby(looker, now));
        let State { in_matches, in_the_lobby, elsewhere, .. } = &mut *self.state();
        in_the_lobby.retain(|_, (_, looked)| now < *looked + LOOK_LASTS);
        let reports = elsewhere.values().filter(|(_, at)| now < *at + REPORT_LASTS);
        let remote = reports.clone().flat_map(|(report, _)| &report.playing);
        let remote = BTreeMap::from_iter(remote.filter(|(id, _)| !in_matches.contains_key(id)));
        let is_idle = |id| !in_matches.contains_key(id) && !remote.contains_key(id);
        let idle = in_the_lobby.iter().filter(|(id, _)| is_idle(id));
        let idle = idle.map(|(id, (name, _))| (false, name, id));
        let unnamed: usize = reports.map(|(report, _)| report.unnamed).sum();
        let count = idle.clone().count() + in_matches.len() + remote.len() + unnamed;
        let busy = in_matches.iter().map(|(id, (name, _))| (true, name, id));
        let busy = busy.chain(remote.iter().map(|(&id, &name)| (true, name, id)));
        let mut listed: Vec<_> = idle.chain(busy).take(LISTED_MAX).collect();
        listed.sort_by_cached_key(|(in_match, name, _)| (*in_match, name.to_lowercase()));
        let present = |(in_match, name, id): (bool, &String, &AccountId)| Present {
            account: *id,
            name: name.clone(),
            in_match,
        };
        Online { count: count as u32, players: listed.into_iter().map(present).collect() }
    }
}

impl Drop for PresenceGuard<'_> {
    fn drop(&mut self) {
        let in_matches = &mut self.0.state().in_matches;
        match in_matches.get_mut(&self.1) {
            Some((_, sockets)) if *sockets > 1 => *sockets -= 1,
            _ => drop(in_matches.remove(&self.1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_lasts_ten_seconds_and_a_socket_until_it_closes() {
        let (presence, start) = (Presence::default(), Instant::now());
        let ann = Account::of_a_guest(AccountId(uuid::Uuid::nil()), "Ann".into());
        let count = |seconds| presence.look(None, start + Duration::from_secs(seconds)).count;
        presence.look(Some(ann.clone()), start);
        assert_eq!([count(9), count(10)], [1, 0]);
        let [first, second] = [presence.enter_match(&ann), presence.enter_match(&ann)];
        assert_eq!(presence.look(Some(ann), start).count, 1);
        drop(first);
        assert_eq!(count(60), 1);
        drop(second);
        assert_eq!(count(60), 0);
    }
}
