//! The words and gauges around the map.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};
use turnpike::protocol::{
    Outcome,
    words::{ordinal, stopwatch},
};
use turnpike_road_types::{Controls, Corner, Ghost, Mode, Vehicle, VehicleId, VehicleStatus, View};

use super::{MatchContext, map, vitals};
use crate::text::{fit, printable};

pub(super) const STANDINGS_WIDTH: u16 = 25;

pub(super) fn kmh(mm_per_s: i32) -> i32 {
    (mm_per_s as f32 * 0.0036).round() as i32
}

/// A star marks the pirates' leader.
fn driver(vehicle: &Vehicle, context: &MatchContext) -> String {
    let name = vehicle.name.as_deref().map_or(context.name(vehicle.seat).into(), printable);
    if vehicle.is_leader { format!("*{name}") } else { name }
}

/// The vehicles by place. If they do not all fit, the last row is given to the one in focus.
fn ranked(
    view: &View,
    rows: usize,
    place_of: impl Fn(&Vehicle) -> Option<u16>,
    is_focus: impl Fn(&Vehicle) -> bool,
) -> Vec<&Vehicle> {
    let mut vehicles: Vec<_> = view.vehicles.iter().collect();
    vehicles.sort_by_key(|vehicle| (place_of(vehicle).unwrap_or(u16::MAX), vehicle.place));
    let focus = vehicles.iter().position(|vehicle| is_focus(vehicle));
    if let Some(focus) = focus.filter(|&at| at >= rows && rows > 0) {
        vehicles.swap(rows - 1, focus);
    }
    vehicles.truncate(rows);
    vehicles
}

pub(super) fn standings(
    view: &View,
    context: &MatchContext,
    focus: VehicleId,
    placed: bool,
    rows: usize,
) -> Vec<Line<'static>> {
    let row = |vehicle: &Vehicle| {
        let is_awaited = context.thinking.contains(&vehicle.seat);
        let note = match vehicle.status {
            VehicleStatus::Finished => "fin".into(),
            VehicleStatus::Escaped => "ran".into(),
            status if status != VehicleStatus::Driving => "out".into(),
            _ if vehicle.is_fleeing => "run".into(),
            _ if is_awaited && Some(vehicle.seat) != context.seat => "  …".into(),
            _ if !placed && vehicle.points > 0 => format!("{:>3}", vehicle.points),
            _ => String::new(),
        };
        let number = format!("#{}", map::number(vehicle.id));
        let ally = if map::is_ally(vehicle, context.seat, view) { "ally " } else { "" };
        let name = fit(&format!("{number} {ally}{}", driver(vehicle, context)), 16);
        let place = match context.result {
            _ if !placed => None,
            Some(outcome) => final_place(outcome, vehicle),
            None => Some(vehicle.place),
        };
        let place = place.map(|place| place.to_string()).unwrap_or_default();
        let cursor = if vehicle.id == focus { '›' } else { ' ' };
        let name = name.fg(map::colour(vehicle, context.seat, view));
        Line::from(vec![format!("{cursor}{place:>2} ").into(), name, format!(" {note}").into()])
    };
    ranked(view, rows, |_| None, |vehicle| vehicle.id == focus).into_iter().map(row).collect()
}

/// At the end a place is a seat's, and so all of a seat's cars share it.
fn final_place(outcome: &Outcome, vehicle: &Vehicle) -> Option<u16> {
    outcome.standings.iter().find(|each| each.seat == vehicle.seat).map(|each| each.place)
}

