//! Validates the heights and banks of a circuit's corners, and joins them into a smooth road.

use std::ops::RangeInclusive;

use rapier2d::math::Vector;
use turnpike_engine::{Refusal, within};
use turnpike_road_types::{Circuit, Terrain};

use super::Checked;
use crate::{line::Line, units::milli};

const HEIGHT: RangeInclusive<f32> = -100.0..=100.0;
/// In degrees.
const BANK: RangeInclusive<f32> = -15.0..=35.0;
/// The steepest climb or descent of the centre line. A van's engine can just start up it.
const GRADE_MAX: f32 = 0.25;
/// The same along a wall, where the inside of a bend is shorter and so steeper.
const EDGE_GRADE_MAX: f32 = 0.5;
/// A corner's bank fades out before it and after it: over at least so many metres, and over so many for
/// each metre by which one wall is above the other. A quicker fade would be a hump on the outside.
const BANK_FADE_MIN: f32 = 45.0;
const BANK_FADE_FOR_RISE: f32 = 12.0;

/// A corner, between two distances along the centre line.
pub(super) struct Arc {
    pub(super) from: f32,
    pub(super) to: f32,
    /// In radians, positive to the left.
    pub(super) turn: f32,
}

struct Corner {
    middle: f32,
    half_length: f32,
    height: f32,
    /// The rise for each metre to the left at the centre line, and how much that grows in each metre.
    bank: Vector,
    fade: f32,
}

/// The road's `heights`, `banks` and `dishes`.
pub(super) fn of(circuit: &Circuit, arcs: &[Arc], line: &Line, widths: &[f32]) -> Checked<Terrain> {
    let mut corners = Vec::new();
    for (index, (bend, arc)) in circuit.corners.iter().zip(arcs).enumerate() {
        let field = |name| format!(".corners[{index}].{name}");
        let bank = within(field("bank"), bend.bank.unwrap_or(0.0), BANK)?;
        let outer_bank = within(field("outer_bank"), bend.outer_bank.unwrap_or(bank), BANK)?;
        if [bank, outer_bank] != [0.0; 2] && arc.turn == 0.0 {
            return Err(Refusal::at(
                field("bank"),
                "the road does not turn there, so it has no inside to lean towards",
            ));
        }
        let [inner, outer] = [bank, outer_bank].map(|degrees| libm::tanf(degrees.to_radians()));
        let (gradient, width) = (inner.midpoint(outer), bend.width.unwrap_or(circuit.width));
        corners.push(Corner {
            fade: (BANK_FADE_FOR_RISE * gradient.abs() * width).max(BANK_FADE_MIN),
            middle: arc.from.midpoint(arc.to),
            half_length: (arc.to - arc.from) / 2.0,
            height: within(field("height"), bend.height.unwrap_or(0.0), HEIGHT)?,
            bank: Vector::new(-gradient * arc.turn.signum(), (outer - inner) / width),
        });
    }
    let along = |index: usize| index as f32 * line.spacing();
    let heights =
        Vec::from_iter((0..line.count()).map(|index| height(&corners, line, along(index))));
    let banks = Vec::from_iter((0..line.count()).map(|index| bank(&corners, line, along(index))));
    for (index, next) in (0..line.count()).map(|index| (index, line.next(index))) {
        let grade = |across: f32| {
            let sideways =
                (banks[next] - banks[index]).dot(Vector::new(across, across * across / 2.0));
            let rise = heights[next] - heights[index] + sideways;
            rise.abs() / (line.spacing() * (1.0 - line.curvature(index) * across).max(0.01))
        };
        let edge_grade = grade(widths[index] / 2.0).max(grade(-widths[index] / 2.0));
        let (part, grade, most) = match grade(0.0) {
            grade if grade > GRADE_MAX => ("the road", grade, GRADE_MAX),
            _ if edge_grade > EDGE_GRADE_MAX => ("the road's edge", edge_grade, EDGE_GRADE_MAX),
            _ => continue,
        };
        let (before, after) = between(&corners, along(index) + line.spacing() / 2.0);
        // The higher or deeper of the two is the likelier mistake.
        let [blamed, other] = if corners[before].height.abs() > corners[after].height.abs() {
            [before, after]
        } else {
            [after, before]
        };
        let name = if corners[before].height == corners[after].height { "bank" } else { "height" };
        let (percent, most) = ((100.0 * grade).ceil(), 100.0 * most);
        let why = format!(
            "between it and corners[{other}], {part} has a gradient of {percent}% or more, and {most}% is the most"
        );
        return Err(Refusal::at(format!(".corners[{blamed}].{name}"), why));
    }
    let is_dished = banks.iter().any(|bank| bank.y != 0.0);
    Ok(Terrain {
        heights: heights.into_iter().map(milli).collect(),
        banks: banks.iter().map(|bank| milli(bank.x)).collect(),
        dishes: banks.iter().filter(|_| is_dished).map(|bank| milli(100.0 * bank.y)).collect(),
        ..Terrain::default()
    })
}

/// The corners before and after a distance along the line.
fn between(corners: &[Corner], along: f32) -> (usize, usize) {
    let passed = corners.partition_point(|corner| corner.middle <= along);
    ((passed + corners.len() - 1) % corners.len(), passed % corners.len())
}

/// A monotone cubic through the corners' heights, so the road goes no higher or lower than they say.
fn height(corners: &[Corner], line: &Line, along: f32) -> f32 {
    let corner = |index: usize| &corners[index % corners.len()];
    let length = |from: usize| line.wrap(corner(from + 1).middle - corner(from).middle).max(1.0);
    let mean_grade = |from: usize| (corner(from + 1).height - corner(from).height) / length(from);
    let grade = |index: usize| {
        let (before, after) = (mean_grade(index + corners.len() - 1), mean_grade(index));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let (from, _) = between(corners, along);
    let (gone, mean) = (line.wrap(along - corner(from).middle).min(length(from)), mean_grade(from));
    let share = gone / length(from);
    let bulge = (grade(from) - mean) * (1.0 - share) - (grade(from + 1) - mean) * share;
    corner(from).height + gone * (mean + (1.0 - share) * bulge)
}

fn bank(corners: &[Corner], line: &Line, along: f32) -> Vector {
    let (mut sum, mut weights) = (Vector::ZERO, 0.0f32);
    for corner in corners.iter().filter(|corner| corner.bank != Vector::ZERO) {
        let outside = line.gap(corner.middle, along).abs() - corner.half_length;
        let nearness = (1.0 - outside / corner.fade).clamp(0.0, 1.0);
        let weight = nearness * nearness * (3.0 - 2.0 * nearness);
        (sum, weights) = (sum + weight * corner.bank, weights + weight);
    }
    sum / weights.max(1.0)
}
