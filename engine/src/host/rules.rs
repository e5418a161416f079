use std::{cmp::Ordering, ops::RangeInclusive, sync::Arc};

use super::{
    Caller, Error, Fault, Position, Script, Step, catch_panic,
    erased::{self, ErasedState},
    homes,
    position::{MatchSetup, Saved},
};
use crate::{
    By, Clock, Dice, Entrant, Game, Json, Part, Refusal, Report, Schemas, Seat,
    narration::NarrationCalls,
    parties::{PartyCalls, takes_no_entry},
    presentation::PresentationCalls,
    shared_world::WorldCalls,
    within,
};

type Setup = fn(&Json, &[Entrant], &mut Dice) -> Result<(Json, Json), Refusal>;
type Load = fn(&Json, &Json) -> Result<Arc<dyn ErasedState>, Fault>;

/// A game, with its types erased.
#[derive(Clone, Copy)]
pub struct Rules {
    name: &'static str,
    version: u32,
    seats: (u16, u16),
    reveals_replay: bool,
    is_cooperative: bool,
    answers_are_hints: bool,
    has_one_view: bool,
    pub(crate) has_undo: bool,
    has_choices: bool,
    pub(crate) has_clocks: bool,
    has_instant_orders: bool,
    has_bounded_turns: bool,
    has_bounded_previews: bool,
    pub(super) takes_orders_out_of_turn: bool,
    pub(super) ranks_resigned_last: bool,
    pub(super) turns_max: u32,
    schemas: fn() -> Schemas,
    read_options: fn(&Json) -> Result<Json, Refusal>,
    check_clock: fn(&Json, Clock) -> Result<(), Refusal>,
    keep_seats: fn(&Json, &[Seat]) -> Result<Json, Refusal>,
    setup: Setup,
    load: Load,
    pub(super) parties: Option<PartyCalls>,
    pub(super) narration: Option<NarrationCalls>,
    pub(super) presentation: Option<PresentationCalls>,
    pub(super) home: Option<homes::HomeCalls>,
    pub(super) world: Option<WorldCalls>,
    upgrade: fn(Part, u32, Json) -> Json,
    script: Option<&'static Script>,
}

/// Stored JSON, and the rules version that wrote it.
#[derive(Clone, Debug)]
pub struct Versioned {
    pub json: Json,
    pub rules_version: u32,
}

impl Rules {
    pub fn of<G: Game>() -> Self {
        Self {
            name: G::NAME,
            version: G::RULES_VERSION,
            seats: G::SEATS.into_inner(),
            reveals_replay: G::REVEALS_REPLAY,
            is_cooperative: G::IS_COOPERATIVE,
            answers_are_hints: G::QUESTIONS.is_some_and(|questions| questions.are_hints),
            has_one_view: G::HAS_ONE_VIEW,
            has_choices: G::CHOICES.is_some(),
            has_clocks: G::CLOCKS.is_some(),
            has_instant_orders: G::INSTANT_ORDERS.is_some(),
            has_undo: G::UNDO.is_some(),
            has_bounded_turns: G::HAS_BOUNDED_TURNS,
            has_bounded_previews: G::PREVIEWS.is_some_and(|previews| previews.are_bounded),
            takes_orders_out_of_turn: G::TAKES_ORDERS_OUT_OF_TURN,
            ranks_resigned_last: G::RANKS_RESIGNED_LAST,
            turns_max: G::TURNS_MAX,
            schemas: Schemas::of::<G>,
            read_options: |options| Ok(Json::of(&options.read::<G::Options>()?)),
            check_clock: |options, clock| G::check_clock(&options.read()?, clock),
            keep_seats: erased::keep_seats::<G>,
            setup: erased::setup::<G>,
            load: erased::load::<G>,
            parties: G::PARTIES.map(|parties| parties.0),
            narration: G::NARRATION.map(|narration| narration.0),
            presentation: G::PRESENTATION.map(|presentation| presentation.0),
            home: G::HOME.map(|home| home.calls),
            world: G::SHARED_WORLD.map(|world| world.0),
            upgrade: G::upgrade,
            script: None,
        }
    }

    /// The rules of a script. `G` implements every optional trait, and this keeps those that it uses.
    pub fn of_script<G: Game>(script: &'static Script) -> Self {
        let (all, declared) = (Self::of::<G>(), &script.declared);
        let summarised = Vec::from_iter(declared.summarised.iter().map(String::as_str)).leak();
        let own = |calls| PresentationCalls { about: &declared.about, summarised, ..calls };
        Self {
            name: &declared.name,
            version: declared.version,
            seats: declared.seats,
            reveals_replay: declared.reveals_replay,
            is_cooperative: declared.cooperative,
            answers_are_hints: script.has("answer") && declared.answers_are_hints,
            has_one_view: declared.one_view,
            has_choices: script.has("choices"),
            has_clocks: script.has("timeLeft"),
            has_instant_orders: script.has("isInstant"),
            has_undo: script.has("mayUndo"),
            takes_orders_out_of_turn: declared.takes_orders_out_of_turn,
            ranks_resigned_last: declared.ranks_resigned_last,
            turns_max: declared.turns_max,
            parties: all.parties.filter(|_| script.has("parties.announce")),
            narration: all.narration.filter(|_| script.has("narrate") || script.has("ending")),
            presentation: all.presentation.map(own),
            home: all.home.filter(|_| script.has("home.found")),
            world: all.world.filter(|_| script.has("world.create")),
            script: Some(script),
            ..all
        }
    }

