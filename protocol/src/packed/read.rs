//! Turns packed bytes back into text. They may come from anywhere, so every length is checked.

use super::{DECIMALS_MAX, DIMENSIONS_MAX, MAGNITUDE_LIMIT, predict};
use crate::Malformed;

/// Enough for the difference of any two numbers in a table.
const VARINT_BYTES_MAX: usize = 7;
/// Only a first guess at how much text a packed byte becomes.
const TEXT_BYTES_A_BYTE: usize = 8;

pub(super) fn damaged(why: &str) -> Malformed {
    Malformed(format!("a packed message is damaged: {why}"))
}

fn cut_short() -> Malformed {
    damaged("it is cut short")
}

pub(super) fn unpack(packed: &[u8]) -> Result<String, Malformed> {
    let mut text = Vec::new();
    append(&mut text, packed)?;
    String::from_utf8(text).map_err(|_| damaged("its text is not UTF-8"))
}

pub(super) fn append(text: &mut Vec<u8>, mut packed: &[u8]) -> Result<(), Malformed> {
    text.reserve(TEXT_BYTES_A_BYTE * packed.len());
    let mut values = Vec::new();
    while !packed.is_empty() {
        let header = size(&mut packed)?;
        if header % 2 == 0 {
            text.extend_from_slice(packed.split_off(..header / 2).ok_or_else(cut_short)?);
            continue;
        }
        let mut lengths = [0; DIMENSIONS_MAX];
        let lengths = lengths.get_mut(..header / 2).filter(|lengths| !lengths.is_empty());
        let lengths = lengths.ok_or_else(out_of_range)?;
        for length in &mut *lengths {
            *length = size(&mut packed)?;
        }
        let decimals = table(&mut packed, lengths, &mut values)?;
        write_array(text, lengths, decimals, &values);
    }
    Ok(())
}

fn out_of_range() -> Malformed {
    damaged("a table is out of range")
}

/// Reads the rest of a table into `values`, and returns its number of decimals.
fn table(packed: &mut &[u8], lengths: &[usize], values: &mut Vec<i64>) -> Result<u32, Malformed> {
    let (decimals, stride) = (size(packed)?, size(packed)?);
    let count = lengths.iter().fold(1, |count: usize, &length| count.saturating_mul(length));
    // Each number takes a byte or more, so a table cannot claim more memory than was sent.
    if count > packed.len() {
        return Err(cut_short());
    } else if decimals > DECIMALS_MAX as usize || !(1..=count).contains(&stride) {
        return Err(out_of_range());
    }
    values.clear();
    values.reserve(count);
    for _ in 0..count {
        let zigzag = varint(packed)?.cast_signed();
        let value = predict(values, stride) + ((zigzag >> 1) ^ -(zigzag & 1));
        if value.unsigned_abs() >= MAGNITUDE_LIMIT {
            return Err(out_of_range());
        }
        values.push(value);
    }
    Ok(decimals as u32)
}

fn write_array(text: &mut Vec<u8>, lengths: &[usize], decimals: u32, values: &[i64]) {
    text.push(b'[');
    if let [length, inner @ ..] = lengths
        && !inner.is_empty()
    {
        for item in values.chunks(values.len() / length) {
            write_array(text, inner, decimals, item);
            text.push(b',');
        }
    } else {
        for &value in values {
            write_number(text, value, decimals as usize);
            text.push(b',');
        }
    }
    text.pop();
    text.push(b']');
}

/// As `serde_json` does, a float keeps one decimal, and drops its other trailing zeros.
fn write_number(text: &mut Vec<u8>, value: i64, decimals: usize) {
    // The digits go in from the right. Copying the whole buffer, of a fixed size, needs no call.
    const WIDTH: usize = 16;
    let (mut digits, mut start, mut rest) = ([0; 2 * WIDTH], WIDTH, value.unsigned_abs());
    let mut put = |byte| {
        start -= 1;
        digits[start] = byte;
    };
    let mut places = decimals;
    while places > 1 && rest % 10 == 0 {
        (rest, places) = (rest / 10, places - 1);
    }
    for _ in 0..places {
        put(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    if decimals > 0 {
        put(b'.');
    }
    while rest >= 10 {
        put(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    put(b'0' + rest as u8);
    if value < 0 {
        put(b'-');
    }
    let end = text.len() + WIDTH - start;
    text.extend_from_slice(&digits[start..start + WIDTH]);
    text.truncate(end);
}

fn size(packed: &mut &[u8]) -> Result<usize, Malformed> {
    usize::try_from(varint(packed)?).map_err(|_| out_of_range())
}

#[inline]
fn varint(packed: &mut &[u8]) -> Result<u64, Malformed> {
    let mut value = 0;
    for index in 0..VARINT_BYTES_MAX {
        let byte = packed.split_off_first().ok_or_else(cut_short)?;
        value |= u64::from(byte & 0x7F) << (7 * index);
        if byte & 0x80 == 0 {
            return Ok(value);
        }
    }
    Err(damaged("a number is too long"))
}
