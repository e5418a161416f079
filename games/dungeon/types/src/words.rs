//! Events and endings in words.

use turnpike_protocol::{
    log::{Lazy, Sentence, Tone},
    words::{spelled, title},
};

use crate::{
    Combatant, CombatantId, Condition, Event, Goods, Happening, Jolt, Phase, Scene, Verb, View,
    Vote,
};

pub fn goods(Goods { gold, materials }: Goods) -> String {
    format!("{gold} gold and {materials} material{}", if materials == 1 { "" } else { "s" })
}

fn names<'a>(combatants: impl Iterator<Item = &'a Combatant>) -> String {
    Vec::from_iter(combatants.map(|each| each.name.as_str())).join(", ")
}

/// An action's effects continue on the same line as the action.
pub fn narrate(
    Happening { event, .. }: &Happening,
    before: &Lazy<View>,
    after: &Lazy<View>,
) -> Option<Sentence> {
    // The monsters are missing from the view before a fight's first turn, and after its last.
    let view = before.get().filter(|view| view.phase == Phase::Battle).or_else(|| after.get());
    let all = view.map_or(&[][..], |view| &view.combatants);
    let name = |id: &CombatantId| all.get(id.index()).map_or("Someone", |each| &each.name);
    let is_hero = |id: &CombatantId| all.get(id.index()).is_some_and(|each| each.seat.is_some());
    let effect = |text| Sentence::new(text).continuing();
    Some(match event {
        Event::Acted { actor, verb, skill, .. } => Sentence::new(match verb {
            Verb::Attack => format!("{} attacks.", name(actor)),
            Verb::Defend => format!("{} defends.", name(actor)),
            Verb::Flee => format!("{} calls a retreat.", name(actor)),
            Verb::Ability | Verb::Item => format!("{}: {}.", name(actor), title(skill)),
        }),
        Event::Hurt { target, damage, hp } => {
            let text =
                format!("{} -{damage}{}.", name(target), if *hp == 0 { ", falls" } else { "" });
            effect(text).with_tone(if is_hero(target) { Tone::Bad } else { Tone::Good })
        }
        Event::Healed { target, amount, .. } => {
            let tone = if is_hero(target) { Tone::Good } else { Tone::Bad };
            effect(format!("{} +{amount}.", name(target))).with_tone(tone)
        }
        Event::Affected { condition: Condition::Defending, .. } => return None,
        Event::Affected { target, condition } => {
            effect(format!("{}: {}.", name(target), spelled(condition)))
        }
        Event::Jolted { target, jolt: Jolt::Stun } => {
            effect(format!("{} is stunned.", name(target)))
        }
        Event::Jolted { target, .. } => effect(format!("{} is interrupted.", name(target))),
        Event::Ran { escaped: true } => effect("The party escapes.".into()),
        Event::Ran { escaped: false } => effect("The way is blocked.".into()),
        Event::TimedOut => Sentence::new("Nobody voted in time.").as_highlight(),
        Event::Decided { vote: Vote::Explore } => Sentence::new("The party goes on."),
        Event::Decided { vote: Vote::Rest } => Sentence::new("The party rests."),
        Event::Decided { .. } => Sentence::new("The party goes home."),
        Event::Fight { monsters } => {
            effect(format!("A fight: {}!", names(monsters.iter()))).as_highlight()
        }
        Event::Won { loot, experience } => {
            let text = format!("Won: {experience} experience, {}.", goods(*loot));
            Sentence::new(text).with_tone(Tone::Good).as_highlight()
        }
        Event::Treasure { loot } => {
            effect(format!("A chest holds {}.", goods(*loot))).with_tone(Tone::Good).as_highlight()
        }
        Event::Clue { text } => {
            Sentence::new(format!("A clue. {text}")).with_tone(Tone::Discovery).as_highlight()
        }
        Event::Resigned { seat } => {
            let own = names(all.iter().filter(|each| each.seat == Some(*seat)));
            Sentence::new(format!("{own} left, as their player resigned.")).as_highlight()
        }
        _ => return None,
    })
}

pub fn ending(reason: &str, scene: &Scene) -> Option<String> {
    Some(match reason {
        "victory" => "Victory!".into(),
        "cleared" => format!("The {} is cleared!", scene.name),
        "left" => "The party has gone home. How far it came is kept.".into(),
        "fled" => "The party has fled.".into(),
        "defeat" => "The party has fallen.".into(),
        _ => return None,
    })
}
