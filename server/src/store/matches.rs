//! A match's settings and seats.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_protocol::{
    AccountId, Json, Match, MatchId, MatchStatus, Occupant, Outcome, Seat, SeatInfo,
    world::Occasion,
};

use super::{
    Error, Result, Store, Tx,
    db::{Row, Statement, sql},
};
use crate::{address::Address, limits::DAY_MS, names, random};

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
    /// The queue and the schedule make matches that have none.
    pub(crate) creator: Option<AccountId>,
    pub(crate) heat: Option<Heat>,
    /// Where it was asked for. It is forgotten at the end.
    pub(crate) address: Option<Address>,
    pub(crate) created_ms: u64,
    pub(crate) settings: Settings,
    pub(crate) status: MatchStatus,
    pub(crate) started: bool,
    pub(crate) turns_played: u32,
    pub(crate) waiting: Vec<Seat>,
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
    /// In a heat, where those went who were moved to another.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) moved: BTreeMap<AccountId, MatchId>,
}

/// One of the matches of a scheduled event. When it is full, there is another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Heat {
    pub(crate) occasion: Occasion,
    pub(crate) number: u32,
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
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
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

    /// The addresses that may pay for the match's time and storage: its creator's, and then those of
    /// the players who pass `plays_on`. If that leaves none, those of all its players.
    pub(crate) fn payers(&self, plays_on: impl Fn(Seat) -> bool) -> Vec<Address> {
        let playing = self.players.iter().filter(|player| plays_on(player.seat));
        let mut payers = Vec::from_iter(
            self.address.into_iter().chain(playing.filter_map(|player| player.address)),
        );
        if payers.is_empty() {
            payers.extend(self.players.iter().filter_map(|player| player.address));
        }
        payers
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
            SeatInfo { seat, occupant, name, account, reserved_for, party }
        };
        (0..self.settings.seats).map(Seat).map(describe).collect()
    }

    /// The match as clients see it, with an invitation to the server at `origin`.
    pub(crate) fn describe(&self, origin: &str) -> Match {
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
            seats: self.seats(),
            options: self.settings.options.clone(),
            turn_ms: self.settings.turn_ms,
            min_turn_ms: self.settings.min_turn_ms,
            created_ms: self.created_ms,
            outcome: self.outcome.clone(),
            rematch: self.rematch,
        }
    }
}

pub(super) fn link(origin: &str, code: &str) -> String {
    format!("{origin}/m/{code}")
}

/// One statement reads matches and their players, so that they are of one moment. What may be large
/// comes only in a match's first row, through `once`. A list has less of it.
macro_rules! matches_among {
    (for a list: $($ids:expr),*) => {
        $crate::store::matches::matches_among!(
            with "COALESCE(once.brief_options, once.options) AS options,
                  CASE WHEN octet_length(announced) <= 512 THEN announced END AS announced": $($ids),*
        )
    };
    (whole: $($ids:expr),*) => { matches_among!(with "once.options, announced": $($ids),*) };
    (with $columns:literal: $($ids:expr),*) => {
        concat!(
            "SELECT m.id, m.code, m.game, m.creator_id, m.creator_address, m.created_ms, m.status, m.seats, m.bots,
                    m.seed_chosen, m.private, m.rated, m.revision, m.turn_ms, m.min_turn_ms, m.rules_version,
                    m.rematch_id, m.event, m.event_ms, m.heat, once.seed, once.outcome, once.seating,
                    turns_played, waiting, seat, account_id, a.name, standing, address, ",
            $columns,
            " FROM matches m JOIN progress p ON p.match_id = m.id
             LEFT JOIN seats s ON s.match_id = m.id LEFT JOIN accounts a ON a.id = s.account_id
             LEFT JOIN matches once ON once.id = m.id
                 AND (s.seat IS NULL OR s.seat = (SELECT min(seat) FROM seats WHERE match_id = m.id))
             WHERE m.id IN (",
            $($ids,)*
            ") ORDER BY m.id DESC, seat"
        )
    };
}
pub(super) use matches_among;

fn by_id(id: MatchId) -> Statement<'static> {
    sql!(matches_among!(whole: "$1"), id)
}

pub(super) fn gather(rows: &[Row]) -> Result<Vec<MatchRow>> {
    let mut matches: Vec<MatchRow> = Vec::new();
    for row in rows {
        let id = MatchId(row.get("id")?);
        if matches.last().is_none_or(|last| last.id != id) {
            matches.push(match_row(id, row)?);
        }
        if let (Some(seat), Some(last)) = (row.maybe_number("seat")?, matches.last_mut()) {
            last.players.push(Player {
                seat: Seat(seat),
                account: row.account()?,
                name: row.get("name")?,
                announced: row.json("announced")?,
                address: row.json("address")?,
                standing: Json::of(row.get::<&str>("standing")?).read()?,
            });
        }
    }
    Ok(matches)
}

