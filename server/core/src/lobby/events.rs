//! Scheduled events. An event exists only in the config until someone enters it. Then it is a
//! waiting room with a start time, so a restart has nothing to catch up on or to repeat.

use std::collections::HashSet;

use turnpike_engine::host::Rules;
use turnpike_protocol::{
    AccountId, Code, Failure, Json, MatchStatus, Seat,
    world::{self, Occasion},
};

use super::{Lobby, Result, commit, config::EventConfig, new_row, parties, settings, start};
use crate::{
    model::{Address, Heat, MatchRow, Name},
    store::{Edit, Transition, Tx},
    support::{EDIT_TRIES, contended, now_ms},
};

/// An event that fell due during downtime is cancelled if the server came back this much later.
const LATE_MS_MAX: u64 = 3000;
/// An event is also cancelled if it is this overdue, as after the machine has slept.
const OVERSLEPT_MS_MAX: u64 = 60_000;

fn next(event: &EventConfig) -> Occasion {
    Occasion { name: event.name.shown.clone(), starts_ms: event.next_start_ms(now_ms()) }
}

fn own_heat(heats: &[MatchRow], account: AccountId) -> Option<&MatchRow> {
    heats.iter().find(|heat| heat.status != MatchStatus::Over && heat.seat_of(account).is_some())
}

/// The soonest first.
pub(crate) async fn list(lobby: &Lobby, reader: Option<AccountId>) -> Result<Vec<world::Event>> {
    let mut listed = Vec::new();
    for event in &lobby.config.events {
        let occasion = next(event);
        let heats = lobby.store.heats(&occasion).await?;
        let options = event.request.options.clone().unwrap_or_else(Json::empty_object);
        listed.push(world::Event {
            name: occasion.name,
            game: event.request.game.clone(),
            summary: lobby.games.summary(&event.request.game, &options),
            options,
            every_ms: event.every_ms,
            starts_ms: occasion.starts_ms,
            entrants: heats.iter().map(|heat| heat.players.len() as u32).sum(),
            match_id: reader.and_then(|reader| own_heat(&heats, reader)).map(|heat| heat.id),
        });
    }
    listed.sort_by_key(|event| event.starts_ms);
    Ok(listed)
}

/// The waiting room of an event's next start: the caller's own, one with a free seat, or a new one.
pub(crate) async fn waiting_room(
    lobby: &Lobby,
    account: AccountId,
    address: Address,
    name: &str,
) -> Result<MatchRow> {
    let unknown = || format!("The schedule has no event called {name:?}.");
    let event = Name::new(name).ok().and_then(|name| lobby.config.event(&name));
    let event = event.ok_or_else(|| Failure::new(Code::NotFound, unknown()))?;
    let has_room =
        |heat: &&MatchRow| heat.status == MatchStatus::Open && heat.empty_seats().next().is_some();
    for _ in 0..EDIT_TRIES {
        let occasion = next(event);
        let heats = lobby.store.heats(&occasion).await?;
        if let Some(heat) = own_heat(&heats, account).or(heats.iter().rfind(has_room)) {
            return Ok(heat.clone());
        }
        lobby.check_capacity(address)?;
        let settings = settings::check_on_the_pool(
            lobby,
            lobby.games.rules(&event.request.game)?,
            event.request.clone(),
        )
        .await?;
        let mut row = new_row(None, None, settings);
        row.heat = Some(Heat { occasion, number: heats.len() as u32 });
        // Someone else may have opened the same heat just now.
        let tx = lobby.store.begin().await?;
        if let Some(row) = commit::edit(lobby, tx, Edit::of_new(row)).await? {
            return Ok(row);
        }
    }
    Err(contended())
}

/// Refuses a second seat in one event. The account must be locked.
pub(super) async fn check_not_entered(tx: &mut Tx, row: &MatchRow, who: AccountId) -> Result<()> {
    let Some(heat) = &row.heat else { return Ok(()) };
    let Some(code) = tx.heat_entered(&heat.occasion, who).await? else { return Ok(()) };
    let why = format!("You have entered this event already, in the match {code}.");
    Err(Failure::new(Code::Forbidden, why))
}

/// Refuses a change to a heat whose time has come, as a stream of them could keep it from starting.
pub(super) fn require_in_time(row: &MatchRow) -> Result<()> {
    match row.heat.as_ref().is_some_and(|heat| heat.occasion.starts_ms <= now_ms()) {
        true => Err(Failure::new(Code::AlreadyStarted, "The event is starting.")),
        false => Ok(()),
    }
}

