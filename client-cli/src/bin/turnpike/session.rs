//! The player's login on a server, and the steps to create, find and join a match.

use std::sync::atomic::Ordering;

use anyhow::{Context, bail};
use turnpike::{
    Client, Error,
    protocol::{
        Code, Match, MatchId, MatchStatus,
        http::{Account, Join, Login, MatchQuery, NewGuest, NewMatch},
        logins::Signups,
    },
};

use crate::{logins::Logins, text::CLOCK_OFFSET_MS};

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) client: Client,
    pub(crate) account: Account,
}

/// A match to connect to, with the session to use and what the player means to do there.
pub(crate) struct MatchHandle {
    pub(crate) session: Session,
    pub(crate) info: Match,
    pub(crate) intent: Intent,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intent {
    /// To play in a match that the player has just made.
    Host,
    Join,
    Watch,
}

/// Whether the match's turns are long enough for players to leave and come back.
pub(crate) fn is_correspondence(info: &Match) -> bool {
    info.turn_ms >= Some(10 * 60 * 1000)
}

/// `TURNPIKE_TOKEN`, unless a link has led to another server than `TURNPIKE_SERVER`.
fn given_token(client: &Client) -> Option<String> {
    let server = Client::new(&std::env::var("TURNPIKE_SERVER").ok()?).ok()?;
    std::env::var("TURNPIKE_TOKEN")
        .ok()
        .filter(|token| !token.is_empty() && server.server() == client.server())
}

/// Splits a match link into its server and its code. Anything else names a match on `server`.
pub(crate) fn locate<'a>(target: &'a str, server: &'a str) -> (&'a str, &'a str) {
    let target = target.trim();
    let link = target.split(['?', '#']).next().unwrap_or(target);
    // A link that is copied from a sentence often brings a bracket or a full stop.
    let link = link.trim_end_matches(|each: char| !each.is_alphanumeric());
    let link = link.trim_start_matches(['<', '(', '[', '"', '\'']);
    link.rsplit_once("/m/").unwrap_or((server, target))
}

impl Session {
    fn new(client: Client, account: Account) -> Self {
        CLOCK_OFFSET_MS.store(client.clock_offset_ms(), Ordering::Relaxed);
        Self { client, account }
    }

    /// The saved login, if it is still valid. A ban is an error, so that no new guest replaces it.
    pub(crate) async fn saved(client: &Client) -> anyhow::Result<Option<Self>> {
        if let Some(token) = given_token(client) {
            let client = client.with_token(Some(token));
            let account = client.account().await.context("TURNPIKE_TOKEN was refused")?;
            return Ok(Some(Self::new(client, account)));
        }
        let Some(login) = Logins::for_server(client.server())?.current()? else { return Ok(None) };
        let client = client.with_token(Some(login.token));
        match client.account().await {
            Ok(account) => Ok(Some(Self::new(client, account))),
            Err(Error::Refused(failure)) if failure.banned => Err(failure.into()),
            Err(error) if error.code() != Some(Code::Unauthorized) => Err(error.into()),
            Err(_) => Ok(None),
        }
    }

    /// The saved login, or else a new guest.
    pub(crate) async fn open(server: &str, newcomer: &NewGuest) -> anyhow::Result<Self> {
        let client = Client::new(server)?;
        if let Some(session) = Self::saved(&client).await? {
            return Ok(session);
        }
        // A registered player can log in again, so do not silently make them a guest.
        let expired = Logins::for_server(client.server())?.current()?;
        match expired.map(|login| login.account).filter(|account| !account.guest) {
            Some(Account { outside: true, .. }) => {
                bail!("The server no longer knows your login. Run `turnpike login --with PROVIDER`")
            }
            Some(account) => bail!(
                "The server no longer knows your login. Run `turnpike login {0:?}`, or \
                 `turnpike register {0:?}` if its database is new",
                account.login_name()
            ),
            None => {}
        }
        match client.sign_up_as_a_guest(newcomer).await {
            Err(Error::Refused(failure)) if failure.code == Code::Forbidden => {
                let options = client.login_options().await?;
                let providers = options
                    .providers
                    .iter()
                    .map(|name| format!(", or `turnpike login --with {name}`"));
                let invited = if options.signups == Signups::Invite {
                    " With an invitation, add --invitation CODE."
                } else {
                    ""
                };
                bail!(
                    "{failure} To log in, run `turnpike login NAME`{}.{invited}",
                    String::from_iter(providers)
                )
            }
            login => Self::save(&client, login?),
        }
    }

