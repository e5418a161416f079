//! `--json`: a match as lines of standard input and output.

use std::io::{BufRead, Write};

use tokio::sync::mpsc;
use turnpike::{Update, protocol::socket::ServerMessage};

use crate::{session::MatchHandle, text::printable};

pub(crate) async fn relay(handle: &MatchHandle) -> anyhow::Result<()> {
    let mut connection = handle.connect(false);
    let mut lines = standard_input();
    let mut is_lost = false;
    loop {
        tokio::select! {
            update = connection.next() => match update? {
                Update::Message(received) => {
                    is_lost = false;
                    writeln!(std::io::stdout(), "{}", received.text)?;
                    if let ServerMessage::Over(_) = received.message {
                        return Ok(());
                    }
                }
                Update::Lost(cause) if !is_lost => {
                    is_lost = true;
                    eprintln!("Connection lost ({}). Reconnecting.", printable(&cause));
                }
                _ => {}
            },
            Some(line) = lines.recv(), if connection.has_room() => {
                let line = line?;
                let message = line.trim_start_matches('\u{feff}').trim();
                if !message.is_empty() {
                    connection.send_text(message.into());
                }
            }
        }
    }
}

/// Reads on its own thread, because tokio's stdin would block exit until another line came.
fn standard_input() -> mpsc::Receiver<std::io::Result<String>> {
    let (sender, lines) = mpsc::channel(1);
    std::thread::spawn(move || {
        std::io::stdin().lock().lines().try_for_each(|line| sender.blocking_send(line))
    });
    lines
}
