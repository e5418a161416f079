//! Writes a match's replay as the server would, and verifies it.

use turnpike_protocol::{
    Match, MatchId, MatchStatus,
    replay::{Header, Line, Over},
};
use uuid::Uuid;

use super::Failure;
use crate::{
    Json,
    host::{Step, Verifier},
};

pub(super) fn verify(options: &Json, seed: &str, steps: &[Step]) -> Result<(), Failure> {
    let (first, last) = (&steps[0], &steps[steps.len() - 1].position);
    let rules = [last.rules()];
    let turns = steps[1..].iter().map(|step| Line::Turn(step.record.clone().revealed_line()));
    let over =
        last.outcome().map(|outcome| Over { outcome: outcome.clone(), ending: String::new() });

    let mut verifier = Verifier::new(&rules);
    let mut lines = [Line::Header(Box::new(Header {
        info: Match {
            id: MatchId(Uuid::nil()),
            code: String::new(),
            link: String::new(),
            game: last.rules().name().into(),
            status: MatchStatus::Over,
            turn: last.turns_played(),
            seed_chosen: true,
            seats: Vec::new(),
            options: options.clone(),
            created_ms: 0,
            deadline_ms: None,
            waiting: Vec::new(),
            summary: String::new(),
            private: false,
            rated: false,
            creator: None,
            event: None,
            turn_ms: None,
            min_turn_ms: None,
            outcome: None,
            rematch: None,
            moved: Default::default(),
        },
        rules_version: last.rules().version(),
        options: options.clone(),
        entrants: last.entrants().into(),
        scene: last.scene().clone(),
        seed: Some(seed.into()),
        view: first.record.clone().revealed_line().view,
        format: turnpike_protocol::replay::FORMAT,
        redacted: false,
        narrated: false,
    }))]
    .into_iter()
    .chain(turns)
    .chain(over.map(Line::Over));
    let fed = lines.try_for_each(|line| verifier.feed(Json::of(&line).text()));
    fed.and_then(|()| verifier.finish()).map(drop).map_err(|flaw| {
        let why = "the replay does not verify, so the rules depend on more than their arguments";
        (flaw.turn, format!("{why}: {}", flaw.cause))
    })
}
