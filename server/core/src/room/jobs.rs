//! The heavy work that a room hands out. It is pure, and runs on the rules pool unless it is quick.

use std::collections::BTreeMap;

use turnpike_engine::{
    Part, Viewer,
    host::{Fault, Position, Rules, Step, Versioned},
};
use turnpike_protocol::{
    Code, Failure, Json, Seat,
    replay::Submission,
    socket::{Answer, RequestId, ServerMessage},
};

use crate::{
    model::{
        Address, CompressedTurn, Encoding, MatchRow, OpenTurn, Outage, Outgoing, Snapshot,
        Takeover, encode, encode_preview,
    },
    support::game_refusal,
};

/// A match, restored from the store.
pub(crate) struct Loaded {
    pub(crate) row: MatchRow,
    pub(crate) epoch: u64,
    /// Absent before the start.
    pub(crate) position: Option<Position>,
    pub(crate) turn: OpenTurn,
    pub(crate) takeover: Option<Takeover>,
    pub(crate) outages: Vec<Outage>,
    /// This server's own latest downtime, which may have been too short for `outages`.
    pub(crate) downtime: Option<Outage>,
}

impl Loaded {
    pub(crate) fn restore(rules: Rules, snapshot: Snapshot) -> anyhow::Result<Self> {
        let Snapshot { row, epoch, play, takeover, last_turn, outages, .. } = snapshot;
        let (mut turn, orders_version) = (snapshot.open_turn, snapshot.orders_version);
        // A damaged record spoils only the replay, so the match can go on without this check.
        let last_turn = last_turn.and_then(|last| last.decompress().ok());
        if let Some(((_, state), last_turn)) = play.as_ref().zip(last_turn) {
            let fits = last_turn.led_to(&state.json);
            anyhow::ensure!(fits, "its state is damaged: it does not fit the last turn's hash");
        }
        let position = play.map(|(opening, state)| {
            rules.load(opening.scene, state, opening.entrants, &row.settings.seed)
        });
        let position = position.transpose()?;
        for orders in turn.pending.iter_mut().filter_map(|each| each.submission.orders.as_mut()) {
            let stored = Versioned { json: orders.clone(), rules_version: orders_version };
            *orders = rules.upgrade(Part::Orders, stored)?;
        }
        Ok(Self { row, epoch, position, turn, takeover, outages, downtime: None })
    }
}

/// Playing a turn that has closed.
pub(crate) struct Resolve {
    pub(super) position: Position,
    pub(super) orders: Vec<Submission>,
    /// A player's instant orders or undo, to play while `orders` wait.
    pub(super) lone_action: Option<Submission>,
    pub(super) thinking_ms: Vec<u64>,
    /// The players for whom bots stand in.
    pub(super) away: Vec<Seat>,
    /// The seats that are connected, and will want their views.
    pub(super) seats: Vec<Seat>,
    /// The addresses that may be charged for its CPU time and storage.
    pub(crate) addresses: Vec<Address>,
    pub(crate) closed_ms: u64,
}

pub(crate) struct Resolution {
    pub(super) step: Step,
    pub(super) compressed: CompressedTurn,
    pub(super) views: Views,
    /// After instant orders or an undo, the seats whose pending orders are still good.
    pub(super) still_pending: Vec<Seat>,
}

/// Views of one position that have been made already. `None` is a spectator.
pub(super) type Views = BTreeMap<Option<Seat>, Json>;

impl Resolve {
    /// Whether a player is there to wait for it.
    pub(crate) fn is_awaited(&self) -> bool {
        self.seats.iter().any(|&seat| !self.position.has_resigned(seat))
    }

    pub(crate) fn has_a_resignation(&self) -> bool {
        self.orders.iter().any(|each| each.resign)
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.position.rules().script().is_some()
    }

    /// Whether it can be trusted to take about as long as the turns before it.
    pub(crate) fn is_bounded(&self) -> bool {
        self.position.rules().has_bounded_turns()
            && self.position.bots_to_act(&self.away).next().is_none()
    }

    pub(crate) fn run(self) -> Result<Box<Resolution>, Fault> {
        let rules = self.position.rules();
        let may_be_lone = rules.has_instant_orders() || self.lone_action.is_some();
        let mut pending = if may_be_lone { self.orders.clone() } else { Vec::new() };
        let (orders, faults) = match self.lone_action {
            Some(action) => ([self.orders, vec![action]].concat(), Vec::new()),
            None => self.position.ask_bots(&self.away, self.orders),
        };
        faults.iter().for_each(|fault| tracing::error!("a bot gives no orders: {fault}"));
        let mut step = self.position.resolve_timed(orders, &self.thinking_ms)?;
        // Whoever takes a move back also drops what they meant to follow it with.
        let lone = step.record.lone_action();
        pending
            .retain(|each| lone.is_some_and(|action| action.instant || action.seat != each.seat));
        let still_pending = step.position.still_good(pending);
        rules.narrate(&mut step.record, |is_private| {
            let is_revealed = is_private && rules.reveals_replay();
            self.position.view(if is_revealed { Viewer::Revealed } else { Viewer::Spectator }).ok()
        });
        let mut views = Views::from([(None, step.record.spectator_view().clone())]);
        // A failed view is retried when sent, or the result would depend on who is connected.
        for seat in self.seats.into_iter().filter(|_| !rules.has_one_view()) {
            views.extend(step.position.view(Viewer::Seat(seat)).map(|view| (Some(seat), view)));
        }
        Ok(Box::new(Resolution {
            compressed: CompressedTurn::new(&step.record),
            step,
            views,
            still_pending,
        }))
    }
}

/// What a seat may ask about the open turn.
pub(crate) enum Query {
    Preview { orders: Json, with_grid: bool },
    Question(Json),
}

/// What a seat's query is answered from.
pub(crate) struct QueryContext {
    pub(super) position: Position,
    pub(super) seat: Seat,
    pub(super) pending: Vec<Submission>,
    pub(super) encoding: Encoding,
}

impl QueryContext {
    /// Whether the game promises that the answer is quick.
    pub(crate) fn is_bounded(&self, query: &Query) -> bool {
        matches!(query, Query::Preview { with_grid: false, .. })
            && self.position.rules().has_bounded_previews()
    }

    pub(crate) fn answer(&self, query: &Query, id: Option<RequestId>) -> Result<Outgoing, Failure> {
        let turn = self.position.turns_played() + 1;
        match query {
            Query::Preview { orders, with_grid } => {
                let preview = self.position.preview(self.seat, orders, &self.pending, *with_grid);
                let preview = preview.map_err(|error| game_refusal(Code::InvalidOrders, error))?;
                Ok(encode_preview(turn, &preview, id, self.encoding))
            }
            Query::Question(question) => {
                let answer = self.position.answer(self.seat, question);
                let answer = answer.map_err(|error| game_refusal(Code::InvalidQuestion, error))?;
                Ok(encode(ServerMessage::Answer(Answer { turn, answer }), id))
            }
        }
    }
}
