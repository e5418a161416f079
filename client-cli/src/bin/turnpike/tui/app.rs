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
    errands::{self, Done, Poll, Sight, travel},
    garage::Garage,
    hall::Hall,
    lobby::Lobby,
    muster::Muster,
    seeking::{self, Seeking},
    table::Table,
    terminal::{Terminal, stop_signal},
    town::TownScreen,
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
    Garage(Box<Garage>),
    Town(Box<TownScreen>),
    Muster(Box<Muster>),
    Hall(Box<Hall>),
    Queue(Box<Seeking>),
    Table(Box<Table>),
}

struct App {
    screen: Screen,
    server: String,
    session: Option<Session>,
    connection: Option<Connection>,
    requests: JoinSet<anyhow::Result<Done>>,
    /// A move to another screen is under way, so an impatient key cannot make a second match.
    travelling: bool,
    polling: Option<LocalBoxFuture<'static, anyhow::Result<Sight>>>,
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
        (Screen::Table(table), _) => table.parting_advice(),
        (Screen::Queue(seeking), Some(session)) => {
            let found = session.client.leave_queue(&seeking.game).await?.match_id;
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
            let moving = matches!(&self.screen, Screen::Table(table) if table.is_moving());
            // A burst of messages is drawn once.
            let draw_at = drawn + if changed || moving { FRAME } else { STILL_FRAME };
            let event = tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                () = tokio::time::sleep_until(draw_at) => Event::Draw,
                input = inputs.next() => Event::Input(input.context("The terminal has closed")??),
                Some(done) = self.requests.join_next() => Event::Done(done?),
                Some(update) = OptionFuture::from(self.connection.as_mut().map(Connection::next)) => Event::Socket(update),
                Some(sight) = OptionFuture::from(self.polling.as_mut()) => Event::Polled(sight),
            };
            // A look that began before a deed would put the home back as it was.
            if let Event::Polled(_) | Event::Done(Ok(Done::AtHome(_))) = event {
                self.poll(false);
            }
            let now = Instant::now();
            if let Screen::Table(table) = &mut self.screen {
                table.pass_time(now - ticked);
            }
            ticked = now;
            changed = !matches!(event, Event::Draw);
            if !changed {
                drawn = now;
                self.window = terminal.screen.size()?;
                terminal.take_mouse(
                    matches!(&self.screen, Screen::Table(table) if table.wants_mouse()),
                )?;
                terminal.draw(|frame| match &self.screen {
                    _ if widgets::is_cramped(self.window) => widgets::ask_for_room(frame),
                    Screen::Lobby(lobby) => lobby.draw(frame),
                    Screen::Garage(garage) => garage.draw(frame),
                    Screen::Town(town) => town.draw(frame),
                    Screen::Muster(muster) => muster.draw(frame),
                    Screen::Hall(hall) => hall.draw(frame),
                    Screen::Queue(seeking) => seeking.draw(frame),
                    Screen::Table(table) => table.draw(frame),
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
            (Event::Input(Input::Mouse(mouse)), Screen::Table(table))
                if mouse.kind == MouseEventKind::Down(MouseButton::Left)
                    && !widgets::is_cramped(self.window) =>
            {
                return table.click(
                    Position::new(mouse.column, mouse.row),
                    Rect::from((Position::ORIGIN, self.window)),
                );
            }
            (Event::Socket(Ok(Update::Message(received))), Screen::Table(table)) => {
                let errand = table.errand(&received.message).map(Action::Run);
                let actions =
                    table.receive(received.message, received.id.and_then(|id| id.as_u64()));
                return actions.into_iter().chain(errand).collect();
            }
            (Event::Socket(Ok(Update::Lost(cause))), Screen::Table(table)) => {
                table.lose_link(cause)
            }
            (Event::Socket(Err(error)), Screen::Table(table)) => {
                self.connection = None;
                table.end_link(error.to_string());
            }
            (Event::Draw, Screen::Table(table)) => return Vec::from_iter(table.move_on()),
            (Event::Polled(Ok(sight)), _) => return Vec::from_iter(self.see(sight)),
            (Event::Polled(Err(error)), Screen::Lobby(lobby)) => {
                lobby.list(Err(format!("{error:#}")))
            }
            (Event::Polled(Err(error)), _) => self.complain(&error),
            (Event::Done(Ok(Done::Recalled(None, lines))), Screen::Lobby(lobby)) => {
                lobby.recall(lines)
            }
            (Event::Done(Ok(Done::Recalled(of, lines))), Screen::Table(table)) => {
                table.recall(of, lines)
            }
            (Event::Done(Ok(Done::Reckoned(words))), Screen::Table(table)) => {
                table.reckoning = words
            }
            (Event::Done(Ok(Done::Arranged)), Screen::Hall(_)) => return vec![Action::Refresh],
            (Event::Done(Ok(Done::Offered(games))), Screen::Lobby(lobby)) => lobby.offer(games),
            (Event::Done(Ok(Done::Arrived(place))), _) => {
                let arrived = self.arrive(place);
                self.settle(arrived);
            }
            (Event::Done(Ok(Done::AtHome(home))), Screen::Garage(garage)) => match home.read() {
                Ok(gang) => garage.update(gang),
                Err(cause) => garage.complain(cause.to_string()),
            },
            (Event::Done(Ok(Done::AtHome(home))), Screen::Town(town)) => match home.read() {
                Ok(after) => town.done(after),
                Err(cause) => town.complain(cause.to_string()),
            },
            (Event::Done(Ok(Done::Quoted(stakes, asked))), Screen::Muster(muster)) => {
                muster.quoted(stakes, asked)
            }
            (Event::Done(Err(error)), _) => self.settle(Err(error)),
            _ => {}
        }
        Vec::new()
    }

    /// Looks at what the screen shows after a delay, in place of any look that is under way.
    fn poll(&mut self, is_urgent: bool) {
        let (poll, delay) = match &self.screen {
            Screen::Lobby(_) => (Some(Poll::Lobby), POLL_EVERY),
            Screen::Town(_) => (Some(Poll::Town), POLL_EVERY),
            Screen::Hall(hall) => (Some(Poll::Hall(hall.topic())), POLL_EVERY),
            Screen::Queue(seeking) => {
                (Some(Poll::Queue(seeking.game.clone())), seeking::POLL_EVERY)
            }
            _ => (None, Duration::ZERO),
        };
        self.polling = self.session.clone().zip(poll).map(|(session, poll)| {
            let wait = tokio::time::sleep(if is_urgent { Duration::ZERO } else { delay });
            wait.then(|()| errands::poll(session, poll)).boxed_local()
        });
    }

    fn see(&mut self, sight: Sight) -> Option<Action> {
        match (sight, &mut self.screen) {
            (Sight::Lobby { matches, chat, online, next_event }, Screen::Lobby(lobby)) => {
                lobby.list(Ok(matches));
                lobby.recall(chat);
                lobby.join_company(online, next_event);
            }
            (Sight::Town(now), Screen::Town(town)) => town.refresh(*now),
            (Sight::Hall(sheet), Screen::Hall(hall)) => hall.show(sheet),
            (Sight::Queue(queued), Screen::Queue(seeking)) => return seeking.hear(queued),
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
            (_, Screen::Garage(garage)) => garage.press(key).into_iter().collect(),
            (_, Screen::Town(town)) => town.press(key).into_iter().collect(),
            (_, Screen::Muster(muster)) => muster.press(key).into_iter().collect(),
            (_, Screen::Hall(hall)) => hall.press(key).into_iter().collect(),
            (_, Screen::Queue(seeking)) => seeking.press(key).into_iter().collect(),
            (_, Screen::Table(table)) => table.press(key),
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
            Screen::Garage(garage) => garage.complain(complaint),
            Screen::Town(town) => town.complain(complaint),
            Screen::Muster(muster) => muster.complain(complaint),
            Screen::Hall(hall) => hall.complain(complaint),
            Screen::Queue(seeking) => seeking.complain(complaint),
            Screen::Table(table) => table.complain(complaint),
        }
    }

    fn arrive(&mut self, place: Place) -> anyhow::Result<()> {
        let (screen, connection, session) = match place {
            Place::Lobby(session) => {
                let lobby = Lobby::new(session.account.clone(), session.client.server());
                let client = session.client.clone();
                self.requests.spawn(async move { Ok(Done::Offered(client.games().await?.games)) });
                (Screen::Lobby(Box::new(lobby)), None, Some(session))
            }
            Place::Garage(session, gang) => {
                (Screen::Garage(Box::new(Garage::new(*gang))), None, Some(session))
            }
            Place::Town(session, town) => {
                (Screen::Town(Box::new(TownScreen::new(*town))), None, Some(session))
            }
            Place::Muster(session, muster) => (Screen::Muster(muster), None, Some(session)),
            Place::Hall(session, hall) => (Screen::Hall(hall), None, Some(session)),
            Place::Queue(session, seeking) => (Screen::Queue(seeking), None, Some(session)),
            Place::Recap(recording, session) => (
                Screen::Table(Box::new(Table::recap(*recording, session.account.id)?)),
                None,
                Some(session),
            ),
            Place::Match(visit) => {
                let table = Table::live(visit.info.clone(), visit.session.account.id);
                (Screen::Table(Box::new(table)), Some(visit.connect()), Some(visit.session))
            }
            Place::Replay(recording, session) => {
                let reader = session.as_ref().map(|session| session.account.id);
                (Screen::Table(Box::new(Table::replay(*recording, reader)?)), None, session)
            }
        };
        (self.screen, self.connection, self.session) = (screen, connection, session);
        self.poll(true);
        if let Screen::Muster(muster) = &mut self.screen {
            let action = muster.ask_for_quote();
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
            Action::Go(destination) if !self.travelling => {
                self.travelling = true;
                self.requests.spawn(async {
                    travel(signed_in.await?, destination).await.map(Done::Arrived)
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
                                .map(|_| Done::Arranged)?);
                        }
                        Arrangement::Cancel => client.cancel(id).await?,
                    };
                    Ok(Done::Arranged)
                });
            }
            Action::AtHome(game, deed) => {
                self.requests.spawn(async move {
                    Ok(Done::AtHome(signed_in.await?.client.act_at_home(game, &deed).await?))
                });
            }
            Action::Quote(id, join, asked) => {
                self.requests.spawn(async move {
                    Ok(Done::Quoted(signed_in.await?.client.stakes(id, &join).await?, asked))
                });
            }
            Action::Run(errand) => {
                self.requests.spawn(async { errands::run(signed_in.await?, errand).await });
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
    Done(anyhow::Result<Done>),
    Polled(anyhow::Result<Sight>),
}
