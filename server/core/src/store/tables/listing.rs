//! Pages of matches, newest first. Each filter has a statement and an index, so that a page costs
//! the same however many matches it passes over.

use serde_json::{Map, Value, json};
use turnpike_protocol::{AccountId, Json, MatchId, MatchStatus};
use uuid::Uuid;

use super::matches::{matches_among, to_matches};
use crate::{
    model::MatchRow,
    store::{Result, Store, sql},
};

/// A seat's `until_ms` while its match is not over.
pub(crate) const UNFINISHED: i64 = i64::MAX;

/// Whether a row of `progress` waits for one of `seats`.
macro_rules! awaits_the_seat {
    () => {
        "(replace(replace(COALESCE(waiting, ''), '[', ','), ']', ',') LIKE '%,' || seat || ',%')"
    };
}
pub(crate) use awaits_the_seat;

#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub(crate) scope: Scope,
    pub(crate) status: Option<MatchStatus>,
    pub(crate) game: Option<&'a str>,
    pub(crate) before: Option<MatchId>,
    pub(crate) limit: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Public,
    /// Every match that is not over, private ones too.
    Unfinished,
    /// A player's own, whose open turn waits for them.
    Awaiting(AccountId),
    /// The rest of their own, and the rematches that have a seat reserved for them.
    NotAwaiting(AccountId),
}

/// Larger options are shortened for lists. The migration that added this uses the same number.
const LISTED_OPTIONS_BYTES_MAX: usize = 1024;
const LISTED_FIELD_BYTES_MAX: usize = 128;

/// What lists show of large options: the small fields, and of a large one such as a map, its name.
pub(crate) fn brief_options(options: &Json) -> Option<Json> {
    if options.text().len() <= LISTED_OPTIONS_BYTES_MAX {
        return None;
    }
    let is_small =
        |key: &str, value: &Value| key.len() + value.to_string().len() <= LISTED_FIELD_BYTES_MAX;
    let brief = |(key, value): (String, Value)| {
        let name = value.get("name").map(|name| json!({"name": name}));
        let value =
            [Some(value), name].into_iter().flatten().find(|value| is_small(&key, value))?;
        Some((key, value))
    };
    let fields = options.read::<Map<_, _>>().unwrap_or_default().into_iter().filter_map(brief);
    Some(Json::of(&Map::from_iter(fields.take(16))))
}

fn status_name(status: MatchStatus) -> &'static str {
    match status {
        MatchStatus::Open => "open",
        MatchStatus::Running => "running",
        MatchStatus::Over => "over",
    }
}

impl Store {
    pub(crate) async fn matches(&self, filter: Filter<'_>) -> Result<Vec<MatchRow>> {
        let Filter { scope, status, game, before, limit } = filter;
        let is_unfinished = status.is_some_and(|status| status != MatchStatus::Over);
        let (status, before) = (status.map(status_name), before.map_or(Uuid::max(), |id| id.0));
        macro_rules! everyones {
            ($condition:literal $(, $argument:expr)*) => {
                sql!(
                    matches_among!(for a list: "SELECT id FROM matches WHERE id < $1 AND private = false", $condition, " ORDER BY id DESC LIMIT $2"),
                    before, limit $(, $argument)*
                )
            };
        }
        macro_rules! own {
            ($account:expr, $condition:literal $(, $argument:expr)*) => {
                sql!(
                    matches_among!(for a list:
                        "SELECT id FROM seats s JOIN matches ON id = s.match_id JOIN progress p ON p.match_id = id
                         WHERE account_id = $3 AND s.match_id < $1 AND game = COALESCE($4, game)
                           AND status = COALESCE($5, status) AND $6 = ",
                        awaits_the_seat!(), $condition, " ORDER BY s.match_id DESC LIMIT $2"
                    ),
                    before, limit, $account, game, status, matches!(scope, Scope::Awaiting(_)) $(, $argument)*
                )
            };
        }
        let page = match (scope, game, status) {
            (Scope::Unfinished, ..) => {
                let select = matches_among!(for a list:
                    "SELECT id FROM matches WHERE private IN (true, false) AND status IN ('open', 'running') AND id < $1
                     ORDER BY id DESC LIMIT $2"
                );
                sql!(select, before, limit)
            }
            (Scope::NotAwaiting(account), ..) if !is_unfinished => own!(account, ""),
            (Scope::Awaiting(account) | Scope::NotAwaiting(account), ..) => {
                own!(account, " AND until_ms = $7", UNFINISHED)
            }
            (_, None, None) => everyones!(""),
            (_, Some(game), None) => everyones!(" AND game = $3", game),
            (_, None, Some(status)) => everyones!(" AND status = $3", status),
            (_, Some(game), Some(status)) => {
                everyones!(" AND game = $3 AND status = $4", game, status)
            }
        };
        let mut rows = to_matches(&self.db.read(page).await?)?;
        if let (Scope::NotAwaiting(account), None | Some("open")) = (scope, status) {
            let rematches = matches_among!(for a list:
                "SELECT next.id FROM seats JOIN matches ended ON ended.id = match_id JOIN matches next ON next.id = ended.rematch_id
                 WHERE account_id = $3 AND rematch_ms IS NOT NULL AND next.id < $1 AND next.status = 'open'
                   AND next.game = COALESCE($4, next.game) ORDER BY next.id DESC LIMIT $2"
            );
            let rematches =
                to_matches(&self.db.read(sql!(rematches, before, limit, account, game)).await?)?;
            rows.extend(rematches.into_iter().filter(|row| {
                row.empty_seats().any(|seat| row.reserved_for(seat) == Some(account))
            }));
            rows.sort_by_key(|row| std::cmp::Reverse(row.id));
            rows.truncate(limit as usize);
        }
        Ok(rows)
    }
}
