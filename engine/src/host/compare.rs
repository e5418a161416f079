//! Finds the first difference between a claimed value and the one that the rules produce.

use serde::Serialize;
use serde_json::Value;

use crate::Json;

pub(crate) fn compare(
    name: &str,
    claimed: &impl Serialize,
    actual: &impl Serialize,
) -> Result<(), String> {
    let (claimed, actual) = (Json::of(claimed), Json::of(actual));
    if claimed == actual {
        return Ok(());
    }
    // Another program may have reformatted the file, changing spacing or writing 1.0 as 1.
    let tree = |json: &Json| json.read::<Value>().map_err(|why| format!("{name}: {why}"));
    match first_difference(&tree(&claimed)?, &tree(&actual)?) {
        None => Ok(()),
        Some(difference) => Err(format!("{name}{difference}")),
    }
}

fn first_difference(claimed: &Value, actual: &Value) -> Option<String> {
    match (claimed, actual) {
        (Value::Object(claimed), Value::Object(actual)) => {
            actual.keys().chain(claimed.keys()).find_map(|key| {
                let difference = match (claimed.get(key), actual.get(key)) {
                    (Some(claimed), Some(actual)) => first_difference(claimed, actual)?,
                    (None, _) => " is missing".into(),
                    (_, None) => " should not be there".into(),
                };
                Some(format!(".{}{difference}", key.escape_debug()))
            })
        }
        (Value::Array(claimed), Value::Array(actual)) if claimed.len() == actual.len() => {
            claimed.iter().zip(actual).enumerate().find_map(|(index, (claimed, actual))| {
                Some(format!("[{index}]{}", first_difference(claimed, actual)?))
            })
        }
        (Value::Array(claimed), Value::Array(actual)) => {
            Some(format!(" has {} items, but the rules give {}", claimed.len(), actual.len()))
        }
        (Value::Number(a), Value::Number(b))
            if a.is_f64() != b.is_f64() && a.as_f64() == b.as_f64() =>
        {
            None
        }
        _ if claimed == actual => None,
        (Value::Null, _) => Some(" is missing".into()),
        (_, Value::Object(_) | Value::Array(_)) => Some(" has the wrong shape".into()),
        _ => Some(format!(" is {claimed}, but the rules give {actual}")),
    }
}
