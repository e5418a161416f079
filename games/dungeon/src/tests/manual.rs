//! Checks that the data files are consistent, and that the manual's tables match them.

use super::*;
use crate::{catalogue, words};

const MANUAL: &str = include_str!("../../../../docs/players/dungeon-tables.md");

/// `Skill` is a wire type that ignores unknown fields, so loading would not catch a misspelt one.
#[test]
fn every_field_of_a_skill_is_known_and_every_name_leads_somewhere() {
    let written: Value = toml::from_str(catalogue::DATA).unwrap();
    for (written, skill) in written["skills"].as_array().unwrap().iter().zip(&CATALOGUE.skills) {
        assert!(
            written.as_object().unwrap().iter().all(|(key, value)| json!(skill)[key] == *value)
        );
        assert_eq!(skill.condition.is_some(), skill.turns > 0, "{}", skill.name);
    }
    for class in &CATALOGUE.classes {
        assert!(
            class.abilities.iter().filter(|(name, _)| catalogue::skill(name).mana > 0).count() > 5
        );
    }
    let monsters = CATALOGUE.bestiary.monsters.iter();
    assert!(monsters.flat_map(|each| &each.abilities).all(|name| catalogue::skill(name).mana == 0));
}

fn rows() -> Vec<String> {
    let skill = |name: &str| {
        let skill = catalogue::skill(name);
        format!("`{name}` | {} | {}% | {} | {} |", skill.mana, skill.cost, skill.ticks, skill.about)
    };
    let mut rows = Vec::new();
    for class in &CATALOGUE.classes {
        let stats = [class.hp, class.strength, class.dex, class.mana];
        let stats = stats.map(|growth| format!("{} to {}", growth.at(1), growth.at(13)));
        rows.push(format!("| {} | {} |", class.name, stats.join(" | ")));
    }
    for class in &CATALOGUE.classes {
        rows.extend(
            class
                .abilities
                .iter()
                .map(|(name, level)| format!("| {} {level} | {}", class.name, skill(name))),
        );
    }
    for ware in &CATALOGUE.workshop.wares {
        let (price, about) = (ware.price(), words::about_ware(ware));
        rows.push(format!("| `{}` | {} | {} | {about} |", ware.name, price.gold, price.materials));
    }
    for each in &CATALOGUE.bestiary.monsters {
        let stats =
            [each.threat, each.hp, each.attack, each.armour, each.dex].map(|stat| stat.to_string());
        rows.push(format!(
            "| {} | {} | {} |",
            each.name,
            stats.join(" | "),
            each.abilities.join(", ")
        ));
    }
    for (index, place) in CATALOGUE.dungeons.iter().enumerate() {
        let (name, lair) = (&place.name, place.lair.join(", "));
        rows.push(format!(
            "| {index} | {name} | {} | {} | {} | {lair} |",
            place.rooms,
            place.danger,
            place.outgrown_at()
        ));
    }
    rows
}

#[test]
fn the_manual_has_every_row() {
    let missing: Vec<_> = rows().into_iter().filter(|row| !MANUAL.contains(row)).collect();
    assert!(missing.is_empty(), "docs/players/dungeon-tables.md lacks:\n{}", missing.join("\n"));
}
