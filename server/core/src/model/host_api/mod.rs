//! The bodies of the routes under `/host`. Times are Unix times in milliseconds.

mod accounts;
mod matches;
mod moderation;
mod operations;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::{accounts::*, matches::*, moderation::*, operations::*};

/// Which page of a list to give.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListQuery {
    /// The `next` cursor from the previous page.
    pub(crate) after: Option<String>,
    /// The page size, from 1 to 200. Defaults to 50.
    pub(crate) limit: Option<u32>,
}
