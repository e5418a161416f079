//! The track from above, in braille.

use glam::Vec2;
use ratatui::{Frame, layout::Rect, style::Color, symbols::Marker, widgets::canvas::Canvas};
use turnpike::protocol::{Seat, TICKS};
use turnpike_road_types::{
    Armament, Preview, PropKind, Scene, Surface, Vehicle, VehicleId, VehicleStatus, View,
};

use super::{
    camera::Viewport,
    dust,
    effects::{self, Flash},
    pen::Pen,
    relief::Relief,
    timeline::{Pose, Timeline, metres},
};

const RIVALS: [Color; 4] =
    [Color::LightBlue, Color::LightMagenta, Color::LightYellow, Color::LightCyan];
const OWN: Color = Color::LightGreen;
/// Below this, a car is a dot or two, and detail would only hide it.
const DETAIL_FROM_DOTS_PER_METRE: f32 = 0.5;
const ARROW_DOTS: f32 = 2.0;
/// A right angle, in milliradians.
const OVERTURNED_FROM: i32 = 1571;

/// Whether the vehicle belongs to another player on the viewer's team.
pub(super) fn is_ally(vehicle: &Vehicle, seat: Option<Seat>, view: &View) -> bool {
    Some(vehicle.seat) != seat
        && view.vehicles.iter().any(|own| Some(own.seat) == seat && own.team == vehicle.team)
}

pub(super) fn colour(vehicle: &Vehicle, seat: Option<Seat>, view: &View) -> Color {
    let is_out = !matches!(vehicle.status, VehicleStatus::Driving | VehicleStatus::Finished);
    match vehicle.status {
        _ if is_out => Color::DarkGray,
        _ if Some(vehicle.seat) == seat => OWN,
        _ if is_ally(vehicle, seat, view) => Color::Green,
        _ => RIVALS[usize::from(vehicle.team) % RIVALS.len()],
    }
}

/// The number on a vehicle's door.
pub(super) fn number(id: VehicleId) -> u32 {
    u32::from(id.0) + 1
}

fn ground_colour(surface: Surface) -> Color {
    match surface {
        Surface::Dirt => Color::Yellow,
        Surface::Ice => Color::Cyan,
        _ => Color::Reset,
    }
}

pub(super) struct Map<'a> {
    pub(super) scene: &'a Scene,
    /// Absent on a level track.
    pub(super) relief: Option<Relief<'a>>,
    pub(super) timeline: &'a Timeline,
    pub(super) seat: Option<Seat>,
    pub(super) ghost: Option<&'a Preview>,
    /// A vehicle's guns whose reach is to be shown.
    pub(super) arcs: Option<(VehicleId, Vec<&'a Armament>)>,
    pub(super) targets: Vec<VehicleId>,
    pub(super) flashes: &'a [Flash],
    pub(super) viewport: Viewport,
}

