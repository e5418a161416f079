//! The one place where JSON becomes a game's own types, and back.

use std::{any::Any, collections::BTreeMap, sync::Arc, time::Duration};

use serde::de::DeserializeOwned;
use turnpike_protocol::{packed::Packed, replay::Submission};

use super::{Error, Fault, LoadedHome, Settled, homes::Returning};
use crate::{
    Action, Arrival, Bot, By, Choice, Dice, Draft, Entrant, Feat, Game, Json, Move, Proposal,
    Refusal, Report, Seat, Secret, Standing, Status, Viewer,
};

/// How long each seat that the turn waited for took. Empty in a match without clocks.
pub(crate) type Thinking = BTreeMap<Seat, Duration>;

/// A game's scene and state, with their types erased.
pub(crate) trait ErasedState: Send + Sync {
    fn state(&self) -> Json;
    /// Another state in the same scene.
    fn with_state(&self, state: &Json) -> Result<Arc<dyn ErasedState>, Fault>;
    fn status(&self) -> Status;
    fn time_left(&self) -> Vec<Duration>;
    fn is_instant(&self, seat: Seat, orders: &Json) -> Result<bool, Refusal>;
    fn turn_time(&self) -> Duration;
    fn standings(&self) -> Option<Vec<Standing>>;
    fn team(&self, seat: Seat) -> u16;
    fn is_decided(&self, resigning: &[Seat], staying: &[Seat]) -> bool;
    fn has_played(&self, seat: Seat) -> bool;
    fn is_ranked(&self) -> bool;
    fn feats(&self) -> Vec<Feat>;
    fn shares(&self, seat: Seat, ally: Seat) -> bool;
    fn view(&self, viewer: Viewer) -> Json;
    fn choices(&self, seat: Seat) -> Vec<Choice>;
    fn secrets(&self) -> Vec<Secret>;
    fn scrambled(&self, viewer: Viewer, dice: &mut Dice) -> Arc<dyn ErasedState>;
    fn check(&self, seat: Seat, orders: &Json, pending: &[Submission]) -> Result<Json, Error>;
    fn merge(&self, arrival: Arrival<&Json>) -> Result<Option<Json>, Error>;
    fn preview(
        &self,
        seat: Seat,
        orders: &Json,
        pending: &[Submission],
        with_grid: bool,
        dice: &mut Dice,
    ) -> Result<Packed, Error>;
    fn answer(&self, seat: Seat, question: &Json) -> Result<Json, Refusal>;
    fn bot(
        &self,
        seat: Seat,
        pending: &[Submission],
        dice: Dice,
    ) -> Result<Option<Submission>, Fault>;
    fn resolve(
        &self,
        orders: &[Submission],
        thinking: &Thinking,
        dice: &mut Dice,
    ) -> Result<Resolved, Fault>;
    fn settle(&self, returning: Returning, loaded: &LoadedHome) -> Result<Settled, Fault>;
}

pub(crate) struct Resolved {
    pub(super) erased: Arc<dyn ErasedState>,
    pub(super) state: Json,
    pub(super) report: Report,
    /// Whether the turn had one move, and the game would let its player take it back.
    pub(super) may_undo: bool,
}

pub(super) fn keep_seats<G: Game>(options: &Json, kept: &[Seat]) -> Result<Json, Refusal> {
    let mut options = options.read()?;
    G::keep_seats(&mut options, kept).map(|()| Json::of(&options))
}

/// Returns the scene and the initial state.
pub(super) fn setup<G: Game>(
    options: &Json,
    entrants: &[Entrant],
    dice: &mut Dice,
) -> Result<(Json, Json), Refusal> {
    let (scene, state) = G::setup(&options.read()?, entrants, dice)?;
    Ok((Json::of(&scene), Json::of(&state)))
}

pub(super) fn load<G: Game>(scene: &Json, state: &Json) -> Result<Arc<dyn ErasedState>, Fault> {
    let scene = Arc::new(read_back("scene", scene)?);
    Ok(Arc::new(TypedState::<G> { scene, state: read_back("state", state)? }))
}

pub(crate) fn read_back<T: DeserializeOwned>(what: &str, stored: &Json) -> Result<T, Fault> {
    stored.read().map_err(|cause| Fault(format!("the {what} cannot be read: {cause}")))
}

fn to_move<G: Game>(each: &Submission, thinking: &Thinking) -> Result<Move<G::Orders>, Fault> {
    let action = match &each.orders {
        Some(orders) => Action::Orders(read_back("orders", orders)?),
        None => Action::Resign,
    };
    let thinking = thinking.get(&each.seat).copied().unwrap_or_default();
    Ok(Move { seat: each.seat, by: each.by, action, thinking })
}

