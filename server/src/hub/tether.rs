//! A socket's end of its tie to a match. It knows what the socket has been told and what it is owed,
//! so that the match can go on elsewhere with no turn missed and no message left unanswered.

use std::sync::{Arc, Mutex};

use tokio::sync::{Notify, oneshot};
use turnpike_protocol::{
    Failure,
    socket::{RequestId, ServerMessage},
};

use super::out_of_reach;
use crate::{
    limits::FORWARDED_MESSAGES_MAX,
    locks::lock,
    outbox::{Outbox, Outgoing, encode},
    room::{LinkId, Stage},
    store::servers::ServerId,
};

type Reply = Result<Outgoing, Failure>;

/// All that one event in a match has for one socket.
#[derive(Clone, Default)]
pub(crate) struct Delivery {
    pub(crate) posts: Vec<Outgoing>,
    /// The socket's messages that these answer.
    pub(crate) answered: Vec<Option<RequestId>>,
    /// Where they leave it. Nowhere, if they send it away.
    pub(crate) stage: Option<Stage>,
}

/// Where a match's deliveries for a socket go.
pub(crate) enum Sink {
    Here(Grip),
    Elsewhere(ServerId, LinkId),
}

/// However a match lets go of it, the tether is cut.
pub(crate) struct Grip(pub(crate) Arc<Tether>, pub(crate) LinkId);

impl Drop for Grip {
    fn drop(&mut self) {
        self.0.cut(self.1);
    }
}

pub(crate) struct Tether {
    pub(crate) outbox: Outbox,
    state: Mutex<State>,
    /// Its [`Hold`] has changed.
    pub(crate) stirred: Notify,
}

struct State {
    /// What comes for any other link is too late.
    link: Option<LinkId>,
    has_heard: bool,
    stage: Option<Stage>,
    unanswered: Vec<Option<RequestId>>,
    reply: Option<oneshot::Sender<Reply>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hold {
    Cut,
    /// The match has not been heard from yet.
    Untried,
    Fast,
    /// Too many messages await their answers.
    Strained,
}

impl Tether {
    pub(crate) fn new(outbox: Outbox) -> Self {
        let stage = Some(Stage::New);
        let state =
            State { link: None, has_heard: false, stage, unanswered: Vec::new(), reply: None };
        Self { outbox, state: Mutex::new(state), stirred: Notify::new() }
    }

    pub(crate) fn hold(&self) -> Hold {
        let state = lock(&self.state);
        match state.link {
            None => Hold::Cut,
            Some(_) if !state.has_heard => Hold::Untried,
            Some(_) if state.unanswered.len() >= FORWARDED_MESSAGES_MAX => Hold::Strained,
            Some(_) => Hold::Fast,
        }
    }

    pub(crate) fn stage(&self) -> Option<Stage> {
        lock(&self.state).stage
    }

    pub(crate) fn fasten(&self, link: LinkId) {
        let mut state = lock(&self.state);
        (state.link, state.has_heard) = (Some(link), false);
    }

    /// Notes a message that is about to be passed on. False if there is nowhere to pass it.
    pub(crate) fn expect_answer(&self, id: &Option<RequestId>) -> bool {
        let mut state = lock(&self.state);
        state.link.inspect(|_| state.unanswered.push(id.clone())).is_some()
    }

    /// It fails if the tether is cut, now or later.
    pub(crate) fn expect_reply(&self) -> oneshot::Receiver<Reply> {
        let ((reply, replied), mut state) = (oneshot::channel(), lock(&self.state));
        state.reply = state.link.map(|_| reply);
        replied
    }

    pub(crate) fn reply(&self, link: LinkId, reply: Reply) {
        let mut state = lock(&self.state);
        let is_current = state.link == Some(link);
        state.reply.take_if(|_| is_current).map(|asker| asker.send(reply));
    }

    /// The outbox has to be flushed afterwards.
    pub(crate) fn deliver(&self, link: LinkId, Delivery { posts, answered, stage }: Delivery) {
        let mut state = lock(&self.state);
        if state.link != Some(link) {
            return;
        }
        if !state.has_heard || state.unanswered.len() >= FORWARDED_MESSAGES_MAX {
            self.stirred.notify_one();
        }
        (state.has_heard, state.stage) = (true, stage);
        for id in answered {
            let asked = state.unanswered.iter().position(|asked| *asked == id);
            asked.map(|at| state.unanswered.remove(at));
        }
        posts.into_iter().for_each(|post| self.outbox.push(post));
    }

    pub(crate) fn cut(&self, link: LinkId) {
        let mut state = lock(&self.state);
        if state.link.take_if(|current| *current == link).is_some() {
            state.reply = None;
            for id in state.unanswered.drain(..) {
                self.outbox.send(encode(ServerMessage::Error(out_of_reach()), id));
            }
            self.stirred.notify_one();
        }
    }
}
