//! Helpers for paginated lists.

use turnpike_protocol::{Code, Failure};
use uuid::Uuid;

use crate::support::limits::{PAGE, PAGE_DEFAULT, within};

pub(super) fn page_size(limit: Option<u32>) -> Result<u32, Failure> {
    within("limit", limit.unwrap_or(PAGE_DEFAULT), PAGE)
}

pub(super) fn bad_cursor(field: &str) -> Failure {
    Failure::new(Code::BadRequest, format!("{field}: must be the `next` of an earlier page"))
}

/// Cuts a list to a page. If there was more, gives the item that the next page follows.
pub(super) fn end_page<T>(items: &mut Vec<T>, limit: u32) -> Option<&T> {
    let has_more = items.len() > limit as usize;
    items.truncate(limit as usize);
    items.last().filter(|_| has_more)
}

/// A page of a list whose ids sort by time, newest first.
pub(super) struct Page {
    pub(super) before: Uuid,
    size: u32,
}

impl Page {
    pub(super) fn new(after: Option<&str>, limit: Option<u32>) -> Result<Self, Failure> {
        let before = after.map_or(Ok(Uuid::max()), str::parse).map_err(|_| bad_cursor("after"))?;
        Ok(Self { before, size: page_size(limit)? })
    }

    /// One more than the page holds, which shows whether there is another.
    pub(super) fn rows_to_read(&self) -> u32 {
        self.size + 1
    }

    /// Cuts the rows to the page, and gives its `next`.
    pub(super) fn end<T>(&self, rows: &mut Vec<T>, id: impl Fn(&T) -> Uuid) -> Option<String> {
        end_page(rows, self.size).map(|last| id(last).to_string())
    }
}
