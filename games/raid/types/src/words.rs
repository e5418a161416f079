//! Events and endings in words.

use turnpike_protocol::{
    log::{Lazy, Sentence, Tone},
    words::title,
};

use crate::{Event, Scene, Symbol, View};

pub fn glyph(symbol: Symbol) -> char {
    match symbol {
        Symbol::Triangle => '▲',
        Symbol::Diamond => '◆',
        Symbol::Square => '■',
        Symbol::Star => '✶',
        Symbol::Ring => '○',
        Symbol::Cross => '✚',
        Symbol::Unknown => '?',
    }
}

pub fn narrate(event: &Event, _: &Lazy<View>, _: &Lazy<View>) -> Option<Sentence> {
    let bad = |text| Sentence::new(text).with_tone(Tone::Bad);
    Some(match event {
        Event::Blocked { hero } => Sentence::new(format!("The {hero}'s tile was taken.")),
        Event::Ability { hero, ability, damage: 0, .. } => {
            Sentence::new(format!("{hero}: {}", title(ability)))
        }
        Event::Ability { hero, ability, damage, .. } => {
            Sentence::new(format!("{hero}: {}, {damage}", title(ability)))
        }
        Event::Storm { damage } => Sentence::new(format!("The storm strikes, {damage}")),
        Event::Attack { name, symbol: Some(symbol), .. } => {
            bad(format!("{name} {}", glyph(*symbol)))
        }
        Event::Attack { name, .. } => bad(name.clone()),
        Event::Hurt { hero, hp: 0, .. } => bad(format!("The {hero} falls.")).as_highlight(),
        Event::Hurt { hero, damage, .. } => {
            bad(format!("The {hero} takes {damage}.")).as_highlight()
        }
        Event::Learned { symbol, meaning } => {
            let text = format!("Now you know {}: {meaning}", glyph(*symbol));
            Sentence::new(text).with_tone(Tone::Discovery).as_highlight()
        }
        Event::Ultimate => bad("The Ultimate!".into()).as_highlight(),
        Event::Restarted => Sentence::new("The level begins again.").as_highlight(),
        Event::Moved { .. } | Event::Pushed { .. } | Event::BossMoved { .. } | Event::Unknown => {
            return None;
        }
    })
}

pub fn ending(reason: &str, Scene { boss_name, .. }: &Scene, last: &View) -> Option<String> {
    match reason {
        "victory" => Some(format!("Victory! {boss_name} fell in round {}.", last.round)),
        "defeat" => Some(format!("Defeat. {boss_name} had {} health left.", last.boss.hp)),
        _ => None,
    }
}
