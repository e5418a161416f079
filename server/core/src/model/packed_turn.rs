use turnpike_engine::host::Record;
use turnpike_protocol::Json;

use super::packing;

/// A turn's record, compressed as it is stored.
#[derive(Clone, Debug)]
pub(crate) struct PackedTurn {
    pub(crate) turn: u32,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error("turn {0} is damaged: {1}")]
pub(crate) struct DamagedTurn(u32, String);

impl PackedTurn {
    pub(crate) fn new(record: &Record) -> Self {
        Self { turn: record.turn(), bytes: packing::pack(Json::of(record).text()) }
    }

    pub(crate) fn unpack(&self) -> Result<Record, DamagedTurn> {
        let damaged = |cause: String| DamagedTurn(self.turn, cause);
        let text = packing::unpack(&self.bytes).map_err(|cause| damaged(cause.to_string()))?;
        Json::parse(&text).map_err(|cause| damaged(cause.to_string()))
    }
}
