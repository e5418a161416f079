//! The commands that make, change and end a login.

use std::io::IsTerminal;

use anyhow::{Context, bail};
use serde_json::json;
use turnpike::{
    Client,
    protocol::{
        Code,
        http::{Credentials, Farewell, Login, NewPassword},
        logins::{FinishLogin, NewLogin, StartedLogin},
    },
};

use super::Runner;
use crate::{logins::Logins, session::Session, text::printable};

impl Runner {
    pub(super) async fn register(&self, name: String) -> anyhow::Result<()> {
        let client = Client::new(&self.server)?;
        client.ready().await?;
        let saved = Session::saved(&client).await?;
        let former = saved.as_ref().map(|saved| &saved.account).filter(|account| !account.guest);
        let note = former.map(|former| {
            format!("It is a new account. {} keeps its own characters.", former.name)
        });
        let client = saved.map_or(client, |saved| saved.client);
        let password = choose_password()?;
        let login = client
            .register(
                &Credentials::builder()
                    .name(name)
                    .password(password)
                    .maybe_invitation(self.newcomer.invitation.clone())
                    .build(),
            )
            .await?;
        self.print_account(&Session::save(&client, login)?, note)
    }

    pub(super) async fn rename(&self, name: &str) -> anyhow::Result<()> {
        let Session { client, .. } = self.session().await?;
        let (account, logins) = (client.rename(name).await?, Logins::for_server(client.server())?);
        if let Some(login) = logins.current()?.filter(|login| login.account.id == account.id) {
            logins.save(&Login { account: account.clone(), ..login })?;
        }
        let note = account.login.as_ref().map(|login| format!("You still log in as {login}."));
        self.print_account(&Session { client, account }, note)
    }

    pub(super) async fn log_in(&self, name: String) -> anyhow::Result<()> {
        let client = Client::new(&self.server)?;
        client.ready().await?;
        let device = Logins::for_server(client.server())?.device(&name);
        let credentials = Credentials::builder().name(name).maybe_device(device);
        let credentials = credentials.password(ask_password("Password: ")?).build();
        self.finish_logging_in(&client, client.log_in(&credentials).await?)
    }

    /// The player carries a code over from the browser, which may be on another machine.
    pub(super) async fn log_in_with(&self, provider: String) -> anyhow::Result<()> {
        let client = Client::new(&self.server)?;
        let StartedLogin { url, secret } =
            client.start_login(&NewLogin { provider, shows_code: true }).await?;
        eprint!(
            "Log in at this address, in a browser:\n\n{}\n\nThen type the code that it shows: ",
            printable(&url)
        );
        // The server chose the address, so it must be no file or program.
        if std::io::stdin().is_terminal()
            && (url.starts_with("https://") || url.starts_with("http://"))
        {
            open::that_detached(&url).ok();
        }
        let code = std::io::stdin().lines().next().context("No code was given")??;
        let guest = Session::saved(&client).await?.filter(|saved| saved.account.guest);
        let request = FinishLogin { secret, code, invitation: self.newcomer.invitation.clone() };
        let login =
            guest.as_ref().map_or(&client, |guest| &guest.client).finish_login(&request).await?;
        self.finish_logging_in(&client, login)
    }

    fn finish_logging_in(&self, client: &Client, login: Login) -> anyhow::Result<()> {
        let session = Session::save(client, login)?;
        let guest = Logins::for_server(client.server())?.guest()?.map(|guest| guest.account.name);
        let note = guest.map(|name| format!("`turnpike logout` goes back to {name}."));
        self.print_account(&session, note)
    }

    pub(super) async fn log_out(&self) -> anyhow::Result<()> {
        let client = Client::new(&self.server)?;
        let logins = Logins::for_server(client.server())?;
        let Some(login) = logins.current()?.filter(|login| !login.account.guest) else {
            let message = "You were not logged in.".into();
            return self.print(&json!({"logged_out": false}), [message]);
        };
        // Forget it first: on a shared machine it must go even if the server is unreachable.
        logins.forget(&login.account)?;
        match client.with_token(Some(login.token)).log_out().await {
            Err(error) if error.code() != Some(Code::Unauthorized) => {
                Err(error).context("This machine has forgotten the login, but could not revoke it")
            }
            _ => self.print(&json!({"logged_out": true}), ["You are logged out.".into()]),
        }
    }

    async fn saved_session(&self) -> anyhow::Result<Session> {
        Session::saved(&Client::new(&self.server)?).await?.context("You are not logged in")
    }

    pub(super) async fn change_password(&self) -> anyhow::Result<()> {
        let Session { client, account } = self.saved_session().await?;
        if account.guest {
            bail!("A guest has no password. `turnpike register NAME` gives you one");
        } else if account.outside {
            bail!("Your account logs in elsewhere, and has no password");
        }
        let request = NewPassword::builder().password(ask_password("Present password: ")?);
        let login =
            client.change_password(&request.new_password(choose_password()?).build()).await?;
        let note = "The password is changed, and you are logged out everywhere else.";
        self.print_account(&Session::save(&client, login)?, Some(note.into()))
    }

    pub(super) async fn delete_account(&self, name: &str) -> anyhow::Result<()> {
        let Session { client, account } = self.saved_session().await?;
        if name.trim().to_lowercase() != account.name.to_lowercase() {
            bail!("You are {}, not {name}. Nothing was deleted", account.name);
        }
        let password =
            (!account.guest && !account.outside).then(|| ask_password("Password: ")).transpose()?;
        client.delete_account(&Farewell::builder().maybe_password(password).build()).await?;
        Logins::for_server(client.server())?.forget(&account)?;
        let message = printable(&format!("{} is deleted.", account.name));
        self.print(&json!({"deleted": true}), [message])
    }

    pub(super) fn print_account(
        &self,
        session: &Session,
        note: Option<String>,
    ) -> anyhow::Result<()> {
        let Session { client, account } = session;
        let guest = if account.guest { ", a guest," } else { "" };
        let message = format!("You are {}{guest} on {}.", account.name, client.server());
        self.print(account, [message].into_iter().chain(note).map(|line| printable(&line)))
    }
}

fn choose_password() -> anyhow::Result<String> {
    let password = ask_password("Choose a password: ")?;
    if std::io::stdin().is_terminal() && ask_password("The same again: ")? != password {
        bail!("The two passwords differ");
    }
    Ok(password)
}

/// Reads a password from the terminal without echo, or else from standard input's next line.
fn ask_password(prompt: &str) -> anyhow::Result<String> {
    if std::io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password(prompt)?);
    }
    let line = std::io::stdin().lines().next();
    Ok(line.context("Give the password on standard input")??)
}
