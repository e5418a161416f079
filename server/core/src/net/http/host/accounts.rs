use axum::{
    Json,
    extract::{Query, State},
};
use turnpike_protocol::http::Login;

use super::{PathAccount, take_effect};
use crate::{
    administration::{accounts, homes},
    model::host_api::{
        AccountDetails, AccountList, AccountQuery, IssuedPassword, NewAccount, NewRole, NewSession,
        RatingQuery, RawHome,
    },
    net::http::{
        Created, Done, Result, Shared,
        access::{Host, Moderator},
        extract::{Body, PathGame, Sender},
        homes::with_homes,
        paging::Page,
    },
    players::grants::no_such_account,
};

pub(super) async fn mint_session(
    Host(actor): Host,
    State(services): Shared,
    Body(request): Body<NewSession>,
) -> Result<Created<Login>> {
    Ok(Created(accounts::mint_session(&services.store, &actor, request).await?))
}

pub(super) async fn list(
    _: Moderator,
    State(services): Shared,
    Query(query): Query<AccountQuery>,
) -> Result<Json<AccountList>> {
    let page = Page::new(query.after.as_deref(), query.limit)?;
    let search = query.search.as_deref();
    let mut accounts =
        services.store.list_accounts(search, query.only, page.before, page.rows_to_read()).await?;
    let next = page.end(&mut accounts, |it| it.account.id.0);
    Ok(Json(AccountList { accounts, next }))
}

pub(super) async fn one(
    _: Moderator,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Json<AccountDetails>> {
    Ok(Json(services.store.account_details(id).await?.ok_or_else(no_such_account)?))
}

pub(super) async fn add(
    Host(actor): Host,
    State(services): Shared,
    Body(request): Body<NewAccount>,
) -> Result<Created<IssuedPassword>> {
    Ok(Created(accounts::add(&services.store, &actor, &request.name).await?))
}

pub(super) async fn delete(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    accounts::delete(&services.store, &actor, id).await?;
    take_effect(&services).await
}

pub(super) async fn set_role(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
    Body(request): Body<NewRole>,
) -> Result<Done> {
    accounts::set_role(&services.store, &actor, id, request.role).await?;
    take_effect(&services).await
}

pub(super) async fn reset_password(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Json<IssuedPassword>> {
    let issued = accounts::reset_password(&services.store, &actor, id).await?;
    take_effect(&services).await.map(|_| Json(issued))
}

pub(super) async fn log_out(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    accounts::log_out(&services.store, &actor, id).await?;
    take_effect(&services).await
}

pub(super) async fn reset_rating(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
    Query(query): Query<RatingQuery>,
) -> Result<Done> {
    accounts::reset_rating(&services.store, &actor, id, query.game.as_deref()).await?;
    take_effect(&services).await
}

pub(super) async fn set_bot<const IS_BOT: bool>(
    Host(actor): Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
) -> Result<Done> {
    accounts::set_bot(&services.store, &actor, id, IS_BOT).await?;
    take_effect(&services).await
}

pub(super) async fn home(
    _: Host,
    State(services): Shared,
    PathAccount(id): PathAccount,
    game: PathGame,
) -> Result<Json<RawHome>> {
    Ok(Json(homes::read(&services.players, id, with_homes(game)?).await?))
}

pub(super) async fn replace_home(
    Host(actor): Host,
    State(services): Shared,
    sender: Sender,
    PathAccount(id): PathAccount,
    game: PathGame,
    Body(new): Body<RawHome>,
) -> Result<Done> {
    let (layers, home) = ((&*services.store, &*services.players), (id, with_homes(game)?));
    homes::replace(layers, &actor, home, &new, &sender.key).await?;
    Ok(Done::default())
}
