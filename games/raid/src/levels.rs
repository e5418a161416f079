//! The shipped levels, and how any level is checked and becomes a [`Script`].

use std::ops::RangeInclusive;

use turnpike_engine::{Refusal, check_name, one_of, within};
use turnpike_raid_types::{self as raid, AttackKind, Level, LevelChoice, Options, Tile};

use crate::{
    board::{Board, HP_MAX, Hero, RP_MAX, Size, Spot},
    heroes,
    script::{Attack, Script},
};

/// In the recommended order of play. Stored homes refer to these names, so never remove one.
pub(crate) const SHIPPED: [(&str, &str); 7] = [
    ("tutorial", include_str!("../levels/tutorial.toml")),
    ("archmage", include_str!("../levels/archmage.toml")),
    ("ogre", include_str!("../levels/ogre.toml")),
    ("warden", include_str!("../levels/warden.toml")),
    ("tempest", include_str!("../levels/tempest.toml")),
    ("weaver", include_str!("../levels/weaver.toml")),
    ("stalker", include_str!("../levels/stalker.toml")),
];

/// Larger would not fit a terminal of 80 by 24.
const SIDE: RangeInclusive<i32> = 3..=12;
const ROUNDS: RangeInclusive<i32> = 1..=30;
const ROUNDS_DEFAULT: i32 = 10;
const BOSS_HP: RangeInclusive<i32> = 1..=1000;
const ATTACKS_MAX: usize = 200;
/// Bounds the cost of a round, and so the solver's running time.
const ATTACKS_IN_A_ROUND_MAX: usize = 12;
const DAMAGE: RangeInclusive<i32> = 0..=20;
const NAME_CHARS_MAX: usize = 32;
const ABOUT_CHARS_MAX: usize = 160;

type Checked<T> = Result<T, Refusal>;

pub(crate) fn shipped(name: &str) -> Result<Level, Refusal> {
    let (_, text) = one_of("level", name, &SHIPPED, |(name, _)| name)?;
    toml::from_str(text).map_err(|cause| Refusal::new(format!("level: {cause}")))
}

pub(crate) fn chosen(options: &Options) -> Result<Level, Refusal> {
    match &options.level {
        Some(LevelChoice::Own(level)) => Ok((**level).clone()),
        _ => shipped(options.level_name()),
    }
}

pub(crate) fn script(level: &Level) -> Result<Script, Refusal> {
    check(level).map_err(|refusal| refusal.inside("level."))
}

fn inside(list: &'static str, index: usize) -> impl Fn(Refusal) -> Refusal {
    move |refusal| refusal.inside(format!("{list}[{index}]."))
}

fn text(field: &str, text: &str, chars_max: usize) -> Checked<()> {
    check_name(text, chars_max).map_err(|why| Refusal::at(field, why))
}

fn on_board(field: &str, size: Size, tile: Tile) -> Checked<Spot> {
    let last = [size.0 - 1, size.1 - 1];
    let why = || format!("{tile:?} is off the board, which runs from [0, 0] to {last:?}");
    size.spot(tile).ok_or_else(|| Refusal::at(field, why()))
}

fn check(level: &Level) -> Checked<Script> {
    text("name", &level.name, NAME_CHARS_MAX)?;
    level.about.iter().try_for_each(|about| text("about", about, ABOUT_CHARS_MAX))?;
    text("boss.name", &level.boss.name, NAME_CHARS_MAX)?;
    let width = within("width", level.width, SIDE)? as i8;
    let size = Size(width, within("height", level.height, SIDE)? as i8);
    let rounds = within("rounds", level.rounds.unwrap_or(ROUNDS_DEFAULT), ROUNDS)?;
    let mut start = Board {
        round: 1,
        boss_at: on_board("boss.at", size, level.boss.at)?,
        boss_hp: within("boss.hp", level.boss.hp, BOSS_HP)? as u16,
        heroes: Default::default(),
        storm: 0,
        vengeance: false,
    };
    for (index, hero) in level.heroes.iter().enumerate() {
        add_hero(&mut start, size, hero).map_err(inside("heroes", index))?;
    }
    if level.heroes.is_empty() {
        return Err(Refusal::at("heroes", "there must be at least one"));
    }
    if level.attacks.len() > ATTACKS_MAX {
        let why = format!("there may be {ATTACKS_MAX} at most, not {}", level.attacks.len());
        return Err(Refusal::at("attacks", why));
    }
    let mut script = Script { size, start, rounds: vec![Vec::new(); rounds as usize] };
    for (index, attack) in level.attacks.iter().enumerate() {
        add_attack(&mut script, attack).map_err(inside("attacks", index))?;
    }
    script.rounds.iter_mut().for_each(|attacks| attacks.sort_by_key(|attack| attack.kind));
    Ok(script)
}

