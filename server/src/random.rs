//! What nobody may guess, from the operating system.

use turnpike_engine::Dice;
use uuid::Uuid;

/// Without 0, O, 1, I and L, which look alike.
const CODE_LETTERS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: usize = 6;
/// 79 bits.
const SECRET_CODE_LENGTH: usize = 16;

fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies random numbers");
    bytes
}

/// 256 bits, as 64 hex digits.
pub(crate) fn secret() -> String {
    hex::encode(bytes::<32>())
}

/// It sorts by time, but unlike an ordinary one it does not follow from the one before.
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

fn letters(count: usize) -> String {
    let mut dice = dice();
    (0..count).filter_map(|_| dice.pick(CODE_LETTERS)).map(|&byte| char::from(byte)).collect()
}

/// A code in its stored form, however it was typed.
pub(crate) fn parse_code(typed: &str) -> Option<String> {
    let code = typed.trim().to_ascii_uppercase();
    ([CODE_LENGTH, SECRET_CODE_LENGTH].contains(&code.len())
        && code.bytes().all(|byte| CODE_LETTERS.contains(&byte)))
    .then_some(code)
}
