//! Who is online: connected to a match, or lately in the lobby. It ends with the server, as they do.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use turnpike_protocol::{
    AccountId,
    http::Account,
    world::{Online, Present},
};

/// A lobby looks every two seconds.
const LOOK_LASTS: Duration = Duration::from_secs(10);
const LISTED_MAX: usize = 100;

#[derive(Default)]
pub(crate) struct Presence(Mutex<Crowd>);

#[derive(Default)]
struct Crowd {
    /// With their names, and how many sockets they have.
    in_matches: BTreeMap<AccountId, (String, u32)>,
    in_the_lobby: BTreeMap<AccountId, (String, Instant)>,
}

/// Its account is in a match until it is dropped.
pub(crate) struct Attendance<'a>(&'a Presence, AccountId);

impl Presence {
    fn crowd(&self) -> MutexGuard<'_, Crowd> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn attend(&self, account: &Account) -> Attendance<'_> {
        let Crowd { in_matches, in_the_lobby } = &mut *self.crowd();
        in_the_lobby.remove(&account.id);
        let (name, sockets) = in_matches.entry(account.id).or_default();
        (*name, *sockets) = (account.name.clone(), *sockets + 1);
        Attendance(self, account.id)
    }

    /// Whoever looks is in the lobby.
    pub(crate) fn look(&self, looker: Option<Account>, now: Instant) -> Online {
        let Crowd { in_matches, in_the_lobby } = &mut *self.crowd();
        in_the_lobby.extend(looker.map(|account| (account.id, (account.name, now))));
        in_the_lobby.retain(|_, (_, looked)| now < *looked + LOOK_LASTS);
        let idle = in_the_lobby.iter().filter(|(id, _)| !in_matches.contains_key(id));
        let idle = idle.map(|(id, (name, _))| (false, name, id));
        let count = idle.clone().count() + in_matches.len();
        let busy = in_matches.iter().map(|(id, (name, _))| (true, name, id));
        let mut listed: Vec<_> = idle.chain(busy).take(LISTED_MAX).collect();
        listed.sort_by_cached_key(|(in_match, name, _)| (*in_match, name.to_lowercase()));
        let present = |(in_match, name, id): (bool, &String, &AccountId)| {
            Present::builder().account(*id).name(name.clone()).in_match(in_match).build()
        };
        Online::builder()
            .count(count as u32)
            .players(listed.into_iter().map(present).collect())
            .build()
    }
}

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        let in_matches = &mut self.0.crowd().in_matches;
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
        let ann =
            Account::builder().id(AccountId(uuid::Uuid::nil())).name("Ann").guest(true).build();
        let count = |seconds| presence.look(None, start + Duration::from_secs(seconds)).count;
        presence.look(Some(ann.clone()), start);
        assert_eq!([count(9), count(10)], [1, 0]);
        let [first, second] = [presence.attend(&ann), presence.attend(&ann)];
        assert_eq!(presence.look(Some(ann), start).count, 1);
        drop(first);
        assert_eq!(count(60), 1);
        drop(second);
        assert_eq!(count(60), 0);
    }
}
