//! Reads the text of a turn that was stored in format 1: JSON, in which arrays of integers ("runs")
//! hold second differences.

/// A shorter array is more likely a point or a size than a path.
const RUN_MIN: usize = 8;

fn add_up(run: &mut [i32]) {
    (1..run.len()).for_each(|at| run[at] = run[at].wrapping_add(run[at - 1]));
}

pub(super) fn to_json(text: &str) -> String {
    let (mut changed, mut copied, mut run) = (String::with_capacity(text.len()), 0, Vec::new());
    for (open, _) in text.match_indices('[') {
        let Some(length) = read_run(&text.as_bytes()[open + 1..], &mut run) else { continue };
        (0..2).for_each(|_| add_up(&mut run));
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
    #[test]
    fn only_long_arrays_of_canonical_integers_were_stored_as_differences() {
        for kept in [
            "[1,1,1,1,1,1,1]",
            "[1,1,1,1,1,1,1,1.5]",
            "[1,1,1,1,1,1,1,-0]",
            "[1,1,1,1,1,1,1,2147483648]",
        ] {
            assert_eq!(super::to_json(kept), kept);
        }
        assert_eq!(super::to_json("[[1,0,0,0,0,0,0,-9]]"), "[[1,2,3,4,5,6,7,-1]]");
    }
}
