//! JSON as lines that fit a width.

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::text::printable;

/// A value stays on one line if it fits, and otherwise its parts go under it.
pub(super) fn lines(label: &str, value: &Value, columns: usize) -> Vec<String> {
    let line = printable(&format!("{label}: {value}"));
    let parts: Vec<_> = match value {
        _ if line.width() <= columns => return vec![line],
        Value::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), field)).collect(),
        Value::Array(items) if items.iter().any(|item| item.is_object() || item.is_array()) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => return vec![line],
    };
    let inner =
        parts.into_iter().flat_map(|(key, part)| lines(&key, part, columns.saturating_sub(2)));
    let indented = inner.map(|line| format!("  {line}"));
    [printable(&format!("{label}:"))].into_iter().chain(indented).collect()
}

#[test]
fn only_what_does_not_fit_is_taken_apart() {
    let view = serde_json::json!({"cars": [{"x": 1, "y": 2}, {"x": 3, "y": 4}], "lap\u{1b}": 1});
    assert_eq!(
        lines("view", &view, 24),
        [
            "view:",
            "  cars:",
            r#"    0: {"x":1,"y":2}"#,
            r#"    1: {"x":3,"y":4}"#,
            "  lap\u{fffd}: 1"
        ]
    );
}
