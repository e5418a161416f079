//! Setting a game up with the players who are seated.

use turnpike_engine::{
    Part,
    host::{Position, Rules, Step, Versioned},
};
use turnpike_protocol::{By, Code, Entrant, Occupant, Seat, SeatInfo};

use super::{Lobby, Result};
use crate::{
    admission::{JobOwner, Urgency},
    model::{CompressedTurn, MatchRow, MatchSetup, MatchStart},
    room::schedule,
    store::{Edit, Transition},
    support::{game_fault, game_refusal, now_ms},
};

/// Work on a whole room is charged as its turns are. For queues and events no address is charged,
/// or one heavy user would delay every other start.
pub(super) fn owner(lobby: &Lobby, row: &MatchRow) -> JobOwner {
    let addresses = row.address.map(|_| row.owner_addresses(|_| true)).unwrap_or_default();
    lobby.admission.rules_pool.owner_for_match(Urgency::Turn, row.id, &addresses)
}

pub(super) async fn if_full(lobby: &Lobby, edit: Edit) -> Result<Edit> {
    if edit.row.heat.is_some() || edit.row.empty_seats().next().is_some() {
        return Ok(edit);
    }
    let all = Seat::all(edit.row.settings.seats.into()).collect();
    with_seats(lobby, edit, all).await
}

/// Starts with only the `kept` seats, which must hold every player. Bots take those that are empty.
pub(super) async fn with_seats(lobby: &Lobby, mut edit: Edit, kept: Vec<Seat>) -> Result<Edit> {
    let rules = lobby.games.rules(&edit.row.settings.game)?;
    if !edit.is_new() {
        let mut stored = lobby.store.parties(edit.row.id).await?;
        stored.retain(|account, _| !edit.arrivals.contains(account));
        edit.parties.append(&mut stored);
    }
    let starting = lobby.admission.rules_pool.run(owner(lobby, &edit.row), move || {
        keep_seats(rules, &mut edit.row, &kept)?;
        set_up(rules, &mut edit).map(|_| edit)
    });
    starting.await
}

pub(super) fn keep_seats(rules: Rules, row: &mut MatchRow, kept: &[Seat]) -> Result<()> {
    if kept.len() < row.settings.seats.into() {
        let options = rules.keep_seats(&row.settings.options, kept);
        row.settings.options = options.map_err(|why| game_refusal(Code::InvalidOptions, why))?;
        row.settings.seats = kept.len() as u16;
        for player in &mut row.players {
            player.seat = Seat(kept.partition_point(|&seat| seat < player.seat) as u16);
        }
    }
    Ok(())
}

/// Runs the game's code. The edit must hold every party.
pub(super) fn set_up(rules: Rules, edit: &mut Edit) -> Result<Position> {
    let Edit { row, parties, .. } = edit;
    row.started = true;
    row.seating.reserved.clear();
    let entrant = |seat: SeatInfo| {
        let by = if seat.occupant == Occupant::Player { By::Player } else { By::Bot };
        let party = seat.account.and_then(|account| parties.get(&account));
        let party = party.map(|party| rules.upgrade(Part::Party, party.stored.clone())).transpose();
        let entrant = Entrant::builder().seat(seat.seat).by(by).name(seat.name.unwrap_or_default());
        Ok(entrant.maybe_party(party.map_err(game_fault)?).build())
    };
    let entrants = row.seats().into_iter().map(entrant).collect::<Result<_>>()?;
    let step = rules.start(&row.settings.options, entrants, &row.settings.seed);
    let step = step.map_err(|error| game_refusal(Code::InvalidOptions, error))?;
    Ok(begin_at(step, edit))
}

/// Makes the edit start its match from a step, and returns the position.
pub(super) fn begin_at(step: Step, edit: &mut Edit) -> Position {
    let (next, rules) =
        (schedule::first(&edit.row.settings, &step.position, now_ms()), step.position.rules());
    let scene = Versioned { json: step.position.scene().clone(), rules_version: rules.version() };
    let setup = MatchSetup { entrants: step.position.entrants().into(), scene };
    let start = MatchStart {
        script: rules.script().map(|script| script.hash.as_str()),
        setup,
        first_turn: CompressedTurn::new(&step.record),
        state: step.state,
        next,
    };
    edit.transition = Transition::Starts(Box::new(start));
    step.position
}
