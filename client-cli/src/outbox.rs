//! Orders and resignations that are kept for resending until the server accepts or refuses them.

use turnpike_protocol::{
    Code,
    socket::{ClientMessage, Envelope, RequestId, ServerMessage},
};

/// Beyond this many unanswered submissions, the oldest is dropped.
const UNANSWERED_MAX: usize = 64;

#[derive(Default)]
pub(crate) struct Outbox {
    unanswered: Vec<Submission>,
    /// The current socket has received a prompt, so submissions can be sent.
    is_open: bool,
}

struct Submission {
    id: RequestId,
    text: String,
    is_orders: bool,
    /// It has been sent, and nothing suggests that it was lost.
    is_in_flight: bool,
}

impl Outbox {
    /// Returns the text to send now, if the socket can take it.
    pub(crate) fn add(
        &mut self,
        message: ClientMessage,
        id: RequestId,
        adds: bool,
    ) -> Option<String> {
        let is_orders = matches!(message, ClientMessage::Orders(_));
        self.unanswered.retain(|earlier| adds || !(is_orders && earlier.is_orders));
        self.unanswered.drain(..self.unanswered.len().saturating_sub(UNANSWERED_MAX - 1));
        let text = Envelope::new(message, Some(id.clone())).encode();
        let is_in_flight = self.is_open;
        self.unanswered.push(Submission { id, text: text.clone(), is_orders, is_in_flight });
        self.is_open.then_some(text)
    }

    pub(crate) fn socket_lost(&mut self) {
        self.is_open = false;
        self.unanswered.iter_mut().for_each(|each| each.is_in_flight = false);
    }

    /// Returns the texts to send again.
    pub(crate) fn receive(
        &mut self,
        message: &ServerMessage,
        id: Option<&RequestId>,
    ) -> Vec<String> {
        let is_answered = |each: &Submission| Some(&each.id) == id;
        match message {
            ServerMessage::Error(failure) if failure.code == Code::Unavailable => {
                let lost = self.unanswered.iter_mut().filter(|each| is_answered(each));
                lost.for_each(|each| each.is_in_flight = false);
            }
            ServerMessage::Accepted(_) | ServerMessage::Error(_) => {
                self.unanswered.retain(|each| !is_answered(each))
            }
            ServerMessage::Prompt(_) => {
                self.is_open = true;
                let resend = |each: &mut Submission| {
                    (!std::mem::replace(&mut each.is_in_flight, true)).then(|| each.text.clone())
                };
                return self.unanswered.iter_mut().filter_map(resend).collect();
            }
            _ => {}
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use turnpike_protocol::{Json, socket::Orders};

    use super::*;

    const PROMPT: &str = r#"{"type":"prompt","turn":1,"waiting":[0],"view":0}"#;

    fn submit(outbox: &mut Outbox, id: u32, adds: bool) -> bool {
        let orders = Orders::builder().turn(1).orders(Json::of(&id)).build();
        outbox.add(ClientMessage::Orders(orders), id.into(), adds).is_some()
    }

    /// Returns the ids of the submissions that are resent.
    fn receive(outbox: &mut Outbox, text: &str) -> Vec<RequestId> {
        let Envelope { message, id } = ServerMessage::parse(text).unwrap();
        let again = outbox.receive(&message, id.as_ref());
        again.iter().map(|text| ClientMessage::parse(text).id.unwrap()).collect()
    }

    #[test]
    fn after_a_loss_the_latest_orders_and_a_resignation_go_again_once() {
        let mut outbox = Outbox::default();
        receive(&mut outbox, PROMPT);
        assert!(submit(&mut outbox, 1, false));
        outbox.add(ClientMessage::Resign, 2.into(), false);
        outbox.socket_lost();
        assert!(!submit(&mut outbox, 3, false));
        assert_eq!(receive(&mut outbox, PROMPT), [2, 3]);
        assert!(receive(&mut outbox, PROMPT).is_empty());
    }

    #[test]
    fn only_unavailable_is_not_a_final_answer() {
        let mut outbox = Outbox::default();
        receive(&mut outbox, PROMPT);
        (1..=4).for_each(|id| assert!(submit(&mut outbox, id, true)));
        receive(&mut outbox, r#"{"type":"accepted","turn":1,"id":1}"#);
        receive(&mut outbox, r#"{"type":"error","code":"unavailable","message":"","id":2}"#);
        receive(&mut outbox, r#"{"type":"error","code":"stale_turn","message":"","id":3}"#);
        assert_eq!(receive(&mut outbox, PROMPT), [2]);
        outbox.socket_lost();
        assert_eq!(receive(&mut outbox, PROMPT), [2, 4]);
    }
}
