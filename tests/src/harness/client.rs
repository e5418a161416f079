use std::{
    io::{BufReader, Read, Write},
    process::{Output, Stdio},
};

use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    sync::mpsc,
};

use super::{PATIENCE, Server, in_time, program};

/// The client hides or shows the cursor after drawing each frame.
const FRAME_ENDS: [&[u8]; 2] = [b"\x1b[?25l", b"\x1b[?25h"];

/// One person's machine: a config folder, and a server to use.
pub(crate) struct Home {
    pub(crate) folder: TempDir,
    pub(crate) server: String,
}

impl Home {
    pub(crate) fn new(server: &Server) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), server: server.address.clone() }
    }

    /// Starts the client with pipes. `line` is its arguments, split at spaces.
    pub(crate) fn spawn(&self, line: &str) -> Child {
        let mut command = Command::new(program("turnpike"));
        command.args(line.split(' ')).current_dir(&self.folder).kill_on_drop(true);
        command.env("TURNPIKE_SERVER", &self.server).env("TURNPIKE_CONFIG_DIR", self.folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub(crate) async fn run(&self, line: &str, input: &str) -> Output {
        let mut child = self.spawn(line);
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        in_time(line, child.wait_with_output()).await.unwrap()
    }

    pub(crate) async fn succeeds(&self, line: &str, input: &str) -> String {
        let output = self.run(line, input).await;
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) async fn fails(&self, line: &str, input: &str) -> String {
        let output = self.run(line, input).await;
        assert!(!output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub(crate) async fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeeds(&format!("{line} --json"), "").await).unwrap()
    }

    /// Starts the client in a terminal of 80 by 24.
    pub(crate) fn window(&self, line: &str) -> Window {
        self.window_with_no_color(line, "")
    }

    pub(crate) fn window_with_no_color(&self, line: &str, value: &str) -> Window {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(program("turnpike"));
        command.args(line.split_whitespace());
        command.env("NO_COLOR", value);
        command.cwd(self.folder.path());
        command.env("TURNPIKE_SERVER", &self.server);
        command.env("TURNPIKE_CONFIG_DIR", self.folder.path());
        let child = pty.slave.spawn_command(command).unwrap();

        let (sender, output) = mpsc::unbounded_channel();
        let reader = BufReader::new(pty.master.try_clone_reader().unwrap());
        // Whole frames only: half of one mixed with the last could show what neither does.
        std::thread::spawn(move || {
            let mut frame = Vec::new();
            for byte in reader.bytes().map_while(Result::ok) {
                frame.push(byte);
                if FRAME_ENDS.iter().any(|end| frame.ends_with(end)) {
                    sender.send(std::mem::take(&mut frame)).ok();
                }
            }
            sender.send(frame).ok();
        });
        let keyboard = pty.master.take_writer().unwrap();
        Window {
            child,
            pty: pty.master,
            keyboard,
            output,
            parser: vt100::Parser::default(),
            past: Default::default(),
        }
    }
}

pub(crate) struct Window {
    child: Box<dyn portable_pty::Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: mpsc::UnboundedReceiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Every screen that has been looked at.
    past: std::collections::BTreeSet<String>,
}

impl Window {
    pub(crate) const UP: &str = "\x1b[A";
    pub(crate) const DOWN: &str = "\x1b[B";
    pub(crate) const RIGHT: &str = "\x1b[C";
    pub(crate) const LEFT: &str = "\x1b[D";

    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.parser.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// Waits until the screen shows some text, and gives the whole screen.
    pub(crate) async fn shows(&mut self, text: &str) -> String {
        let deadline = tokio::time::Instant::now() + PATIENCE;
        loop {
            let screen = self.parser.screen().contents();
            self.past.insert(screen.clone());
            if screen.contains(text) {
                return screen;
            }
            match tokio::time::timeout_at(deadline, self.output.recv()).await {
                Ok(Some(chunk)) => self.parser.process(&chunk),
                _ => panic!("{text:?} never showed on\n{screen}"),
            }
        }
    }

    /// How many cells are coloured, and how many are bold or reversed.
    pub(crate) fn styled_cells(&self) -> [usize; 2] {
        let screen = self.parser.screen();
        let cells =
            || (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
        [
            cells()
                .filter(|cell| [cell.fgcolor(), cell.bgcolor()] != [vt100::Color::Default; 2])
                .count(),
            cells().filter(|cell| cell.bold() || cell.inverse()).count(),
        ]
    }

    pub(crate) fn has_shown(&self, text: &str) -> bool {
        self.past.iter().any(|screen| screen.contains(text))
    }

    /// Waits for the client to end well and restore the terminal, and gives what it left there.
    pub(crate) async fn closes(&mut self) -> String {
        while let Some(chunk) = in_time("the client to end", self.output.recv()).await {
            self.parser.process(&chunk);
        }
        let screen = self.parser.screen();
        assert!(self.child.wait().unwrap().success(), "{}", screen.contents());
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        screen.contents()
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.child.kill().ok();
        }
    }
}
