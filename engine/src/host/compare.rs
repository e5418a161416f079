//! Names the first place where what was told differs from what the rules give.

use serde::Serialize;
use serde_json::Value;

use crate::Json;

pub(crate) fn compare(
    name: &str,
    told: &impl Serialize,
    truth: &impl Serialize,
) -> Result<(), String> {
    let (told, truth) = (Json::of(told), Json::of(truth));
    if told == truth {
        return Ok(());
    }
    // The file may have been through another program, which spaced it or wrote 1.0 as 1.
    let tree = |json: &Json| json.read::<Value>().map_err(|why| format!("{name}: {why}"));
    match first_difference(&tree(&told)?, &tree(&truth)?) {
        None => Ok(()),
        Some(difference) => Err(format!("{name}{difference}")),
    }
}

fn first_difference(told: &Value, truth: &Value) -> Option<String> {
    match (told, truth) {
        (Value::Object(told), Value::Object(truth)) => {
            truth.keys().chain(told.keys()).find_map(|key| {
                let difference = match (told.get(key), truth.get(key)) {
                    (Some(told), Some(truth)) => first_difference(told, truth)?,
                    (None, _) => " is missing".into(),
                    (_, None) => " should not be there".into(),
                };
                Some(format!(".{}{difference}", key.escape_debug()))
            })
        }
        (Value::Array(told), Value::Array(truth)) if told.len() == truth.len() => {
            told.iter().zip(truth).enumerate().find_map(|(index, (told, truth))| {
                Some(format!("[{index}]{}", first_difference(told, truth)?))
            })
        }
        (Value::Array(told), Value::Array(truth)) => {
            Some(format!(" has {} items, but the rules give {}", told.len(), truth.len()))
        }
        (Value::Number(a), Value::Number(b))
            if a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64() =>
        {
            None
        }
        _ if told == truth => None,
        (Value::Null, _) => Some(" is missing".into()),
        (_, Value::Object(_) | Value::Array(_)) => Some(" has the wrong shape".into()),
        _ => Some(format!(" is {told}, but the rules give {truth}")),
    }
}
