//! Accepts `3.0` as an integer, unlike serde, because some game engines write all numbers as floats.

use std::borrow::Cow;

/// A float holds every whole number up to this one exactly.
const EXACT_MAX: f64 = (1_u64 << 53) as f64;

/// The same JSON text, with each whole number such as `3.0` or `1e3` written as an integer.
///
/// ```
/// let text = turnpike_protocol::with_plain_integers(r#"{"turn": 3.0, "steer": 0.5, "say": "1.0"}"#);
/// assert_eq!(text, r#"{"turn": 3, "steer": 0.5, "say": "1.0"}"#);
/// ```
pub fn with_plain_integers(text: &str) -> Cow<'_, str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let (mut rewritten, mut copied) = (String::new(), 0);
    while let Some(&first) = bytes.get(at) {
        let start = at;
        at += 1;
        if first == b'"' {
            while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'"') {
                at += if byte == b'\\' { 2 } else { 1 };
            }
            at += 1;
        } else if first == b'-' || first.is_ascii_digit() {
            at += bytes[at..]
                .iter()
                .take_while(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'))
                .count();
            if let Some(whole) = whole_float(&text[start..at]) {
                rewritten += &text[copied..start];
                rewritten += &whole.to_string();
                copied = at;
            }
        }
    }
    if copied == 0 { text.into() } else { (rewritten + &text[copied..]).into() }
}

fn whole_float(token: &str) -> Option<i64> {
    // A short decimal that ends in another digit than 0 is not whole, so most need no parsing.
    let has = |wanted: u8| token.bytes().any(|byte| byte.to_ascii_lowercase() == wanted);
    let may_be_whole =
        has(b'e') || (token.ends_with('0') || token.len() > f64::DIGITS as usize) && has(b'.');
    let number: f64 = serde_json::from_str(may_be_whole.then_some(token)?).ok()?;
    (number.fract() == 0.0 && number.abs() <= EXACT_MAX).then_some(number as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_outside_strings_change() {
        assert_eq!(with_plain_integers("[1e3,-2.00,1.5E1,-0.0]"), "[1000,-2,15,0]");
        for kept in [r#"["\"1.0","\\",0.5,1e39,true]"#, "[01.0, 1., 1.0.0, -]", r#""é\"#] {
            assert_eq!(with_plain_integers(kept), kept);
        }
    }
}
