//! A validated level: the starting board, and every attack that the boss will make.

use serde::{Deserialize, Serialize};
use turnpike_raid_types::{AttackKind, Class, Symbol};

use crate::board::{Board, Size, Spot};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Script {
    pub(crate) size: Size,
    pub(crate) start: Board,
    /// For each round, the attacks that go off in it, in the order in which they do.
    pub(crate) rounds: Vec<Vec<Attack>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attack {
    pub(crate) name: String,
    pub(crate) kind: AttackKind,
    /// The first round in which players see the attack.
    pub(crate) cast_in: u8,
    /// Sorted, with no duplicates.
    pub(crate) tiles: Vec<Spot>,
    pub(crate) on: Vec<Class>,
    pub(crate) damage: u8,
    pub(crate) distance: i8,
}

impl Script {
    pub(crate) fn last_round(&self) -> u8 {
        self.rounds.len() as u8
    }

    pub(crate) fn going_off_in(&self, round: u8) -> &[Attack] {
        &self.rounds[usize::from(round) - 1]
    }

    /// The attacks that have been cast but have not gone off, each with the rounds until it does.
    pub(crate) fn pending(&self, board: &Board) -> impl Iterator<Item = (u32, &Attack)> {
        let ahead = (0..).zip(&self.rounds[usize::from(board.round) - 1..]);
        let all =
            ahead.flat_map(|(fuse, attacks)| attacks.iter().map(move |attack| (fuse, attack)));
        all.filter(|(_, attack)| attack.cast_in <= board.round && attack.is_live(board))
    }
}

impl Attack {
    /// An attack on heroes is cancelled when all of them fall, and a tether when either does.
    pub(crate) fn is_live(&self, board: &Board) -> bool {
        let mut bearers = self.on.iter().map(|&class| board.is_alive(class));
        match self.kind {
            AttackKind::Fire | AttackKind::Share => bearers.any(|alive| alive),
            _ => bearers.all(|alive| alive),
        }
    }

    /// An area attack has no symbol, because its tiles are shown as dangerous.
    pub(crate) fn symbol(&self) -> Option<Symbol> {
        match self.kind {
            AttackKind::Area => None,
            AttackKind::Fire => Some(Symbol::Triangle),
            AttackKind::Share => Some(Symbol::Diamond),
            AttackKind::Tower => Some(Symbol::Square),
            AttackKind::Knockback => Some(Symbol::Star),
            AttackKind::Tether => Some(Symbol::Ring),
            AttackKind::Leap => Some(Symbol::Cross),
        }
    }

    /// Describes the attack with its actual damage and distance.
    pub(crate) fn effect(&self) -> String {
        let Self { damage, distance, .. } = self;
        match self.kind {
            AttackKind::Fire => format!("{damage} to its bearer and all within 1"),
            AttackKind::Share => format!("{damage}, split among all within 1"),
            AttackKind::Tower => format!("{damage} to everyone for each left empty"),
            AttackKind::Knockback => {
                format!("pushes everyone {distance} away; the edge deals {damage}")
            }
            AttackKind::Tether => format!("{damage} to both unless {distance} apart"),
            _ => format!("the boss lands there: {damage} to all within 1"),
        }
    }
}

pub(crate) fn meaning(symbol: Symbol) -> &'static str {
    match symbol {
        Symbol::Triangle => "A fire explodes on its bearer and everyone within 1.",
        Symbol::Diamond => "The blow is split among all within 1 of its bearer, rounded down.",
        Symbol::Square => "A tower with no hero in it hurts everyone.",
        Symbol::Star => "Everyone is pushed away from it, before the areas strike.",
        Symbol::Ring => "A tether hurts both of its bearers unless they are far apart.",
        Symbol::Cross => "The boss leaps there, and hurts everyone within 1.",
        Symbol::Unknown => "",
    }
}
