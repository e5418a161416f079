//! A match before it starts. A change is worked out from the waiting room as it was read, with the
//! game's code on the rules pool. One transaction then stores it, unless the room has changed, in
//! which case it is worked out again. So any number of requests can arrive at once.

mod commit;
pub(crate) mod events;
mod grouping;
mod parties;
pub(crate) mod queue;
mod rematch;
mod seats;
mod settings;
mod start;

use std::sync::Arc;

use turnpike_engine::host::Rules;
use turnpike_protocol::{
    AccountId, Code, Failure, MatchId, MatchStatus, Occupant, Outcome,
    http::{Account, EmptySeats, NewMatch, Start},
};
use uuid::Uuid;

pub(crate) use self::{
    rematch::rematch,
    seats::{join, stakes, unseat},
};
use crate::{
    address::Address,
    app::App,
    clock::now_ms,
    homes::{EDIT_TRIES, contended},
    pool::Bill,
    random,
    store::{
        Tx,
        matches::{MatchRow, Seating, Settings},
        requests::RequestKey,
        rooms::Edit,
    },
};

type Result<T> = std::result::Result<T, Failure>;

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

    fn bill(&self) -> Bill {
        Bill::answer(self.address, Some(self.id.0))
    }
}

pub(crate) fn no_such_match() -> Failure {
    Failure::new(Code::NotFound, "There is no such match on this server. Check its id or code.")
}

pub(crate) async fn create(
    app: &Arc<App>,
    creator: &Requester,
    request: &NewMatch,
    key: &RequestKey,
) -> Result<MatchRow> {
    let (rules, trial) = (app.rules(&request.game)?, request.clone());
    let mut settings = app.rules_pool.run(creator.bill(), move || try_out(rules, &trial)).await?;
    settings.rated &= app.config.rates_rooms;
    for _ in 0..EDIT_TRIES {
        let row = new_row(Some(creator.id), Some(creator.address), settings.clone());
        let edit = start::if_full(app, Edit::of_new(row)).await?;
        let mut tx = app.store.begin().await?;
        tx.act_as(creator.id).await?;
        if let Some(first) = tx.repeats(key, request, edit.row.id.0).await? {
            return existing(&mut tx, MatchId(first)).await;
        }
        if let Some(row) = commit::edit(app, tx, edit).await? {
            return Ok(row);
        }
    }
    Err(contended())
}

/// Setting a match up with bots in every seat refuses now what would be refused at the start.
pub(crate) fn try_out(rules: Rules, request: &NewMatch) -> Result<Settings> {
    let mut edit = Edit::of_new(new_row(None, None, settings::check(rules, request)?));
    start::set_up(rules, &mut edit).map(|()| edit.row.settings)
}

pub(crate) async fn start_now(
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    request: &Start,
    key: &RequestKey,
) -> Result<MatchRow> {
    app.edit_room(id, start_early(app, account, id, request, key)).await
}

async fn start_early(
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    request: &Start,
    key: &RequestKey,
) -> Result<MatchRow> {
    for _ in 0..EDIT_TRIES {
        let row = read(app, id).await?;
        require_creator(&row, account, "start it early")?;
        if app.store.repeated(key, request).await?.is_some() {
            return read(app, id).await;
        }
        require_open(&row)?;
        let stays = |occupant| occupant != Occupant::Empty || request.empty != EmptySeats::Drop;
        let kept = Vec::from_iter(
            row.seats().iter().filter(|each| stays(each.occupant)).map(|each| each.seat),
        );
        if kept.is_empty() {
            return Err(Failure::new(
                Code::BadRequest,
                "Dropping the empty seats would leave none.",
            ));
        }
        let edit = start::with_seats(app, Edit::of(row), kept).await?;
        let mut tx = app.store.begin().await?;
        if tx.repeats(key, request, id.0).await?.is_none()
            && let Some(row) = commit::edit(app, tx, edit).await?
        {
            return Ok(row);
        }
    }
    Err(contended())
}

pub(crate) async fn cancel(app: &Arc<App>, account: AccountId, id: MatchId) -> Result<MatchRow> {
    let (tx, row) = lock(app, id).await?;
    require_creator(&row, account, "cancel it")?;
    call_off(app, tx, &row, Outcome::CANCELLED).await
}

/// A waiting room's time has come: an event starts if it can, and anything else expires.
pub(crate) async fn time_out(app: &Arc<App>, id: MatchId) -> Result<()> {
    if let Some(heat) = read(app, id).await?.heat {
        return events::start(app, &heat.occasion).await;
    }
    let (tx, row) = lock(app, id).await?;
    call_off(app, tx, &row, Outcome::EXPIRED).await.map(drop)
}

async fn call_off(app: &Arc<App>, mut tx: Tx, row: &MatchRow, reason: &str) -> Result<MatchRow> {
    require_open(row)?;
    tx.call_off(row.id, &Outcome::new(reason, Vec::new())).await?;
    commit::publish(app, tx, row.id, &[]).await
}

async fn read(app: &App, id: MatchId) -> Result<MatchRow> {
    app.store.match_by_id(id).await?.ok_or_else(no_such_match)
}

/// For a change that needs none of the game's code.
async fn lock(app: &App, id: MatchId) -> Result<(Tx, MatchRow)> {
    let mut tx = app.store.begin().await?;
    let row = tx.lock_match(id).await?.ok_or_else(no_such_match)?;
    Ok((tx, row))
}

async fn existing(tx: &mut Tx, id: MatchId) -> Result<MatchRow> {
    tx.match_by_id(id).await?.ok_or_else(no_such_match)
}

fn require_open(row: &MatchRow) -> Result<()> {
    match row.status {
        MatchStatus::Open => Ok(()),
        MatchStatus::Running => Err(Failure::new(
            Code::AlreadyStarted,
            "The match has started. A player can still resign.",
        )),
        MatchStatus::Over => Err(Failure::new(Code::AlreadyStarted, "The match is over.")),
    }
}

fn require_creator(row: &MatchRow, account: AccountId, deed: &str) -> Result<()> {
    match row.creator == Some(account) {
        true => Ok(()),
        false => {
            Err(Failure::new(Code::Forbidden, format!("Only the match's creator can {deed}.")))
        }
    }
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
        turns_played: 0,
        waiting: Vec::new(),
        players: Vec::new(),
        outcome: None,
        rematch: None,
        seating: Seating::default(),
        revision: 0,
    }
}
