//! The stored state of a match: cars, crews, props, hazards and rockets.

use std::collections::BTreeMap;

use rapier2d::math::Vector;
use serde::{Deserialize, Serialize};
use turnpike_engine::Seat;
use turnpike_road_types::{
    Controls, Entered, HazardKind, Person, PropId, PropKind, Rig, Specialism, VehicleId,
    VehicleStatus,
};

use crate::{
    car::Motion,
    catalogue::{Chassis, Weapon},
    laps::Progress,
    outline::Outline,
    people,
    scout::{Npc, Trip},
    slides::Slide,
    stance::Stance,
    units::as_pair,
};

/// All that changes in a match. The ids of vehicles and props are indices into its lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) turns_played: u32,
    /// The turn limit: `max_turns`, lowered when the winner finishes.
    pub(crate) last_turn: u32,
    /// The last turn with progress: a checkpoint passed, or a rival hit in an arena.
    pub(crate) last_stir: u32,
    pub(crate) cars: Vec<Car>,
    pub(crate) props: Vec<Prop>,
    /// Oldest first.
    pub(crate) hazards: Vec<Hazard>,
    pub(crate) rockets: Vec<Rocket>,
    /// The last id given to a hazard or a rocket.
    pub(crate) ordnance_made: u32,
    /// The rules version that the match began under, which selects the leaderboard for its laps.
    #[serde(default = "first_rules")]
    pub(crate) began_under: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trip: Option<Trip>,
}

/// Rules version 1 did not store `began_under`.
fn first_rules() -> u32 {
    1
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Car {
    pub(crate) seat: Seat,
    pub(crate) team: u16,
    pub(crate) status: VehicleStatus,
    pub(crate) motion: Motion,
    #[serde(default, skip_serializing_if = "Stance::is_unused")]
    pub(crate) stance: Stance,
    pub(crate) controls: Controls,
    pub(crate) progress: Progress,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slide: Option<Slide>,
    pub(crate) rig: Rig,
    /// One for each of the rig's guns.
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) crew: Vec<Rider>,
    /// The turns for which it will keep burning.
    pub(crate) burning: u8,
    pub(crate) points: u32,
    pub(crate) last_hurt_by: Option<VehicleId>,
    /// How many turns it has ended outside an arena, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) turns_outside: Option<u32>,
    /// The tick of the match at which it was beaten.
    pub(crate) beaten_at: Option<u32>,
    /// True until the car is first ordered to use the gas or the brake.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_parked: bool,
    /// Present if its seat is no player's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) npc: Option<Npc>,
    /// On a scout, the rules are driving it to the edge.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_fleeing: bool,
}

/// A gun's state during a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub(crate) target: Option<VehicleId>,
    pub(crate) ammo: u16,
    /// The turns until it has reloaded.
    pub(crate) reload: u8,
    /// Its shots in a row at this target.
    pub(crate) sustained: u8,
    /// The index in the crew of the one who has been told to fire it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) gunner: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rider {
    pub(crate) person: Person,
    pub(crate) stress: u8,
    /// With `shots_fired`, the experience that raises their skills after the match.
    pub(crate) turns_driven: u16,
    pub(crate) shots_fired: u16,
}

