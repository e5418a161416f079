//! Strength, by Weng and Lin's method. A rating is what a player is almost sure to be worth.

use std::collections::BTreeMap;

use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};
use turnpike_engine::host::Placing;

pub(crate) type Strength = WengLinRating;

const FIRST_RATING: f64 = 1000.0;
const RATING_PER_SKILL: f64 = 20.0;
/// Doubt that each match adds, so that a veteran's rating can still move.
const DRIFT: f64 = 25.0 / 300.0;
/// The method takes each rival for a game of its own, so one large race would settle a rating for good.
const RIVALS_MAX: usize = 7;
const UNPLACED: usize = 1 << 16;
const QUIT: usize = UNPLACED + 1;

pub(crate) fn shown(strength: Strength) -> i32 {
    (FIRST_RATING + RATING_PER_SKILL * (strength.rating - 3.0 * strength.uncertainty)).round()
        as i32
}

/// Whether the players were each other's rivals, and the game ranked them.
pub(crate) fn is_a_contest(placings: &[Placing]) -> bool {
    placings.iter().any(|each| each.team != placings[0].team)
        && placings.iter().any(|each| each.place.is_some())
}

fn rank(placing: &Placing) -> usize {
    if placing.quit { QUIT } else { placing.place.map_or(UNPLACED, usize::from) }
}

/// Each player's strength after a match. Whoever quit has lost even to the others who did.
pub(crate) fn after(players: &[(Placing, Strength)]) -> Vec<Strength> {
    let (mut teams, mut indices) = (BTreeMap::<u16, (Vec<Strength>, usize)>::new(), Vec::new());
    for (placing, strength) in players {
        let (members, best) = teams.entry(placing.team).or_insert((Vec::new(), QUIT));
        indices.push(members.len());
        members.push(Strength { uncertainty: strength.uncertainty.hypot(DRIFT), ..*strength });
        *best = rank(placing).min(*best);
    }
    let rate = |((placing, _), index): (&(Placing, Strength), usize)| {
        let (own, own_rank) = &teams[&placing.team];
        let own = (&own[..], if placing.quit { QUIT + 1 } else { *own_rank });
        let rivals = teams.iter().filter(|(team, _)| **team != placing.team);
        let mut rivals: Vec<_> = rivals.map(|(_, (members, rank))| (&members[..], *rank)).collect();
        rivals.sort_by_key(|&(_, rank)| rank);
        let count = rivals.len().min(RIVALS_MAX);
        let spread = (0..count).map(|nth| rivals[(2 * nth + 1) * rivals.len() / (2 * count)]);
        let sides = [own]
            .into_iter()
            .chain(spread)
            .map(|(members, rank)| (members, MultiTeamOutcome::new(rank)));
        weng_lin_multi_team(&Vec::from_iter(sides), &WengLinConfig::new())[0][index]
    };
    players.iter().zip(indices).map(rate).collect()
}

#[cfg(test)]
mod tests {
    use turnpike_protocol::Seat;

    use super::*;

    /// Of newcomers, from each one's team and place. Place 0 quit.
    fn ratings(results: impl IntoIterator<Item = (u16, u16)>) -> Vec<i32> {
        let player = |(team, place)| {
            let placing = Placing {
                seat: Seat(0),
                team,
                place: Some(place),
                won: place == 1,
                quit: place == 0,
            };
            (placing, Strength::new())
        };
        after(&Vec::from_iter(results.into_iter().map(player))).into_iter().map(shown).collect()
    }

    #[test]
    fn a_better_place_gives_a_higher_rating() {
        assert_eq!(shown(Strength::new()), 1000);
        assert_eq!(ratings([(0, 1), (1, 2)]), [1069, 963]);
        let four = ratings([(0, 3), (1, 1), (2, 3), (3, 2)]);
        assert!(four[1] > four[3] && four[3] > four[0] && four[0] == four[2], "{four:?}");
    }

    #[test]
    fn a_team_shares_its_result_but_not_with_a_member_who_quit() {
        let [stayed, quit, rival, mate] = ratings([(0, 1), (0, 0), (1, 2), (1, 2)])[..] else {
            panic!()
        };
        assert!(stayed > 1000 && quit < 1000 && quit == rival && rival == mate);
    }

    #[test]
    fn when_all_quit_all_lose() {
        assert_eq!(ratings([(0, 0), (1, 0)]), [963, 963]);
    }

    #[test]
    fn the_largest_match_counts_as_one_of_eight() {
        let [eight, all] = [8, 256].map(|count| ratings((1..=count).map(|place| (place, place))));
        assert_eq!([all[0], all[255]], [eight[0], eight[7]]);
        assert!(all.is_sorted_by(|better, worse| better >= worse));
    }
}
