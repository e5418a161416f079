//! One socket's dealings with a match that runs on this server.

use std::{sync::Arc, time::Instant};

use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tracing::Instrument;
use turnpike_protocol::{AccountId, Failure, Json, MatchId, socket::RequestId};

use super::{Input, Mailbox, Sink, out_of_reach};
use crate::{
    address::Address,
    app::App,
    outbox::{Outgoing, encode},
    pool::Bill,
    room::{Arrival, Event, LinkId, Said},
    store::share,
};

/// A preview or a question.
#[derive(Serialize, Deserialize)]
pub(crate) struct Inquiry {
    pub(crate) id: Option<RequestId>,
    pub(crate) turn: u32,
    pub(crate) topic: Topic,
    pub(crate) address: Address,
    pub(crate) account: Option<AccountId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topic {
    Orders(Json),
    Question(Json),
}

/// If the match has gone, nothing here fails: the socket's tether is cut instead.
pub(crate) struct Visit {
    pub(crate) link: LinkId,
    id: MatchId,
    mailbox: Mailbox,
}

impl Visit {
    pub(crate) fn new(app: &Arc<App>, id: MatchId) -> Self {
        Self { link: app.hub.new_link(), id, mailbox: super::wake(app, id) }
    }

    /// A load is a write, so one that a socket causes counts against its address's share of the database.
    pub(crate) async fn within_share(app: &Arc<App>, id: MatchId) -> Self {
        if app.hub.is_in_memory(id) {
            return Self::new(app, id);
        }
        share::as_one_transaction(async {
            let (visit, (reply, loaded)) = (Self::new(app, id), oneshot::channel());
            visit.mailbox.send(Input::AfterLoad(reply)).await.ok();
            loaded.await.ok();
            visit
        })
        .await
    }

    pub(crate) async fn arrive(&self, arrival: Arrival, sink: Sink) {
        self.mailbox.send(Input::Arrived(self.link, Box::new(arrival), sink)).await.ok();
    }

    pub(crate) async fn say(&self, id: Option<RequestId>, said: Said) {
        self.tell(Event::Said(self.link, id, said)).await;
    }

    pub(crate) async fn leave(&self) {
        self.tell(Event::Left(self.link)).await;
    }

    pub(crate) async fn strand(&self) {
        self.tell(Event::Stranded(self.link)).await;
    }

    async fn tell(&self, event: Event) {
        self.mailbox.send(Input::Event(event)).await.ok();
    }

    pub(crate) async fn ended(&self) {
        self.mailbox.closed().await;
    }

    pub(crate) async fn ask(&self, app: &App, inquiry: Inquiry) -> Result<Outgoing, Failure> {
        let Inquiry { id, turn, topic, address, account } = inquiry;
        let ((reply, replied), asked_at) = (oneshot::channel(), Instant::now());
        self.mailbox.send(Input::Query { link: self.link, turn, reply }).await.ok();
        let query = replied.await.map_err(|_| out_of_reach())??;
        let bill = Bill::answer(address, account.map(|account| account.0));
        let is_a_question = matches!(topic, Topic::Question(_));
        let answering = app.rules_pool.run_noted(bill, move || match topic {
            Topic::Orders(orders) => query.preview(&orders),
            Topic::Question(question) => query.answer(&question),
        });
        let (answer, receipt) = answering.instrument(super::span(self.id, Some(turn))).await;
        app.strain.note(receipt, asked_at, Instant::now());
        if is_a_question && answer.is_ok() {
            self.tell(Event::Hinted(self.link)).await;
        }
        Ok(encode(answer?, id))
    }
}
