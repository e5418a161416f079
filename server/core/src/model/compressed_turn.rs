//! A turn's record as it is stored: one zstd frame, with a checksum, of sections that each start with
//! their length. The first is the record's JSON. The second, if any, is everyone's packed frames, and is
//! empty if there are only private ones. Those follow, in the order in which the JSON lists their viewers.

use std::cell::RefCell;

use anyhow::Context;
use turnpike_engine::host::Record;
use turnpike_protocol::{Json, packed::Packed};
use zstd::{bulk::Compressor, zstd_safe::CParameter};

use super::{FORMAT, format_1};

const ZSTD_LEVEL: i32 = 1;
/// Building a Huffman table for less than this costs more than the few bytes that it saves are worth.
const ENTROPY_CODED_BYTES_MIN: usize = 3000;
const ZSTD_LEVEL_WITHOUT_ENTROPY_CODING: i32 = -8;
const LENGTH_BYTES: usize = size_of::<u32>();

#[derive(Clone, Debug)]
pub(crate) struct CompressedTurn {
    pub(crate) turn: u32,
    pub(crate) format: u32,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error("turn {0} is damaged: {1}")]
pub(crate) struct DamagedTurn(u32, String);

impl CompressedTurn {
    pub(crate) fn new(record: &Record) -> Self {
        let mut sections = Vec::with_capacity(ENTROPY_CODED_BYTES_MIN);
        let mut rest = record.clone();
        let frames = Vec::from_iter(rest.frame_slots().map(Option::take));
        add_section(&mut sections, |bytes| {
            serde_json::to_writer(bytes, &rest).expect("a record has a JSON form");
        });
        for frames in frames.iter().filter(|_| frames.iter().any(Option::is_some)) {
            let packed = frames.as_ref().map_or(&[][..], Packed::as_bytes);
            add_section(&mut sections, |bytes| bytes.extend_from_slice(packed));
        }
        let bytes = compress(&sections).expect("compressing in memory cannot fail");
        Self { turn: record.turn(), format: FORMAT, bytes }
    }

    pub(crate) fn decompress(&self) -> Result<Record, DamagedTurn> {
        self.read().map_err(|cause| DamagedTurn(self.turn, cause.to_string()))
    }

    /// Less than the turn's JSON, as the stored frames are packed.
    pub(crate) fn decompressed_size(&self) -> u64 {
        zstd::zstd_safe::get_frame_content_size(&self.bytes).ok().flatten().unwrap_or(0)
    }

    fn read(&self) -> anyhow::Result<Record> {
        let bytes = zstd::decode_all(&self.bytes[..])?;
        if self.format == 1 {
            return Ok(Json::parse(&format_1::to_json(str::from_utf8(&bytes)?))?);
        }
        let mut rest = &bytes[..];
        let mut record: Record = Json::parse(str::from_utf8(take_section(&mut rest)?)?)?;
        for slot in record.frame_slots() {
            let section = if rest.is_empty() { &[] } else { take_section(&mut rest)? };
            *slot = (!section.is_empty()).then(|| Packed::from_bytes(section)).transpose()?;
        }
        Ok(record)
    }
}

fn add_section(sections: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    sections.extend([0; LENGTH_BYTES]);
    let start = sections.len();
    write(sections);
    let length = u32::try_from(sections.len() - start).expect("a turn is under 4 GiB");
    sections[start - LENGTH_BYTES..start].copy_from_slice(&length.to_le_bytes());
}

fn take_section<'a>(sections: &mut &'a [u8]) -> anyhow::Result<&'a [u8]> {
    let (length, rest) = sections.split_first_chunk().context("a section has no length")?;
    *sections = rest;
    sections.split_off(..u32::from_le_bytes(*length) as usize).context("a section is cut short")
}

fn compress(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    thread_local!(static ZSTD: RefCell<Compressor<'static>> = RefCell::default());
    let is_small = bytes.len() < ENTROPY_CODED_BYTES_MIN;
    let level = if is_small { ZSTD_LEVEL_WITHOUT_ENTROPY_CODING } else { ZSTD_LEVEL };
    ZSTD.with_borrow_mut(|zstd| {
        zstd.set_parameter(CParameter::CompressionLevel(level))?;
        zstd.include_checksum(true)?;
        zstd.compress(bytes)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const JSON: &str = r#"{"turn":1,"orders":[],"report":{"frames":null,"events":[]},"view":0,"revealed":null,"hash":""}"#;
    const PATH: [i32; 8] = [100, 110, 121, 133, 146, 160, 175, 191];

    fn stored() -> CompressedTurn {
        let mut record: Record = Json::parse(JSON).unwrap();
        record.frame_slots().for_each(|slot| *slot = Some(Packed::of(&PATH)));
        CompressedTurn::new(&record)
    }

    /// Every stored turn depends on this form.
    #[test]
    fn a_turn_is_stored_as_its_json_and_then_its_packed_frames() {
        let frames = [3, 8, 0, 1, 200, 1, 20, 2, 2, 2, 2, 2, 2];
        let sections = [&[JSON.len() as u8, 0, 0, 0], JSON.as_bytes(), &[13, 0, 0, 0], &frames];
        assert_eq!(zstd::decode_all(&stored().bytes[..]).unwrap(), sections.concat());
    }

    #[test]
    fn a_turn_of_format_1_has_its_paths_added_up() {
        let text = JSON.replacen("null", "[100,-90,1,1,1,1,1,1]", 1);
        let bytes = zstd::encode_all(text.as_bytes(), 1).unwrap();
        let record = CompressedTurn { turn: 1, format: 1, bytes }.decompress().unwrap();
        assert_eq!(record.resolved(None).frames, Some(Json::of(&PATH)));
    }

    #[test]
    fn no_flipped_bit_gives_other_content() {
        let (stored, text) = (stored(), |record: Record| Json::of(&record));
        let whole = text(stored.decompress().unwrap());
        for bit in 0..8 * stored.bytes.len() {
            let mut damaged = stored.clone();
            damaged.bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(damaged.decompress().ok().is_none_or(|read| text(read) == whole), "bit {bit}");
        }
    }
}
