//! Lap records.

use turnpike_engine::Feat;
use turnpike_protocol::road::{Options, Scene};

use crate::{
    course::Course,
    state::{Car, State},
    track,
};

pub(crate) fn best_laps(course: &Course, state: &State) -> Vec<Feat> {
    if is_repaved(&course.scene) {
        return Vec::new();
    }
    let best =
        |car: &Car| Some(Feat::fastest(car.seat, &course.scene.track, car.progress.best_lap_ms?));
    state.cars.iter().filter_map(best).collect()
}

fn is_repaved(scene: &Scene) -> bool {
    let usual = track::layout(&Options::builder().track(scene.track.as_str()).build());
    !usual.is_ok_and(|usual| usual.surface == scene.surface && usual.stretches == scene.stretches)
}
