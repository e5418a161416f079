use axum::{
    Json,
    extract::{Query, State},
};
use turnpike_protocol::MatchId;

use super::{PathAccount, take_effect};
use crate::{
    administration::matches::{self, with_external_ids},
    lobby::named_seats,
    model::host_api::{Endings, HostMatch, ListQuery, LiveMatch, LiveMatches, NewHostMatch},
    net::http::{
        Created, Done, Result, Shared,
        access::{Host, Moderator},
        extract::{Body, PathMatch, Sender},
        paging::{Page, bad_cursor, page_size},
    },
};

pub(super) async fn live(
    _: Moderator,
    State(services): Shared,
    sender: Sender,
    Query(query): Query<ListQuery>,
) -> Result<Json<LiveMatches>> {
    let page = Page::new(query.after.as_deref(), query.limit)?;
    let mut rows =
        matches::unfinished(&services.store, Some(MatchId(page.before)), page.rows_to_read())
            .await?;
    let next = page.end(&mut rows, |(row, _)| row.id.0);
    let matches = rows.into_iter().map(|(row, waiting_since_ms)| {
        let connected =
            row.players.iter().filter(|it| services.players.presence.is_in_a_match(it.account));
        let connected = connected.map(|player| player.seat).collect();
        LiveMatch {
            info: row.describe(&sender.origin, &services.games),
            waiting_since_ms,
            connected,
        }
    });
    Ok(Json(LiveMatches { matches: matches.collect(), next }))
}

pub(super) async fn create(
    Host(actor): Host,
    State(services): Shared,
    sender: Sender,
    Body(request): Body<NewHostMatch>,
) -> Result<Created<HostMatch>> {
    let row = named_seats::create(&services.lobby, &actor, &request, &sender.key).await?;
    Ok(Created(with_external_ids(&services.store, &services.games, &row, &sender.origin).await?))
}

pub(super) async fn end(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathMatch(row): PathMatch,
) -> Result<Done> {
    matches::end(&services.store, &actor, &row).await?;
    take_effect(&services).await
}

pub(super) async fn remove(
    Moderator(actor): Moderator,
    State(services): Shared,
    PathMatch(row): PathMatch,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    matches::remove(&services.store, &actor, &row, id).await?;
    take_effect(&services).await
}

pub(super) async fn endings(
    _: Host,
    State(services): Shared,
    sender: Sender,
    Query(query): Query<ListQuery>,
) -> Result<Json<Endings>> {
    let after =
        query.after.map_or(Ok(0), |after| after.parse::<u32>()).map_err(|_| bad_cursor("after"))?;
    let (mut last, mut matches) = (after.into(), Vec::new());
    for (number, id) in services.store.ended_after(last, page_size(query.limit)?).await? {
        last = number;
        if let Some(row) = services.store.match_by_id(id).await? {
            matches.push(
                with_external_ids(&services.store, &services.games, &row, &sender.origin).await?,
            );
        }
    }
    Ok(Json(Endings { matches, next: last.to_string() }))
}
