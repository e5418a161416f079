//! Packing changes no text, and no bytes make unpacking panic or take much memory.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use turnpike_protocol::{
    Json,
    packed::{MARK, MESSAGE_BYTES_MAX, Packed, unpack_message},
};

fn number() -> BoxedStrategy<Value> {
    let edges = [0.0, -0.0, 1e-4, 1e-5, 0.1 + 0.2, 109_951_162.777_5, 109_951_162.777_6, 1e21];
    prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        prop::sample::select(edges.to_vec()).prop_map(Value::from),
    ]
    .boxed()
}

/// A rectangular array whose numbers have the same decimals, but for the odd one.
fn table() -> impl Strategy<Value = Value> {
    let sizes = prop::sample::select(vec![3, 5000, (1_i64 << 40) - 1, 1 << 41]);
    (vec(1..6_usize, 1..6), 0..6, sizes).prop_flat_map(|(lengths, decimals, size)| {
        let usual = (-size..=size).prop_map(move |digits| match decimals {
            0 => json!(digits),
            _ => json!(digits as f64 / 10_f64.powi(decimals)),
        });
        let cell = prop_oneof![200 => usual, 1 => number()].boxed();
        lengths.iter().fold(cell, |item, &length| vec(item, length).prop_map(Value::from).boxed())
    })
}

fn value() -> impl Strategy<Value = Value> {
    let text = r#"[\[\],0-9"\\\x00é😀]{0,6}"#;
    let leaf = prop_oneof![3 => table(), 1 => number(), 1 => text.prop_map(Value::from)];
    leaf.prop_recursive(3, 12, 4, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((text, inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn a_value_unpacks_to_the_text_that_serde_writes(value in value()) {
        let (packed, text) = (Packed::of(&value), Json::of(&value));
        prop_assert_eq!(&packed.to_json(), &text);
        let message = unpack_message(&packed.packed_message("[", "]")).unwrap();
        prop_assert_eq!(message, format!("[{text:?}]"));
        prop_assert_eq!(Packed::from_bytes(packed.as_bytes()).unwrap(), packed);
    }

    #[test]
    fn a_message_that_is_cut_short_is_never_json(value in value(), at: prop::sample::Index) {
        let message = Packed::of(&value).packed_message("[", "]");
        let read = unpack_message(&message[..at.index(message.len())]);
        prop_assert!(read.and_then(|text| Json::parse::<Json>(&text)).is_err());
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn changed_bytes_give_an_error_or_text_of_a_bounded_size(
        value in value(),
        rounds in vec(vec(any::<(prop::sample::Index, u8)>(), 1..4), 100),
    ) {
        let whole = Packed::of(&value).packed_message("[", "]");
        for changes in rounds {
            let mut message = whole.clone();
            changes.iter().for_each(|(at, byte)| message[at.index(whole.len())] = *byte);
            match unpack_message(&message) {
                Ok(text) => prop_assert!(text.len() <= 25 * message.len()),
                Err(why) => prop_assert!(why.to_string().starts_with("a packed message is damaged")),
            }
        }
    }
}

/// The JavaScript client is tested against the same file.
#[test]
fn each_listed_message_gives_its_value_or_its_error() {
    let cases: Vec<Value> = Json::parse(include_str!("packed.json")).unwrap();
    for case in cases {
        let bytes: Vec<u8> = serde_json::from_value(case["bytes"].clone()).unwrap();
        match (unpack_message(&bytes), case["damage"].as_str()) {
            (Err(why), Some(damage)) => assert!(why.to_string().ends_with(damage), "{why}"),
            (Ok(text), None) => {
                assert_eq!(text, case["value"].to_string());
                assert_eq!(Packed::of(&case["value"]).packed_message("", ""), bytes);
            }
            (read, _) => panic!("{case} gave {read:?}"),
        }
    }
}

#[test]
fn an_oversized_message_is_refused() {
    let why = unpack_message(&vec![MARK; MESSAGE_BYTES_MAX + 1]).unwrap_err();
    assert_eq!(why.to_string(), "a packed message is damaged: it is over 16 MiB");
}

#[test]
fn a_smooth_path_takes_about_a_byte_a_number_along_either_axis() {
    let at = |tick: i32, car: i32| f64::from(100_000 * car + 900 * tick + 7 * tick * tick) / 1000.0;
    let by_tick = Vec::from_iter((0..32).map(|tick| [0, 1, 2].map(|car| at(tick, car))));
    let by_car = [0, 1, 2].map(|car| Vec::from_iter((0..32).map(|tick| at(tick, car))));
    for packed in [Packed::of(&by_tick), Packed::of(&by_car)] {
        assert!(packed.as_bytes().len() < 96 + 20, "{}", packed.as_bytes().len());
    }
}

#[test]
fn numbers_as_keys_and_of_other_types_stay_text() {
    let keyed = std::collections::BTreeMap::from([(7, [0.1_f32; 8]), (-8, [1e-9; 8])]);
    let value = (keyed, [f64::NAN; 8], [u128::MAX; 8], Json::parse::<Json>("[1, 2.50]").unwrap());
    assert_eq!(Packed::of(&value).to_json(), Json::of(&value));
}