/// Props are round and have no rotation that anyone could see, so none is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prop {
    pub(crate) kind: PropKind,
    #[serde(with = "as_pair")]
    pub(crate) at: Vector,
    #[serde(with = "as_pair")]
    pub(crate) velocity: Vector,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hazard {
    pub(crate) id: u32,
    pub(crate) kind: HazardKind,
    #[serde(with = "as_pair")]
    pub(crate) at: Vector,
    pub(crate) weapon: String,
    pub(crate) by: VehicleId,
    /// In ticks since the match began.
    pub(crate) dropped_at: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rocket {
    pub(crate) id: u32,
    #[serde(with = "as_pair")]
    pub(crate) at: Vector,
    #[serde(with = "as_pair")]
    pub(crate) heading: Vector,
    pub(crate) weapon: String,
    pub(crate) by: VehicleId,
    /// The vehicle that it follows, if the shot was rolled as a hit.
    pub(crate) locked_on: Option<VehicleId>,
    /// It bursts when it has flown this much further.
    pub(crate) metres_left: f32,
    /// Absent on a level track.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) altitude: Option<Altitude>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Altitude {
    pub(crate) z: f32,
    /// The rise for each metre flown.
    pub(crate) gradient: f32,
}

impl State {
    pub(crate) fn car(&self, id: VehicleId) -> Option<&Car> {
        self.cars.get(usize::from(id.0))
    }

    pub(crate) fn cars(&self) -> impl Iterator<Item = (VehicleId, &Car)> + Clone {
        (0..).map(VehicleId).zip(&self.cars)
    }

    pub(crate) fn props(&self) -> impl Iterator<Item = (PropId, &Prop)> {
        (0..).map(PropId).zip(&self.props)
    }

    pub(crate) fn team_of(&self, seat: Seat) -> Option<u16> {
        self.cars.iter().find(|car| car.seat == seat).map(|car| car.team)
    }

    /// The seats that still have vehicles to give orders to, and how many.
    pub(crate) fn driving_by_seat(&self) -> BTreeMap<Seat, u32> {
        let mut counts = BTreeMap::new();
        for car in self.cars.iter().filter(|car| car.is_driving() && car.npc.is_none()) {
            *counts.entry(car.seat).or_default() += 1;
        }
        counts
    }

    pub(crate) fn slicks(&self) -> Vec<Vector> {
        let oil = self.hazards.iter().filter(|hazard| hazard.kind == HazardKind::Oil);
        oil.map(|slick| slick.at).collect()
    }
}

impl std::ops::Index<VehicleId> for State {
    type Output = Car;

    fn index(&self, id: VehicleId) -> &Car {
        &self.cars[usize::from(id.0)]
    }
}

impl std::ops::IndexMut<VehicleId> for State {
    fn index_mut(&mut self, id: VehicleId) -> &mut Car {
        &mut self.cars[usize::from(id.0)]
    }
}

impl Car {
    pub(crate) fn new(seat: Seat, team: u16, entered: Entered, motion: Motion) -> Self {
        let Entered { rig, crew, gunners, .. } = entered;
        let loaded = rig.guns.iter().enumerate().map(|(index, gun)| Trigger {
            target: None,
            ammo: Weapon::named(&gun.weapon).ammo * (1 + u16::from(gun.spare_magazines)),
            reload: 0,
            sustained: 0,
            gunner: gunners.get(index).copied().flatten(),
        });
        let rider = |person| {
            let (person, stress) = people::with_injuries(person);
            Rider { person, stress, turns_driven: 0, shots_fired: 0 }
        };
        Self {
            seat,
            team,
            status: VehicleStatus::Driving,
            motion,
            stance: Stance::default(),
            controls: Controls::default(),
            progress: Progress::default(),
            slide: None,
            triggers: loaded.collect(),
            rig,
            crew: crew.into_iter().map(rider).collect(),
            burning: 0,
            points: 0,
            last_hurt_by: None,
            turns_outside: None,
            beaten_at: None,
            is_parked: true,
            npc: None,
            is_fleeing: false,
        }
    }

    pub(crate) fn is_driving(&self) -> bool {
        self.status == VehicleStatus::Driving
    }

    pub(crate) fn has_driven(&self) -> bool {
        !self.is_parked
    }

    pub(crate) fn has_fought(&self) -> bool {
        self.points > 0 || self.crew.iter().any(|rider| rider.shots_fired > 0)
    }

    pub(crate) fn chassis(&self) -> &'static Chassis {
        Chassis::named(&self.rig.chassis)
    }

    pub(crate) fn outline(&self) -> Outline {
        Outline::of(&self.motion, self.chassis().size)
    }

    pub(crate) fn has_aboard(&self, specialism: Specialism) -> bool {
        self.crew.iter().any(|rider| rider.person.is_able() && rider.person.is(specialism))
    }

    pub(crate) fn is_driven_by(&self, specialism: Specialism) -> bool {
        self.driver().is_some_and(|driver| self.crew[driver].person.is(specialism))
    }

    /// The index of the driver, who is the first crew member still able to act.
    pub(crate) fn driver(&self) -> Option<usize> {
        self.crew.iter().position(|rider| rider.person.is_able())
    }
}

impl Hazard {
    pub(crate) const SLICK_RADIUS: f32 = 3.5;

    pub(crate) fn radius(&self) -> f32 {
        if self.kind == HazardKind::Oil { Self::SLICK_RADIUS } else { 1.0 }
    }
}

impl Prop {
    pub(crate) fn radius(&self) -> f32 {
        if self.kind == PropKind::Barrel { 0.45 } else { 0.4 }
    }

    pub(crate) fn mass(&self) -> f32 {
        if self.kind == PropKind::Barrel { 80.0 } else { 15.0 }
    }
}
