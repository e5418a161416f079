//! Validates a circuit, and builds its centre line, walls and checkpoints.

use std::{f32::consts::PI, ops::RangeInclusive};

use rapier2d::math::Vector;
use turnpike_engine::{Refusal, within};
use turnpike_road_types::{Circuit, Stretch, Surface};

use super::{Checked, Layout, PROPS_MAX, add_prop, at_most, landforms, position, profile};
use crate::{
    line::Line,
    setup::LAPS_MAX,
    state::Prop,
    units::{angle_between, direction, milli, point},
};

const CORNERS_MAX: usize = 200;
const STRETCHES_MAX: usize = 100;
const WIDTH: RangeInclusive<f32> = 8.0..=60.0;
const LENGTH: RangeInclusive<f32> = 150.0..=5000.0;
/// The least gap between two parts of the track, in metres. A ghost could not tell the two sides of
/// a thinner wall apart.
const INFIELD: f32 = 3.0;
/// Close enough that a wall's facets turn a car that scrapes along it by only a few degrees.
const POINT_SPACING: f32 = 4.0;
const CHECKPOINTS: usize = 8;
/// The average speed of a slow car, in m/s, which sets the default turn limit.
const SLOW_LAP_SPEED: f32 = 8.0;

/// A point of the centre line, and the width there.
type LinePoint = (Vector, f32);

pub(super) fn layout(circuit: &Circuit, surface: Surface) -> Checked<Layout> {
    let laps = within(".laps", circuit.laps.unwrap_or(1), 1..=LAPS_MAX)?;
    let (outline, arcs) = outline(circuit)?;
    let (points, widths): (Vec<_>, Vec<_>) = evenly_spaced(&outline)?.into_iter().unzip();
    let line = Line::new(points);
    check_crossings(&line, &widths)?;

    let count = line.count();
    let edge = |side: f32| {
        let (line, widths) = (&line, &widths);
        (0..count)
            .map(move |at| point(line.point(at) + line.tangent(at).perp() * (side * widths[at])))
    };
    let in_mm: Vec<_> = widths.iter().copied().map(milli).collect();
    let narrowest = in_mm.iter().copied().min().unwrap_or_default();
    let centre: Vec<_> = edge(0.0).collect();
    let road = profile::of(circuit, &arcs, &line, &widths)?;
    Ok(Layout {
        terrain: landforms::of_a_circuit(circuit, road, &line, (&centre, &in_mm))?,
        low_walls: Vec::new(),
        surface,
        laps,
        lap_turns: (line.length() / SLOW_LAP_SPEED) as u32,
        line: centre,
        width: narrowest,
        walls: vec![edge(0.5).collect(), edge(-0.5).rev().collect()],
        stretches: stretches(circuit, &line)?,
        checkpoints: (0..CHECKPOINTS).map(|nth| nth * count / CHECKPOINTS).collect(),
        props: props(circuit, &line, &widths)?,
        widths: if in_mm.iter().all(|&width| width == narrowest) { Vec::new() } else { in_mm },
    })
}

fn corners_and_finish(circuit: &Circuit) -> Checked<(Vec<LinePoint>, LinePoint)> {
    let usual_width = within(".width", circuit.width, WIDTH)?;
    let mut corners: Vec<LinePoint> = Vec::new();
    for (index, bend) in at_most(".corners", &circuit.corners, CORNERS_MAX)?.iter().enumerate() {
        let width = bend.width.unwrap_or(usual_width);
        let width = within(format!(".corners[{index}].width"), width, WIDTH)?;
        corners.push((position(&format!(".corners[{index}].at"), bend.at)?, width));
    }
    // Allow the author to repeat the first corner at the end.
    if corners.len() > 3 && corners[0].0 == corners[corners.len() - 1].0 {
        corners.pop();
    }
    let [first, _, .., last] = corners[..] else {
        let why = format!("a circuit needs at least 3, not {}", corners.len());
        return Err(Refusal::at(".corners", why));
    };
    for (index, corner) in corners.iter().enumerate() {
        let before = (index + corners.len() - 1) % corners.len();
        if corner.0.distance(corners[before].0) < 1.0 {
            let why = format!("it is within 1 m of corners[{before}]");
            return Err(Refusal::at(format!(".corners[{index}].at"), why));
        }
    }
    let straight = first.0 - last.0;
    let share = match circuit.finish {
        None => 0.5,
        Some(finish) => {
            let finish = position(".finish", finish)? - last.0;
            let share = finish.dot(straight) / straight.length_squared();
            if !(0.01..0.99).contains(&share) || finish.distance(straight * share) > 0.5 {
                let why = "it must lie on the straight from the last corner to the first";
                return Err(Refusal::at(".finish", why));
            }
            share
        }
    };
    Ok((corners, (last.0 + straight * share, last.1 + (first.1 - last.1) * share)))
}