    pub(crate) fn save(client: &Client, login: Login) -> anyhow::Result<Self> {
        Logins::for_server(client.server())?.save(&login)?;
        Ok(Self::new(client.with_token(Some(login.token)), login.account))
    }

    pub(crate) async fn create(self, request: &NewMatch) -> anyhow::Result<MatchHandle> {
        let info = self.client.create(request).await?;
        Ok(self.handle_for_new(info, Intent::Host))
    }

    pub(crate) async fn rematch(self, id: MatchId) -> anyhow::Result<MatchHandle> {
        let info = self.client.rematch(id).await?;
        Ok(self.handle_for_new(info, Intent::Join))
    }

    /// A match with only bots has already started, so its creator can only watch.
    fn handle_for_new(self, info: Match, intent: Intent) -> MatchHandle {
        let has_a_seat =
            info.status == MatchStatus::Open || info.seat_of(self.account.id).is_some();
        MatchHandle { session: self, info, intent: if has_a_seat { intent } else { Intent::Watch } }
    }

    pub(crate) async fn find(self, target: &str, intent: Intent) -> anyhow::Result<MatchHandle> {
        Ok(MatchHandle { info: self.client.find(target).await?, session: self, intent })
    }

    pub(crate) async fn enter(self, event: &str) -> anyhow::Result<MatchHandle> {
        let info = self.client.event(event).await?;
        Ok(MatchHandle { session: self, info, intent: Intent::Join })
    }

    pub(crate) async fn last_match(&self) -> anyhow::Result<Match> {
        let own = self.client.matches(&MatchQuery::builder().mine(true).build()).await?;
        (own.matches.into_iter().filter(|info| info.turn > 0).max_by_key(|info| info.id))
            .context("You have played no match on this server yet. Try `turnpike play road`")
    }
}

impl MatchHandle {
    /// Joins with the server's default party, unless the player is seated or only watching.
    pub(crate) async fn take_seat(&self) -> anyhow::Result<()> {
        if self.intent != Intent::Watch && !self.is_seated() {
            let joined = self.session.client.join(self.info.id, &Join::default()).await;
            if joined.is_err() {
                self.cancel_if_hosted().await;
            }
            joined?;
        }
        Ok(())
    }

    /// Cancels a match that its creator cannot join, or it would stay in the lobby for an hour.
    pub(crate) async fn cancel_if_hosted(&self) {
        if self.intent == Intent::Host {
            self.session.client.cancel(self.info.id).await.ok();
        }
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.info.seat_of(self.session.account.id).is_some()
    }

    pub(crate) fn connect(&self, with_news: bool) -> turnpike::Connection {
        // A match that has only just begun is shown from its first turn.
        let (client, after) = (&self.session.client, (self.info.turn <= 1).then_some(0));
        match with_news {
            // Following would take the seat from the player's other window.
            _ if self.intent == Intent::Watch && self.is_seated() => {
                client.watch(self.info.id, after, with_news)
            }
            true => client.follow_with_news(self.info.id, after),
            false => client.follow(self.info.id, after),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_its_own_server() {
        assert_eq!(locate("(http://a/m/ABC234).", "here"), ("http://a", "ABC234"));
        assert_eq!(locate(" abc234 ", "here"), ("here", "abc234"));
        assert_eq!(locate("https://a.example/m/ABC234", "here"), ("https://a.example", "ABC234"));
        assert_eq!(
            locate("http://a:1/games/m/ABC234/?from=chat", "here"),
            ("http://a:1/games", "ABC234")
        );
    }
}
