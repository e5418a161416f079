//! The four classes: how far they move, which ability they use, and what RP they gain.

use turnpike_raid_types::{Ability, AbilityInfo, Class, ClassInfo};

use crate::board::{Board, HP_MAX, RP_MAX, Size, Spot};

pub(crate) const STORM_ROUNDS: u8 = 2;
const SPELL_RANGE: i8 = 3;

pub(crate) fn move_range(class: Class) -> i8 {
    match class {
        Class::Rogue => 3,
        Class::Paladin => 1,
        Class::Cleric | Class::Mage => 2,
    }
}

pub(crate) fn starting_rp(class: Class) -> u8 {
    if class == Class::Paladin { RP_MAX } else { 0 }
}

/// Where a hero could go, if no ally were in the way.
pub(crate) fn reach(size: Size, board: &Board, class: Class) -> impl Iterator<Item = Spot> + use<> {
    let boss = board.boss_at;
    size.around(board[class].at, move_range(class)).filter(move |&spot| spot != boss)
}

/// The first of the hero's abilities whose conditions are met.
pub(crate) fn ability(board: &Board, class: Class) -> Option<Ability> {
    let (distance, rp) = (board[class].at.distance(board.boss_at), board[class].rp);
    let (is_melee, is_in_range) = (distance == 1, distance <= SPELL_RANGE);
    Some(match class {
        Class::Rogue if is_melee && rp > 0 && flanker(board).is_some() => Ability::Flank,
        Class::Rogue if is_melee && rp > 0 => Ability::QuickDaggers,
        Class::Paladin if is_in_range && board.vengeance => Ability::VengefulSmite,
        Class::Paladin if is_melee && rp > 0 => Ability::HolyBlade,
        Class::Cleric if rp > 0 && heal_targets(board).next().is_some() => Ability::Heal,
        Class::Cleric if is_melee => Ability::Banish,
        Class::Cleric => Ability::SunRay,
        Class::Mage if is_in_range && rp == 3 => Ability::Obliteration,
        Class::Mage if is_in_range && rp == 2 => Ability::ArcaneRay,
        Class::Mage if is_in_range && rp == 1 => Ability::CallLightning,
        _ => return None,
    })
}

/// Whoever stands directly across the boss from the Rogue.
pub(crate) fn flanker(board: &Board) -> Option<Class> {
    board.hero_on(board.boss_at.away_from(board[Class::Rogue].at))
}

/// The heroes that Heal would affect.
pub(crate) fn heal_targets(board: &Board) -> impl Iterator<Item = Class> {
    board.living().filter(|&class| {
        board[class].hp < HP_MAX && board[class].at.distance(board[Class::Cleric].at) <= 1
    })
}

pub(crate) fn damage(ability: Ability) -> u16 {
    match ability {
        Ability::Heal => 0,
        Ability::Flank | Ability::Banish | Ability::ArcaneRay => 2,
        Ability::VengefulSmite | Ability::Obliteration => 3,
        _ => 1,
    }
}

pub(crate) fn cost(ability: Ability) -> u8 {
    matches!(ability, Ability::Flank | Ability::QuickDaggers | Ability::HolyBlade | Ability::Heal)
        .into()
}

/// The RP with which a hero starts the next round. `board` is the board at the end of this round.
pub(crate) fn next_rp(board: &Board, class: Class, moved: bool, used: Option<Ability>) -> u8 {
    let gain = match class {
        Class::Rogue => moved.into(),
        Class::Paladin if board.vengeance => RP_MAX,
        Class::Cleric => (used == Some(Ability::Banish)).into(),
        Class::Mage if moved => return 0,
        Class::Mage => 1,
        Class::Paladin => 0,
    };
    (board[class].rp + gain).min(RP_MAX)
}

/// Describes a class for clients, which do not know the rules.
pub(crate) fn describe(class: Class) -> ClassInfo {
    let (gains, abilities): (_, &[_]) = match class {
        Class::Rogue => (
            "+1 RP after moving",
            &[
                (Ability::Flank, "2, melee, ally opposite, 1 RP"),
                (Ability::QuickDaggers, "1, melee, 1 RP"),
            ],
        ),
        Class::Paladin => (
            "+3 RP after an ally is hurt",
            &[
                (Ability::VengefulSmite, "3, range 3, if an ally was just hurt"),
                (Ability::HolyBlade, "1, melee, 1 RP"),
            ],
        ),
        Class::Cleric => (
            "+1 RP after Banish",
            &[
                (Ability::Heal, "1 HP to the hurt within 1, 1 RP"),
                (Ability::Banish, "2, melee"),
                (Ability::SunRay, "1, any range"),
            ],
        ),
        Class::Mage => (
            "+1 RP if still, 0 after moving",
            &[
                (Ability::Obliteration, "3, range 3, at 3 RP"),
                (Ability::ArcaneRay, "2, range 3, at 2 RP"),
                (Ability::CallLightning, "1 and a storm, range 3, at 1 RP"),
            ],
        ),
    };
    let info = |&(ability, about): &(Ability, &str)| AbilityInfo { ability, about: about.into() };
    let abilities = abilities.iter().map(info).collect();
    ClassInfo { class, moves: move_range(class).into(), gains: gains.into(), abilities }
}
