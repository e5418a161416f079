//! A match's settings and seats.

use turnpike_protocol::{
    AccountId, Json, Match, MatchId, MatchStatus, Occupant, Outcome, Seat, SeatInfo,
    world::Occasion,
};

use super::{
    Error, FORMAT, Result, Store, Tx,
    db::{Row, Statement, sql},
};
use crate::{address::Address, limits::DAY_MS, random};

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
    pub(crate) announced: Option<Json>,
}

impl MatchRow {
    pub(crate) fn player(&self, seat: Seat) -> Option<&Player> {
        self.players.iter().find(|player| player.seat == seat)
    }

    pub(crate) fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.players.iter().map(|player| player.account)
    }

    pub(crate) fn seat_of(&self, account: AccountId) -> Option<Seat> {
        self.players.iter().find(|player| player.account == account).map(|player| player.seat)
    }

    /// The seats that are for humans and that nobody has taken.
    pub(crate) fn empty_seats(&self) -> impl Iterator<Item = Seat> {
        let for_humans = if self.started { 0 } else { self.settings.seats - self.settings.bots };
        (0..for_humans).map(Seat).filter(|&seat| self.player(seat).is_none())
    }

    pub(crate) fn seats(&self) -> Vec<SeatInfo> {
        let empty: Vec<_> = self.empty_seats().collect();
        let describe = |seat: Seat| {
            let info = SeatInfo::builder().seat(seat);
            if let Some(player) = self.player(seat) {
                let info = info.occupant(Occupant::Player).name(player.name.clone());
                info.account(player.account).maybe_party(player.announced.clone()).build()
            } else if empty.contains(&seat) {
                info.occupant(Occupant::Empty).build()
            } else {
                info.occupant(Occupant::Bot).name(format!("Bot {}", seat.0 + 1)).build()
            }
        };
        (0..self.settings.seats).map(Seat).map(describe).collect()
    }

    /// The match as clients see it, with an invitation to the server at `origin`.
    pub(crate) fn describe(&self, origin: &str) -> Match {
        Match::builder()
            .id(self.id)
            .code(self.code.clone())
            .link(link(origin, &self.code))
            .game(self.settings.game.clone())
            .status(self.status)
            .turn(self.turns_played + u32::from(self.status == MatchStatus::Running))
            .waiting(self.waiting.clone())
            .seed_chosen(self.settings.seed_chosen)
            .private(self.settings.private)
            .maybe_creator(self.creator)
            .maybe_event(self.heat.as_ref().map(|heat| heat.occasion.clone()))
            .seats(self.seats())
            .options(self.settings.options.clone())
            .maybe_turn_ms(self.settings.turn_ms)
            .maybe_min_turn_ms(self.settings.min_turn_ms)
            .created_ms(self.created_ms)
            .maybe_outcome(self.outcome.clone())
            .maybe_rematch(self.rematch)
            .build()
    }
}

pub(super) fn link(origin: &str, code: &str) -> String {
    format!("{origin}/m/{code}")
}

/// One statement reads matches and their players, so that they are of one moment.
macro_rules! matches_among {
    ($($ids:expr),*) => {
        concat!(
            "SELECT m.id, code, game, creator_id, creator_address, m.created_ms, status, seats, bots,
                    options, seed, seed_chosen, private,
                    turn_ms, min_turn_ms, m.rules_version, outcome, rematch_id, event, event_ms, heat,
                    turns_played, waiting, seat, account_id, a.name, announced
             FROM matches m JOIN progress p ON p.match_id = m.id
             LEFT JOIN seats s ON s.match_id = m.id LEFT JOIN accounts a ON a.id = s.account_id
             WHERE m.id IN (",
            $($ids,)*
            ") ORDER BY m.id DESC, seat"
        )
    };
}
pub(super) use matches_among;

fn by_id(id: MatchId) -> Statement<'static> {
    sql!(matches_among!("$1"), id)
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
            });
        }
    }
    Ok(matches)
}

fn match_row(id: MatchId, row: &Row) -> Result<MatchRow> {
    let seed = String::from_utf8(row.get("seed")?);
    let heat = |name| -> Result<_> {
        let occasion = Occasion::builder().name(name).starts_ms(row.number("event_ms")?).build();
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
        let Some(code) = random::parse_code(typed) else { return Ok(typed.parse().ok()) };
        let select = "SELECT id FROM matches WHERE code = $1";
        let found = self.db.read(sql!(select, code.as_str())).await?;
        found.first().map(|row| row.get("id").map(MatchId)).transpose()
    }
}

fn heats_of(occasion: &Occasion) -> Statement<'_> {
    let (name, starts_ms) = (occasion.name.as_str(), occasion.starts_ms);
    sql!(
        matches_among!("SELECT id FROM matches WHERE event = $1 AND event_ms = $2"),
        name,
        starts_ms
    )
}

impl Tx {
    pub(crate) async fn heats(&mut self, occasion: &Occasion) -> Result<Vec<MatchRow>> {
        gather(&self.read(heats_of(occasion)).await?)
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
        let counts = self.read(sql!(count, row.creator, &address, soon_ms)).await?;
        let counts = counts.first().ok_or(sqlx::Error::RowNotFound)?;
        Ok((counts.number("by_account")?, counts.number("by_address")?))
    }

    /// False if the code is taken, or the heat.
    pub(crate) async fn add_match(&mut self, row: &MatchRow, expires_ms: u64) -> Result<bool> {
        let (settings, address) = (&row.settings, row.address.as_ref().map(Json::of));
        let insert = sql!(
            "INSERT INTO matches (id, code, game, creator_id, created_ms, status, seats, bots,
                                  options, seed, seed_chosen, turn_ms, min_turn_ms, private,
                                  creator_address, event, event_ms, heat)
             VALUES ($1, $2, $3, $4, $5, 'open', $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
             ON CONFLICT DO NOTHING",
            row.id,
            row.code.as_str(),
            settings.game.as_str(),
            row.creator,
            row.created_ms,
            settings.seats,
            settings.bots,
            &settings.options,
            settings.seed.as_bytes(),
            settings.seed_chosen,
            settings.turn_ms,
            settings.min_turn_ms,
            settings.private,
            address.as_ref(),
            row.heat.as_ref().map(|heat| heat.occasion.name.as_str()),
            row.heat.as_ref().map(|heat| heat.occasion.starts_ms),
            row.heat.as_ref().map(|heat| heat.number),
        );
        let progress = "INSERT INTO progress (match_id, format, rules_version, wake_ms) VALUES ($1, $2, 0, $3)";
        Ok(self.change(insert).await?
            && self.change(sql!(progress, row.id, FORMAT, expires_ms)).await?)
    }

    pub(crate) async fn set_rematch(&mut self, id: MatchId, rematch: MatchId) -> Result<()> {
        self.change(sql!("UPDATE matches SET rematch_id = $2 WHERE id = $1", id, rematch))
            .await
            .map(drop)
    }
}
