//! A match before it starts. Each change is one transaction on the locked match, after which its
//! room is told, so any number of requests can arrive at once.

pub(crate) mod events;
mod grouping;
mod parties;
pub(crate) mod queue;
mod settings;

use std::{collections::BTreeMap, sync::Arc};

use turnpike_engine::host::{Rules, Step};
use turnpike_protocol::{
    AccountId, By, Code, Entrant, Failure, Json, MatchId, MatchStatus, Occupant, Outcome, Seat,
    SeatInfo,
    http::{EmptySeats, Join, NewMatch, Stakes, Start},
};
use uuid::Uuid;

use crate::{
    address::Address,
    app::App,
    clock::now_ms,
    homes, hub,
    limits::{MATCHES_OF_AN_ACCOUNT, MATCHES_OF_AN_ADDRESS, WAITING_ROOM_MS},
    pool::Bill,
    random,
    room::{refused, schedule},
    store::{
        Tx,
        matches::{MatchRow, Settings},
        progress::Misses,
        requests::RequestKey,
        servers::ServerId,
        unavailable,
    },
};

/// A clash is rare until there are hundreds of millions of matches.
const CODE_TRIES: usize = 20;

type Result<T> = std::result::Result<T, Failure>;

pub(crate) fn no_such_match() -> Failure {
    Failure::new(Code::NotFound, "There is no such match on this server. Check its id or code.")
}

pub(crate) async fn create(
    app: &Arc<App>,
    creator: AccountId,
    address: Address,
    request: &NewMatch,
    key: &RequestKey,
) -> Result<MatchRow> {
    let rules = app.rules(&request.game)?;
    let mut row = new_row(Some(creator), Some(address), settings::check(rules, request)?);
    let trial = request.clone();
    app.rules_pool
        .run(Bill::answer(address, Some(creator.0)), move || try_out(rules, &trial))
        .await?;

    let mut tx = app.store.begin().await?;
    if let Some(first) = tx.repeats(key, request, row.id.0).await? {
        return existing(&mut tx, MatchId(first)).await;
    }
    open(app, &mut tx, &mut row).await?;
    publish(app, tx, row.id).await
}

/// Setting a match up with bots in every seat refuses now what would be refused at the start.
pub(crate) fn try_out(rules: Rules, request: &NewMatch) -> Result<()> {
    let row = MatchRow { started: true, ..new_row(None, None, settings::check(rules, request)?) };
    set_up(rules, &row, BTreeMap::new()).map(drop)
}

/// A new match with the settings of a finished one. Everyone who asks while it is open gets the
/// same one.
pub(crate) async fn rematch(
    app: &Arc<App>,
    account: AccountId,
    address: Address,
    id: MatchId,
    key: &RequestKey,
) -> Result<MatchRow> {
    let (mut tx, old) = lock(app, id).await?;
    if old.creator != Some(account) && old.seat_of(account).is_none() {
        return Err(Failure::new(Code::Forbidden, "Only a match's players can ask for a rematch."));
    }
    if old.status != MatchStatus::Over {
        return Err(Failure::new(Code::NotOver, "The match is not over yet."));
    }
    let earlier = match old.rematch {
        Some(earlier) => tx.match_by_id(earlier).await?,
        None => None,
    };
    let earlier = earlier.filter(|earlier| match earlier.status {
        MatchStatus::Open => true,
        MatchStatus::Running => earlier.seat_of(account).is_some(),
        MatchStatus::Over => false,
    });
    let bots = old.seats().iter().filter(|seat| seat.occupant == Occupant::Bot).count() as u16;
    let seed = if old.settings.seed_chosen { old.settings.seed.clone() } else { random::secret() };
    let mut row = new_row(Some(account), Some(address), Settings { bots, seed, ..old.settings });
    let subject = earlier.as_ref().map_or(row.id, |earlier| earlier.id);
    if let Some(first) = tx.repeats(key, &(), subject.0).await? {
        return existing(&mut tx, MatchId(first)).await;
    }
    if let Some(earlier) = earlier {
        tx.commit().await?;
        return Ok(earlier);
    }
    open(app, &mut tx, &mut row).await?;
    tx.set_rematch(id, row.id).await?;
    let owner = mark_changed(app, &mut tx, id).await?;
    let published = publish(app, tx, row.id).await;
    hub::changed(app, id, owner, false).await;
    published
}

