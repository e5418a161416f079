//! What a car's parts and cargo add up to: its weight, the room that they take, and its physics.

pub(crate) mod figures;
pub(crate) mod rating;
pub(crate) mod worth;

use turnpike_engine::Refusal;
use turnpike_road_types::{Face, Faces, Fitting, Rig, Tuning};

use crate::{
    catalogue::{Chassis, Class, Engine, Tyres, Weapon},
    wasteland::atlas,
};

/// So many points of armour take one unit of room.
const ARMOUR_FOR_A_ROOM: u32 = 40;
/// A point of armour weighs a kilogram for each so many square metres that the car covers.
const AREA_FOR_A_KG: f32 = 3.2;
/// Tyres lose this share of their grip under twice the stock weight.
const GRIP_LOST_TO_LOAD: f32 = 0.22;
pub(crate) const SPARE_MAGAZINES_MAX: u8 = 2;

/// What a car carries, and the most that it may.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    /// Both are beyond the stock car's weight.
    pub(crate) extra_kg: i32,
    pub(crate) extra_kg_max: i32,
    pub(crate) room_used: u32,
    pub(crate) room: u32,
}

impl Load {
    pub(crate) fn of(rig: &Rig) -> Self {
        let (chassis, engine, tyres) =
            (Chassis::named(&rig.chassis), Engine::of(rig), Tyres::of(rig));
        let (armour, stock_armour) = (total(full_armour(rig)), total(chassis.armour));
        let armour_kg =
            (armour as f32 - stock_armour as f32) * chassis.size.element_product() / AREA_FOR_A_KG;
        let stock_guns = chassis.mounts.iter().filter_map(|mount| mount.weapon.as_deref());
        let stock_guns_kg: i32 = stock_guns.map(|name| Weapon::named(name).mass).sum();
        let mut load = Self {
            extra_kg: engine.mass + tyres.mass + armour_kg as i32 - stock_guns_kg,
            extra_kg_max: chassis.payload + engine.payload,
            room_used: engine.room + tyres.room + armour.div_ceil(ARMOUR_FOR_A_ROOM),
            room: chassis.room,
        };
        for &Fitting { ref weapon, spare_magazines, .. } in &rig.guns {
            let weapon = Weapon::named(weapon);
            load.extra_kg += weapon.mass + weapon.mass / 2 * i32::from(spare_magazines);
            load.room_used += weapon.room + u32::from(spare_magazines);
        }
        for (good, &crates) in &rig.cargo {
            load.extra_kg += atlas::crate_kg(good) * i32::from(crates);
            load.room_used += u32::from(crates);
        }
        load
    }

    /// How many more crates of this weight would fit.
    pub(crate) fn crates_that_fit(self, crate_kg: i32) -> u8 {
        let by_weight = ((self.extra_kg_max - self.extra_kg) / crate_kg).max(0) as u32;
        by_weight.min(self.room.saturating_sub(self.room_used)).min(u8::MAX.into()) as u8
    }
}

/// Refuses a change that overloads a car. A captured one may be overloaded already, and can be made less so.
pub(crate) fn check_load(before: &Rig, after: &Rig) -> Result<(), Refusal> {
    let [was, is] = [before, after].map(Load::of);
    let kg_over = |load: Load| load.extra_kg - load.extra_kg_max;
    let why = if is.room_used > is.room.max(was.room_used) {
        format!("it would need {} of room, and has {}", is.room_used, is.room)
    } else if kg_over(is) > kg_over(was).max(0) {
        format!("it would be {} kg too heavy", kg_over(is))
    } else {
        return Ok(());
    };
    Err(Refusal::new(why))
}

/// Each side's armour when it is undamaged.
pub(crate) fn full_armour(rig: &Rig) -> Faces<u16> {
    rig.build.armour.unwrap_or_else(|| Chassis::named(&rig.chassis).armour)
}

pub(crate) fn armour_max(chassis: &Chassis, side: Face) -> u16 {
    2 * chassis.armour[side]
}

pub(crate) fn total(armour: Faces<u16>) -> u32 {
    Face::ALL.into_iter().map(|side| u32::from(armour[side])).sum()
}

/// `None` if the car drives as a stock one does.
pub(crate) fn tuning(rig: &Rig) -> Option<Tuning> {
    const STOCK: Tuning =
        Tuning { extra_kg: 0, power_percent: 100, grip_percent: 100, loose_grip_percent: 100 };
    let (extra_kg, tyres) = (Load::of(rig).extra_kg, Tyres::of(rig));
    let left = 1.0 - GRIP_LOST_TO_LOAD * extra_kg as f32 / Chassis::named(&rig.chassis).mass;
    let [grip_percent, loose_grip_percent] =
        [tyres.grip, tyres.loose_grip].map(|grip| (f32::from(grip) * left + 0.5) as u16);
    let tuning =
        Tuning { extra_kg, power_percent: Engine::of(rig).power, grip_percent, loose_grip_percent };
    (tuning != STOCK).then_some(tuning)
}

/// Whether a car is as one that can be borrowed, but for which basic guns it has.
pub(crate) fn is_standard(rig: &Rig) -> bool {
    let is_basic = |gun: &Fitting| Weapon::named(&gun.weapon).is_basic && gun.spare_magazines == 0;
    Chassis::named(&rig.chassis).class != Class::Special
        && rig.build == Default::default()
        && rig.guns.iter().all(is_basic)
}

pub(crate) fn repaired(rig: &Rig) -> Rig {
    let guns = rig.guns.iter().map(|gun| Fitting { broken: false, ..gun.clone() }).collect();
    let (armour, hull) = (full_armour(rig), Chassis::named(&rig.chassis).hull);
    Rig { armour, hull, engine: 100, flats: Vec::new(), guns, ..rig.clone() }
}

/// Its guns, and its engine and tyres unless they are standard.
pub(crate) fn parts(rig: &Rig) -> impl Iterator<Item = &String> {
    rig.guns.iter().map(|gun| &gun.weapon).chain(&rig.build.engine).chain(&rig.build.tyres)
}
