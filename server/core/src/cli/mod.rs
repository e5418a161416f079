//! The command line. It is the only layer that wires the others together.

mod admin;
mod check;
mod config;
mod dev;
mod durations;
mod games;
mod io_threads;
mod logging;
pub(crate) mod program;
mod serve;
mod simulate;
mod test;
mod verify;

use std::{net::IpAddr, path::PathBuf, process::ExitCode, time::Duration};

use axum::http::HeaderValue;
use bytesize::ByteSize;
use clap::{
    Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum,
    error::{ContextKind, ErrorKind},
    parser::ValueSource,
};
use ipnet::IpNet;
use turnpike_engine::host::Rules;
use turnpike_protocol::{Code, Failure, logins::Signups};
use url::{Position, Url};

use self::{
    config::Sources, dev::Development, games::Games, program::Program, serve::Mode,
    simulate::Simulation, test::Test,
};

/// Serves turn-based matches until stopped.
#[derive(Parser)]
#[command(name = "turnpike-server", version)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
    #[command(subcommand)]
    command: Option<Command>,
}

// Without a group of this name, as a program may give it to its own flags too.
#[derive(Args)]
#[group(skip)]
pub(crate) struct Flags {
    /// The address to serve on. Use 0.0.0.0:7420 to let other machines in
    #[arg(long, value_name = "ADDR", env = "TURNPIKE_LISTEN", default_value = "127.0.0.1:7420")]
    pub(crate) listen: String,

    /// sqlite://FILE, which is created if missing, or postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, value_name = "URL", env = "DATABASE_URL", hide_env_values = true)]
    #[arg(default_value = "sqlite://turnpike.db", global = true)]
    pub(crate) database_url: String,

    /// nats://HOST:4222, or several with commas. With it, many servers can share one Postgres
    #[arg(long, value_name = "URL", env = "TURNPIKE_NATS_URL", hide_env_values = true)]
    pub(crate) nats_url: Option<String>,

    /// What `servers` and `drain` call this server [default: HOSTNAME:PORT]
    #[arg(long, value_name = "NAME", env = "TURNPIKE_NAME")]
    pub(crate) name: Option<String>,

    /// The address to put in invitations [default: the one that a request came to]
    #[arg(long, value_name = "URL", env = "TURNPIKE_PUBLIC_URL", value_parser = web_address)]
    pub(crate) public_url: Option<String>,

    /// A folder of games that are written in JavaScript. Each NAME.js in it is served, and reloaded when it changes
    #[arg(long, value_name = "DIR", env = "TURNPIKE_GAMES", global = true)]
    games: Option<PathBuf>,

    /// A TOML file of events, queues, login providers and webhooks. It is read again when it changes
    #[arg(long, value_name = "FILE", env = "TURNPIKE_CONFIG")]
    config: Option<PathBuf>,

    /// A folder of your own tracks and levels, as GAME/NAME.toml. It is read again when it changes
    #[arg(long, value_name = "DIR", env = "TURNPIKE_CONTENT")]
    content: Option<PathBuf>,

