//! Matchmaking. A place in a queue is a stored ticket, which counts only while its holder keeps
//! polling. One transaction takes a group's tickets and starts their match.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    AccountId, Code, Failure, Json,
    http::{Account, Join, Stakes},
    world::Queued,
};

use super::{
    Lobby, Requester, Result, commit,
    grouping::{Candidate, groups},
    new_row, parties, settings, stakes, start,
};
use crate::{
    admission::JobOwner,
    players::ratings::{self, Strength},
    store::{Edit, RequestKey, tables::queue::Ticket},
    support::{Shutdown, limits, now_ms, random},
};

const ROUND_EVERY: Duration = Duration::from_millis(250);
/// The interval while the queues are empty. Joining starts a round at once.
const IDLE_ROUND_EVERY: Duration = Duration::from_secs(5);
/// Each of a start's queries waits for a connection behind the players' polls, so one start at a
/// time would fall behind a long queue. This many leave half of the connections to others.
const STARTS_AT_ONCE: usize = 8;
/// A poll is recorded at most this often, as that takes a write.
const SAVE_EVERY_MS: u64 = limits::QUEUE_FRESH_MS / 4;

pub(crate) async fn join(
    lobby: &Lobby,
    rules: Rules,
    player: &Requester,
    request: Join,
    key: &RequestKey,
) -> Result<Queued> {
    let Requester { id: account, address, .. } = *player;
    if lobby.store.earlier_result(key, &request).await?.is_some() {
        return poll(lobby, rules, account).await;
    }
    // A dry run with this player alone reports now any refusal that would come at the start.
    let alone = [(player.clone(), request.entry.clone())];
    let trial = seat_all(lobby, rules, &alone, player, Some(player.owner())).await;
    let trial = trial.map_err(|(_, why)| why)?;
    let own = lobby.store.ratings(account).await?.into_iter().find(|own| own.game == rules.name());
    let ticket = Ticket {
        account,
        entry: request.entry.clone(),
        address,
        rating: own.map_or(ratings::shown(Strength::new()), |own| own.rating),
        joined_ms: now_ms(),
        seen_ms: now_ms(),
        found: None,
        is_reported: false,
    };
    let mut tx = lobby.store.begin().await?;
    tx.lock_active_account(account).await?;
    if tx.claim_key(key, &request, account.0).await?.is_none() {
        commit::check_match_limits(lobby, &mut tx, &trial.row).await?;
        commit::check_seat_limits(lobby, &mut tx, player).await?;
        tx.join_queue(rules.name(), &ticket).await?;
    }
    tx.commit().await?;
    lobby.queue_joined.notify_one();
    poll(lobby, rules, account).await
}

/// The entry to offer the player for this queue, and what it would risk.
pub(crate) async fn suggest(lobby: &Lobby, rules: Rules, player: &Requester) -> Result<Stakes> {
    let settings =
        settings::check_on_the_pool(lobby, rules, lobby.config().queue(&rules).request).await?;
    stakes::of_suggestion(lobby, player, new_row(None, None, settings)).await
}

pub(crate) async fn poll(lobby: &Lobby, rules: Rules, account: AccountId) -> Result<Queued> {
    let (game, now) = (rules.name(), now_ms());
    let mut ticket = lobby.store.ticket(account, game).await?;
    if let Some(ticket) = &mut ticket {
        let silent_ms = now.abs_diff(ticket.seen_ms);
        let needs_saving =
            if ticket.found.is_some() { !ticket.is_reported } else { silent_ms >= SAVE_EVERY_MS };
        if needs_saving {
            // After a gap in polling, as in a restart, the wait restarts so that others can return.
            let joined_ms =
                if silent_ms >= limits::QUEUE_SILENCE_MS { now } else { ticket.joined_ms };
            (ticket.joined_ms, ticket.seen_ms, ticket.is_reported) =
                (joined_ms, now, ticket.found.is_some());
            lobby.store.save_ticket_times(game, ticket).await?;
        }
    }
    let waiting = ticket.as_ref().filter(|ticket| ticket.found.is_none());
    let wait_ms = lobby.config().queue(&lobby.games.rules(game)?).wait_ms;
    let bots_ms = waiting.map(|ticket| ticket.joined_ms + wait_ms);
    Ok(Queued {
        match_id: ticket.as_ref().and_then(|ticket| ticket.found),
        queued: waiting.is_some(),
        players: lobby.store.count_waiting(game).await?,
        bots_in_ms: bots_ms.map(|bots_ms| bots_ms.saturating_sub(now)),
    })
}

