//! `raid`: four heroes see what the boss is about to do, and find the tiles that survive it while
//! dealing the most damage. There is no chance in it. Its wire types are in
//! [`turnpike_raid_types`].

mod advice;
mod board;
mod heroes;
mod home;
mod levels;
mod round;
mod script;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::{collections::BTreeSet, ops::RangeInclusive, time::Duration};

pub use advice::{Solution, solve};
use schemars::JsonSchema;
use serde::Serialize;
use turnpike_engine::{
    Audience, Bot, By, Dice, Entrant, Feat, Game, HomeRules, Json, Move, Outcome, Proposal,
    Refusal, Report, Schemas, Seat, Status, Viewer,
};
use turnpike_raid_types::{
    Entry, Event, Hint, Level, LevelChoice, Options, Orders, Preview, Question, Scene, View,
};

use self::{home::Party, state::State};

/// The game, to be listed in a server.
pub struct Raid;

/// Restarts could otherwise go on for ever.
const TURNS_MAX: u32 = 1000;

pub fn shipped_level(name: &str) -> Result<Level, Refusal> {
    levels::shipped(name)
}

/// A view. A bot is an ally who knows the level by heart, so it also gets the script, which is
/// never sent.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(with = "View")]
pub struct Sight {
    view: View,
    #[serde(skip)]
    state: Option<State>,
}

impl Game for Raid {
    const NAME: &str = "raid";
    const SEATS: RangeInclusive<u16> = 1..=4;
    const RULES_VERSION: u32 = 1;
    const REVEALS_REPLAY: bool = true;
    const TAKES_ORDERS_OUT_OF_TURN: bool = true;
    const RANKS_RESIGNED_LAST: bool = false;
    const IS_COOPERATIVE: bool = true;
    const HOME: Option<HomeRules<Self>> = Some(HomeRules::new());

    type Options = Options;
    type Scene = Scene;
    type State = State;
    type Orders = Orders;
    type View = Sight;

    fn setup(
        options: &Options,
        entrants: &[Entrant],
        _: &mut Dice,
    ) -> Result<(Scene, State), Refusal> {
        let level = levels::chosen(options)?;
        let classes: Vec<_> = level.heroes.iter().map(|hero| hero.class).collect();
        let state = State::new(levels::script(&level)?, &classes, entrants)?;
        let shipped =
            (!matches!(options.level, Some(LevelChoice::Own(_)))).then(|| options.level_name());
        let next = levels::SHIPPED.iter().skip_while(|(name, _)| Some(*name) != shipped).nth(1);
        let scene = Scene {
            name: level.name,
            about: level.about,
            level: shipped.map(String::from),
            next_level: next.map(|(name, _)| name.to_string()),
            width: level.width,
            height: level.height,
            rounds: state.script.last_round().into(),
            boss_name: level.boss.name,
            boss_hp: state.board.boss_hp.into(),
            classes: classes.into_iter().map(heroes::describe).collect(),
            bots: entrants.iter().filter(|each| each.by == By::Bot).map(|each| each.seat).collect(),
        };
        Ok((scene, state))
    }

    fn status(_: &Scene, state: &State) -> Status {
        let reason = match state.board.is_over() {
            true if state.board.is_won() => "victory",
            true => "defeat",
            false if state.turns_played >= TURNS_MAX => "max_turns",
            false => return Status::Waiting(state.seats_in_play().map(|(seat, _)| seat).collect()),
        };
        Status::Over(Outcome::new(reason, state.standings()))
    }

    fn check(_: &Scene, state: &State, proposal: &Proposal<Orders>) -> Result<(), Refusal> {
        state.check(proposal.seat, &proposal.orders, &proposal.drafts)
    }

    fn resolve(_: &Scene, state: &mut State, moves: &[Move<Orders>], _: &mut Dice) -> Report {
        let mut report = Report::default();
        state.resolve(moves).iter().for_each(|event| report.tell(Audience::Everyone, event));
        report
    }

    fn view(_: &Scene, state: &State, viewer: Viewer) -> Sight {
        let could_be_a_bot = matches!(viewer, Viewer::Seat(_));
        Sight { view: view::view(state), state: could_be_a_bot.then(|| state.clone()) }
    }

    /// A round is a puzzle, to be talked over.
    fn turn_time(_: &Scene, _: &State) -> Duration {
        Duration::from_secs(180)
    }

    fn is_ranked(scene: &Scene) -> bool {
        scene.level.is_some()
    }

    fn feats(scene: &Scene, state: &State) -> Vec<Feat> {
        let winners = state.standings().into_iter().filter(|each| each.won).map(|each| each.seat);
        let rounds = state.board.round.into();
        winners
            .filter_map(|seat| Some(Feat::fewest(seat, scene.level.as_ref()?, rounds, "rounds")))
            .collect()
    }

    fn shares(_: &Scene, _: &State, _: Seat, _: Seat) -> bool {
        true
    }

    fn preview(
        _: &Scene,
        state: &State,
        proposal: &Proposal<Orders>,
        _: &mut Dice,
    ) -> Result<Json, Refusal> {
        let moves = state.moves_with(proposal.seat, &proposal.orders, &proposal.drafts);
        Ok(Json::of(&view::preview(state, moves)))
    }

    fn answer(_: &Scene, state: &State, _: Seat, question: &Json) -> Result<Json, Refusal> {
        match question.read() {
            Ok(Question::Hint) => Ok(Json::of(&advice::hint(state))),
            _ => Err(Refusal::new("the only question is \"hint\"")),
        }
    }

    fn describe(schemas: &mut Schemas) {
        schemas.sends::<Event>("event").sends::<Preview>("preview");
        schemas.takes::<Question>("question").sends::<Hint>("answer");
    }

    fn bot(scene: &Scene, sight: &Sight, bot: &mut Bot<Orders>) -> Option<Orders> {
        Some(advice::bot(scene, sight.state.as_ref()?, bot.seat, &bot.drafts))
    }

    fn choose(options: &Options, entry: &Json) -> Result<Json, Refusal> {
        Ok(Json::of(&Party::picking(options, entry.read()?, BTreeSet::new())?))
    }

    fn admit(announced: &Json, others: &[Json]) -> Result<(), Refusal> {
        let wanted = announced.read::<Entry>()?.heroes;
        for other in others {
            if let Some(hero) =
                other.read::<Entry>()?.heroes.iter().find(|hero| wanted.contains(hero))
            {
                return Err(Refusal::new(format!("another player has picked the {hero}")));
            }
        }
        Ok(())
    }

    fn announce(party: &Json) -> Option<Json> {
        Some(Json::of(&Entry { heroes: party.read::<Party>().ok()?.heroes }))
    }
}