    /// Who may become a guest or register. Unless it is `open`, reading needs a login too
    #[arg(
        long,
        value_name = "open|invite|closed",
        env = "TURNPIKE_SIGNUPS",
        default_value = "open"
    )]
    #[arg(value_parser = signups)]
    pub(crate) signups: Signups,

    /// The bearer token with which your own programs use the routes under /api/v1/host
    #[arg(long, value_name = "KEY", env = "TURNPIKE_HOST_KEY", hide_env_values = true)]
    pub(crate) host_key: Option<String>,

    /// `off` lifts the limits on rates and counts, but not on sizes. It is for benchmarks
    #[arg(long, value_name = "on|off", env = "TURNPIKE_RATE_LIMITS", default_value = "on")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    pub(crate) rate_limits: Switch,

    /// New matches are refused while turns and previews often wait longer. `forever` refuses none
    #[arg(long, value_name = "TIME", env = "TURNPIKE_WAIT_MAX", default_value = "50ms")]
    #[arg(value_parser = any_time)]
    pub(crate) wait_max: Duration,

    /// How many threads serve sockets and requests [default: half of the cores]
    #[arg(long, value_name = "N", env = "TURNPIKE_IO_THREADS")]
    pub(crate) io_threads: Option<std::num::NonZeroU8>,

    /// Proxies whose X-Forwarded-For is believed, such as 127.0.0.1,10.0.0.0/8
    #[arg(long, value_name = "LIST", env = "TURNPIKE_TRUSTED_PROXIES")]
    #[arg(value_delimiter = ',', value_parser = network)]
    pub(crate) trusted_proxies: Vec<IpNet>,

    /// A second address to serve on, which only a proxy may reach. Its X-Forwarded-For is believed
    #[arg(long, value_name = "ADDR", env = "TURNPIKE_PROXY_LISTEN")]
    pub(crate) proxy_listen: Option<String>,

    /// What one address's matches may store in a day, such as 20MB [default: 500MB]
    #[arg(long, value_name = "SIZE", env = "TURNPIKE_STORAGE_PER_ADDRESS", value_parser = size)]
    pub(crate) storage_per_address: Option<u64>,

    /// A folder with a page of your own, to serve in place of the built-in one
    #[arg(long, value_name = "FOLDER", env = "TURNPIKE_WEB_DIR", value_parser = site)]
    pub(crate) web_dir: Option<PathBuf>,

    /// Other sites whose pages a browser may let call this server, such as https://example.com, or * for all
    #[arg(long, value_name = "LIST", env = "TURNPIKE_ALLOW_ORIGIN")]
    #[arg(value_delimiter = ',', value_parser = origin)]
    pub(crate) allow_origin: Vec<HeaderValue>,

    /// How long a finished match and its replay are kept, such as 30days
    #[arg(long, value_name = "TIME", env = "TURNPIKE_KEEP_REPLAYS", default_value = "forever")]
    #[arg(value_parser = long_time)]
    pub(crate) keep_replays: Duration,

    /// `json` logs one object on each line
    #[arg(long, value_name = "text|json", env = "TURNPIKE_LOG_FORMAT", default_value = "text")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    pub(crate) log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Switch {
    On,
    Off,
}

#[derive(Subcommand)]
enum Command {
    /// Plays a finished replay again, and names the first turn that differs
    Verify {
        /// A saved replay
        file: PathBuf,
    },
    /// Checks a config file, or checks a track or a level and draws it
    Check { file: PathBuf },
    /// Plays many matches of bots, with no database, and prints the results by seat
    Simulate(Simulation),
    /// Runs the test kit on the scripts in --games
    Test(Test),
    /// Serves a page on which a game's developer plays every seat, sees the state and steps back
    Dev(Development),
    #[command(flatten)]
    Admin(admin::Command),
}

fn parse(program: Program) -> Result<(Cli, Mode), clap::Error> {
    let mut command = program.customise(Cli::command());
    if std::env::args_os().nth(1).is_some_and(|word| word == "dev") {
        command = command.mut_args(|flag| flag.env(None).hide(true));
    }
    let matches = command.try_get_matches_from_mut(std::env::args_os())?;
    let cli = Cli::from_arg_matches(&matches)?;
    let is_typed =
        |id: &clap::Id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
    if matches!(cli.command, Some(Command::Dev(_))) && matches.ids().any(is_typed) {
        let why = "`dev` makes a database of its own, and takes only a folder of games and a --listen that follow it";
        return Err(clap::Error::raw(ErrorKind::ArgumentConflict, why));
    }
    let extension = program.extension.filter(|_| cli.command.is_none());
    Ok((cli, Mode::Ordinary(extension.map(|setup| (setup.read_flags)(&matches)).transpose()?)))
}

