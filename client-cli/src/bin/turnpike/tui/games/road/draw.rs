//! Lays the race screen out.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    text::{Line, Text},
    widgets::{Block, Borders},
};
use turnpike::protocol::{
    TICKS,
    words::{ordinal, spelled},
};
use turnpike_road_types::{Ghost, Mode, Preview, Surface, Vehicle, VehicleId, VehicleStatus};

use super::{
    GameScreen, MatchContext, RoadScreen,
    camera::Viewport,
    cockpit::Commitment,
    dust,
    map::{self, Map},
    panels::{self, STANDINGS_WIDTH},
    relief::Relief,
    slide,
    timeline::metres,
};
use crate::{text, tui::widgets};

const TICKER_TICKS: usize = TICKS;
const ROWS_PER_TICKER_LINE: usize = 5;
/// In a fight, the standings are cut down to this before anything else is.
const STANDINGS_ROWS_MIN: u16 = 2;
const GAUGES_FROM_COLUMNS: u16 = 76;
const NAMES_THE_GHOST_FROM_COLUMNS: u16 = 42;
/// The verdict, the table's heading, the winner and the player.
const RESULT_ROWS_MIN: usize = 5;
const SMALL_MAP_ROWS: u16 = 7;
/// From here on, the headline counts the turns down.
const LAST_TURNS: u32 = 20;

impl RoadScreen {
    /// The vehicle that the gauges are about.
    pub(super) fn focus(&self) -> VehicleId {
        self.cockpit.selected().unwrap_or(self.camera.subject)
    }

    pub(super) fn focused(&self) -> Option<&Vehicle> {
        self.timeline.view().vehicle(self.focus())
    }

    /// The ghosts predict from the start of the open turn, so they are hidden while a turn plays.
    pub(super) fn ghosts(&self) -> Option<&Preview> {
        self.cockpit.ghost.as_ref().filter(|_| self.is_at_the_end())
    }

    fn ghost(&self) -> Option<&Ghost> {
        self.ghosts()?.ghosts.iter().find(|ghost| ghost.id == self.focus())
    }

    /// Names the car that some figures are about, unless it is the one car that the player is driving.
    fn label_of(&self, id: VehicleId) -> String {
        if self.cockpit.ids().eq([id]) { String::new() } else { format!("#{} ", map::number(id)) }
    }

    pub(super) fn title(&self) -> String {
        let (view, tick) = (self.timeline.view(), self.timeline.tick());
        let turn =
            if self.is_at_the_end() && !self.is_live { tick / TICKS } else { tick / TICKS + 1 };
        let mut parts = vec![self.scene.track.clone(), format!("turn {turn}")];
        if let Some(vehicle) = self.focused().filter(|_| self.scene.mode.is_a_race()) {
            let laps = self.scene.laps;
            let whose = self.label_of(vehicle.id);
            parts.push(format!(
                "{whose}lap {}/{laps}",
                vehicle.laps_done.saturating_add(1).min(laps)
            ));
            if tick >= TICKS && (self.is_live || !self.is_at_the_end()) {
                parts.push(format!("{} of {}", ordinal(vehicle.place), view.vehicles.len()));
            }
        }
        if let Some(scout) = &view.scout {
            parts.push(format!("fight {}/{}", scout.fight, scout.fights_max));
            parts.push(format!(
                "{} {} to your {}",
                text::printable(&scout.band),
                scout.pirate_rating,
                scout.squad_rating
            ));
        }
        if self.is_armed() && turn < self.scene.guns_from_turn as usize {
            parts.push(format!("guns live in turn {}", self.scene.guns_from_turn));
        }
        if view.turns_left <= LAST_TURNS && (self.is_live || !self.is_at_the_end()) {
            parts.push(format!("ends in {}", view.turns_left));
        }
        parts.join(" · ")
    }

    /// Returns the map's area, which chat may be drawn over.
    pub(super) fn lay_out(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect {
        let [above, dashboard] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let [ground, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(STANDINGS_WIDTH)])
                .areas(above);
        self.map(self.camera.viewport(&self.scene, &self.timeline, ground)).draw(frame, ground);
        self.draw_ticker(frame, ground);
        self.draw_readings(frame, ground);
        self.draw_explanation(frame, ground);
        self.draw_side(frame, side, context);
        frame.render_widget(self.dashboard(dashboard.width), dashboard);
        self.draw_choice(frame, above, context);
        if let Some(outcome) = context.result {
            let at_home = context.at_home.len() + usize::from(!context.at_home.is_empty());
            let rows = usize::from(above.height).saturating_sub(2 + at_home).max(RESULT_ROWS_MIN);
            let mut lines = match self.scene.mode {
                Mode::Practice => vec![context.ending.to_owned().into()],
                mode => panels::results(self.timeline.view(), context, mode, outcome, rows),
            };
            let report = self
                .timeline
                .view()
                .scout
                .iter()
                .filter(|it| it.hauls.len() > 1)
                .map(|it| it.report.join(" "));
            lines.extend(report.map(|text| Line::from(text::printable(&text))));
            context.draw_result(frame, above, lines);
        }
        ground
    }

