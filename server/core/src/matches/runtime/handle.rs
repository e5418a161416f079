//! One subscriber's handle on a room that runs on this server.

use std::{sync::Arc, time::Instant};

use tokio::sync::oneshot;
use tracing::Instrument;
use turnpike_protocol::{AccountId, Failure, MatchId, socket::RequestId};

use super::{Command, Mailbox, Runtime, fan_out::Sink};
use crate::{
    admission::{Admission, JobOwner},
    model::{Address, Outgoing},
    room::{ClientHello, ClientInput, Event, SubscriberId, jobs::Query},
    store::fair_share,
    support::{lock, out_of_reach},
};

/// A preview or a question about the open turn.
pub(crate) struct TurnQuery {
    pub(crate) id: Option<RequestId>,
    pub(crate) turn: u32,
    pub(crate) query: Query,
    pub(crate) address: Address,
    pub(crate) account: Option<AccountId>,
}

/// Once the match's task has ended, sending does nothing, and [`ended`](Self::ended) returns.
pub(crate) struct RoomHandle {
    pub(crate) subscriber: SubscriberId,
    runtime: Arc<Runtime>,
    mailbox: Mailbox,
}

impl RoomHandle {
    pub(crate) fn new(runtime: &Arc<Runtime>, id: MatchId) -> Self {
        let (subscriber, mailbox) = (runtime.new_subscriber(), runtime.load(id));
        Self { subscriber, runtime: runtime.clone(), mailbox }
    }

    /// Loading a match writes, so a socket that causes a load uses its address's database share.
    pub(crate) async fn within_fair_share(runtime: &Arc<Runtime>, id: MatchId) -> Self {
        if lock(&runtime.mailboxes).contains_key(&id) {
            return Self::new(runtime, id);
        }
        fair_share::as_one_transaction(async {
            let (handle, (reply, loaded)) = (Self::new(runtime, id), oneshot::channel());
            handle.mailbox.send(Command::AfterLoad(reply)).await.ok();
            loaded.await.ok();
            handle
        })
        .await
    }

    pub(crate) async fn subscribe(&self, hello: ClientHello, sink: Box<dyn Sink>) {
        self.mailbox.send(Command::Subscribe(self.subscriber, Box::new(hello), sink)).await.ok();
    }

    pub(crate) async fn forward(&self, id: Option<RequestId>, input: ClientInput) {
        self.send_event(Event::Input(self.subscriber, id, input)).await;
    }

    pub(crate) async fn leave(&self) {
        self.send_event(Event::Left(self.subscriber)).await;
    }

    pub(crate) async fn send_event(&self, event: Event) {
        self.mailbox.send(Command::Event(event)).await.ok();
    }

    pub(crate) async fn ended(&self) {
        self.mailbox.closed().await;
    }

    /// The room only hands out the open turn. The game's code runs here if it is quick, and otherwise
    /// on the rules pool.
    pub(crate) async fn answer(&self, query: TurnQuery) -> Result<Outgoing, Failure> {
        let TurnQuery { id, turn, query, address, account } = query;
        let ((reply, replied), asked_at) = (oneshot::channel(), Instant::now());
        self.mailbox.send(Command::Query { subscriber: self.subscriber, turn, reply }).await.ok();
        let (context, span) = replied.await.map_err(|_| out_of_reach())?;
        let context = context?;
        let owner = JobOwner::answer(address, account.map(|account| account.0));
        let Admission { rules_pool, overload, .. } = &*self.runtime.admission;
        let is_a_question = matches!(query, Query::Question(_));
        let is_quick = context.is_bounded(&query);
        let answering =
            rules_pool.run_with_stats(owner, is_quick, move || context.answer(&query, id));
        let (answer, stats) = answering.instrument(span).await;
        overload.record(stats, asked_at, Instant::now());
        if is_a_question && answer.is_ok() {
            self.send_event(Event::Hinted(self.subscriber)).await;
        }
        answer
    }
}
