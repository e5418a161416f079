//! A cheap autopilot. It keeps its car moving in traffic, so turns cost the server what real ones do.

use glam::DVec2;
use turnpike_road_types::Point;

use super::skimming_socket::Car;

/// In mm/s. `LOOK_AHEAD` is in mm.
const CRUISE: f64 = 16_000.0;
const LOOK_AHEAD: f64 = 24_000.0;
/// The steering on a map with no racing line, which makes a wide circle.
const CIRCLING: f64 = 0.1;

/// The wheel and the pedal.
pub(super) fn controls(line: &[Point], car: &Car) -> [f64; 2] {
    let vector = |[x, y]: Point| DVec2::new(x.into(), y.into());
    let (at, speed) = (vector([car.x, car.y]), f64::from(car.speed));
    let distance = |index: &usize| vector(line[*index]).distance_squared(at);
    let nearest = (0..line.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut ahead = (0..line.len()).map(|step| (nearest.unwrap_or(0) + step) % line.len());
    let steer =
        ahead.find(|index| distance(index) > LOOK_AHEAD * LOOK_AHEAD).map_or(CIRCLING, |index| {
            -DVec2::from_angle(f64::from(car.yaw) / 1e3).angle_to(vector(line[index]) - at)
        });
    // Rounded to hundredths, like a player's controls.
    let control = |value: f64| (value.clamp(-1.0, 1.0) * 100.0).round() / 100.0;
    [steer, (CRUISE - speed) / 5000.0].map(control)
}
