//! Matchmaking. A place in a queue is a stored ticket, which counts only while its holder keeps
//! asking about it. One transaction takes a group's tickets and starts their match.

use std::{sync::Arc, time::Duration};

use turnpike_engine::host::Rules;
use turnpike_protocol::{AccountId, Code, Failure, http::Join, world::Queued};

use super::{
    Result, begin_play, existing,
    grouping::{Seeker, groups},
    new_row, open, parties, publish, settings,
};
use crate::{
    address::Address,
    app::App,
    clock::now_ms,
    limits::QUEUE_SILENCE_MS,
    ratings::{self, Strength},
    store::{Tx, matches::MatchRow, queue::Ticket, requests::RequestKey},
};

const ROUND_EVERY: Duration = Duration::from_millis(250);
/// While nobody waits. Joining starts a round at once.
const IDLE_ROUND_EVERY: Duration = Duration::from_secs(5);
/// Asking is noted no more often, as that takes a write.
const STAMP_EVERY_MS: u64 = QUEUE_SILENCE_MS / 4;

pub(crate) async fn join(
    app: &App,
    rules: Rules,
    account: AccountId,
    address: Address,
    request: Join,
    key: &RequestKey,
) -> Result<Queued> {
    let own = app.store.ratings(account).await?.into_iter().find(|own| own.game == rules.name());
    let ticket = Ticket {
        account,
        entry: request.entry.clone(),
        address,
        rating: own.map_or(ratings::shown(Strength::new()), |own| own.rating),
        joined_ms: now_ms(),
        seen_ms: now_ms(),
        found: None,
        is_told: false,
    };
    let mut tx = app.store.begin().await?;
    if tx.repeats(key, &request, account.0).await?.is_none() {
        // Seating them alone, and storing nothing, refuses now what would be refused later.
        tx.begin_trial().await?;
        seat_all(app, &mut tx, rules, &mut new_match(app, rules, &ticket)?, &[&ticket])
            .await
            .map_err(|(_, why)| why)?;
        tx.undo_trial().await?;
        tx.join_queue(rules.name(), &ticket).await?;
    }
    tx.commit().await?;
    app.queued.notify_one();
    ask(app, rules, account).await
}

pub(crate) async fn ask(app: &App, rules: Rules, account: AccountId) -> Result<Queued> {
    let (game, now) = (rules.name(), now_ms());
    let mut ticket = app.store.ticket(account, game).await?;
    if let Some(ticket) = &mut ticket {
        let silent_ms = now.saturating_sub(ticket.seen_ms);
        let is_news =
            if ticket.found.is_some() { !ticket.is_told } else { silent_ms >= STAMP_EVERY_MS };
        if is_news {
            // After a silence, as in a restart, the wait begins again so that the others can return too.
            let joined_ms = if silent_ms >= QUEUE_SILENCE_MS { now } else { ticket.joined_ms };
            (ticket.joined_ms, ticket.seen_ms, ticket.is_told) =
                (joined_ms, now, ticket.found.is_some());
            app.store.stamp(game, ticket).await?;
        }
    }
    let waiting = ticket.as_ref().filter(|ticket| ticket.found.is_none());
    let bots_ms = waiting.map(|ticket| ticket.joined_ms + app.config.queues[game].wait_ms);
    Ok(Queued::builder()
        .maybe_match_id(ticket.as_ref().and_then(|ticket| ticket.found))
        .queued(waiting.is_some())
        .players(app.store.count_waiting(game).await?)
        .maybe_bots_in_ms(bots_ms.map(|bots_ms| bots_ms.saturating_sub(now)))
        .build())
}

pub(crate) async fn keep_matching(app: Arc<App>) {
    loop {
        let mut is_anyone_waiting = false;
        for &rules in &app.games {
            // A failure is logged where it happens, and the next round tries again. In a cluster
            // every server does this, and of two that want one ticket, the first gets it.
            is_anyone_waiting |= match_up(&app, rules).await.unwrap_or(false);
        }
        tokio::select! {
            () = app.stopping.cancelled() => return,
            () = app.queued.notified(), if !is_anyone_waiting => {}
            () = tokio::time::sleep(if is_anyone_waiting { ROUND_EVERY } else { IDLE_ROUND_EVERY }) => {}
        }
    }
}

/// Gives whether anyone was waiting.
async fn match_up(app: &Arc<App>, rules: Rules) -> Result<bool> {
    let Ok(tickets) = app.store.waiting(rules.name()).await else { return Ok(false) };
    let (queue, now) = (&app.config.queues[rules.name()], now_ms());
    let seeker = |ticket: &Ticket| Seeker {
        rating: ticket.rating,
        waited_ms: now.saturating_sub(ticket.joined_ms),
    };
    let seekers: Vec<_> = tickets.iter().map(seeker).collect();
    for group in groups(&seekers, queue.request.seats as usize, queue.wait_ms) {
        start(app, rules, group.into_iter().map(|index| &tickets[index]).collect()).await?;
    }
    Ok(!tickets.is_empty())
}

/// If one of them has left or is refused, the others wait on for the next round.
async fn start(app: &Arc<App>, rules: Rules, mut group: Vec<&Ticket>) -> Result<()> {
    let mut row = new_match(app, rules, group[0])?;
    // The order in which an ending locks their homes.
    group.sort_by_key(|ticket| ticket.account);
    let mut tx = app.store.begin().await?;
    for ticket in &group {
        if !tx.call_from_queue(ticket.account, rules.name(), row.id).await? {
            return Ok(());
        }
    }
    match seat_all(app, &mut tx, rules, &mut row, &group).await {
        Ok(()) => publish(app, tx, row.id).await.map(drop),
        Err((_, failure)) if failure.code == Code::Unavailable => Err(failure),
        // They hear why when they join again.
        Err((refused, _)) => {
            drop(tx);
            Ok(app.store.leave_queue(refused, rules.name()).await?)
        }
    }
}

/// It counts against the address of the one who has waited longest.
fn new_match(app: &App, rules: Rules, first: &Ticket) -> Result<MatchRow> {
    let settings = settings::check(rules, &app.config.queues[rules.name()].request)?;
    Ok(new_row(None, Some(first.address), settings))
}

/// A refusal comes with the account that it is for.
async fn seat_all(
    app: &App,
    tx: &mut Tx,
    rules: Rules,
    row: &mut MatchRow,
    group: &[&Ticket],
) -> std::result::Result<(), (AccountId, Failure)> {
    let payer = group
        .iter()
        .find(|ticket| Some(ticket.address) == row.address)
        .unwrap_or(&group[0])
        .account;
    open(app, tx, row).await.map_err(|why| (payer, why))?;
    let mut seats: Vec<_> = row.empty_seats().collect();
    // The group is in the order of its accounts, which must not decide who moves first.
    crate::random::dice().shuffle(&mut seats[..group.len()]);
    for (ticket, seat) in group.iter().zip(seats) {
        let take_seat = async {
            let request = Join::builder().maybe_entry(ticket.entry.clone()).build();
            let (party, _) = parties::bring(tx, rules, row, ticket.account, &request).await?;
            tx.add_player(row.id, seat, ticket.account, party.as_ref()).await?;
            existing(tx, row.id).await
        };
        *row = take_seat.await.map_err(|why| (ticket.account, why))?;
    }
    begin_play(app, tx, row).await.map_err(|why| (payer, why))
}