pub(crate) fn run(games: Vec<Rules>, program: Program) -> ExitCode {
    let (default_config, engine) = (program.default_config, program.script_engine);
    let (cli, mode) = match parse(program) {
        Ok(parsed) => parsed,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(mut wrong) => {
            wrong.remove(ContextKind::Usage);
            print_error(&wrong.to_string());
            return ExitCode::from(2);
        }
    };
    let folder = match &cli.command {
        Some(Command::Dev(development)) => development.folder.as_deref(),
        // A script that does not load must not keep a host from a backup.
        Some(Command::Admin(_)) => None,
        _ => cli.flags.games.as_deref(),
    };
    if matches!(cli.command, Some(Command::Simulate(_) | Command::Test(_))) {
        logging::for_a_command();
    }
    let result = Games::load(games, engine, folder).and_then(|games| match cli.command {
        Some(Command::Verify { file }) => verify::file(&games, &cli.flags.database_url, &file),
        Some(Command::Check { file }) => {
            let content = cli.flags.content.clone();
            check::file(
                &games,
                &file,
                Sources { defaults: default_config, file: Some(file.clone()), content },
            )
        }
        Some(Command::Simulate(simulation)) => simulation.run(&games),
        Some(Command::Test(test)) => test.run(&games),
        Some(Command::Dev(development)) => development.run(games, default_config),
        Some(Command::Admin(command)) => admin::run(&games.registry, &cli.flags, command),
        None => serve::until_stopped(games, default_config, cli.flags, mode),
    });
    let Err(error) = result else { return ExitCode::SUCCESS };
    print_error(&format!("error: {error:#}"));
    ExitCode::FAILURE
}

fn signups(text: &str) -> Result<Signups, &'static str> {
    serde_json::from_value(text.trim().to_lowercase().into())
        .or(Err("it must be open, invite or closed"))
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("it must start with http:// or https://")?;
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

/// Normalises an origin as a browser sends it: lower case, with no default port or final slash.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    const WRONG: &str = "it must be * or a site with no path, such as http://localhost:8000";
    let url = Url::parse(text).ok().filter(|url| url.has_host() && url.path().len() <= 1);
    let origin = match (text.trim(), url) {
        ("*", _) => "*".into(),
        (_, Some(url)) if !text.contains('*') => url[..Position::BeforePath].to_owned(),
        _ => return Err(WRONG),
    };
    origin.parse().map_err(|_| WRONG)
}

fn site(text: &str) -> Result<PathBuf, &'static str> {
    let folder = PathBuf::from(text);
    let has_a_page = folder.join("index.html").is_file();
    has_a_page.then_some(folder).ok_or("it must be a folder with an index.html")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let parsed = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    parsed.map_err(|_| "it must be an address or a network, such as 10.0.0.0/8")
}

fn size(text: &str) -> Result<u64, &'static str> {
    // A bare number is more likely meant as megabytes than as bytes.
    let size = text.trim().parse::<ByteSize>().ok().filter(|_| text.contains(char::is_alphabetic));
    size.map(|size| size.as_u64()).ok_or("it must be a size with its unit, such as 20MB")
}

fn any_time(text: &str) -> Result<Duration, &'static str> {
    match text.trim().eq_ignore_ascii_case("forever") {
        true => Ok(Duration::MAX),
        false => durations::parse(text),
    }
}

fn long_time(text: &str) -> Result<Duration, &'static str> {
    // A shorter time is probably a typo, such as `6m` for six months, and would delete everything.
    Some(any_time(text)?)
        .filter(|time| *time >= Duration::from_hours(1))
        .ok_or("it must be forever, or an hour or more, such as 30days")
}

/// Prints one line, with passwords masked: a mistyped flag can put a database URL in any message.
fn print_error(message: &str) {
    let printable = message.replace(char::is_control, " ");
    let line = without_passwords(&printable).split_whitespace().collect::<Vec<_>>().join(" ");
    // `Failure` truncates the message, which may quote much of a file.
    eprintln!("{}", Failure::new(Code::Other, line));
}

fn without_passwords(message: &str) -> String {
    let mut message = message.to_owned();
    if let (Some(scheme), Some(host)) = (message.find("://"), message.rfind('@'))
        && let Some(user) = message.get(scheme + 3..host).and_then(|login| login.find(':'))
    {
        message.replace_range(scheme + 4 + user..host, "***");
    }
    if let Some(start) = message.find("password=").map(|at| at + "password=".len()) {
        let length = message[start..].find(['&', '\'', ' ']).unwrap_or(message.len() - start);
        message.replace_range(start..start + length, "***");
    }
    message
}
