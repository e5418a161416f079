//! Packs a value: serde writes its JSON without the numbers, and tables are then found in that outline.

use std::{io, ops::Range};

use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter};

use super::{DECIMALS_MAX, DIMENSIONS_MAX, MAGNITUDE_LIMIT, predict};

/// Stands for a number in the outline. JSON never contains it, even in a string.
const HOLE: u8 = 0;
/// A smaller array is more likely a point or a size than a path.
const TABLE_NUMBERS_MIN: usize = 8;
/// Enough for the frames of eight cars, so that most values need no second allocation.
const NUMBERS_EXPECTED: usize = 1024;

#[derive(Clone, Copy)]
enum Number {
    Integer(i64),
    Float(f64),
}

/// Leaves a hole for each number. Those of other types, such as `f32`, stay in the text.
struct TakesNumbers<'a>(&'a mut Vec<Number>);

macro_rules! take {
    ($($method:ident: $type:ty => $variant:ident),*) => {$(
        #[inline]
        fn $method<W: ?Sized + io::Write>(&mut self, outline: &mut W, value: $type) -> io::Result<()> {
            self.0.push(Number::$variant(value.into()));
            outline.write_all(&[HOLE])
        }
    )*};
}

impl Formatter for TakesNumbers<'_> {
    take!(
        write_i8: i8 => Integer, write_i16: i16 => Integer, write_i32: i32 => Integer,
        write_i64: i64 => Integer, write_u8: u8 => Integer, write_u16: u16 => Integer,
        write_u32: u32 => Integer, write_f64: f64 => Float
    );

    fn write_u64<W: ?Sized + io::Write>(&mut self, outline: &mut W, value: u64) -> io::Result<()> {
        match i64::try_from(value) {
            Ok(value) => self.write_i64(outline, value),
            Err(_) => CompactFormatter.write_u64(outline, value),
        }
    }
}

pub(super) fn pack(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    let mut outline = Vec::with_capacity(3 * NUMBERS_EXPECTED);
    let mut numbers = Vec::with_capacity(NUMBERS_EXPECTED);
    let formatter = TakesNumbers(&mut numbers);
    let mut serializer = serde_json::Serializer::with_formatter(&mut outline, formatter);
    value.serialize(&mut serializer).expect("the value has a JSON form");
    fill(&outline, &numbers)
}

fn fill(mut outline: &[u8], mut numbers: &[Number]) -> Vec<u8> {
    let (mut packed, mut unwritten) = (Vec::with_capacity(outline.len()), Vec::new());
    let mut values = Vec::new();
    while let Some(hole) = outline.iter().position(|&byte| byte == HOLE) {
        let (span, lengths) = array_from(outline, hole);
        let cells = &numbers[..lengths.iter().product()];
        let (filled, used) = match as_integers(cells, &mut values) {
            Some(decimals) => {
                unwritten.extend_from_slice(&outline[..span.start]);
                text(&mut packed, &unwritten);
                unwritten.clear();
                table(&mut packed, &lengths, decimals, &values);
                (span.end, cells.len())
            }
            None => {
                unwritten.extend_from_slice(&outline[..hole]);
                let written = match numbers[0] {
                    Number::Integer(value) => CompactFormatter.write_i64(&mut unwritten, value),
                    Number::Float(value) => CompactFormatter.write_f64(&mut unwritten, value),
                };
                written.expect("writing to memory cannot fail");
                (hole + 1, 1)
            }
        };
        (outline, numbers) = (&outline[filled..], &numbers[used..]);
    }
    unwritten.extend_from_slice(outline);
    text(&mut packed, &unwritten);
    packed
}

/// The largest rectangular array of holes that starts with this one, and its lengths, outermost first.
fn array_from(outline: &[u8], hole: usize) -> (Range<usize>, Vec<usize>) {
    let (mut span, mut lengths) = (hole..hole + 1, Vec::new());
    while outline[..span.start].ends_with(b"[") && lengths.len() < DIMENSIONS_MAX {
        let (item, mut end, mut length) = (&outline[span.clone()], span.end, 1);
        while outline[end] == b',' && outline[end + 1..].starts_with(item) {
            (end, length) = (end + 1 + item.len(), length + 1);
        }
        if outline[end] != b']' {
            break;
        }
        span = span.start - 1..end + 1;
        lengths.insert(0, length);
    }
    (span, lengths)
}

/// Sets `values` to the numbers without their decimal points, and returns how many decimals they
/// had. `None` if they do not make a table.
fn as_integers(cells: &[Number], values: &mut Vec<i64>) -> Option<u32> {
    fn convert(cells: &[Number], values: &mut [i64], to: impl Fn(Number) -> Option<i64>) -> bool {
        cells.iter().zip(values).all(|(cell, value)| {
            let converted = to(*cell).filter(|value| value.unsigned_abs() < MAGNITUDE_LIMIT);
            converted.map(|converted| *value = converted).is_some()
        })
    }
    cells.get(TABLE_NUMBERS_MIN - 1)?;
    values.resize(cells.len(), 0);
    // Too few decimals nearly always show in the first cells.
    (0..=DECIMALS_MAX).find(|&decimals| {
        let scale = f64::from(10_u32.pow(decimals));
        convert(cells, values, |cell| match cell {
            Number::Integer(value) => (decimals == 0).then_some(value),
            Number::Float(value) => {
                let scaled = (value * scale + 0.5_f64.copysign(value)) as i64;
                // By bits, as -0.0 has a text of its own.
                let is_exact = (scaled as f64 / scale).to_bits() == value.to_bits();
                (is_exact && decimals > 0).then_some(scaled)
            }
        })
    })
}

pub(super) fn text(packed: &mut Vec<u8>, text: &[u8]) {
    if !text.is_empty() {
        varint(packed, 2 * text.len() as u64);
        packed.extend_from_slice(text);
    }
}

fn table(packed: &mut Vec<u8>, lengths: &[usize], decimals: u32, values: &[i64]) {
    // The longest axis is taken to be time. Of equals, `max_by_key` picks the innermost.
    let time = (0..lengths.len()).max_by_key(|&axis| lengths[axis]).unwrap_or(0);
    let stride: usize = lengths[time + 1..].iter().product();
    varint(packed, 2 * lengths.len() as u64 + 1);
    lengths.iter().for_each(|&length| varint(packed, length as u64));
    varint(packed, decimals.into());
    varint(packed, stride as u64);
    for (index, value) in values.iter().enumerate() {
        let difference = value - predict(&values[..index], stride);
        varint(packed, ((difference << 1) ^ (difference >> 63)).cast_unsigned());
    }
}

fn varint(packed: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        packed.push(value as u8 | 0x80);
        value >>= 7;
    }
    packed.push(value as u8);
}
