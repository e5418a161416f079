//! Lays the race screen out.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Text},
    widgets::{Block, Borders},
};
use turnpike::protocol::{
    Outcome, TICKS,
    road::{Ghost, Mode, Preview, Vehicle, VehicleId, VehicleStatus},
};

use super::{
    Company, Race,
    camera::Lens,
    cockpit::Commitment,
    dust,
    map::Map,
    panels::{self, STANDINGS_WIDTH},
};
use crate::{text::ordinal, tui::widgets};

const NEWS_TICKS: usize = 2 * TICKS;
const NEWS_LINES: usize = 3;
const SMALL_MAP_ROWS: u16 = 7;
/// From here on, the headline counts the turns down.
const LAST_TURNS: u32 = 20;

impl Race {
    /// The vehicle that the gauges are about.
    fn focus(&self) -> VehicleId {
        self.cockpit.selected().map_or(self.camera.subject, |(id, _)| id)
    }

    fn focused(&self) -> Option<&Vehicle> {
        self.timeline.view().vehicle(self.focus())
    }

    /// It belongs to the frozen moment, so it is hidden while a turn plays.
    fn ghosts(&self) -> Option<&Preview> {
        self.cockpit.ghost.as_ref().filter(|_| self.is_at_the_end())
    }

    fn ghost(&self) -> Option<&Ghost> {
        self.ghosts()?.ghosts.iter().find(|ghost| ghost.id == self.focus())
    }

    pub(in crate::tui) fn headline(&self) -> String {
        let (view, tick) = (self.timeline.view(), self.timeline.tick());
        let turn =
            if self.is_at_the_end() && !self.is_live { tick / TICKS } else { tick / TICKS + 1 };
        let mut parts = vec![self.scene.track.clone(), format!("turn {turn}")];
        if let Some(vehicle) = self.focused().filter(|_| self.scene.mode == Mode::Race) {
            let laps = self.scene.laps;
            parts.push(format!("lap {}/{laps}", vehicle.laps_done.saturating_add(1).min(laps)));
            parts.push(format!("{} of {}", ordinal(vehicle.place), view.vehicles.len()));
        }
        if view.turns_left <= LAST_TURNS && (self.is_live || !self.is_at_the_end()) {
            parts.push(format!("ends in {}", view.turns_left));
        }
        parts.join(" · ")
    }

