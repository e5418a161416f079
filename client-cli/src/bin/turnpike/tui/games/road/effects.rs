//! Shots, smoke and flames. Like dust, they are computed from the frames and events just before the
//! playhead, so they freeze between turns. Only an explosion's [`Flash`] runs in real time.

use std::{f32::consts::TAU, time::Duration};

use glam::Vec2;
use ratatui::style::Color;
use turnpike_road_types::{Event, Hazard, HazardKind, Vehicle, VehicleId, VehicleStatus};

use super::{
    dust::noise,
    pen::Pen,
    timeline::{Timeline, metres},
};

const TRACER_TICKS: usize = 5;
const JET_TICKS: usize = 14;
const TRAIL_TICKS: usize = 8;
const SMOKE_TICKS: usize = 64;
const FLAME_TICKS: usize = 12;
const CLOUD_TICKS: usize = 96;
const FLASH: Duration = Duration::from_millis(450);
/// In metres over a particle's life. Smoke drifts one way, or it would hide the car that makes it.
const WIND: Vec2 = Vec2::new(4.0, 2.5);

pub(super) struct Flash {
    at: Vec2,
    radius: f32,
    age: Duration,
}

impl Flash {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let &Event::Explosion { x, y, radius, .. } = event else { return None };
        Some(Self { at: metres([x, y]), radius: radius as f32 / 1000.0, age: Duration::ZERO })
    }

    /// Advances the flash, and returns whether it is still visible.
    pub(super) fn age(&mut self, elapsed: Duration) -> bool {
        self.age += elapsed;
        self.age < FLASH
    }

    pub(super) fn draw(&self, pen: &mut Pen) {
        let spent = self.age.div_duration_f32(FLASH);
        let colour = [Color::White, Color::LightYellow, Color::LightRed][(spent * 2.99) as usize];
        for step in 0..12u8 {
            let ray = Vec2::from_angle(f32::from(step) * TAU / 12.0) * self.radius;
            pen.line(self.at + ray * spent * 0.8, self.at + ray * (0.5 + 0.7 * spent), colour);
        }
    }
}

fn spread(key: [usize; 3]) -> Vec2 {
    let chance = |purpose| noise([key[0], key[1], key[2], purpose]);
    Vec2::from_angle(TAU * chance(7)) * chance(8).sqrt()
}

/// Draws the last view's hazards, plus those dropped since and minus those that have exploded.
pub(super) fn hazards(pen: &mut Pen, timeline: &Timeline) {
    let mut hazards: Vec<&Hazard> = timeline.view().hazards.iter().collect();
    for (_, event) in timeline.events_since_the_view() {
        match event {
            Event::Dropped { hazard, .. } => hazards.push(hazard),
            Event::Explosion { hazard: Some(id), .. } => hazards.retain(|hazard| hazard.id != *id),
            _ => {}
        }
    }
    for hazard in hazards {
        let (at, radius) = (metres([hazard.x, hazard.y]), hazard.radius as f32 / 1000.0);
        match hazard.kind {
            HazardKind::Oil => (0..28).for_each(|particle| {
                pen.dot(at + spread([hazard.id as usize, particle, 0]) * radius, Color::Blue)
            }),
            _ => pen.label_at(at, "×".into(), Color::LightRed),
        }
    }
}

/// Draws smoke from damaged engines, wrecks, and the explosions of the last few seconds.
pub(super) fn smoke(pen: &mut Pen, timeline: &Timeline, vehicles: &[&Vehicle]) {
    for vehicle in vehicles {
        let smokes = |then: &Vehicle| {
            then.status == VehicleStatus::Wrecked
                || then.damage.as_ref().is_some_and(|damage| damage.smoking || damage.burning)
        };
        for (particle, age) in plume(timeline, vehicle.id, SMOKE_TICKS, smokes).step_by(2) {
            pen.dot(particle + WIND * age, Color::Gray);
        }
    }
    for (tick, event) in timeline.recent_events(CLOUD_TICKS) {
        let Some(Flash { at, radius, .. }) = Flash::of(event) else { continue };
        let age = (timeline.tick() - tick) as f32 / CLOUD_TICKS as f32;
        for particle in 0..(36.0 * (1.0 - age)) as usize {
            let offset = spread([tick, particle, 1]) * radius * (0.4 + 0.5 * age);
            pen.dot(at + offset + WIND * age, Color::Gray);
        }
    }
}

pub(super) fn flames(pen: &mut Pen, timeline: &Timeline, vehicles: &[&Vehicle]) {
    for vehicle in vehicles {
        let burns = |then: &Vehicle| then.damage.as_ref().is_some_and(|damage| damage.burning);
        for (particle, age) in plume(timeline, vehicle.id, FLAME_TICKS, burns) {
            let colour = if age < 0.4 { Color::LightYellow } else { Color::LightRed };
            pen.dot(particle + WIND * age * 0.4, colour);
        }
    }
}

/// A particle for each recent tick in which a vehicle emitted one, with its age from 0 to 1.
fn plume(
    timeline: &Timeline,
    id: VehicleId,
    life: usize,
    gives_off: impl Fn(&Vehicle) -> bool,
) -> impl Iterator<Item = (Vec2, f32)> {
    let now = timeline.tick();
    // Start on an even tick, so that `step_by(2)` keeps the same particles in every frame.
    let first = now.saturating_sub(life).max(timeline.first_tick()).next_multiple_of(2);
    (first..=now).filter_map(move |born| {
        timeline.view_at(born).vehicle(id).filter(|then| gives_off(then))?;
        let age = (now - born) as f32 / life as f32;
        let offset = spread([id.0.into(), born, life]) * (1.2 + 1.8 * age);
        Some((timeline.pose(id, born)?.at + offset, age))
    })
}

pub(super) fn shots(pen: &mut Pen, timeline: &Timeline) {
    let now = timeline.tick();
    for (tick, event) in timeline.recent_events(JET_TICKS) {
        let &Event::Shot { vehicle, ref weapon, target, hit, .. } = event else { continue };
        let Some((from, to)) = timeline.pose(vehicle, tick).zip(timeline.pose(target, tick)) else {
            continue;
        };
        let (from, way) = (from.at, to.at - from.at);
        let wide = way.normalize_or_zero().perp() * if tick % 2 == 0 { 3.5 } else { -3.5 };
        let way = if hit { way } else { way * 1.15 + wide };
        match weapon.as_str() {
            "rocket" => {}
            "flamethrower" => {
                let reach = ((now - tick + 1) as f32 / 4.0).min(1.0);
                for particle in 0..40 {
                    let along = reach * noise([tick, particle, 0, 0]);
                    let colour = if along < 0.5 { Color::LightYellow } else { Color::LightRed };
                    pen.dot(from + way * along + spread([tick, particle, 2]) * 2.0 * along, colour);
                }
            }
            _ if now - tick < TRACER_TICKS => {
                pen.line(from, from + way, if hit { Color::LightYellow } else { Color::DarkGray })
            }
            _ => {}
        }
    }
    for tick in now.saturating_sub(TRAIL_TICKS)..=now {
        for rocket in timeline.rockets_at(tick) {
            match tick == now {
                true => pen.label_at(rocket, "*".into(), Color::LightYellow),
                false => pen.dot(rocket, Color::Gray),
            }
        }
    }
}
