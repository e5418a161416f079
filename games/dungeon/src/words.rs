//! Descriptions, made from the data so that they stay true.

use turnpike_dungeon_types::{Condition, Jolt, Reach, Skill};
use turnpike_protocol::words::spelled;

use crate::{
    catalogue::{self, Ware},
    fighter::{self, OVERCLOCK_PRICE},
};

pub(crate) fn capitalised(name: &str) -> String {
    let name = spelled(name);
    name[..1].to_uppercase() + &name[1..]
}

pub(crate) fn about_skill(skill: &Skill) -> String {
    let size = match (skill.power, skill.amount) {
        (0, 0) => None,
        (0, amount) => Some(amount.to_string()),
        (power, 0) => Some(format!("{power}% of attack")),
        (power, amount) => Some(format!("{amount} + {power}% of attack")),
    };
    let hits = if skill.hits > 1 { format!(" {} times", skill.hits) } else { String::new() };
    let pierces = if skill.pierces { ", through armour" } else { "" };
    let effects = [
        size.map(|size| match skill.reach.is_hostile() {
            true => format!("hits{hits} for {size}{pierces}"),
            false => format!("heals {size}"),
        }),
        (skill.restores_mana > 0).then(|| format!("restores {} mana", skill.restores_mana)),
        skill.hides.then(|| "clears all aggro".into()),
        skill.jolt.map(|jolt| match jolt {
            Jolt::Stun => "stuns, which empties a meter".into(),
            Jolt::Interrupt => "interrupts, which halves a meter".into(),
        }),
        skill.condition.map(|condition| about_condition(condition, skill.turns)),
    ];
    let effects: Vec<_> = effects.into_iter().flatten().collect();
    let whom = match skill.reach {
        _ if effects.is_empty() => return "The whole party tries to escape.".into(),
        Reach::Enemy => "One enemy",
        Reach::Enemies => "All enemies",
        Reach::Ally => "One ally",
        Reach::Allies => "All allies",
        Reach::Actor => "Self",
    };
    format!("{whom}: {}.", effects.join(", and "))
}

fn about_condition(condition: Condition, turns: u32) -> String {
    let [dex, attack, damage] = fighter::percentages(condition);
    let changes = [("dex", dex), ("attack", attack), ("damage taken", damage)];
    let changes = changes.into_iter().filter(|&(_, percent)| percent != 100);
    let mut parts: Vec<_> =
        changes.map(|(what, percent)| format!("{what} {:+}%", percent as i32 - 100)).collect();
    match condition {
        Condition::Taunt => parts.push("draws every aimed blow".into()),
        Condition::Overclock => parts.push(format!("{OVERCLOCK_PRICE}% of health a turn")),
        _ => {}
    }
    match turns {
        1 => format!("{} until the next action", parts.join(" and ")),
        _ => format!("{} for {turns} actions", parts.join(" and ")),
    }
}

pub(crate) fn about_ware(ware: &Ware) -> String {
    if ware.slot.is_none() {
        return catalogue::skill(&ware.name).about.clone();
    }
    let changes = [
        ("attack", i64::from(ware.attack)),
        ("armour", ware.armour.into()),
        ("dex", ware.dex.into()),
        ("aggro a turn", ware.aggro.into()),
    ];
    let changes = changes.into_iter().filter(|&(_, change)| change != 0);
    changes.map(|(what, change)| format!("{change:+} {what}")).collect::<Vec<_>>().join(", ")
}
