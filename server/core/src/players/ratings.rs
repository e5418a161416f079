//! Skill ratings, by the Weng-Lin method. The rating shown is a cautious lower bound on skill.

use std::{cmp::Ordering, collections::BTreeMap};

use skillratings::{
    MultiTeamOutcome,
    weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team},
};
use turnpike_engine::host::Placing;

use crate::model::Address;

pub(crate) type Strength = WengLinRating;

const FIRST_RATING: f64 = 1000.0;
const RATING_PER_SKILL: f64 = 20.0;
/// Uncertainty that each match adds, so that a veteran's rating can still move.
const DRIFT: f64 = 25.0 / 300.0;
/// The method treats each rival as a separate game, so one large race would fix a rating for good.
const RIVALS_MAX: usize = 7;
const UNPLACED: usize = 1 << 16;
const QUIT: usize = UNPLACED + 1;

pub(crate) fn shown(strength: Strength) -> i32 {
    (FIRST_RATING + RATING_PER_SKILL * (strength.rating - 3.0 * strength.uncertainty)).round()
        as i32
}

/// A player of a finished match.
#[derive(Clone)]
pub(crate) struct Contestant {
    pub(crate) placing: Placing,
    /// Before the match.
    pub(crate) strength: Strength,
    /// Where they played from, and where a new account was made.
    pub(crate) addresses: Vec<Address>,
    /// Their account is one of many new ones from its address.
    pub(crate) is_one_of_many: bool,
}

impl Contestant {
    pub(crate) fn new(placing: Placing, address: Option<Address>) -> Self {
        let addresses = Vec::from_iter(address);
        Self { placing, strength: Strength::new(), addresses, is_one_of_many: false }
    }

    /// False if they may be one person: they share an address, or this account is one of many.
    fn is_independent_of(&self, other: &Self) -> bool {
        !self.is_one_of_many
            && !self.addresses.iter().any(|address| other.addresses.contains(address))
    }

    /// Whether beating this player is evidence of `winner`'s skill.
    pub(crate) fn counts_as_a_rival_for(&self, winner: &Self) -> bool {
        self.placing.has_played && self.is_independent_of(winner)
    }
}

fn rank(placing: &Placing) -> usize {
    if placing.quit { QUIT } else { placing.place.map_or(UNPLACED, usize::from) }
}

fn best_rank(team: &[&Contestant]) -> usize {
    team.iter().map(|member| rank(&member.placing)).min().unwrap_or(QUIT)
}

/// A player's strength after a match, or `None` if no rival in it counts for them. Whoever quit has
/// lost even to the others who did.
pub(crate) fn after(own: &Contestant, all: &[Contestant]) -> Option<Strength> {
    all.iter().find(|each| each.placing.place.is_some())?;
    let mut teams = BTreeMap::<u16, Vec<&Contestant>>::new();
    all.iter().for_each(|each| teams.entry(each.placing.team).or_default().push(each));
    let mates = teams.remove(&own.placing.team)?;
    let own_rank = if own.placing.quit { QUIT + 1 } else { best_rank(&mates) };
    let counts = |team: &Vec<&Contestant>| match best_rank(team) < own_rank {
        true => team.iter().all(|rival| rival.is_independent_of(own)),
        false => team.iter().all(|rival| rival.counts_as_a_rival_for(own)),
    };
    let mut rivals =
        Vec::from_iter(teams.into_values().filter(counts).map(|team| (best_rank(&team), team)));
    rivals.sort_by_key(|&(rank, _)| rank);
    let worst_rank = rivals.last()?.0;

    let count = rivals.len().min(RIVALS_MAX);
    let spread = (0..count).map(|nth| &rivals[(2 * nth + 1) * rivals.len() / (2 * count)]);
    let drifted = |each: &&Contestant| Strength {
        uncertainty: each.strength.uncertainty.hypot(DRIFT),
        ..each.strength
    };
    let index = mates.iter().position(|mate| mate.placing.seat == own.placing.seat)?;
    let own_side = (own_rank, mates);
    let mut sides = Vec::new();
    for (rank, team) in [&own_side].into_iter().chain(spread) {
        sides.push((Vec::from_iter(team.iter().map(drifted)), MultiTeamOutcome::new(*rank)));
    }
    let sides = Vec::from_iter(sides.iter().map(|(team, outcome)| (&team[..], *outcome)));
    let new = weng_lin_multi_team(&sides, &WengLinConfig::new())[0][index];

    // Any match lowers uncertainty, which alone would raise the rating of someone who beat nobody.
    Some(match (own.placing.has_played, own_rank.cmp(&worst_rank)) {
        _ if shown(new) <= shown(own.strength) => new,
        (true, Ordering::Less) => new,
        (true, Ordering::Equal) => Strength { uncertainty: own.strength.uncertainty, ..new },
        _ => own.strength,
    })
}

#[cfg(test)]
mod tests {
    use turnpike_protocol::Seat;

    use super::*;

    /// From each one's team and place. Place 0 quit.
    fn newcomers(results: impl IntoIterator<Item = (u16, u16)>) -> Vec<Contestant> {
        let player = |((team, place), seat)| {
            let (seat, won, quit) = (Seat(seat), place == 1, place == 0);
            let placing = Placing {
                seat,
                team,
                place: Some(place),
                won,
                quit,
                has_played: true,
                faced_a_bot: false,
            };
            Contestant::new(placing, None)
        };
        results.into_iter().zip(0..).map(player).collect()
    }

    fn rate(all: &[Contestant]) -> Vec<Option<i32>> {
        all.iter().map(|own| after(own, all).map(shown)).collect()
    }

    fn ratings(results: impl IntoIterator<Item = (u16, u16)>) -> Vec<i32> {
        rate(&newcomers(results)).into_iter().map(Option::unwrap).collect()
    }

    #[test]
    fn nobody_gains_from_a_draw_between_equals_or_from_a_loss() {
        assert_eq!(ratings([(0, 1), (1, 1)]), [1000, 1000]);
        let mut duel = newcomers([(0, 1), (1, 2)]);
        duel[0].strength = Strength { rating: 60.0, uncertainty: 1.0 };
        assert!(rate(&duel)[1] <= Some(1000));
    }

    #[test]
    fn a_rival_who_did_not_play_or_may_be_a_second_account_gives_nothing() {
        let address = Address::from(std::net::IpAddr::from([192, 0, 2, 1]));
        let mut duels = [(); 4].map(|()| newcomers([(0, 1), (1, 2)]));
        duels[0][1].placing.has_played = false;
        duels[1][1].is_one_of_many = true;
        duels[2].iter_mut().for_each(|each| each.addresses.push(address));
        duels[3][0].placing.has_played = false;
        let expected =
            [[None, Some(963)], [None, Some(963)], [None, None], [Some(1000), Some(963)]];
        assert_eq!(duels.map(|duel| rate(&duel)), expected);
    }

    #[test]
    fn an_account_that_can_give_no_rating_takes_none() {
        let mut duel = newcomers([(0, 1), (1, 2)]);
        duel[0].is_one_of_many = true;
        assert_eq!(rate(&duel), [Some(1069), None]);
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