/// Until the start, a player who is seated may come again with another entry.
pub(crate) async fn join(
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    request: &Join,
    key: &RequestKey,
) -> Result<Seat> {
    let (mut tx, row) = lock(app, id).await?;
    let repeated = tx.repeats(key, request, id.0).await?.is_some();
    match row.seat_of(account) {
        Some(seat) if repeated || request.entry.is_none() || row.status != MatchStatus::Open => {
            tx.commit().await?;
            return Ok(seat);
        }
        None if repeated => {
            let why = "That request seated you, and you have left since. Join with a new Idempotency-Key.";
            return Err(Failure::new(Code::KeyReused, why));
        }
        _ => {}
    }
    let seat = make_room(&mut tx, &row, account).await?;
    let rules = app.rules(&row.settings.game)?;
    let (party, _) = parties::bring(&mut tx, rules, &row, account, request).await?;
    tx.add_player(id, seat, account, party.as_ref()).await?;
    if row.heat.is_none() && row.empty_seats().all(|empty| empty == seat) {
        let mut row = existing(&mut tx, id).await?;
        begin_play(app, &mut tx, &mut row).await?;
    }
    publish(app, tx, id).await.map(|_| seat)
}

/// What joining would bring and risk. It goes through the same steps, and stores none of them.
pub(crate) async fn stakes(
    app: &App,
    account: AccountId,
    named: &MatchRow,
    request: &Join,
) -> Result<Stakes> {
    let rules = app.rules(&named.settings.game)?;
    if rules.has_homes() {
        // Founded only now, it would be founded again with other dice on joining.
        homes::open(app, account, rules).await?;
    }
    let (mut tx, row) = lock(app, named.id).await?;
    make_room(&mut tx, &row, account).await?;
    let (party, stakes) = parties::bring(&mut tx, rules, &row, account, request).await?;
    Ok(Stakes::builder().maybe_party(party.map(|party| party.json)).stakes(stakes).build())
}

/// An empty seat for a player: their own, if they had one.
async fn make_room(tx: &mut Tx, row: &MatchRow, account: AccountId) -> Result<Seat> {
    let full = |why| Failure::new(Code::MatchFull, why);
    let taken = "Every seat is taken. You can still watch.";
    match (row.status, row.seat_of(account)) {
        (MatchStatus::Over, _) => Err(full("The match is over, and takes no players.")),
        (MatchStatus::Running, _) => Err(full(taken)),
        (MatchStatus::Open, Some(seat)) => {
            Ok(tx.remove_player(row.id, seat).await.map(|()| seat)?)
        }
        (MatchStatus::Open, None) => {
            events::admit(tx, row, account).await?;
            row.empty_seats().next().ok_or_else(|| full(taken))
        }
    }
}

/// A player leaves, or the creator removes one.
pub(crate) async fn unseat(
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    seat: Seat,
) -> Result<MatchRow> {
    let (mut tx, row) = lock(app, id).await?;
    let player = row.player(seat);
    if row.creator != Some(account) && player.is_none_or(|player| player.account != account) {
        return Err(Failure::new(
            Code::Forbidden,
            "Only the match's creator can remove another player.",
        ));
    }
    require_open(&row)?;
    let player = player
        .ok_or_else(|| Failure::new(Code::NotFound, format!("Seat {seat} has no player.")))?;
    tx.remove_player(id, player.seat).await?;
    publish(app, tx, id).await
}

pub(crate) async fn start_now(
    app: &Arc<App>,
    account: AccountId,
    id: MatchId,
    request: &Start,
    key: &RequestKey,
) -> Result<MatchRow> {
    let (mut tx, mut row) = lock(app, id).await?;
    require_creator(&row, account, "start it early")?;
    if tx.repeats(key, request, id.0).await?.is_some() {
        return Ok(row);
    }
    require_open(&row)?;
    if request.empty == EmptySeats::Drop {
        row.settings.seats = row.players.len() as u16 + row.settings.bots;
        close_up(&mut tx, &mut row).await?;
    }
    if row.settings.seats == 0 {
        return Err(Failure::new(Code::BadRequest, "Dropping the empty seats would leave none."));
    }
    begin_play(app, &mut tx, &mut row).await?;
    publish(app, tx, id).await
}

/// Moves the players into the first seats.
async fn close_up(tx: &mut Tx, row: &mut MatchRow) -> Result<()> {
    for (player, seat) in row.players.iter_mut().zip((0..).map(Seat)) {
        tx.move_player(row.id, std::mem::replace(&mut player.seat, seat), seat).await?;
    }
    Ok(())
}

pub(crate) async fn cancel(app: &Arc<App>, account: AccountId, id: MatchId) -> Result<MatchRow> {
    let (tx, row) = lock(app, id).await?;
    require_creator(&row, account, "cancel it")?;
    call_off(app, tx, &row, Outcome::CANCELLED).await
}

/// A waiting room's time has come: an event starts if it can, and anything else expires.
pub(crate) async fn time_out(app: &Arc<App>, id: MatchId) -> Result<MatchRow> {
    let (mut tx, mut row) = lock(app, id).await?;
    require_open(&row)?;
    if events::start(app, &mut tx, &mut row).await? {
        return publish(app, tx, id).await;
    }
    call_off(app, tx, &row, Outcome::EXPIRED).await
}

