//! The one place where JSON becomes a game's own types, and back.

use std::{sync::Arc, time::Duration};

use serde::de::DeserializeOwned;
use turnpike_protocol::{packed::Packed, replay::Submission};

use super::{Error, Fault, LoadedHome, Settled, homes::Returning};
use crate::{
    Action, Arrival, Bot, Choice, Dice, Draft, Entrant, Feat, Game, Json, Move, Proposal, Refusal,
    Report, Seat, Secret, Standing, Status, Viewer,
};

/// A game's scene and state, with their types erased.
pub(crate) trait ErasedState: Send + Sync {
    fn status(&self) -> Status;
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
    fn bot(&self, seat: Seat, pending: &[Submission], dice: Dice) -> Result<Option<Json>, Fault>;
    fn resolve(&self, orders: &[Submission], dice: &mut Dice) -> Result<Resolved, Fault>;
    fn settle(&self, returning: Returning, loaded: &LoadedHome) -> Result<Settled, Fault>;
}

pub(crate) struct Resolved {
    pub(super) erased: Arc<dyn ErasedState>,
    pub(super) state: Json,
    pub(super) report: Report,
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

pub(crate) fn moves<G: Game>(orders: &[Submission]) -> Result<Vec<Move<G::Orders>>, Fault> {
    let as_move = |each: &Submission| {
        let action = match &each.orders {
            Some(orders) => Action::Orders(read_back("orders", orders)?),
            None => Action::Resign,
        };
        Ok(Move { seat: each.seat, by: each.by, action })
    };
    orders.iter().map(as_move).collect()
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
        Json::of(&G::view(&self.scene, &self.state, viewer))
    }

    fn choices(&self, seat: Seat) -> Vec<Choice> {
        G::CHOICES.map(|rules| rules.0(&self.scene, &self.state, seat)).unwrap_or_default()
    }

    fn secrets(&self) -> Vec<Secret> {
        G::secrets(&self.scene, &self.state)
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

    fn bot(&self, seat: Seat, pending: &[Submission], dice: Dice) -> Result<Option<Json>, Fault> {
        let mut bot = Bot { seat, drafts: self.drafts(seat, pending)?, dice };
        let Some(orders) = G::bot_with_state(&self.scene, &self.state, &mut bot) else {
            return Ok(None);
        };
        let proposal = Proposal { seat, orders, drafts: self.drafts(seat, pending)? };
        G::check(&self.scene, &self.state, &proposal)
            .map_err(|why| Fault(format!("the bot in seat {seat} gave illegal orders: {why}")))?;
        Ok(Some(Json::of(&proposal.orders)))
    }

    fn resolve(&self, orders: &[Submission], dice: &mut Dice) -> Result<Resolved, Fault> {
        let moves = moves::<G>(orders)?;
        let mut next = self.state.clone();
        let report = G::resolve(&self.scene, &mut next, &moves, dice);
        // Continue from the serialized state, so that a server restart cannot change a result.
        let state = Json::of(&next);
        let erased = Self { scene: self.scene.clone(), state: read_back("state", &state)? };
        Ok(Resolved { erased: Arc::new(erased), state, report })
    }

    fn settle(&self, returning: Returning, loaded: &LoadedHome) -> Result<Settled, Fault> {
        let home = G::HOME.ok_or_else(|| Fault(format!("{} has no homes", G::NAME)))?;
        (home.settle)(&self.scene, &self.state, returning, loaded)
    }
}
