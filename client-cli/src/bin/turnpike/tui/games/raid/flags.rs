//! The flags of `play` and `new` that set this game's options.

use clap::Args;

#[derive(Args, serde::Serialize)]
pub(crate) struct RaidFlags {
    /// A level's name, as `levels` lists them, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    level: Option<String>,
}