fn match_row(id: MatchId, row: &Row) -> Result<MatchRow> {
    let seed = String::from_utf8(row.get("seed")?);
    let heat = |name| -> Result<_> {
        let occasion = Occasion { name, starts_ms: row.number("event_ms")? };
        Ok(Heat { occasion, number: row.number("heat")? })
    };
    Ok(MatchRow {
        id,
        code: row.get("code")?,
        creator: row.get::<Option<_>>("creator_id")?.map(AccountId),
        heat: row.get::<Option<String>>("event")?.map(heat).transpose()?,
        address: row.json("creator_address")?,
        created_ms: row.number("created_ms")?,
        settings: Settings {
            game: row.get("game")?,
            seats: row.number("seats")?,
            bots: row.number("bots")?,
            options: row.json("options")?,
            seed: seed.map_err(|_| Error::Unreadable("the seed is not text".into()))?,
            seed_chosen: row.get("seed_chosen")?,
            private: row.get("private")?,
            rated: row.get("rated")?,
            turn_ms: row.maybe_number("turn_ms")?,
            min_turn_ms: row.maybe_number("min_turn_ms")?,
        },
        status: Json::of(row.get::<&str>("status")?).read()?,
        started: row.maybe_number::<u32>("rules_version")?.is_some(),
        turns_played: row.number("turns_played")?,
        waiting: row.json::<Option<_>>("waiting")?.unwrap_or_default(),
        players: Vec::new(),
        outcome: row.json("outcome")?,
        rematch: row.maybe_match("rematch_id")?,
        seating: row.json::<Option<_>>("seating")?.unwrap_or_default(),
        revision: row.number("revision")?,
    })
}

impl Store {
    pub(crate) async fn heats(&self, occasion: &Occasion) -> Result<Vec<MatchRow>> {
        gather(&self.db.read(heats_of(occasion)).await?)
    }

    pub(crate) async fn match_by_id(&self, id: MatchId) -> Result<Option<MatchRow>> {
        Ok(gather(&self.db.read(by_id(id)).await?)?.pop())
    }

    /// What an id or a code stands for, however it was typed. An id may still name no match.
    pub(crate) async fn match_called(&self, typed: &str) -> Result<Option<MatchId>> {
        // A link in a sentence often takes a full stop or a bracket with it.
        let typed = typed.trim_matches(|each: char| !each.is_alphanumeric());
        let Some(code) = random::parse_code(typed) else { return Ok(typed.parse().ok()) };
        let select = "SELECT id FROM matches WHERE code = $1";
        let found = self.db.read(sql!(select, code.as_str())).await?;
        found.first().map(|row| row.get("id").map(MatchId)).transpose()
    }
}

fn heats_of(occasion: &Occasion) -> Statement<'_> {
    let (name, starts_ms) = (occasion.name.as_str(), occasion.starts_ms);
    sql!(
        matches_among!(whole: "SELECT id FROM matches WHERE event = $1 AND event_ms = $2"),
        name,
        starts_ms
    )
}

impl Tx {
    /// The code of the unfinished heat in which an account has a seat.
    pub(crate) async fn heat_entered(
        &mut self,
        occasion: &Occasion,
        account: AccountId,
    ) -> Result<Option<String>> {
        let select = "SELECT code FROM seats JOIN matches ON id = match_id
                      WHERE account_id = $1 AND event = $2 AND event_ms = $3 AND status <> 'over'";
        let rows =
            self.read(sql!(select, account, occasion.name.as_str(), occasion.starts_ms)).await?;
        rows.first().map(|row| row.get("code")).transpose()
    }

    pub(crate) async fn match_by_id(&mut self, id: MatchId) -> Result<Option<MatchRow>> {
        Ok(gather(&self.read(by_id(id)).await?)?.pop())
    }

    /// Reads a match, and keeps other changes to its waiting room out until the transaction ends.
    pub(crate) async fn lock_match(&mut self, id: MatchId) -> Result<Option<MatchRow>> {
        self.change(sql!("UPDATE matches SET bots = bots WHERE id = $1", id)).await?;
        self.match_by_id(id).await
    }

    /// How many open or active matches the same account has made, and how many the same address. One
    /// that has nothing due for a day costs nothing, and a player who closes tabs leaves many.
    pub(crate) async fn active_beside(&mut self, row: &MatchRow) -> Result<(usize, usize)> {
        let count = "SELECT count(*) FILTER (WHERE creator_id = $1) AS by_account,
                            count(*) FILTER (WHERE creator_address = $2) AS by_address
                     FROM matches JOIN progress ON match_id = id
                     WHERE (creator_id = $1 AND status IN ('open', 'running') OR creator_address = $2)
                       AND (status = 'open' OR wake_ms < $3)";
        let (address, soon_ms) = (Json::of(&row.address), row.created_ms + DAY_MS);
        let counts = self.read_one(sql!(count, row.creator, &address, soon_ms)).await?;
        Ok((counts.number("by_account")?, counts.number("by_address")?))
    }
}
