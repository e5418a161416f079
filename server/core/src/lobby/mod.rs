//! A match before it starts. A change is worked out from the waiting room as it was read, with the
//! game's code on the rules pool. One transaction then stores it, unless the room has changed, in
//! which case it is worked out again. So any number of requests can arrive at once.

mod calendar;
mod commit;
pub(crate) mod config;
pub(crate) mod content;
mod event_start;
pub(crate) mod events;
pub(crate) mod fork;
pub(crate) mod form;
mod grouping;
pub(crate) mod matchmaking;
pub(crate) mod named_seats;
mod parties;
pub(crate) mod rematch;
pub(crate) mod seats;
mod settings;
pub(crate) mod stakes;
mod start;

use std::{sync::Arc, time::Instant};

use tokio::sync::{Mutex, Notify, watch};
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId, MatchStatus, Occupant, Outcome,
    http::{Account, EmptySeats, NewMatch, Start},
};
use uuid::Uuid;

pub(crate) use self::calendar::Calendar;
use self::{config::Config, content::Content};
use crate::{
    admission::{Admission, JobOwner, overload::busy},
    matches::MatchRouter,
    model::{Address, GameRegistry, MatchRow, Seating, Settings},
    players::Players,
    store::{Edit, RequestKey, Store, Tx, fair_share},
    support::{
        EDIT_TRIES, PerKey, contended,
        limits::{CORRESPONDENCE_CLOCK_MS_MIN, TURN_MS},
        now_ms, random,
    },
};

type Result<T> = std::result::Result<T, Failure>;

pub(crate) struct Lobby {
    pub(crate) store: Arc<Store>,
    pub(crate) games: Arc<GameRegistry>,
    pub(crate) admission: Arc<Admission>,
    pub(crate) players: Arc<Players>,
    pub(crate) router: Arc<dyn MatchRouter>,
    /// It is replaced when its files change.
    pub(crate) config: watch::Sender<Arc<Config>>,
    /// Wakes matchmaking when a player joins a queue.
    pub(crate) queue_joined: Notify,
    pub(crate) room_locks: PerKey<MatchId, Mutex<()>>,
}

impl Lobby {
    pub(crate) fn config(&self) -> Arc<Config> {
        self.config.borrow().clone()
    }

    /// Serialises this server's edits to a room, which only saves retries. It takes the caller's
    /// database share before the lock, or a throttled address could hold the lock while waiting.
    async fn edit_room<T>(&self, id: MatchId, edit: impl Future<Output = T>) -> T {
        fair_share::as_one_transaction(async {
            let _editing = self.room_locks.get_or(id, Mutex::default).lock_owned().await;
            edit.await
        })
        .await
    }

    /// Refuses a new match while the server drains or is overloaded, or the address has no storage left.
    fn check_capacity(&self, address: Address) -> Result<()> {
        self.check_not_draining()?;
        self.admission.storage.check_new_match(address)?;
        self.admission.overload.check_new_match(address, Instant::now())
    }

    fn check_not_draining(&self) -> Result<()> {
        if self.admission.is_draining() && !self.router.has_a_peer_taking_matches() {
            return Err(busy("The host is letting matches finish, and takes no new ones for now."));
        }
        Ok(())
    }
}

/// Who is making a request.
#[derive(Clone)]
pub(crate) struct Requester {
    pub(crate) id: AccountId,
    pub(crate) name: String,
    pub(crate) address: Address,
}

impl Requester {
    pub(crate) fn new(Account { id, name, .. }: Account, address: Address) -> Self {
        Self { id, name, address }
    }

    fn owner(&self) -> JobOwner {
        JobOwner::answer(self.address, Some(self.id.0))
    }
}

pub(crate) fn no_such_match() -> Failure {
    Failure::new(Code::NotFound, "There is no such match on this server. Check its id or code.")
}

pub(crate) async fn create(
    lobby: &Lobby,
    creator: &Requester,
    request: &NewMatch,
    key: &RequestKey,
) -> Result<MatchRow> {
    let (rules, trial) = (lobby.games.rules(&request.game)?, request.clone());
    let config = lobby.config();
    let mut settings = lobby
        .admission
        .rules_pool
        .run(creator.owner(), move || dry_run(rules, &config.content, &trial))
        .await?;
    settings.rated &= lobby.config().rates_rooms;
    for _ in 0..EDIT_TRIES {
        let row = new_row(Some(creator.id), Some(creator.address), settings.clone());
        let mut edit = start::if_full(lobby, Edit::of_new(row)).await?;
        edit.alias.clone_from(&request.alias);
        let mut tx = lobby.store.begin().await?;
        // Everyone would see the file's name.
        if !settings.private && lobby.config().content.has_a_players_file(rules, &settings.options)
        {
            tx.read_active_account(creator.id).await?.check_not_silenced()?;
        }
        tx.lock_active_account(creator.id).await?;
        if let Some(alias) = &request.alias
            && let Some(row) = tx.match_by_alias(rules.name(), alias).await?
        {
            return Ok(row);
        }
        if let Some(first) = tx.claim_key(key, request, edit.row.id.0).await? {
            return existing(&mut tx, MatchId(first)).await;
        }
        if let Some(row) = commit::edit(lobby, tx, edit).await? {
            return Ok(row);
        }
    }
    Err(contended())
}

