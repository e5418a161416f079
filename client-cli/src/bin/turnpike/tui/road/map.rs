//! The track from above, in braille.

use glam::Vec2;
use ratatui::{
    Frame,
    layout::Rect,
    style::{Color, Stylize},
    symbols::Marker,
    widgets::canvas::{self, Canvas, Context, Points},
};
use turnpike::protocol::{
    Seat, TICKS,
    road::{Preview, PropKind, Scene, Surface, Vehicle, VehicleStatus},
};

use super::{
    camera::Lens,
    dust,
    timeline::{Pose, Timeline, metres},
};

const RIVALS: [Color; 4] =
    [Color::LightBlue, Color::LightMagenta, Color::LightYellow, Color::LightCyan];
const OWN: Color = Color::LightGreen;
/// Below this, a car is a dot or two, and detail would only hide it.
const DETAIL_FROM_DOTS_PER_METRE: f32 = 0.5;

pub(super) fn colour(vehicle: &Vehicle, seat: Option<Seat>) -> Color {
    match vehicle.status {
        _ if Some(vehicle.seat) == seat => OWN,
        VehicleStatus::Retired => Color::DarkGray,
        _ => RIVALS[vehicle.seat.index() % RIVALS.len()],
    }
}

/// The number on a vehicle's door.
pub(super) fn number(vehicle: &Vehicle) -> u32 {
    u32::from(vehicle.id.0) + 1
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
    pub(super) timeline: &'a Timeline,
    pub(super) seat: Option<Seat>,
    pub(super) ghost: Option<&'a Preview>,
    pub(super) lens: Lens,
}

impl Map<'_> {
    /// A cell has one colour, that of its last dot, so what matters most is drawn last.
    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        self.paint(frame, area, |pen| {
            self.ground(pen);
            self.dust(pen);
            self.walls(pen);
            self.props(pen);
            self.ghost(pen);
            self.vehicles(pen);
            self.numbers(pen);
        });
    }

    pub(super) fn draw_small(&self, frame: &mut Frame, area: Rect) {
        self.paint(frame, area, |pen| {
            pen.outline(self.scene.line.iter().copied().map(metres), Color::DarkGray);
            self.vehicles(pen);
        });
    }

    fn paint(&self, frame: &mut Frame, area: Rect, paint: impl Fn(&mut Pen)) {
        let size = self.lens.size.as_dvec2();
        let canvas = Canvas::default()
            .marker(Marker::Braille)
            .x_bounds([0.0, size.x])
            .y_bounds([0.0, size.y]);
        frame.render_widget(
            canvas.paint(|context| paint(&mut Pen { context, lens: self.lens })),
            area,
        );
    }

    /// The vehicles in sight, the viewer's own last.
    fn visible(&self, margin: f32) -> Vec<(&Vehicle, Pose)> {
        let posed = self.timeline.view().vehicles.iter();
        let mut posed: Vec<_> = posed
            .filter_map(|car| Some((car, self.timeline.pose(car.id, self.timeline.tick())?)))
            .filter(|(_, pose)| pose.at.distance(self.lens.centre) < self.lens.reach() + margin)
            .collect();
        posed.sort_by_key(|(car, _)| Some(car.seat) == self.seat);
        posed
    }

    fn is_detailed(&self) -> bool {
        self.lens.dots_per_metre >= DETAIL_FROM_DOTS_PER_METRE
    }

    fn ground(&self, pen: &mut Pen) {
        let [first, second, .., last] = self.scene.line[..] else { return self.open_ground(pen) };
        if self.is_detailed() {
            for point in self.scene.line.iter().step_by(2) {
                pen.dot(metres(*point), Color::DarkGray);
            }
        }
        let along = (metres(second) - metres(last)).normalize_or_zero();
        let (width, square) = (self.scene.width as f32 / 1000.0, 1.0 / self.lens.dots_per_metre);
        for column in 0..(width / square).min(500.0) as u16 {
            let across = f32::from(column) * square - width / 2.0;
            let chequer = f32::from(column / 2 % 2) * square;
            pen.dot(metres(first) + along.rotate(Vec2::new(chequer, across)), Color::Reset);
        }
    }

    /// A grid, or nothing would seem to move.
    fn open_ground(&self, pen: &mut Pen) {
        let gap = (14.0 / self.lens.dots_per_metre).log2().ceil().exp2();
        let (middle, steps) =
            ((self.lens.centre / gap).round(), (self.lens.reach() / gap) as i16 + 1);
        for (east, north) in
            (-steps..=steps).flat_map(|east| (-steps..=steps).map(move |north| (east, north)))
        {
            pen.dot((middle + Vec2::new(east.into(), north.into())) * gap, Color::DarkGray);
        }
    }

    /// Walls take the colour of the ground beside them.
    fn walls(&self, pen: &mut Pen) {
        for wall in &self.scene.walls {
            for (&from, &to) in wall.iter().zip(wall.iter().cycle().skip(1)) {
                let surface = dust::surface_under(self.scene, metres(from));
                pen.line(metres(from), metres(to), ground_colour(surface));
            }
        }
    }

    fn dust(&self, pen: &mut Pen) {
        for (vehicle, _) in self.visible(60.0).into_iter().filter(|_| self.is_detailed()) {
            for (mote, surface) in dust::motes(self.scene, self.timeline, vehicle) {
                pen.dot(
                    mote,
                    if surface == Surface::Asphalt { Color::Gray } else { ground_colour(surface) },
                );
            }
        }
    }

    fn props(&self, pen: &mut Pen) {
        for prop in &self.timeline.view().props {
            let colour = if prop.kind == PropKind::Barrel { Color::Red } else { Color::Magenta };
            let pose = Pose { at: self.timeline.prop_at(prop), heading: Vec2::X, skidding: false };
            pen.fill(pose, Vec2::splat(prop.radius as f32 / 500.0), colour);
        }
    }

    fn ghost(&self, pen: &mut Pen) {
        let Some(preview) = self.ghost else { return };
        for (path, ghost) in preview.frames.vehicles.iter().zip(&preview.ghosts) {
            let colour = if ghost.hits_wall || ghost.wall_side.is_some() {
                Color::LightRed
            } else {
                Color::Green
            };
            for pose in (0..TICKS).filter_map(|frame| Pose::in_path(path, frame)) {
                pen.dot(pose.at, colour);
            }
            if let (Some(end), Some(car)) =
                (Pose::in_path(path, TICKS - 1), self.timeline.view().vehicle(path.id))
            {
                let hull = [(0.5, 0.0), (0.25, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.25, -0.5)];
                let corner =
                    |shares| end.at + end.heading.rotate(Vec2::from(shares) * metres(car.size));
                pen.outline(hull.into_iter().map(corner), colour);
                // Its direction of travel, which is hard to judge from a shape of a few dots.
                let last_tick =
                    Pose::in_path(path, TICKS - 2).map_or(Vec2::ZERO, |before| end.at - before.at);
                for ticks in [8.0, 12.0, 16.0, 20.0] {
                    pen.dot(end.at + last_tick * ticks, colour);
                }
            }
        }
    }

    fn vehicles(&self, pen: &mut Pen) {
        for (vehicle, pose) in self.visible(5.0) {
            pen.fill(pose, metres(vehicle.size), colour(vehicle, self.seat));
        }
    }

    /// Each goes beside or behind its car, where it hides no other. The viewer's own chooses first.
    fn numbers(&self, pen: &mut Pen) {
        let visible = self.visible(0.0);
        let mut taken: Vec<_> =
            visible.iter().map(|(_, pose)| self.lens.project(pose.at)).collect();
        for (vehicle, pose) in visible.iter().rev() {
            let at = self.lens.project(pose.at);
            let heading = (self.lens.project(pose.at + pose.heading) - at).normalize_or_zero();
            let half = metres(vehicle.size) / 2.0 * self.lens.dots_per_metre;
            let (aside, behind) = (heading.perp() * (half.y + 4.0), heading * (half.x + 5.5));
            let label = number(vehicle).to_string();
            let room = Vec2::new(half.y + 1.5 + 2.0 * label.len() as f32, half.y + 3.5);
            let is_clear =
                |spot: &Vec2| taken.iter().all(|other| (other - spot).abs().cmpgt(room).any());
            if let Some(spot) = [at - behind, at - aside, at + aside].into_iter().find(is_clear) {
                taken.push(spot);
                pen.label(spot, label, colour(vehicle, self.seat));
            }
        }
    }
}

