use axum::{
    Json,
    extract::{Path, Query, Request, State},
};
use turnpike_engine::host::Rules;
use turnpike_protocol::{
    Code, Match, Seat,
    http::{GameInfo, Games, Join, MatchQuery, Matches, NewMatch, Seated, Stakes, Start},
    logins::Signups,
};

use super::{
    Created, Result, Shared,
    extract::{Body, Caller, PathMatch, PathMatchId, Sender, token_needed},
    paging::{bad_cursor, end_page, page_size},
    upgrade::{Upgraded, upgrade},
};
use crate::{
    lobby::{self, Requester, rematch, seats, stakes},
    matches::rules,
    net::ws::{Followed, Target},
    store::tables::listing::{Filter, Scope},
    support::limits::PAGE_BYTES_MAX,
};

/// Prefixes the `next` cursor of a page that ends among the matches awaiting the caller.
const AWAITING: &str = "w";

pub(super) async fn games(State(services): Shared) -> Json<Games> {
    let served = services.games.served();
    let info = |rules: &Rules| {
        let (fewest, most) = rules.seats().into_inner();
        GameInfo {
            name: rules.name().into(),
            rules_version: rules.version(),
            min_seats: fewest,
            max_seats: most,
            cooperative: rules.is_cooperative(),
            form: lobby::form::of(&services.lobby, *rules),
            page: served.has_a_page(rules).then(|| format!("web/games/{}/", rules.name())),
        }
    };
    Json(Games { games: served.all.iter().map(info).collect() })
}

pub(super) async fn list(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Query(query): Query<MatchQuery>,
) -> Result<Json<Matches>> {
    let limit = page_size(query.limit)?;
    let game =
        query.game.map(|game| services.games.rules(&game)).transpose()?.map(|rules| rules.name());
    let cursor = query.before.as_deref();
    let is_among_the_awaiting = cursor.is_none_or(|cursor| cursor.starts_with(AWAITING));
    let before = cursor.map(|cursor| cursor.trim_start_matches(AWAITING).parse()).transpose();
    let before = before.map_err(|_| bad_cursor("before"))?;
    // One more than was asked for shows whether there is another page.
    let mut filter =
        Filter { scope: Scope::Public, status: query.status, game, before, limit: limit + 1 };
    let mut rows = Vec::new();
    if query.mine == Some(true) {
        let player = caller.ok_or_else(token_needed)?.0.id;
        if is_among_the_awaiting {
            rows =
                services.store.matches(Filter { scope: Scope::Awaiting(player), ..filter }).await?;
            (filter.before, filter.limit) = (None, filter.limit - rows.len() as u32);
        }
        filter.scope = Scope::NotAwaiting(player);
    }
    let awaiting = rows.len();
    let mut rest = services.store.matches(filter).await?;
    rest.retain(|other| rows.iter().all(|row| row.id != other.id));
    rows.extend(rest);
    let (mut matches, mut bytes) = (Vec::new(), 0);
    for row in rows.iter().take(limit as usize) {
        let info = row.describe(&sender.origin, &services.games);
        bytes += turnpike_protocol::Json::of(&info).text().len();
        matches.push(info);
        if bytes > PAGE_BYTES_MAX {
            break;
        }
    }
    let mark = if awaiting >= matches.len() { AWAITING } else { "" };
    let next = end_page(&mut rows, matches.len() as u32).map(|last| format!("{mark}{}", last.id));
    Ok(Json(Matches { matches, next }))
}

pub(super) async fn one(
    State(services): Shared,
    sender: Sender,
    PathMatch(row): PathMatch,
) -> Json<Match> {
    Json(row.describe(&sender.origin, &services.games))
}

pub(super) async fn create(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    Body(request): Body<NewMatch>,
) -> Result<Created<Match>> {
    services.admission.limits.new_matches.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    let row = lobby::create(&services.lobby, &player, &request, &sender.key).await?;
    Ok(Created(row.describe(&sender.origin, &services.games)))
}

pub(super) async fn rematch(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
) -> Result<Created<Match>> {
    services.admission.limits.new_matches.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    let row = rematch::rematch(&services.lobby, &player, id, &sender.key).await?;
    Ok(Created(row.describe(&sender.origin, &services.games)))
}

pub(super) async fn join(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
    Body(request): Body<Join>,
) -> Result<Json<Seated>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    let seat = seats::join(&services.lobby, &player, id, &request, &sender.key).await?;
    Ok(Json(Seated { seat }))
}

pub(super) async fn stakes(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatch(row): PathMatch,
    Body(request): Body<Join>,
) -> Result<Json<Stakes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    Ok(Json(stakes::of_entry(&services.lobby, &player, row, request.entry).await?))
}

pub(super) async fn suggest_entry(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatch(row): PathMatch,
) -> Result<Json<Stakes>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let player = Requester::new(account, sender.address);
    Ok(Json(stakes::of_suggestion(&services.lobby, &player, row).await?))
}

pub(super) async fn unseat(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
    Path((_, seat)): Path<(String, u16)>,
) -> Result<Json<Match>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let row = seats::unseat(&services.lobby, account.id, id, Seat(seat)).await?;
    Ok(Json(row.describe(&sender.origin, &services.games)))
}

pub(super) async fn start(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
    Body(request): Body<Start>,
) -> Result<Json<Match>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let row = lobby::start_now(&services.lobby, account.id, id, &request, &sender.key).await?;
    Ok(Json(row.describe(&sender.origin, &services.games)))
}

pub(super) async fn cancel(
    State(services): Shared,
    sender: Sender,
    Caller(account): Caller,
    PathMatchId(id): PathMatchId,
) -> Result<Json<Match>> {
    services.admission.limits.deeds.check(Some(account.id), sender.address)?;
    let row = lobby::cancel(&services.lobby, account.id, id).await?;
    Ok(Json(row.describe(&sender.origin, &services.games)))
}

pub(super) async fn follow(
    State(services): Shared,
    sender: Sender,
    found: Result<PathMatch>,
    request: Request,
) -> Result<Upgraded> {
    let is_open = services.players.signups == Signups::Open;
    let followed = match found {
        Ok(PathMatch(row)) => {
            let rules = rules::if_known(&services.store, &services.games, &row).await?;
            Followed { id: row.id, code: row.code, rules }
        }
        // The token comes only with `hello`, and a 404 would tell a stranger which codes exist.
        Err(missing) if missing.0.code == Code::NotFound && !is_open => Followed::UNKNOWN,
        Err(rejection) => return Err(rejection),
    };
    upgrade(&services, sender, &request, Target::Match(Box::new(followed)))
}