/// Starts all of an event's heats together, or calls them off. If one has changed meanwhile, nothing
/// is stored, and the next sweep tries again.
pub(super) async fn start(lobby: &Lobby, occasion: &Occasion, up_since_ms: u64) -> Result<()> {
    let (stored, mut heats) = (lobby.store.heats(occasion).await?, Vec::new());
    for row in stored.into_iter().rev().filter(|row| row.status == MatchStatus::Open) {
        let mut edit = Edit::of(row);
        (edit.parties, edit.transition) =
            (lobby.store.parties(edit.row.id).await?, Transition::Expires);
        heats.push(edit);
    }
    let Some(first) = heats.first().map(|heat| heat.row.clone()) else { return Ok(()) };
    let is_missed = occasion.starts_ms + LATE_MS_MAX < up_since_ms
        || occasion.starts_ms + OVERSLEPT_MS_MAX < now_ms();
    let event = Name::new(&occasion.name).ok().and_then(|name| lobby.config.event(&name));
    let rules = lobby.games.rules(&first.settings.game).ok();
    if let Some((event, rules)) = event.filter(|_| !is_missed).zip(rules) {
        let fill = event.fill;
        let starting = lobby.admission.rules_pool.run(start::owner(lobby, &first), move || {
            even_out(rules, &mut heats);
            for heat in heats.iter_mut().filter(|heat| !heat.row.players.is_empty()) {
                set_up(rules, heat, fill);
            }
            heats
        });
        heats = starting.await;
    }
    let mut tx = lobby.store.begin().await?;
    for heat in &heats {
        if !commit::apply(lobby, &mut tx, heat).await? {
            return Err(contended());
        }
    }
    let others = Vec::from_iter(heats[1..].iter().map(|heat| heat.row.id));
    commit::publish(lobby, tx, first.id, &others).await.map(drop)
}

/// Moves entrants until they are in as few heats as can hold them, and those are of one size.
fn even_out(rules: Rules, heats: &mut [Edit]) {
    let entrants: usize = heats.iter().map(|heat| heat.row.players.len()).sum();
    let seats = heats.iter().map(|heat| heat.row.settings.seats).min().unwrap_or(1);
    let needed = entrants.div_ceil(seats.into()).clamp(1, heats.len());
    let size = |nth: usize| if nth < needed { (entrants + needed - 1 - nth) / needed } else { 0 };
    for (from, to) in (0..heats.len()).flat_map(|from| (0..needed).map(move |to| (from, to))) {
        let Ok([giver, taker]) = heats.get_disjoint_mut([from, to]) else { continue };
        while giver.row.players.len() > size(from) && taker.row.players.len() < size(to) {
            let fits = |player: &_| parties::check_party(rules, &taker.row, player).is_ok();
            let Some(index) = giver.row.players.iter().rposition(fits) else { break };
            let Some(seat) = taker.row.empty_seats().next() else { break };
            let mut player = giver.row.players.remove(index);
            player.seat = seat;
            giver.row.seating.moved.insert(player.account, taker.row.id);
            taker.parties.extend(giver.parties.remove_entry(&player.account));
            taker.row.players.push(player);
        }
    }
}

/// Entrants from one address displace one bot between them, or second accounts could clear the field.
fn set_up(rules: Rules, heat: &mut Edit, fill: u16) {
    let mut row = heat.row.clone();
    let addresses = Vec::from_iter(row.players.iter().filter_map(|player| player.address));
    let repeats = addresses.len() - HashSet::<&Address>::from_iter(&addresses).len();
    let extra_bots = if rules.is_cooperative() { 0 } else { repeats as u16 };
    // Second accounts that filled a heat would leave a stranger nobody to earn points against.
    let is_crowded_out =
        extra_bots > 0 && repeats + 1 < addresses.len() && row.empty_seats().next().is_none();
    if is_crowded_out && rules.seats().contains(&(row.settings.seats + 1)) {
        heat.row.settings.seats += 1;
        if start::set_up(rules, heat).is_ok() {
            return;
        }
        heat.row = row.clone();
    }
    let seats = (fill + extra_bots).clamp(row.players.len() as u16, row.settings.seats);
    row.players.iter_mut().zip(0..).for_each(|(player, seat)| player.seat = Seat(seat));
    let kept = start::keep_seats(rules, &mut row, &Vec::from_iter(Seat::all(seats.into())));
    let waiting = std::mem::replace(&mut heat.row, row);
    if let Err(refusal) = kept.and_then(|()| start::set_up(rules, heat)) {
        tracing::error!(code = waiting.code, "the event cannot start: {refusal}");
        heat.row = waiting;
    }
}
