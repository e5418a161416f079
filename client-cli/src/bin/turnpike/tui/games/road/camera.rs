//! The viewer's own camera. Nothing about it reaches the server.

use crossterm::event::KeyCode;
use glam::Vec2;
use ratatui::layout::Rect;
use turnpike_road_types::{Scene, VehicleId, VehicleStatus};

use super::timeline::{Timeline, metres};

/// The view's height in metres at a standstill, and what each m/s adds.
const SPAN_AT_REST: f32 = 36.0;
const SPAN_FOR_SPEED: f32 = 1.7;
/// The reference height. A taller window both shows more ground and draws it larger.
const USUAL_HEIGHT_DOTS: f32 = 76.0;
const ZOOM_STEP: f32 = 1.25;
/// `PAN_STEP` and `LOOK_AHEAD` are fractions of the view's height.
const PAN_STEP: f32 = 0.15;
const LOOK_AHEAD: f32 = 0.3;

pub(super) struct Camera {
    pub(super) subject: VehicleId,
    overview: bool,
    heading_up: bool,
    zoom: f32,
    /// The offset from the followed vehicle, in heights of the unzoomed view.
    pan: Vec2,
}

/// Maps metres on the ground to braille dots, from the bottom left.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    pub(super) centre: Vec2,
    pub(super) up: Vec2,
    pub(super) dots_per_metre: f32,
    pub(super) size: Vec2,
}

impl Viewport {
    pub(super) fn project(&self, at: Vec2) -> Vec2 {
        let offset = (at - self.centre) * self.dots_per_metre;
        Vec2::new(-self.up.perp_dot(offset), self.up.dot(offset)) + self.size / 2.0
    }

    /// The position that a dot shows.
    pub(super) fn unproject(&self, dot: Vec2) -> Vec2 {
        let offset = (dot - self.size / 2.0) / self.dots_per_metre;
        self.centre + self.up * offset.y - self.up.perp() * offset.x
    }

    /// No point further than this from the centre can be seen.
    pub(super) fn reach(&self) -> f32 {
        self.size.length() / 2.0 / self.dots_per_metre
    }

    /// The whole track, or every vehicle on open ground, with north up.
    pub(super) fn overview(scene: &Scene, timeline: &Timeline, area: Rect) -> Self {
        let points: Vec<Vec2> = if scene.line.is_empty() && scene.walls.len() < 2 {
            let cars = timeline.view().vehicles.iter();
            let poses = cars.filter_map(|car| timeline.pose(car.id, timeline.tick()));
            poses.flat_map(|pose| [pose.at - 30.0, pose.at + 30.0]).collect()
        } else {
            scene.walls.iter().flatten().copied().map(metres).collect()
        };
        let low = points.iter().copied().reduce(Vec2::min).unwrap_or(Vec2::ZERO);
        let high = points.iter().copied().reduce(Vec2::max).unwrap_or(Vec2::ONE);
        let size = dots(area);
        let dots_per_metre = ((size - 2.0) / (high - low).max(Vec2::ONE)).min_element();
        Self { centre: (low + high) / 2.0, up: Vec2::Y, dots_per_metre, size }
    }
}

/// An area's size in braille dots, from the first to the last. A cell is 2 dots by 4.
fn dots(area: Rect) -> Vec2 {
    Vec2::new(f32::from(area.width) * 2.0, f32::from(area.height) * 4.0) - 1.0
}

impl Camera {
    /// A driver's view has the heading up, so that left is left.
    pub(super) fn new(subject: VehicleId, heading_up: bool, overview: bool) -> Self {
        Self { subject, overview, heading_up, zoom: 1.0, pan: Vec2::ZERO }
    }

    /// Returns false if the key is not a camera key.
    pub(super) fn press(&mut self, key: KeyCode, vehicles: usize) -> bool {
        let step = PAN_STEP / self.zoom;
        match key {
            KeyCode::Char('+' | '=') => self.zoom = (self.zoom * ZOOM_STEP).min(8.0),
            KeyCode::Char('-' | '_') => self.zoom = (self.zoom / ZOOM_STEP).max(0.1),
            KeyCode::Char('w') => self.pan.y += step,
            KeyCode::Char('a') => self.pan.x -= step,
            KeyCode::Char('s') => self.pan.y -= step,
            KeyCode::Char('d') => self.pan.x += step,
            KeyCode::Char('h') => {
                (self.heading_up, self.overview) = (self.overview || !self.heading_up, false)
            }
            KeyCode::Char('o') => *self = Self::new(self.subject, self.heading_up, !self.overview),
            KeyCode::Char('f') if self.overview || self.pan != Vec2::ZERO => {
                self.follow(self.subject)
            }
            KeyCode::Char('f') => {
                self.follow(VehicleId(self.subject.0.wrapping_add(1) % vehicles.max(1) as u16))
            }
            _ => return false,
        }
        true
    }

    pub(super) fn follow(&mut self, subject: VehicleId) {
        let zoom = if self.overview { 1.0 } else { self.zoom };
        *self = Self { zoom, ..Self::new(subject, self.heading_up, false) };
    }

    /// The view height that shows the nearest rival, capped so that a car stays more than a dot.
    fn span_to_nearest_rival(&self, timeline: &Timeline, from: Vec2) -> f32 {
        const SPAN_MAX: f32 = 100.0;
        let view = timeline.view();
        let team = view.vehicle(self.subject).map(|own| own.team);
        let driving = view.vehicles.iter().filter(|other| other.status == VehicleStatus::Driving);
        let rivals = driving.filter(|other| Some(other.team) != team);
        let distances = rivals
            .filter_map(|other| Some(timeline.pose(other.id, timeline.tick())?.at.distance(from)));
        distances.reduce(f32::min).map_or(0.0, |nearest| (2.6 * nearest).min(SPAN_MAX))
    }

    pub(super) fn viewport(&self, scene: &Scene, timeline: &Timeline, area: Rect) -> Viewport {
        let pose = timeline.pose(self.subject, timeline.tick()).filter(|_| !self.overview);
        let mut viewport = match pose {
            None => Viewport::overview(scene, timeline, area),
            Some(pose) => {
                let size = dots(area);
                let velocity = timeline.velocity(self.subject, timeline.tick());
                let is_arena = scene.mode.is_a_brawl();
                let least =
                    if is_arena { self.span_to_nearest_rival(timeline, pose.at) } else { 0.0 };
                let span = (SPAN_AT_REST + SPAN_FOR_SPEED * velocity.length()).max(least)
                    * (size.y / USUAL_HEIGHT_DOTS).sqrt();
                // In a slide, face the direction of travel, so that the road does not swing about.
                let onward = velocity * (velocity.dot(pose.heading) / 4.0).clamp(0.0, 1.0);
                let ahead = (onward + pose.heading * 3.0).normalize_or(pose.heading);
                let (up, lead) =
                    if self.heading_up { (ahead, LOOK_AHEAD) } else { (Vec2::Y, LOOK_AHEAD * 0.7) };
                // In an arena, what is behind matters as much as what is ahead.
                let lead = if is_arena { lead / 4.0 } else { lead };
                let centre = pose.at + ahead * span * lead / self.zoom;
                Viewport { centre, up, dots_per_metre: size.y / span, size }
            }
        };
        viewport.centre += (viewport.up * self.pan.y - viewport.up.perp() * self.pan.x)
            * viewport.size.y
            / viewport.dots_per_metre;
        viewport.dots_per_metre *= self.zoom;
        viewport
    }
}