    fn relief(&self) -> Option<Relief<'_>> {
        self.height_map.as_ref().map(|map| Relief { scene: &self.scene, map })
    }

    fn map(&self, viewport: Viewport) -> Map<'_> {
        Map {
            scene: &self.scene,
            relief: self.relief(),
            timeline: &self.timeline,
            seat: self.seat,
            ghost: self.ghosts(),
            arcs: self.arcs(),
            targets: self.chosen_targets(),
            flashes: &self.flashes,
            viewport,
        }
    }

    fn draw_ticker(&self, frame: &mut Frame, area: Rect) {
        let all = Vec::from_iter(self.log(TICKER_TICKS));
        let counted = |same: &[Line<'static>]| {
            let mut line = same[0].clone();
            line.extend((same.len() > 1).then(|| format!(" ×{}", same.len()).into()));
            line
        };
        let mut lines = Vec::from_iter(all.chunk_by(PartialEq::eq).map(counted));
        let newest = lines
            .split_off(lines.len().saturating_sub(usize::from(area.height) / ROWS_PER_TICKER_LINE));
        for (line, row) in newest.into_iter().zip(area.rows()) {
            let row = Rect { width: row.width.min(line.width() as u16 + 2), ..row };
            widgets::overlay(frame, row, line.italic().centered());
        }
    }

    /// The slope, the slide and the ghost's error, along the bottom of the map.
    fn draw_readings(&self, frame: &mut Frame, area: Rect) {
        let (id, tick) = (self.camera.subject, self.timeline.tick());
        let Some(pose) = self.timeline.pose(id, tick) else { return };
        let velocity = match self.timeline.view().vehicle(id).filter(|_| tick % TICKS == 0) {
            Some(vehicle) => metres(vehicle.velocity),
            None => self.timeline.velocity(id, tick),
        };
        let (now, ghost) =
            (slide::angle(pose.heading, velocity), self.ghost().filter(|it| it.id == id));
        let is_loose = dust::surface_under(&self.scene, pose.at) != Surface::Asphalt;
        let mut spans = slide::gauge(now, ghost.map(|ghost| ghost.slide), is_loose);
        let error = ghost.map(|ghost| ghost.error as f32 / 1000.0).filter(|error| *error >= 0.05);
        let name = if area.width >= NAMES_THE_GHOST_FROM_COLUMNS { " ghost" } else { "" };
        spans.extend(error.map(|error| format!("{name} ±{error:.1} m ").into()));
        let on_hills = self.relief().map(|relief| relief.readings(pose));
        let lines = [Some(spans), on_hills].into_iter().flatten().filter(|spans| !spans.is_empty());
        for (line, row) in lines.map(Line::from).zip(area.rows().rev()) {
            let row = Rect { width: row.width.min(line.width() as u16), ..row };
            widgets::overlay(frame, row, line);
        }
    }

    fn draw_side(&self, frame: &mut Frame, area: Rect, context: &MatchContext) {
        let border = Block::new().borders(Borders::LEFT).border_style(Style::new().dim());
        let vitals = self.vitals(area.height.saturating_sub(STANDINGS_ROWS_MIN + 1).into());
        let vitals_rows = if vitals.is_empty() { 0 } else { vitals.len() as u16 + 1 };
        let listed = self.timeline.view().vehicles.len().min(SMALL_MAP_ROWS.into()) as u16;
        let has_room = area.height >= vitals_rows + listed + SMALL_MAP_ROWS;
        let map_rows = if has_room { SMALL_MAP_ROWS } else { 0 };
        let rows =
            [Constraint::Length(vitals_rows), Constraint::Fill(1), Constraint::Length(map_rows)];
        let [top, list, small_map] = Layout::vertical(rows).areas(border.inner(area));
        frame.render_widget(border, area);
        frame.render_widget(Text::from(vitals), top);
        // Show no places on the starting grid or outside a race.
        let placed = self.scene.mode.is_a_race() && self.timeline.tick() >= TICKS;
        let view = self.timeline.view();
        let standings = panels::standings(view, context, self.focus(), placed, list.height.into());
        frame.render_widget(Text::from(standings), list);
        if map_rows > 0 {
            self.map(Viewport::overview(&self.scene, &self.timeline, small_map))
                .draw_small(frame, small_map);
        }
    }

    fn dashboard(&self, width: u16) -> Line<'static> {
        let (view, tick) = (self.timeline.view(), self.timeline.tick());
        // If the camera is on a team-mate's car, show that car's controls.
        let mate = view.vehicle(self.camera.subject).filter(|car| car.controls.is_some());
        let id = mate.map_or(self.focus(), |car| car.id);
        let (Some(vehicle), Some(pose)) = (view.vehicle(id), self.timeline.pose(id, tick)) else {
            return Line::default();
        };
        let speed = match tick % TICKS {
            0 => vehicle.speed,
            _ => (self.timeline.velocity(id, tick).dot(pose.heading) * 1000.0) as i32,
        };
        let recorded = || self.timeline.view_ahead().vehicle(id)?.controls;
        let controls = self.cockpit.controls(id).or_else(recorded);
        let ghost = self.ghost().filter(|ghost| ghost.id == id);
        let mut spans = panels::dashboard(speed, ghost, controls, width >= GAUGES_FROM_COLUMNS);
        spans.insert(0, self.label_of(id).trim_end().to_owned().into());
        spans.push(format!(" {}", spelled(&dust::surface_under(&self.scene, pose.at))).into());
        spans.into()
    }

    pub(super) fn status_line(&self, context: &MatchContext) -> Line<'static> {
        if !self.is_playing() {
            return self.playback_status(context);
        }
        let named = |plain: &str, lead: &str| match context.awaited() {
            Some(names) => Line::from(format!("{plain} {lead} {names}.")),
            None => Line::from(plain.to_owned()),
        };
        match self.cockpit.commitment() {
            _ if !self.is_at_the_end() => Line::default(),
            Commitment::Sending => "Sending your orders…".into(),
            Commitment::Stored => named("Ready.", "Waiting for"),
            _ if self.choosing().is_some() => named("Go home, or push on?", "Also thinking:"),
            Commitment::Rethinking => self
                .warning()
                .unwrap_or("You changed your orders. Press Enter again.".bold().into()),
            Commitment::Thinking => {
                (self.warning().or_else(|| self.hint()).or_else(|| self.aiming_hint()))
                    .or_else(|| self.tip())
                    .unwrap_or_else(|| named("Your move.", "Also thinking:"))
            }
        }
    }

    /// A hint for a car that is standing still with no throttle.
    fn hint(&self) -> Option<Line<'static>> {
        let standing = self.cockpit.idle().filter_map(|id| self.timeline.view().vehicle(id));
        let parked: Vec<_> = standing
            .filter(|car| car.speed == 0 && car.righting_ms.is_none())
            .map(|car| car.id)
            .collect();
        let numbers: Vec<_> = parked.iter().map(|&id| format!("#{}", map::number(id))).collect();
        Some(match parked.contains(&self.focus()) {
            _ if parked.is_empty() => return None,
            true if self.aiming_hint().is_some() => {
                "Press ↑ for gas, and e to aim: guns need a target.".into()
            }
            true => "Press ↑ for gas: the ghost shows where you will be.".into(),
            false => {
                format!("No gas yet for {}. Press n for your next car.", numbers.join(", ")).into()
            }
        })
    }

    fn warning(&self) -> Option<Line<'static>> {
        let advice = self.ghost()?.advice.as_ref()?;
        let warning = format!(" {}: {} ", advice.warning.as_ref()?, advice.text);
        Some(text::printable(&warning).red().reversed().into())
    }

    fn tip(&self) -> Option<Line<'static>> {
        Some(match &self.ghost()?.advice {
            Some(advice) => format!("Your move. {}", text::printable(&advice.text)).into(),
            None => {
                let corner = panels::limit(self.focused()?.too_fast_for?);
                format!("Slowing in time: {corner}.").yellow().into()
            }
        })
    }

    fn playback_status(&self, context: &MatchContext) -> Line<'static> {
        let timeline = &self.timeline;
        if self.is_live && !self.is_rewound && !timeline.paused {
            let own = timeline.view().vehicles.iter().filter(|car| Some(car.seat) == self.seat);
            let done = match own.min_by_key(|car| car.place).map(|car| (car.status, car.place)) {
                Some((VehicleStatus::Finished, place)) => {
                    format!("You finished {}. ", ordinal(place))
                }
                Some((VehicleStatus::Escaped | VehicleStatus::Home, _)) => {
                    "You are safe, and can watch the rest. ".into()
                }
                Some((VehicleStatus::Retired, _)) => "You resigned. ".into(),
                Some((VehicleStatus::Driving, _)) | None => String::new(),
                Some(_) => "You are out, and can watch the rest. ".into(),
            };
            let is_behind = self.seat.is_some() && timeline.seconds_behind() > 2.0;
            let rest = if is_behind { "Enter skips ahead.".into() } else { context.waiting_text() };
            return (done + &rest).into();
        }
        let (first, tick, last) = (timeline.first_tick(), timeline.tick(), timeline.last_tick());
        let seconds = |tick| tick as f32 / TICKS as f32;
        let state = match (timeline.paused, tick == last) {
            (true, _) => "paused ",
            (false, true) => "the end",
            (false, false) => "playing",
        };
        let bar = panels::progress(tick - first, last - first, 20);
        let (speed, now, end) = (timeline.speed(), seconds(tick), seconds(last));
        format!("{state} {speed:>5}x  {bar}  {now:.2} of {end} s").into()
    }
}
