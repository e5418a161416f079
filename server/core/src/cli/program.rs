//! What a game's own program adds to the command line: its name, its version and its flags.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command};
use futures_util::{FutureExt, future::LocalBoxFuture};
use turnpike_engine::host::ScriptEngine;

use crate::net::extension::{Backend, BoxError, Extension};

const STOCK_NAME: &str = "turnpike-server";

/// Starts the extension, whose flags have been read.
pub(crate) type Start =
    Box<dyn FnOnce(Backend) -> LocalBoxFuture<'static, Result<Extension, BoxError>>>;
type ReadFlags = Box<dyn FnOnce(&ArgMatches) -> Result<Start, clap::Error>>;

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) version: Option<&'static str>,
    pub(crate) script_engine: Option<ScriptEngine>,
    pub(crate) default_config: &'static str,
    pub(crate) extension: Option<ExtensionSetup>,
}

pub(crate) struct ExtensionSetup {
    add_flags: fn(Command) -> Command,
    pub(super) read_flags: ReadFlags,
}

impl ExtensionSetup {
    pub(crate) fn new<F: Args + 'static>(
        start: impl AsyncFnOnce(F, Backend) -> Result<Extension, BoxError> + 'static,
    ) -> Self {
        let read_flags = |matches: &ArgMatches| {
            let flags = F::from_arg_matches(matches)?;
            Ok(Box::new(|backend| async move { start(flags, backend).await }.boxed_local())
                as Start)
        };
        Self { add_flags: F::augment_args, read_flags: Box::new(read_flags) }
    }
}

impl Program {
    /// # Panics
    /// If one of the program's flags has the name of one of the server's.
    pub(super) fn customise(&self, mut command: Command) -> Command {
        let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let name = path.file_stem().and_then(|name| name.to_str()).unwrap_or(STOCK_NAME);
        if name != STOCK_NAME || self.version.is_some() {
            let own = self.version.map(|version| format!("{version} ")).unwrap_or_default();
            let version = format!("{own}(Turnpike {})", env!("CARGO_PKG_VERSION"));
            command = command.name(&*name.to_owned().leak()).version(&*version.leak());
        }
        let Some(ExtensionSetup { add_flags, .. }) = self.extension else { return command };
        for flag in add_flags(Command::new("")).get_arguments() {
            let is_taken = command.get_arguments().any(|own| {
                own.get_id() == flag.get_id()
                    || own.get_long().is_some_and(|long| Some(long) == flag.get_long())
            });
            assert!(
                !is_taken,
                "the server has a flag `{}` already, so give yours another name",
                flag.get_id()
            );
        }
        // The comment on a struct of flags would replace the server's description.
        let about = command.get_about().cloned().unwrap_or_default();
        add_flags(command).about(about).long_about(None).subcommand_negates_reqs(true)
    }
}
