//! A stand-in for Discord's OAuth 2 routes. It checks PKCE, and takes each code once.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use url::Url;

use crate::harness::{Answer, Server, User};

type Fields = HashMap<String, String>;
/// Each code's authorisation request, and its user.
type Grants = Arc<Mutex<HashMap<String, (Fields, Value)>>>;

pub(super) struct Discord {
    address: String,
    grants: Grants,
}

async fn token(State(grants): State<Grants>, body: String) -> Result<Json<Value>, StatusCode> {
    let form = Fields::from_iter(url::form_urlencoded::parse(body.as_bytes()).into_owned());
    let grant = grants.lock().unwrap().remove(&form["code"]);
    let (request, user) = grant.ok_or(StatusCode::BAD_REQUEST)?;
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&form["code_verifier"]));
    if (&challenge, &form["redirect_uri"]) != (&request["code_challenge"], &request["redirect_uri"])
    {
        return Err(StatusCode::BAD_REQUEST);
    }
    let token = BASE64_URL_SAFE_NO_PAD.encode(user.to_string());
    Ok(Json(json!({"access_token": token, "token_type": "Bearer"})))
}

async fn own_user(headers: HeaderMap) -> Vec<u8> {
    let token = headers["authorization"].to_str().unwrap().trim_start_matches("Bearer ");
    BASE64_URL_SAFE_NO_PAD.decode(token).unwrap()
}

impl Discord {
    pub(super) async fn start() -> Self {
        let (listener, grants) =
            (TcpListener::bind("127.0.0.1:0").await.unwrap(), Grants::default());
        let address = listener.local_addr().unwrap().to_string();
        let routes = Router::new()
            .route("/api/oauth2/token", post(token))
            .route("/api/v10/users/@me", get(own_user));
        tokio::spawn(axum::serve(listener, routes.with_state(grants.clone())).into_future());
        Self { address, grants }
    }

    pub(super) fn config(&self) -> String {
        let issuer = format!("issuer = 'http://{}'", self.address);
        format!("[[logins]]\nname = 'Discord'\nkind = 'discord'\nclient_id = '1'\n{issuer}\n")
    }

    /// The user agrees on the page at `url`. It gives the route that their browser is sent back to.
    pub(super) fn agree(&self, url: &str, id: &str, name: &str) -> String {
        let request = Fields::from_iter(Url::parse(url).unwrap().query_pairs().into_owned());
        let (code, back) = (uuid::Uuid::new_v4(), Url::parse(&request["redirect_uri"]).unwrap());
        let route = format!("GET {}?code={code}&state={}", back.path(), request["state"]);
        let user = json!({"id": id, "username": name});
        self.grants.lock().unwrap().insert(code.to_string(), (request, user));
        route
    }

    /// The first two steps of a login, each on its server. It gives the body of the third.
    pub(super) async fn proof(&self, [first, second]: [&Server; 2], id: &str, name: &str) -> Value {
        let request = json!({"provider": "discord", "shows_code": true});
        let started = first.post("logins", None, request).await.ok();
        let back = self.agree(started["url"].as_str().unwrap(), id, name);
        json!({"secret": started["secret"], "code": code_in(second.call(&back, None).await)})
    }

    pub(super) async fn log_in(
        &self,
        server: &Server,
        guest: Option<&User>,
        (id, name): (&str, &str),
    ) -> Answer {
        server.post("logins/finish", guest, self.proof([server; 2], id, name).await).await
    }
}

/// The code that the browser shows at the end.
pub(super) fn code_in(page: Answer) -> String {
    let page = page.ok();
    let line = page.as_str().unwrap().lines().nth(2);
    line.unwrap_or_else(|| panic!("{page}")).trim().into()
}