/// The centre line from the finish back to the finish, with its corners rounded, and where each corner lies on it.
fn outline(circuit: &Circuit) -> Checked<(Vec<LinePoint>, Vec<profile::Arc>)> {
    const ARC_STEPS: u16 = 32;
    let (corners, finish) = corners_and_finish(circuit)?;
    let mut outline = vec![finish];
    let (mut from, mut along, mut arcs) = (finish.0, 0.0, Vec::new());
    for (index, (&(at, width), bend)) in corners.iter().zip(&circuit.corners).enumerate() {
        let next = corners.get(index + 1);
        let to = next.unwrap_or(&finish).0;
        let before = index.checked_sub(1).map_or(finish.0, |before| corners[before].0);
        let (entry, exit) = ((at - before).normalize(), (to - at).normalize());
        let turn = angle_between(entry, exit);
        if turn.abs() < 0.001 {
            outline.push((at, width));
            along += from.distance(at);
            arcs.push(profile::Arc { from: along, to: along, turn: 0.0 });
            from = at;
            continue;
        }
        // How far before and after the corner each metre of radius needs.
        let cut_per_metre = libm::tanf(turn.abs() / 2.0).abs();
        let fits =
            |share_ahead: f32| at.distance(from).min(at.distance(to) * share_ahead) / cut_per_metre;
        let radius = bend.radius.unwrap_or_else(|| fits(if next.is_some() { 0.5 } else { 1.0 }));
        let (least, most) = (width / 2.0 + INFIELD / 2.0, fits(1.0) + 0.01);
        let is_allowed = (least..=most).contains(&radius);
        if !is_allowed && bend.radius.is_some() && least <= most {
            let why = format!(
                "must be from {least} to {most:.1} to fit its width and its neighbours, not {radius}"
            );
            return Err(Refusal::at(format!(".corners[{index}].radius"), why));
        }
        if !is_allowed {
            let why =
                format!("it is too sharp, or too near its neighbours, for a width of {width}");
            return Err(Refusal::at(format!(".corners[{index}]"), why));
        }
        let spoke = entry.perp() * -radius.copysign(turn);
        let centre = at - entry * (radius * cut_per_metre) - spoke;
        let swept = |step| direction(turn * f32::from(step) / f32::from(ARC_STEPS));
        outline.extend((0..=ARC_STEPS).map(|step| (centre + swept(step).rotate(spoke), width)));
        let start = along + from.distance(centre + spoke);
        along = start + radius * turn.abs();
        arcs.push(profile::Arc { from: start, to: along, turn });
        from = at + exit * (radius * cut_per_metre);
    }
    outline.push(finish);
    Ok((outline, arcs))
}

fn evenly_spaced(outline: &[LinePoint]) -> Checked<Vec<LinePoint>> {
    // Even where two corners touch, the width changes no faster than this for each metre.
    const TAPER: f32 = 0.4;
    let length: f32 = outline.windows(2).map(|leg| leg[0].0.distance(leg[1].0)).sum();
    if !LENGTH.contains(&length) {
        let (least, most) = LENGTH.into_inner();
        let why = format!("a lap must be {least} to {most} m long, not {length:.0}");
        return Err(Refusal::at(".corners", why));
    }
    let count = (length / POINT_SPACING).round() as usize;
    let mut points = Vec::with_capacity(count);
    let mut covered = 0.0;
    for leg in outline.windows(2) {
        let [(from, width), (to, next_width)] = [leg[0], leg[1]];
        let (way, leg_length) = (to - from).normalize_and_length();
        for index in points.len()..count {
            let into_leg = index as f32 * length / count as f32 - covered;
            if into_leg >= leg_length {
                break;
            }
            let width_here = width + (next_width - width) * into_leg / leg_length;
            points.push((from + way * into_leg, width_here));
        }
        covered += leg_length;
    }
    let count = points.len();
    let onwards = (0..2 * count).map(|index| (index % count, (index + 1) % count));
    for (from, to) in onwards.clone().chain(onwards.rev().map(|(from, to)| (to, from))) {
        points[to].1 = points[to].1.min(points[from].1 + TAPER * POINT_SPACING);
    }
    Ok(points)
}

fn check_crossings(line: &Line, widths: &[f32]) -> Checked<()> {
    for (one, other) in (0..line.count()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        let apart_min = (widths[one] + widths[other]) / 2.0 + INFIELD;
        // Points closer along the line than a hairpin's length belong to the same bend.
        let steps = (one - other).min(line.count() + other - one);
        if steps as f32 * line.spacing() > PI * apart_min / 2.0
            && line.point(one).distance(line.point(other)) < apart_min - 0.2
        {
            let Vector { x, y } = line.point(one);
            let crossing = format!("the track crosses itself near [{x:.0}, {y:.0}]");
            let why = format!("{crossing}, or comes within {INFIELD} m of itself");
            return Err(Refusal::at(".corners", why));
        }
    }
    Ok(())
}

fn stretches(circuit: &Circuit, line: &Line) -> Checked<Vec<Stretch>> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let pavings = at_most(".stretches", &circuit.stretches, STRETCHES_MAX)?;
    for (index, paving) in pavings.iter().enumerate() {
        let name = format!(".stretches[{index}]");
        let from = within(format!("{name}.from"), paving.from, 0.0..=line.length().floor())?;
        // It may run past the end of the lap, whose length its author does not know.
        let to = within(format!("{name}.to"), paving.to, from + POINT_SPACING..=*LENGTH.end())?;
        let [from, to] =
            [from, to].map(|along| ((along / line.spacing()).round() as usize).min(line.count()));
        if let Some(other) = stretches.iter().position(|other| other.from < to && from < other.to) {
            return Err(Refusal::at(name, format!("it overlaps stretches[{other}]")));
        }
        stretches.push(Stretch { from, to, surface: paving.surface });
    }
    Ok(stretches)
}

fn props(circuit: &Circuit, line: &Line, widths: &[f32]) -> Checked<Vec<Prop>> {
    const FROM_THE_WALL: f32 = 0.5;
    let mut props = Vec::new();
    for (index, prop) in at_most(".props", &circuit.props, PROPS_MAX)?.iter().enumerate() {
        let along =
            within(format!(".props[{index}].along"), prop.along, 0.0..=line.length().floor())?;
        let room = ((widths[line.split(along).0] / 2.0 - FROM_THE_WALL) * 10.0).floor() / 10.0;
        let across = within(format!(".props[{index}].across"), prop.across, -room..=room)?;
        add_prop(&mut props, prop.kind, line.place(along, across).0)?;
    }
    Ok(props)
}