/// Draws in metres.
struct Pen<'a, 'b> {
    context: &'a mut Context<'b>,
    lens: Lens,
}

impl Pen<'_, '_> {
    fn dot(&mut self, at: Vec2, color: Color) {
        self.context.draw(&Points { coords: &[self.lens.project(at).as_dvec2().into()], color });
    }

    fn line(&mut self, from: Vec2, to: Vec2, colour: Color) {
        let [from, to] = [from, to].map(|at| self.lens.project(at).as_dvec2());
        self.context.draw(&canvas::Line::new(from.x, from.y, to.x, to.y, colour));
    }

    fn outline(&mut self, corners: impl Iterator<Item = Vec2> + Clone, colour: Color) {
        for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
            self.line(from, to, colour);
        }
    }

    /// A solid rectangle, and at least one dot.
    fn fill(&mut self, pose: Pose, size: Vec2, colour: Color) {
        // Dots are rounded outwards by up to a half on each side, so it is drawn that much smaller.
        let size = (size - 0.7 / self.lens.dots_per_metre).max(Vec2::ZERO);
        let steps =
            (size * self.lens.dots_per_metre * 1.5).ceil().clamp(Vec2::ONE, Vec2::splat(200.0));
        for (along, across) in (0..=steps.x as u8)
            .flat_map(|along| (0..=steps.y as u8).map(move |across| (along, across)))
        {
            let shares = Vec2::new(along.into(), across.into()) / steps - 0.5;
            self.dot(pose.at + pose.heading.rotate(shares * size), colour);
        }
    }

    /// Text in the cell that holds a dot.
    fn label(&mut self, dot: Vec2, text: String, colour: Color) {
        // The canvas places text by cells, and rounds down from the top left.
        let cells = (self.lens.size + 1.0) / Vec2::new(2.0, 4.0);
        let from_top_left = Vec2::new(dot.x - (text.len() - 1) as f32, self.lens.size.y - dot.y);
        let cell = (from_top_left / Vec2::new(2.0, 4.0)).floor() + 0.01;
        let spot = (cell / (cells - 1.0) * self.lens.size).as_dvec2();
        self.context.print(spot.x, f64::from(self.lens.size.y) - spot.y, text.fg(colour));
    }
}
