//! A tournament's table. A bot's score is its share of the points: 1 for a win, and half for a draw.

use serde::Serialize;

use super::duel::DuelResult;
use crate::text::printable;

/// The normal distribution's quantile for 95%.
const Z: f64 = 1.96;

#[derive(Serialize)]
pub(crate) struct Standings {
    standings: Vec<Standing>,
}

#[derive(Default, Serialize)]
struct Standing {
    bot: String,
    won: u32,
    drawn: u32,
    lost: u32,
    /// Counted among those lost.
    forfeited: u32,
    score: f64,
    /// The 95% interval of the score.
    interval: [f64; 2],
}

/// Wilson's interval, which stays within 0 and 1 and has a width even for a clean sweep.
fn interval(share: f64, matches: f64) -> [f64; 2] {
    let spread = Z * (share * (1.0 - share) / matches + (Z / (2.0 * matches)).powi(2)).sqrt();
    [-spread, spread].map(|side| {
        ((share + Z * Z / (2.0 * matches) + side) / (1.0 + Z * Z / matches)).clamp(0.0, 1.0)
    })
}

impl Standings {
    pub(super) fn new(commands: &[String]) -> Self {
        let standing = |(bot, number): (&String, u32)| Standing {
            bot: format!("{number}: {bot}"),
            ..Standing::default()
        };
        Self { standings: commands.iter().zip(1..).map(standing).collect() }
    }

    /// Returns the result in words.
    pub(super) fn add(&mut self, pair: [usize; 2], result: DuelResult) -> String {
        let mut sides = self.standings.get_disjoint_mut(pair).expect("no bot plays itself");
        let (winner, why) = match result {
            DuelResult::WonBy(side) => (side, None),
            DuelResult::Forfeited { by, why } => (1 - by, Some(why)),
            DuelResult::Drawn => {
                sides.iter_mut().for_each(|side| side.drawn += 1);
                return format!("{} drew with {}", sides[0].bot, sides[1].bot);
            }
        };
        sides.swap(0, winner);
        let [winner, loser] = sides;
        winner.won += 1;
        loser.lost += 1;
        loser.forfeited += u32::from(why.is_some());
        format!(
            "{} beat {}{}",
            winner.bot,
            loser.bot,
            why.map(|why| format!(", which {why}")).unwrap_or_default()
        )
    }

    pub(super) fn ranked(mut self) -> Self {
        for each in &mut self.standings {
            let matches = f64::from(each.won + each.drawn + each.lost);
            each.score = (f64::from(each.won) + f64::from(each.drawn) / 2.0) / matches;
            each.interval = interval(each.score, matches);
        }
        self.standings.sort_by(|one, other| other.score.total_cmp(&one.score));
        self
    }

    pub(crate) fn lines(&self) -> Vec<String> {
        let row = |Standing { bot, won, drawn, lost, forfeited, score, interval }: &Standing| {
            let [score, least, most] =
                [score, &interval[0], &interval[1]].map(|share| 100.0 * share);
            printable(&format!(
                "{score:>4.0}%  {least:>3.0}% to {most:>3.0}%  {won:>4}  {drawn:>5}  {lost:>4}  {forfeited:>8}  {bot}"
            ))
        };
        let heading = "SCORE  95% INTERVAL   WON  DRAWN  LOST  FORFEITS  BOT".to_owned();
        let overlap =
            self.standings.windows(2).any(|pair| pair[0].interval[0] <= pair[1].interval[1]);
        let advice = overlap.then(|| {
            "Where intervals overlap, the order may be chance. More --rounds narrow them.".into()
        });
        [heading].into_iter().chain(self.standings.iter().map(row)).chain(advice).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        let percent =
            |share, matches| interval(share, matches).map(|end| (1000.0 * end).round() / 10.0);
        assert_eq!(percent(0.5, 10.0), [23.7, 76.3]);
        assert_eq!(percent(1.0, 10.0), [72.2, 100.0]);
    }
}
