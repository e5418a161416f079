//! The screen of `road`, for driving, spectating and replays. It simulates nothing.

mod camera;
pub(super) mod client;
mod cockpit;
mod draw;
mod dust;
mod effects;
mod fight;
mod home;
mod map;
mod panels;
mod party_picker;
mod pen;
mod relief;
mod scout;
mod slide;
#[cfg(test)]
mod tests;
mod timeline;
mod vitals;

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{Frame, layout::Rect, text::Line};
use turnpike::protocol::{
    Json, Malformed, Seat, TICKS,
    socket::{Draft, Preview, Prompt, Resolved},
};
use turnpike_road_types::{Phase, Scene, VehicleId, View, height_map::HeightMap};

use self::{camera::Camera, cockpit::Cockpit, effects::Flash, timeline::Timeline};
use crate::recording::Recording;
use crate::tui::{
    Action,
    games::{GameScreen, MatchContext},
    keys::Key,
};

/// How far back a live match can be rewound.
const LIVE_TURNS_KEPT: usize = 600;

pub(super) struct RoadScreen {
    scene: Scene,
    /// Absent on a level track.
    height_map: Option<HeightMap>,
    seat: Option<Seat>,
    timeline: Timeline,
    camera: Camera,
    cockpit: Cockpit,
    flashes: Vec<Flash>,
    /// More turns may come.
    is_live: bool,
    /// The viewer is controlling playback, so it does not speed up to catch the live match.
    is_rewound: bool,
    /// The camera is to move to the selected car, once the last one's end has been shown.
    is_camera_behind: bool,
    /// How long a scout's choice has been on the screen.
    choosing_for: Duration,
}

impl RoadScreen {
    pub(super) fn live(scene: Scene, seat: Option<Seat>, turns_played: u32, view: View) -> Self {
        let own = view.vehicles.iter().find(|vehicle| Some(vehicle.seat) == seat).map(|own| own.id);
        Self {
            camera: Camera::new(own.unwrap_or(VehicleId(0)), own.is_some(), own.is_none()),
            timeline: Timeline::new(turns_played as usize, view),
            cockpit: Cockpit::default(),
            flashes: Vec::new(),
            height_map: scene
                .terrain
                .as_ref()
                .map(|terrain| HeightMap::new(terrain, &scene.line, &scene.widths)),
            scene,
            seat,
            is_live: true,
            is_rewound: false,
            is_camera_behind: false,
            choosing_for: Duration::ZERO,
        }
    }

    /// The camera follows `followed`, with north up.
    pub(super) fn replay(recording: &Recording, followed: Option<Seat>) -> Result<Self, Malformed> {
        let mut race =
            Self::live(recording.header.scene.read()?, followed, 0, recording.header.view.read()?);
        (race.is_live, race.camera) =
            (false, Camera::new(race.camera.subject, false, followed.is_none()));
        for turn in &recording.turns {
            race.timeline.add_turn(turn.frames.as_ref(), &turn.events, &turn.log)?;
            race.timeline.add_view(turn.view.read()?);
        }
        race.timeline.seek(recording.seen * TICKS);
        Ok(race)
    }

    fn control_playback(&mut self, key: KeyCode) {
        let timeline = &mut self.timeline;
        let (tick, first, last) = (timeline.tick(), timeline.first_tick(), timeline.last_tick());
        match key {
            KeyCode::Char(' ') if tick == last && !self.is_live => {
                timeline.seek(first);
                timeline.paused = false;
            }
            KeyCode::Char(' ') => timeline.paused = !timeline.paused,
            KeyCode::Char(step @ (',' | '.')) => {
                timeline.paused = true;
                timeline.seek(tick.saturating_add_signed(if step == ',' { -1 } else { 1 }));
            }
            // During playback, skip a turn that has only just begun, or ← could never get past it.
            KeyCode::Left => {
                let slack = if timeline.paused { 1 } else { TICKS / 2 };
                timeline.seek(tick.saturating_sub(slack) / TICKS * TICKS);
            }
            KeyCode::Right => timeline.seek((tick / TICKS + 1) * TICKS),
            KeyCode::Char(digit @ '0'..='9') => {
                timeline.seek(first + (last - first) * (digit as usize - '0' as usize) / 10)
            }
            KeyCode::Home => timeline.seek(first),
            KeyCode::End | KeyCode::Enter => {
                timeline.seek(last);
                timeline.paused = false;
            }
            KeyCode::Up => timeline.change_speed(1),
            KeyCode::Down => timeline.change_speed(-1),
            _ => return,
        }
        self.is_rewound = true;
    }
}

