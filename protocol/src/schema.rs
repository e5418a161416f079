//! Additions to the derived JSON Schemas of socket messages.

use schemars::Schema;
use serde_json::{Value, json};

fn variants(schema: &mut Schema) -> impl Iterator<Item = (String, &mut Value)> {
    let all = schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten();
    all.filter_map(|each| Some((each["properties"]["type"]["const"].as_str()?.to_owned(), each)))
}

/// Titles each message after its type, because code generators name classes after titles.
pub(crate) fn title_by_type(schema: &mut Schema) {
    for (kind, variant) in variants(schema) {
        variant["title"] = json!(format!("{kind} message"));
    }
}

/// Allows an `id` on every client message, and unknown fields only on `hello`.
pub(crate) fn allow_only_id_as_extra(schema: &mut Schema) {
    for (kind, variant) in variants(schema) {
        variant["properties"]["id"] = json!({"description": "Any value, echoed on the reply."});
        variant["unevaluatedProperties"] = json!(kind == "hello");
    }
}