/// Sets the match up with bots in every seat, to report now what the start would refuse.
pub(crate) fn dry_run(rules: Rules, content: &Content, request: &NewMatch) -> Result<Settings> {
    let mut edit = Edit::of_new(new_row(None, None, settings::check(rules, content, request)?));
    let options = edit.row.settings.options.clone();
    let position =
        start::set_up(rules, &mut edit).map_err(|why| content.explain(rules, &options, why));
    let longest_clock_ms = position?.time_left_ms().iter().copied().max();
    let mut settings = edit.row.settings;
    // Such a match is played by correspondence, which the lobby and the clients tell by its `turn_ms`.
    if longest_clock_ms >= Some(CORRESPONDENCE_CLOCK_MS_MIN) {
        settings.turn_ms.get_or_insert(*TURN_MS.end());
    }
    Ok(settings)
}

pub(crate) async fn start_now(
    lobby: &Lobby,
    account: AccountId,
    id: MatchId,
    request: &Start,
    key: &RequestKey,
) -> Result<MatchRow> {
    let starting = async {
        for _ in 0..EDIT_TRIES {
            let row = read(lobby, id).await?;
            require_creator(&row, account, "start it early")?;
            if lobby.store.earlier_result(key, request).await?.is_some() {
                return read(lobby, id).await;
            }
            require_open(&row)?;
            let stays = |occupant| occupant != Occupant::Empty || request.empty != EmptySeats::Drop;
            let kept = row.seats().into_iter().filter(|each| stays(each.occupant));
            let kept = Vec::from_iter(kept.map(|each| each.seat));
            if kept.is_empty() {
                let why = "Dropping the empty seats would leave none.";
                return Err(Failure::new(Code::BadRequest, why));
            }
            let edit = start::with_seats(lobby, Edit::of(row), kept).await?;
            let mut tx = lobby.store.begin().await?;
            if tx.claim_key(key, request, id.0).await?.is_none()
                && let Some(row) = commit::edit(lobby, tx, edit).await?
            {
                return Ok(row);
            }
        }
        Err(contended())
    };
    lobby.edit_room(id, starting).await
}

pub(crate) async fn cancel(lobby: &Lobby, account: AccountId, id: MatchId) -> Result<MatchRow> {
    let (tx, row) = lock(lobby, id).await?;
    require_creator(&row, account, "cancel it")?;
    call_off(lobby, tx, &row, Outcome::CANCELLED).await
}

/// A waiting room's time has come: an event starts if it can, and anything else expires.
pub(crate) async fn time_out(lobby: &Lobby, id: MatchId, up_since_ms: u64) -> Result<()> {
    if let Some(heat) = read(lobby, id).await?.heat {
        return event_start::start(lobby, &heat.occasion, up_since_ms).await;
    }
    let (tx, row) = lock(lobby, id).await?;
    call_off(lobby, tx, &row, Outcome::EXPIRED).await.map(drop)
}

async fn call_off(lobby: &Lobby, mut tx: Tx, row: &MatchRow, reason: &str) -> Result<MatchRow> {
    require_open(row)?;
    tx.call_off(row.id, &Outcome::new(reason, Vec::new())).await?;
    commit::publish(lobby, tx, row.id, &[]).await
}

async fn read(lobby: &Lobby, id: MatchId) -> Result<MatchRow> {
    lobby.store.match_by_id(id).await?.ok_or_else(no_such_match)
}

/// Locks a match in a new transaction, for a change that needs none of the game's code.
async fn lock(lobby: &Lobby, id: MatchId) -> Result<(Tx, MatchRow)> {
    let mut tx = lobby.store.begin().await?;
    let row = tx.lock_match(id).await?.ok_or_else(no_such_match)?;
    Ok((tx, row))
}

async fn existing(tx: &mut Tx, id: MatchId) -> Result<MatchRow> {
    tx.match_by_id(id).await?.ok_or_else(no_such_match)
}

fn require_open(row: &MatchRow) -> Result<()> {
    let why = match row.status {
        MatchStatus::Open => return Ok(()),
        MatchStatus::Running => "The match has started. A player can still resign.",
        MatchStatus::Over => "The match is over.",
    };
    Err(Failure::new(Code::AlreadyStarted, why))
}

fn require_creator(row: &MatchRow, account: AccountId, action: &str) -> Result<()> {
    if row.creator != Some(account) {
        let why = format!("Only the match's creator can {action}.");
        return Err(Failure::new(Code::Forbidden, why));
    }
    Ok(())
}

fn new_row(creator: Option<AccountId>, address: Option<Address>, settings: Settings) -> MatchRow {
    MatchRow {
        // Knowing either its id or its code is what lets anyone into a private match.
        id: MatchId(if settings.private { random::secret_id(now_ms()) } else { Uuid::now_v7() }),
        code: if settings.private { random::secret_code() } else { random::code() },
        creator,
        heat: None,
        address,
        created_ms: now_ms(),
        settings,
        status: MatchStatus::Open,
        started: false,
        script: None,
        turns_played: 0,
        waiting: Vec::new(),
        wake_ms: None,
        players: Vec::new(),
        outcome: None,
        rematch: None,
        seating: Seating::default(),
        revision: 0,
    }
}
