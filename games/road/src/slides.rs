//! Notices a good slide: one that is held on loose ground, and caught without a spin or a crash.

use serde::{Deserialize, Serialize};
use turnpike_engine::TICKS;
use turnpike_road_types::{SLIDE_FROM, SPIN_FROM};

use crate::{
    car::Motion,
    ground::Ground,
    units::{from_milli, milli},
};

/// A slide ends when its angle falls below this share of `SLIDE_FROM`.
const CAUGHT_SHARE: f32 = 0.6;
const GOOD_TICKS_MIN: u32 = 3 * TICKS as u32 / 2;

/// A slide that is under way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slide {
    pub(crate) ticks: u32,
    /// In milliradians.
    pub(crate) widest: i32,
    is_spoilt: bool,
}

/// Updates a car's slide for one tick. `upset` means that it crashed or is going the wrong way.
/// Returns the slide that has just ended, if it was a good one.
pub(crate) fn follow(
    slide: &mut Option<Slide>,
    car: &Motion,
    ground: Ground,
    upset: bool,
) -> Option<Slide> {
    let least = from_milli(SLIDE_FROM) * if slide.is_some() { CAUGHT_SHARE } else { 1.0 };
    let (speed, sideways) = (car.velocity.length(), car.heading.perp_dot(car.velocity).abs());
    // A small angle is near enough to its sine, and most ticks end here.
    if sideways <= least * speed || !car.can_slide() {
        let was_caught = !upset && car.can_slide() && car.forward_speed() > 0.0;
        return slide.take().filter(|it| was_caught && !it.is_spoilt && it.ticks >= GOOD_TICKS_MIN);
    }
    let slide = slide.get_or_insert_default();
    slide.ticks += u32::from(ground.is_loose());
    slide.widest = slide.widest.max(milli(car.slide().abs()));
    slide.is_spoilt |= upset || slide.widest >= SPIN_FROM;
    None
}
