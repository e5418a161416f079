//! What nobody may guess, from the operating system.

use turnpike_engine::Dice;

/// Without 0, O, 1, I and L, which look alike.
const CODE_LETTERS: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: usize = 6;

/// 256 bits, as 64 hex digits.
pub(crate) fn secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the operating system supplies random numbers");
    hex::encode(bytes)
}

pub(crate) fn dice() -> Dice {
    Dice::new(&secret(), 0, "")
}

/// Something short to read out to a friend.
pub(crate) fn code() -> String {
    let mut dice = dice();
    (0..CODE_LENGTH).filter_map(|_| dice.pick(CODE_LETTERS)).map(|&byte| char::from(byte)).collect()
}

/// A code in its stored form, however it was typed.
pub(crate) fn parse_code(typed: &str) -> Option<String> {
    let code = typed.trim().to_ascii_uppercase();
    (code.len() == CODE_LENGTH && code.bytes().all(|byte| CODE_LETTERS.contains(&byte)))
        .then_some(code)
}
