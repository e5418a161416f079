//! Events in words: the last second's over the map, and all of them in the log.

use ratatui::{
    style::{Color, Stylize},
    text::Line,
};
use turnpike_road_types::{Blast, Event, Obstacle, Part, Person, VehicleId, VehicleStatus, View};

use super::{Company, map, slide};
use crate::text::{ordinal, race_time, spelled};

/// A lighter blow to another car is not news, in mm/s.
const NOTABLE_IMPACT: i32 = 6000;

/// Tells events to someone who is following some vehicles.
pub(super) struct Teller<'a> {
    pub(super) view: &'a View,
    pub(super) company: &'a Company<'a>,
    pub(super) followed: Vec<VehicleId>,
    pub(super) is_armed: bool,
}

impl Teller<'_> {
    /// In a fight a player has several vehicles and little room, so they go by their numbers.
    fn name(&self, id: VehicleId) -> String {
        if self.is_armed { format!("#{}", map::number(id)) } else { self.player(id).into() }
    }

    fn player(&self, id: VehicleId) -> &str {
        self.view.vehicle(id).map_or("?", |vehicle| self.company.name(vehicle.seat))
    }

    fn aboard(&self, id: VehicleId, index: usize) -> &str {
        let crew = self.view.vehicle(id).and_then(|vehicle| vehicle.crew.as_ref()?.get(index));
        crew.map_or("someone", |crew| &crew.person.name)
    }

    /// `None` if it is not worth telling.
    pub(super) fn tell(&self, event: &Event) -> Option<Line<'static>> {
        let (name, follows) = (|id| self.name(id), |id| self.followed.contains(&id));
        let alarm =
            |id, text: String| text.fg(if follows(id) { Color::LightRed } else { Color::Yellow });
        Some(Line::from(match *event {
            Event::Lap { vehicle, lap, lap_ms, .. } if follows(vehicle) => {
                format!("Lap {lap}: {}", race_time(lap_ms)).into()
            }
            Event::Finished { vehicle, place, .. } => {
                format!("{} finished {}", self.player(vehicle), ordinal(place)).into()
            }
            Event::Stalled { vehicle, .. } if follows(vehicle) => {
                alarm(vehicle, format!("{} stalled", name(vehicle)))
            }
            Event::Slide { vehicle, slide_ms, angle, .. } if follows(vehicle) => {
                let (seconds, angle) = (slide_ms as f32 / 1000.0, slide::degrees(angle));
                format!("Good slide! {seconds:.1} s, out to {angle}°").green()
            }
            Event::Retired { vehicle, .. } => format!("{} resigned", self.player(vehicle)).into(),
            Event::Crash { vehicle, into, impact, .. }
                if follows(vehicle) || impact > NOTABLE_IMPACT =>
            {
                self.crash(vehicle, into)?.into()
            }
            Event::Shot { vehicle, ref weapon, target, hit, .. }
                if follows(vehicle) || follows(target) =>
            {
                let deed = match (weapon.as_str(), hit) {
                    ("rocket", true) => "flies at",
                    (_, true) => "hits",
                    (_, false) => "misses",
                };
                let text =
                    format!("{}'s {} {deed} {}", name(vehicle), spelled(weapon), name(target));
                match (hit, follows(vehicle)) {
                    (false, _) => text.dim(),
                    (true, true) => text.green(),
                    (true, false) => text.into(),
                }
            }
            Event::Dropped { vehicle, ref hazard, .. } if follows(vehicle) => {
                format!("{} drops its {}", name(vehicle), spelled(&hazard.kind)).dim()
            }
            Event::Explosion { of, vehicle: Some(vehicle), .. } => {
                let deed = match of {
                    Blast::Mine => "hits a mine",
                    Blast::Fuel => "explodes",
                    _ => "takes a rocket",
                };
                alarm(vehicle, format!("{} {deed}", name(vehicle)))
            }
            Event::Damaged { vehicle, side, armour, hull, .. } if follows(vehicle) => {
                let lost = [(armour, "armour"), (hull, "hull")]
                    .into_iter()
                    .filter(|(amount, _)| *amount > 0);
                let lost: Vec<_> = lost.map(|(amount, what)| format!("-{amount} {what}")).collect();
                format!("{} {}: {}", name(vehicle), spelled(&side), lost.join(", ")).red()
            }
            Event::Burned { vehicle, hull, .. } if follows(vehicle) => {
                format!("{} burns: -{hull} hull", name(vehicle)).red()
            }
            Event::Critical { vehicle, part, .. } => {
                alarm(vehicle, format!("{}: {}", name(vehicle), self.critical(vehicle, part)))
            }
            Event::NewDriver { vehicle, crew, .. } => alarm(
                vehicle,
                format!("{}: {} takes the wheel", name(vehicle), self.aboard(vehicle, crew)),
            ),
            Event::FireOut { vehicle, .. } if follows(vehicle) => {
                format!("{}'s fire is out", name(vehicle)).into()
            }
            Event::Out { vehicle, status, by, .. } => {
                let fate = match status {
                    VehicleStatus::Wrecked => "is wrecked",
                    VehicleStatus::Surrendered => "surrenders",
                    _ => "has nobody left to drive",
                };
                let by = by.map_or(String::new(), |by| format!(", beaten by {}", name(by)));
                alarm(vehicle, format!("{} ({}) {fate}{by}", name(vehicle), self.player(vehicle)))
                    .bold()
            }
            _ => return None,
        }))
    }

    fn crash(&self, vehicle: VehicleId, into: Obstacle) -> Option<String> {
        Some(match into {
            Obstacle::Vehicle(other) => format!(
                "{} and {} collided",
                self.name(vehicle.min(other)),
                self.name(vehicle.max(other))
            ),
            Obstacle::Prop(id) => {
                let kind = self.view.props.iter().find(|prop| prop.id == id)?.kind;
                format!("{} hit a {}", self.name(vehicle), spelled(&kind))
            }
            _ => format!("{} hit the wall", self.name(vehicle)),
        })
    }

    fn critical(&self, vehicle: VehicleId, part: Part) -> String {
        match part {
            Part::Engine => "the engine is hit".into(),
            Part::Tyre { wheel } => format!("the {} tyre blows", spelled(&wheel)),
            Part::Fuel => "on fire!".into(),
            Part::Gun { gun } => {
                let fitted = self
                    .view
                    .vehicle(vehicle)
                    .and_then(|car| car.weapons.iter().find(|each| each.id == gun));
                format!(
                    "the {} is smashed",
                    fitted.map_or("gun".into(), |fitted| spelled(&fitted.weapon))
                )
            }
            Part::Crew { crew, health } => match (self.aboard(vehicle, crew), health) {
                (name, 0) => format!("{name} is killed"),
                (name, ..=Person::DOWN_AT) => format!("{name} is down"),
                (name, _) => format!("{name} is wounded"),
            },
            _ => "a critical hit".into(),
        }
    }
}
