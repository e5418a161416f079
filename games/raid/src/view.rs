//! The view and the preview. A mark shows only its symbol until a mark with that symbol has gone off.

use std::collections::BTreeMap;

use turnpike_raid_types::{
    AttackKind, Boss, Class, Danger, Event, Forecast, Hero, Mark, Meaning, Preview, Symbol, View,
};

use crate::{
    board::{Moves, Spot},
    heroes, round,
    script::{self, Attack},
    state::State,
};

pub(crate) fn meaning(&symbol: &Symbol) -> Meaning {
    Meaning { symbol, meaning: script::meaning(symbol).into() }
}

pub(crate) fn view(state: &State) -> View {
    let State { script, board, .. } = state;
    let pending = || script.pending(board).filter(|_| !board.is_over());
    let mut casting: Vec<String> = Vec::new();
    for (_, attack) in pending().filter(|(_, attack)| attack.cast_in == board.round) {
        casting.extend((!casting.contains(&attack.name)).then(|| attack.name.clone()));
    }
    let is_last_round = board.round == script.last_round() && !board.is_over();
    casting.extend(is_last_round.then(|| "Ultimate".into()));

    let mut danger: BTreeMap<Spot, (u8, u8)> = BTreeMap::new();
    for (_, area) in pending().filter(|(_, attack)| attack.kind == AttackKind::Area) {
        for &tile in &area.tiles {
            let (areas, damage) = danger.entry(tile).or_default();
            (*areas, *damage) = (*areas + 1, *damage + area.damage);
        }
    }
    let danger =
        danger.into_iter().map(|(at, (areas, damage))| Danger { at: at.tile(), areas, damage });

    let hero = |&(class, seat): &(Class, _)| {
        let can_move = board.is_alive(class) && !board.is_over();
        let reach = heroes::reach(script.size, board, class).filter(|_| can_move).map(Spot::tile);
        let own = board[class];
        Hero { class, seat, at: own.at.tile(), hp: own.hp, rp: own.rp, reach: reach.collect() }
    };
    let boss =
        Boss { hp: board.boss_hp.into(), at: board.boss_at.tile(), casting, storm: board.storm };
    View {
        round: board.round.into(),
        attempt: state.attempt,
        boss,
        heroes: state.owners.iter().map(hero).collect(),
        danger: danger.collect(),
        marks: pending().filter_map(|(fuse, attack)| mark(state, attack, fuse)).collect(),
        meanings: state.known.iter().map(meaning).collect(),
    }
}

fn mark(state: &State, attack: &Attack, fuse: u32) -> Option<Mark> {
    let symbol = attack.symbol()?;
    Some(Mark {
        name: attack.name.clone(),
        symbol,
        on: attack.on.iter().copied().filter(|&hero| state.board.is_alive(hero)).collect(),
        tiles: attack.tiles.iter().map(|tile| tile.tile()).collect(),
        fuse,
        effect: state.known.contains(&symbol).then(|| attack.effect()),
    })
}

pub(crate) fn preview(state: &State, moves: Moves) -> Preview {
    let (before, mut script) = (state.board, state.script.clone());
    let unknown_symbol =
        |attack: &Attack| attack.symbol().filter(|symbol| !state.known.contains(symbol));
    let attacks = &mut script.rounds[usize::from(before.round) - 1];
    let live = attacks.iter().filter(|attack| attack.is_live(&before));
    let mut unknown: Vec<_> = live.filter_map(unknown_symbol).collect();
    // Sort by symbol, because the order in which they go off is part of the puzzle.
    unknown.sort_unstable();
    unknown.dedup();
    attacks.retain(|attack| unknown_symbol(attack).is_none());
    let mut events = Vec::new();
    let after = round::play(&script, before, moves, &mut events);

    let forecast = |class: Class| {
        let mut forecast = Forecast {
            class,
            at: before[class].at.tile(),
            damage: 0,
            with: Vec::new(),
            ends_at: after[class].at.tile(),
            hp: after[class].hp,
            rp: after[class].rp,
            rp_due: false,
            ability: None,
        };
        for event in &events {
            match event {
                Event::Moved { hero, to } if *hero == class => forecast.at = *to,
                Event::Ability { hero, ability, damage, with } if *hero == class => {
                    (forecast.ability, forecast.damage, forecast.with) =
                        (Some(*ability), *damage, with.clone());
                }
                _ => {}
            }
        }
        forecast.rp_due =
            after[class].rp > before[class].rp - forecast.ability.map_or(0, heroes::cost);
        forecast
    };
    let living =
        state.owners.iter().map(|(class, _)| *class).filter(|&class| before.is_alive(class));
    Preview { heroes: living.map(forecast).collect(), boss_hp: after.boss_hp.into(), unknown }
}
