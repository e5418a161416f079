//! Works out what a finished match adds to its players' ratings, seasons, records and histories.

use turnpike_engine::{
    Feat, Part,
    host::{Rules, Verdict, Versioned},
};
use turnpike_protocol::{AccountId, Json, world::Played};

use super::{
    ratings::{self, Contestant, Strength},
    seasons,
};
use crate::{
    model::{AccountStatus, MatchRow, PlayerResult},
    store::{self, Store},
    support::now_ms,
};

const MILLIONTHS: f64 = 1e6;

/// Whether a match counts for ratings and records. A chosen seed makes every roll predictable.
fn counts(row: &MatchRow, verdict: &Verdict) -> bool {
    verdict.is_ranked && !row.settings.seed_chosen
}

pub(crate) async fn of_players(
    store: &Store,
    row: &MatchRow,
    verdict: &Verdict,
    is_cooperative: bool,
) -> store::Result<Vec<PlayerResult>> {
    let is_rated = counts(row, verdict) && row.settings.rated && verdict.are_sides_even;
    let event = row.heat.as_ref().map(|heat| &heat.occasion);
    let (mut players, mut contestants) = (Vec::new(), Vec::new());
    for &placing in &verdict.placings {
        let Some(player) = row.player(placing.seat) else { continue };
        let (mut contestant, mut skill) = (Contestant::new(placing, player.address), None);
        if is_rated || event.is_some() {
            let inputs = store.rating_inputs(player.account, &row.settings.game).await?;
            skill = inputs.skill;
            if let Some(skill) = skill {
                let [rating, uncertainty] = skill.map(|each| each as f64 / MILLIONTHS);
                contestant.strength = Strength { rating, uncertainty };
            }
            contestant.addresses.extend(inputs.signup_address);
            contestant.is_one_of_many = inputs.is_one_of_many;
        }
        // Otherwise a moderator could win by removing or banning their rival.
        let was_ejected = player.is_removed || player.account_status == AccountStatus::Banned;
        players.push((player.account, skill, (!was_ejected).then_some(player.is_bot)));
        contestants.push(contestant);
    }
    // People are rated only against people, and bot accounts only against each other.
    let [people, bots] = [false, true].map(|of_bots| {
        let alike =
            players.iter().zip(&contestants).filter(|((.., is_bot), _)| *is_bot == Some(of_bots));
        Vec::from_iter(alike.map(|(_, contestant)| contestant.clone()))
    });
    let result = |((account, skill, is_bot), own): ((_, _, Option<bool>), &Contestant)| {
        let field = is_bot.filter(|_| is_rated).map(|is_bot| if is_bot { &bots } else { &people });
        let strength = field.and_then(|field| ratings::after(own, field));
        let rating = strength.map(ratings::shown);
        let summary = Played {
            match_id: None,
            game: row.settings.game.clone(),
            event: event.map(|event| event.name.clone()),
            ended_ms: now_ms(),
            place: own.placing.place,
            seats: row.settings.seats,
            won: own.placing.won,
            quit: own.placing.quit,
            rating,
            change: rating.map(|after| after - ratings::shown(own.strength)),
            points: event.map(|_| seasons::points(own, &contestants, is_cooperative)),
            at_home: Vec::new(),
        };
        let stored = |new: Strength| {
            [new.rating, new.uncertainty].map(|each| (each * MILLIONTHS).round() as i64)
        };
        let skill_change = strength.map(|new| (skill, stored(new)));
        let season = event.map(|event| seasons::at(event.starts_ms));
        let league =
            row.heat.as_ref().and_then(|heat| heat.league.as_deref()).map(seasons::of_a_league);
        PlayerResult {
            account,
            summary,
            skill_change,
            tables: season.into_iter().chain(league).collect(),
        }
    };
    Ok(players.into_iter().zip(&contestants).map(result).collect())
}

/// A private match sets no record, as a record shows the match's id, which would let anyone in.
pub(crate) fn records(row: &MatchRow, verdict: &Verdict) -> Vec<(AccountId, Feat)> {
    let feats = verdict.feats.iter().filter(|_| counts(row, verdict) && !row.settings.private);
    feats.filter_map(|feat| Some((row.player(feat.seat)?.account, feat.clone()))).collect()
}

/// Lets a game move the records of its older rules to other boards.
pub(crate) async fn upgrade_boards(store: &Store, rules: Rules) -> store::Result<()> {
    for (board, rules_version) in store.older_boards(rules.name(), rules.version()).await? {
        let upgraded =
            rules.upgrade(Part::Board, Versioned { json: Json::of(&board), rules_version });
        // A game that is older than `Part::Board` may fail on it.
        let name = upgraded.ok().and_then(|name| name.read().ok()).unwrap_or_else(|| board.clone());
        store.move_records(rules.name(), (&board, rules_version), (&name, rules.version())).await?;
    }
    Ok(())
}
