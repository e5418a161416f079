//! JSON in which arrays of numbers are written as second differences, so that a smooth path takes
//! about a byte for each number. Unpacking gives back the very text that `serde_json` writes.
//!
//! `docs/developers/protocol.md` defines the bytes. Turns are stored in them, so they never change.
//!
//! ```
//! use turnpike_protocol::packed::{Packed, unpack_message};
//!
//! let path = Packed::of(&[1000, 1010, 1021, 1033, 1046, 1060, 1075, 1091]);
//! let message = path.packed_message(r#"{"x":"#, "}");
//! assert_eq!(unpack_message(&message)?, r#"{"x":[1000,1010,1021,1033,1046,1060,1075,1091]}"#);
//! # Ok::<(), turnpike_protocol::Malformed>(())
//! ```

mod read;
mod write;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Json, Malformed};

/// The first byte of a packed message. No UTF-8 text contains it.
pub const MARK: u8 = 0xFF;
/// Clients refuse a larger packed message, so the server sends such a one as JSON.
pub const MESSAGE_BYTES_MAX: usize = 16 * 1024 * 1024;

const DIMENSIONS_MAX: usize = 4;
const DECIMALS_MAX: u32 = 4;
/// Below this, JavaScript's arithmetic is exact, and a decimal is the shortest text of its float.
const MAGNITUDE_LIMIT: u64 = 1 << 40;

/// A packed JSON value. It is cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Packed(Arc<[u8]>);

impl Packed {
    /// Packs a value.
    ///
    /// # Panics
    /// If JSON cannot express it, as with a map whose keys are tuples.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self(write::pack(value).into())
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        Json::parse::<serde::de::IgnoredAny>(&read::unpack(bytes)?).map(|_| Self(bytes.into()))
    }

    /// The value alone, without a message's [`MARK`].
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Unpacks the value.
    pub fn to_json(&self) -> Json {
        let text = self.json_message("", "");
        serde_json::from_slice(&text).expect("a `Packed` holds JSON")
    }

    /// A packed message of this value between two JSON fragments.
    pub fn packed_message(&self, before: &str, after: &str) -> Vec<u8> {
        let mut message = Vec::with_capacity(before.len() + self.0.len() + after.len() + 8);
        message.push(MARK);
        write::text(&mut message, before.as_bytes());
        message.extend_from_slice(&self.0);
        write::text(&mut message, after.as_bytes());
        message
    }

    /// The text that the same [`packed_message`](Self::packed_message) unpacks to.
    pub fn json_message(&self, before: &str, after: &str) -> Vec<u8> {
        let mut message = before.as_bytes().to_vec();
        read::append(&mut message, &self.0).expect("a `Packed` holds whole parts");
        message.extend_from_slice(after.as_bytes());
        message
    }
}

/// The text of a socket's binary message. It may still not be JSON.
pub fn unpack_message(message: &[u8]) -> Result<String, Malformed> {
    match message {
        _ if message.len() > MESSAGE_BYTES_MAX => Err(read::damaged("it is over 16 MiB")),
        [MARK, parts @ ..] => read::unpack(parts),
        _ => Err(read::damaged("its first byte is wrong")),
    }
}

/// What a table's next number is expected to be: the one `stride` before it, plus that one's step.
#[inline]
fn predict(earlier: &[i64], stride: usize) -> i64 {
    match earlier.len().checked_sub(stride) {
        Some(last) if last >= stride => 2 * earlier[last] - earlier[last - stride],
        Some(last) => earlier[last],
        None => 0,
    }
}

impl fmt::Debug for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_json().fmt(f)
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

/// The text is kept as it is, with no tables.
impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer).map(|json| Self::of(&json))
    }
}
