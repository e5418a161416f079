//! A match's settings and seats, as the store has them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_protocol::{
    AccountId, Json, Match, MatchId, MatchStatus, Occupant, Outcome, Seat, SeatInfo,
    world::Occasion,
};

use super::{address::Address, games::GameRegistry, names};

/// What its creator chose.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub(crate) game: String,
    pub(crate) seats: u16,
    pub(crate) bots: u16,
    pub(crate) options: Json,
    pub(crate) seed: String,
    pub(crate) seed_chosen: bool,
    pub(crate) private: bool,
    pub(crate) rated: bool,
    pub(crate) turn_ms: Option<u64>,
    pub(crate) min_turn_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MatchRow {
    pub(crate) id: MatchId,
    pub(crate) code: String,
    /// `None` for a match made by the queue or the schedule.
    pub(crate) creator: Option<AccountId>,
    pub(crate) heat: Option<Heat>,
    /// The address that created the match. It is erased when the match ends.
    pub(crate) address: Option<Address>,
    pub(crate) created_ms: u64,
    pub(crate) settings: Settings,
    pub(crate) status: MatchStatus,
    pub(crate) started: bool,
    /// The hash of the script that it began with, if its game is one.
    pub(crate) script: Option<String>,
    pub(crate) turns_played: u32,
    pub(crate) waiting: Vec<Seat>,
    /// When something is next due, as it was read from the store. A running match's room has none.
    pub(crate) wake_ms: Option<u64>,
    /// In seat order.
    pub(crate) players: Vec<Player>,
    pub(crate) outcome: Option<Outcome>,
    pub(crate) rematch: Option<MatchId>,
    pub(crate) seating: Seating,
    /// It counts the changes to the waiting room.
    pub(crate) revision: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Seating {
    /// In a rematch, who had each seat that is still empty. `None` is a bot.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) reserved: BTreeMap<Seat, Option<AccountId>>,
    /// In a heat, the entrants who were moved to another heat, and to which.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) moved: BTreeMap<AccountId, MatchId>,
}

/// One of the matches of a scheduled event. When it is full, there is another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heat {
    pub(crate) occasion: Occasion,
    pub(crate) number: u32,
    pub(crate) league: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Player {
    pub(crate) seat: Seat,
    pub(crate) account: AccountId,
    pub(crate) name: String,
    /// What everyone may know of their party.
    pub(crate) announced: Option<Json>,
    /// Where they joined from, while the match lasts and limits are on.
    pub(crate) address: Option<Address>,
    pub(crate) account_status: AccountStatus,
    pub(crate) is_bot: bool,
    /// A moderator has removed them from the running match.
    pub(crate) is_removed: bool,
}

impl Player {
    /// If not, the match resigns their seat when it is loaded.
    pub(crate) fn may_play(&self) -> bool {
        self.account_status == AccountStatus::Good && !self.is_removed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AccountStatus {
    Good,
    Banned,
    Deleted,
}

impl MatchRow {
    pub(crate) fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.seat == seat)
    }

    pub(crate) fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.players.iter().map(|player| player.account)
    }

    /// The addresses that may be charged for the match's CPU time and storage: its creator's, then
    /// those of the players for whom `plays_on` is true. If that gives none, all its players'.
    pub(crate) fn owner_addresses(&self, plays_on: impl Fn(Seat) -> bool) -> Vec<Address> {
        let playing = self.players.iter().filter(|player| plays_on(player.seat));
        let mut addresses = Vec::from_iter(self.address);
        addresses.extend(playing.filter_map(|player| player.address));
        if addresses.is_empty() {
            addresses.extend(self.players.iter().filter_map(|player| player.address));
        }
        addresses
    }

    pub(crate) fn seat_of(&self, account: AccountId) -> Option<Seat> {
        self.players.iter().find(|player| player.account == account).map(|player| player.seat)
    }

    /// The seats that are for humans and that nobody has taken.
    pub(crate) fn empty_seats(&self) -> impl Iterator<Item = Seat> {
        let for_humans = if self.started { 0 } else { self.settings.seats - self.settings.bots };
        (0..for_humans).map(Seat).filter(|&seat| {
            self.player(seat).is_none() && self.seating.reserved.get(&seat) != Some(&None)
        })
    }

    pub(crate) fn reserved_for(&self, seat: Seat) -> Option<AccountId> {
        *self.seating.reserved.get(&seat)?
    }

    /// Whether spectators' chat is kept from its players, whom it could help or harass.
    pub(crate) fn keeps_spectators_apart(&self) -> bool {
        self.settings.rated && self.status == MatchStatus::Running
    }

    pub(crate) fn seats(&self) -> Vec<SeatInfo> {
        let empty: Vec<_> = self.empty_seats().collect();
        let describe = |seat: Seat| {
            let player = self.player(seat);
            let (occupant, name, reserved_for) = match player {
                Some(player) => (Occupant::Player, Some(player.name.clone()), None),
                None if empty.contains(&seat) => (Occupant::Empty, None, self.reserved_for(seat)),
                None => (Occupant::Bot, Some(names::of_a_bot(seat)), None),
            };
            let account = player.map(|player| player.account);
            let party = player.and_then(|player| player.announced.clone());
            SeatInfo {
                seat,
                occupant,
                name,
                account,
                reserved_for,
                party,
                party_text: None,
                bot_account: player.is_some_and(|player| player.is_bot),
                removed: player.is_some_and(|player| player.is_removed),
            }
        };
        (0..self.settings.seats).map(Seat).map(describe).collect()
    }

    fn deadline_ms(&self) -> Option<u64> {
        // A lone player's turn has no deadline, unless the creator chose one.
        let is_timed = self.settings.turn_ms.is_some() || self.players.len() > 1;
        self.wake_ms.filter(|_| match self.status {
            MatchStatus::Open => self.heat.is_none(),
            MatchStatus::Running => is_timed && !self.waiting.is_empty(),
            MatchStatus::Over => false,
        })
    }

    /// The match as clients see it, with an invitation to the server at `origin`.
    pub(crate) fn describe(&self, origin: &str, games: &GameRegistry) -> Match {
        let (mut seats, rules) = (self.seats(), games.rules(&self.settings.game).ok());
        for seat in &mut seats {
            seat.party_text =
                rules.zip(seat.party.as_ref()).and_then(|(rules, party)| rules.party_text(party));
        }
        Match {
            id: self.id,
            code: self.code.clone(),
            link: link(origin, &self.code),
            game: self.settings.game.clone(),
            status: self.status,
            turn: self.turns_played + u32::from(self.status == MatchStatus::Running),
            waiting: self.waiting.clone(),
            seed_chosen: self.settings.seed_chosen,
            private: self.settings.private,
            rated: self.settings.rated,
            moved: self.seating.moved.clone(),
            creator: self.creator,
            event: self.heat.as_ref().map(|heat| heat.occasion.clone()),
            seats,
            summary: games.summary(&self.settings.game, &self.settings.options),
            options: self.settings.options.clone(),
            turn_ms: self.settings.turn_ms,
            min_turn_ms: self.settings.min_turn_ms,
            created_ms: self.created_ms,
            deadline_ms: self.deadline_ms(),
            outcome: self.outcome.clone(),
            rematch: self.rematch,
        }
    }

    /// The match as the host's own code is told of it, without the ids of deleted accounts.
    pub(crate) fn describe_to_the_host(&self, origin: &str, games: &GameRegistry) -> Match {
        let mut info = self.describe(origin, games);
        for player in self.players.iter().filter(|it| it.account_status == AccountStatus::Deleted) {
            info.seats[player.seat.index()].account = None;
        }
        info
    }
}

pub(crate) fn link(origin: &str, code: &str) -> String {
    format!("{origin}/m/{code}")
}
