//! The wasteland, which all gangs share: each town's prices and pirates. They move with what players
//! do, and drift back.

pub(crate) mod atlas;
mod market;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_engine::SharedWorld;
use turnpike_road_types::{self as road, Highway, Price, Wasteland};

use self::atlas::{ATLAS, Town};
pub(crate) use self::market::Side;
use crate::Road;

/// The minutes in which a change to a price, and to the pirates' strength, fades to half.
const PRICE_HALF_LIFE: f32 = 30.0;
const PIRACY_HALF_LIFE: f32 = 120.0;
/// The most that the pirates' strength strays from the usual, as a share.
const PIRACY_SWING: f32 = 0.3;
/// The share of their strength that they lose for each point of combat rating beaten, and gain for
/// each car that they take.
const FOR_A_POINT_BEATEN: f32 = 0.0001;
const FOR_A_CAR_TAKEN: f32 = 0.04;
/// In percent, by a road's danger from 1 to 5.
const AMBUSH_CHANCES: [f32; 5] = [25.0, 35.0, 45.0, 55.0, 65.0];
const NEWS_KEPT: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredWasteland {
    /// The minute since 1970 up to which it has drifted.
    minute: u64,
    /// By town. One that is absent is as usual.
    regions: BTreeMap<String, Region>,
    /// Newest first.
    news: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Region {
    /// How much stronger than usual its pirates are, as a share.
    piracy: f32,
    /// Absent until the first chief has been beaten.
    chief: Option<String>,
    /// By good: the crates that gangs have bought here lately, less those that they have sold.
    demand: BTreeMap<String, f32>,
}

impl SharedWorld for Road {
    type World = StoredWasteland;
    type WorldView = Wasteland;

    fn new_world() -> StoredWasteland {
        StoredWasteland::default()
    }

    fn advance(world: &mut StoredWasteland, now_ms: u64) {
        let minutes = (now_ms / 60_000).saturating_sub(world.minute);
        let left = |half_life: f32| libm::exp2f(-(minutes as f32) / half_life);
        for region in world.regions.values_mut() {
            region.piracy *= left(PIRACY_HALF_LIFE);
            region.demand.values_mut().for_each(|demand| *demand *= left(PRICE_HALF_LIFE));
        }
        world.minute += minutes;
    }

    fn view_world(world: &StoredWasteland) -> Wasteland {
        let road = |between: &[String; 2]| {
            let worse = Town::worse_of(Town::named(&between[0]), Town::named(&between[1]));
            Highway {
                between: between.clone(),
                danger: worse.danger,
                ambush_chance: world.ambush_chance(worse),
            }
        };
        Wasteland {
            towns: ATLAS.towns.iter().map(|town| world.view_town(town)).collect(),
            roads: ATLAS.roads.iter().map(road).collect(),
            news: world.news.clone(),
        }
    }
}

impl StoredWasteland {
    fn view_town(&self, town: &Town) -> road::Town {
        let price = |good: &atlas::Good| Price {
            good: good.name.clone(),
            buy: town.makes.contains(&good.name).then(|| self.quote(town, good, Side::Buy, 1)),
            sell: self.quote(town, good, Side::Sell, 1),
        };
        road::Town {
            name: town.name.clone(),
            about: town.about.clone(),
            at: town.at,
            danger: town.danger,
            pirates: road::Band {
                name: town.band.name.clone(),
                about: town.band.about.clone(),
                chief: self.chief(town),
                piracy: self.piracy_percent(town),
            },
            prices: ATLAS.goods.iter().map(price).collect(),
            sells: town.sells.clone(),
            finds: town.finds.keys().cloned().collect(),
            tracks: town.tracks.clone(),
        }
    }

    fn region_mut(&mut self, town: &Town) -> &mut Region {
        self.regions.entry(town.name.clone()).or_default()
    }

    fn piracy(&self, town: &Town) -> f32 {
        self.regions.get(&town.name).map_or(0.0, |region| region.piracy)
    }

    pub(crate) fn piracy_percent(&self, town: &Town) -> u16 {
        (100.5 + 100.0 * self.piracy(town)) as u16
    }

    /// In percent, on a road that this town's pirates work.
    pub(crate) fn ambush_chance(&self, town: &Town) -> u8 {
        (AMBUSH_CHANCES[usize::from(town.danger - 1)] * (1.0 + self.piracy(town) / 2.0) + 0.5) as u8
    }

    pub(crate) fn chief(&self, town: &Town) -> String {
        let successor = self.regions.get(&town.name).and_then(|region| region.chief.as_ref());
        successor.unwrap_or(&town.band.chief).clone()
    }

    pub(crate) fn record_fights(&mut self, town: &Town, rating_beaten: u32, cars_lost: usize) {
        let change = FOR_A_CAR_TAKEN * cars_lost as f32 - FOR_A_POINT_BEATEN * rating_beaten as f32;
        let piracy = &mut self.region_mut(town).piracy;
        *piracy = (*piracy + change).clamp(-PIRACY_SWING, PIRACY_SWING);
    }

    /// `by` names the driver of the crew that has beaten the present chief.
    pub(crate) fn replace_chief(&mut self, town: &Town, successor: String, by: &str) {
        let (beaten, band, place) = (self.chief(town), &town.band.name, town.title());
        self.news.insert(
            0,
            format!("{by}'s crew beat {beaten} near {place}. {successor} leads the {band} now."),
        );
        self.news.truncate(NEWS_KEPT);
        self.region_mut(town).chief = Some(successor);
    }
}
