//! Talks to login providers: OpenID Connect, and Discord's plain OAuth 2.

use anyhow::{Context, Result, ensure};
use oauth2::{
    AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, PkceCodeChallenge, PkceCodeVerifier,
    RedirectUrl, Scope, TokenResponse, TokenUrl, basic::BasicClient,
};
use openidconnect::{
    IssuerUrl, Nonce, TokenResponse as _,
    core::{CoreAuthenticationFlow, CoreClient, CoreProviderMetadata, CoreUserInfoClaims},
};
use serde::Deserialize;
use url::Url;

use crate::{
    model::outside_logins::{Identity, LoginAttempt, Provider, ProviderKind},
    support::outgoing_http::CLIENT,
};

/// OpenID Connect's own limit.
const SUBJECT_BYTES_MAX: usize = 255;

type Unset = EndpointNotSet;
type OidcClient = CoreClient<EndpointSet, Unset, Unset, Unset, EndpointMaybeSet, EndpointMaybeSet>;
type DiscordClient = BasicClient<EndpointSet, Unset, Unset, Unset, EndpointSet>;

#[derive(Deserialize)]
struct DiscordUser {
    id: String,
    username: String,
    global_name: Option<String>,
}

async fn send(request: HttpRequest) -> reqwest::Result<HttpResponse> {
    let response = CLIENT.execute(request.try_into()?).await?;
    let mut answer = HttpResponse::default();
    (*answer.status_mut(), *answer.headers_mut()) = (response.status(), response.headers().clone());
    *answer.body_mut() = response.bytes().await?.into();
    Ok(answer)
}

/// The provider's document and keys are fetched each time, so a change of keys needs no restart.
async fn oidc(provider: &Provider, attempt: &LoginAttempt) -> Result<OidcClient> {
    let issuer = IssuerUrl::new(provider.issuer.clone())?;
    let metadata =
        CoreProviderMetadata::discover_async(issuer, &send).await.context("cannot discover it")?;
    let (id, secret) = (ClientId::new(provider.client_id.clone()), provider.client_secret.clone());
    let client = CoreClient::from_provider_metadata(metadata, id, secret.map(ClientSecret::new));
    Ok(client.set_redirect_uri(RedirectUrl::new(attempt.redirect_url.clone())?))
}

fn discord(provider: &Provider, attempt: &LoginAttempt) -> Result<DiscordClient> {
    let client = BasicClient::new(ClientId::new(provider.client_id.clone()))
        .set_auth_uri(AuthUrl::new(format!("{}/oauth2/authorize", provider.issuer))?)
        .set_token_uri(TokenUrl::new(format!("{}/api/oauth2/token", provider.issuer))?)
        .set_redirect_uri(RedirectUrl::new(attempt.redirect_url.clone())?);
    let secret = provider.client_secret.clone().map(ClientSecret::new);
    Ok(secret.into_iter().fold(client, |client, secret| client.set_client_secret(secret)))
}

fn verifier(attempt: &LoginAttempt) -> PkceCodeVerifier {
    PkceCodeVerifier::new(attempt.pkce_verifier.clone())
}

pub(super) async fn authorisation_url(
    provider: &Provider,
    state: &str,
    attempt: &LoginAttempt,
) -> Result<Url> {
    let (state, nonce) = (CsrfToken::new(state.into()), Nonce::new(attempt.nonce.clone()));
    let challenge = PkceCodeChallenge::from_code_verifier_sha256(&verifier(attempt));
    let url = match provider.kind {
        ProviderKind::Oidc => {
            let client = oidc(provider, attempt).await?;
            let request =
                client.authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce);
            request.add_scope(Scope::new("profile".into())).set_pkce_challenge(challenge).url().0
        }
        ProviderKind::Discord => {
            let client = discord(provider, attempt)?;
            let request = client.authorize_url(|| state).add_scope(Scope::new("identify".into()));
            request.set_pkce_challenge(challenge).url().0
        }
    };
    // Clients open it.
    ensure!(matches!(url.scheme(), "http" | "https"), "its page is not a web address");
    Ok(url)
}

pub(super) async fn identify(
    provider: &Provider,
    grant: String,
    attempt: &LoginAttempt,
) -> Result<Identity> {
    let grant = AuthorizationCode::new(grant);
    let (subject, mut names) = match provider.kind {
        ProviderKind::Oidc => identify_by_oidc(provider, grant, attempt).await?,
        ProviderKind::Discord => identify_on_discord(provider, grant, attempt).await?,
    };
    let is_fit =
        (1..=SUBJECT_BYTES_MAX).contains(&subject.len()) && !subject.contains(char::is_control);
    ensure!(is_fit, "its id for the user is empty or malformed");
    // Some providers give an e-mail address as a name, and other players would see it.
    names.retain(|name| !name.contains('@'));
    Ok(Identity { issuer: provider.issuer.clone(), subject, names })
}

async fn identify_by_oidc(
    provider: &Provider,
    grant: AuthorizationCode,
    attempt: &LoginAttempt,
) -> Result<(String, Vec<String>)> {
    macro_rules! names_in {
        ($claims:expr) => {{
            let nickname = $claims.nickname().and_then(|it| it.get(None)).map(|it| it.to_string());
            let name = $claims.name().and_then(|it| it.get(None)).map(|it| it.to_string());
            let username = $claims.preferred_username().map(|it| it.to_string());
            Vec::from_iter([nickname, username, name].into_iter().flatten())
        }};
    }
    let client = oidc(provider, attempt).await?;
    let exchange = client.exchange_code(grant)?.set_pkce_verifier(verifier(attempt));
    let tokens = exchange.request_async(&send).await.context("it gave no token")?;
    let id_token = tokens.id_token().context("it gave no ID token")?;
    let claims =
        id_token.claims(&client.id_token_verifier(), &Nonce::new(attempt.nonce.clone()))?;
    let (subject, mut names) = (claims.subject().clone(), names_in!(claims));
    if names.is_empty()
        && let Ok(request) = client.user_info(tokens.access_token().clone(), Some(subject.clone()))
    {
        let info: Option<CoreUserInfoClaims> = request.request_async(&send).await.ok();
        names = info.map(|info| names_in!(info)).unwrap_or_default();
    }
    Ok((subject.to_string(), names))
}

async fn identify_on_discord(
    provider: &Provider,
    grant: AuthorizationCode,
    attempt: &LoginAttempt,
) -> Result<(String, Vec<String>)> {
    let client = discord(provider, attempt)?;
    let exchange = client.exchange_code(grant).set_pkce_verifier(verifier(attempt));
    let tokens = exchange.request_async(&send).await.context("it gave no token")?;
    let request = CLIENT.get(format!("{}/api/v10/users/@me", provider.issuer));
    let answer = request.bearer_auth(tokens.access_token().secret()).send().await?;
    let user: DiscordUser = answer.error_for_status()?.json().await?;
    Ok((user.id, user.global_name.into_iter().chain([user.username]).collect()))
}
