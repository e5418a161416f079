//! The skills, classes, wares, monsters and dungeons of `data/`.

use std::sync::LazyLock;

use serde::Deserialize;
use turnpike_dungeon_types::{Goods, Options, Skill, Slot};
use turnpike_engine::{Refusal, one_of, within};

use crate::words;

pub(crate) const DATA: &str = concat!(
    include_str!("../data/skills.toml"),
    include_str!("../data/town.toml"),
    include_str!("../data/dungeons.toml"),
);

pub(crate) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut catalogue: Catalogue = toml::from_str(DATA).expect("the shipped data is well formed");
    catalogue.skills.iter_mut().for_each(|skill| skill.about = words::about_skill(skill));
    catalogue
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub(crate) skills: Vec<Skill>,
    pub(crate) classes: Vec<Class>,
    pub(crate) workshop: Workshop,
    pub(crate) bestiary: Bestiary,
    pub(crate) dungeons: Vec<Place>,
}

#[derive(Deserialize)]
pub(crate) struct Workshop {
    pub(crate) wares: Vec<Ware>,
}

#[derive(Deserialize)]
pub(crate) struct Bestiary {
    /// The weakest first.
    pub(crate) monsters: Vec<Monster>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Class {
    pub(crate) name: String,
    pub(crate) hp: Growth,
    pub(crate) strength: Growth,
    pub(crate) dex: Growth,
    pub(crate) mana: Growth,
    pub(crate) abilities: Vec<(String, u32)>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Growth(u32, u32);

impl Growth {
    pub(crate) fn at(self, level: u32) -> u32 {
        self.0 + self.1 * (level - 1) / 10
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ware {
    pub(crate) name: String,
    pub(crate) slot: Option<Slot>,
    price: [u32; 2],
    #[serde(default)]
    pub(crate) attack: u32,
    #[serde(default)]
    pub(crate) armour: u32,
    #[serde(default)]
    pub(crate) dex: i32,
    /// The aggro that its wearer gains with each action.
    #[serde(default)]
    pub(crate) aggro: u32,
}

impl Ware {
    pub(crate) fn price(&self) -> Goods {
        Goods::new(self.price[0], self.price[1])
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Monster {
    pub(crate) name: String,
    pub(crate) threat: u32,
    pub(crate) hp: u32,
    pub(crate) attack: u32,
    pub(crate) armour: u32,
    pub(crate) dex: u32,
    #[serde(default)]
    pub(crate) abilities: Vec<String>,
    /// Defeating this monster wins the fight.
    #[serde(default)]
    pub(crate) leads: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) danger: u32,
    pub(crate) rooms: u32,
    pub(crate) level: u32,
    pub(crate) gear: Vec<String>,
    pub(crate) lair: Vec<String>,
    pub(crate) clues: Vec<String>,
}

impl Place {
    /// The index of the dungeon that the options select, or `None` for a skirmish.
    pub(crate) fn chosen(options: &Options) -> Result<Option<usize>, Refusal> {
        let last = CATALOGUE.dungeons.len() - 1;
        match (options.dungeon, &options.skirmish) {
            (None, Some(_)) => Ok(None),
            (Some(_), Some(_)) => Err(Refusal::at("dungeon", "a skirmish is not in a dungeon")),
            (dungeon, None) => within("dungeon", dungeon.unwrap_or(0) as usize, 0..=last).map(Some),
        }
    }

    /// The level at which heroes stop gaining experience here, which prevents grinding easy dungeons.
    pub(crate) fn outgrown_at(&self) -> u32 {
        self.level + 3
    }

    pub(crate) fn percent(&self, rooms: u32) -> u32 {
        rooms * 100 / self.rooms
    }
}

pub(crate) fn skill(name: &str) -> &'static Skill {
    CATALOGUE.skills.iter().find(|each| each.name == name).expect("only known skills are named")
}

pub(crate) fn class(name: &str) -> &'static Class {
    CATALOGUE.classes.iter().find(|each| each.name == name).expect("only known classes are named")
}

pub(crate) fn monster(name: &str) -> &'static Monster {
    let found = CATALOGUE.bestiary.monsters.iter().find(|each| each.name == name);
    found.expect("only known monsters are named")
}

pub(crate) fn ware(name: &str) -> Result<&'static Ware, Refusal> {
    one_of("item", name, &CATALOGUE.workshop.wares, |ware| &ware.name)
}