impl Map<'_> {
    /// A cell has one colour, that of its last dot, so what matters most is drawn last.
    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        self.paint(frame, area, |pen| {
            self.relief.iter().for_each(|relief| relief.draw(pen));
            self.ground(pen);
            let near = Vec::from_iter(self.visible(60.0).into_iter().map(|(vehicle, _)| vehicle));
            self.arcs(pen);
            self.dust(pen);
            effects::smoke(pen, self.timeline, &near);
            effects::hazards(pen, self.timeline);
            self.walls(pen);
            self.exit_ring(pen);
            self.props(pen);
            effects::shots(pen, self.timeline);
            self.ghost(pen);
            effects::flames(pen, self.timeline, &near);
            self.vehicles(pen);
            self.flashes.iter().for_each(|flash| flash.draw(pen));
            self.numbers(pen);
            self.pointers(pen);
        });
        if let Some(relief) = &self.relief {
            relief.shade(frame.buffer_mut(), area, self.viewport);
        }
    }

    pub(super) fn draw_small(&self, frame: &mut Frame, area: Rect) {
        self.paint(frame, area, |pen| {
            pen.outline(self.scene.line.iter().copied().map(metres), Color::DarkGray);
            for wall in self.scene.walls.iter().filter(|_| self.scene.line.is_empty()) {
                pen.outline(wall.iter().copied().map(metres), Color::DarkGray);
            }
            self.exit_ring(pen);
            self.vehicles(pen);
        });
    }

    fn paint(&self, frame: &mut Frame, area: Rect, paint: impl Fn(&mut Pen)) {
        let size = self.viewport.size.as_dvec2();
        let canvas = Canvas::default()
            .marker(Marker::Braille)
            .x_bounds([0.0, size.x])
            .y_bounds([0.0, size.y])
            .paint(|context| paint(&mut Pen { context, viewport: self.viewport }));
        frame.render_widget(canvas, area);
    }

    /// The vehicles in sight, the viewer's own last.
    fn visible(&self, margin: f32) -> Vec<(&Vehicle, Pose)> {
        let (tick, reach) = (self.timeline.tick(), self.viewport.reach() + margin);
        let mut posed: Vec<_> = (self.timeline.view().vehicles.iter())
            .filter_map(|car| Some((car, self.timeline.pose(car.id, tick)?)))
            .filter(|(_, pose)| pose.at.distance(self.viewport.centre) < reach)
            .collect();
        posed.sort_by_key(|(car, _)| Some(car.seat) == self.seat);
        posed
    }

    fn is_detailed(&self) -> bool {
        self.viewport.dots_per_metre >= DETAIL_FROM_DOTS_PER_METRE
    }

    fn ground(&self, pen: &mut Pen) {
        let [first, second, .., last] = self.scene.line[..] else { return self.open_ground(pen) };
        // Older replays have no arrows, so draw dots on the ground to give a sense of speed.
        if self.is_detailed() && self.scene.arrows.is_empty() {
            for point in self.scene.line.iter().step_by(2) {
                pen.dot(metres(*point), Color::DarkGray);
            }
        }
        for &[x, y, yaw] in self.scene.arrows.iter().filter(|_| self.is_detailed()) {
            let (tip, way) = (metres([x, y]), Vec2::from_angle(yaw as f32 / 1000.0));
            for side in [-1.0, 1.0] {
                let wing =
                    way.rotate(Vec2::new(-1.0, side)) * ARROW_DOTS / self.viewport.dots_per_metre;
                pen.line(tip, tip + wing, Color::DarkGray);
            }
        }
        let along = (metres(second) - metres(last)).normalize_or_zero();
        let (width, square) =
            (self.scene.width as f32 / 1000.0, 1.0 / self.viewport.dots_per_metre);
        for column in 0..(width / square).min(500.0) as u16 {
            let across = f32::from(column) * square - width / 2.0;
            let chequer = f32::from(column / 2 % 2) * square;
            pen.dot(metres(first) + along.rotate(Vec2::new(chequer, across)), Color::Reset);
        }
    }

    /// Draws a grid of dots, without which nothing would seem to move on open ground.
    fn open_ground(&self, pen: &mut Pen) {
        let gap = (14.0 / self.viewport.dots_per_metre).log2().ceil().exp2();
        let (middle, steps) =
            ((self.viewport.centre / gap).round(), (self.viewport.reach() / gap) as i16 + 1);
        for east in -steps..=steps {
            for north in -steps..=steps {
                pen.dot((middle + Vec2::new(east.into(), north.into())) * gap, Color::DarkGray);
            }
        }
    }

    /// Walls take the colour of the ground beside them.
    fn walls(&self, pen: &mut Pen) {
        for (index, wall) in self.scene.walls.iter().enumerate() {
            for (&from, &to) in wall.iter().zip(wall.iter().cycle().skip(1)) {
                let surface = dust::surface_under(self.scene, metres(from));
                match self.scene.low_walls.contains(&index) {
                    true => pen.dotted(metres(from), metres(to), 2.0, Color::LightRed),
                    false => pen.line(metres(from), metres(to), ground_colour(surface)),
                }
            }
        }
    }

    fn exit_ring(&self, pen: &mut Pen) {
        if let Some(radius) = self.scene.exit_radius {
            pen.arc(Vec2::ZERO, metres([radius, 0]), std::f32::consts::TAU, 2.0, Color::LightGreen);
        }
    }

    fn dust(&self, pen: &mut Pen) {
        for (vehicle, _) in self.visible(60.0).into_iter().filter(|_| self.is_detailed()) {
            for (particle, surface) in dust::trail(self.scene, self.timeline, vehicle) {
                let is_smoke = surface == Surface::Asphalt;
                pen.dot(particle, if is_smoke { Color::Gray } else { ground_colour(surface) });
            }
        }
    }

    fn props(&self, pen: &mut Pen) {
        for prop in &self.timeline.view().props {
            let colour = if prop.kind == PropKind::Barrel { Color::Red } else { Color::Magenta };
            let pose =
                Pose { at: self.timeline.prop_at(prop), heading: Vec2::X, ..Pose::default() };
            pen.fill(pose, Vec2::splat(prop.radius as f32 / 500.0), colour);
        }
    }

    fn ghost(&self, pen: &mut Pen) {
        let Some(preview) = self.ghost else { return };
        for (path, ghost) in preview.frames.vehicles.iter().zip(&preview.ghosts) {
            let is_warned = ghost.advice.as_ref().is_some_and(|advice| advice.warning.is_some());
            let colour = if is_warned { Color::LightRed } else { Color::Green };
            for pose in (0..TICKS).filter_map(|frame| Pose::in_path(path, frame)) {
                let is_flying =
                    self.relief.as_ref().is_some_and(|relief| relief.lift(pose).is_some());
                pen.dot(pose.at, if is_flying { Color::LightCyan } else { colour });
            }
            ghost.flight.iter().for_each(|&[x, y, _]| pen.dot(metres([x, y]), Color::LightCyan));
            if let Some(landing) = ghost.landing {
                pen.label_at(metres([landing.x, landing.y]), "×".into(), colour);
            }
            let Some(end) = Pose::in_path(path, TICKS - 1) else { continue };
            let Some(car) = self.timeline.view().vehicle(path.id) else { continue };
            let hull = [(0.5, 0.0), (0.25, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.25, -0.5)];
            let corner =
                |shares| end.at + end.heading.rotate(Vec2::from(shares) * metres(car.size));
            pen.outline(hull.into_iter().map(corner), colour);
            // The error ring. It goes outside the ghost's body, which would hide a smaller one.
            let error = ghost.error as f32 / 1000.0;
            if error * self.viewport.dots_per_metre >= 1.0 {
                let spoke = end.heading * (error + metres(car.size).x / 2.0);
                pen.arc(end.at, spoke, std::f32::consts::TAU, 2.5, colour);
            }
            // Dots show the direction of travel, which is hard to judge from so small a shape.
            let last_tick =
                Pose::in_path(path, TICKS - 2).map_or(Vec2::ZERO, |before| end.at - before.at);
            for ticks in [8.0, 12.0, 16.0, 20.0] {
                pen.dot(end.at + last_tick * ticks, colour);
            }
        }
    }

    /// Draws the guns' firing arcs from the vehicle's current position and heading.
    fn arcs(&self, pen: &mut Pen) {
        let Some((id, guns)) = &self.arcs else { return };
        let Some(pose) = self.timeline.pose(*id, self.timeline.tick()) else { return };
        for gun in guns {
            let [facing, arc, range] =
                [gun.facing, gun.arc, gun.range].map(|milli| milli as f32 / 1000.0);
            let edge = |side: f32| {
                Vec2::from_angle(facing + side * arc / 2.0).rotate(pose.heading) * range
            };
            pen.arc(pose.at, edge(-1.0), arc, 3.0, Color::Cyan);
            for side in [-1.0, 1.0].into_iter().filter(|_| arc < std::f32::consts::TAU - 0.01) {
                pen.dotted(pose.at, pose.at + edge(side), 3.0, Color::Cyan);
            }
        }
    }

    fn colour(&self, vehicle: &Vehicle) -> Color {
        colour(vehicle, self.seat, self.timeline.view())
    }

    fn label(&self, vehicle: &Vehicle) -> String {
        let number = number(vehicle.id);
        let pose = self.timeline.pose(vehicle.id, self.timeline.tick()).unwrap_or_default();
        let mark = match &self.relief {
            _ if pose.roll.abs() > OVERTURNED_FROM => "↺",
            Some(relief) if relief.lift(pose).is_some() => "^",
            _ => "",
        };
        if self.targets.contains(&vehicle.id) {
            format!("[{number}{mark}]")
        } else {
            format!("{number}{mark}")
        }
    }

    /// Draws arrows at the map's edge towards off-screen targets, or in an arena all vehicles.
    fn pointers(&self, pen: &mut Pen) {
        let (half, tick) = (self.viewport.size / 2.0, self.timeline.tick());
        let matters = |car: &&Vehicle| {
            car.status == VehicleStatus::Driving
                && (self.scene.mode.is_a_brawl() || self.targets.contains(&car.id))
        };
        let mut taken: Vec<Vec2> = Vec::new();
        for vehicle in self.timeline.view().vehicles.iter().filter(matters) {
            let Some(pose) = self.timeline.pose(vehicle.id, tick) else { continue };
            let offset = self.viewport.project(pose.at) - half;
            let beyond = offset.abs() / half;
            let arrow = match (beyond.x > beyond.y, offset.x > 0.0, offset.y > 0.0) {
                _ if beyond.max_element() <= 1.0 => continue,
                (true, true, _) => '→',
                (true, false, _) => '←',
                (false, _, true) => '↑',
                (false, _, false) => '↓',
            };
            let inset = half - Vec2::new(6.0, 1.0);
            let edge = half + offset / (offset.abs() / inset).max_element();
            let along = if beyond.x > beyond.y {
                Vec2::Y * -4.0 * offset.y.signum()
            } else {
                Vec2::X * -10.0 * offset.x.signum()
            };
            let is_clear = |spot: &Vec2| {
                taken.iter().all(|other| (other - spot).abs().cmpge(Vec2::new(9.0, 4.0)).any())
            };
            let mut spots = (0..4u8).map(|step| edge + along * f32::from(step));
            let Some(spot) = spots.find(is_clear) else { continue };
            taken.push(spot);
            pen.label(spot, format!("{arrow}{}", self.label(vehicle)), self.colour(vehicle));
        }
    }

    fn vehicles(&self, pen: &mut Pen) {
        for (vehicle, pose) in self.visible(5.0) {
            pen.fill(pose, metres(vehicle.size), self.colour(vehicle));
        }
    }

    /// Puts each car's number behind or beside it, clear of others. The viewer's cars go first.
    fn numbers(&self, pen: &mut Pen) {
        let visible = self.visible(0.0);
        let mut taken: Vec<_> =
            visible.iter().map(|(_, pose)| self.viewport.project(pose.at)).collect();
        for (vehicle, pose) in visible.iter().rev() {
            let at = self.viewport.project(pose.at);
            let heading = (self.viewport.project(pose.at + pose.heading) - at).normalize_or_zero();
            let half = metres(vehicle.size) / 2.0 * self.viewport.dots_per_metre;
            let (aside, behind) = (heading.perp() * (half.y + 4.0), heading * (half.x + 5.5));
            let label = self.label(vehicle);
            let room = Vec2::new(half.y + 1.5 + 2.0 * label.chars().count() as f32, half.y + 3.5);
            let is_clear =
                |spot: &Vec2| taken.iter().all(|other| (other - spot).abs().cmpgt(room).any());
            if let Some(spot) = [at - behind, at - aside, at + aside].into_iter().find(is_clear) {
                taken.push(spot);
                pen.label(spot, label, self.colour(vehicle));
            }
        }
    }
}
