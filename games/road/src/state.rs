use std::collections::BTreeMap;

use rapier2d::math::Vector;
use serde::{Deserialize, Serialize};
use turnpike_engine::Seat;
use turnpike_protocol::road::{Controls, PropId, PropKind, VehicleId, VehicleStatus};

use crate::{car::Motion, laps::Progress, units::as_pair};

/// All that changes in a match. Ids are indices into its lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) turns_played: u32,
    /// `max_turns`, until the winner finishes.
    pub(crate) last_turn: u32,
    pub(crate) cars: Vec<Car>,
    pub(crate) props: Vec<Prop>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Car {
    pub(crate) seat: Seat,
    pub(crate) status: VehicleStatus,
    pub(crate) motion: Motion,
    pub(crate) controls: Controls,
    pub(crate) progress: Progress,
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

impl State {
    pub(crate) fn car(&self, id: VehicleId) -> Option<&Car> {
        self.cars.get(usize::from(id.0))
    }

    pub(crate) fn cars(&self) -> impl Iterator<Item = (VehicleId, &Car)> {
        (0..).map(VehicleId).zip(&self.cars)
    }

    pub(crate) fn props(&self) -> impl Iterator<Item = (PropId, &Prop)> {
        (0..).map(PropId).zip(&self.props)
    }

    /// The seats that still have vehicles to give orders to, and how many.
    pub(crate) fn driving_by_seat(&self) -> BTreeMap<Seat, u32> {
        let mut counts = BTreeMap::new();
        for car in self.cars.iter().filter(|car| car.is_driving()) {
            *counts.entry(car.seat).or_default() += 1;
        }
        counts
    }
}

impl Car {
    pub(crate) fn is_driving(&self) -> bool {
        self.status == VehicleStatus::Driving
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
