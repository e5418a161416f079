//! Before taking a seat: which cars and crew go, and what that puts at stake.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin},
    style::Stylize,
    text::{Line, Text},
    widgets::{List, Paragraph, Wrap},
};
use turnpike::protocol::{
    CharacterId, Json, Match, MatchId,
    http::{Join, Stakes},
    words::spelled,
};
use turnpike_road_types::{
    Entered, Entry, Gang, Options, OwnCar, Party, Person, StockCar, VehicleEntry,
};

use crate::text::{self, fit};
use crate::tui::{Action, Destination, games::GamePage, keys, widgets};

pub(crate) struct PartyPicker {
    info: Match,
    options: Options,
    /// The player has just created the match, so backing out cancels it.
    is_own: bool,
    gang: Gang,
    entry: Entry,
    /// The server's party for the entry, and what it risks. Joining waits until this is current.
    stakes: Option<(Party, Vec<String>)>,
    warning: Option<String>,
    last_request_id: u64,
    are_stakes_stale: bool,
    selected: usize,
    error: Option<String>,
}

/// A vehicle's index, and a seat in it (`None` for the car itself).
type Slot = (usize, Option<usize>);

impl PartyPicker {
    /// `None` when there is nothing to choose and nothing to lose.
    pub(crate) fn new(info: Match, gang: Gang, mut entry: Entry, is_own: bool) -> Option<Self> {
        use turnpike_road_types::Mode::{Arena, Deathrace, Scout};
        let options: Options = info.options.read().ok()?;
        if entry.vehicles.is_empty() && !matches!(options.mode, Some(Arena | Deathrace | Scout)) {
            return None;
        }
        entry.vehicles.resize_with(options.vehicles.unwrap_or(1) as usize, VehicleEntry::default);
        Some(Self {
            info,
            options,
            is_own,
            gang,
            entry,
            stakes: None,
            warning: None,
            last_request_id: 0,
            are_stakes_stale: true,
            selected: 0,
            error: None,
        })
    }

    fn join(&self) -> Join {
        Join::builder().entry(Json::of(&self.entry)).build()
    }

    pub(super) fn request_stakes(&mut self) -> Action {
        (self.last_request_id, self.are_stakes_stale) = (self.last_request_id + 1, true);
        Action::FetchStakes(self.info.id, self.join(), self.last_request_id)
    }

    fn vehicles(&self) -> &[Entered] {
        self.stakes.as_ref().map_or(&[], |(party, _)| &party.vehicles)
    }

    fn is_armed(&self) -> bool {
        self.options.mode.unwrap_or_default().is_armed()
    }

    fn seats(&self, vehicle: &Entered) -> usize {
        let own =
            self.gang.cars.iter().find(|car| Some(car.id) == vehicle.car).map(|car| car.seats);
        let seats = own.or(self.stock(&vehicle.rig.chassis).map(|stock| stock.seats));
        seats.filter(|_| self.is_armed()).map_or(1, usize::from)
    }

    fn stock(&self, chassis: &str) -> Option<&StockCar> {
        self.gang.stock.iter().find(|stock| stock.name == chassis)
    }

