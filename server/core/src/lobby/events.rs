//! Scheduled events. An event exists only in the config until someone enters it. Then it is a
//! waiting room with a start time, so a restart has nothing to catch up on or to repeat.

use turnpike_protocol::{
    AccountId, Code, Failure, Json, MatchStatus,
    world::{self, Occasion},
};

use super::{Lobby, Result, commit, config::EventConfig, new_row, settings};
use crate::{
    model::{Address, Heat, MatchRow, Name, Settings},
    players::seasons::LEAGUE_PREFIX,
    store::{Edit, Tx},
    support::{EDIT_TRIES, contended, now_ms},
};

/// An event's next start, and its number.
fn next(event: &EventConfig) -> Option<(Occasion, i64)> {
    let start = event.calendar.next(now_ms())?;
    Some((Occasion { name: event.name.shown.clone(), starts_ms: start.at_ms }, start.number))
}

/// The league as its table is spelled, so that a change of letter case starts no new table.
async fn stored_league(lobby: &Lobby, event: &EventConfig) -> Result<Option<String>> {
    let Some(league) = &event.league else { return Ok(None) };
    let stored = lobby.store.tables_of_points(&event.request(0).game, LEAGUE_PREFIX).await?;
    let same = stored.into_iter().find(|name| Name::new(name).is_ok_and(|it| it.key == league.key));
    Ok(same.or(Some(league.shown.clone())))
}

async fn settings_of(lobby: &Lobby, event: &EventConfig, number: i64) -> Result<Settings> {
    let request = event.request(number).clone();
    settings::check_on_the_pool(lobby, lobby.games.rules(&request.game)?, request).await
}

fn own_heat(heats: &[MatchRow], account: AccountId) -> Option<&MatchRow> {
    heats.iter().find(|heat| heat.status != MatchStatus::Over && heat.seat_of(account).is_some())
}

/// The soonest first.
pub(crate) async fn list(lobby: &Lobby, reader: Option<AccountId>) -> Result<Vec<world::Event>> {
    let mut listed = Vec::new();
    for event in &lobby.config().events {
        let Some((occasion, number)) = next(event) else { continue };
        let request = event.request(number);
        let heats = lobby.store.heats(&occasion).await?;
        let options = request.options.clone().unwrap_or_else(Json::empty_object);
        listed.push(world::Event {
            name: occasion.name,
            game: request.game.clone(),
            summary: lobby.games.summary(&request.game, &options),
            options,
            every_ms: event.calendar.every_ms,
            league: event.league.as_ref().map(|league| league.shown.clone()),
            round: event.calendar.begins_at_from.then(|| number.unsigned_abs() + 1),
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
    let unknown =
        || Failure::new(Code::NotFound, format!("The schedule has no event called {name:?}."));
    let config = lobby.config();
    let event = Name::new(name).ok().and_then(|name| config.event(&name)).ok_or_else(unknown)?;
    let has_room =
        |heat: &&MatchRow| heat.status == MatchStatus::Open && heat.empty_seats().next().is_some();
    for _ in 0..EDIT_TRIES {
        let (occasion, number) = next(event).ok_or_else(unknown)?;
        let heats = lobby.store.heats(&occasion).await?;
        if let Some(heat) = own_heat(&heats, account).or(heats.iter().rfind(has_room)) {
            return Ok(heat.clone());
        }
        lobby.check_capacity(address)?;
        let mut row = new_row(None, None, settings_of(lobby, event, number).await?);
        let number =
            heats.iter().filter_map(|row| row.heat.as_ref()).map(|heat| heat.number + 1).max();
        let league = stored_league(lobby, event).await?;
        row.heat = Some(Heat { occasion, number: number.unwrap_or(0), league });
        // Someone else may have opened the same heat just now.
        let tx = lobby.store.begin().await?;
        if let Some(row) = commit::edit(lobby, tx, Edit::of_new(row)).await? {
            return Ok(row);
        }
    }
    Err(contended())
}

/// Gives the heats that players have entered the time, the league and the options that the config now has.
pub(crate) async fn follow_config(lobby: &Lobby) -> Result<()> {
    let config = lobby.config();
    for mut row in lobby.store.heats_after(now_ms()).await?.into_iter().rev() {
        let Some(heat) = row.heat.clone() else { continue };
        let Some(event) = config.event(&Name::new(&heat.occasion.name)?) else { continue };
        let Some((occasion, number)) = next(event) else { continue };
        let Settings { game, options, turn_ms, .. } = settings_of(lobby, event, number).await?;
        let moved = Heat { occasion, league: stored_league(lobby, event).await?, ..heat };
        let is_same = (Some(&moved), &options, turn_ms)
            == (row.heat.as_ref(), &row.settings.options, row.settings.turn_ms);
        if game != row.settings.game || is_same {
            continue;
        }
        (row.settings.options, row.settings.turn_ms) = (options, turn_ms);
        let mut tx = lobby.store.begin().await?;
        if !tx.reschedule(&row, &moved).await? {
            return Err(contended());
        }
        commit::publish(lobby, tx, row.id, &[]).await?;
    }
    Ok(())
}

/// Refuses a second seat in one event, and a player who was removed from it. The account must be locked.
pub(super) async fn check_not_entered(tx: &mut Tx, row: &MatchRow, who: AccountId) -> Result<()> {
    let Some(heat) = &row.heat else { return Ok(()) };
    if tx.was_removed_from_a_heat(&heat.occasion, who).await? {
        return Err(Failure::new(Code::Forbidden, "A moderator has removed you from this event."));
    }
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