pub(super) fn results(
    view: &View,
    context: &MatchContext,
    mode: Mode,
    outcome: &Outcome,
    rows: usize,
) -> Vec<Line<'static>> {
    let own = outcome.standings.iter().find(|standing| Some(standing.seat) == context.seat);
    let verdict = match own.filter(|_| outcome.standings.iter().any(|each| each.won)) {
        Some(standing) if standing.won => " You won!".into(),
        Some(_) if mode == Mode::Scout => String::new(),
        Some(standing) => format!(" You came {}.", ordinal(standing.place)),
        None => String::new(),
    };
    let place_of = |vehicle: &Vehicle| final_place(outcome, vehicle);
    let columns = |place: &str, driver: &str, time: &str, best: &str| {
        format!("{place:>4}  {}  {time:>10}  {best:>8}", fit(driver, 22))
    };
    let row = |vehicle: &Vehicle| {
        let unfinished = match vehicle.status {
            VehicleStatus::Retired => "resigned",
            VehicleStatus::Driving if mode.is_a_brawl() => "standing",
            VehicleStatus::Driving => "unfinished",
            _ => vitals::trouble(vehicle).unwrap_or("out"),
        };
        let time = vehicle.finish_ms.map_or(unfinished.into(), stopwatch);
        let driver = format!("#{} {}", map::number(vehicle.id), self::driver(vehicle, context));
        let best = match mode.is_armed() {
            true => vehicle.points.to_string(),
            false => vehicle.best_lap_ms.map_or("-".into(), stopwatch),
        };
        let colour = map::colour(vehicle, context.seat, view);
        Line::from(
            columns(&place_of(vehicle).map_or("-".into(), ordinal), &driver, &time, &best)
                .fg(colour),
        )
    };
    let heading = match mode.is_armed() {
        true => columns("", "Player", "", "Points"),
        false => columns("", "Driver", "Time", "Best lap"),
    };
    let verdict = Line::from(format!("{}{verdict}", context.ending)).bold();
    let mut lines = vec![verdict, Line::default(), Line::from(heading).dim()];
    let is_own = |vehicle: &Vehicle| Some(vehicle.seat) == context.seat;
    let mut shown = ranked(view, rows.saturating_sub(lines.len()), place_of, is_own);
    shown.retain(|vehicle| vehicle.name.is_none());
    lines.extend(shown.into_iter().map(row));
    lines
}

/// A bar that grows from its middle.
pub(super) fn gauge(value: f32, cells_each_way: usize) -> String {
    let filled = ((value.abs().min(1.0) - 0.005) * cells_each_way as f32).ceil() as usize;
    let (full, empty, idle) =
        ("█".repeat(filled), "·".repeat(cells_each_way - filled), "·".repeat(cells_each_way));
    if value < 0.0 { format!("{empty}{full}│{idle}") } else { format!("{idle}│{full}{empty}") }
}

/// The speed, the ghost's predicted speed, and the controls if the viewer may see them.
pub(super) fn dashboard(
    speed: i32,
    ghost: Option<&Ghost>,
    controls: Option<Controls>,
    with_gauges: bool,
) -> Vec<Span<'static>> {
    let gauge = |value, cells| if with_gauges { gauge(value, cells) + " " } else { String::new() };
    let next = ghost.map_or(String::new(), |ghost| format!("→{}", kmh(ghost.speed)));
    let mut spans = vec![format!(" {:>3}{next:<4}", kmh(speed)).bold(), " km/h ".into()];
    if let Some(Controls { steer, throttle, handbrake, .. }) = controls {
        let percent = |value: f32| (value.abs() * 100.0).round();
        let side = match steer {
            ..0.0 => "left",
            0.0 => "steer",
            _ => "right",
        };
        let pedal = match throttle {
            0.0.. => "gas",
            _ if speed > 300 => "brake",
            _ => "back",
        };
        spans.push(format!(" {side:>5} {}{:<3}", gauge(steer, 5), percent(steer)).into());
        spans.push(format!(" {pedal:>5} {}{:<3} ", gauge(throttle, 4), percent(throttle)).into());
        spans.extend(handbrake.then(|| "HANDBRAKE".reversed()));
    }
    spans
}

pub(super) fn limit(corner: Corner) -> String {
    let what = if corner.is_jump { "jump" } else { "corner" };
    let place = match corner.distance / 1000 {
        0 => format!("this {what}"),
        metres => format!("the {what} in {metres} m"),
    };
    format!("{place} allows {} km/h", kmh(corner.speed))
}

/// A playback progress bar.
pub(super) fn progress(done: usize, total: usize, cells: usize) -> String {
    let filled = (done * cells).checked_div(total).unwrap_or(0);
    format!("{}●{}", "━".repeat(filled), "─".repeat(cells - filled))
}
