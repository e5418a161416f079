//! The latest warnings, errors and lines that scripts have logged, for the development page.

use std::{collections::VecDeque, fmt::Debug, sync::Mutex};

use serde::Serialize;
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::layer::{Context, Layer};

use super::lock;

const LINES_KEPT: usize = 50;

static LINES: Mutex<VecDeque<Line>> = Mutex::new(VecDeque::new());

#[derive(Clone, Serialize)]
pub(crate) struct Line {
    number: u64,
    is_an_error: bool,
    text: String,
}

pub(crate) fn lines() -> Vec<Line> {
    lock(&LINES).iter().cloned().collect()
}

pub(crate) struct Recorder;

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let is_an_error = *event.metadata().level() <= Level::WARN;
        if !is_an_error && event.metadata().target() != "script" {
            return;
        }
        let mut parts = Vec::new();
        event.record(&mut |_: &Field, value: &dyn Debug| parts.push(format!("{value:?}")));
        let mut lines = lock(&LINES);
        let number = lines.back().map_or(1, |last| last.number + 1);
        lines.push_back(Line { number, is_an_error, text: parts.join(" ") });
        if lines.len() > LINES_KEPT {
            lines.pop_front();
        }
    }
}
