//! What the solver tells a bot, a player and a level's author.

use std::{collections::BTreeMap, fmt};

use turnpike_engine::{Draft, Refusal, Seat};
use turnpike_raid_types::{Class, Hint, Level, Orders, Scene, Tile};

use crate::{
    board::{Board, CLASSES, Moves},
    levels, round,
    solver::{self, EFFORT_FOR_AN_AUTHOR, EFFORT_ON_A_SERVER, Opening},
    state::State,
};

/// Of the living heroes who do not stand still.
fn changes(board: &Board, moves: &Moves) -> BTreeMap<Class, Tile> {
    let moving = board.living().filter(|&hero| moves[hero as usize] != board[hero].at);
    moving.map(|hero| (hero, moves[hero as usize].tile())).collect()
}

/// The humans have chosen, and so have the bots in earlier seats. It plans for itself and the rest.
pub(crate) fn bot(scene: &Scene, state: &State, seat: Seat, drafts: &[Draft<Orders>]) -> Orders {
    let still_to_move =
        |owner: &Seat| *owner == seat || (*owner > seat && scene.bots.contains(owner));
    let opening = Opening {
        moves: state.moves_with(seat, &Orders::default(), drafts),
        free: CLASSES.map(|hero| state.owner(hero).filter(still_to_move).map(|owner| owner.0)),
    };
    let line = solver::search(&state.script, state.board, opening, EFFORT_ON_A_SERVER);
    let mut moves = changes(&state.board, &line.moves[0]);
    moves.retain(|hero, _| state.owner(*hero) == Some(seat));
    // A restart needs every player's word, and a stand-in must not withhold it.
    let restart = !scene.bots.contains(&seat) && drafts.iter().any(|draft| draft.orders.restart);
    Orders { moves, restart }
}

pub(crate) fn hint(State { script, board, .. }: &State) -> Hint {
    let line = solver::search(script, *board, Opening::open(board), EFFORT_ON_A_SERVER);
    let moves = board.living().map(|hero| (hero, line.moves[0][hero as usize].tile())).collect();
    Hint { moves, wins_in_round: line.end.is_won().then_some(line.end.round.into()) }
}

/// The best line that a long search found. It prints as a report for the level's author.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    pub wins: bool,
    /// For each round, the heroes who move, and the boss's health afterwards.
    pub rounds: Vec<(BTreeMap<Class, Tile>, u32)>,
    /// No line could win in fewer rounds, wherever the heroes stood. Absent if none could at all.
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
    let line = solver::search(&script, board, Opening::open(&board), EFFORT_FOR_AN_AUTHOR);
    let rounds = line.moves.iter().map(|moves| {
        let changes = changes(&board, moves);
        board = round::play(&script, board, *moves, &mut ());
        (changes, board.boss_hp.into())
    });
    let fewest_conceivable = solver::soonest_conceivable(&script).map(u32::from);
    Ok(Solution { wins: line.end.is_won(), rounds: rounds.collect(), fewest_conceivable })
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = self.rounds.len() as u32;
        match (self.wins, self.fewest_conceivable) {
            (true, Some(fewest)) if fewest < found => {
                writeln!(
                    f,
                    "It can be won in round {found}. No sooner win was found, and none can come before round {fewest}."
                )?;
            }
            (true, _) => writeln!(f, "It can be won in round {found}, and no sooner.")?,
            (false, Some(_)) => {
                writeln!(f, "No win was found. The search is not exhaustive. Its best line:")?
            }
            (false, None) => writeln!(
                f,
                "It cannot be won: the heroes cannot deal that much damage in time. The best line found:"
            )?,
        }
        for (round, (moves, boss_hp)) in (1..).zip(&self.rounds) {
            let moves: Vec<_> =
                moves.iter().map(|(hero, to)| format!("{hero} to {to:?}")).collect();
            let moves = if moves.is_empty() { "nobody moves".into() } else { moves.join(", ") };
            writeln!(f, "{round:>3}  boss {boss_hp:>3}  {moves}")?;
        }
        Ok(())
    }
}
