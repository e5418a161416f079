//! Checks on text that one player writes and others read.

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
    if let Some(control) = typed.chars().find(|&each| is_control(each)) {
        return Err(format!("{what} cannot hold the control character U+{:04X}.", control as u32));
    }
    let text: String = typed.trim().nfc().collect();
    let blank = text.chars().all(|each| each.is_whitespace() || is_invisible(each));
    if blank || text.chars().count() > chars_max {
        return Err(format!("{what} has 1 to {chars_max} characters."));
    }
    Ok(text)
}

/// Line separators and direction overrides count, as they rearrange the text around them.
fn is_control(each: char) -> bool {
    each.is_control() || matches!(each, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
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