    /// Why one of the gang's cars is not offered, unless it is in another match.
    fn obstacle(&self, car: &OwnCar) -> Option<&'static str> {
        let is_elsewhere = self.options.is_a_scout()
            && !self.options.is_an_ambush()
            && self.options.track_name() != self.gang.town;
        Some(match car {
            _ if !car.rig.can_move() => "cannot go until it is repaired",
            _ if is_elsewhere => "is in another town",
            _ if !car.is_standard && !self.options.allows_builds() => {
                "is not standard, and so cannot enter this match"
            }
            _ => return None,
        })
    }

    fn is_free(&self, in_match: Option<MatchId>) -> bool {
        in_match.is_none_or(|id| id == self.info.id)
    }

    fn slots(&self) -> Vec<Slot> {
        let of = |(index, vehicle)| {
            let seats = (0..self.seats(vehicle)).map(Some);
            [None].into_iter().chain(seats).map(move |seat| (index, seat))
        };
        self.vehicles().iter().enumerate().flat_map(of).collect()
    }

    fn change_car(&mut self, index: usize, key: KeyCode) {
        let present = &self.entry.vehicles[index];
        let is_spare = |car: &&OwnCar| {
            present.car == Some(car.id)
                || self.entry.vehicles.iter().all(|other| other.car != Some(car.id))
        };
        let spare = self
            .gang
            .cars
            .iter()
            .filter(|car| self.is_free(car.in_match) && self.obstacle(car).is_none())
            .filter(is_spare);
        let own = spare.map(|car| VehicleEntry { car: Some(car.id), ..Default::default() });
        let names = self.gang.stock.iter().map(|stock| stock.name.clone());
        let stock = names.map(|name| VehicleEntry { stock: Some(name), ..Default::default() });
        let choices: Vec<_> = stock.chain(own).filter(|_| self.options.chassis.is_none()).collect();
        let at = choices.iter().position(|it| it.car == present.car && it.stock == present.stock);
        if let Some(next) = choices.get(widgets::step(at.unwrap_or(0), key, choices.len())) {
            self.entry.vehicles[index] = next.clone();
        }
    }

    fn change_crew(&mut self, index: usize, seat: usize, key: KeyCode) {
        // A rookie generated for this match is not in the gang yet, so the entry cannot name them.
        let is_member =
            |id: &CharacterId| self.gang.members.iter().any(|member| member.person.id == Some(*id));
        let aboard = self.vehicles()[index].crew.iter().filter_map(|person| person.id);
        let suggested = aboard.filter(is_member).collect();
        let mut crew: Vec<_> = self.entry.vehicles[index].crew.clone().unwrap_or(suggested);
        let present = (seat < crew.len()).then(|| crew.remove(seat));
        let elsewhere = self.entry.vehicles.iter().enumerate().filter(|(other, _)| *other != index);
        let taken: Vec<_> =
            elsewhere.flat_map(|(_, other)| other.crew.iter().flatten()).chain(&crew).collect();
        let at_home = self.gang.members.iter().filter(|member| self.is_free(member.in_match));
        let able = at_home.map(|member| &member.person).filter(|person| person.is_able());
        let free = able.filter_map(|person| person.id).filter(|id| !taken.contains(&id));
        let choices: Vec<_> = free.map(Some).chain([None]).collect();
        let at = choices.iter().position(|id| *id == present).unwrap_or(0);
        if let Some(next) = choices[widgets::step(at, key, choices.len())] {
            crew.insert(seat.min(crew.len()), next);
        }
        self.entry.vehicles[index].crew = Some(crew);
    }

    fn row(&self, (index, seat): Slot) -> Line<'static> {
        let Entered { car, rig, crew, .. } = &self.vehicles()[index];
        let Some(seat) = seat else {
            let own = car.map(|car| format!("your {} {}", rig.chassis, car.0));
            let name = fit(&own.unwrap_or(format!("stock {}", rig.chassis)), 14);
            let guns = rig.guns.iter().filter(|gun| !gun.broken && self.is_armed());
            let guns: Vec<_> = guns.map(|gun| spelled(&gun.weapon)).collect();
            return format!("Car {}     ‹ {name} ›  {}", index + 1, guns.join(", ")).into();
        };
        let role = if seat == 0 { "driver" } else { "gunner" };
        let Some(Person { name, health, driving, gunnery, .. }) = crew.get(seat) else {
            return format!("  {role}  ‹ {} ›", fit("a hired hand", 14)).into();
        };
        let name = fit(name, 14);
        format!("  {role}  ‹ {name} ›  health {health}, driving {driving}, gunnery {gunnery}")
            .into()
    }
}

impl GamePage for PartyPicker {
    fn match_id(&self) -> Option<MatchId> {
        Some(self.info.id)
    }

