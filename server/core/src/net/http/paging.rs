//! Helpers for paginated lists.

use turnpike_protocol::{Code, Failure};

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
