use std::time::Duration;

use turnpike_engine::{Clock, host::Rules};
use turnpike_protocol::{Code, Failure, Json, http::NewMatch};

use super::content::Content;
use crate::{
    admission::{JobOwner, Urgency},
    model::Settings,
    support::{
        game_refusal,
        limits::{ALIAS_BYTES, SEATS, SEED_BYTES_MAX, TURN_MS, within},
        random,
    },
};

/// Validates a request for a match, except for what only the game's setup can check.
pub(super) fn check(
    rules: Rules,
    content: &Content,
    request: &NewMatch,
) -> Result<Settings, Failure> {
    let seats = within("seats", request.seats, SEATS)?;
    let bots = within("bots", request.bots.unwrap_or(0), 0..=seats)?;
    let turn_ms = request.turn_ms.map(|ms| within("turn_ms", ms, TURN_MS)).transpose()?;
    let shortest = 0..=turn_ms.unwrap_or(*TURN_MS.end());
    let min_turn_ms =
        request.min_turn_ms.map(|ms| within("min_turn_ms", ms, shortest)).transpose()?;
    if request.seed.as_ref().is_some_and(|seed| seed.len() > SEED_BYTES_MAX) {
        let why = format!("seed: must be at most {SEED_BYTES_MAX} bytes");
        return Err(Failure::new(Code::BadRequest, why));
    }
    let is_unfit =
        |alias: &String| !ALIAS_BYTES.contains(&alias.len()) || alias.contains(char::is_control);
    if request.alias.as_ref().is_some_and(is_unfit) {
        let why = format!("alias: must be one line of 1 to {} bytes", ALIAS_BYTES.end());
        return Err(Failure::new(Code::BadRequest, why));
    }
    if request.alias.is_some() && request.seed.is_some() {
        let why = "alias: cannot go with a seed, as the other players would not know that every roll is foreseen";
        return Err(Failure::new(Code::BadRequest, why));
    }
    let options = request.options.clone().unwrap_or_else(Json::empty_object);
    let invalid = |error| game_refusal(Code::InvalidOptions, error);
    let (options, mut clock) = (rules.read_options(&options).map_err(invalid)?, Clock::default());
    // Only now, as reading has left one way to write the options.
    let options = content.resolve(rules, options);
    (clock.turn, clock.min_turn) =
        (turn_ms.map(Duration::from_millis), min_turn_ms.map(Duration::from_millis));
    rules.check_clock(&options, clock).map_err(invalid)?;
    Ok(Settings {
        game: rules.name().to_owned(),
        seats: seats as u16,
        bots: bots as u16,
        options,
        seed: request.seed.clone().unwrap_or_else(random::secret),
        seed_chosen: request.seed.is_some(),
        private: request.private.unwrap_or(false),
        rated: request.seed.is_none() && !rules.is_cooperative(),
        turn_ms,
        min_turn_ms,
    })
}

/// For the queue and the events, whose requests no player has made.
pub(super) async fn check_on_the_pool(
    lobby: &super::Lobby,
    rules: Rules,
    request: NewMatch,
) -> Result<Settings, Failure> {
    let owner = JobOwner { urgency: Urgency::Turn, address: None, subject: None };
    let config = lobby.config();
    lobby.admission.rules_pool.run(owner, move || check(rules, &config.content, &request)).await
}
