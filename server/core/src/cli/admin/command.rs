//! The host's commands, as they are typed.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use turnpike_protocol::http::Role;
use uuid::Uuid;

use crate::{
    cli::durations,
    model::host_api::{AccountKind, NewSanction},
    support::limits::DURATION_MS,
};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Shows each server's load and errors, and whether it has refused its config
    Status,
    /// Lists the matches that are not over, private ones too, and who each waits for
    Matches,
    /// Ends a match with no result, and frees its characters
    End {
        /// An id or a code
        #[arg(value_name = "MATCH")]
        target: String,
    },
    /// Removes a player from a match. After the start, they resign
    Remove {
        /// An id or a code
        #[arg(value_name = "MATCH")]
        target: String,
        name: String,
    },
    /// Writes a match's whole replay to a new file, with the seed and the secrets that `verify` needs
    Export {
        /// An id or a code
        #[arg(value_name = "MATCH")]
        target: String,
        file: PathBuf,
    },
    /// Makes an invitation, for a server with --signups invite
    Invite {
        /// How many accounts it can make [default: 1]
        #[arg(long, value_name = "N")]
        uses: Option<u32>,
        /// How long it lasts [default: 7days]
        #[arg(long = "for", value_name = "TIME", value_parser = milliseconds)]
        duration_ms: Option<u64>,
        /// Who it is for
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Lists the invitations that can still be used
    Invitations,
    /// Revokes an invitation. The accounts that it has made stay
    Revoke { code: String },
    /// Lists the newest accounts
    Accounts {
        /// Part of a name, or a whole external id or invitation code
        search: Option<String>,
        #[arg(long, value_name = "KIND", ignore_case = true)]
        only: Option<AccountKind>,
    },
    /// Makes an account, whatever --signups says, and prints its password
    AddAccount { name: String },
    /// Deletes an account and all that it has, for good
    DeleteAccount { name: String },
    /// Makes an account a player, a moderator or a host
    Role {
        name: String,
        #[arg(value_name = "player|moderator|host", value_parser = role)]
        role: Role,
    },
    /// Marks an account as a bot's, which moves it to the bots' tables
    MarkBot { name: String },
    /// Marks an account as a person's
    UnmarkBot { name: String },
    /// Shuts an account out, by default for good. It resigns its matches, and the invitation that it signed up with is revoked
    Ban(SanctionArgs),
    /// Lets a banned account back in
    Unban { name: String },
    /// Keeps a player from chatting, by default for an hour
    Silence(SanctionArgs),
    /// Lets a silenced player chat again
    Unsilence { name: String },
    /// Gives a player a name, which they cannot change for a week
    Rename { name: String, new_name: String },
    /// Gives an account a new password, prints it, and logs the account out everywhere
    ResetPassword { name: String },
    /// Logs an account out everywhere
    LogOut { name: String },
    /// Puts a player back at a newcomer's rating, in one game or in all
    ResetRating { name: String, game: Option<String> },
    /// Lists the chat of the lobby or of a match, with each line's id
    Chat {
        #[arg(value_name = "MATCH")]
        target: Option<String>,
    },
    /// Deletes a line of chat from every screen
    DeleteLine { line: Uuid },
    /// Lists players' open reports
    Reports,
    /// Closes a report, with the others of the same line or name
    CloseReport { report: Uuid },
    /// Shows a message on every screen
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
        /// How long it is shown [default: 15m]
        #[arg(long = "for", value_name = "TIME", value_parser = milliseconds)]
        duration_ms: Option<u64>,
    },
    /// Stops showing the announcement
    Unannounce,
    /// Lists the latest actions of the host and the moderators, or those on one player
    Audit { name: Option<String> },
    /// Lists the webhooks' deliveries that are failing
    Webhooks,
    /// Has every failed delivery tried again now
    RetryWebhooks,
    /// Lists the servers of a cluster
    Servers,
    /// Stops a server taking new matches, until it restarts. With no name, it stops them all and announces that
    Drain {
        server: Option<String>,
        /// What to announce
        #[arg(long, value_name = "TEXT")]
        message: Option<String>,
    },
    /// Lets a drained server take new matches again
    Undrain { server: Option<String> },
    /// Copies a SQLite database to a new file. It is safe while the server runs
    Backup { file: PathBuf },
}

#[derive(Args)]
pub(crate) struct SanctionArgs {
    pub(super) name: String,
    /// How long it lasts, such as 30m or 7days
    #[arg(long = "for", value_name = "TIME", value_parser = milliseconds)]
    duration_ms: Option<u64>,
    /// What the player is told
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl SanctionArgs {
    pub(super) fn request(&self) -> NewSanction {
        NewSanction { reason: self.reason.clone(), duration_ms: self.duration_ms }
    }
}

fn milliseconds(text: &str) -> Result<u64, &'static str> {
    let ms = durations::parse(text)?.as_millis().try_into().ok();
    ms.filter(|ms| DURATION_MS.contains(ms)).ok_or("it must be from a second to ten years")
}

fn role(text: &str) -> Result<Role, &'static str> {
    serde_json::from_value(text.trim().to_lowercase().into())
        .or(Err("it must be player, moderator or host"))
}
