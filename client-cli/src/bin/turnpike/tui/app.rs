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
    stream::LocalBoxStream,
};
use ratatui::layout::{Position, Rect, Size};
use tokio::{task::JoinSet, time::Instant};
use turnpike::{
    Connection, Update,
    protocol::{
        Code,
        socket::ServerMessage,
        world::{Announced, News, NewsKind},
    },
};

use super::{
    Action, Destination, NextScreen,
    announcement::{self, AnnouncementBar},
    chat::REPORTED,
    games::GamePage,
    held_key::HeldEnter,
    lobby::Lobby,
    match_screen::MatchScreen,
    news::{self, NewsLine},
    queue::{self, QueueScreen},
    rankings::Rankings,
    requests::{self, Poll, Response, change_room, navigate},
    terminal::{Terminal, stop_signal},
    widgets,
};
use crate::{session::Session, text::printable};

/// The frame interval during animation: one frame per game tick.
const FRAME: Duration = Duration::from_micros(31_250);
/// The frame interval when nothing moves. It is short enough for a countdown.
const STILL_FRAME: Duration = Duration::from_millis(200);
const POLL_EVERY: Duration = Duration::from_secs(2);

enum Screen {
    Lobby(Box<Lobby>),
    Game(Box<dyn GamePage>),
    Rankings(Box<Rankings>),
    Queue(Box<QueueScreen>),
    Match(Box<MatchScreen>),
}

struct App {
    screen: Screen,
    server: String,
    session: Option<Session>,
    connection: Option<Connection>,
    requests: JoinSet<anyhow::Result<Response>>,
    /// A screen change is in progress. Others are ignored, so a double press makes only one match.
    is_navigating: bool,
    polling: Option<LocalBoxFuture<'static, anyhow::Result<Response>>>,
    /// Unset while a match's own socket brings the news.
    news_feed: Option<LocalBoxStream<'static, News>>,
    news: NewsLine,
    /// Unset while a match's own socket brings them.
    announcements: Option<LocalBoxStream<'static, Announced>>,
    announcement: AnnouncementBar,
    enter: HeldEnter,
    window: Size,
}

