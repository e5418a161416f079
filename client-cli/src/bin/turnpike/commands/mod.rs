//! What each command does.

mod accounts;
mod wait;
mod world;

use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use clap::CommandFactory;
use serde::Serialize;
use serde_json::{Map, Value, json};
use turnpike::{
    Client,
    protocol::{
        Json,
        http::{GameInfo, MatchQuery, NewGuest, NewMatch},
        is_a_path, replay,
    },
};

use crate::{
    cli::{Cli, Command, TableFlags},
    load,
    options::MatchFlags,
    recording::Recording,
    script,
    session::{Intent, MatchHandle, Session, locate},
    tables::TableKind,
    text::{self, fit, printable},
    tournament,
    tui::{self, NextScreen, games},
};

pub(crate) async fn run(cli: Cli) -> anyhow::Result<()> {
    let newcomer = NewGuest { name: cli.guest_name, invitation: cli.invitation };
    let runner = Runner { server: cli.server, json: cli.json, newcomer };
    match cli.command {
        None if runner.json => runner.matches(false).await,
        None => {
            runner.require_screen()?;
            runner.show(NextScreen::Lobby(runner.session().await?)).await
        }
        Some(Command::Play(flags)) => {
            runner.require_screen()?;
            let (request, session) = runner.request(flags, MatchFlags::against_bots).await?;
            runner.open_match(session.create(&request).await?).await
        }
        Some(Command::New(flags)) => {
            let (request, session) = runner.request(flags, MatchFlags::with_friends).await?;
            if !runner.json && has_terminal() {
                return runner.open_match(session.create(&request).await?).await;
            }
            let info = session.client.create(&request).await?;
            let (code, link) = (&info.code, &info.link);
            let made = format!("Match {code} is made. Whoever opens its link takes a seat,");
            let message =
                [format!("{made} in a browser or with:"), format!("turnpike join {link}")];
            runner.print(&info, message.map(|line| printable(&line)))
        }
        Some(Command::Join { target }) => runner.find_and_open(&target, Intent::Join).await,
        Some(Command::Watch { target }) => runner.find_and_open(&target, Intent::Watch).await,
        Some(Command::Replay { target, save }) => runner.replay(target.as_deref(), save).await,
        Some(Command::Matches { mine }) => runner.matches(mine).await,
        Some(Command::Queue(named)) => runner.queue(named.game).await,
        Some(Command::Events) => runner.print_table(TableKind::Events).await,
        Some(Command::Enter { event }) => runner.enter(&event.join(" ")).await,
        Some(Command::Wait { follow }) => runner.wait(follow).await,
        Some(Command::Leaderboard(TableFlags { named, bots })) => {
            runner.print_table(TableKind::Leaderboard { game: named.game, bots }).await
        }
        Some(Command::League { table: TableFlags { named, bots }, season, league }) => {
            runner.print_table(TableKind::League { game: named.game, bots, season, league }).await
        }
        Some(Command::Records(TableFlags { named, bots })) => {
            runner.print_table(TableKind::Records { game: named.game, bots }).await
        }
        Some(Command::History { name }) => runner.print_table(TableKind::History(name)).await,
        Some(Command::Chat { text }) => runner.chat(&text.join(" ")).await,
        Some(Command::Online) => runner.print_table(TableKind::Online).await,
        Some(Command::Mute { name }) => runner.mute(name).await,
        Some(Command::Unmute { name }) => runner.unmute(&name).await,
        Some(Command::Report { name, reason }) => runner.report(&name, &reason.join(" ")).await,
        Some(Command::Characters) => runner.characters().await,
        Some(Command::Garage) => runner.home("road").await,
        Some(Command::Town) => runner.home("dungeon").await,
        Some(Command::Levels) => runner.home("raid").await,
        Some(Command::Rename { name }) => runner.rename(&name).await,
        Some(Command::Register { name }) => runner.register(name).await,
        Some(Command::Login { provider: Some(provider), .. }) => runner.log_in_with(provider).await,
        Some(Command::Login { name, .. }) => runner.log_in(name.unwrap_or_default()).await,
        Some(Command::Logout) => runner.log_out().await,
        Some(Command::Password) => runner.change_password().await,
        Some(Command::DeleteAccount { name }) => runner.delete_account(&name).await,
        Some(Command::Whoami) => runner.print_account(&runner.session().await?, None),
        Some(Command::Completions { shell }) => {
            // Buffered, because `clap_complete` would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "turnpike", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
        Some(Command::Load(plan)) => {
            let report = load::run(plan, Client::new(&runner.server)?).await?;
            runner.print(&report, report.lines())?;
            anyhow::ensure!(report.turns_missed == 0, "Turns were missed");
            Ok(())
        }
        Some(Command::Tournament(plan)) => {
            let standings = tournament::run(
                plan,
                Client::new(&runner.server)?,
                runner.newcomer.invitation.clone(),
            )
            .await?;
            runner.print(&standings, standings.lines())
        }
        Some(Command::Ping) => {
            let client = Client::new(&runner.server)?;
            client.ready().await?;
            runner.print(&json!({"ready": true}), [format!("{} is ready.", client.server())])
        }
    }
}

struct Runner {
    server: String,
    json: bool,
    /// What to sign up with, if there is no login yet.
    newcomer: NewGuest,
}

fn has_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stdout().is_terminal()
}

