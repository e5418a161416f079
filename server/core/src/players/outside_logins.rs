//! Logging in through an outside provider, in three steps: start, the provider's callback, and finish.
//!
//! Finishing takes the secret of the client that started, and a code that only the browser which came
//! back from the provider is given. So nobody gains an account by sending a victim their own link, and
//! nobody is logged in to a stranger's account by following one.

use turnpike_protocol::{
    AccountId, Code, Failure,
    http::Login,
    logins::{FinishLogin, StartedLogin},
};

use super::{
    Players,
    identities::{self, Newcomer},
    providers,
};
use crate::{
    model::{
        Address,
        outside_logins::{LoginAttempt, LoginResult, Provider},
    },
    support::random,
};

/// 39 bits, which is easy to type, and far more than can be tried while a login lasts.
const CODE_LETTERS: usize = 8;

pub(crate) async fn start(
    players: &Players,
    provider: &Provider,
    redirect_url: String,
    shows_code: bool,
) -> Result<StartedLogin, Failure> {
    let [state, secret, pkce_verifier, nonce] = [(); 4].map(|()| random::secret());
    let attempt = LoginAttempt {
        provider: provider.name.clone(),
        redirect_url,
        pkce_verifier,
        nonce,
        shows_code,
    };
    let url = providers::authorisation_url(provider, &state, &attempt).await;
    let url = url.map_err(|cause| Failure::new(Code::Internal, failed(provider, &cause)))?;
    players.store.add_login_attempt(&state, &secret, &attempt).await?;
    Ok(StartedLogin { url: url.into(), secret })
}

fn failed(provider: &Provider, cause: &anyhow::Error) -> String {
    tracing::warn!(
        provider = provider.name,
        cause = format!("{cause:#}"),
        "a login through a provider failed"
    );
    format!("Logging in through {} failed. The server's log says why.", provider.name)
}

fn expired() -> Failure {
    Failure::new(
        Code::Forbidden,
        "That login has expired or been used, or the code is wrong. Start again.",
    )
}

/// Asks the provider who has come back. `grant` is absent if they declined. Also returns whether to show the code.
pub(crate) async fn call_back(
    players: &Players,
    provider: &Provider,
    state: &str,
    grant: Option<String>,
) -> Result<(LoginResult, bool), Failure> {
    let state = hex::decode(state).map(|_| state).map_err(|_| expired())?;
    let attempt = players.store.login_attempt(state).await?;
    let attempt =
        attempt.filter(|attempt| attempt.provider == provider.name).ok_or_else(expired)?;
    let identity = match grant {
        Some(grant) => providers::identify(provider, grant, &attempt)
            .await
            .map_err(|cause| failed(provider, &cause)),
        None => Err(format!("{} did not log you in.", provider.name)),
    };
    let result = LoginResult { code: random::letters(CODE_LETTERS), identity };
    players.store.set_login_result(state, &result).await?;
    Ok((result, attempt.shows_code))
}

/// After a refusal it can be tried again, as with another invitation.
pub(crate) async fn finish(
    players: &Players,
    address: Address,
    guest: Option<AccountId>,
    request: &FinishLogin,
) -> Result<Login, Failure> {
    let result = players.store.login_result(&request.secret).await?;
    let result = result
        .filter(|it| it.code.eq_ignore_ascii_case(request.code.trim()))
        .ok_or_else(expired)?;
    let identity = result.identity.map_err(|why| Failure::new(Code::Forbidden, why))?;
    let newcomer = Newcomer {
        guest,
        signups: players.signups,
        invitation: request.invitation.as_deref(),
        address: players.admission.limits.tracked(address),
        is_bot: false,
    };
    let (mut tx, login) = identities::log_in(&players.store, &identity, &newcomer).await?;
    if !tx.use_login_attempt(&request.secret).await? {
        return Err(expired());
    }
    Ok(tx.commit().await.map(|()| login)?)
}
