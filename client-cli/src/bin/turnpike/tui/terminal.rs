//! Puts the terminal in raw full-screen mode, and restores it however the program ends.

use std::io::stdout;

use crossterm::{
    cursor::Show,
    event::{DisableMouseCapture, EnableMouseCapture},
    execute,
};
use ratatui::{DefaultTerminal, Frame, style::Color};

pub(super) struct Terminal {
    pub(super) screen: DefaultTerminal,
    has_mouse: bool,
    has_colour: bool,
}

impl Terminal {
    pub(super) fn take() -> std::io::Result<Self> {
        let terminal = ratatui::try_init()?;
        let restore_and_report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            execute!(stdout(), Show, DisableMouseCapture).ok();
            restore_and_report(panic);
            // Exit, or after a background task's panic the app would keep drawing over the shell.
            std::process::exit(101);
        }));
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        Ok(Self { screen: terminal, has_mouse: false, has_colour })
    }

    pub(super) fn draw(&mut self, screen: impl FnOnce(&mut Frame)) -> std::io::Result<()> {
        let drawn = self.screen.draw(|frame| {
            screen(frame);
            // Strip colours here: crossterm would emit resets that also clear bold and reverse.
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| !self.has_colour) {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        });
        drawn.map(drop)
    }

    pub(super) fn take_mouse(&mut self, is_wanted: bool) -> std::io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, is_wanted), is_wanted) {
            (false, true) => execute!(stdout(), EnableMouseCapture),
            (true, false) => execute!(stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // This fails only if the terminal has closed, and then an error cannot be shown.
        self.take_mouse(false).ok();
        ratatui::try_restore().ok();
    }
}

/// Completes on SIGTERM or SIGHUP (a closed window). In raw mode, Ctrl-C arrives as a key instead.
#[cfg(unix)]
pub(super) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = hang_up.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub(super) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// The test reruns itself in a pseudo-terminal, and that copy panics.
    #[test]
    fn a_panic_gives_the_terminal_back() {
        const IS_THE_COPY: &str = "TURNPIKE_TEST_PANIC";
        if std::env::var_os(IS_THE_COPY).is_some() {
            let mut terminal = super::Terminal::take().unwrap();
            terminal.screen.draw(|frame| frame.render_widget("racing", frame.area())).unwrap();
            std::thread::spawn(|| panic!("a wheel came off")).join().ok();
            unreachable!("the program went on after a panic");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_before = pty.master.get_termios();
        let mut copy = CommandBuilder::new(std::env::current_exe().unwrap());
        copy.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        copy.env(IS_THE_COPY, "1");
        copy.env("RUST_BACKTRACE", "0");
        let mut child = pty.slave.spawn_command(copy).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        assert_eq!(child.wait().unwrap().exit_code(), 101);

        let mut screen = vt100::Parser::default();
        screen.process(&output);
        let (screen, shown) = (screen.screen(), screen.screen().contents());
        assert!(String::from_utf8_lossy(&output).contains("racing"));
        assert!(shown.contains("a wheel came off") && !shown.contains("went on"), "{shown}");
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(pty.master.get_termios(), modes_before);
    }
}
