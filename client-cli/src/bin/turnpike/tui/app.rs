//! The event loop: one event, then update, then draw.

use std::{pin::pin, time::Duration};

use anyhow::Context;
use crossterm::event::{
    Event as Input, EventStream, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton,
    MouseEventKind,
};
use futures_util::{
    FutureExt, StreamExt,
    future::{LocalBoxFuture, OptionFuture},
};
use ratatui::layout::{Position, Rect, Size};
use tokio::{task::JoinSet, time::Instant};
use turnpike::{Connection, Update, protocol::http::Join};

use super::{
    Action, Arrangement, Place,
    games::GamePage,
    lobby::Lobby,
    match_screen::MatchScreen,
    queue::{self, QueueScreen},
    rankings::Rankings,
    requests::{self, Poll, PollResult, Response, travel},
    terminal::{Terminal, stop_signal},
    widgets,
};
use crate::{session::Session, text::printable};

/// One frame for each tick.
const FRAME: Duration = Duration::from_micros(31_250);
/// Often enough for a countdown.
const STILL_FRAME: Duration = Duration::from_millis(200);
const POLL_EVERY: Duration = Duration::from_secs(2);

enum Screen {
    Lobby(Box<Lobby>),
    Game(Box<dyn GamePage>),
    Rankings(Box<Rankings>),
    Queue(Box<QueueScreen>),
    MatchScreen(Box<MatchScreen>),
}

struct App {
    screen: Screen,
    server: String,
    session: Option<Session>,
    connection: Option<Connection>,
    requests: JoinSet<anyhow::Result<Response>>,
    /// A move to another screen is under way, so an impatient key cannot make a second match.
    travelling: bool,
    polling: Option<LocalBoxFuture<'static, anyhow::Result<PollResult>>>,
    window: Size,
}

pub(crate) async fn run(place: Place, server: &str) -> anyhow::Result<()> {
    let mut app = App {
        screen: Screen::Lobby(Box::default()),
        server: server.into(),
        session: None,
        connection: None,
        requests: JoinSet::new(),
        travelling: false,
        polling: None,
        window: Size::MAX,
    };
    app.arrive(place)?;
    // The queue is left even if the terminal has gone.
    let shown = app.show().await;
    let advice = match (&app.screen, &app.session) {
        (Screen::MatchScreen(match_screen), _) => match_screen.parting_advice(),
        (Screen::Queue(queue_screen), Some(session)) => {
            let found = session.client.leave_queue(&queue_screen.game).await?.match_id;
            found.map(|id| {
                format!("A match had just been found, and waits for you: turnpike join {id}")
            })
        }
        _ => None,
    };
    shown?;
    advice.inspect(|advice| println!("{}", printable(advice)));
    Ok(())
}

