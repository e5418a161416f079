//! Unguessable secrets and codes, from the operating system's random numbers.

use std::collections::BTreeSet;

use turnpike_engine::Dice;
use uuid::Uuid;

/// Without 0, O, 1, I and L, which look alike.
const CODE_LETTERS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: usize = 6;
/// 79 bits.
const SECRET_CODE_LENGTH: usize = 16;

/// Prefixes of the example UUIDs in documentation, which people paste as keys.
const SAMPLE_UUIDS: [&str; 4] = ["123e4567-", "550e8400-", "3fa85f64-", "f81d4fae-"];

fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies random numbers");
    bytes
}

/// Bytes that no compression makes smaller.
pub(crate) fn noise(length: usize) -> Vec<u8> {
    std::iter::repeat_with(bytes::<256>).flatten().take(length).collect()
}

/// 256 bits, as 64 hex digits.
pub(crate) fn secret() -> String {
    hex::encode(bytes::<32>())
}

/// A UUIDv7 whose other bits are all random, so it cannot be guessed from the previous one.
pub(crate) fn secret_id(now_ms: u64) -> Uuid {
    uuid::Builder::from_unix_timestamp_millis(now_ms, &bytes()).into_uuid()
}

pub(crate) fn dice() -> Dice {
    Dice::new(&secret(), 0, "")
}

/// Something short to read out to a friend.
pub(crate) fn code() -> String {
    letters(CODE_LENGTH)
}

pub(crate) fn secret_code() -> String {
    letters(SECRET_CODE_LENGTH)
}

pub(crate) fn letters(count: usize) -> String {
    let mut dice = dice();
    (0..count).filter_map(|_| dice.pick(CODE_LETTERS)).map(|&byte| char::from(byte)).collect()
}

/// A code in its stored form, however it was typed.
pub(crate) fn parse_code(typed: &str) -> Option<String> {
    let code = typed.to_ascii_uppercase();
    ([CODE_LENGTH, SECRET_CODE_LENGTH].contains(&code.len())
        && code.bytes().all(|byte| CODE_LETTERS.contains(&byte)))
    .then_some(code)
}

/// Whether a client's key looks drawn at random, as a UUID, 24 or more hex digits, a ULID or base64 does.
/// Counters, times, words and patterns do not.
pub(crate) fn is_unguessable(key: &[u8]) -> bool {
    if SAMPLE_UUIDS.iter().any(|start| key.to_ascii_lowercase().starts_with(start.as_bytes())) {
        return false;
    }
    let key = Vec::from_iter(key.iter().copied().filter(u8::is_ascii_alphanumeric));
    let count = |is_of_kind: fn(&u8) -> bool| key.iter().filter(|each| is_of_kind(each)).count();
    let is_hex = key.len() >= 24 && count(u8::is_ascii_hexdigit) == key.len();
    let rarer_case = count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase));
    let numbers = key.split(u8::is_ascii_alphabetic).filter(|digits| !digits.is_empty()).count();
    let is_mixed = key.len() >= 20 && (numbers >= 4 || 4 * rarer_case >= key.len());
    let pairs = BTreeSet::from_iter(key.windows(2));
    let steps = BTreeSet::from_iter(pairs.iter().map(|pair| pair[1].wrapping_sub(pair[0])));
    (is_hex || is_mixed) && pairs.len() >= 18 && steps.len() >= 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_someone_else_might_choose_is_guessable() {
        for key in [
            "",
            "1",
            "create-guest-request-number-one",
            "MyIdempotencyKeyForTheGuest1",
            "0123456789abcdef0123456789abcdef",
            "00000000-0000-4000-8000-000000000001",
            "550e8400-e29b-41d4-a716-446655440000",
            "deadbeefdeadbeefdeadbeefdeadbeef",
            "1798675200123456789",
        ] {
            assert!(!is_unguessable(key.as_bytes()), "{key}");
        }
    }

    #[test]
    fn a_ulid_and_base_36_or_64_are_not() {
        for key in
            ["01JGQ5X8ZK3M7T2VW9RB4NHCDE", "k3x9vq2mzt81hw5rbn7ycd4f", "q_ZtXw-LbNvRkPyHcGjMsA"]
        {
            assert!(is_unguessable(key.as_bytes()), "{key}");
        }
    }

    #[test]
    fn the_keys_of_the_shipped_clients_are_not() {
        for seed in 0..2000 {
            let mut dice = Dice::new("keys", seed, "");
            let words = [(); 4].map(|()| dice.below(u32::MAX));
            let bytes = words.map(u32::to_be_bytes).concat().try_into().unwrap();
            let uuid = uuid::Builder::from_random_bytes(bytes).into_uuid().to_string();
            for key in [uuid, words.map(|word| word.to_string()).join("-")] {
                assert!(is_unguessable(key.as_bytes()), "{key}");
            }
        }
    }
}
