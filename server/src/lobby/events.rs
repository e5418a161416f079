//! Scheduled events. An event is only a line of the config until someone enters it. Then it is a
//! waiting room that starts by the clock, so a restart has nothing to make up for or to repeat.

use std::sync::Arc;

use turnpike_protocol::{
    AccountId, Code, Failure, Json, MatchStatus,
    world::{self, Occasion},
};

use super::{Result, begin_play, close_up, new_row, open, publish, settings};
use crate::{
    address::Address,
    app::App,
    clock::now_ms,
    config::Event,
    store::{
        Tx,
        matches::{Heat, MatchRow},
    },
    text::Name,
};

/// An event that was due while the server was away is not held any later than this.
const LATE_MS_MAX: u64 = 3000;

fn next(event: &Event) -> Occasion {
    Occasion::builder()
        .name(event.name.shown.clone())
        .starts_ms(event.next_start_ms(now_ms()))
        .build()
}

fn own_heat(heats: &[MatchRow], account: AccountId) -> Option<&MatchRow> {
    heats.iter().find(|heat| heat.status != MatchStatus::Over && heat.seat_of(account).is_some())
}

/// The soonest first.
pub(crate) async fn list(app: &App, reader: Option<AccountId>) -> Result<Vec<world::Event>> {
    let mut listed = Vec::new();
    for event in &app.config.events {
        let occasion = next(event);
        let heats = app.store.heats(&occasion).await?;
        listed.push(
            world::Event::builder()
                .name(occasion.name)
                .game(event.request.game.clone())
                .options(event.request.options.clone().unwrap_or_else(Json::empty_object))
                .every_ms(event.every_ms)
                .starts_ms(occasion.starts_ms)
                .entrants(heats.iter().map(|heat| heat.players.len() as u32).sum())
                .maybe_match_id(
                    reader.and_then(|reader| own_heat(&heats, reader)).map(|heat| heat.id),
                )
                .build(),
        );
    }
    listed.sort_by_key(|event| event.starts_ms);
    Ok(listed)
}

/// The waiting room of an event's next start: the caller's own, one with a free seat, or a new one.
pub(crate) async fn waiting_room(
    app: &Arc<App>,
    account: AccountId,
    address: Address,
    name: &str,
) -> Result<MatchRow> {
    let event = Name::new(name).ok().and_then(|name| app.config.event(&name)).ok_or_else(|| {
        Failure::new(Code::NotFound, format!("The schedule has no event called {name:?}."))
    })?;
    let (occasion, mut tx) = (next(event), app.store.begin().await?);
    let usable = |heats: &[MatchRow]| {
        let has_room = |heat: &&MatchRow| {
            heat.status == MatchStatus::Open && heat.empty_seats().next().is_some()
        };
        own_heat(heats, account).or(heats.iter().rfind(has_room)).cloned()
    };
    let heats = tx.heats(&occasion).await?;
    if let Some(heat) = usable(&heats) {
        return Ok(heat);
    }
    app.admit_match(address)?;
    let mut row =
        new_row(None, None, settings::check(app.rules(&event.request.game)?, &event.request)?);
    row.heat = Some(Heat { occasion: occasion.clone(), number: heats.len() as u32 });
    match open(app, &mut tx, &mut row).await {
        Ok(()) => publish(app, tx, row.id).await,
        // Someone else may have opened the same heat just now.
        Err(failure) => usable(&tx.heats(&occasion).await?).ok_or(failure),
    }
}

/// Refuses a second seat in one event.
pub(super) async fn admit(tx: &mut Tx, row: &MatchRow, account: AccountId) -> Result<()> {
    let Some(heat) = &row.heat else { return Ok(()) };
    tx.lock_account(account).await?;
    own_heat(&tx.heats(&heat.occasion).await?, account).map_or(Ok(()), |own| {
        Err(Failure::new(
            Code::Forbidden,
            format!("You have entered this event already, in the match {}.", own.code),
        ))
    })
}

/// False if it is no event, or is not to be held.
pub(super) async fn start(app: &App, tx: &mut Tx, row: &mut MatchRow) -> Result<bool> {
    let Some(Heat { occasion, .. }) = &row.heat else { return Ok(false) };
    let is_missed = occasion.starts_ms + LATE_MS_MAX < app.hub.up_since_ms();
    let event = Name::new(&occasion.name).ok().and_then(|name| app.config.event(&name));
    let Some(event) = event.filter(|_| !is_missed && !row.players.is_empty()) else {
        return Ok(false);
    };
    row.settings.seats = event.fill.clamp(row.players.len() as u16, row.settings.seats);
    close_up(tx, row).await?;
    match begin_play(app, tx, row).await {
        Err(refusal) if refusal.code != Code::Unavailable => {
            tracing::error!(event = event.name.shown, "the event cannot start: {refusal}");
            Ok(false)
        }
        begun => begun.map(|()| true),
    }
}
