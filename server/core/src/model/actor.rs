//! Who carries out one of the host's or a moderator's actions.

use turnpike_protocol::http::{Account, Role};

pub(crate) enum Actor {
    /// A request with the host's key.
    Key,
    /// One of the host's commands.
    Command,
    Account(Account),
}

impl Actor {
    pub(crate) fn role(&self) -> Role {
        self.account().map_or(Role::Host, |account| account.role)
    }

    pub(crate) fn is_host(&self) -> bool {
        self.role() == Role::Host
    }

    pub(crate) fn account(&self) -> Option<&Account> {
        let Self::Account(account) = self else { return None };
        Some(account)
    }
}
