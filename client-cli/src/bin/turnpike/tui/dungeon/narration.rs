//! Events in words.

use std::time::Duration;

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use turnpike::protocol::Outcome;
use turnpike_dungeon_types::{CombatantId, Condition, Event, Jolt, Verb, View, Vote};

use crate::text::{self, goods, spelled, title};

pub(super) fn name(view: &View, id: CombatantId) -> &str {
    view.combatants.get(id.index()).map_or("?", |each| &each.name)
}

/// Adds to the log. What an action does goes on that action's line.
pub(super) fn tell(
    log: &mut Vec<(Duration, Line<'static>)>,
    at: Duration,
    event: &Event,
    view: &View,
) {
    let name = |id: &CombatantId| name(view, *id);
    let is_hero =
        |id: &CombatantId| view.combatants.get(id.index()).is_some_and(|each| each.seat.is_some());
    let (starts_a_line, words): (_, Span) = match event {
        Event::Acted { actor, verb, skill, .. } => {
            let deed = match verb {
                Verb::Attack => " attacks.".into(),
                Verb::Defend => " defends.".into(),
                Verb::Flee => " calls a retreat.".into(),
                _ => format!(": {}.", title(skill)),
            };
            (true, format!("{}{deed}", name(actor)).into())
        }
        Event::Hurt { target, damage, hp } => {
            let words =
                format!("{} -{damage}{}.", name(target), if *hp == 0 { ", falls" } else { "" });
            (false, if is_hero(target) { words.light_red() } else { words.light_yellow() })
        }
        Event::Healed { target, amount, .. } => {
            (false, format!("{} +{amount}.", name(target)).light_green())
        }
        Event::Affected { condition: Condition::Defending, .. } => return,
        Event::Affected { target, condition } => {
            (false, format!("{}: {}.", name(target), spelled(condition)).light_cyan())
        }
        Event::Jolted { target, jolt } => {
            let state = if *jolt == Jolt::Stun { "stunned" } else { "interrupted" };
            (false, format!("{} is {state}.", name(target)).light_cyan())
        }
        Event::Ran { escaped: true } => (false, "The party escapes.".bold()),
        Event::Ran { escaped: false } => (false, "The way is blocked.".into()),
        Event::Decided { vote: Vote::Explore } => (true, "The party goes on.".into()),
        Event::Decided { vote: Vote::Rest } => (true, "The party rests.".into()),
        Event::Decided { .. } => (true, "The party goes home.".into()),
        Event::Fight { monsters } => {
            let names: Vec<_> = monsters.iter().map(|each| each.name.as_str()).collect();
            (false, format!("A fight: {}!", names.join(", ")).bold())
        }
        Event::Won { loot, experience } => {
            (true, format!("Won: {experience} experience, {}.", goods(*loot)).light_green().bold())
        }
        Event::Treasure { loot } => {
            (false, format!("A chest holds {}.", goods(*loot)).light_green())
        }
        Event::Clue { text } => (true, format!("A clue. {text}").light_magenta()),
        Event::Resigned { seat } => {
            let own = view.combatants.iter().filter(|each| each.seat == Some(*seat));
            let names: Vec<_> = own.map(|each| each.name.as_str()).collect();
            (true, format!("{} left, as their player resigned.", names.join(", ")).into())
        }
        _ => return,
    };
    match log.last_mut().filter(|_| !starts_a_line) {
        Some((_, line)) => line.extend([" ".into(), words]),
        None => log.push((at, words.into())),
    }
}

pub(super) fn verdict(outcome: &Outcome, place: &str) -> String {
    match outcome.reason.as_str() {
        "victory" => "Victory!".into(),
        "cleared" => format!("The {place} is cleared!"),
        "left" => "The party has gone home. How far it came is kept.".into(),
        "fled" => "The party has fled.".into(),
        "defeat" => "The party has fallen.".into(),
        _ => text::ending(outcome).into(),
    }
}
