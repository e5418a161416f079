use glam::Vec2;
use ratatui::{
    style::{Color, Stylize},
    widgets::canvas::{self, Context, Points},
};

use super::{camera::Viewport, timeline::Pose};

/// Draws in metres.
pub(super) struct Pen<'a, 'b> {
    pub(super) context: &'a mut Context<'b>,
    pub(super) viewport: Viewport,
}

impl Pen<'_, '_> {
    pub(super) fn dot(&mut self, at: Vec2, color: Color) {
        self.context
            .draw(&Points { coords: &[self.viewport.project(at).as_dvec2().into()], color });
    }

    pub(super) fn line(&mut self, from: Vec2, to: Vec2, colour: Color) {
        let [from, to] = [from, to].map(|at| self.viewport.project(at).as_dvec2());
        self.context.draw(&canvas::Line::new(from.x, from.y, to.x, to.y, colour));
    }

    pub(super) fn outline(&mut self, corners: impl Iterator<Item = Vec2> + Clone, colour: Color) {
        for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
            self.line(from, to, colour);
        }
    }

    /// A solid rectangle, and at least one dot.
    pub(super) fn fill(&mut self, pose: Pose, size: Vec2, colour: Color) {
        // Dots are rounded outwards by up to a half on each side, so it is drawn that much smaller.
        let size = (size - 0.7 / self.viewport.dots_per_metre).max(Vec2::ZERO);
        let steps =
            (size * self.viewport.dots_per_metre * 1.5).ceil().clamp(Vec2::ONE, Vec2::splat(200.0));
        for along in 0..=steps.x as u8 {
            for across in 0..=steps.y as u8 {
                let shares = Vec2::new(along.into(), across.into()) / steps - 0.5;
                self.dot(pose.at + pose.heading.rotate(shares * size), colour);
            }
        }
    }

    /// Dots along an arc, about every `gap` dots of the screen.
    pub(super) fn arc(&mut self, centre: Vec2, spoke: Vec2, angle: f32, gap: f32, colour: Color) {
        let steps =
            (spoke.length() * angle * self.viewport.dots_per_metre / gap).clamp(1.0, 500.0) as u16;
        for step in 0..=steps {
            let turned = Vec2::from_angle(angle * f32::from(step) / f32::from(steps));
            self.dot(centre + turned.rotate(spoke), colour);
        }
    }

    pub(super) fn dotted(&mut self, from: Vec2, to: Vec2, gap: f32, colour: Color) {
        let steps =
            (from.distance(to) * self.viewport.dots_per_metre / gap).clamp(1.0, 500.0) as u16;
        (1..=steps)
            .for_each(|step| self.dot(from.lerp(to, f32::from(step) / f32::from(steps)), colour));
    }

    pub(super) fn label_at(&mut self, at: Vec2, text: String, colour: Color) {
        self.label(self.viewport.project(at), text, colour);
    }

    /// Text in the cell that holds a dot.
    pub(super) fn label(&mut self, dot: Vec2, text: String, colour: Color) {
        // The canvas places text by cells, and rounds down from the top left.
        let cells = (self.viewport.size + 1.0) / Vec2::new(2.0, 4.0);
        let from_top_left =
            Vec2::new(dot.x - (text.chars().count() - 1) as f32, self.viewport.size.y - dot.y);
        let cell = (from_top_left / Vec2::new(2.0, 4.0)).floor() + 0.01;
        let spot = (cell / (cells - 1.0) * self.viewport.size).as_dvec2();
        self.context.print(spot.x, f64::from(self.viewport.size.y) - spot.y, text.fg(colour));
    }
}
