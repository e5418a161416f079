use std::collections::BTreeMap;

use bon::Builder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Envelope, RequestId, read_id};
use crate::{
    Json, Malformed,
    schema::{allow_only_id_as_extra, title_by_type},
    with_plain_integers,
};

/// What a client sends.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(transform = title_by_type, transform = allow_only_id_as_extra)]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message.
    Hello(Hello),
    /// Orders for a turn.
    Orders(Orders),
    /// Asks what some orders would probably do.
    Preview(TryOrders),
    /// Asks the game a question, such as for a hint.
    Ask(Ask),
    /// Takes back the seat's last move, if the prompt has `can_undo`.
    Undo(Undo),
    /// Gives up the seat permanently. The server replies with `accepted`.
    Resign,
    /// Takes the seat back from the bot that is standing in. Sending orders does this too.
    Back,
    /// Sends a line to the match's chat.
    Chat(Say),
    /// Asks for a `pong`, to test the connection.
    Ping,
}

/// The first message. Without a token, or without a seat, the client is a spectator.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct Hello {
    /// The account's token. Send it here, not in an HTTP header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The last turn that the client has seen. The server sends every later turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<u32>,
    /// If true, the server may send any message packed, as a binary message.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub packed: bool,
    /// If true, the server also sends `news` of the account's other matches.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub news: bool,
    /// If true, the client is a spectator even if its account has a seat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub watch: bool,
}

impl std::fmt::Debug for Hello {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Hello").field("after", &self.after).finish_non_exhaustive()
    }
}

/// Replaces the seat's earlier orders for the turn, unless the game plays these ones at once.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Orders {
    /// The turn number from the `prompt`.
    pub turn: u32,
    /// The orders, in the game's own format.
    pub orders: Json,
    /// If false, the turn keeps waiting for this seat, and the orders count at the deadline.
    #[builder(default = true)]
    #[serde(default = "default_ready")]
    pub ready: bool,
}

fn default_ready() -> bool {
    true
}

/// Asks what some orders would probably do.
#[derive(Clone, Debug, Serialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct TryOrders {
    /// The open turn.
    pub turn: u32,
    /// The orders to try, in the game's own format.
    pub orders: Json,
    /// If true, a game that can also previews a grid of other orders, for the client to blend.
    #[builder(default)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub grid: bool,
}

/// A question, such as a request for a hint.
#[derive(Clone, Debug, Serialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Ask {
    /// The open turn.
    pub turn: u32,
    /// The question, in the game's own format.
    pub question: Json,
}

/// Takes back the seat's last move.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Undo {
    /// The open turn, so that a repeat of the message takes back nothing more.
    pub turn: u32,
}

/// A line of chat.
#[derive(Clone, Debug, Serialize, JsonSchema, Builder)]
#[non_exhaustive]
pub struct Say {
    /// Up to 500 characters.
    #[builder(into)]
    pub text: String,
}

impl ClientMessage {
    /// Parses a message. The `id` is kept even if the rest is invalid, so that the error can echo it.
    pub fn parse(text: &str) -> Envelope<Result<Self, Malformed>> {
        let text = with_plain_integers(text);
        if let Some((orders, id)) = UsualOrders::parse(&text) {
            return Envelope::new(Ok(Self::Orders(orders)), id);
        }
        let opened = Json::parse(&text).map(Fields).and_then(|mut fields| {
            let id = read_id(fields.0.remove("id"))?;
            Ok((fields, id))
        });
        match opened {
            Ok((fields, id)) => Envelope::new(Self::from_fields(fields), id),
            Err(malformed) => Envelope::new(Err(malformed), None),
        }
    }

    fn from_fields(mut fields: Fields<'_>) -> Result<Self, Malformed> {
        let kind: String = fields.required("type")?;
        let message = match kind.as_str() {
            // Unknown fields are ignored here, so that a newer client can greet an older server.
            "hello" => {
                let (token, after) = (fields.optional("token")?, fields.optional("after")?);
                let packed = fields.optional("packed")?.unwrap_or(false);
                let news = fields.optional("news")?.unwrap_or(false);
                let watch = fields.optional("watch")?.unwrap_or(false);
                return Ok(Self::Hello(Hello { token, after, packed, news, watch }));
            }
            "orders" => Self::Orders(Orders {
                turn: fields.required("turn")?,
                orders: fields.required("orders")?,
                ready: fields.optional("ready")?.unwrap_or_else(default_ready),
            }),
            "preview" => Self::Preview(TryOrders {
                turn: fields.required("turn")?,
                orders: fields.required("orders")?,
                grid: fields.optional("grid")?.unwrap_or(false),
            }),
            "ask" => Self::Ask(Ask {
                turn: fields.required("turn")?,
                question: fields.required("question")?,
            }),
            "undo" => Self::Undo(Undo { turn: fields.required("turn")? }),
            "resign" => Self::Resign,
            "back" => Self::Back,
            "ping" => Self::Ping,
            "chat" => Self::Chat(Say { text: fields.required("text")? }),
            _ => {
                return Err(Malformed(format!(
                    "unknown type {kind:?}, expected hello, orders, preview, ask, undo, resign, back, chat or ping"
                )));
            }
        };
        match fields.0.into_keys().next() {
            Some(stray) => Err(Malformed(format!("unknown field {stray:?} in {kind}"))),
            None => Ok(message),
        }
    }
}

/// The fields of a message that have not been read yet.
struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    fn optional<T: Deserialize<'a>>(&mut self, name: &str) -> Result<Option<T>, Malformed> {
        let Some(raw) = self.0.remove(name) else { return Ok(None) };
        Json::parse(raw.get()).map_err(|cause| Malformed(format!("{name}: {cause}")))
    }

    fn required<T: Deserialize<'a>>(&mut self, name: &str) -> Result<T, Malformed> {
        self.optional(name)?.ok_or_else(|| Malformed(format!("missing field `{name}`")))
    }
}

/// Most messages are valid orders, which this reads in one pass, for a third of the cost.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UsualOrders<'a> {
    r#type: &'a str,
    turn: u32,
    orders: Option<Json>,
    ready: Option<bool>,
    id: Option<u64>,
}

impl UsualOrders<'_> {
    fn parse(text: &str) -> Option<(Orders, Option<RequestId>)> {
        // Serde would also read a struct from an array.
        let UsualOrders { r#type, turn, orders, ready, id } =
            serde_json::from_str(text.starts_with('{').then_some(text)?).ok()?;
        let orders = Orders { turn, orders: orders?, ready: ready.unwrap_or_else(default_ready) };
        (r#type == "orders").then(|| (orders, id.map(RequestId::from)))
    }
}