    fn show_error(&mut self, error: String) {
        self.error = Some(error);
    }

    fn press(&mut self, key: KeyEvent) -> Option<Action> {
        self.error = None;
        let slot = self.slots().get(self.selected).copied();
        match key.code {
            KeyCode::Char('q') => return Some(Action::Quit),
            KeyCode::Esc if self.is_own => {
                return Some(Action::Go(Destination::CancelMatch(self.info.id)));
            }
            KeyCode::Esc => return Some(Action::Go(Destination::Lobby)),
            KeyCode::Enter if !self.are_stakes_stale => {
                return Some(Action::Go(Destination::Seat(self.info.id, self.join())));
            }
            KeyCode::Up | KeyCode::Down => {
                self.selected = widgets::step(self.selected, key.code, self.slots().len())
            }
            KeyCode::Left | KeyCode::Right => {
                match slot? {
                    (vehicle, None) => self.change_car(vehicle, key.code),
                    (vehicle, Some(seat)) => self.change_crew(vehicle, seat, key.code),
                }
                return Some(self.request_stakes());
            }
            KeyCode::Char('a') => {
                self.entry.vehicles.iter_mut().for_each(|vehicle| vehicle.crew = None);
                return Some(self.request_stakes());
            }
            _ => {}
        }
        None
    }

    fn draw(&self, frame: &mut Frame) {
        let stakes =
            self.stakes.iter().flat_map(|(_, stakes)| stakes).map(|line| Line::from(line.as_str()));
        let error = self
            .error
            .iter()
            .chain(&self.warning)
            .map(|line| Line::from(line.as_str()).red().bold());
        let description =
            Text::from_iter([Line::from("At stake").bold()].into_iter().chain(stakes).chain(error));
        let description = Paragraph::new(description).wrap(Wrap { trim: true });
        let (one, margin) = (Constraint::Length(1), Margin::new(2, 0));
        let text_rows =
            Constraint::Length(description.line_count(frame.area().inner(margin).width) as u16 + 1);
        let heights = [one, one, Constraint::Fill(1), Constraint::Length(2), text_rows, one];
        let [title, _, list, about, stakes, bar] = Layout::vertical(heights).areas(frame.area());
        let heading = format!("{} · {}", self.info.code, text::summary(&self.info));
        widgets::title_bar(frame, title, &heading, "WHO GOES?");
        let slots = self.slots();
        let rows = widgets::with_cursor(List::new(slots.iter().map(|&slot| self.row(slot))), "› ");
        widgets::scrolled(frame, list, rows, Some(self.selected));
        let selected = slots
            .get(self.selected)
            .and_then(|&(index, _)| self.stock(&self.vehicles()[index].rig.chassis));
        let barred = self
            .gang
            .cars
            .iter()
            .find_map(|car| Some(format!("Your {} {}.", car.rig.chassis, self.obstacle(car)?)));
        let lines = selected
            .map(|stock| format!("{}: {}.", stock.name, stock.about))
            .into_iter()
            .chain(barred);
        frame.render_widget(Text::from_iter(lines).dim(), about.inner(margin));
        frame.render_widget(description, stakes.inner(margin));
        let back = if self.is_own { "cancel" } else { "lobby" };
        let keys = [
            ("Enter", "go"),
            ("↑↓", "choose"),
            ("←→", "change"),
            ("a", "reset the crew"),
            ("Esc", back),
        ];
        keys::draw_bar(frame, bar, &keys);
    }

    fn stakes_received(&mut self, stakes: Stakes, request_id: u64) {
        if request_id == self.last_request_id
            && let Some(party) = stakes.party.and_then(|party| party.read().ok())
        {
            (self.stakes, self.are_stakes_stale) = (Some((party, stakes.stakes)), false);
            self.warning = stakes.warning;
            self.selected = self.selected.min(self.slots().len().saturating_sub(1));
        }
    }

    fn start(&mut self) -> Option<Action> {
        Some(self.request_stakes())
    }
}
