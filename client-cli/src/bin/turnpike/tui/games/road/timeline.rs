//! The turns that have been seen, and a playhead on them. Live play, spectating and replays differ
//! only in how the turns arrive.

use std::{collections::VecDeque, time::Duration};

use glam::Vec2;
use turnpike::protocol::{Json, Malformed, TICKS, log::Sentence};
use turnpike_road_types::{Event, Frames, Prop, VehicleId, VehiclePath, View};

const SPEEDS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const REAL_TIME: usize = 3;

pub(super) fn metres([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32) / 1000.0
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pose {
    pub(super) at: Vec2,
    pub(super) heading: Vec2,
    pub(super) skidding: bool,
    pub(super) z: f32,
    /// In milliradians, positive with the left side up.
    pub(super) roll: i32,
}

impl Pose {
    fn new(at: [i32; 2], yaw: i32, [z, roll]: [Option<i32>; 2], skidding: bool) -> Self {
        let (z, roll) = (z.unwrap_or(0) as f32 / 1000.0, roll.unwrap_or(0));
        Self { at: metres(at), heading: Vec2::from_angle(yaw as f32 / 1000.0), skidding, z, roll }
    }

    pub(super) fn in_path(path: &VehiclePath, frame: usize) -> Option<Self> {
        let at = [*path.x.get(frame)?, *path.y.get(frame)?];
        let on_hills = [&path.z, &path.roll].map(|channel| channel.get(frame).copied());
        Some(Self::new(at, *path.yaw.get(frame)?, on_hills, path.skid >> frame & 1 == 1))
    }
}

struct Turn {
    frames: Option<Frames>,
    events: Vec<Event>,
    log: Vec<Sentence>,
    /// `None` for a turn that was missed while offline.
    view_after: Option<View>,
}

/// Ticks count from the start of the match: tick 32 is the end of turn 1.
pub(super) struct Timeline {
    /// How many turns were played before the first one here.
    turns_before: usize,
    first_view: View,
    turns: VecDeque<Turn>,
    playhead: f64,
    speed: usize,
    pub(super) paused: bool,
}

impl Timeline {
    pub(super) fn new(turns_before: usize, first_view: View) -> Self {
        let playhead = (turns_before * TICKS) as f64;
        let turns = VecDeque::new();
        Self { turns_before, first_view, turns, playhead, speed: REAL_TIME, paused: false }
    }

    pub(super) fn add_turn(
        &mut self,
        frames: Option<&Json>,
        events: &[Json],
        log: &[Sentence],
    ) -> Result<(), Malformed> {
        let frames = frames.map(Json::read).transpose()?;
        let events = events.iter().map(Json::read).collect::<Result<_, _>>()?;
        self.turns.push_back(Turn { frames, events, log: log.into(), view_after: None });
        Ok(())
    }

    /// Sets the view after the last turn.
    pub(super) fn add_view(&mut self, view: View) {
        match self.turns.back_mut() {
            Some(turn) => turn.view_after = Some(view),
            None => self.first_view = view,
        }
    }

    pub(super) fn keep_last(&mut self, turns: usize) {
        while self.turns.len() > turns {
            self.turns_before += 1;
            if let Some(view) = self.turns.pop_front().and_then(|turn| turn.view_after) {
                self.first_view = view;
            }
        }
        self.playhead = self.playhead.max(self.first_tick() as f64);
    }

    pub(super) fn first_tick(&self) -> usize {
        self.turns_before * TICKS
    }

    pub(super) fn last_tick(&self) -> usize {
        (self.turns_before + self.turns.len()) * TICKS
    }

    pub(super) fn tick(&self) -> usize {
        self.playhead as usize
    }

    pub(super) fn is_at_the_end(&self) -> bool {
        self.tick() == self.last_tick()
    }

    pub(super) fn seconds_behind(&self) -> f64 {
        (self.last_tick() as f64 - self.playhead) / TICKS as f64
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub(super) fn change_speed(&mut self, steps: isize) {
        self.speed = self.speed.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub(super) fn play(&mut self, elapsed: Duration) {
        if !self.paused {
            let ticks = elapsed.as_secs_f64() * self.speed() * TICKS as f64;
            self.playhead = (self.playhead + ticks).min(self.last_tick() as f64);
        }
    }

    pub(super) fn seek(&mut self, tick: usize) {
        self.playhead = tick.clamp(self.first_tick(), self.last_tick()) as f64;
    }

    /// The last view that the playhead has reached.
    pub(super) fn view(&self) -> &View {
        self.view_at(self.tick())
    }

    pub(super) fn view_at(&self, tick: usize) -> &View {
        self.view_after((tick - self.first_tick()) / TICKS)
    }

    /// The view at the end of the turn that is playing. Its controls are that turn's orders.
    pub(super) fn view_ahead(&self) -> &View {
        self.view_after((self.tick() - self.first_tick()).div_ceil(TICKS))
    }

    pub(super) fn latest_view(&self) -> &View {
        self.view_after(self.turns.len())
    }

    fn view_after(&self, turns: usize) -> &View {
        let mut earlier = self.turns.range(..turns).rev();
        earlier.find_map(|turn| turn.view_after.as_ref()).unwrap_or(&self.first_view)
    }

    /// The frames that hold a tick, and its index in them.
    fn frame(&self, tick: usize) -> Option<(&Frames, usize)> {
        let index = tick.checked_sub(self.first_tick() + 1)?;
        Some((self.turns.get(index / TICKS)?.frames.as_ref()?, index % TICKS))
    }

    pub(super) fn pose(&self, id: VehicleId, tick: usize) -> Option<Pose> {
        if let Some((frames, frame)) = self.frame(tick) {
            return Pose::in_path(frames.vehicles.iter().find(|path| path.id == id)?, frame);
        }
        self.first_view
            .vehicle(id)
            .map(|car| Pose::new([car.x, car.y], car.yaw, [car.z, car.roll], false))
    }

    /// In m/s, over the last few ticks, so that it does not flicker.
    pub(super) fn velocity(&self, id: VehicleId, tick: usize) -> Vec2 {
        let from = tick.saturating_sub(4).max(self.first_tick());
        match (self.pose(id, from), self.pose(id, tick)) {
            (Some(then), Some(now)) if from < tick => {
                (now.at - then.at) * TICKS as f32 / (tick - from) as f32
            }
            _ => self.first_view.vehicle(id).map_or(Vec2::ZERO, |car| metres(car.velocity)),
        }
    }

    pub(super) fn prop_at(&self, prop: &Prop) -> Vec2 {
        let moving = self.frame(self.tick()).and_then(|(frames, frame)| {
            let path = frames.props.iter().find(|path| path.id == prop.id)?;
            Some([*path.x.get(frame)?, *path.y.get(frame)?])
        });
        metres(moving.unwrap_or([prop.x, prop.y]))
    }

    pub(super) fn rockets_at(&self, tick: usize) -> impl Iterator<Item = Vec2> {
        self.frame(tick).into_iter().flat_map(|(frames, frame)| {
            frames.rockets.iter().filter_map(move |path| {
                let index = frame.checked_sub(path.from)?;
                Some(metres([*path.x.get(index)?, *path.y.get(index)?]))
            })
        })
    }

    /// What happened in the ticks up to the playhead, oldest first, each with the tick that shows it.
    pub(super) fn recent_events(&self, ticks: usize) -> impl Iterator<Item = (usize, &Event)> {
        self.recent(ticks).map(|(tick, turn, index)| (tick, &turn.events[index]))
    }

    /// The sentences of those events.
    pub(super) fn recent_log(&self, ticks: usize) -> impl Iterator<Item = (usize, &Sentence)> {
        self.recent(ticks).filter_map(|(tick, turn, index)| {
            Some((tick, turn.log.iter().find(|each| each.event == index)?))
        })
    }

    fn recent(&self, ticks: usize) -> impl Iterator<Item = (usize, &Turn, usize)> {
        let (after, now) = (self.tick().saturating_sub(ticks), self.tick());
        let first = after.saturating_sub(self.first_tick()) / TICKS;
        let turns =
            (self.turns_before + first..).zip(self.turns.range(first..)).take(ticks / TICKS + 2);
        let dated = turns.flat_map(|(before, turn)| {
            turn.events.iter().enumerate().filter_map(move |(index, event)| {
                Some((event.tick()?.saturating_add(before * TICKS + 1), turn, index))
            })
        });
        dated.filter(move |(tick, ..)| (after + 1..=now).contains(tick))
    }

    pub(super) fn events_since_the_view(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.recent_events(self.tick() % TICKS)
    }
}
