//! Loads the chassis, weapons, engines and tyres that are defined in `data/`.

use std::{collections::BTreeMap, sync::LazyLock};

use rapier2d::math::Vector;
use serde::Deserialize;
use turnpike_engine::{Refusal, one_of};
use turnpike_road_types::{Build, Faces, Fitting, GunId, Rig};

use crate::units::{as_pair, milli};

pub(crate) const DEFAULT_CHASSIS: &str = "sedan";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catalogue {
    pub(crate) chassis: Vec<Chassis>,
    #[serde(rename = "weapon")]
    pub(crate) weapons: Vec<Weapon>,
    #[serde(rename = "engine")]
    pub(crate) engines: Vec<Engine>,
    pub(crate) tyres: Vec<Tyres>,
}

pub(crate) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    let text = concat!(
        include_str!("../data/chassis.toml"),
        include_str!("../data/weapons.toml"),
        include_str!("../data/parts.toml")
    );
    toml::from_str(text).expect("the shipped catalogue is well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chassis {
    pub(crate) name: String,
    pub(crate) about: String,
    #[serde(default)]
    pub(crate) class: Class,
    /// The price without guns.
    pub(crate) price: u32,
    #[serde(default = "usual_upkeep")]
    pub(crate) upkeep: u32,
    pub(crate) seats: u8,
    pub(crate) room: u32,
    pub(crate) payload: i32,
    #[serde(with = "as_pair")]
    pub(crate) size: Vector,
    pub(crate) mass: f32,
    pub(crate) wheelbase: f32,
    pub(crate) power: f32,
    pub(crate) drive_force: f32,
    /// The front axle's share of the drive.
    pub(crate) front_drive: f32,
    pub(crate) brake_force: f32,
    pub(crate) drag: f32,
    pub(crate) grip: f32,
    pub(crate) rear_grip: f32,
    pub(crate) lock: f32,
    pub(crate) stability: f32,
    pub(crate) landing: f32,
    pub(crate) nose_drop: f32,
    pub(crate) righting_s: f32,
    pub(crate) profile: i32,
    pub(crate) hull: u16,
    pub(crate) armour: Faces<u16>,
    pub(crate) mounts: Vec<Mount>,
}

fn usual_upkeep() -> u32 {
    1
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Class {
    #[default]
    Stock,
    Junk,
    Special,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Engine {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) price: u32,
    pub(crate) power: u16,
    pub(crate) mass: i32,
    pub(crate) room: u32,
    pub(crate) payload: i32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tyres {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) price: u32,
    pub(crate) grip: u16,
    pub(crate) loose_grip: u16,
    pub(crate) mass: i32,
    pub(crate) room: u32,
    #[serde(default)]
    pub(crate) never_blow: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mount {
    pub(crate) name: String,
    pub(crate) facing: f32,
    pub(crate) arc: f32,
    pub(crate) weapon: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weapon {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) price: u32,
    #[serde(default)]
    pub(crate) is_basic: bool,
    pub(crate) mass: i32,
    pub(crate) room: u32,
    pub(crate) rating: u32,
    pub(crate) delivery: Delivery,
    pub(crate) damage: u16,
    pub(crate) stress: u8,
    pub(crate) range: f32,
    pub(crate) ammo: u16,
    pub(crate) reload: u8,
    pub(crate) accuracy: i32,
    pub(crate) falloff: f32,
    pub(crate) shake: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Delivery {
    Bullet,
    Rocket,
    Flame,
    Mine,
    Oil,
}

impl Chassis {
    pub(crate) fn find(field: &str, name: &str) -> Result<&'static Self, Refusal> {
        one_of(field, name, &CATALOGUE.chassis, |chassis| &chassis.name)
    }

    /// Those that bots drive.
    pub(crate) fn of_bots() -> Vec<&'static Self> {
        CATALOGUE.chassis.iter().filter(|chassis| chassis.class == Class::Stock).collect()
    }

    /// Those that can be borrowed for any match.
    pub(crate) fn lent() -> Vec<&'static Self> {
        CATALOGUE.chassis.iter().filter(|chassis| chassis.class != Class::Special).collect()
    }

    /// Looks up a name that has already been validated. Panics if it is unknown.
    pub(crate) fn named(name: &str) -> &'static Self {
        // Only a forged replay can name one that is unknown.
        Self::find("chassis", name).unwrap_or_else(|unknown| panic!("{unknown}"))
    }

    pub(crate) fn mounts(&self) -> impl Iterator<Item = (GunId, &Mount)> {
        (0..).map(GunId).zip(&self.mounts)
    }

    /// A new, undamaged car of this chassis with its default guns.
    pub(crate) fn stock(&self) -> Rig {
        let fitting = |(id, it): (_, &Mount)| Some(Fitting::new(id, it.weapon.as_ref()?));
        Rig {
            chassis: self.name.clone(),
            armour: self.armour,
            hull: self.hull,
            engine: 100,
            guns: self.mounts().filter_map(fitting).collect(),
            flats: Vec::new(),
            build: Build::default(),
            cargo: BTreeMap::new(),
            tuning: None,
        }
    }
}

impl Mount {
    pub(crate) fn facing_mrad(&self) -> i32 {
        milli(self.facing.to_radians()).min(3141)
    }

    pub(crate) fn arc_mrad(&self) -> i32 {
        milli(self.arc.to_radians())
    }

    /// A dropper has to leave its load behind the car.
    pub(crate) fn takes(&self, weapon: &Weapon) -> bool {
        !weapon.is_dropper() || self.facing == 180.0 && self.arc <= 180.0
    }
}

impl Weapon {
    pub(crate) fn find(field: &str, name: &str) -> Result<&'static Self, Refusal> {
        one_of(field, name, &CATALOGUE.weapons, |weapon| &weapon.name)
    }

    /// Looks up a name that has already been validated. Panics if it is unknown.
    pub(crate) fn named(name: &str) -> &'static Self {
        Self::find("weapon", name).expect("no weapon is ever removed")
    }

    pub(crate) fn is_dropper(&self) -> bool {
        matches!(self.delivery, Delivery::Mine | Delivery::Oil)
    }
}

impl Engine {
    pub(crate) fn of(rig: &Rig) -> &'static Self {
        let is_fitted = |engine: &&Self| rig.build.engine.as_ref() == Some(&engine.name);
        CATALOGUE.engines.iter().find(is_fitted).unwrap_or(&CATALOGUE.engines[0])
    }
}

impl Tyres {
    pub(crate) fn of(rig: &Rig) -> &'static Self {
        let is_fitted = |tyres: &&Self| rig.build.tyres.as_ref() == Some(&tyres.name);
        CATALOGUE.tyres.iter().find(is_fitted).unwrap_or(&CATALOGUE.tyres[0])
    }
}

/// The new price of a weapon, an engine or tyres. An unknown part is worth nothing.
pub(crate) fn part_price(name: &str) -> u32 {
    let weapons = CATALOGUE.weapons.iter().map(|it| (&it.name, it.price));
    let engines = CATALOGUE.engines.iter().map(|it| (&it.name, it.price));
    let tyres = CATALOGUE.tyres.iter().map(|it| (&it.name, it.price));
    weapons.chain(engines).chain(tyres).find(|(it, _)| *it == name).map_or(0, |(_, price)| price)
}
