//! Hints. A new search in each round would find a different plan each time, and so name a different
//! round for the win. So a hint keeps to an earlier plan for as long as that one still wins.

use std::collections::BTreeMap;

use turnpike_raid_types::{Class, Hint, Scene, Tile};

use crate::{
    board::{Board, CLASSES, Moves},
    heroes, round,
    script::Script,
    solver::{self, Opening, Plan, SERVER_EFFORT},
    state::State,
};

type Places = BTreeMap<Class, Tile>;

/// `earlier` holds the rest of the last hint's plan, as the client gives it back.
pub(crate) fn hint(scene: &Scene, state: &State, earlier: &[Places]) -> Hint {
    let State { script, board, .. } = state;
    // Bots give their orders after the players, so no player can take a tile that a bot's hero is on.
    let order = |hero| state.owner(hero).filter(|seat| scene.bots.contains(seat));
    let free = CLASSES.map(|hero| Some(order(hero).map_or(0, |bot| 1 + bot.0)));
    let opening = Opening { moves: board.standing_still(), free };
    // Bots make plans of their own.
    let kept = scene.bots.is_empty().then(|| {
        replay(script, *board, earlier).or_else(|| rest_of_the_first_plan(script, *board))
    });
    let plan =
        kept.flatten().unwrap_or_else(|| solver::search(script, *board, opening, SERVER_EFFORT));
    let mut now = *board;
    let mut rounds = plan.moves.iter().map(|moves| {
        let places = now.living().map(|hero| (hero, moves[hero as usize].tile())).collect();
        now = round::play(script, now, *moves, &mut ());
        places
    });
    let wins = plan.end.is_won();
    Hint {
        moves: rounds.next().unwrap_or_default(),
        wins_in_round: wins.then_some(plan.end.round.into()),
        later: rounds.filter(|_| wins).collect(),
    }
}

/// The plan that these moves make, if they are legal and win.
fn replay(script: &Script, mut board: Board, rounds: &[Places]) -> Option<Plan> {
    let mut played = Vec::new();
    for places in rounds {
        let moves = legal_moves(script, &board, places)?;
        played.push(moves);
        board = round::play(script, board, moves, &mut ());
        if board.is_over() {
            break;
        }
    }
    board.is_won().then_some(Plan { moves: played, end: board })
}

fn legal_moves(script: &Script, board: &Board, places: &Places) -> Option<Moves> {
    let mut moves = board.standing_still();
    for hero in board.living() {
        let tile = *places.get(&hero)?;
        let mut reach = heroes::reach(script.size, board, hero).chain([board[hero].at]);
        moves[hero as usize] = reach.find(|spot| spot.tile() == tile)?;
    }
    let is_clear =
        |hero| moves[hero as usize] == board[hero].at || board.in_the_way(&moves, hero).is_none();
    board.living().all(is_clear).then_some(moves)
}

/// For a player who has followed every hint since round 1, and whose client has kept no plan.
fn rest_of_the_first_plan(script: &Script, board: Board) -> Option<Plan> {
    let (start, played) = (script.start, usize::from(board.round - script.start.round));
    let mut plan = (played > 0)
        .then(|| solver::search(script, start, Opening::unconstrained(&start), SERVER_EFFORT))
        .filter(|plan| plan.end.is_won() && plan.moves.len() > played)?;
    let play = |board, moves| round::play(script, board, moves, &mut ());
    (plan.moves.drain(..played).fold(start, play) == board).then_some(plan)
}
