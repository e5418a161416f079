//! Logging in through an outside provider.

use axum::{
    Json,
    extract::{Path, Query, State},
    http::header,
    response::{IntoResponse, Redirect, Response},
};
use schemars::JsonSchema;
use serde::Deserialize;
use turnpike_protocol::{
    Code, Failure,
    http::Login,
    logins::{FinishLogin, LoginOptions, NewLogin, StartedLogin},
};

use super::{
    Created, Result, Shared,
    extract::{Body, Caller, Sender},
};
use crate::{
    model::outside_logins::{LoginResult, Provider},
    net::Services,
    players::outside_logins,
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Callback {
    state: String,
    /// Absent if the provider has logged nobody in.
    code: Option<String>,
}

pub(super) struct ToTheBrowser(Response);

impl IntoResponse for ToTheBrowser {
    fn into_response(self) -> Response {
        ([(header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer")], self.0)
            .into_response()
    }
}

fn provider(services: &Services, name: &str) -> Result<Provider> {
    let config = services.lobby.config();
    let found = config.providers.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
    let unknown = || {
        Failure::new(Code::NotFound, format!("This server has no login provider called {name:?}."))
    };
    Ok(found.cloned().ok_or_else(unknown)?)
}

pub(super) async fn options(State(services): Shared) -> Json<LoginOptions> {
    let providers = services.lobby.config().providers.iter().map(|it| it.name.clone()).collect();
    Json(LoginOptions { signups: services.players.signups, providers })
}

pub(super) async fn start(
    State(services): Shared,
    sender: Sender,
    Body(request): Body<NewLogin>,
) -> Result<Created<StartedLogin>> {
    services.admission.limits.sign_ins.check(&sender.address)?;
    let provider = provider(&services, &request.provider)?;
    let redirect_url =
        format!("{}/api/v1/logins/{}/callback", sender.origin, provider.name.to_lowercase());
    Ok(Created(
        outside_logins::start(&services.players, &provider, redirect_url, request.shows_code)
            .await?,
    ))
}

pub(super) async fn call_back(
    State(services): Shared,
    sender: Sender,
    Path(name): Path<String>,
    Query(query): Query<Callback>,
) -> Result<ToTheBrowser> {
    services.admission.limits.sign_ins.check(&sender.address)?;
    let provider = provider(&services, &name)?;
    let (LoginResult { code, identity }, shows_code) =
        outside_logins::call_back(&services.players, &provider, &query.state, query.code).await?;
    Ok(ToTheBrowser(match identity {
        _ if !shows_code => Redirect::to(&format!("../../../../?login={code}")).into_response(),
        Ok(_) => format!(
            "Type this code into the terminal in which you started to log in:\n\n    {code}\n\n\
             If someone else sent you here, close this page. With this code they could take your account.\n"
        ).into_response(),
        Err(why) => why.into_response(),
    }))
}

pub(super) async fn finish(
    State(services): Shared,
    sender: Sender,
    caller: Option<Caller>,
    Body(request): Body<FinishLogin>,
) -> Result<Created<Login>> {
    services.admission.limits.sign_ins.check(&sender.address)?;
    let guest = caller.and_then(|Caller(account)| account.guest.then_some(account.id));
    Ok(Created(outside_logins::finish(&services.players, sender.address, guest, &request).await?))
}
