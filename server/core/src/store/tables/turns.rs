//! The record of each turn, which never changes once stored.

use std::ops::RangeInclusive;

use futures_util::Stream;
use turnpike_protocol::MatchId;

use crate::{
    model::CompressedTurn,
    store::{Db, Error, Result, Row, Store, Tx, check_format, sql},
};

/// History is read a page at a time, so that a long match takes no more memory. A page has one turn,
/// and more only while it stays within all three of these.
const PAGE_TURNS: u32 = 16;
const PAGE_STORED_BYTES: u32 = 64 * 1024;
const PAGE_DECOMPRESSED_BYTES: u64 = 128 * 1024;

impl CompressedTurn {
    fn from_row(row: &Row) -> Result<Self> {
        let format = row.number("format")?;
        check_format(format)?;
        Ok(Self { turn: row.number("turn")?, format, bytes: row.get("record")? })
    }
}

impl Tx {
    pub(crate) async fn turn(&mut self, id: MatchId, turn: u32) -> Result<Option<CompressedTurn>> {
        let select = "SELECT turn, format, record FROM turns WHERE match_id = $1 AND turn = $2";
        self.read(sql!(select, id, turn)).await?.first().map(CompressedTurn::from_row).transpose()
    }

    pub(crate) async fn add_turn(
        &mut self,
        id: MatchId,
        rules_version: u32,
        record: &CompressedTurn,
    ) -> Result<()> {
        let insert = "INSERT INTO turns (match_id, turn, format, rules_version, record) VALUES ($1, $2, $3, $4, $5)";
        let insert = sql!(insert, id, record.turn, record.format, rules_version, &record.bytes[..]);
        self.change(insert).await.map(drop)
    }
}

impl Store {
    /// Streams a range of played turns, a page at a time.
    pub(crate) fn history(
        &self,
        id: MatchId,
        turns: RangeInclusive<u32>,
    ) -> impl Stream<Item = Result<Vec<CompressedTurn>>> + use<> {
        futures_util::stream::try_unfold((self.db.clone(), turns), move |(db, turns)| async move {
            if turns.is_empty() {
                return Ok(None);
            }
            let page = page(&db, id, &turns).await?;
            let rest = turns.start() + page.len() as u32..=*turns.end();
            Ok(Some((page, (db, rest))))
        })
    }
}

/// Reads the first turn of the range, and as many more as fit in a page.
async fn page(db: &Db, id: MatchId, turns: &RangeInclusive<u32>) -> Result<Vec<CompressedTurn>> {
    let (first, last) = (*turns.start(), *turns.end().min(&(turns.start() + PAGE_TURNS - 1)));
    let select =
        "SELECT turn, format, record FROM turns WHERE match_id = $1 AND turn BETWEEN $2 AND (
                      SELECT max(turn) FROM (
                          SELECT turn, sum(octet_length(record)) OVER (ORDER BY turn) AS bytes
                          FROM turns WHERE match_id = $1 AND turn BETWEEN $2 AND $3
                      ) sized WHERE turn = $2 OR bytes <= $4
                  ) ORDER BY turn";
    let (mut page, mut bytes) = (Vec::new(), 0_u64);
    let rows = db.read(sql!(select, id, first, last, PAGE_STORED_BYTES)).await?;
    for (row, turn) in rows.iter().zip(first..) {
        let stored = CompressedTurn::from_row(row)?;
        bytes = bytes.saturating_add(stored.decompressed_size());
        if stored.turn != turn || turn > first && bytes > PAGE_DECOMPRESSED_BYTES {
            break;
        }
        page.push(stored);
    }
    match page.is_empty() {
        true => Err(Error::Unreadable(format!("turn {first} is missing"))),
        false => Ok(page),
    }
}
