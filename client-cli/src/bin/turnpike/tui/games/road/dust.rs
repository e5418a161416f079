//! Dust is computed only from the frames just before the playhead. It therefore follows game time:
//! it freezes between turns, and is correct after any seek.

use glam::Vec2;
use turnpike::protocol::TICKS;
use turnpike_road_types::{Scene, Surface, Vehicle};

use super::timeline::{Timeline, metres};

const LIFE_TICKS: usize = 48;
/// How far a particle drifts in its life, in metres.
const DRIFT: f32 = 2.2;
/// Faster than this, in m/s, even rolling wheels throw up dirt.
const DUSTY_FROM: f32 = 5.0;

pub(super) fn surface_under(scene: &Scene, at: Vec2) -> Surface {
    let distance = |index: &usize| metres(scene.line[*index]).distance_squared(at);
    let nearest = (0..scene.line.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map_or(scene.surface, |index| scene.surface_at(index))
}

/// The dust particles behind a vehicle, each with the surface that it came from.
pub(super) fn trail(scene: &Scene, timeline: &Timeline, vehicle: &Vehicle) -> Vec<(Vec2, Surface)> {
    let (now, size) = (timeline.tick(), metres(vehicle.size));
    let mut particles = Vec::new();
    for born in now.saturating_sub(LIFE_TICKS).max(timeline.first_tick()) + 1..=now {
        let pose_at = |tick| timeline.pose(vehicle.id, tick);
        let Some((before, pose)) = pose_at(born - 1).zip(pose_at(born)) else { continue };
        let surface = surface_under(scene, pose.at);
        let dusty =
            surface == Surface::Dirt && pose.at.distance(before.at) * TICKS as f32 > DUSTY_FROM;
        let share_that_rises = match (pose.skidding, dusty) {
            (true, _) => 1.0,
            (false, true) => 0.45,
            (false, false) => continue,
        };
        let age = (now - born) as f32 / LIFE_TICKS as f32;
        for (wheel, side) in [(0, -0.45), (1, 0.45)] {
            let chance = |purpose: usize| noise([vehicle.id.0.into(), born, wheel, purpose]);
            // The cloud thins as it spreads.
            if chance(0) < share_that_rises * (1.0 - age) {
                let wheel = pose.at + pose.heading.rotate(size * Vec2::new(-0.35, side));
                let drift = Vec2::new(chance(1), chance(2)) * 2.0 - 1.0;
                particles.push((wheel + drift * DRIFT * age, surface));
            }
        }
    }
    particles
}

/// A number from 0 to 1 that looks random, and is always the same for one key.
pub(super) fn noise(key: [usize; 4]) -> f32 {
    let mix = |hash: u32, part: &usize| {
        let stirred = (hash ^ *part as u32).wrapping_mul(0x9e37_79b1);
        stirred ^ stirred >> 15
    };
    (key.iter().chain(&[0]).fold(1, mix) % 1024) as f32 / 1024.0
}
