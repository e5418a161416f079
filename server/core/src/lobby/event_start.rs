//! Starts a scheduled event. Only now do the entrants' parties leave their homes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use turnpike_engine::host::Rules;
use turnpike_protocol::{AccountId, Code, MatchStatus, Seat, world::Occasion};

use super::{Lobby, Result, commit, parties, start};
use crate::{
    model::{Address, HomeChange, Name, Player},
    store::{Edit, Transition},
    support::{EDIT_TRIES, contended, now_ms},
};

/// An event that fell due during downtime is cancelled if the server came back this much later.
const LATE_MS_MAX: u64 = 3000;
/// An event is also cancelled if it is this overdue, as after the machine has slept.
const OVERSLEPT_MS_MAX: u64 = 60_000;
/// An entrant whose home changes this often as the event starts brings no party, or they could hold it up.
const HOME_TRIES: usize = 2;

/// Starts all of an event's heats together, or calls them off. If one has changed meanwhile, nothing
/// is stored, and the next sweep tries again.
pub(super) async fn start(lobby: &Lobby, occasion: &Occasion, up_since_ms: u64) -> Result<()> {
    // An account is listed for each time that its home had changed.
    let mut changed = Vec::new();
    for _ in 0..EDIT_TRIES {
        let (heats, homes) = work_out(lobby, occasion, up_since_ms, &changed).await?;
        let Some(first) = heats.first() else { return Ok(()) };
        let (mut tx, changed_before) = (lobby.store.begin().await?, changed.len());
        let starting = heats.iter().filter(|heat| matches!(heat.transition, Transition::Starts(_)));
        for account in BTreeSet::from_iter(starting.flat_map(|heat| heat.row.accounts())) {
            let Some(home) = homes.get(&account) else { continue };
            if !(tx.lock_account(account).await? && tx.save_home(home).await?) {
                changed.push(account);
            }
        }
        if changed.len() > changed_before {
            continue;
        }
        for heat in &heats {
            if !commit::apply(lobby, &mut tx, heat).await? {
                return Err(contended());
            }
        }
        let others = Vec::from_iter(heats[1..].iter().map(|heat| heat.row.id));
        return commit::publish(lobby, tx, first.row.id, &others).await.map(drop);
    }
    Err(contended())
}

type Homes = BTreeMap<AccountId, HomeChange>;

async fn work_out(
    lobby: &Lobby,
    occasion: &Occasion,
    up_since_ms: u64,
    changed: &[AccountId],
) -> Result<(Vec<Edit>, Homes)> {
    let (stored, mut heats, mut homes) =
        (lobby.store.heats(occasion).await?, Vec::new(), Homes::new());
    for row in stored.into_iter().rev().filter(|row| row.status == MatchStatus::Open) {
        let mut edit = Edit::of(row);
        (edit.parties, edit.transition) =
            (lobby.store.parties(edit.row.id).await?, Transition::Expires);
        heats.push(edit);
    }
    let Some(first) = heats.first().map(|heat| heat.row.clone()) else { return Ok((heats, homes)) };
    let is_missed = occasion.starts_ms + LATE_MS_MAX < up_since_ms
        || occasion.starts_ms + OVERSLEPT_MS_MAX < now_ms();
    if is_missed {
        tracing::warn!(
            code = first.code,
            event = occasion.name,
            "an event is cancelled, as the server was down at its start"
        );
    }
    let config = lobby.config();
    let event = Name::new(&occasion.name).ok().and_then(|name| config.event(&name));
    let event = event.filter(|event| {
        event.request(0).game == first.settings.game
            && !event.calendar.has_ended_by(occasion.starts_ms)
    });
    let rules = lobby.games.rules(&first.settings.game).ok();
    let Some((event, rules)) = event.filter(|_| !is_missed).zip(rules) else {
        return Ok((heats, homes));
    };
    // Even with no homes, as the config may have changed the options since a party was chosen.
    for heat in &mut heats {
        for index in 0..heat.row.players.len() {
            let account = heat.row.players[index].account;
            let may_bring = changed.iter().filter(|&&other| other == account).count() < HOME_TRIES;
            homes.extend(
                fetch_party(lobby, heat, index, may_bring).await?.map(|home| (account, home)),
            );
        }
    }
    let fill = event.fill;
    let starting = lobby.admission.rules_pool.run(start::owner(lobby, &first), move || {
        even_out(rules, &mut heats);
        for heat in heats.iter_mut().filter(|heat| !heat.row.players.is_empty()) {
            set_up(rules, heat, fill);
        }
        heats
    });
    Ok((starting.await, homes))
}

/// Brings what an entrant asked for. If that is away or gone they bring nothing, so that no other character is put at risk.
async fn fetch_party(
    lobby: &Lobby,
    heat: &mut Edit,
    index: usize,
    may_bring: bool,
) -> Result<Option<HomeChange>> {
    let player = Player { announced: None, ..heat.row.players[index].clone() };
    // Under 0.1.0, a party left home on entering.
    if heat.parties.get(&player.account).is_some_and(|party| party.is_from_home) {
        return Ok(None);
    }
    let asked_for = heat.parties.remove(&player.account).and_then(|party| party.entry);
    heat.arrivals.insert(player.account);
    heat.row.players[index] = player.clone();
    if !may_bring {
        return Ok(None);
    }
    let owner = start::owner(lobby, &heat.row);
    match parties::bring_for(lobby, owner, &heat.row, player.clone(), asked_for).await {
        Ok(joiner) => {
            heat.parties.extend(joiner.party.map(|party| (player.account, party)));
            heat.row.players[index] = joiner.player;
            Ok(joiner.home)
        }
        Err(failure) if failure.code == Code::Unavailable => Err(failure),
        Err(_) => Ok(None),
    }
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
