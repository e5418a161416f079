//! A beam search for the quickest win. Four heroes have a quarter of a million ways to move, so each
//! board is expanded one hero at a time, and only the most promising boards go on to the next round.
//! It may therefore miss a win. Any plan that it finds works, because it runs the real rules.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use turnpike_raid_types::Class;

use crate::{
    board::{Board, CLASSES, Moves, RP_MAX, Spot},
    heroes, round,
    script::Script,
};

/// How many boards a search expands, over all its rounds. Expanding one simulates at most about
/// 1,300 rounds, whatever the level.
pub(crate) const SERVER_EFFORT: usize = 300;
pub(crate) const AUTHOR_EFFORT: usize = 3000;
/// How many sets of moves are carried from one hero's choice to the next.
const CANDIDATES_KEPT: usize = 6;
/// A second pass lets the first hero to choose react to the later heroes' moves.
const PASSES: usize = 2;
/// Exceeds the heroes' combined move range, so that distance moved only breaks ties.
const DISTANCE_MAX: i32 = 10;

/// The best sequence of moves that a search found, and the board that it ends on.
pub(crate) struct Plan {
    pub(crate) moves: Vec<Moves>,
    pub(crate) end: Board,
}

/// The constraints on the first round's moves.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) moves: Moves,
    /// The seat number of each hero that the search may move, in the order of [`CLASSES`]. Seats
    /// give orders in turn, so a hero may not take the current tile of a later seat's hero.
    pub(crate) free: [Option<u16>; 4],
}

#[derive(Clone, Copy)]
struct Node {
    score: i32,
    board: Board,
    moves: Moves,
    /// An index into the previous round's nodes.
    parent: usize,
}

impl Opening {
    pub(crate) fn unconstrained(board: &Board) -> Self {
        Self { moves: board.standing_still(), free: [Some(0); 4] }
    }

    fn allows(&self, board: &Board, hero: Class, to: Spot) -> bool {
        let later = |other: &Class| self.free[*other as usize] > self.free[hero as usize];
        !board.living().filter(later).any(|other| board[other].at == to)
    }
}

pub(crate) fn search(script: &Script, start: Board, opening: Opening, effort: usize) -> Plan {
    let width = (effort / usize::from(script.last_round() + 1 - start.round)).max(1);
    let mut rounds = vec![vec![Node { score: 0, board: start, moves: opening.moves, parent: 0 }]];
    for depth in 0..=script.last_round() - start.round {
        let mut found = Vec::new();
        let parents = rounds[usize::from(depth)].iter().enumerate();
        for (parent, node) in parents.filter(|(_, node)| !node.board.is_over()) {
            let opening = if depth == 0 { opening } else { Opening::unconstrained(&node.board) };
            // With few parent boards, take more successors from each.
            let offered = (4 * width / rounds[usize::from(depth)].len()).max(40);
            found.extend(successors(script, &node.board, opening, parent, offered));
        }
        let kept = most_promising(found, width);
        let is_over = kept[0].board.is_over();
        rounds.push(kept);
        if is_over {
            break;
        }
    }
    let (end, mut index) = (rounds[rounds.len() - 1][0].board, 0);
    let mut moves = Vec::new();
    for nodes in rounds[1..].iter().rev() {
        moves.insert(0, nodes[index].moves);
        index = nodes[index].parent;
    }
    Plan { moves, end }
}

fn successors(
    script: &Script,
    board: &Board,
    opening: Opening,
    parent: usize,
    most: usize,
) -> Vec<Node> {
    let node = |moves: Moves| {
        let after = round::play(script, *board, moves, &mut ());
        // Between equally good moves, prefer the shorter, as a person would.
        let distances =
            board.living().map(|hero| i32::from(board[hero].at.distance(moves[hero as usize])));
        let score = DISTANCE_MAX * evaluate(script, &after) - distances.sum::<i32>();
        Node { score, board: after, moves, parent }
    };
    let mut all = vec![node(opening.moves)];
    let mut candidates = all.clone();
    // The Rogue has the longest reach, and so chooses last.
    let choosers: Vec<_> =
        board.living().filter(|&hero| opening.free[hero as usize].is_some()).collect();
    for &hero in choosers.iter().rev().cycle().take(PASSES * choosers.len()) {
        let mut tried = candidates.clone();
        for candidate in &candidates {
            let reach = heroes::reach(script.size, board, hero);
            for to in reach.filter(|&to| to != candidate.moves[hero as usize]) {
                let mut moves = candidate.moves;
                moves[hero as usize] = to;
                let is_allowed = to == board[hero].at || opening.allows(board, hero, to);
                if is_allowed && board.in_the_way(&moves, hero).is_none() {
                    tried.push(node(moves));
                }
            }
        }
        all.extend(&tried[candidates.len()..]);
        candidates = best(tried, CANDIDATES_KEPT);
    }
    most_promising(best(all, 4 * most), most)
}

