//! Players' names, and which of them could pass for each other.

use std::{collections::HashSet, sync::LazyLock};

use caseless::default_case_fold_str;
use turnpike_protocol::{Code, Failure, Seat};
use unicode_normalization::UnicodeNormalization;

use super::text;
use crate::support::{
    limits::{NAME_CHARS_MAX, SEATS},
    random,
};

pub(crate) const DELETED: &str = "Deleted player";

/// The skeletons of names that the server itself shows, or that could impersonate it.
static RESERVED: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let bots = Seat::all(*SEATS.end() as usize).map(of_a_bot);
    bots.chain(["Host", "The Host", DELETED].map(String::from))
        .map(|name| skeleton(&name))
        .collect()
});

pub(crate) fn of_a_bot(seat: Seat) -> String {
    format!("Bot {}", seat.0 + 1)
}

/// A name for a guest who has chosen none.
pub(crate) fn of_a_guest() -> String {
    format!("Guest {}", random::code())
}

pub(crate) fn is_made_up(name: &str) -> bool {
    name.strip_prefix("Guest ").and_then(random::parse_code).is_some()
}

#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) shown: String,
    /// The same for any two ways of typing one name, by case or by encoding.
    pub(crate) key: String,
}

impl Name {
    /// A name to look up. An older account may hold one that [`Self::chosen`] would now refuse.
    pub(crate) fn new(typed: &str) -> Result<Self, Failure> {
        let shown = text::checked("A name", typed, NAME_CHARS_MAX).map_err(invalid)?;
        let plain: String = shown.nfkc().filter(|&each| !is_left_out_of_a_key(each)).collect();
        let folded: String = default_case_fold_str(&plain).nfkc().collect();
        Ok(Self { key: with_plain_spaces(&folded), shown })
    }

    /// A name that a player wants to take, which is checked more strictly.
    pub(crate) fn chosen(typed: &str) -> Result<Self, Failure> {
        let name = Self::new(&with_plain_spaces(&Self::new(typed)?.shown))?;
        if text::is_blank(&name.shown) {
            Err(invalid("A name needs a character that can be seen.".into()))
        } else if text::without_stacked_marks(&name.shown) != name.shown {
            Err(invalid("A name cannot stack so many accents on one letter.".into()))
        } else if [&name.shown, &name.key].iter().any(|form| is_reserved(form)) {
            let shown = name.shown;
            Err(invalid(format!("The name {shown} is reserved for the server. Choose another.")))
        } else {
            Ok(name)
        }
    }
}

/// Also a name that could pass for the mark which clients put before the chat of hosts and moderators.
fn is_reserved(name: &str) -> bool {
    let bare = name.trim_matches(|each: char| !each.is_alphanumeric());
    let has_a_mark = |mark| skeleton(name).starts_with(&skeleton(mark));
    RESERVED.contains(&skeleton(name))
        || RESERVED.contains(&skeleton(bare))
        || ["[host]", "[moderator]"].into_iter().any(has_a_mark)
}

fn invalid(why: String) -> Failure {
    Failure::new(Code::InvalidName, why)
}

/// Keys are stored, so this list cannot grow. A skeleton leaves out the other invisible characters.
fn is_left_out_of_a_key(each: char) -> bool {
    matches!(
        each,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

fn with_plain_spaces(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn visible(name: &str) -> String {
    with_plain_spaces(&String::from_iter(name.nfkc().filter(|&each| !text::is_invisible(each))))
}

/// The same for names that look alike, by UTS 39. Case is folded between two passes, as `I` looks
/// like `l` only before that. So `i` has to count as `l` too.
pub(crate) fn skeleton(name: &str) -> String {
    let first: String = unicode_security::skeleton(&visible(name)).collect();
    String::from_iter(unicode_security::skeleton(&default_case_fold_str(&first))).replace('i', "l")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> String {
        Name::new(name).unwrap().key
    }

    #[test]
    fn ways_of_typing_one_name_share_a_key() {
        for twin in ["ZOË", "Zoe\u{308}", " zoë ", "Ｚｏë", "Zo\u{200b}ë"] {
            assert_eq!(key(twin), key("Zoë"), "{twin:?}");
        }
        assert_eq!(key("Straße  Zwei"), key("STRASSE ZWEI"));
        assert_ne!(key("Zoe"), key("Zoë"));
    }

    #[test]
    fn an_older_name_keeps_its_key_and_a_new_one_has_plain_spaces() {
        assert_eq!(key("Norbert\u{34f}"), "norbert\u{34f}");
        assert_eq!(Name::chosen("H\u{200a}ost").unwrap().shown, "H ost");
    }

    #[test]
    fn names_that_look_alike_share_a_skeleton() {
        for twin in [
            "Norbert\u{34f}",
            "N\u{43e}rbert",
            "\u{39d}orbert",
            "N0rbert",
            "Norbert\u{2800}",
            "Norbert\u{3164}",
            "𝐍orbert",
            "Norbert\u{fffc}",
            "Norbert\u{fff9}",
            "Norbert\u{1d159}",
            "Norbert\u{e000}",
        ] {
            assert_eq!(skeleton(twin), skeleton("Norbert"), "{twin:?}");
        }
        for (twin, name) in [("AIice", "Alice"), ("\u{410}LICE", "Alice"), ("iv\u{430}n", "Ivan")] {
            assert_eq!(skeleton(twin), skeleton(name), "{twin:?}");
        }
        assert_ne!(skeleton("Zoe"), skeleton("Zoë"));
    }

    #[test]
    fn blank_reserved_and_overlong_names_cannot_be_chosen() {
        let stacked = format!("q{}", "\u{30d}".repeat(9));
        for name in [
            "",
            "\u{3164}",
            "\u{2800}",
            "\u{301}",
            "\u{fffc}",
            "a\n",
            "Bot 2",
            "bot  1O",
            "H\u{43e}st",
            "[Host]",
            "Host:",
            "the host.",
            "[moderator] Mo",
            "DELETED PLAYER",
            &stacked,
            &"a".repeat(33),
        ] {
            assert!(Name::chosen(name).is_err(), "{name:?}");
        }
    }

    #[test]
    fn real_names_in_any_script_can() {
        for name in [
            "Наташа",
            "Γιώργος",
            &"李".repeat(32),
            "김민준",
            "Nguyễn Thị",
            "علی\u{200c}رضا",
            "श्रीकृष्ण",
            "བསྒྲུབས",
            "น้ำผึ้ง",
            "Botond",
            "Ghost",
            "bot2",
            "👩\u{200d}🚀",
        ] {
            assert!(Name::chosen(name).is_ok(), "{name:?}");
        }
    }
}
