//! The host's commands. They work on the database, whether or not its server is running.

use std::{
    io::Write,
    path::{Path, PathBuf},
    pin::pin,
};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use futures_util::TryStreamExt;
use tempfile::NamedTempFile;
use turnpike_protocol::MatchStatus;

use crate::{
    matches::replay::{ReplayScope, ReplayWriter},
    model::{GameRegistry, MatchRow, Name, ServerInfo},
    players::passwords,
    store::{
        Purpose, Store,
        tables::{
            accounts::StoredAccount,
            listing::{Filter, Scope},
            notices::Notice,
        },
    },
    support::{limits::PAGE, random},
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Lists the matches that are not over, private ones too
    Matches,
    /// Ends a match with no result, and frees its characters
    End {
        /// An id or a code
        #[arg(value_name = "MATCH")]
        target: String,
    },
    /// Writes a match's whole replay to a new file, with the seed and the secrets that `verify` needs
    Export {
        /// An id or a code
        #[arg(value_name = "MATCH")]
        target: String,
        file: PathBuf,
    },
    /// Shuts an account out. It resigns its matches, and leaves its rooms and queues
    Ban { name: String },
    /// Lets a banned account back in
    Unban { name: String },
    /// Gives an account a new password, prints it, and logs the account out everywhere
    ResetPassword { name: String },
    /// Puts a player back at a newcomer's rating, in one game or in all
    ResetRating { name: String, game: Option<String> },
    /// Lists the servers of a cluster
    Servers,
    /// Stops a server taking new matches, until it restarts. With no name, it stops them all
    Drain { server: Option<String> },
    /// Lets a drained server take new matches again
    Undrain { server: Option<String> },
    /// Copies a SQLite database to a new file. It is safe while the server runs
    Backup { file: PathBuf },
}

#[tokio::main]
pub(crate) async fn run(games: &GameRegistry, database_url: &str, command: Command) -> Result<()> {
    let purpose =
        if let Command::Backup { .. } = command { Purpose::Backup } else { Purpose::Command };
    let store = Store::open(database_url, purpose).await?;
    let output = match command {
        Command::Matches => list(&store).await,
        Command::End { target } => end(&store, &target).await,
        Command::Export { target, file } => export(games, &store, &target, &file).await,
        Command::Ban { name } => set_banned(&store, &name, true).await,
        Command::Unban { name } => set_banned(&store, &name, false).await,
        Command::ResetPassword { name } => reset_password(&store, &name).await,
        Command::ResetRating { name, game } => reset_rating(&store, &name, game).await,
        Command::Servers => servers(&store).await,
        Command::Drain { server } => drain(&store, server, true).await,
        Command::Undrain { server } => drain(&store, server, false).await,
        Command::Backup { file } => back_up(&store, &file).await,
    };
    store.close().await;
    // The reader may close the pipe early, as `head` does.
    writeln!(std::io::stdout(), "{}", output?).ok();
    Ok(())
}

async fn list(store: &Store) -> Result<String> {
    let mut lines = vec![format!("{:16}  {:8}  {:>6}  PLAYERS", "CODE", "GAME", "TURN")];
    let statuses = [MatchStatus::Open, MatchStatus::Running].map(Some);
    let lists = statuses.map(|each| [(each, Scope::Public), (each, Scope::Private)]);
    for (status, scope) in lists.into_iter().flatten() {
        let mut before = None;
        loop {
            let limit = *PAGE.end();
            let filter = Filter { scope, status, game: None, before, limit };
            let page = store.matches(filter).await?;
            let Some(last) = page.last() else { break };
            before = Some(last.id);
            lines.extend(page.iter().map(|row| {
                let turn =
                    if row.started { (row.turns_played + 1).to_string() } else { "open".into() };
                let players = Vec::from_iter(row.players.iter().map(|player| player.name.as_str()));
                let (code, game) = (&row.code, &row.settings.game);
                format!("{code:16}  {game:8}  {turn:>6}  {}", players.join(", "))
            }));
        }
    }
    Ok(lines.join("\n"))
}

async fn servers(store: &Store) -> Result<String> {
    let mut all = Vec::from_iter(store.live_servers().await?.into_values());
    ensure!(!all.is_empty(), "no server with --nats-url is running on {}", store.place);
    all.sort_by(|one, other| one.name.cmp(&other.name));
    let width = all.iter().map(|info| info.name.chars().count()).fold(4, usize::max);
    let line = |ServerInfo { name, version, matches, sockets, is_draining, has_nats, .. }| {
        let troubles = [(is_draining, "draining"), (!has_nats, "no NATS")];
        let state = Vec::from_iter(troubles.iter().filter(|each| each.0).map(|each| each.1));
        let state = if state.is_empty() { "up".into() } else { state.join(", ") };
        format!("\n{name:width$}  {version:8}  {matches:>7}  {sockets:>7}  {state}")
    };
    let head = format!("{:width$}  VERSION   MATCHES  SOCKETS  STATE", "NAME");
    Ok(head + &String::from_iter(all.into_iter().map(line)))
}