impl App {
    async fn show(&mut self) -> anyhow::Result<()> {
        let mut stop = pin!(stop_signal()?);
        let mut terminal = Terminal::take().context("Cannot use the terminal")?;
        let mut inputs = EventStream::new();
        let (mut ticked, mut drawn) = (Instant::now(), Instant::now() - STILL_FRAME);
        let mut changed = true;
        loop {
            let moving = matches!(&self.screen, Screen::MatchScreen(match_screen) if match_screen.is_moving());
            // A burst of messages is drawn once.
            let draw_at = drawn + if changed || moving { FRAME } else { STILL_FRAME };
            let event = tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                () = tokio::time::sleep_until(draw_at) => Event::Draw,
                input = inputs.next() => Event::Input(input.context("The terminal has closed")??),
                Some(done) = self.requests.join_next() => Event::Responded(done?),
                Some(update) = OptionFuture::from(self.connection.as_mut().map(Connection::next)) => Event::Socket(update),
                Some(result) = OptionFuture::from(self.polling.as_mut()) => Event::Polled(result),
            };
            // A look that began before a deed would put the home back as it was.
            if let Event::Polled(_) | Event::Responded(Ok(Response::AtHome(_))) = event {
                self.poll(false);
            }
            let now = Instant::now();
            if let Screen::MatchScreen(match_screen) = &mut self.screen {
                match_screen.pass_time(now - ticked);
            }
            ticked = now;
            changed = !matches!(event, Event::Draw);
            if !changed {
                drawn = now;
                self.window = terminal.screen.size()?;
                terminal.take_mouse(
                    matches!(&self.screen, Screen::MatchScreen(match_screen) if match_screen.wants_mouse()),
                )?;
                terminal.draw(|frame| match &self.screen {
                    _ if widgets::is_cramped(self.window) => widgets::ask_for_room(frame),
                    Screen::Lobby(lobby) => lobby.draw(frame),
                    Screen::Game(page) => page.draw(frame),
                    Screen::Rankings(rankings) => rankings.draw(frame),
                    Screen::Queue(queue_screen) => queue_screen.draw(frame),
                    Screen::MatchScreen(match_screen) => match_screen.draw(frame),
                })?;
            }
            for action in self.update(event) {
                match action {
                    Action::Quit => return Ok(()),
                    action => self.carry_out(action),
                }
            }
        }
    }

    fn update(&mut self, event: Event) -> Vec<Action> {
        match (event, &mut self.screen) {
            (Event::Input(Input::Key(key)), _) if key.kind != KeyEventKind::Release => {
                return self.press(key);
            }
            (Event::Input(Input::Mouse(mouse)), Screen::MatchScreen(match_screen))
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    && !widgets::is_cramped(self.window) =>
            {
                return match_screen.click(
                    Position::new(mouse.column, mouse.row),
                    Rect::from((Position::ORIGIN, self.window)),
                );
            }
            (Event::Socket(Ok(Update::Message(received))), Screen::MatchScreen(match_screen)) => {
                let request = match_screen.request(&received.message).map(Action::Run);
                let actions =
                    match_screen.receive(received.message, received.id.and_then(|id| id.as_u64()));
                return actions.into_iter().chain(request).collect();
            }
            (Event::Socket(Ok(Update::Lost(cause))), Screen::MatchScreen(match_screen)) => {
                match_screen.lose_link(cause)
            }
            (Event::Socket(Err(error)), Screen::MatchScreen(match_screen)) => {
                self.connection = None;
                match_screen.end_link(error.to_string());
            }
            (Event::Draw, Screen::MatchScreen(match_screen)) => {
                return Vec::from_iter(match_screen.move_on());
            }
            (Event::Polled(Ok(result)), _) => return Vec::from_iter(self.see(result)),
            (Event::Polled(Err(error)), Screen::Lobby(lobby)) => {
                lobby.list(Err(format!("{error:#}")))
            }
            (Event::Polled(Err(error)), _) => self.complain(&error),
            (Event::Responded(Ok(Response::ChatRead(None, lines))), Screen::Lobby(lobby)) => {
                lobby.merge_chat(lines)
            }
            (
                Event::Responded(Ok(Response::ChatRead(of, lines))),
                Screen::MatchScreen(match_screen),
            ) => match_screen.merge_chat(of, lines),
            (
                Event::Responded(Ok(Response::ResultRead(words))),
                Screen::MatchScreen(match_screen),
            ) => match_screen.rating_change = words,
            (Event::Responded(Ok(Response::Arranged)), Screen::Rankings(_)) => {
                return vec![Action::Refresh];
            }
            (Event::Responded(Ok(Response::Offered(games))), Screen::Lobby(lobby)) => {
                lobby.offer(games)
            }
            (Event::Responded(Ok(Response::Arrived(place))), _) => {
                let arrived = self.arrive(place);
                self.settle(arrived);
            }
            (Event::Responded(Ok(Response::AtHome(home))), Screen::Game(page)) => page
                .home_changed(&home, true)
                .unwrap_or_else(|cause| page.complain(cause.to_string())),
            (Event::Responded(Ok(Response::Quoted(stakes, asked))), Screen::Game(page)) => {
                page.quoted(stakes, asked)
            }
            (Event::Responded(Err(error)), _) => self.settle(Err(error)),
            _ => {}
        }
        Vec::new()
    }

    /// Looks at what the screen shows after a delay, in place of any look that is under way.
    fn poll(&mut self, is_urgent: bool) {
        let (poll, delay) = match &self.screen {
            Screen::Lobby(_) => (Some(Poll::Lobby), POLL_EVERY),
            Screen::Game(page) => (page.polled_home().map(Poll::Home), POLL_EVERY),
            Screen::Rankings(rankings) => (Some(Poll::Rankings(rankings.topic())), POLL_EVERY),
            Screen::Queue(queue_screen) => {
                (Some(Poll::Queue(queue_screen.game.clone())), queue::POLL_EVERY)
            }
            _ => (None, Duration::ZERO),
        };
        self.polling = self.session.clone().zip(poll).map(|(session, poll)| {
            let wait = tokio::time::sleep(if is_urgent { Duration::ZERO } else { delay });
            wait.then(|()| requests::poll(session, poll)).boxed_local()
        });
    }

    fn see(&mut self, result: PollResult) -> Option<Action> {
        match (result, &mut self.screen) {
            (PollResult::Lobby { matches, chat, online, next_event }, Screen::Lobby(lobby)) => {
                lobby.list(Ok(matches));
                lobby.merge_chat(chat);
                lobby.join_company(online, next_event);
            }
            (PollResult::Home(home), Screen::Game(page)) => page
                .home_changed(&home, false)
                .unwrap_or_else(|cause| page.complain(cause.to_string())),
            (PollResult::Rankings(sheet), Screen::Rankings(rankings)) => rankings.show(sheet),
            (PollResult::Queue(queued), Screen::Queue(queue_screen)) => {
                return queue_screen.hear(queued);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        match (key.code, &mut self.screen) {
            (KeyCode::Char('c'), _) if key.modifiers == KeyModifiers::CONTROL => vec![Action::Quit],
            (KeyCode::Char('q'), _) if widgets::is_cramped(self.window) => vec![Action::Quit],
            // The window is too small to show what a key would do.
            _ if widgets::is_cramped(self.window) => Vec::new(),
            (_, Screen::Lobby(lobby)) => lobby.press(key).into_iter().collect(),
            (_, Screen::Game(page)) => page.press(key).into_iter().collect(),
            (_, Screen::Rankings(rankings)) => rankings.press(key).into_iter().collect(),
            (_, Screen::Queue(queue_screen)) => queue_screen.press(key).into_iter().collect(),
            (_, Screen::MatchScreen(match_screen)) => match_screen.press(key),
        }
    }

    fn settle(&mut self, result: anyhow::Result<()>) {
        self.travelling = false;
        result.unwrap_or_else(|error| self.complain(&error));
    }

    fn complain(&mut self, error: &anyhow::Error) {
        let complaint = format!("{error:#}");
        match &mut self.screen {
            Screen::Lobby(lobby) => lobby.complain(complaint),
            Screen::Game(page) => page.complain(complaint),
            Screen::Rankings(rankings) => rankings.complain(complaint),
            Screen::Queue(queue_screen) => queue_screen.complain(complaint),
            Screen::MatchScreen(match_screen) => match_screen.complain(complaint),
        }
    }

    fn arrive(&mut self, place: Place) -> anyhow::Result<()> {
        let (screen, connection, session) = match place {
            Place::Lobby(session) => {
                let lobby = Lobby::new(session.account.clone(), session.client.server());
                let client = session.client.clone();
                self.requests
                    .spawn(async move { Ok(Response::Offered(client.games().await?.games)) });
                (Screen::Lobby(Box::new(lobby)), None, Some(session))
            }
            Place::Game(session, page) => (Screen::Game(page), None, Some(session)),
            Place::Rankings(session, rankings) => (Screen::Rankings(rankings), None, Some(session)),
            Place::Queue(session, queue_screen) => {
                (Screen::Queue(queue_screen), None, Some(session))
            }
            Place::Recap(recording, session) => (
                Screen::MatchScreen(Box::new(MatchScreen::recap(*recording, session.account.id)?)),
                None,
                Some(session),
            ),
            Place::Match(visit) => {
                let match_screen = MatchScreen::live(visit.info.clone(), visit.session.account.id);
                (
                    Screen::MatchScreen(Box::new(match_screen)),
                    Some(visit.connect()),
                    Some(visit.session),
                )
            }
            Place::Replay(recording, session) => {
                let reader = session.as_ref().map(|session| session.account.id);
                (
                    Screen::MatchScreen(Box::new(MatchScreen::replay(*recording, reader)?)),
                    None,
                    session,
                )
            }
        };
        (self.screen, self.connection, self.session) = (screen, connection, session);
        self.poll(true);
        if let Screen::Game(page) = &mut self.screen
            && let Some(action) = page.start()
        {
            self.carry_out(action);
        }
        Ok(())
    }

    fn carry_out(&mut self, action: Action) {
        let (session, server) = (self.session.clone(), self.server.clone());
        let signed_in = async move {
            match session {
                Some(session) => Ok(session),
                None => Session::open(&server, None).await,
            }
        };
        match action {
            Action::Send(message, id) => {
                self.connection
                    .as_ref()
                    .map(|connection| connection.send(message, id.map(Into::into)));
            }
            Action::Submit(message, id, adds) => {
                self.connection
                    .as_mut()
                    .map(|connection| connection.submit(message, id.into(), adds));
            }
            Action::Go(destination) if !self.travelling => {
                self.travelling = true;
                self.requests.spawn(async {
                    travel(signed_in.await?, destination).await.map(Response::Arrived)
                });
            }
            Action::Arrange(id, arrangement) => {
                self.requests.spawn(async move {
                    let client = signed_in.await?.client;
                    match arrangement {
                        Arrangement::Start(empty) => client.start(id, empty).await?,
                        Arrangement::Unseat(seat) => client.unseat(id, seat).await?,
                        Arrangement::Enter(entry) => {
                            return Ok(client
                                .join(id, &Join::builder().entry(entry).build())
                                .await
                                .map(|_| Response::Arranged)?);
                        }
                        Arrangement::Cancel => client.cancel(id).await?,
                    };
                    Ok(Response::Arranged)
                });
            }
            Action::AtHome(game, deed) => {
                self.requests.spawn(async move {
                    Ok(Response::AtHome(signed_in.await?.client.act_at_home(game, &deed).await?))
                });
            }
            Action::Quote(id, join, asked) => {
                self.requests.spawn(async move {
                    Ok(Response::Quoted(signed_in.await?.client.stakes(id, &join).await?, asked))
                });
            }
            Action::Run(request) => {
                self.requests.spawn(async { requests::run(signed_in.await?, request).await });
            }
            Action::Refresh => self.poll(true),
            Action::Go(_) | Action::Quit => {}
        }
    }
}

enum Event {
    Draw,
    Input(Input),
    Socket(Result<Update, turnpike::Error>),
    Responded(anyhow::Result<Response>),
    Polled(anyhow::Result<PollResult>),
}