    pub fn script(&self) -> Option<&'static Script> {
        self.script
    }

    /// Runs the game's code outside a match.
    pub(crate) fn call<T, E: From<Fault>>(
        &self,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        catch_panic(|| match self.script {
            Some(_) => Caller { rules: *self, setup: None, turn: 0 }.run(work),
            None => work(),
        })
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn seats(&self) -> RangeInclusive<u16> {
        self.seats.0..=self.seats.1
    }

    pub fn schemas(&self) -> Schemas {
        self.script.map_or_else(self.schemas, |script| script.schemas.clone())
    }

    pub fn reveals_replay(&self) -> bool {
        self.reveals_replay
    }

    pub fn is_cooperative(&self) -> bool {
        self.is_cooperative
    }

    pub fn answers_are_hints(&self) -> bool {
        self.answers_are_hints
    }

    pub fn has_one_view(&self) -> bool {
        self.has_one_view
    }

    /// Whether every seat's prompt is a spectator's as a turn opens.
    pub fn has_one_prompt(&self) -> bool {
        self.has_one_view
            && !(self.has_choices || self.has_clocks || self.has_instant_orders || self.has_undo)
    }

    pub fn has_instant_orders(&self) -> bool {
        self.has_instant_orders
    }

    pub fn has_bounded_turns(&self) -> bool {
        self.has_bounded_turns
    }

    pub fn has_bounded_previews(&self) -> bool {
        self.has_bounded_previews
    }

    pub fn check_clock(&self, options: &Json, clock: Clock) -> Result<(), Error> {
        self.call(|| Ok((self.check_clock)(options, clock)?))
    }

    /// The options of a match that starts with only some of its seats.
    pub fn keep_seats(&self, options: &Json, kept: &[Seat]) -> Result<Json, Error> {
        self.call(|| Ok((self.keep_seats)(options, kept)?))
    }

    /// Parses options, and returns them in the form to store.
    pub fn read_options(&self, options: &Json) -> Result<Json, Error> {
        self.call(|| Ok((self.read_options)(options)?))
    }

    /// Builds a party from `entry` for a player who brings nothing from a home.
    pub fn choose(&self, options: &Json, entry: &Json) -> Result<Json, Error> {
        self.call(|| Ok((self.parties.ok_or_else(takes_no_entry)?.choose)(options, entry)?))
    }

    pub fn admit(&self, announced: &Json, others: &[Json]) -> Result<(), Error> {
        self.call(|| {
            Ok(self.parties.map_or(Ok(()), |parties| (parties.admit)(announced, others))?)
        })
    }

    /// What everyone may know of a party.
    pub fn announce(&self, party: &Json) -> Result<Option<Json>, Fault> {
        let announced = self.call(|| Ok(self.parties.map(|parties| (parties.announce)(party))))?;
        announced.transpose().map_err(|cause| Fault(format!("the party cannot be read: {cause}")))
    }

    /// Sets a match up. The step's record is turn 0, which holds only the first view.
    pub fn start(&self, options: &Json, entrants: Vec<Entrant>, seed: &str) -> Result<Step, Error> {
        within("seats", entrants.len(), self.seats.0.into()..=self.seats.1.into())?;
        self.call(|| {
            let (scene, game) = (self.setup)(options, &entrants, &mut Self::setup_dice(seed))?;
            let erased = (self.load)(&scene, &game)?;
            let constants = MatchSetup { rules: *self, scene, entrants, seed: seed.to_owned() };
            let saved = Saved::at_the_start(game);
            let position = Position::new(Arc::new(constants), erased, &saved, None);
            Ok(position.into_step(&saved, Vec::new(), Report::default()))
        })
    }

    /// Like [`start`](Self::start), for seats that are all players or all bots, with no parties.
    pub fn start_alike(
        &self,
        options: &Json,
        by: By,
        seats: u16,
        seed: &str,
    ) -> Result<Step, Error> {
        let entrant =
            |seat| Entrant::builder().seat(seat).by(by).name(format!("Seat {seat}")).build();
        self.start(options, Seat::all(seats.into()).map(entrant).collect(), seed)
    }

    pub(crate) fn setup_dice(seed: &str) -> Dice {
        Dice::new(seed, 0, "setup")
    }

    /// Resumes a match from its scene and the `state` of its last [`Step`].
    pub fn load(
        &self,
        scene: Versioned,
        state: Versioned,
        entrants: Vec<Entrant>,
        seed: &str,
    ) -> Result<Position, Fault> {
        let mut saved: Saved =
            state.json.read().map_err(|cause| Fault(format!("the state is damaged: {cause}")))?;
        let older_state = (state.rules_version < self.version).then(|| state.json.clone());
        saved.game = self.upgrade(Part::State, Versioned { json: saved.game, ..state })?;
        let scene = self.upgrade(Part::Scene, scene)?;
        self.call(|| {
            let erased = (self.load)(&scene, &saved.game)?;
            let constants = MatchSetup { rules: *self, scene, entrants, seed: seed.to_owned() };
            Ok(Position::new(Arc::new(constants), erased, &saved, older_state))
        })
    }

    /// Migrates stored data to this rules version.
    pub fn upgrade(&self, part: Part, stored: Versioned) -> Result<Json, Fault> {
        let Versioned { json, rules_version } = stored;
        match rules_version.cmp(&self.version) {
            Ordering::Less => self.call(|| Ok((self.upgrade)(part, rules_version, json))),
            Ordering::Equal => Ok(json),
            Ordering::Greater => Err(Fault(format!(
                "it was stored under {} rules version {rules_version}, and this program has {}",
                self.name, self.version
            ))),
        }
    }
}
