use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::{
    load,
    options::{GameName, MatchFlags},
    tournament,
};

/// Plays, watches and replays matches on a Turnpike server. With no command, opens the lobby.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Cli {
    /// The server to use
    #[arg(long, global = true, value_name = "URL", env = "TURNPIKE_SERVER")]
    #[arg(default_value = "http://127.0.0.1:7420")]
    pub(crate) server: String,

    /// No screen: print JSON, and send each line of standard input to the match
    #[arg(long, global = true)]
    pub(crate) json: bool,

    /// Your name, if this is the first time and you become a guest
    #[arg(long = "name", id = "guest_name", global = true, value_name = "NAME")]
    pub(crate) guest_name: Option<String>,

    /// An invitation's code, if this is the first time and the server needs one
    #[arg(long, global = true, value_name = "CODE")]
    pub(crate) invitation: Option<String>,

    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Args)]
pub(crate) struct TableFlags {
    #[command(flatten)]
    pub(crate) named: GameName,
    /// List bot accounts instead of people
    #[arg(long)]
    pub(crate) bots: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Start a match against bots, at once
    Play(MatchFlags),
    /// Make a match for friends to join
    New(MatchFlags),
    /// Find rivals of your own strength. Bots fill the seats that are left after a short wait
    Queue(GameName),
    /// List the server's scheduled events
    Events,
    /// Take a seat for an event's next start
    Enter {
        /// Its name
        #[arg(required = true)]
        event: Vec<String>,
    },
    /// Take a seat, or return to yours
    Join {
        /// An id, a short code or a link
        #[arg(value_name = "MATCH")]
        target: String,
    },
    /// Follow a match as a spectator
    Watch {
        /// An id, a short code or a link
        #[arg(value_name = "MATCH")]
        target: String,
    },
    /// Watch a replay, or save it
    Replay {
        /// A match or a saved file [default: your last match]
        #[arg(value_name = "MATCH|FILE")]
        target: Option<String>,
        /// Write it to a file instead of showing it
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
    },
    /// List the matches that wait for you, and then the newest
    Matches {
        /// Only those in which you have a seat
        #[arg(long)]
        mine: bool,
    },
    /// Block until one of your matches starts, needs you or ends, and say which
    ///
    /// Each piece of news is printed once, even if it came between two runs.
    Wait {
        /// Keep running, and print a line for each piece of news
        #[arg(long)]
        follow: bool,
    },
    /// List the best ratings
    Leaderboard(TableFlags),
    /// List the points that a season's or a league's events have given
    League {
        #[command(flatten)]
        table: TableFlags,
        /// A league's name, in place of a season
        #[arg(long, value_name = "NAME", conflicts_with = "season")]
        league: Option<String>,
        /// A month, such as 2027-01 [default: this one]
        #[arg(long, value_name = "MONTH")]
        season: Option<String>,
    },
    /// List the records, such as each track's best laps
    Records(TableFlags),
    /// List your ratings and latest results, or another player's
    History { name: Option<String> },
    /// Read the lobby's chat, or say something in it
    Chat { text: Vec<String> },
    /// List who is online
    Online,
    /// Hide a player's chat everywhere, or list those whom you have muted
    Mute { name: Option<String> },
    /// Show a muted player's chat again
    Unmute { name: String },
    /// Report a player to the moderators: their latest line in the lobby, or else their name
    Report { name: String, reason: Vec<String> },
    /// List your characters and their records
    Characters,
    /// Open your gang's home in the wasteland: its town, the map, cars, trade and crew
    #[command(visible_alias = "wasteland")]
    Garage,
    /// Open your town in dungeon: adventurers, workshop, farm and the way to each dungeon
    Town,
    /// List raid's levels, and your best on each
    Levels,
    /// Change the name that others see. Your login stays as it is
    Rename { name: String },
    /// Make an account with a password. It keeps the characters that you had as a guest
    Register { name: String },
    /// Use your account on this machine
    Login {
        /// The name that you registered
        #[arg(required_unless_present = "provider", conflicts_with = "provider")]
        name: Option<String>,
        /// Log in through one of the server's outside providers, in a browser
        #[arg(long = "with", value_name = "PROVIDER")]
        provider: Option<String>,
    },
    /// End your account's login on this machine, and go back to being a guest
    Logout,
    /// Change your password, which logs you out everywhere else
    Password,
    /// Delete your account and all that it has, for good
    DeleteAccount {
        /// Its name, to show that you mean it
        name: String,
    },
    /// Say who you are on the server
    Whoami,
    /// Check that the server and its database answer
    Ping,
    /// Put load on a server of your own, and report how it kept up
    ///
    /// It makes guests, who play private matches of road. The server needs --rate-limits off.
    Load(load::Plan),
    /// Play bot programs against each other, and print the standings
    ///
    /// Each program is run once for each match, with TURNPIKE_SERVER, TURNPIKE_TOKEN and TURNPIKE_MATCH set.
    /// It has to take a seat in that match, and play it to its end.
    Tournament(tournament::Plan),
    /// Print a script that makes your shell complete these commands
    Completions { shell: clap_complete::Shell },
}
