//! Reports each car's best lap to the track's leaderboard.

use turnpike_engine::Feat;
use turnpike_road_types::{Options, Scene};

use crate::{
    catalogue::Class,
    course::Course,
    state::{Car, State},
    track,
};

pub(crate) fn best_laps(course: &Course, state: &State) -> Vec<Feat> {
    let usual = match &course.scene.board {
        Some(of_the_hosts_track) => of_the_hosts_track.clone(),
        None if is_repaved(&course.scene) => return Vec::new(),
        None => board(&course.scene.track, state.began_under),
    };
    let best = |car: &Car| {
        let is_built = car.rig.tuning.is_some() || car.chassis().class == Class::Special;
        let board = if is_built { format!("{usual} (built)") } else { usual.clone() };
        Some(Feat::fastest(car.seat, board, car.progress.best_lap_ms?))
    };
    state.cars.iter().filter_map(best).collect()
}

/// Walls cost almost no time under rules version 1, so those laps have separate leaderboards.
pub(crate) fn board(track: &str, rules_version: u32) -> String {
    if rules_version == 1 { format!("{track} (rules 1)") } else { track.into() }
}

/// Whether the `surface` option changed the track. That option removes all stretches, so only their
/// presence is compared: the track file may have changed since the match began.
fn is_repaved(scene: &Scene) -> bool {
    let usual =
        track::layout(&Options { track: Some(scene.track.as_str().into()), ..Default::default() });
    !usual.is_ok_and(|usual| {
        usual.surface == scene.surface && usual.stretches.is_empty() == scene.stretches.is_empty()
    })
}
