//! Validates a field, and builds its fence, cover and props.

use std::ops::RangeInclusive;

use rapier2d::math::Vector;
use turnpike_engine::{Refusal, within};
use turnpike_road_types::{Block, Field, Surface};

use super::{Checked, Layout, PROPS_MAX, add_prop, at_most, landforms, position};
use crate::{
    course::START_CLEARANCE,
    outline::Outline,
    units::{direction, milli, point},
};

const SIZE: RangeInclusive<f32> = 60.0..=4000.0;
const COVER_MAX: usize = 40;
/// A car at full speed could get its middle through anything thinner.
const BLOCK_SIZE: RangeInclusive<f32> = 3.0..=200.0;
const PROP_MARGIN: f32 = 0.5;

pub(super) fn layout(field: &Field, surface: Surface) -> Checked<Layout> {
    let half = within(".size", field.size, SIZE)? / 2.0;
    let mut cover = Vec::new();
    for (index, block) in at_most(".cover", &field.cover, COVER_MAX)?.iter().enumerate() {
        cover.push(outline(&format!(".cover[{index}]"), block, half)?);
    }
    let mut props = Vec::new();
    for (index, prop) in at_most(".props", &field.props, PROPS_MAX)?.iter().enumerate() {
        let name = format!(".props[{index}].at");
        let at = position(&name, prop.at)?;
        if at.abs().max_element() > half - PROP_MARGIN {
            return Err(Refusal::at(name, "it is outside the field"));
        }
        if let Some(block) = cover.iter().position(|block| block.distance_to(at) < PROP_MARGIN) {
            return Err(Refusal::at(name, format!("it is inside cover[{block}]")));
        }
        add_prop(&mut props, prop.kind, at)?;
    }
    let fence = Outline { at: Vector::ZERO, heading: Vector::X, size: Vector::splat(2.0 * half) };
    let fence = fence.corners().into_iter().rev().map(point).collect();
    let blocks = cover.iter().map(|block| block.corners().map(point).into());
    Ok(Layout {
        surface,
        laps: 1,
        lap_turns: 0,
        line: Vec::new(),
        width: milli(field.size),
        widths: Vec::new(),
        walls: [fence].into_iter().chain(blocks).collect(),
        low_walls: (1..)
            .zip(&field.cover)
            .filter(|(_, block)| block.low)
            .map(|(index, _)| index)
            .collect(),
        terrain: landforms::of_a_field(field)?,
        stretches: Vec::new(),
        checkpoints: Vec::new(),
        props,
    })
}

fn outline(name: &str, block: &Block, half_field: f32) -> Checked<Outline> {
    let [length, width] = block.size.map(|side| within(format!("{name}.size"), side, BLOCK_SIZE));
    let angle = within(format!("{name}.angle"), block.angle, -360.0..=360.0)?;
    let outline = Outline {
        at: position(&format!("{name}.at"), block.at)?,
        heading: direction(angle.to_radians()),
        size: Vector::new(length?, width?),
    };
    let reach_max = half_field - 2.0 * START_CLEARANCE;
    let fits = outline.corners().iter().all(|corner| corner.length() <= reach_max);
    let why = format!("it must lie within {reach_max} m of the middle, as the cars start round it");
    if fits { Ok(outline) } else { Err(Refusal::at(name, why)) }
}