pub(crate) async fn run(next: NextScreen, server: &str) -> anyhow::Result<()> {
    let mut app = App {
        screen: Screen::Lobby(Box::default()),
        server: server.into(),
        session: None,
        connection: None,
        requests: JoinSet::new(),
        is_navigating: false,
        polling: None,
        news_feed: None,
        news: NewsLine::default(),
        announcements: None,
        announcement: AnnouncementBar::default(),
        enter: HeldEnter::default(),
        window: Size::MAX,
    };
    app.switch_to(next)?;
    // Hold any error until later, to leave the queue even if the terminal has closed.
    let shown = app.show().await;
    let message = match (&app.screen, &app.session) {
        (Screen::Match(screen), _) => screen.exit_message(),
        (Screen::Queue(queue_screen), Some(session)) => {
            let found = session.client.leave_queue(&queue_screen.game).await?.match_id;
            let words = "A match had just been found, and waits for you";
            found.map(|id| format!("{words}: turnpike join {id}"))
        }
        _ => None,
    };
    shown?;
    message.inspect(|message| println!("{}", printable(message)));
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
            let moving = matches!(&self.screen, Screen::Match(screen) if screen.is_moving());
            // A burst of messages is drawn once.
            let draw_at = drawn + if changed || moving { FRAME } else { STILL_FRAME };
            let event = tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                () = tokio::time::sleep_until(draw_at) => Event::Draw,
                input = inputs.next() => Event::Input(input.context("The terminal has closed")??),
                Some(()) = OptionFuture::from(self.enter.due().map(tokio::time::sleep_until)) => Event::EnterDue,
                Some(Some(news)) = OptionFuture::from(self.news_feed.as_mut().map(StreamExt::next)) => Event::News(news),
                Some(Some(latest)) = OptionFuture::from(self.announcements.as_mut().map(StreamExt::next)) => Event::Announced(latest),
                Some(done) = self.requests.join_next() => Event::Responded(done?),
                Some(update) = OptionFuture::from(self.connection.as_mut().map(Connection::next)) => Event::Socket(update),
                Some(result) = OptionFuture::from(self.polling.as_mut()) => Event::Polled(result),
            };
            // Schedule the next poll. After a deed, this also drops a poll that has the old home.
            if let Event::Polled(_) | Event::Responded(Ok(Response::Home { .. })) = event {
                self.poll(false);
            }
            let now = Instant::now();
            if let Screen::Match(screen) = &mut self.screen {
                screen.pass_time(now - ticked);
            }
            ticked = now;
            changed = !matches!(event, Event::Draw);
            if !changed {
                drawn = now;
                self.window = terminal.screen.size()?;
                let wants_mouse = matches!(&self.screen, Screen::Match(it) if it.wants_mouse());
                terminal.take_mouse(wants_mouse)?;
                terminal.draw(|frame| self.draw(frame))?;
            }
            for action in self.update(event) {
                match action {
                    Action::Quit => return Ok(()),
                    action => self.perform(action),
                }
            }
        }
    }

    fn draw(&self, frame: &mut ratatui::Frame) {
        match &self.screen {
            _ if widgets::is_too_small(self.window) => return widgets::draw_too_small(frame),
            Screen::Lobby(lobby) => lobby.draw(frame),
            Screen::Game(page) => page.draw(frame),
            Screen::Rankings(rankings) => rankings.draw(frame),
            Screen::Queue(queue_screen) => queue_screen.draw(frame),
            Screen::Match(screen) => screen.draw(frame),
        }
        self.announcement.draw(frame);
        self.news.draw(frame);
    }

    fn hear(&mut self, news: News) {
        let is_known = match &self.screen {
            Screen::Lobby(_) => news.kind == NewsKind::Turn,
            Screen::Match(screen) => screen.id() == news.match_id,
            _ => false,
        };
        self.news.hear(news, is_known);
    }

    fn press_enter(&mut self, times: usize) -> Vec<Action> {
        (0..times).flat_map(|_| self.press(KeyCode::Enter.into())).collect()
    }

    fn update(&mut self, event: Event) -> Vec<Action> {
        match (event, &mut self.screen) {
            (Event::Input(Input::Key(key)), _) if key.kind != KeyEventKind::Release => {
                let deferred = match key.code {
                    KeyCode::Enter if !self.enter.press(Instant::now()) => return Vec::new(),
                    KeyCode::Enter => 0,
                    _ => self.enter.interrupt(),
                };
                return self.press_enter(deferred).into_iter().chain(self.press(key)).collect();
            }
            (Event::EnterDue, _) => {
                let deferred = self.enter.take_deferred();
                return self.press_enter(deferred);
            }
            (Event::News(news), Screen::Game(page))
                if page.match_id() == Some(news.match_id)
                    && matches!(news.kind, NewsKind::Started | NewsKind::Turn) =>
            {
                return vec![Action::Go(Destination::Join(news.match_id.to_string()))];
            }
            (Event::News(news), _) => self.hear(news),
            (Event::Announced(latest), _) => self.announcement.set(latest),
            (Event::Input(Input::Mouse(mouse)), Screen::Match(screen))
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    && !widgets::is_too_small(self.window) =>
            {
                let window = Rect::from((Position::ORIGIN, self.window));
                return screen.click(Position::new(mouse.column, mouse.row), window);
            }
            (Event::Socket(Ok(Update::Message(received))), Screen::Match(screen)) => {
                match &received.message {
                    ServerMessage::Announcement(latest) => self.announcement.set(latest.clone()),
                    // Any that still stands is sent again.
                    ServerMessage::Welcome(_) => self.announcement.set(Announced::default()),
                    _ => {}
                }
                if let ServerMessage::News(others) = received.message {
                    others.news.into_iter().for_each(|news| self.hear(news));
                    return Vec::new();
                }
                let request = screen.request(&received.message).map(Action::Run);
                let actions =
                    screen.receive(received.message, received.id.and_then(|id| id.as_u64()));
                return actions.into_iter().chain(request).collect();
            }
            (Event::Socket(Ok(Update::Lost(cause))), Screen::Match(screen)) => {
                screen.connection_lost(cause)
            }
            (Event::Socket(Err(error)), Screen::Match(screen)) => {
                self.connection = None;
                screen.connection_ended(in_words(&error.into()));
            }
            (Event::Draw, Screen::Match(screen)) => {
                return Vec::from_iter(screen.leave_finished_recap());
            }
            (Event::Polled(Err(error)), Screen::Lobby(lobby)) => {
                lobby.set_matches(Err(in_words(&error)))
            }
            (Event::Polled(Err(error)), _) => self.show_error(&error),
            (Event::Responded(Ok(response)) | Event::Polled(Ok(response)), _) => {
                return Vec::from_iter(self.apply_response(response));
            }
            (Event::Responded(Err(error)), _) => self.finish_navigation(Err(error)),
            _ => {}
        }
        Vec::new()
    }

    /// Schedules a fetch of the screen's data, and cancels any poll that is in progress.
    fn poll(&mut self, is_urgent: bool) {
        let (poll, delay) = match &self.screen {
            Screen::Lobby(_) => (Some(Poll::Lobby), POLL_EVERY),
            Screen::Game(page) => {
                let with_open_matches = page.lists_open_matches();
                (page.polled_home().map(|game| Poll::Home { game, with_open_matches }), POLL_EVERY)
            }
            Screen::Rankings(rankings) => (Some(Poll::Rankings(rankings.table_kind())), POLL_EVERY),
            Screen::Queue(screen) => (Some(Poll::Queue(screen.game.clone())), queue::POLL_EVERY),
            _ => (None, Duration::ZERO),
        };
        self.polling = self.session.clone().zip(poll).map(|(session, poll)| {
            let wait = tokio::time::sleep(if is_urgent { Duration::ZERO } else { delay });
            wait.then(|()| requests::poll(session, poll)).boxed_local()
        });
    }

    fn apply_response(&mut self, response: Response) -> Option<Action> {
        match (response, &mut self.screen) {
            (Response::Navigated(next), _) => {
                let result = self.switch_to(next);
                self.finish_navigation(result);
            }
            (Response::Lobby { matches, chat, online, next_event }, Screen::Lobby(lobby)) => {
                lobby.set_matches(Ok(matches));
                lobby.merge_chat(chat);
                lobby.online_and_event = Some((online, next_event));
            }
            (Response::Games(games), Screen::Lobby(lobby)) => return lobby.set_games(games),
            (Response::FormNarrowed(game, chosen, form), Screen::Lobby(lobby)) => {
                return lobby.form_narrowed(&game, &chosen, form);
            }
            (Response::Reported, Screen::Lobby(lobby)) => lobby.report_sent(),
            (Response::Reported, Screen::Match(screen)) => screen.show_notice(REPORTED.into()),
            (Response::ChatRead(None, lines), Screen::Lobby(lobby)) => lobby.chat_sent(lines),
            (Response::ChatRead(of, lines), Screen::Match(screen)) => screen.merge_chat(of, lines),
            (Response::ResultRead(played), Screen::Match(screen)) => screen.set_own_result(played),
            (Response::LogRead(of, page), Screen::Match(screen)) => screen.merge_log(of, page),
            (Response::Home { home, is_by_own_deed, open_matches }, Screen::Game(page)) => {
                open_matches.into_iter().for_each(|matches| page.open_matches_changed(matches));
                page.home_changed(&home, is_by_own_deed)
                    .unwrap_or_else(|cause| page.show_error(cause.to_string()));
            }
            (Response::Stakes(stakes, id), Screen::Game(page)) => page.stakes_received(stakes, id),
            (Response::Rankings(table), Screen::Rankings(rankings)) => rankings.show(table),
            (Response::Done, Screen::Rankings(_)) => return Some(Action::Refresh),
            (Response::Queue(queued), Screen::Queue(screen)) => return screen.update(queued),
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        match (key.code, &mut self.screen) {
            (KeyCode::Char('c'), _) if key.modifiers == KeyModifiers::CONTROL => vec![Action::Quit],
            (KeyCode::Char('g'), _) if key.modifiers == KeyModifiers::CONTROL => {
                Vec::from_iter(self.news.destination().map(Action::Go))
            }
            (KeyCode::Char('x'), _) if key.modifiers == KeyModifiers::CONTROL => {
                if !self.news.dismiss() {
                    self.announcement.dismiss();
                }
                Vec::new()
            }
            (KeyCode::Char('q'), _) if widgets::is_too_small(self.window) => vec![Action::Quit],
            // The window is too small to show what a key would do.
            _ if widgets::is_too_small(self.window) => Vec::new(),
            (_, Screen::Lobby(lobby)) => lobby.press(key).into_iter().collect(),
            (_, Screen::Game(page)) => page.press(key).into_iter().collect(),
            (_, Screen::Rankings(rankings)) => rankings.press(key).into_iter().collect(),
            (_, Screen::Queue(queue_screen)) => queue_screen.press(key).into_iter().collect(),
            (_, Screen::Match(screen)) => screen.press(key),
        }
    }

    fn finish_navigation(&mut self, result: anyhow::Result<()>) {
        self.is_navigating = false;
        result.unwrap_or_else(|error| self.show_error(&error));
    }

    fn show_error(&mut self, error: &anyhow::Error) {
        let message = in_words(error);
        match &mut self.screen {
            Screen::Lobby(lobby) => lobby.show_error(message),
            Screen::Game(page) => page.show_error(message),
            Screen::Rankings(rankings) => rankings.show_error(message),
            Screen::Queue(queue_screen) => queue_screen.show_error(message),
            Screen::Match(screen) => screen.show_notice(message),
        }
    }

    fn switch_to(&mut self, next: NextScreen) -> anyhow::Result<()> {
        let has_own_news = matches!(&next, NextScreen::Match(_));
        let (screen, connection, session) = match next {
            NextScreen::Lobby(session) => {
                let lobby = Lobby::new(session.account.clone(), session.client.server());
                let client = session.client.clone();
                self.requests
                    .spawn(async move { Ok(Response::Games(client.games().await?.games)) });
                (Screen::Lobby(Box::new(lobby)), None, Some(session))
            }
            NextScreen::Game(session, page) => (Screen::Game(page), None, Some(session)),
            NextScreen::Rankings(session, rankings) => {
                (Screen::Rankings(rankings), None, Some(session))
            }
            NextScreen::Queue(session, queue) => (Screen::Queue(queue), None, Some(session)),
            NextScreen::Recap(recording, session) => {
                let screen = MatchScreen::recap(*recording, session.account.id)?;
                (Screen::Match(Box::new(screen)), None, Some(session))
            }
            NextScreen::Match(handle) => {
                let screen = MatchScreen::live(handle.info.clone(), handle.session.account.id);
                (Screen::Match(Box::new(screen)), Some(handle.connect(true)), Some(handle.session))
            }
            NextScreen::Replay(recording, session) => {
                let viewer = session.as_ref().map(|session| session.account.id);
                (Screen::Match(Box::new(MatchScreen::replay(*recording, viewer)?)), None, session)
            }
        };
        let login_of = |session: &Session| (session.client.server().to_owned(), session.account.id);
        if has_own_news || session.as_ref().map(login_of) != self.session.as_ref().map(login_of) {
            self.news_feed = None;
        }
        if self.news_feed.is_none() && !has_own_news {
            self.news_feed = session.as_ref().map(|session| news::follow(session.client.clone()));
        }
        self.announcements = session
            .as_ref()
            .filter(|_| !has_own_news)
            .map(|it| announcement::follow(it.client.clone()));
        (self.screen, self.connection, self.session) = (screen, connection, session);
        self.poll(true);
        let first = match &mut self.screen {
            Screen::Game(page) => page.start(),
            Screen::Match(screen) => {
                self.news.forget(screen.id());
                screen.start()
            }
            _ => None,
        };
        first.into_iter().for_each(|action| self.perform(action));
        Ok(())
    }

    fn perform(&mut self, action: Action) {
        let (session, server) = (self.session.clone(), self.server.clone());
        let signed_in = async move {
            match session {
                Some(session) => Ok(session),
                None => Session::open(&server, &Default::default()).await,
            }
        };
        match action {
            Action::Send(message, id) => {
                self.connection.as_ref().map(|socket| socket.send(message, id.map(Into::into)));
            }
            Action::Submit { message, id, adds } => {
                if let Some(socket) = &mut self.connection {
                    socket.submit(message, id.into(), adds);
                }
            }
            Action::Go(destination) if !self.is_navigating => {
                self.is_navigating = true;
                self.requests.spawn(async {
                    navigate(signed_in.await?, destination).await.map(Response::Navigated)
                });
            }
            Action::ChangeRoom(id, change) => {
                self.requests.spawn(async move { change_room(signed_in.await?, id, change).await });
            }
            Action::AtHome(game, deed) => {
                self.requests.spawn(async move {
                    let home = signed_in.await?.client.act_at_home(game, &deed).await?;
                    Ok(Response::Home { home, is_by_own_deed: true, open_matches: None })
                });
            }
            Action::FetchStakes(id, join, request_id) => {
                self.requests.spawn(async move {
                    let stakes = signed_in.await?.client.stakes(id, &join).await?;
                    Ok(Response::Stakes(stakes, request_id))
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

/// The server's own words for a token that it has revoked are meant for programs.
fn in_words(error: &anyhow::Error) -> String {
    match error.downcast_ref() {
        Some(turnpike::Error::Refused(it)) if it.code == Code::Unauthorized && !it.banned => {
            "You have been logged out. Quit, and run `turnpike login NAME`.".into()
        }
        _ => format!("{error:#}"),
    }
}

enum Event {
    Draw,
    /// Presses of Enter have turned out not to be a held key's.
    EnterDue,
    News(News),
    Announced(Announced),
    Input(Input),
    Socket(Result<Update, turnpike::Error>),
    Responded(anyhow::Result<Response>),
    Polled(anyhow::Result<Response>),
}
