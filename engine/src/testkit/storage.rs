//! Checks that serializing the state loses nothing, by playing the match again without serializing.

use super::Failure;
use crate::{
    Game, Json, Seat, Viewer,
    host::{self, Error, Rules, Step, erased},
};

pub(super) fn compare<G: Game>(options: &Json, seed: &str, steps: &[Step]) -> Result<(), Failure> {
    let mut turn = 0;
    let entrants = steps[0].position.entrants();
    let difference = steps[0].position.rules().call::<_, Error>(|| {
        let options = options.read().map_err(crate::Refusal::from)?;
        let (scene, mut state) = G::setup(&options, entrants, &mut Rules::setup_dice(seed))?;
        let mut earlier_state = state.clone();
        for (index, step) in steps.iter().enumerate() {
            turn = step.record.turn();
            let mut pairs = Vec::new();
            let (record, lone) = (&step.record, step.record.lone_action());
            if lone.is_some_and(|action| action.undo) {
                state = earlier_state.clone();
            } else if let Some(Step { position, .. }) = steps[..index].last() {
                let (thinking, mut dice) =
                    (position.thinking(&record.thinking_ms), position.resolve_dice());
                let moves = erased::moves::<G>(&record.orders, &thinking)?;
                earlier_state = state.clone();
                let report = position.call(|| {
                    erased::play::<G>(
                        &scene,
                        &mut state,
                        &moves,
                        lone.is_some(),
                        &thinking,
                        &mut dice,
                    )
                })?;
                pairs.push(("report", Json::of(&step.record.report), Json::of(&report)));
            }
            pairs.push(("state", step.game_state(), Json::of(&state)));
            for viewer in Seat::all(entrants.len()).map(Viewer::Seat).chain([Viewer::Spectator]) {
                let view = Json::of(&step.position.enter(|| G::view(&scene, &state, viewer)));
                pairs.push(("view", step.position.view(viewer)?, view));
            }
            let differs = |(name, stored, kept): &(&str, Json, Json)| {
                host::compare::compare(name, stored, kept).err()
            };
            if let Some(difference) = pairs.iter().find_map(differs) {
                return Ok(Some(difference));
            }
        }
        Ok(None)
    });
    match difference.unwrap_or_else(|error| Some(error.to_string())) {
        Some(cause) => Err((turn, format!("the state does not survive storage: {cause}"))),
        None => Ok(()),
    }
}
