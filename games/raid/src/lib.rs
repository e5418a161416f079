//! `raid`: four heroes see what the boss is about to do, and find the tiles that survive it while
//! dealing the most damage. There is no chance in it. Its wire types are in
//! [`turnpike_raid_types`].

mod advice;
mod board;
mod heroes;
mod hint;
mod home;
mod levels;
mod presentation;
mod round;
mod script;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::{collections::BTreeSet, ops::RangeInclusive, time::Duration};

pub use advice::{Solution, solve};
use turnpike_engine::{
    Audience, Bot, By, Dice, Entrant, Feat, Game, HomeRules, Move, NarrationRules, Outcome,
    Parties, PartyRules, PresentationRules, PreviewRules, Previews, Proposal, QuestionRules,
    Questions, Refusal, Report, Seat, Status, Viewer,
};
use turnpike_raid_types::{
    Entry, Hint, Level, LevelChoice, Options, Orders, Preview, Question, Scene, View,
};

use self::{home::Party, state::State};

/// The game, to be listed in a server.
pub struct Raid;

/// Restarts could otherwise go on for ever.
const TURNS_MAX: u32 = 1000;

/// The names of the shipped levels, in the order in which to play them.
pub fn shipped_levels() -> impl Iterator<Item = &'static str> {
    levels::SHIPPED.into_iter().map(|(name, _)| name)
}

pub fn shipped_level(name: &str) -> Result<Level, Refusal> {
    levels::shipped(name)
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
    const PREVIEWS: Option<PreviewRules<Self>> = Some(PreviewRules::new());
    const QUESTIONS: Option<QuestionRules<Self>> = Some(QuestionRules::new());
    const NARRATION: Option<NarrationRules<Self>> = Some(NarrationRules::new());
    const PRESENTATION: Option<PresentationRules<Self>> = Some(PresentationRules::new());
    const PARTIES: Option<PartyRules<Self>> = Some(PartyRules::new());

    type Options = Options;
    type Scene = Scene;
    type State = State;
    type Orders = Orders;
    type View = View;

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
            level: shipped.map(String::from).or(level.hosted.map(|hosted| hosted.board())),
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

    fn view(_: &Scene, state: &State, _: Viewer) -> View {
        view::view(state)
    }

    /// A long deadline, because each round is a puzzle that players discuss.
    fn turn_time(_: &Scene, _: &State) -> Duration {
        Duration::from_secs(180)
    }

    fn is_ranked(scene: &Scene) -> bool {
        scene.level.is_some()
    }

    fn feats(scene: &Scene, state: &State) -> Vec<Feat> {
        let winners = state.standings().into_iter().filter(|each| each.won).map(|each| each.seat);
        let rounds = state.board.round.into();
        let Some(level) = &scene.level else { return Vec::new() };
        winners.map(|seat| Feat::fewest(seat, level, rounds, "rounds")).collect()
    }

    fn shares(_: &Scene, _: &State, _: Seat, _: Seat) -> bool {
        true
    }

    /// A bot needs the state, because it plans with the boss's script, which views do not include.
    fn bot_with_state(scene: &Scene, state: &State, bot: &mut Bot<Orders>) -> Option<Orders> {
        Some(advice::bot(scene, state, bot.seat, &bot.drafts))
    }
}

impl Previews for Raid {
    type Preview = Preview;

    fn preview(
        _: &Scene,
        state: &State,
        proposal: &Proposal<Orders>,
        _: &mut Dice,
    ) -> Result<Preview, Refusal> {
        let moves = state.moves_with(proposal.seat, &proposal.orders, &proposal.drafts);
        Ok(view::preview(state, moves))
    }
}

impl Questions for Raid {
    type Question = Question;
    type Answer = Hint;

    fn answer(scene: &Scene, state: &State, _: Seat, question: Question) -> Result<Hint, Refusal> {
        let earlier = if let Question::HintAlong(rounds) = question { rounds } else { Vec::new() };
        Ok(hint::hint(scene, state, &earlier))
    }
}

impl Parties for Raid {
    type Entry = Entry;
    type Party = Party;
    type Announcement = Entry;

    fn choose(options: &Options, entry: Entry) -> Result<Party, Refusal> {
        Party::picking(options, entry, BTreeSet::new())
    }

    fn announce(party: &Party) -> Entry {
        Entry { heroes: party.heroes.clone() }
    }

    fn party_text(entry: &Entry) -> String {
        Vec::from_iter(entry.heroes.iter().map(ToString::to_string)).join(", ")
    }

    fn admit(new: &Entry, seated: &[Entry]) -> Result<(), Refusal> {
        match seated.iter().flat_map(|other| &other.heroes).find(|hero| new.heroes.contains(hero)) {
            Some(hero) => Err(Refusal::new(format!("another player has picked the {hero}"))),
            None => Ok(()),
        }
    }
}