/// Writes a temporary file and renames it, so that `path` never holds a partial file.
fn save_new(path: &Path, text: &str) -> std::io::Result<()> {
    let path = std::path::absolute(path)?;
    let mut draft = tempfile::Builder::new()
        .suffix(".part")
        .make_in(path.parent().unwrap_or(&path), |draft| std::fs::File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist_noclobber(path).map(drop)?)
}

impl Runner {
    async fn session(&self) -> anyhow::Result<Session> {
        Session::open(&self.server, &self.newcomer).await
    }

    async fn request(
        &self,
        flags: MatchFlags,
        make: fn(MatchFlags, Map<String, Value>, Option<&GameInfo>) -> NewMatch,
    ) -> anyhow::Result<(NewMatch, Session)> {
        let (options, session) = (flags.options()?, self.session().await?);
        let game =
            session.client.games().await?.games.into_iter().find(|game| game.name == flags.game);
        Ok((make(flags, options, game.as_ref()), session))
    }

    /// Call this before taking a seat, so that no match waits for a player who cannot play.
    fn require_screen(&self) -> anyhow::Result<()> {
        if !self.json && !has_terminal() {
            bail!("This needs a terminal. In a script, add --json");
        }
        Ok(())
    }

    async fn find_and_open(&self, target: &str, intent: Intent) -> anyhow::Result<()> {
        self.require_screen()?;
        let (server, code) = locate(target, &self.server);
        let session = Session::open(server, &self.newcomer).await?;
        self.open_match(session.find(code, intent).await?).await
    }

    async fn open_match(&self, handle: MatchHandle) -> anyhow::Result<()> {
        if self.json {
            handle.take_seat().await?;
            script::relay(&handle).await
        } else {
            self.show(NextScreen::for_match(handle).await?).await
        }
    }

    async fn show(&self, next: NextScreen) -> anyhow::Result<()> {
        tui::run(next, &self.server).await
    }