pub(crate) async fn keep_matching(lobby: Arc<Lobby>, shutdown: Shutdown) {
    loop {
        let mut is_anyone_waiting = false;
        for &rules in &lobby.games.served().all {
            // A failure is logged where it happens, and the next round tries again. In a cluster
            // every server does this, and of two that want one ticket, the first gets it.
            is_anyone_waiting |= match_up(&lobby, rules).await.unwrap_or(false);
        }
        tokio::select! {
            () = shutdown.token.cancelled() => return,
            () = lobby.queue_joined.notified(), if !is_anyone_waiting => {}
            () = tokio::time::sleep(if is_anyone_waiting { ROUND_EVERY } else { IDLE_ROUND_EVERY }) => {}
        }
    }
}

/// Runs one round for a game. Returns whether anyone was waiting.
async fn match_up(lobby: &Lobby, rules: Rules) -> Result<bool> {
    let Ok(tickets) = lobby.store.waiting(rules.name()).await else { return Ok(false) };
    let (queue, now) = (&lobby.config().queue(&rules), now_ms());
    let candidate = |(ticket, _): &(Ticket, Account)| Candidate {
        rating: ticket.rating,
        waited_ms: now.saturating_sub(ticket.joined_ms),
    };
    let candidates: Vec<_> = tickets.iter().map(candidate).collect();
    let member = |&index: &usize| {
        let (Ticket { address, entry, .. }, account) = tickets[index].clone();
        (Requester::new(account, address), entry)
    };
    let groups = groups(&candidates, queue.request.seats as usize, queue.wait_ms);
    for batch in groups.chunks(STARTS_AT_ONCE) {
        let start = |group: &Vec<_>| start_match(lobby, rules, group.iter().map(member).collect());
        for started in join_all(batch.iter().map(start)).await {
            match started {
                Ok(()) => {}
                Err((_, failure)) if failure.code == Code::Unavailable => return Err(failure),
                // The player gets the reason on joining again.
                Err((refused, _)) => lobby.store.leave_queue(refused, rules.name()).await?,
            }
        }
    }
    Ok(!tickets.is_empty())
}

/// A player, and what they want to bring.
type Member = (Requester, Option<Json>);
/// A failure comes with the account that caused it, so that it can be removed from the queue.
type GroupResult<T> = std::result::Result<T, (AccountId, Failure)>;

/// If a member has left or is refused, the others stay queued for the next round.
async fn start_match(lobby: &Lobby, rules: Rules, mut group: Vec<Member>) -> GroupResult<()> {
    // The match counts against the address of the one who has waited longest.
    let oldest = group[0].0.clone();
    let of_oldest = |failure: Failure| (oldest.id, failure);
    // The order in which accounts are locked.
    group.sort_by_key(|(player, _)| player.id);
    let edit = seat_all(lobby, rules, &group, &oldest, None).await?;
    let mut tx = lobby.store.begin().await.map_err(|error| of_oldest(error.into()))?;
    for (player, _) in &group {
        let call = async {
            tx.lock_active_account(player.id).await?;
            Ok(tx.assign_ticket(player.id, rules.name(), edit.row.id).await?)
        };
        if !call.await.map_err(|why| (player.id, why))? {
            return Ok(());
        }
    }
    commit::edit(lobby, tx, edit).await.map(drop).map_err(of_oldest)
}

/// With no `owner`, CPU time is charged to no player, so a heavy user cannot delay the round.
async fn seat_all(
    lobby: &Lobby,
    rules: Rules,
    group: &[Member],
    oldest: &Requester,
    owner: Option<JobOwner>,
) -> GroupResult<Edit> {
    let settings = settings::check_on_the_pool(lobby, rules, lobby.config().queue(&rules).request)
        .await
        .map_err(|why| (oldest.id, why))?;
    let mut edit = Edit::of_new(new_row(None, owner.and_then(|owner| owner.address), settings));
    let mut seats: Vec<_> = edit.row.empty_seats().collect();
    let all = seats.clone();
    // The group is in the order of its accounts, which must not decide who moves first.
    random::dice().shuffle(&mut seats[..group.len()]);
    for ((player, entry), seat) in group.iter().zip(seats) {
        let take_seat = async {
            let owner = owner.unwrap_or(start::owner(lobby, &edit.row));
            let joiner = parties::bring(lobby, owner, &edit.row, player, entry.clone()).await?;
            joiner.sit(lobby, edit, seat).await
        };
        edit = take_seat.await.map_err(|why| (player.id, why))?;
    }
    let mut edit = start::with_seats(lobby, edit, all).await.map_err(|why| (oldest.id, why))?;
    edit.row.address = Some(oldest.address);
    Ok(edit)
}
