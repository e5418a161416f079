//! Checks on text that one player writes and others read.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{DefaultIgnorableCodePoint, GeneralCategory},
};
use turnpike_engine::check_name;
use turnpike_protocol::{Code, Failure};
use unicode_normalization::UnicodeNormalization;

use crate::support::limits::{CHAT_CHARS_MAX, NOTE_CHARS_MAX};

/// UTS 39 allows a letter this many. More would paint over the lines above and below.
const MARKS_IN_A_ROW_MAX: usize = 4;
/// They draw nothing, although Unicode counts them as symbols, letters or marks.
const BLANKS: [char; 6] =
    ['\u{2800}', '\u{fffc}', '\u{13441}', '\u{13442}', '\u{16fe4}', '\u{1d159}'];

pub(crate) fn chat(typed: &str) -> Result<String, Failure> {
    let checked = checked("A chat line", typed, CHAT_CHARS_MAX).and_then(|text| {
        let text = without_stacked_marks(&text);
        if is_blank(&text) { checked("A chat line", "", CHAT_CHARS_MAX) } else { Ok(text) }
    });
    checked.map_err(|why| Failure::new(Code::BadMessage, why))
}

/// An optional reason or note. A blank one counts as none.
pub(crate) fn note(what: &str, typed: Option<&str>) -> Result<Option<String>, Failure> {
    let note = typed.filter(|typed| !is_blank(typed)).map(|it| checked(what, it, NOTE_CHARS_MAX));
    let note = note.transpose().map_err(|why| Failure::new(Code::BadRequest, why))?;
    Ok(note.as_deref().map(without_stacked_marks))
}

/// Trimmed and normalised.
pub(crate) fn checked(what: &str, typed: &str, chars_max: usize) -> Result<String, String> {
    let is_space = |each: char| each.is_whitespace() && !each.is_control();
    let text: String = typed.trim_matches(is_space).nfc().collect();
    check_name(&text, chars_max).map_err(|why| format!("{what} {why}."))?;
    Ok(text)
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|each| each.is_whitespace() || is_invisible(each) || is_a_mark(each))
}

/// These are allowed, as some scripts and emoji need them, but they do not make a name distinct.
pub(crate) fn is_invisible(each: char) -> bool {
    use GeneralCategory::{Format, PrivateUse, Unassigned};
    let category = CodePointMapData::<GeneralCategory>::new().get(each);
    BLANKS.contains(&each)
        || matches!(category, Format | PrivateUse | Unassigned)
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(each)
}

fn is_a_mark(each: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(each);
    matches!(category, GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark)
}

pub(crate) fn without_stacked_marks(text: &str) -> String {
    let mut marks = 0;
    let fits = |&each: &char| {
        match (is_a_mark(each), is_invisible(each)) {
            (_, true) => return true,
            (true, _) => marks += 1,
            _ => marks = 0,
        }
        marks <= MARKS_IN_A_ROW_MAX
    };
    text.chars().filter(fits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_text_and_control_characters_are_refused() {
        for text in
            ["", " ", "\u{200b}", "\u{3164}", "a\0", "a\n", "\u{1b}[2J", "\u{9b}2J", "a\u{202e}b"]
        {
            assert!(chat(text).is_err(), "{text:?}");
        }
    }

    #[test]
    fn a_stack_of_accents_is_cut_down_even_with_joiners_in_it() {
        for between in ["", "\u{200d}", "\u{34f}"] {
            let said = chat(&format!("q{}!", format!("\u{30d}{between}").repeat(48))).unwrap();
            assert_eq!(said.replace(is_invisible, ""), "q\u{30d}\u{30d}\u{30d}\u{30d}!");
        }
    }
}
