//! The gauge of a slide: the angle between where a car points and where it is going.

use glam::Vec2;
use ratatui::{style::Stylize, text::Span};
use turnpike_road_types::{SLIDE_FROM, SPIN_FROM, can_slide, words::degrees};

use super::panels;

/// How far to the right of its path a car's nose points, in milliradians.
pub(super) fn angle(heading: Vec2, velocity: Vec2) -> i32 {
    let slides = can_slide(heading.dot(velocity), heading.perp_dot(velocity));
    if slides { (heading.angle_to(velocity) * 1000.0) as i32 } else { 0 }
}

/// The bar shows the ghost's predicted slide if there is a ghost, or else the current one. On
/// asphalt the gauge is hidden until the car slides.
pub(super) fn gauge(now: i32, next: Option<i32>, is_loose: bool) -> Vec<Span<'static>> {
    let shown = next.unwrap_or(now);
    if !is_loose && now.saturating_abs().max(shown.saturating_abs()) < SLIDE_FROM {
        return Vec::new();
    }
    let bar = panels::gauge(shown as f32 / SPIN_FROM as f32, 5);
    let bar = match shown.saturating_abs() {
        SPIN_FROM.. => bar.red(),
        SLIDE_FROM.. => bar.green(),
        _ => bar.into(),
    };
    let next = next.map_or(String::new(), |next| format!("→{}°", degrees(next)));
    vec![" slide ".into(), bar, format!(" {}°{next} ", degrees(now)).into()]
}
