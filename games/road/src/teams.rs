//! Assigns seats to teams.

use turnpike_engine::{Game, Refusal, Seat};
use turnpike_road_types::{Mode, Options, Teams};

use crate::{Road, scout::SQUAD_TEAM};

pub(crate) fn of_seats(options: &Options, seats: usize) -> Result<Vec<u16>, Refusal> {
    match options.teams {
        Some(_) if options.is_a_scout() => return Err(Refusal::at("teams", "a scout is one team")),
        None if options.is_a_scout() => return Ok(vec![SQUAD_TEAM; seats]),
        _ => {}
    }
    let numbers = (0..).take(seats);
    let allowed = seats..=usize::from(*Road::SEATS.end());
    let teams: Vec<u16> = match &options.teams {
        Some(Teams::BySeat(teams)) if !allowed.contains(&teams.len()) => {
            let why = format!("it lists {} seats, and there are {seats}", teams.len());
            return Err(Refusal::at("teams", why));
        }
        Some(Teams::BySeat(teams)) => teams[..seats].into(),
        Some(Teams::Count(0 | 1)) => return Err(Refusal::at("teams", "there must be at least 2")),
        Some(Teams::Count(count)) => numbers.map(|seat| seat % count).collect(),
        None => return Ok(numbers.collect()),
    };
    match options.mode == Some(Mode::Arena) && is_one_side(&teams) {
        true => Err(one_side()),
        false => Ok(teams),
    }
}

/// Rewrites `teams` so that each kept seat stays on its team when other seats are dropped.
pub(crate) fn keep_seats(options: &mut Options, kept: &[Seat]) -> Result<(), Refusal> {
    if options.mode == Some(Mode::Arena) && kept.len() < 2 {
        return Err(one_side());
    }
    let team = |seat: &Seat| match &options.teams {
        Some(Teams::BySeat(teams)) => teams.get(seat.index()).copied(),
        Some(Teams::Count(count)) => seat.0.checked_rem(*count),
        None => None,
    };
    let Some(teams) = kept.iter().map(team).collect::<Option<Vec<_>>>() else { return Ok(()) };
    let had_rivals = !matches!(&options.teams, Some(Teams::BySeat(all)) if is_one_side(all));
    if had_rivals && is_one_side(&teams) && options.mode != Some(Mode::Practice) {
        return Err(one_side());
    }
    options.teams = Some(Teams::BySeat(teams));
    Ok(())
}

fn is_one_side(teams: &[u16]) -> bool {
    teams.iter().all(|&team| team == teams[0])
}

fn one_side() -> Refusal {
    Refusal::at("teams", "everyone would be on one side. Wait for a rival, or let bots take seats")
}
