//! The log, on standard error. A program that has set up its own logging keeps it.

use std::io::IsTerminal;

use tracing_subscriber::{EnvFilter, layer::SubscriberExt, util::SubscriberInitExt};

use super::LogFormat;
use crate::support::recent_log::Recorder;

fn filter(usual: &str) -> EnvFilter {
    EnvFilter::try_from_default_env().unwrap_or_else(|_| usual.into())
}

/// The development mode also shows what scripts log, and keeps the latest lines for its page.
pub(super) fn for_serving(format: LogFormat, is_for_development: bool) {
    let mut filter = filter("info,sqlx=error,async_nats=warn");
    if is_for_development {
        filter = filter.add_directive("script=debug".parse().expect("it is a directive"));
    }
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    let logs = logs.with_writer(std::io::stderr);
    let has_colour = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
    let started = match format {
        LogFormat::Text => logs
            .with_ansi(has_colour)
            .finish()
            .with(is_for_development.then_some(Recorder))
            .try_init()
            .is_ok(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).try_init().is_ok(),
    };
    if started {
        std::panic::set_hook(Box::new(|panic| {
            let at = panic.location().map(tracing::field::display);
            tracing::error!(cause = panic.payload_as_str(), at, "a panic");
        }));
    }
}

/// For a command that plays matches, in which a script's `check` may fail.
pub(super) fn for_a_command() {
    let logs = tracing_subscriber::fmt().with_env_filter(filter("warn")).with_target(false);
    logs.without_time().with_ansi(false).with_writer(std::io::stderr).try_init().ok();
}