    fn print(
        &self,
        json: &impl Serialize,
        lines: impl IntoIterator<Item = String>,
    ) -> anyhow::Result<()> {
        let mut out = std::io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", Json::of(json).text())?);
        }
        Ok(lines.into_iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))?)
    }

    async fn replay(&self, target: Option<&str>, save: Option<PathBuf>) -> anyhow::Result<()> {
        let (text, server) = self.fetch_replay(target).await?;
        let recording = Recording::parse(&text)?;
        if let Some(path) = save {
            if path.exists() {
                bail!("{} exists already. Choose another name, or delete it", path.display());
            }
            save_new(&path, &text).with_context(|| format!("Cannot write {}", path.display()))?;
            let turns = recording.turns.len();
            let so_far = recording.outcome.map_or(" so far", |_| "");
            let message = format!("Saved {turns} turns{so_far} to {}.", path.display());
            return self
                .print(&json!({"saved": path.to_string_lossy(), "turns": turns}), [message]);
        }
        if self.json {
            let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            let mut out = std::io::stdout().lock();
            return Ok(lines.try_for_each(|line| writeln!(out, "{line}"))?);
        }
        self.require_screen()?;
        // A file is replayed without a server, so no seat is known to be the viewer's.
        let session = match server {
            Some(server) => Session::saved(&Client::new(server)?).await.ok().flatten(),
            None => None,
        };
        tui::run(NextScreen::Replay(Box::new(recording), session), server.unwrap_or(&self.server))
            .await
    }

    /// The replay, and the server that it came from.
    async fn fetch_replay<'a>(
        &'a self,
        target: Option<&'a str>,
    ) -> anyhow::Result<(String, Option<&'a str>)> {
        let Some(target) = target else {
            let session = self.session().await?;
            let text = session.client.replay(session.last_match().await?.id).await?;
            return Ok((text, Some(&self.server)));
        };
        let (server, code) = locate(target, &self.server);
        if Path::new(target).is_file() || is_a_path(code) {
            let read =
                || replay::lines(std::fs::File::open(target)?).collect::<std::io::Result<String>>();
            let text = read().with_context(|| format!("Cannot read {target}"))?;
            return Ok((text, None));
        }
        let client = Client::new(server)?;
        let client = Session::saved(&client).await?.map_or(client, |session| session.client);
        Ok((client.replay(client.find(code).await?.id).await?, Some(server)))
    }

    async fn matches(&self, mine: bool) -> anyhow::Result<()> {
        let Session { client, account } = self.session().await?;
        let mut page = client.matches(&MatchQuery::builder().mine(true).build()).await?;
        if !mine {
            let (mut awaiting, all) = (page.matches, client.matches(&MatchQuery::default()).await?);
            awaiting.retain(|info| text::awaits(info, account.id));
            page = all;
            page.matches.retain(|info| awaiting.iter().all(|own| own.id != info.id));
            page.matches.splice(..0, awaiting);
        }
        if page.matches.is_empty() {
            return self.print(&page, ["No matches yet. Try `turnpike play road`.".into()]);
        }
        let rows = page.matches.iter().map(|info| text::match_row(info, Some(&account)));
        self.print(&page, [text::match_heading()].into_iter().chain(rows))
    }

    async fn characters(&self) -> anyhow::Result<()> {
        let all = self.session().await?.client.characters().await?;
        if all.characters.is_empty() {
            return self
                .print(&all, ["No characters yet. Your first match brings a rookie.".into()]);
        }
        let rows = all.characters.iter().map(|each| {
            let (name, game) = (fit(&each.name, 20), fit(&each.game, 8));
            let busy = if each.in_match.is_some() { "in a match" } else { "" };
            format!("{name}  {game}  {:>6}  {:>3}  {busy}", each.matches_played, each.matches_won)
        });
        let heading = format!("{:20}  {:8}  PLAYED  WON", "NAME", "GAME");
        self.print(&all, [heading].into_iter().chain(rows))
    }

    async fn home(&self, game: &str) -> anyhow::Result<()> {
        let session = self.session().await?;
        let client = games::find(game);
        if !self.json && has_terminal() && client.home_key().is_some() {
            return self.show(NextScreen::home(session, game).await?).await;
        }
        let home: Json = session.client.home(game).await?;
        self.print(&home, client.describe_home(&home)?)
    }
}
