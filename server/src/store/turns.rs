//! The record of each turn, which never changes once stored.

use std::ops::RangeInclusive;

use futures_util::Stream;
use turnpike_engine::host::Record;
use turnpike_protocol::{Json, MatchId};

use super::{Error, FORMAT, Result, Store, Tx, check_format, db::sql, packing};

/// History is read this many turns at a time, so that a long match takes no more memory.
const PAGE_TURNS: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct PackedTurn {
    pub(crate) turn: u32,
    pub(super) bytes: Vec<u8>,
}

impl PackedTurn {
    pub(crate) fn new(record: &Record) -> Self {
        Self { turn: record.turn(), bytes: packing::pack(Json::of(record).text()) }
    }

    pub(crate) fn unpack(&self) -> Result<Record> {
        let text = packing::unpack(&self.bytes);
        Ok(Json::parse(&text.map_err(|cause| Error::Unreadable(cause.to_string()))?)?)
    }
}

impl Tx {
    pub(super) async fn add_turn(
        &mut self,
        id: MatchId,
        rules_version: u32,
        record: &PackedTurn,
    ) -> Result<()> {
        let insert = "INSERT INTO turns (match_id, turn, format, rules_version, record) VALUES ($1, $2, $3, $4, $5)";
        self.change(sql!(insert, id, record.turn, FORMAT, rules_version, &record.bytes[..]))
            .await
            .map(drop)
    }
}

impl Store {
    /// Every one of some turns that have been played, a page at a time.
    pub(crate) fn history(
        &self,
        id: MatchId,
        turns: RangeInclusive<u32>,
    ) -> impl Stream<Item = Result<Vec<PackedTurn>>> + use<> {
        let (db, last) = (self.db.clone(), *turns.end());
        let firsts = futures_util::stream::iter(turns.step_by(PAGE_TURNS as usize));
        futures_util::StreamExt::then(firsts, move |first| {
            let (db, last) = (db.clone(), last.min(first + PAGE_TURNS - 1));
            async move {
                let select = "SELECT turn, format, record FROM turns
                              WHERE match_id = $1 AND turn BETWEEN $2 AND $3 ORDER BY turn";
                let rows = db.read(sql!(select, id, first, last)).await?;
                if rows.len() != (first..=last).count() {
                    return Err(Error::Unreadable(format!(
                        "a turn from {first} to {last} is missing"
                    )));
                }
                let packed = rows.iter().map(|row| {
                    check_format(row.number("format")?)?;
                    Ok(PackedTurn { turn: row.number("turn")?, bytes: row.get("record")? })
                });
                packed.collect()
            }
        })
    }
}