async fn drain(store: &Store, server: Option<String>, is_on: bool) -> Result<String> {
    if let Some(name) = &server {
        let is_live = store.live_servers().await?.values().any(|info| info.name == *name);
        ensure!(is_live, "no server of a cluster is called {name:?}. A lone server needs no name");
    }
    let who = server.clone().unwrap_or("Every server that is running".into());
    let mut tx = store.begin().await?;
    tx.add_notice(Notice::Drain { server, is_on }).await?;
    tx.commit().await?;
    let verb = if is_on { "stops taking" } else { "takes" };
    Ok(format!("{who} {verb} new matches within two seconds."))
}

async fn match_called(store: &Store, target: &str) -> Result<MatchRow> {
    let unknown = || format!("there is no match {target:?}");
    let id = store.match_called(target).await?.with_context(unknown)?;
    store.match_by_id(id).await?.with_context(unknown)
}

/// A temporary file that only its owner can read, to be renamed to `path` once complete.
fn draft_of(path: &Path) -> Result<NamedTempFile> {
    let cannot = || format!("cannot create {}", path.display());
    ensure!(!path.exists(), "{}: it exists already", cannot());
    let path = std::path::absolute(path)?;
    NamedTempFile::with_suffix_in(".part", path.parent().unwrap_or(&path)).with_context(cannot)
}

fn finish(draft: NamedTempFile, path: &Path) -> Result<()> {
    let finish = || {
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path).map_err(|failed| failed.error)
    };
    finish().map(drop).with_context(|| format!("cannot write {}", path.display()))
}

async fn back_up(store: &Store, path: &Path) -> Result<String> {
    let draft = draft_of(path)?;
    let copied = store.back_up(draft.path()).await;
    copied.with_context(|| format!("cannot write {}", path.display()))?;
    finish(draft, path).map(|()| format!("Copied {} to {}.", store.place, path.display()))
}

async fn export(games: &GameRegistry, store: &Store, target: &str, path: &Path) -> Result<String> {
    let row = match_called(store, target).await?;
    let mut writer = ReplayWriter::new(store, games, row.clone(), ReplayScope::Whole, "").await?;
    let mut draft = draft_of(path)?;
    draft.write_all(writer.header().as_bytes())?;
    let mut pages = pin!(store.history(row.id, 1..=row.turns_played));
    while let Some(page) = pages.try_next().await? {
        draft.write_all(writer.turns(&page)?.as_bytes())?;
    }
    draft.write_all(writer.ending().as_bytes())?;
    finish(draft, path).map(|()| format!("Wrote the {} turns of {}.", row.turns_played, row.code))
}

async fn end(store: &Store, target: &str) -> Result<String> {
    let MatchRow { id, code, .. } = match_called(store, target).await?;
    let mut tx = store.begin().await?;
    ensure!(tx.stop_match(id).await?, "{code} is over already");
    tx.commit().await?;
    Ok(format!("Ended {code}."))
}

async fn account_by_name(store: &Store, name: &str) -> Result<StoredAccount> {
    let found = store.account_by_name(&Name::new(name)?).await?;
    found.with_context(|| format!("nobody is called {name:?}"))
}

async fn set_banned(store: &Store, name: &str, is_banned: bool) -> Result<String> {
    let account = account_by_name(store, name).await?.account;
    let mut tx = store.begin().await?;
    tx.set_banned(account.id, is_banned).await?;
    tx.commit().await?;
    if is_banned {
        store.wake_matches_of(account.id).await?;
    }
    Ok(format!("{} {}.", account.name, if is_banned { "is banned" } else { "may play again" }))
}

async fn reset_rating(store: &Store, name: &str, game: Option<String>) -> Result<String> {
    let (account, game) =
        (account_by_name(store, name).await?.account, game.map(|game| game.to_lowercase()));
    let of_game = game.as_ref().map(|game| format!(" in {game}")).unwrap_or_default();
    let mut tx = store.begin().await?;
    let had_one = tx.reset_rating(account.id, game.as_deref()).await?;
    ensure!(had_one, "{} has no rating{of_game}", account.name);
    tx.commit().await?;
    Ok(format!("{} starts afresh{of_game}.", account.name))
}

async fn reset_password(store: &Store, name: &str) -> Result<String> {
    let StoredAccount { account, password_hash, .. } = account_by_name(store, name).await?;
    let is_a_guest = || format!("{} is a guest, and has no password", account.name);
    let old_hash = password_hash.with_context(is_a_guest)?;
    let password = random::secret_code();
    let new_hash = passwords::hash(&password)?;
    let mut tx = store.begin().await?;
    let is_changed = tx.change_password(account.id, &old_hash, &new_hash).await?;
    ensure!(is_changed, "the password has just been changed by someone else. Try again");
    tx.commit().await?;
    Ok(format!("The password of {} is now {password}", account.name))
}
