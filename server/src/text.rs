//! Checks on text that one player writes and others read.

use turnpike_engine::check_name;
use turnpike_protocol::{Code, Failure};
use unicode_normalization::UnicodeNormalization;

use crate::limits::{CHAT_CHARS_MAX, NAME_CHARS_MAX};

pub(crate) struct Name {
    pub(crate) shown: String,
    /// The same for any two names that would pass for each other by case or encoding.
    pub(crate) key: String,
}

impl Name {
    pub(crate) fn new(typed: &str) -> Result<Self, Failure> {
        let shown: String = checked("A name", typed, NAME_CHARS_MAX)
            .map_err(|why| Failure::new(Code::InvalidName, why))?;
        let plain: String = shown.nfkc().filter(|&each| !is_invisible(each)).collect();
        let folded: String = caseless::default_case_fold_str(&plain).nfkc().collect();
        Ok(Self { shown, key: folded.split_whitespace().collect::<Vec<_>>().join(" ") })
    }
}

pub(crate) fn chat(typed: &str) -> Result<String, Failure> {
    checked("A chat line", typed, CHAT_CHARS_MAX).map_err(|why| Failure::new(Code::BadMessage, why))
}

fn checked(what: &str, typed: &str, chars_max: usize) -> Result<String, String> {
    let is_space = |each: char| each.is_whitespace() && !each.is_control();
    let text: String = typed.trim_matches(is_space).nfc().collect();
    let is_blank = text.chars().all(|each| is_space(each) || is_invisible(each));
    check_name(if is_blank { "" } else { &text }, chars_max)
        .map_err(|why| format!("{what} {why}."))?;
    Ok(text)
}

/// Some scripts and emoji need these, so they are allowed, but they make no name a new one.
fn is_invisible(each: char) -> bool {
    matches!(
        each,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> String {
        Name::new(name).unwrap().key
    }

    #[test]
    fn names_that_pass_for_each_other_share_a_key() {
        for twin in ["ZOË", "Zoe\u{308}", " zoë ", "Ｚｏë", "Zo\u{200b}ë"] {
            assert_eq!(key(twin), key("Zoë"), "{twin:?}");
        }
        assert_eq!(key("Straße  Zwei"), key("STRASSE ZWEI"));
        assert_ne!(key("Zoe"), key("Zoë"));
    }

    #[test]
    fn length_is_counted_in_characters() {
        assert!(Name::new(&"李".repeat(32)).is_ok());
        assert!(Name::new(&"a".repeat(33)).is_err());
    }

    #[test]
    fn blank_text_and_control_characters_are_refused() {
        for text in ["", " ", "\u{200b}", "a\0", "a\n", "\u{1b}[2J", "\u{9b}2J", "a\u{202e}b"] {
            assert!(Name::new(text).is_err() && chat(text).is_err(), "{text:?}");
        }
    }
}