    /// Gives the map's area, for chat to go over.
    pub(in crate::tui) fn draw(
        &self,
        frame: &mut Frame,
        area: Rect,
        company: &Company,
        result: Option<&Outcome>,
    ) -> Rect {
        let [above, dashboard] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(area);
        let [ground, side] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(STANDINGS_WIDTH)])
                .areas(above);
        self.map(self.camera.lens(&self.scene, &self.timeline, ground)).draw(frame, ground);
        self.draw_news(frame, ground, company);
        self.draw_side(frame, side, company);
        frame.render_widget(self.dashboard(), dashboard);
        if let Some(outcome) = result {
            let lines = panels::results(
                self.timeline.view(),
                company,
                outcome,
                usize::from(above.height).saturating_sub(2),
            );
            widgets::popup(frame, above, "Result", lines);
        }
        ground
    }

    fn map(&self, lens: Lens) -> Map<'_> {
        Map {
            scene: &self.scene,
            timeline: &self.timeline,
            seat: self.seat,
            ghost: self.ghosts(),
            lens,
        }
    }

    fn draw_news(&self, frame: &mut Frame, area: Rect, company: &Company) {
        let told = |event| panels::news(event, self.timeline.view(), company, self.focus());
        let mut lines: Vec<_> = self.timeline.recent_events(NEWS_TICKS).filter_map(told).collect();
        lines.dedup();
        let newest = lines.split_off(lines.len().saturating_sub(NEWS_LINES));
        for (line, row) in newest.into_iter().zip(area.rows()) {
            frame.render_widget(format!(" {line} ").reset().italic(), row);
        }
    }

    fn draw_side(&self, frame: &mut Frame, area: Rect, company: &Company) {
        let border =
            Block::new().borders(Borders::LEFT).border_style(ratatui::style::Style::new().dim());
        let map_rows = if area.height >= 2 * SMALL_MAP_ROWS { SMALL_MAP_ROWS } else { 0 };
        let [list, small_map] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(map_rows)])
                .areas(border.inner(area));
        frame.render_widget(border, area);
        let standings =
            panels::standings(self.timeline.view(), company, self.focus(), list.height.into());
        frame.render_widget(Text::from(standings), list);
        if map_rows > 0 {
            self.map(Lens::overview(&self.scene, &self.timeline, small_map))
                .draw_small(frame, small_map);
        }
    }

    fn dashboard(&self) -> Line<'static> {
        let (id, tick) = (self.focus(), self.timeline.tick());
        let (Some(vehicle), Some(pose)) = (self.focused(), self.timeline.pose(id, tick)) else {
            return Line::default();
        };
        let speed = match tick % TICKS {
            0 => vehicle.speed,
            _ => (self.timeline.velocity(id, tick).dot(pose.heading) * 1000.0) as i32,
        };
        let recorded = || self.timeline.view_ahead().vehicle(id)?.controls;
        let controls = self.cockpit.selected().map(|(_, controls)| controls).or_else(recorded);
        let mut spans = panels::dashboard(speed, self.ghost(), controls);
        spans.push(
            format!(" {:?}", dust::surface_under(&self.scene, pose.at)).to_lowercase().into(),
        );
        spans.into()
    }

    pub(in crate::tui) fn status(&self, company: &Company) -> Line<'static> {
        if !self.is_driving() {
            return self.playback_status(company);
        }
        let awaited = company.awaited();
        let told = match (self.cockpit.commitment(), self.ghost()) {
            _ if !self.is_at_the_end() => String::new(),
            (Commitment::Sending, _) => "Sending your orders…".into(),
            (Commitment::Stored, _) => {
                awaited.map_or("Ready.".into(), |names| format!("Ready. Waiting for {names}."))
            }
            (Commitment::Thinking, ghost) => match self.warning(ghost) {
                Some(warning) => return warning,
                None if self.is_parked(ghost) => {
                    "Press ↑ for gas, and the ghost shows where you will be. Enter goes.".into()
                }
                None => awaited.map_or("Your move.".into(), |names| {
                    format!("Your move. Also thinking: {names}.")
                }),
            },
        };
        told.into()
    }

    fn is_parked(&self, ghost: Option<&Ghost>) -> bool {
        let idle = self.cockpit.selected().is_some_and(|(_, controls)| controls.throttle == 0.0);
        idle && ghost.is_none_or(|ghost| ghost.speed == 0)
            && self.focused().is_some_and(|car| car.speed == 0)
    }

    fn warning(&self, ghost: Option<&Ghost>) -> Option<Line<'static>> {
        let (ahead, ghost) = (self.focused()?.too_fast_for, ghost?);
        let alarm = |text: String| Line::from(format!(" {text} ").red().reversed());
        Some(match (ghost.hits_wall, ghost.too_fast_for, ahead) {
            (true, Some(corner), _) => {
                alarm(format!("WALL, and too fast: {}", panels::limit(corner)))
            }
            (true, None, _) => alarm("WALL: these orders hit it".into()),
            (_, Some(corner), _) => {
                alarm(format!("TOO FAST, slow down: {}", panels::limit(corner)))
            }
            (_, _, Some(corner)) => {
                format!("Slowing in time: {}.", panels::limit(corner)).yellow().into()
            }
            _ => return None,
        })
    }

    fn playback_status(&self, company: &Company) -> Line<'static> {
        let timeline = &self.timeline;
        if self.is_live && !self.is_wound_back && !timeline.paused {
            let own =
                timeline.view().vehicles.iter().find(|vehicle| Some(vehicle.seat) == self.seat);
            let done = match own.map(|own| (own.status, own.place)) {
                Some((VehicleStatus::Finished, place)) => {
                    format!("You finished {}. ", ordinal(place))
                }
                Some((VehicleStatus::Retired, _)) => "You resigned. ".into(),
                _ => String::new(),
            };
            return (done
                + &company
                    .awaited()
                    .map_or(String::new(), |names| format!("Waiting for {names}.")))
                .into();
        }
        let (first, tick, last) = (timeline.first_tick(), timeline.tick(), timeline.last_tick());
        let seconds = |tick| tick as f32 / TICKS as f32;
        let state = match (timeline.paused, tick == last) {
            (true, _) => "paused ",
            (false, true) => "the end",
            (false, false) => "playing",
        };
        let bar = panels::progress(tick - first, last - first, 28);
        format!(
            "{state} {:>5}x  {bar}  {:.2} of {} s",
            timeline.speed(),
            seconds(tick),
            seconds(last)
        )
        .into()
    }
}