fn add_hero(board: &mut Board, size: Size, hero: &raid::HeroSetup) -> Checked<()> {
    let (class, at) = (hero.class, on_board("at", size, hero.at)?);
    if board.is_alive(class) {
        return Err(Refusal::at("class", format!("there is a {class} already")));
    }
    let hero_there = board.hero_on(at).map(|other| other.to_string());
    if let Some(other) = hero_there.or((at == board.boss_at).then(|| "boss".into())) {
        return Err(Refusal::at("at", format!("the {other} stands there")));
    }
    let hp = within("hp", hero.hp.unwrap_or(HP_MAX.into()), 1..=HP_MAX.into())? as u8;
    let rp = within("rp", hero.rp.unwrap_or(heroes::starting_rp(class).into()), 0..=RP_MAX.into())?
        as u8;
    board[class] = Hero { at, hp, rp };
    Ok(())
}

/// The fields that a kind takes besides `damage`, and its default damage and distance.
fn fields_and_defaults(kind: AttackKind) -> (&'static [&'static str], i32, i32) {
    match kind {
        AttackKind::Area => (&["tiles", "rows", "columns"], 1, 1),
        AttackKind::Tower => (&["tiles", "fuse"], 1, 1),
        AttackKind::Fire => (&["on", "fuse"], 2, 1),
        AttackKind::Share => (&["on", "fuse"], 4, 1),
        AttackKind::Tether => (&["on", "distance", "fuse"], 2, 4),
        AttackKind::Knockback => (&["at", "distance", "fuse"], 1, 2),
        AttackKind::Leap => (&["at", "fuse"], 2, 1),
    }
}

fn add_attack(script: &mut Script, attack: &raid::Attack) -> Checked<()> {
    let raid::Attack { tiles, rows, columns, on, at, distance, fuse, .. } = attack;
    let (takes, default_damage, default_distance) = fields_and_defaults(attack.kind);
    let given = [
        ("tiles", tiles.is_some()),
        ("rows", rows.is_some()),
        ("columns", columns.is_some()),
        ("on", on.is_some()),
        ("at", at.is_some()),
        ("distance", distance.is_some()),
        ("fuse", fuse.is_some()),
    ];
    let stray = given.iter().find(|(field, is_given)| *is_given && !takes.contains(field));
    if let Some((field, _)) = stray {
        let why = format!("this kind takes only {} and damage", takes.join(", "));
        return Err(Refusal::at(field, why));
    }
    text("name", &attack.name, NAME_CHARS_MAX)?;
    let round = within("round", attack.round, 1..=script.last_round().into())?;
    // An attack that would go off after the last round is harmless, so it is dropped.
    let goes_off = round + within("fuse", fuse.unwrap_or(0), 0..=*ROUNDS.end())?;
    let checked = Attack {
        name: attack.name.clone(),
        kind: attack.kind,
        cast_in: round as u8,
        tiles: spots(script.size, attack)?,
        on: bearers(&script.start, attack)?,
        damage: within("damage", attack.damage.unwrap_or(default_damage), DAMAGE)? as u8,
        distance: within("distance", distance.unwrap_or(default_distance), 1..=*SIDE.end())? as i8,
    };
    if checked.tiles.is_empty() && checked.on.is_empty() {
        return Err(Refusal::at(takes[0], "this kind needs it"));
    }
    let Some(others) = script.rounds.get_mut(goes_off as usize - 1) else { return Ok(()) };
    if others.len() == ATTACKS_IN_A_ROUND_MAX {
        let full = format!("{ATTACKS_IN_A_ROUND_MAX} attacks go off in round {goes_off} already");
        return Err(Refusal::at("round", format!("{full}, which is the most")));
    }
    others.push(checked);
    Ok(())
}

fn spots(size: Size, attack: &raid::Attack) -> Checked<Vec<Spot>> {
    let mut spots = Vec::from_iter(attack.at.map(|at| on_board("at", size, at)).transpose()?);
    for (index, &tile) in attack.tiles.iter().flatten().enumerate() {
        spots.push(on_board(&format!("tiles[{index}]"), size, tile)?);
    }
    for &row in attack.rows.iter().flatten() {
        let y = within("rows", row, 0..=(size.1 - 1).into())? as i8;
        spots.extend((0..size.0).map(|x| Spot(x, y)));
    }
    for &column in attack.columns.iter().flatten() {
        let x = within("columns", column, 0..=(size.0 - 1).into())? as i8;
        spots.extend((0..size.1).map(|y| Spot(x, y)));
    }
    spots.sort_unstable();
    spots.dedup();
    match attack.kind == AttackKind::Tower && spots.len() > 4 {
        true => Err(Refusal::at("tiles", "four heroes can fill 4 towers at most")),
        false => Ok(spots),
    }
}

fn bearers(start: &Board, attack: &raid::Attack) -> Checked<Vec<raid::Class>> {
    let on = attack.on.clone().unwrap_or_default();
    for (index, class) in on.iter().enumerate() {
        if !start.is_alive(*class) {
            return Err(Refusal::at("on", format!("the level has no {class}")));
        }
        if on[..index].contains(class) {
            return Err(Refusal::at("on", format!("the {class} is named twice")));
        }
    }
    match attack.kind == AttackKind::Tether && on.len() != 2 {
        true => Err(Refusal::at("on", format!("a tether joins 2 heroes, not {}", on.len()))),
        false => Ok(on),
    }
}
