//! Uses the solver for bots' orders and level authors' reports.

use std::{collections::BTreeMap, fmt};

use turnpike_engine::{Draft, Refusal, Seat};
use turnpike_raid_types::{Class, Level, Orders, Scene, Tile};

use crate::{
    board::{Board, CLASSES, Moves},
    levels, round,
    solver::{self, AUTHOR_EFFORT, Opening, SERVER_EFFORT},
    state::State,
};

/// The destinations of the living heroes who move.
fn changes(board: &Board, moves: &Moves) -> BTreeMap<Class, Tile> {
    let moving = board.living().filter(|&hero| moves[hero as usize] != board[hero].at);
    moving.map(|hero| (hero, moves[hero as usize].tile())).collect()
}

/// Humans and earlier bots have already chosen, so this bot plans for itself and the later bots.
pub(crate) fn bot(scene: &Scene, state: &State, seat: Seat, drafts: &[Draft<Orders>]) -> Orders {
    let still_to_move =
        |owner: &Seat| *owner == seat || (*owner > seat && scene.bots.contains(owner));
    let opening = Opening {
        moves: state.moves_with(seat, &Orders::default(), drafts),
        free: CLASSES.map(|hero| state.owner(hero).filter(still_to_move).map(|owner| owner.0)),
    };
    let plan = solver::search(&state.script, state.board, opening, SERVER_EFFORT);
    let mut moves = changes(&state.board, &plan.moves[0]);
    moves.retain(|hero, _| state.owner(*hero) == Some(seat));
    // A restart needs every player's vote, so a stand-in must not block it.
    let restart =
        !scene.bots.contains(&seat) && drafts.iter().any(|draft| draft.orders.asks_to_restart());
    Orders { moves, restart: restart.then_some(true) }
}

/// The best sequence of moves that a long search found. It prints as a report for the level's author.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    pub wins: bool,
    /// For each round, the heroes who move, and the boss's health afterwards.
    pub rounds: Vec<(BTreeMap<Class, Tile>, u32)>,
    /// A lower bound on the rounds that a win takes. `None` if the level cannot be won in time.
    pub fewest_conceivable: Option<u32>,
}

/// Checks a level, and searches it for its quickest win. It takes a few seconds.
///
/// ```
/// let level = turnpike_raid::shipped_level("tutorial")?;
/// assert!(turnpike_raid::solve(&level)?.wins);
/// # Ok::<(), turnpike_engine::Refusal>(())
/// ```
pub fn solve(level: &Level) -> Result<Solution, Refusal> {
    let script = levels::script(level)?;
    let mut board = script.start;
    let plan = solver::search(&script, board, Opening::unconstrained(&board), AUTHOR_EFFORT);
    let rounds = plan.moves.iter().map(|moves| {
        let changes = changes(&board, moves);
        board = round::play(&script, board, *moves, &mut ());
        (changes, board.boss_hp.into())
    });
    let fewest_conceivable = solver::fewest_rounds_bound(&script).map(u32::from);
    Ok(Solution { wins: plan.end.is_won(), rounds: rounds.collect(), fewest_conceivable })
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = self.rounds.len() as u32;
        let verdict = match (self.wins, self.fewest_conceivable) {
            (true, Some(fewest)) if fewest < found => &format!(
                "It can be won in round {found}. No sooner win was found, and none can come before round {fewest}."
            ),
            (true, _) => &format!("It can be won in round {found}, and no sooner."),
            (false, Some(_)) => "No win was found. The search is not exhaustive. Its best line:",
            (false, None) => {
                "It cannot be won: the heroes cannot deal that much damage in time. The best line found:"
            }
        };
        writeln!(f, "{verdict}")?;
        for (round, (moves, boss_hp)) in (1..).zip(&self.rounds) {
            let moves: Vec<_> =
                moves.iter().map(|(hero, to)| format!("{hero} to {to:?}")).collect();
            let moves = if moves.is_empty() { "nobody moves".into() } else { moves.join(", ") };
            writeln!(f, "{round:>3}  boss {boss_hp:>3}  {moves}")?;
        }
        Ok(())
    }
}