impl GameScreen for RoadScreen {
    fn prompt(&mut self, prompt: &Prompt) -> Result<Vec<Action>, Malformed> {
        self.timeline.add_view(prompt.view.read()?);
        let Some(seat) = self.seat else { return Ok(Vec::new()) };
        let before = self.cockpit.selected();
        let actions = self.cockpit.prompt(prompt, self.timeline.latest_view(), seat)?;
        self.is_camera_behind |= self.cockpit.selected() != before;
        self.pass_time(Duration::ZERO);
        Ok(actions)
    }

    fn resolved(&mut self, resolved: &Resolved) -> Result<(), Malformed> {
        self.cockpit.turn_closed();
        self.timeline.add_turn(resolved.frames.as_ref(), &resolved.events, &resolved.log)?;
        self.timeline.keep_last(LIVE_TURNS_KEPT);
        Ok(())
    }

    fn draft(&mut self, draft: &Draft) -> Result<Vec<Action>, Malformed> {
        self.cockpit.draft(draft, self.timeline.latest_view()).map(|()| Vec::new())
    }

    fn accepted(&mut self, id: Option<u64>) {
        self.cockpit.accepted(id);
    }

    fn preview(&mut self, preview: &Preview) -> Result<(), Malformed> {
        self.cockpit.preview(preview)
    }

    fn over(&mut self, view: Option<&Json>) -> Result<(), Malformed> {
        (self.is_live, self.cockpit) = (false, Cockpit::default());
        view.map(|view| view.read().map(|view| self.timeline.add_view(view))).transpose().map(drop)
    }

