//! The event loop: one event, then update, then draw.

use std::{pin::pin, time::Duration};

use anyhow::Context;
use crossterm::event::{
    Event as Input, EventStream, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton,
    MouseEventKind,
};
use futures_util::{StreamExt, future::OptionFuture};
use ratatui::layout::{Position, Rect, Size};
use tokio::{task::JoinSet, time::Instant};
use turnpike::{
    Connection, Update,
    protocol::{
        Json, Match, MatchStatus,
        dungeon::Town,
        http::{GameInfo, Join, MatchQuery, Stakes},
    },
};

use super::{
    Action, Arrangement, Destination, Place,
    garage::Garage,
    lobby::Lobby,
    muster::Muster,
    table::Table,
    terminal::{Terminal, stop_signal},
    town::TownScreen,
    widgets,
};
use crate::session::{Intent, Session, Visit, locate};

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
    Table(Box<Table>),
}

/// The end of a request that ran in the background.
enum Done {
    Arrived(Place),
    Listed(anyhow::Result<Vec<Match>>),
    Offered(Vec<GameInfo>),
    Arranged,
    AtHome(Json),
    Looked(Result<Box<Town>, turnpike::Error>),
    Quoted(Stakes, u64),
}

struct App {
    screen: Screen,
    server: String,
    session: Option<Session>,
    connection: Option<Connection>,
    requests: JoinSet<anyhow::Result<Done>>,
    /// A move to another screen is under way, so an impatient key cannot make a second match.
    travelling: bool,
    poll_due: Option<Instant>,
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
        poll_due: None,
        window: Size::MAX,
    };
    app.arrive(place)?;
    app.show().await?;
    if let Screen::Table(table) = &app.screen
        && let Some(advice) = table.parting_advice()
    {
        println!("{}", crate::text::printable(&advice));
    }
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
            let poll_at = self.poll_due.map(tokio::time::sleep_until);
            let event = tokio::select! {
                biased;
                () = &mut stop => return Ok(()),
                () = tokio::time::sleep_until(draw_at) => Event::Draw,
                input = inputs.next() => Event::Input(input.context("The terminal has closed")??),
                Some(done) = self.requests.join_next() => Event::Done(done?),
                Some(update) = OptionFuture::from(self.connection.as_mut().map(Connection::next)) => Event::Socket(update),
                Some(()) = OptionFuture::from(poll_at) => Event::PollDue,
            };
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
                return table.receive(received.message, received.id.and_then(|id| id.as_u64()));
            }
            (Event::Socket(Ok(Update::Lost(cause))), Screen::Table(table)) => {
                table.lose_link(cause)
            }
            (Event::Socket(Err(error)), Screen::Table(table)) => {
                self.connection = None;
                table.end_link(error.to_string());
            }
            (Event::Done(Ok(Done::Listed(matches))), Screen::Lobby(lobby)) => {
                self.poll_due = Some(Instant::now() + POLL_EVERY);
                lobby.list(matches.map_err(|error| format!("{error:#}")));
            }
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
            (Event::Done(Ok(Done::Looked(looked))), Screen::Town(town)) => {
                self.poll_due = Some(Instant::now() + POLL_EVERY);
                match looked {
                    Ok(now) => town.refresh(*now),
                    Err(error) => town.complain(error.to_string()),
                }
            }
            (Event::Done(Ok(Done::Quoted(stakes, asked))), Screen::Muster(muster)) => {
                muster.quoted(stakes, asked)
            }
            (Event::Done(Err(error)), _) => self.settle(Err(error)),
            (Event::PollDue, screen) => {
                self.poll_due = None;
                // Wounds heal and crops ripen while the town is on show.
                let in_town = matches!(screen, Screen::Town(_));
                if let Some(session) = self.session.clone() {
                    self.requests.spawn(async move {
                        Ok(match in_town {
                            true => Done::Looked(session.client.home("dungeon").await),
                            false => Done::Listed(list(&session).await),
                        })
                    });
                }
            }
            _ => {}
        }
        Vec::new()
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
            (_, Screen::Table(table)) => table.press(key),
        }
    }

    fn settle(&mut self, result: anyhow::Result<()>) {
        self.travelling = false;
        let Err(complaint) = result.map_err(|error| format!("{error:#}")) else { return };
        match &mut self.screen {
            Screen::Lobby(lobby) => lobby.complain(complaint),
            Screen::Garage(garage) => garage.complain(complaint),
            Screen::Town(town) => town.complain(complaint),
            Screen::Muster(muster) => muster.complain(complaint),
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
            Place::Match(visit) => {
                let table = Table::live(visit.info.clone(), visit.session.account.id);
                (Screen::Table(Box::new(table)), Some(visit.connect()), Some(visit.session))
            }
            Place::Replay(recording, session) => {
                let reader = session.as_ref().map(|session| session.account.id);
                (Screen::Table(Box::new(Table::replay(*recording, reader)?)), None, session)
            }
        };
        self.poll_due = matches!(screen, Screen::Lobby(_) | Screen::Town(_)).then(Instant::now);
        (self.screen, self.connection, self.session) = (screen, connection, session);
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
            Action::Go(_) | Action::Quit => {}
        }
    }
}

enum Event {
    Draw,
    Input(Input),
    Socket(Result<Update, turnpike::Error>),
    Done(anyhow::Result<Done>),
    PollDue,
}

async fn travel(session: Session, destination: Destination) -> anyhow::Result<Place> {
    let visit = match destination {
        Destination::Lobby => return Ok(Place::Lobby(session)),
        Destination::Home(game) => return Place::home(session, game).await,
        Destination::CallOff(id) => {
            // Others may have joined and started it meanwhile, which is no reason to stay.
            session.client.cancel(id).await.ok();
            return Ok(Place::Lobby(session));
        }
        Destination::Seat(id, join) => {
            session.client.join(id, &join).await?;
            Visit {
                info: session.client.find(&id.to_string()).await?,
                session,
                intent: Intent::Join,
            }
        }
        Destination::Replay(id) => return Place::replay(session, id).await,
        Destination::Create(request) => session.create(&request).await?,
        Destination::Rematch(id) => session.rematch(id).await?,
        Destination::Watch(id) => session.visit(&id.to_string(), Intent::Watch).await?,
        Destination::Join(target) => {
            let (server, code) = locate(&target, session.client.server());
            Session::open(server, None).await?.visit(code, Intent::Join).await?
        }
    };
    Place::of(visit).await
}

/// The player's unfinished matches, then open ones, then the rest, the newest first within each.
async fn list(session: &Session) -> anyhow::Result<Vec<Match>> {
    let mut matches: Vec<Match> = Vec::new();
    let query = MatchQuery::builder;
    for query in
        [query().mine(true).build(), query().status(MatchStatus::Open).build(), query().build()]
    {
        matches.extend(session.client.matches(&query).await?.matches);
    }
    matches.retain(|info| info.status != MatchStatus::Over || info.turn > 0);
    matches.sort_by_key(|info| std::cmp::Reverse(info.id));
    matches.dedup_by_key(|info| info.id);
    matches.sort_by_key(|info| {
        let (over, own) =
            (info.status == MatchStatus::Over, info.seat_of(session.account.id).is_some());
        (over, !own, info.status != MatchStatus::Open)
    });
    Ok(matches)
}