fn charge<G: Game>(
    scene: &G::Scene,
    state: &mut G::State,
    thinking: impl IntoIterator<Item = (Seat, Duration)>,
) {
    if let Some(clocks) = G::CLOCKS {
        thinking.into_iter().for_each(|(seat, time)| (clocks.charge)(scene, state, seat, time));
    }
}

/// Plays a turn on the game's own types. If it is instant, only its first move is played.
pub(crate) fn play<G: Game>(
    scene: &G::Scene,
    state: &mut G::State,
    moves: &[Move<G::Orders>],
    is_instant: bool,
    thinking: &Thinking,
    dice: &mut Dice,
) -> Result<Report, Fault> {
    let thinking = thinking.iter().map(|(&seat, &time)| (seat, time));
    if !is_instant {
        charge::<G>(scene, state, thinking);
        return Ok(G::resolve(scene, state, moves, dice));
    }
    let (Some(rules), [Move { seat, action: Action::Orders(orders), .. }, ..]) =
        (G::INSTANT_ORDERS, moves)
    else {
        return Err(Fault(format!("{} has no instant orders", G::NAME)));
    };
    let report = (rules.resolve)(scene, state, *seat, orders, dice);
    let awaited = match (thinking.len() > 0).then(|| G::status(scene, state)) {
        Some(Status::Waiting(seats)) => seats,
        _ => Vec::new(),
    };
    charge::<G>(scene, state, thinking.filter(|(seat, _)| !awaited.contains(seat)));
    Ok(report)
}

pub(crate) fn moves<G: Game>(
    orders: &[Submission],
    thinking: &Thinking,
) -> Result<Vec<Move<G::Orders>>, Fault> {
    orders.iter().map(|each| to_move::<G>(each, thinking)).collect()
}

struct TypedState<G: Game> {
    scene: Arc<G::Scene>,
    state: G::State,
}

impl<G: Game> TypedState<G> {
    fn drafts(&self, ally: Seat, pending: &[Submission]) -> Result<Vec<Draft<G::Orders>>, Fault> {
        let shared =
            pending.iter().filter(|each| each.seat != ally && self.shares(each.seat, ally));
        shared
            .filter_map(|each| Some((each.seat, each.orders.as_ref()?)))
            .map(|(seat, orders)| Ok(Draft { seat, orders: read_back("orders", orders)? }))
            .collect()
    }

    fn checked(
        &self,
        seat: Seat,
        orders: &Json,
        pending: &[Submission],
    ) -> Result<Proposal<G::Orders>, Error> {
        let orders = orders.read().map_err(Refusal::from)?;
        let proposal = Proposal { seat, orders, drafts: self.drafts(seat, pending)? };
        G::check(&self.scene, &self.state, &proposal)?;
        Ok(proposal)
    }
}

impl<G: Game> ErasedState for TypedState<G> {
    fn state(&self) -> Json {
        Json::of(&self.state)
    }

    fn with_state(&self, state: &Json) -> Result<Arc<dyn ErasedState>, Fault> {
        Ok(Arc::new(Self { scene: self.scene.clone(), state: read_back("state", state)? }))
    }

    fn time_left(&self) -> Vec<Duration> {
        G::CLOCKS.map(|clocks| (clocks.time_left)(&self.scene, &self.state)).unwrap_or_default()
    }

    fn is_instant(&self, seat: Seat, orders: &Json) -> Result<bool, Refusal> {
        let Some(rules) = G::INSTANT_ORDERS else { return Ok(false) };
        Ok((rules.is_instant)(&self.scene, &self.state, seat, &orders.read()?))
    }

    fn status(&self) -> Status {
        G::status(&self.scene, &self.state)
    }

    fn turn_time(&self) -> Duration {
        G::turn_time(&self.scene, &self.state)
    }

    fn standings(&self) -> Option<Vec<Standing>> {
        G::standings(&self.scene, &self.state)
    }

    fn team(&self, seat: Seat) -> u16 {
        if G::IS_COOPERATIVE { 0 } else { G::team(&self.scene, &self.state, seat) }
    }

    fn is_decided(&self, resigning: &[Seat], staying: &[Seat]) -> bool {
        !G::IS_COOPERATIVE && G::is_decided(&self.scene, &self.state, resigning, staying)
    }

    fn has_played(&self, seat: Seat) -> bool {
        G::has_played(&self.scene, &self.state, seat)
    }

    fn is_ranked(&self) -> bool {
        G::is_ranked(&self.scene)
    }

    fn feats(&self) -> Vec<Feat> {
        G::feats(&self.scene, &self.state)
    }

    fn shares(&self, seat: Seat, ally: Seat) -> bool {
        G::shares(&self.scene, &self.state, seat, ally)
    }

