//! The shape of the ground: shading, contour lines, ramps, and a car's height, tilt and gradient.

use glam::Vec2;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Stylize},
    text::Span,
};
use turnpike_road_types::{
    Scene,
    height_map::{GroundPoint, HeightMap},
    words::degrees,
};

use super::{
    camera::Viewport,
    pen::Pen,
    timeline::{Pose, metres},
};

/// The darkest and the lightest of the terminal's greys that are used. Any colour shows on them.
const GREYS: [f32; 2] = [232.0, 242.0];
/// The steps of grey for a gradient of 1 towards the top of the screen, and for a metre above its middle.
const GREYS_FOR_GRADIENT: f32 = 13.0;
const GREYS_FOR_HEIGHT: f32 = 0.35;
/// The height from one contour line to the next, in metres, at a dot for each metre or closer.
const CONTOUR_GAP: f32 = 2.0;
/// The gradient ahead is the steepest over any of these distances, so that a ramp shows.
const GRADIENT_AHEAD: [f32; 3] = [5.0, 10.0, 15.0];
/// Lower than this, in metres, a car is not said to be in the air.
const LIFT_MIN: f32 = 0.15;
/// A car that leans further than this, in degrees, is about to roll over. Past the second it is on its roof.
const TILTS: [u32; 2] = [40, 120];

pub(super) struct Relief<'a> {
    pub(super) scene: &'a Scene,
    pub(super) map: &'a HeightMap,
}

impl Relief<'_> {
    /// `None` outside the walls.
    fn ground(&self, at: Vec2) -> Option<GroundPoint> {
        let spot = self.map.locate(at);
        let width =
            spot.and_then(|spot| self.scene.widths.get(spot.index)).unwrap_or(&self.scene.width);
        let from_the_middle = spot.map_or(at.abs().max_element(), |spot| spot.across.abs());
        (from_the_middle < *width as f32 / 2000.0)
            .then(|| self.map.beside(spot.unwrap_or_default(), at))
    }

    /// Sets each cell's background. Ground that is higher, or rises towards the top of the screen, is lighter.
    pub(super) fn shade(&self, buffer: &mut Buffer, area: Rect, viewport: Viewport) {
        let middle = self.map.at(viewport.centre).z;
        for position in area.positions() {
            let cell =
                Vec2::new((position.x - area.x).into(), (area.bottom() - 1 - position.y).into());
            let Some(ground) = self.ground(viewport.unproject((cell + 0.4) * Vec2::new(2.0, 4.0)))
            else {
                continue;
            };
            let light = viewport.up.rotate(Vec2::new(1.0, -0.5));
            let grey = GREYS[0].midpoint(GREYS[1])
                + GREYS_FOR_GRADIENT * ground.gradient.dot(light)
                + GREYS_FOR_HEIGHT * (ground.z - middle);
            let cell = &mut buffer[position];
            cell.bg = Color::Indexed(grey.clamp(GREYS[0], GREYS[1]).round() as u8);
            // The terminal's own text colour may be dark.
            if cell.fg == Color::Reset {
                cell.fg = Color::White;
            }
        }
    }

    /// Dotted contour lines, which also show the slopes without colour, and the outlines of the ramps.
    pub(super) fn draw(&self, pen: &mut Pen) {
        /// In dots, between two places that are tried.
        const STRIDE: u16 = 4;
        let viewport = pen.viewport;
        let gap = CONTOUR_GAP * (1.0 / viewport.dots_per_metre).max(1.0).log2().ceil().exp2();
        let reach = f32::from(STRIDE) / 2.0 / viewport.dots_per_metre;
        for row in (0..viewport.size.y as u16).step_by(STRIDE.into()) {
            for column in (0..viewport.size.x as u16).step_by(STRIDE.into()) {
                let at = viewport.unproject(Vec2::new(column.into(), row.into()));
                let Some(GroundPoint { z, gradient }) = self.ground(at) else { continue };
                let to_contour =
                    gradient * (((z / gap).floor() + 0.5) * gap - z) / gradient.length_squared();
                if to_contour.length() < reach {
                    pen.dot(at + to_contour, Color::DarkGray);
                }
            }
        }
        for ramp in self.scene.terrain.iter().flat_map(|terrain| &terrain.ramps) {
            let (foot, facing) =
                (metres([ramp.x, ramp.y]), Vec2::from_angle(ramp.yaw as f32 / 1000.0));
            let corner = |shares| foot + facing.rotate(Vec2::from(shares) * metres(ramp.size));
            let shape = [(0.0, 0.5), (1.0, 0.5), (1.0, -0.5), (0.0, -0.5), (1.0, 0.0)];
            pen.outline(shape.into_iter().map(corner), Color::Magenta);
        }
    }

    /// How far above the ground a car is, if it is enough to matter.
    pub(super) fn lift(&self, pose: Pose) -> Option<f32> {
        Some(pose.z - self.map.at(pose.at).z).filter(|lift| *lift >= LIFT_MIN)
    }

    /// The gradient ahead of a car, its tilt, and its height in the air.
    pub(super) fn readings(&self, pose: Pose) -> Vec<Span<'static>> {
        let rise =
            |metres: f32| self.map.at(pose.at + pose.heading * metres).z - self.map.at(pose.at).z;
        let percents = GRADIENT_AHEAD.map(|metres| (100.0 * rise(metres) / metres).round() as i32);
        let percent =
            percents.into_iter().max_by_key(|percent| percent.unsigned_abs()).unwrap_or(0);
        let arrow = ['↘', '→', '↗'][(percent.signum() + 1) as usize];
        let tilt = match (degrees(pose.roll), if pose.roll > 0 { 'R' } else { 'L' }) {
            (0, _) => " tilt 0° ".into(),
            (angle, _) if angle > TILTS[1] => " ON ITS ROOF ".red().reversed(),
            (angle, side) if angle > TILTS[0] => format!(" tilt {angle}°{side} ").red(),
            (angle, side) => format!(" tilt {angle}°{side} ").into(),
        };
        let air = self.lift(pose).map(|lift| format!(" air {lift:.1} m ").light_cyan().bold());
        [format!(" ahead {arrow}{}% ", percent.unsigned_abs()).into(), tilt]
            .into_iter()
            .chain(air)
            .collect()
    }
}
