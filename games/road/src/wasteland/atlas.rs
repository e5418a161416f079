//! Loads the goods, towns and roads that are defined in `data/wasteland.toml`.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::Deserialize;
use turnpike_engine::{Refusal, one_of};
use turnpike_protocol::words::title;
use turnpike_road_types::BotLevel;

/// The cargo of a delivery. No market deals in it.
pub(crate) const PARCELS: &str = "parcels";
const PARCELS_KG: i32 = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Atlas {
    pub(crate) goods: Vec<Good>,
    pub(crate) roads: Vec<[String; 2]>,
    pub(crate) towns: Vec<Town>,
}

pub(crate) static ATLAS: LazyLock<Atlas> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/wasteland.toml"))
        .expect("the shipped atlas is well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Good {
    pub(crate) name: String,
    pub(crate) price: u32,
    pub(crate) mass: i32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Town {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) at: [u8; 2],
    pub(crate) danger: u8,
    pub(crate) makes: Vec<String>,
    pub(crate) wants: BTreeMap<String, u32>,
    pub(crate) sells: Vec<String>,
    pub(crate) finds: BTreeMap<String, u32>,
    pub(crate) tracks: Vec<String>,
    pub(crate) recruits: [[u8; 2]; 2],
    pub(crate) hill_height: f32,
    #[serde(default)]
    pub(crate) has_a_surgeon: bool,
    pub(crate) band: Band,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Band {
    pub(crate) name: String,
    pub(crate) about: String,
    /// The first. A chief who is beaten has a successor.
    pub(crate) chief: String,
    pub(crate) floor: u32,
    pub(crate) bounty: u32,
    pub(crate) level: BotLevel,
    pub(crate) gunnery: u8,
    pub(crate) range: [f32; 2],
    #[serde(default)]
    pub(crate) rams: bool,
    pub(crate) nerve: u32,
    pub(crate) cars: Vec<PirateCar>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PirateCar {
    pub(crate) chassis: String,
    pub(crate) guns: Vec<String>,
    pub(crate) engine: Option<String>,
    pub(crate) tyres: Option<String>,
}

impl Good {
    pub(crate) fn find(name: &str) -> Result<&'static Self, Refusal> {
        one_of("good", name, &ATLAS.goods, |good| &good.name)
    }
}

pub(crate) fn crate_kg(cargo: &str) -> i32 {
    ATLAS.goods.iter().find(|good| good.name == cargo).map_or(PARCELS_KG, |good| good.mass)
}

impl Town {
    pub(crate) fn find(field: &str, name: &str) -> Result<&'static Self, Refusal> {
        one_of(field, name, &ATLAS.towns, |town| &town.name)
    }

    /// Looks up a name that has already been validated. Panics if it is unknown.
    pub(crate) fn named(name: &str) -> &'static Self {
        Self::find("town", name).expect("no town is ever removed")
    }

    pub(crate) fn title(&self) -> String {
        title(&self.name)
    }

    pub(crate) fn has_for_sale(&self, thing: &str) -> bool {
        self.sells.iter().any(|each| each == thing)
    }

    pub(crate) fn neighbours(&self) -> Vec<&'static Self> {
        let other_end = |[one, other]: &'static [String; 2]| {
            (*one == self.name).then_some(other).or((*other == self.name).then_some(one))
        };
        ATLAS.roads.iter().filter_map(other_end).map(|name| Self::named(name)).collect()
    }

    /// The town whose pirates work the road between two.
    pub(crate) fn worse_of(one: &'static Self, other: &'static Self) -> &'static Self {
        if other.danger > one.danger { other } else { one }
    }

    /// Where a chassis or a part can be had, as the end of a sentence.
    pub(crate) fn source_of(thing: &str) -> String {
        let sellers = ATLAS.towns.iter().filter(|town| town.has_for_sale(thing));
        let sellers = Vec::from_iter(sellers.map(Self::title));
        match turnpike_road_types::words::listed(&sellers) {
            _ if sellers.len() == ATLAS.towns.len() => "is sold in every town".into(),
            Some(towns) => format!("is sold only in {towns}"),
            None => "is not sold anywhere, and can only be found".into(),
        }
    }
}