    fn view(&self, viewer: Viewer) -> Json {
        let view = G::view(&self.scene, &self.state, viewer);
        // A script's view is JSON already, and encoding it would copy it and parse it again.
        (&view as &dyn Any).downcast_ref().cloned().unwrap_or_else(|| Json::of(&view))
    }

    fn choices(&self, seat: Seat) -> Vec<Choice> {
        G::CHOICES.map(|rules| rules.0(&self.scene, &self.state, seat)).unwrap_or_default()
    }

    fn secrets(&self) -> Vec<Secret> {
        G::secrets(&self.scene, &self.state).into_iter().filter(|each| !each.is_blank()).collect()
    }

    fn scrambled(&self, viewer: Viewer, dice: &mut Dice) -> Arc<dyn ErasedState> {
        let mut state = self.state.clone();
        G::scramble(&self.scene, &mut state, viewer, dice);
        Arc::new(Self { scene: self.scene.clone(), state })
    }

    fn check(&self, seat: Seat, orders: &Json, pending: &[Submission]) -> Result<Json, Error> {
        let typed = self.checked(seat, orders, pending)?.orders;
        if serde_json::to_vec(&typed).is_ok_and(|text| text == orders.text().as_bytes()) {
            return Ok(orders.clone());
        }
        let stored = Json::of(&typed);
        // 1e39 is read as an infinite f32 and written as null, which would fail the whole turn.
        stored.read::<G::Orders>().map_err(Refusal::from)?;
        Ok(stored)
    }

    fn merge(&self, arrival: Arrival<&Json>) -> Result<Option<Json>, Error> {
        let Arrival { seat, orders, turns_late, earlier } = arrival;
        let orders = orders.read().map_err(Refusal::from)?;
        let earlier = earlier.map(|earlier| read_back("orders", earlier)).transpose()?;
        let arrival = Arrival { seat, orders, turns_late, earlier };
        Ok(G::merge(&self.scene, &self.state, arrival).map(|merged| Json::of(&merged)))
    }

    fn preview(
        &self,
        seat: Seat,
        orders: &Json,
        pending: &[Submission],
        with_grid: bool,
        dice: &mut Dice,
    ) -> Result<Packed, Error> {
        let proposal = self.checked(seat, orders, pending)?;
        let rules =
            G::PREVIEWS.ok_or_else(|| Refusal::new(format!("{} has no previews", G::NAME)))?;
        Ok((rules.preview)(&self.scene, &self.state, &proposal, with_grid, dice)?)
    }

    fn answer(&self, seat: Seat, question: &Json) -> Result<Json, Refusal> {
        let none = || Refusal::new(format!("{} answers no questions", G::NAME));
        (G::QUESTIONS.ok_or_else(none)?.answer)(&self.scene, &self.state, seat, question)
    }

    fn bot(
        &self,
        seat: Seat,
        pending: &[Submission],
        dice: Dice,
    ) -> Result<Option<Submission>, Fault> {
        let mut bot = Bot { seat, drafts: self.drafts(seat, pending)?, dice };
        let Some(orders) = G::bot_with_state(&self.scene, &self.state, &mut bot) else {
            return Ok(None);
        };
        let proposal = Proposal { seat, orders, drafts: self.drafts(seat, pending)? };
        G::check(&self.scene, &self.state, &proposal)
            .map_err(|why| Fault(format!("the bot in seat {seat} gave illegal orders: {why}")))?;
        let instant = G::INSTANT_ORDERS.is_some_and(|rules| {
            (rules.is_instant)(&self.scene, &self.state, seat, &proposal.orders)
        });
        Ok(Some(Submission {
            instant,
            ..Submission::orders(seat, By::Bot, Json::of(&proposal.orders))
        }))
    }

    fn resolve(
        &self,
        orders: &[Submission],
        thinking: &Thinking,
        dice: &mut Dice,
    ) -> Result<Resolved, Fault> {
        let (moves, mut next) = (moves::<G>(orders, thinking)?, self.state.clone());
        let is_instant = orders.iter().any(|each| each.instant);
        let report = play::<G>(&self.scene, &mut next, &moves, is_instant, thinking, dice)?;
        let may_undo = match (G::UNDO, &moves[..]) {
            (Some(rules), [Move { seat, by: By::Player, action: Action::Orders(orders), .. }]) => {
                rules.0(&self.scene, &self.state, &next, *seat, orders)
            }
            _ => false,
        };
        // Continue from the serialized state, so that a server restart cannot change a result.
        let state = Json::of(&next);
        Ok(Resolved { erased: self.with_state(&state)?, state, report, may_undo })
    }

    fn settle(&self, returning: Returning, loaded: &LoadedHome) -> Result<Settled, Fault> {
        let home = G::HOME.ok_or_else(|| Fault(format!("{} has no homes", G::NAME)))?;
        (home.settle)(&self.scene, &self.state, returning, loaded)
    }
}
