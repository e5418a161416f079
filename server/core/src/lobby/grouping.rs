//! Who in a queue plays whom.

/// The rating gap allowed between rivals: on joining, and just before bots fill the seats.
const REACH_FIRST: u64 = 50;
const REACH_LAST: u64 = 500;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) rating: i32,
    pub(super) waited_ms: u64,
}

/// Groups candidates, who must be sorted longest waiting first, and returns their indices. Bots
/// fill a group that has fewer members than `seats`.
pub(super) fn groups(candidates: &[Candidate], seats: usize, wait_ms: u64) -> Vec<Vec<usize>> {
    let (mut groups, mut is_free) = (Vec::new(), vec![true; candidates.len()]);
    for (first, candidate) in candidates.iter().enumerate() {
        if !is_free[first] {
            continue;
        }
        // When the wait is up, anyone at all is a better rival than a bot.
        let reach = (candidate.waited_ms < wait_ms)
            .then(|| REACH_FIRST + (REACH_LAST - REACH_FIRST) * candidate.waited_ms / wait_ms);
        let gap = |other: usize| u64::from(candidates[other].rating.abs_diff(candidate.rating));
        let is_near =
            |&other: &usize| is_free[other] && reach.is_none_or(|reach| gap(other) <= reach);
        let mut group: Vec<_> = (0..candidates.len()).filter(is_near).collect();
        if group.len() >= seats || reach.is_none() {
            group.sort_by_key(|&other| (other != first, gap(other)));
            group.truncate(seats);
            group.iter().for_each(|&member| is_free[member] = false);
            groups.push(group);
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From each one's rating and seconds waited, for three seats and a wait of 20 s.
    fn grouped(candidates: &[(i32, u64)]) -> Vec<Vec<usize>> {
        let candidate =
            |&(rating, seconds): &(i32, u64)| Candidate { rating, waited_ms: 1000 * seconds };
        groups(&Vec::from_iter(candidates.iter().map(candidate)), 3, 20_000)
    }

    #[test]
    fn equals_meet_at_once_and_pass_a_stranger_who_came_earlier() {
        assert_eq!(grouped(&[(2000, 9), (1000, 0), (1050, 0), (960, 0)]), [[1, 3, 2]]);
    }

    #[test]
    fn the_reach_widens_with_time() {
        assert_eq!(grouped(&[(1000, 9), (1275, 0), (1100, 0)]).len(), 0);
        assert_eq!(grouped(&[(1000, 10), (1275, 0), (1100, 0)]), [[0, 2, 1]]);
    }

    #[test]
    fn the_nearest_are_taken() {
        assert_eq!(grouped(&[(1000, 19), (1300, 1), (900, 0), (1010, 0)]), [[0, 3, 2]]);
    }

    #[test]
    fn after_the_wait_anyone_will_do_and_then_bots() {
        assert_eq!(grouped(&[(1000, 19), (3000, 0)]).len(), 0);
        assert_eq!(grouped(&[(1000, 20), (3000, 0)]), [[0, 1]]);
    }
}
