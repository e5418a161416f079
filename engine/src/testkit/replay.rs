//! Writes a match's replay as the server would, to verify it and to save it.

use std::{io, path::PathBuf};

use sha2::{Digest, Sha256};
use turnpike_protocol::{
    Match, MatchId, MatchStatus, Occupant, SeatInfo,
    replay::{Header, Line, Over},
};
use uuid::Uuid;

use super::Failure;
use crate::{
    By, Entrant, Json, Sentence, Tone,
    host::{Step, Verifier},
};

pub(super) fn verify(options: &Json, seed: &str, steps: &[Step]) -> Result<(), Failure> {
    let rules = [steps[0].position.rules()];
    let mut verifier = Verifier::new(&rules);
    let fed =
        lines(options, seed, steps).try_for_each(|line| verifier.feed(Json::of(&line).text()));
    fed.and_then(|()| verifier.finish()).map(drop).map_err(|flaw| {
        let why = "the replay does not verify, so the rules depend on more than their arguments";
        (flaw.turn, format!("{why}: {}", flaw.cause))
    })
}

/// Saves the replay under Cargo's `target` folder or, for a script, under the current one. Its log has
/// every event with its audience, and the failure, which is marked on the timeline.
pub(super) fn save(
    options: &Json,
    seed: &str,
    steps: &[Step],
    (failed_turn, cause): Failure,
) -> io::Result<PathBuf> {
    let mut text = String::new();
    for mut line in lines(options, seed, steps) {
        if let Line::Turn(turn) = &mut line {
            turn.log =
                steps[turn.turn as usize].record.report.in_full().map(Sentence::new).collect();
            if turn.turn as usize == (failed_turn as usize).clamp(1, steps.len() - 1) {
                let finding =
                    Sentence::new(format!("The test kit, in turn {failed_turn}: {cause}"));
                turn.log.push(finding.with_tone(Tone::Bad).as_highlight());
            }
        }
        text += &format!("{}\n", Json::of(&line).text());
    }
    // Named by its content, as tests that run side by side may each find something.
    let name = format!(
        "{}-{}.jsonl",
        steps[0].position.rules().name(),
        hex::encode(&Sha256::digest(&text)[..4])
    );
    let folder = match steps[0].position.rules().script() {
        Some(_) => PathBuf::from("findings"),
        None => std::env::current_exe()?.with_file_name("findings"),
    };
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join(&name), text).map(|()| folder.join(name))
}

fn seat_of(entrant: &Entrant) -> SeatInfo {
    let occupant = if entrant.by == By::Bot { Occupant::Bot } else { Occupant::Player };
    let (account, reserved_for, party, party_text) = Default::default();
    SeatInfo {
        bot_account: false,
        removed: false,
        seat: entrant.seat,
        occupant,
        name: Some(entrant.name.clone()),
        account,
        reserved_for,
        party,
        party_text,
    }
}

fn lines(options: &Json, seed: &str, steps: &[Step]) -> impl Iterator<Item = Line> {
    let (first, last) = (steps[0].record.clone().revealed_line(), &steps[steps.len() - 1].position);
    let turns = steps[1..].iter().map(|step| Line::Turn(step.record.clone().revealed_line()));
    let over = last.outcome().map(|outcome| {
        let last_view = steps[steps.len() - 1].record.spectator_view();
        let ending = last.rules().ending(&outcome.reason, Some((last.scene(), last_view)));
        Line::Over(Over { outcome: outcome.clone(), ending })
    });
    let header = Header {
        info: Match {
            id: MatchId(Uuid::nil()),
            code: "TRIAL".into(),
            link: String::new(),
            game: last.rules().name().into(),
            status: if over.is_some() { MatchStatus::Over } else { MatchStatus::Running },
            turn: last.turns_played(),
            seed_chosen: true,
            seats: last.entrants().iter().map(seat_of).collect(),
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
            outcome: last.outcome().cloned(),
            rematch: None,
            moved: Default::default(),
        },
        rules_version: last.rules().version(),
        script: last.rules().script().map(|script| script.hash.clone()),
        options: options.clone(),
        entrants: last.entrants().into(),
        scene: last.scene().clone(),
        seed: Some(seed.into()),
        view: first.view,
        time_left_ms: first.time_left_ms,
        format: turnpike_protocol::replay::FORMAT,
        redacted: false,
        narrated: true,
    };
    [Line::Header(Box::new(header))].into_iter().chain(turns).chain(over)
}
