//! Compresses a turn's JSON: integer arrays ("runs") are delta-encoded, and then zstd is applied.

use std::{cell::RefCell, io};

use zstd::bulk::Compressor;

const ZSTD_LEVEL: i32 = 1;
/// A shorter array is more likely a point or a size than a path.
const RUN_MIN: usize = 8;

fn compressor() -> io::Result<Compressor<'static>> {
    let mut compressor = Compressor::new(ZSTD_LEVEL)?;
    compressor.include_checksum(true).map(|()| compressor)
}

/// An estimate, as the stored differences have fewer digits than the original numbers.
pub(crate) fn unpacked_size(packed: &[u8]) -> u64 {
    zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().unwrap_or(0)
}

pub(crate) fn pack(json: &str) -> Vec<u8> {
    thread_local! {
        static ZSTD: RefCell<Compressor<'static>> = compressor().expect("the settings are valid").into();
    }
    // Differencing twice turns a path's positions into accelerations, of a digit or two.
    let text = change_runs(json, |run| (0..2).for_each(|_| take_differences(run)));
    ZSTD.with_borrow_mut(|zstd| zstd.compress(text.as_bytes()))
        .expect("compressing in memory cannot fail")
}

pub(crate) fn unpack(packed: &[u8]) -> io::Result<String> {
    let text = io::read_to_string(zstd::Decoder::with_buffer(packed)?)?;
    Ok(change_runs(&text, |run| (0..2).for_each(|_| add_up(run))))
}

fn take_differences(run: &mut [i32]) {
    (1..run.len()).rev().for_each(|at| run[at] = run[at].wrapping_sub(run[at - 1]));
}

fn add_up(run: &mut [i32]) {
    (1..run.len()).for_each(|at| run[at] = run[at].wrapping_add(run[at - 1]));
}

/// A run stays a run and nothing else becomes one, so this can be undone on any text at all.
fn change_runs(text: &str, change: impl Fn(&mut [i32])) -> String {
    let (mut changed, mut copied, mut run) = (String::with_capacity(text.len()), 0, Vec::new());
    for (open, _) in text.match_indices('[') {
        let Some(length) = read_run(&text.as_bytes()[open + 1..], &mut run) else { continue };
        change(&mut run);
        changed.push_str(&text[copied..=open]);
        for number in &run {
            changed.push_str(itoa::Buffer::new().format(*number));
            changed.push(',');
        }
        changed.pop();
        copied = open + 1 + length;
    }
    changed + &text[copied..]
}

/// Parses integers up to a `]`, if each is in canonical form and so would be written back
/// unchanged. Returns their length in bytes.
fn read_run(text: &[u8], run: &mut Vec<i32>) -> Option<usize> {
    run.clear();
    let mut at = 0;
    loop {
        let is_negative = text.get(at) == Some(&b'-');
        at += usize::from(is_negative);
        let (first, mut size) = (at, 0_i64);
        while at < first + 10 && text.get(at)?.is_ascii_digit() {
            size = 10 * size + i64::from(text[at] - b'0');
            at += 1;
        }
        if at == first || text[first] == b'0' && (is_negative || at > first + 1) {
            return None;
        }
        run.push(i32::try_from(if is_negative { -size } else { size }).ok()?);
        match text.get(at)? {
            b',' => at += 1,
            b']' if run.len() >= RUN_MIN => return Some(at),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use turnpike_engine::Dice;

    use super::*;

    /// Every stored turn depends on this form.
    #[test]
    fn a_path_is_stored_as_its_accelerations() {
        let packed = pack(r#"{"x":[100,110,121,133,146,160,175,191],"at":[5,6]}"#);
        assert_eq!(
            zstd::decode_all(&packed[..]).unwrap(),
            br#"{"x":[100,-90,1,1,1,1,1,1],"at":[5,6]}"#
        );
    }

    #[test]
    fn no_flipped_bit_gives_other_content() {
        let json =
            r#"{"x":[100,110,121,133,146,160,175,191],"events":[{"kind":"lap"},{"kind":"wall"}]}"#;
        let packed = pack(json);
        for bit in 0..8 * packed.len() {
            let mut damaged = packed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(unpack(&damaged).ok().is_none_or(|text| text == json), "bit {bit}");
        }
    }

    #[test]
    fn any_text_comes_back_as_it_was() {
        let usual = ["0", "7", "-31", "2147483647", "-2147483648"];
        let odd = [
            "-0",
            "007",
            "2147483648",
            "12345678901",
            "1.5",
            "1e3",
            " 1",
            "",
            "-",
            "é",
            "[",
            "]",
            "][",
        ];
        for seed in 0..2000 {
            let mut dice = Dice::new("packing", seed, "");
            let mut item = |_| {
                let choices = if dice.below(10) == 0 { &odd[..] } else { &usual };
                *dice.pick(choices).unwrap()
            };
            let text = format!(
                "[{}{}",
                Vec::from_iter((0..seed % 24).map(&mut item)).join(","),
                &"]"[(seed % 7 / 6) as usize..]
            );
            assert_eq!(unpack(&pack(&text)).unwrap(), text);
        }
    }
}