async fn call_off(app: &Arc<App>, mut tx: Tx, row: &MatchRow, reason: &str) -> Result<MatchRow> {
    require_open(row)?;
    tx.call_off(row.id, &Outcome::new(reason, Vec::new())).await?;
    publish(app, tx, row.id).await
}

async fn lock(app: &App, id: MatchId) -> Result<(Tx, MatchRow)> {
    let mut tx = app.store.begin().await?;
    let row = tx.lock_match(id).await?.ok_or_else(no_such_match)?;
    Ok((tx, row))
}

async fn existing(tx: &mut Tx, id: MatchId) -> Result<MatchRow> {
    tx.match_by_id(id).await?.ok_or_else(no_such_match)
}

/// Commits a change, tells the match's room, and gives the match as it now is.
async fn publish(app: &Arc<App>, mut tx: Tx, id: MatchId) -> Result<MatchRow> {
    let row = existing(&mut tx, id).await?;
    let owner = mark_changed(app, &mut tx, id).await?;
    let committed = tx.commit().await;
    // Even after an error, as the commit may have happened.
    hub::changed(app, id, owner, row.status == MatchStatus::Running && committed.is_ok()).await;
    app.ring(&Vec::from_iter(row.accounts()));
    Ok(committed.map(|()| row)?)
}

/// Gives the server of a cluster that has to be told.
async fn mark_changed(app: &App, tx: &mut Tx, id: MatchId) -> Result<Option<ServerId>> {
    match &app.cluster {
        None => Ok(None),
        // With no lease it could tell nobody.
        Some(cluster) if cluster.term().is_none() => Err(hub::out_of_reach()),
        Some(_) => Ok(tx.mark_changed(id).await?),
    }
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

/// Knowing either its id or its code is what lets anyone into a private match.
fn new_code(settings: &Settings) -> String {
    if settings.private { random::secret_code() } else { random::code() }
}

fn new_row(creator: Option<AccountId>, address: Option<Address>, settings: Settings) -> MatchRow {
    MatchRow {
        id: MatchId(if settings.private { random::secret_id(now_ms()) } else { Uuid::now_v7() }),
        code: new_code(&settings),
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
    }
}

/// Stores a new match, and starts it if it is for bots alone.
async fn open(app: &App, tx: &mut Tx, row: &mut MatchRow) -> Result<()> {
    if let Some(address) = row.address {
        app.admit_match(address)?;
    }
    if app.quotas.are_on && row.address.is_some() {
        let (by_account, by_address) = tx.active_beside(row).await?;
        MATCHES_OF_AN_ACCOUNT.admit(by_account)?;
        MATCHES_OF_AN_ADDRESS.admit(by_address)?;
    }
    let expires_ms = match &row.heat {
        Some(heat) => heat.occasion.starts_ms,
        None => row.created_ms + WAITING_ROOM_MS.max(row.settings.turn_ms.unwrap_or(0)),
    };
    for _ in 0..CODE_TRIES {
        if tx.add_match(row, expires_ms).await? {
            let is_full = row.empty_seats().next().is_none();
            return if is_full { begin_play(app, tx, row).await } else { Ok(()) };
        }
        row.code = new_code(&row.settings);
    }
    Err(Failure::new(Code::Unavailable, "No free match code was found. Try again."))
}

async fn begin_play(app: &App, tx: &mut Tx, row: &mut MatchRow) -> Result<()> {
    row.started = true;
    let rules = app.rules(&row.settings.game)?;
    let parties = tx.parties(row.id, rules).await?;
    // Not on the rules pool: a transaction must not wait in line behind other matches' turns.
    let started = row.clone();
    let step = tokio::task::spawn_blocking(move || set_up(rules, &started, parties)).await;
    let step = step.map_err(|_| unavailable())??;
    let next = schedule::next(&row.settings, &step.position, Misses::new(), now_ms());
    Ok(tx.start_match(row, &step, next).await?)
}

fn set_up(rules: Rules, row: &MatchRow, mut parties: BTreeMap<Seat, Json>) -> Result<Step> {
    let entrant = |seat: SeatInfo| {
        let by = if seat.occupant == Occupant::Player { By::Player } else { By::Bot };
        let entrant = Entrant::builder().seat(seat.seat).by(by).name(seat.name.unwrap_or_default());
        entrant.maybe_party(parties.remove(&seat.seat)).build()
    };
    let entrants = row.seats().into_iter().map(entrant).collect();
    let started = rules.start(&row.settings.options, entrants, &row.settings.seed);
    started.map_err(|error| refused(Code::InvalidOptions, error))
}
