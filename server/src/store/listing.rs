//! Pages of matches, newest first. Each filter has a statement and an index, so that a page costs
//! the same however many matches it passes over.

use turnpike_protocol::{AccountId, MatchId, MatchStatus};
use uuid::Uuid;

use super::{
    Result, Store,
    db::sql,
    matches::{MatchRow, gather, matches_among},
};

/// A seat's `until_ms` while its match is not over.
pub(super) const UNFINISHED: i64 = i64::MAX;

/// Whether a row of `progress` waits for one of `seats`.
macro_rules! awaits_the_seat {
    () => {
        "(replace(replace(COALESCE(waiting, ''), '[', ','), ']', ',') LIKE '%,' || seat || ',%')"
    };
}
pub(super) use awaits_the_seat;

#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub(crate) among: Among,
    pub(crate) status: Option<MatchStatus>,
    pub(crate) game: Option<&'a str>,
    pub(crate) before: Option<MatchId>,
    pub(crate) limit: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    Public,
    Private,
    /// A player's own, whose open turn waits for them.
    Awaiting(AccountId),
    /// The rest of their own.
    NotAwaiting(AccountId),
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
        let Filter { among, status, game, before, limit } = filter;
        let is_unfinished = status.is_some_and(|status| status != MatchStatus::Over);
        let (status, before) = (status.map(status_name), before.map_or(Uuid::max(), |id| id.0));
        macro_rules! everyones {
            ($condition:literal $(, $argument:expr)*) => {
                sql!(
                    matches_among!("SELECT id FROM matches WHERE id < $1 AND private = $3", $condition, " ORDER BY id DESC LIMIT $2"),
                    before, limit, among == Among::Private $(, $argument)*
                )
            };
        }
        macro_rules! own {
            ($account:expr, $condition:literal $(, $argument:expr)*) => {
                sql!(
                    matches_among!(
                        "SELECT id FROM seats s JOIN matches ON id = s.match_id JOIN progress p ON p.match_id = id
                         WHERE account_id = $3 AND s.match_id < $1 AND game = COALESCE($4, game)
                           AND status = COALESCE($5, status) AND $6 = ",
                        awaits_the_seat!(), $condition, " ORDER BY s.match_id DESC LIMIT $2"
                    ),
                    before, limit, $account, game, status, matches!(among, Among::Awaiting(_)) $(, $argument)*
                )
            };
        }
        let page = match (among, game, status) {
            (Among::NotAwaiting(account), ..) if !is_unfinished => own!(account, ""),
            (Among::Awaiting(account) | Among::NotAwaiting(account), ..) => {
                own!(account, " AND until_ms = $7", UNFINISHED)
            }
            (_, None, None) => everyones!(""),
            (_, Some(game), None) => everyones!(" AND game = $4", game),
            (_, None, Some(status)) => everyones!(" AND status = $4", status),
            (_, Some(game), Some(status)) => {
                everyones!(" AND game = $4 AND status = $5", game, status)
            }
        };
        gather(&self.db.read(page).await?)
    }
}
