//! A closed centre line of evenly spaced points, and positions measured along and across it.

use glam::Vec2;

pub struct Line {
    points: Vec<Vec2>,
    /// The direction of travel at each point.
    tangents: Vec<Vec2>,
    spacing: f32,
    /// The square of the road's half width at each point. Empty if the width never changes.
    reaches: Vec<f32>,
}

/// A position relative to a [`Line`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// The last point passed.
    pub index: usize,
    /// The distance along the line from its first point.
    pub along: f32,
    /// The distance to the left of the line.
    pub across: f32,
}

/// The index of the first least value.
fn least(values: impl Iterator<Item = f32>) -> usize {
    let (mut found, mut least) = (0, f32::INFINITY);
    for (index, value) in values.enumerate() {
        if value < least {
            (found, least) = (index, value);
        }
    }
    found
}

impl Line {
    pub fn new(points: Vec<Vec2>) -> Self {
        let count = points.len();
        let point = |index: usize| points[index % count];
        let tangent = |index| (point(index + 1) - point(index + count - 1)).normalize();
        let length: f32 = (0..count).map(|index| point(index).distance(point(index + 1))).sum();
        let (tangents, spacing) = ((0..count).map(tangent).collect(), length / count as f32);
        Self { tangents, spacing, points, reaches: Vec::new() }
    }

    /// Gives it a scene's `widths`. The edge of a wide road can be nearer to the middle of a narrow
    /// road beside it than to its own, and `locate` must still find its own.
    #[must_use]
    pub fn with_widths(self, widths: &[i32]) -> Self {
        let reach = |&width: &i32| (width as f32 / 2000.0) * (width as f32 / 2000.0);
        Self { reaches: widths.iter().map(reach).collect(), ..self }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.points.len()
    }

    #[inline]
    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    #[inline]
    pub fn length(&self) -> f32 {
        self.spacing * self.count() as f32
    }

    #[inline]
    pub fn point(&self, index: usize) -> Vec2 {
        self.points[index]
    }

    #[inline]
    pub fn tangent(&self, index: usize) -> Vec2 {
        self.tangents[index]
    }

    /// The curvature between a point and the next, positive to the left.
    #[inline]
    pub fn curvature(&self, index: usize) -> f32 {
        self.tangents[index].perp_dot(self.tangents[self.next(index)]) / self.spacing
    }

    #[inline]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.count() { 0 } else { index + 1 }
    }

    /// How far a position is beyond the gate that stands across the line at a point.
    #[inline]
    pub fn beyond(&self, index: usize, at: Vec2) -> f32 {
        (at - self.points[index]).dot(self.tangents[index])
    }

    pub fn locate(&self, at: Vec2) -> Spot {
        let distances = self.points.iter().map(|point| point.distance_squared(at));
        let nearest = match self.reaches.len() == self.count() {
            true => least(distances.zip(&self.reaches).map(|(distance, reach)| distance - reach)),
            false => least(distances),
        };
        self.follow(nearest, at)
    }

    /// A faster `locate`, for a position that is known to be near point `index`.
    #[inline]
    pub fn follow(&self, mut index: usize, at: Vec2) -> Spot {
        for _ in 0..self.count() {
            if self.beyond(index, at) < 0.0 {
                index = index.checked_sub(1).unwrap_or(self.count() - 1);
            } else if self.beyond(self.next(index), at) >= 0.0 {
                index = self.next(index);
            } else {
                break;
            }
        }
        let (past, short) = (self.beyond(index, at), -self.beyond(self.next(index), at));
        let share = (past / (past + short).max(1e-3)).clamp(0.0, 1.0);
        let (centre, tangent) = self.between(index, share);
        let along = (index as f32 + share) * self.spacing;
        Spot { index, along, across: tangent.perp_dot(at - centre) }
    }

    /// The last point passed, and the share of the way to the next. `along` wraps.
    #[inline]
    pub fn split(&self, along: f32) -> (usize, f32) {
        let steps = self.wrap(along) / self.spacing;
        let index = (steps as usize).min(self.count() - 1);
        (index, steps - index as f32)
    }

    /// A position, and the direction of travel there.
    #[inline]
    pub fn place(&self, along: f32, across: f32) -> (Vec2, Vec2) {
        let (index, share) = self.split(along);
        let (centre, tangent) = self.between(index, share);
        let tangent = tangent.normalize();
        (centre + tangent.perp() * across, tangent)
    }

    /// The direction of travel beside a spot. It is a little shorter than 1 in a bend.
    #[inline]
    pub fn tangent_at(&self, spot: Spot) -> Vec2 {
        self.between(spot.index, spot.along / self.spacing - spot.index as f32).1
    }

    /// A distance along the line, brought within one lap.
    #[inline]
    pub fn wrap(&self, along: f32) -> f32 {
        // Most are within it already, and a remainder is slow.
        if (0.0..self.length()).contains(&along) { along } else { along.rem_euclid(self.length()) }
    }

    /// The shorter way round from one distance along the line to another, negative if backwards.
    #[inline]
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        let half = self.length() / 2.0;
        self.wrap(to - from + half) - half
    }

    #[inline]
    fn between(&self, index: usize, share: f32) -> (Vec2, Vec2) {
        let next = self.next(index);
        let mix = |values: &[Vec2]| values[index] + (values[next] - values[index]) * share;
        (mix(&self.points), mix(&self.tangents))
    }
}
