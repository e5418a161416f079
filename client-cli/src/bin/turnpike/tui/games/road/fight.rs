//! What the screen adds in a fight.

use ratatui::{
    Frame,
    layout::Rect,
    text::Line,
    widgets::{Paragraph, Wrap},
};
use turnpike_road_types::{Armament, Gun, Vehicle, VehicleId, VehicleStatus};

use super::{
    GameScreen, RoadScreen, map,
    timeline::metres,
    vitals::{self, Aim},
};
use crate::tui::widgets;

impl RoadScreen {
    pub(super) fn is_armed(&self) -> bool {
        self.scene.mode.is_armed()
    }

    /// A vehicle's guns, if the viewer may see them, with their current targets.
    fn aims<'a>(&'a self, vehicle: &'a Vehicle) -> Vec<Aim<'a>> {
        let aim = |(nth, gun): (usize, &'a Gun)| {
            let target = self.cockpit.target(vehicle.id, gun.armament.id).unwrap_or(gun.target);
            let mut prospects = self.ghosts().into_iter().flat_map(|preview| &preview.shots);
            let prospect = prospects.find(|each| {
                (each.vehicle, each.gun, Some(each.target)) == (vehicle.id, gun.armament.id, target)
            });
            let gunner = self.cockpit.gunner(vehicle.id, nth).unwrap_or(gun.gunner);
            Aim { gun, target, gunner, prospect }
        };
        vehicle.guns.iter().flatten().enumerate().map(aim).collect()
    }

    /// The selected gun, or else all of the selected vehicle's.
    fn chosen_aims(&self) -> Vec<Aim<'_>> {
        let own = self.focused().filter(|_| self.is_playing());
        let mut aims = own.map(|own| self.aims(own)).unwrap_or_default();
        aims.retain(|aim| self.cockpit.gun().is_none_or(|id| id == aim.gun.armament.id));
        aims
    }

    pub(super) fn chosen_targets(&self) -> Vec<VehicleId> {
        self.chosen_aims().iter().filter_map(|aim| aim.target).collect()
    }

    /// The arcs to draw, and whose they are. With no gun selected, those of the guns that are aimed.
    pub(super) fn arcs(&self) -> Option<(VehicleId, Vec<&Armament>)> {
        let mut shown = self.chosen_aims();
        shown.retain(|aim| self.cockpit.gun().is_some() || aim.target.is_some());
        let armaments = shown.iter().map(|aim| &aim.gun.armament).collect();
        self.is_at_the_end().then(|| (self.focus(), armaments))
    }

    /// The driving rivals of a vehicle, nearest first.
    pub(super) fn foes_of(&self, id: VehicleId) -> Vec<VehicleId> {
        let view = self.timeline.latest_view();
        let Some(own) = view.vehicle(id) else { return Vec::new() };
        let mut foes = Vec::from_iter(&view.vehicles);
        foes.retain(|other| other.team != own.team && other.status == VehicleStatus::Driving);
        let here = metres([own.x, own.y]);
        foes.sort_by_key(|other| metres([other.x, other.y]).distance(here) as u32);
        foes.iter().map(|other| other.id).collect()
    }

    /// The side panel's lines for a fight. The target's armour is added only if it fits in `rows`.
    pub(super) fn vitals(&self, rows: usize) -> Vec<Line<'static>> {
        let view = self.timeline.view();
        let on_camera = view.vehicle(self.camera.subject).filter(|_| self.is_armed());
        let Some(vehicle) = on_camera else { return Vec::new() };
        let aims = self.aims(vehicle);
        let selected = self.cockpit.gun().filter(|_| vehicle.id == self.focus());
        let mut lines = vitals::armour(vehicle, "", map::colour(vehicle, self.seat, view));
        lines.extend(aims.iter().map(|aim| vitals::gun(aim, selected)));
        lines.extend(vitals::crew(vehicle.crew.as_deref().unwrap_or_default()));
        let chosen = aims.iter().filter(|aim| selected.is_none_or(|id| id == aim.gun.armament.id));
        let target = chosen.filter_map(|aim| view.vehicle(aim.target?)).next();
        let armour = target.map(|it| vitals::armour(it, "at ", map::colour(it, self.seat, view)));
        let fitting = armour.filter(|armour| lines.len() + armour.len() <= rows);
        lines.extend(fitting.unwrap_or_default());
        lines
    }

    /// Explains the selected gun's chance to hit, at the bottom of the map.
    pub(super) fn draw_explanation(&self, frame: &mut Frame, ground: Rect) {
        let aims = self.chosen_aims();
        let is_shown = self.cockpit.gun().is_some() && self.is_at_the_end();
        let Some(aim) = aims.first().filter(|_| is_shown) else { return };
        let crew = self.focused().and_then(|own| own.crew.as_deref()).unwrap_or_default();
        let text = Paragraph::new(vitals::explanation(aim, crew)).wrap(Wrap { trim: true });
        let height = (text.line_count(ground.width) as u16).min(ground.height);
        widgets::overlay(frame, Rect { y: ground.bottom() - height, height, ..ground }, text);
    }

    /// A hint for a car that has working guns but no target.
    pub(super) fn aiming_hint(&self) -> Option<Line<'static>> {
        let is_idle = |car: &&Vehicle| {
            let mut working = self.aims(car);
            working.retain(|aim| !aim.gun.broken && aim.gun.ammo > 0);
            !working.is_empty()
                && working.iter().all(|aim| aim.target.is_none())
                && !self.foes_of(car.id).is_empty()
        };
        let own = self.cockpit.ids().filter_map(|id| self.timeline.view().vehicle(id));
        let idle = own.filter(is_idle).max_by_key(|car| car.id == self.focus())?;
        let number = map::number(idle.id);
        Some(match idle.id == self.focus() {
            true => "Your guns have no target. Press e to aim them at the nearest rival.".into(),
            false => {
                format!("Your car #{number} has no target. Press v to aim all your cars.").into()
            }
        })
    }

    /// The log of the last `ticks` before the playhead. Only followed cars get detail lines.
    pub(super) fn log(&self, ticks: usize) -> impl Iterator<Item = Line<'static>> {
        let followed = self.followed_subjects();
        let sentences = self.timeline.recent_log(ticks);
        sentences.filter_map(move |(_, it)| widgets::for_reader(it, &followed)).map(Line::from)
    }
}
