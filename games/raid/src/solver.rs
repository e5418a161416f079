//! A beam search for the quickest win. Four heroes have a quarter of a million ways to move, so each
//! board is expanded one hero at a time, and only the most promising boards go on to the next round.
//! It may therefore miss a line. What it finds always works, as it plays the real round.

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

/// How many boards a search expands, over all its rounds. Each costs at most some 1,300 rounds of
/// play, whatever the level.
pub(crate) const EFFORT_ON_A_SERVER: usize = 300;
pub(crate) const EFFORT_FOR_AN_AUTHOR: usize = 3000;
/// How many sets of moves are carried from one hero's choice to the next.
const DRAFTS_KEPT: usize = 6;
/// A second pass lets the first to choose answer the last.
const PASSES: usize = 2;
/// More than the heroes can move between them.
const STRIDES_MAX: i32 = 10;

/// The best that was found.
pub(crate) struct Line {
    pub(crate) moves: Vec<Moves>,
    pub(crate) end: Board,
}

/// What is settled already in the first round.
#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) moves: Moves,
    /// In the order of [`CLASSES`]. Those who are free move in order of their numbers, so none may
    /// take the tile of one whose number is higher.
    pub(crate) free: [Option<u16>; 4],
}

#[derive(Clone, Copy)]
struct Node {
    score: i32,
    board: Board,
    moves: Moves,
    /// An index into the round before.
    parent: usize,
}

impl Opening {
    pub(crate) fn open(board: &Board) -> Self {
        Self { moves: board.standing_still(), free: [Some(0); 4] }
    }

    fn allows(&self, board: &Board, hero: Class, to: Spot) -> bool {
        let later = |other: &Class| self.free[*other as usize] > self.free[hero as usize];
        !board.living().filter(later).any(|other| board[other].at == to)
    }
}

pub(crate) fn search(script: &Script, start: Board, opening: Opening, effort: usize) -> Line {
    let width = (effort / usize::from(script.last_round() + 1 - start.round)).max(1);
    let mut rounds = vec![vec![Node { score: 0, board: start, moves: opening.moves, parent: 0 }]];
    for depth in 0..=script.last_round() - start.round {
        let mut found = Vec::new();
        let parents = rounds[usize::from(depth)].iter().enumerate();
        for (parent, node) in parents.filter(|(_, node)| !node.board.is_over()) {
            let opening = if depth == 0 { opening } else { Opening::open(&node.board) };
            // With few boards to choose from, each has to offer more.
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
    Line { moves, end }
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
        // Of two moves that are as good, a person would make the shorter.
        let strides =
            board.living().map(|hero| i32::from(board[hero].at.distance(moves[hero as usize])));
        Node {
            score: STRIDES_MAX * promise(script, &after) - strides.sum::<i32>(),
            board: after,
            moves,
            parent,
        }
    };
    let mut all = vec![node(opening.moves)];
    let mut drafts = all.clone();
    // The Rogue can reach most, and so chooses last.
    let choosers: Vec<_> =
        board.living().filter(|&hero| opening.free[hero as usize].is_some()).collect();
    for &hero in choosers.iter().rev().cycle().take(PASSES * choosers.len()) {
        let mut tried = drafts.clone();
        for draft in &drafts {
            for to in heroes::reach(script.size, board, hero)
                .filter(|&to| to != draft.moves[hero as usize])
            {
                let mut moves = draft.moves;
                moves[hero as usize] = to;
                let stays = to == board[hero].at;
                if board.in_the_way(&moves, hero).is_none()
                    && (stays || opening.allows(board, hero, to))
                {
                    tried.push(node(moves));
                }
            }
        }
        all.extend(&tried[drafts.len()..]);
        drafts = best(tried, DRAFTS_KEPT);
    }
    most_promising(best(all, 4 * most), most)
}

fn rank(node: &Node) -> impl Ord + use<> {
    (Reverse(node.score), node.board, node.parent, node.moves)
}

/// In order, with no board twice.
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

/// The best, but few that are alike. The slow heroes' tiles decide what can be dodged later, and a
/// beam full of one line's variants would have no answer to it.
fn most_promising(nodes: Vec<Node>, most: usize) -> Vec<Node> {
    const ALIKE_MAX: u32 = 2;
    let (count, mut seen) = (nodes.len(), BTreeMap::new());
    let (mut varied, spare): (Vec<_>, Vec<_>) =
        best(nodes, count).into_iter().partition(|Node { board, .. }| {
            let likeness = (
                board[Class::Paladin].at,
                board[Class::Mage].at,
                board.boss_hp,
                board.heroes.map(|hero| hero.hp),
            );
            *seen.entry(likeness).and_modify(|alike| *alike += 1).or_insert(1) <= ALIKE_MAX
        });
    varied.extend(spare);
    varied.truncate(most);
    varied
}

/// In tenths of a point of damage.
fn promise(script: &Script, board: &Board) -> i32 {
    const WON: i32 = 1_000_000;
    const A_HEART: i32 = 7;
    const A_HEROS_ROUND: i32 = 16;
    let hearts: i32 = board.heroes.iter().map(|hero| i32::from(hero.hp)).sum();
    let dealt = -10 * i32::from(board.boss_hp);
    if board.is_over() {
        return if board.is_won() { WON + hearts } else { dealt - WON };
    }
    let rounds_left =
        i32::from(script.last_round() + 1 - board.round).min(i32::from(board.boss_hp) / 5 + 1);
    let mut score = dealt + A_HEART * hearts + 9 * i32::from(board.storm);
    for hero in board.living() {
        let (for_each_rp, likes_within) = match hero {
            Class::Rogue => (7, 4),
            Class::Paladin => (2, 1),
            Class::Cleric => (2, 3),
            _ => (13, 3),
        };
        let too_far = (board[hero].at.distance(board.boss_at) - likes_within).max(0);
        score += A_HEROS_ROUND * rounds_left
            - i32::from(hero == Class::Rogue && board[hero].at.distance(board.boss_at) > 1)
            + for_each_rp * i32::from(board[hero].rp)
            - 6 * i32::from(too_far);
    }
    score + if board.vengeance && board.is_alive(Class::Paladin) { 18 } else { 0 }
}

/// No line can win sooner: it is the round in which the boss would fall if every hero were always
/// wherever is best. `None` if that is after the last.
pub(crate) fn soonest_conceivable(script: &Script) -> Option<u8> {
    let start = &script.start;
    let mut dealt = 0;
    (1..=script.last_round()).find(|&round| {
        let could_avenge = round > 1 && !script.going_off_in(round - 1).is_empty();
        let most = |hero| match hero {
            Class::Rogue if round == 1 && start[hero].rp == 0 => 0,
            Class::Paladin => 1 + 2 * u16::from(could_avenge),
            Class::Mage => {
                let rp = (start[hero].rp + round - 1).min(RP_MAX);
                // A storm needs a round at 1 RP, which is worth 2 less than one at 3. So only the
                // first can add anything.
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
