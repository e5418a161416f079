use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;
use turnpike_protocol::{
    Code, Json, replay,
    socket::{ClientMessage, Envelope, Prompt, ServerMessage},
};

fn complaint(text: &str) -> String {
    ClientMessage::parse(text).message.unwrap_err().to_string()
}

#[test]
fn a_wrong_message_is_explained() {
    for (text, expected) in [
        (r#"{"type": "orders", "turn": 1}"#, "missing field `orders`"),
        (r#"{"type": "orders", "turn": -1, "orders": {}}"#, "turn: invalid value: integer `-1`"),
        (r#"{"type": "resign", "turn": 1}"#, r#"unknown field "turn" in resign"#),
        (r#"{"type": "dance"}"#, r#"unknown type "dance""#),
        (r#"{"turn": 1}"#, "missing field `type`"),
        ("[]", "expected a map"),
        ("{", "EOF while parsing"),
    ] {
        assert!(complaint(text).contains(expected), "{text}: {}", complaint(text));
    }
}

#[test]
fn the_id_survives_a_wrong_message() {
    let parsed = ClientMessage::parse(r#"{"type": "chat", "id": ["a", 1]}"#);
    assert!(parsed.message.is_err());
    assert_eq!(parsed.id, Some(json!(["a", 1])));
}

#[test]
fn a_large_id_is_refused_unread() {
    let with_id = |id: String| format!(r#"{{"type": "resign", "id": {id}}}"#);
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(ClientMessage::parse(&with_id(nested(100))).message.is_ok());
    assert_eq!(complaint(&with_id(nested(10_000))), "id: must be at most 256 bytes");
}

#[test]
fn hello_ignores_unknown_fields_and_hides_its_token() {
    let hello = ClientMessage::parse(r#"{"type": "hello", "token": "s3cret", "colour": 1}"#);
    assert!(matches!(&hello.message, Ok(ClientMessage::Hello(hello)) if hello.token.is_some()));
    assert!(!format!("{hello:?}").contains("s3cret"));
}

#[test]
fn orders_are_ready_unless_they_say_not() {
    let parsed = ClientMessage::parse(r#"{"type": "orders", "turn": 1, "orders": {}}"#);
    assert!(matches!(parsed.message, Ok(ClientMessage::Orders(orders)) if orders.ready));
}

#[test]
fn a_server_message_carries_a_game_s_json_untouched() {
    let text = Envelope::new(
        ServerMessage::Prompt(Prompt {
            choices: Vec::new(),
            turn: 2,
            first_turn: None,
            clocks: Vec::new(),
            can_undo: false,
            undo_ms_left: None,
            waiting: vec![],
            view: Json::of(&json!({"a": [1]})),
            ms_left: None,
            away: Vec::new(),
            resigned: Vec::new(),
            orders: None,
        }),
        Some(json!(4)),
    )
    .encode();
    assert_eq!(
        text,
        r#"{"type":"prompt","turn":2,"ms_left":null,"waiting":[],"view":{"a":[1]},"orders":null,"id":4}"#
    );
    assert_eq!(ServerMessage::parse(&text).unwrap().encode(), text);
}

#[test]
fn what_a_newer_server_adds_is_ignored() {
    let parse = |text| ServerMessage::parse(text).unwrap().message;
    assert!(matches!(parse(r#"{"type": "weather"}"#), ServerMessage::Unknown));
    assert!(matches!(
        parse(r#"{"type": "error", "code": "sunspots", "message": "", "more": 1}"#),
        ServerMessage::Error(failure) if failure.code == Code::Other
    ));
}

#[test]
fn an_error_names_the_nested_field() {
    type Nested = std::collections::BTreeMap<String, Vec<f32>>;
    assert_eq!(
        Json::parse::<Nested>(r#"{"steer": [0, "left"]}"#).unwrap_err().to_string(),
        r#"steer[1]: invalid type: string "left", expected a number"#
    );
}

#[test]
fn a_replay_of_a_newer_format_says_so() {
    let error = replay::Line::parse(r#"{"type": "header", "format": 2}"#).unwrap_err();
    assert!(error.to_string().contains("format 2"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_chat_text_comes_back_the_same(text: String) {
        let sent = json!({"type": "chat", "text": text}).to_string();
        let heard = ClientMessage::parse(&sent).message;
        prop_assert!(matches!(heard, Ok(ClientMessage::Chat(say)) if say.text == text));
    }
}