    fn resign_warning(&self) -> Option<&'static str> {
        let is_fighting = self
            .timeline
            .latest_view()
            .scout
            .as_ref()
            .is_some_and(|it| it.phase == Phase::Fighting);
        (is_fighting && self.is_playing()).then_some(
            "Your crew drops its cargo and haul, and runs. If it is caught, the car is lost.",
        )
    }

    fn offers_a_rematch(&self) -> bool {
        self.timeline.latest_view().scout.as_ref().is_none_or(|scout| scout.fights_max > 1)
    }

    fn is_playing(&self) -> bool {
        self.cockpit.selected().is_some()
    }

    fn turns_shown(&self) -> u32 {
        (self.timeline.tick() / TICKS) as u32
    }

    fn followed_subjects(&self) -> Vec<u16> {
        let all = self.timeline.view().vehicles.iter();
        let own = all.filter(|vehicle| Some(vehicle.seat) == self.seat);
        own.map(|vehicle| vehicle.id.0).chain([self.focus().0]).collect()
    }

    fn is_at_the_end(&self) -> bool {
        self.timeline.is_at_the_end()
    }

    fn is_moving(&self) -> bool {
        !self.timeline.paused && !self.is_at_the_end() || !self.flashes.is_empty()
    }

    /// A turn plays in one real second, or faster if a live match has got ahead of playback. A player
    /// who is out, or has finished, is not hurried past their own end.
    fn pass_time(&mut self, elapsed: Duration) {
        let tolerated = if self.is_playing() { 1.0 } else { 3.0 };
        let backlog = (self.timeline.seconds_behind() - tolerated).max(0.0);
        let is_needed = self.is_playing() || self.seat.is_none();
        let hurry =
            if self.is_live && !self.is_rewound && is_needed { 1.0 + 2.0 * backlog } else { 1.0 };
        self.choosing_for = self.choosing().map_or(Duration::ZERO, |_| self.choosing_for + elapsed);
        let before = self.timeline.tick();
        self.timeline.play(elapsed.mul_f64(hurry));
        self.flashes.retain_mut(|flash| flash.age(elapsed));
        let passed = self.timeline.recent_events(self.timeline.tick() - before);
        self.flashes.extend(passed.filter_map(|(_, event)| Flash::of(event)));
        self.is_rewound &= !self.is_at_the_end();
        // Each fight of a scout has its own pirates.
        if self.timeline.view().vehicle(self.camera.subject).is_none() {
            self.camera.subject = VehicleId(0);
        }
        if self.is_at_the_end() && std::mem::take(&mut self.is_camera_behind) {
            self.cockpit.selected().inspect(|id| self.camera.follow(*id));
        }
    }

    fn press(&mut self, key: KeyEvent) -> Vec<Action> {
        if self.is_playing() && self.is_at_the_end() && self.choosing().is_some() {
            return self.choose(key.code);
        }
        if self.camera.press(key.code, self.timeline.view().vehicles.len()) {
            return Vec::new();
        }
        if !self.is_playing() {
            self.control_playback(key.code);
            return Vec::new();
        }
        match key.code {
            // Skip to the present first, so that nobody commits from a position they have not seen.
            KeyCode::Enter if !self.is_at_the_end() => self.timeline.seek(usize::MAX),
            KeyCode::Enter => return self.cockpit.commit(),
            KeyCode::Tab | KeyCode::BackTab | KeyCode::Char('n') => {
                let before = self.camera.subject;
                match key.code {
                    _ if self.cockpit.selected() != Some(before) => {}
                    KeyCode::Char('n') => self.cockpit.select_next_vehicle(),
                    code => self.cockpit.select_next(code == KeyCode::BackTab),
                }
                // Cycling through one car's guns leaves the camera as it is.
                let moves = |id: &VehicleId| {
                    *id != before || self.cockpit.gun().is_none() && !self.is_armed()
                };
                self.cockpit.selected().filter(moves).inspect(|id| self.camera.follow(*id));
            }
            _ => {
                let foes = self.cockpit.ids().map(|id| (id, self.foes_of(id))).collect();
                let actions = self.cockpit.press(key, &foes);
                // Return the camera to the car being steered, so that nobody steers blind.
                let is_elsewhere =
                    |id: &VehicleId| *id != self.camera.subject && !actions.is_empty();
                self.cockpit.selected().filter(is_elsewhere).inspect(|id| self.camera.follow(*id));
                return actions;
            }
        }
        Vec::new()
    }

    fn keys(&self) -> Vec<Key> {
        if self.is_playing() && self.choosing().is_some() {
            return scout::KEYS.into();
        }
        let mut keys = Vec::new();
        if self.is_playing() {
            let has_several = self.cockpit.ids().len() > 1;
            keys.extend([("←→", "steer"), ("↑↓", "pedal"), ("Enter", "go")]);
            if self.is_armed() {
                keys.extend([("e", "aim"), ("Tab", "next gun")]);
                keys.extend(has_several.then_some(("n", "next car")));
                keys.extend([("z", "hold fire"), ("v", "aim all cars"), ("u", "who fires it")]);
            } else if has_several {
                keys.push(("Tab", "next car"));
            }
            keys.extend([
                (", .", "full lock"),
                ("c", "centre"),
                ("b", "brake"),
                ("g", "full gas"),
                ("/", "opposite lock"),
                ("Space", "handbrake"),
                ("Shift ←→", "steer finely"),
                ("f", "follow next"),
            ]);
            keys.extend((!has_several && !self.is_armed()).then_some(("Tab", "back to your car")));
        } else {
            keys.extend([("Space", "pause"), ("←→", "seek"), (", .", "step"), ("↑↓", "speed")]);
            keys.push(("f", "follow next"));
        }
        keys.extend([
            ("o", "overview"),
            ("+ -", "zoom"),
            ("h", "heading/north up"),
            ("w a s d", "pan"),
        ]);
        if !self.is_playing() {
            keys.extend([
                ("0 to 9", "jump"),
                ("Home", "the start"),
                ("Enter", if self.is_live { "back to live" } else { "the end" }),
            ]);
        }
        keys
    }

    fn headline(&self) -> String {
        self.title()
    }

    fn draw(&self, frame: &mut Frame, area: Rect, context: &MatchContext) -> Rect {
        self.lay_out(frame, area, context)
    }

    fn status(&self, context: &MatchContext) -> Line<'static> {
        self.status_line(context)
    }
}
