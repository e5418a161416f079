//! What the derived schemas of messages lack.

use schemars::Schema;
use serde_json::{Value, json};

fn variants(schema: &mut Schema) -> impl Iterator<Item = (String, &mut Value)> {
    let all = schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten();
    all.filter_map(|each| Some((each["properties"]["type"]["const"].as_str()?.to_owned(), each)))
}

/// Generators make a class's name from its title.
pub(crate) fn title_by_type(schema: &mut Schema) {
    for (kind, variant) in variants(schema) {
        variant["title"] = json!(format!("{kind} message"));
    }
}

/// A client's message may have an `id`, and only `hello` may have any other field.
pub(crate) fn allow_an_id_alone(schema: &mut Schema) {
    for (kind, variant) in variants(schema) {
        variant["properties"]["id"] = json!({"description": "Anything, which the answer repeats."});
        variant["unevaluatedProperties"] = json!(kind == "hello");
    }
}