fn rank(node: &Node) -> impl Ord + use<> {
    (Reverse(node.score), node.board, node.parent, node.moves)
}

/// The top `most` nodes, best first, with no duplicate boards.
fn best(mut nodes: Vec<Node>, most: usize) -> Vec<Node> {
    let by_rank = |a: &Node, b: &Node| b.score.cmp(&a.score).then_with(|| rank(a).cmp(&rank(b)));
    if nodes.len() > 2 * most {
        nodes.select_nth_unstable_by(2 * most, by_rank);
        nodes.truncate(2 * most);
    }
    nodes.sort_unstable_by(by_rank);
    let mut seen = BTreeSet::new();
    nodes.retain(|node| seen.insert(node.board));
    nodes.truncate(most);
    nodes
}

/// The best nodes, but few that are alike. The slow heroes' tiles decide what can be dodged later,
/// so a beam full of variants of one plan could be wiped out by one attack.
fn most_promising(nodes: Vec<Node>, most: usize) -> Vec<Node> {
    const ALIKE_MAX: u32 = 2;
    let (count, mut seen) = (nodes.len(), BTreeMap::new());
    let (mut varied, spare): (Vec<_>, Vec<_>) =
        best(nodes, count).into_iter().partition(|Node { board, .. }| {
            let places = (board[Class::Paladin].at, board[Class::Mage].at);
            let likeness = (places, board.boss_hp, board.heroes.map(|hero| hero.hp));
            *seen.entry(likeness).and_modify(|alike| *alike += 1).or_insert(1) <= ALIKE_MAX
        });
    varied.extend(spare);
    varied.truncate(most);
    varied
}

/// Scores a board, in tenths of a point of damage.
fn evaluate(script: &Script, board: &Board) -> i32 {
    const WON: i32 = 1_000_000;
    const HP_WORTH: i32 = 7;
    const HERO_ROUND_WORTH: i32 = 16;
    let total_hp: i32 = board.heroes.iter().map(|hero| i32::from(hero.hp)).sum();
    let dealt = -10 * i32::from(board.boss_hp);
    if board.is_over() {
        return if board.is_won() { WON + total_hp } else { dealt - WON };
    }
    let rounds_left =
        i32::from(script.last_round() + 1 - board.round).min(i32::from(board.boss_hp) / 5 + 1);
    let mut score = dealt + HP_WORTH * total_hp + 9 * i32::from(board.storm);
    for hero in board.living() {
        let (for_each_rp, best_range) = match hero {
            Class::Rogue => (7, 4),
            Class::Paladin => (2, 1),
            Class::Cleric => (2, 3),
            Class::Mage => (13, 3),
        };
        let too_far = (board[hero].at.distance(board.boss_at) - best_range).max(0);
        score += HERO_ROUND_WORTH * rounds_left
            - i32::from(hero == Class::Rogue && board[hero].at.distance(board.boss_at) > 1)
            + for_each_rp * i32::from(board[hero].rp)
            - 6 * i32::from(too_far);
    }
    score + if board.vengeance && board.is_alive(Class::Paladin) { 18 } else { 0 }
}

/// A lower bound on the winning round: when the boss would fall if every hero were always on the
/// ideal tile. `None` if that is after the last round.
pub(crate) fn fewest_rounds_bound(script: &Script) -> Option<u8> {
    let start = &script.start;
    let mut dealt = 0;
    (1..=script.last_round()).find(|&round| {
        let could_avenge = round > 1 && !script.going_off_in(round - 1).is_empty();
        let most = |hero| match hero {
            Class::Rogue if round == 1 && start[hero].rp == 0 => 0,
            Class::Paladin => 1 + 2 * u16::from(could_avenge),
            Class::Mage => {
                let rp = (start[hero].rp + round - 1).min(RP_MAX);
                // A storm needs a round at 1 RP, which deals 2 less than a round at 3 RP. So only
                // the first storm can add damage.
                let has_storm =
                    start[hero].rp <= 1 && (2..=3).contains(&(start[hero].rp + round - 1));
                u16::from(rp) + u16::from(has_storm)
            }
            _ => 2,
        };
        dealt += CLASSES.into_iter().filter(|&hero| start.is_alive(hero)).map(most).sum::<u16>();
        dealt >= start.boss_hp
    })
}
