//! Events and endings in words.

use turnpike_protocol::{
    log::{Lazy, Sentence, Tone},
    words::{ordinal, spelled, stopwatch},
};

use crate::{Blast, Event, Figures, Obstacle, Part, Person, VehicleId, VehicleStatus, View};

/// A crash with a smaller impact than this, in mm/s, is a detail and not a highlight.
const NOTABLE_IMPACT: i32 = 6000;

/// The number painted on a car.
pub fn plate(id: VehicleId) -> String {
    format!("#{}", u32::from(id.0) + 1)
}

/// As in `$12,500`.
pub fn dollars(amount: u32) -> String {
    let digits = amount.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("${}", Vec::from_iter(groups).join(","))
}

/// As in `Ann, Bo and Cy`. `None` if there are no names.
pub fn listed(names: &[String]) -> Option<String> {
    match names.split_last()? {
        (only, []) => Some(only.clone()),
        (last, others) => Some(format!("{} and {last}", others.join(", "))),
    }
}

/// A car's figures, each with its name and its unit.
pub fn figures(of: &Figures) -> [(&'static str, String, String); 7] {
    [
        ("combat rating", of.combat_rating.to_string(), String::new()),
        ("weight", of.mass_kg.to_string(), format!(" of {} kg", of.mass_max_kg)),
        ("room used", of.room_used.to_string(), format!(" of {}", of.room)),
        ("0 to 100 km/h", format!("{:.1}", of.sprint_ms as f32 / 1000.0), " s".into()),
        ("top speed", of.top_speed_kmh.to_string(), " km/h".into()),
        ("grip on asphalt", of.grip.to_string(), "%".into()),
        ("grip on dirt", of.loose_grip.to_string(), "%".into()),
    ]
}

/// Converts milliradians to whole degrees, dropping the sign.
pub fn degrees(angle: i32) -> u32 {
    (angle.unsigned_abs() as f32 / 1000.0).to_degrees().round() as u32
}

pub fn narrate(event: &Event, _: &Lazy<View>, after: &Lazy<View>) -> Option<Sentence> {
    let of = |id: VehicleId, rest: &str| Sentence::new(plate(id) + rest).about([id.0]);
    let bad = |id, rest: &str| of(id, rest).with_tone(Tone::Bad);
    Some(match *event {
        Event::Lap { vehicle, lap, lap_ms, .. } => {
            of(vehicle, &format!(", lap {lap}: {}", stopwatch(lap_ms))).as_detail()
        }
        Event::Finished { vehicle, place, .. } => {
            of(vehicle, &format!(" finishes {}", ordinal(place))).as_highlight()
        }
        Event::Retired { vehicle, .. } => of(vehicle, " resigns").as_highlight(),
        Event::Stalled { vehicle, .. } => bad(vehicle, " stalls").as_detail(),
        Event::Slide { vehicle, slide_ms, angle, .. } => {
            let seconds = slide_ms as f32 / 1000.0;
            let text = format!(": Good slide! {seconds:.1} s, out to {}°", degrees(angle));
            of(vehicle, &text).with_tone(Tone::Good).as_detail()
        }
        Event::Landed { vehicle, strain, air_ms: ..200, .. } => {
            let jolt = of(vehicle, " slams into the slope");
            if strain > 100 { jolt.with_tone(Tone::Bad).as_highlight() } else { jolt.as_detail() }
        }
        Event::Landed { vehicle, strain: 101.., .. } => bad(vehicle, " lands hard").as_highlight(),
        Event::Landed { vehicle, air_ms, .. } => {
            let text = format!(" lands after {:.1} s in the air", air_ms as f32 / 1000.0);
            of(vehicle, &text).as_detail()
        }
        Event::Overturned { vehicle, .. } => bad(vehicle, " rolls over").as_highlight(),
        Event::Righted { vehicle, .. } => of(vehicle, " is back on its wheels"),
        Event::Crash { vehicle, into, impact, .. } => {
            let crash = match into {
                Obstacle::Vehicle(other) => {
                    let text = format!(" and {} collide", plate(vehicle.max(other)));
                    of(vehicle.min(other), &text).about([vehicle.0, other.0])
                }
                Obstacle::Prop(id) => {
                    let prop =
                        after.get().and_then(|view| view.props.iter().find(|it| it.id == id));
                    let what = prop.map(|prop| format!("a {}", spelled(&prop.kind)));
                    of(vehicle, &format!(" hits {}", what.as_deref().unwrap_or("an obstacle")))
                }
                Obstacle::Wall => of(vehicle, " hits the wall"),
            };
            if impact > NOTABLE_IMPACT { crash.as_highlight() } else { crash.as_detail() }
        }
        Event::Shot { vehicle, ref weapon, target, hit, .. } => {
            let verb = match (weapon.as_str(), hit) {
                ("rocket", true) => "flies at",
                (_, true) => "hits",
                (_, false) => "misses",
            };
            let text = format!("'s {} {verb} {}", spelled(weapon), plate(target));
            let shot = of(vehicle, &text).about([vehicle.0, target.0]).as_detail();
            if hit { shot.with_tone(Tone::Good) } else { shot }
        }
        Event::Dropped { vehicle, ref hazard, .. } => {
            of(vehicle, &format!(" drops its {}", spelled(&hazard.kind))).as_detail()
        }
        Event::Explosion { of, vehicle, .. } => {
            let text = match of {
                Blast::Mine => " hits a mine",
                Blast::Fuel => " explodes",
                Blast::Rocket => " takes a rocket",
                Blast::Unknown => return None,
            };
            bad(vehicle?, text).as_highlight()
        }
        Event::Damaged { vehicle, side, armour, hull, .. } => {
            let lost =
                [(armour, "armour"), (hull, "hull")].into_iter().filter(|(amount, _)| *amount > 0);
            let lost = Vec::from_iter(lost.map(|(amount, what)| format!("-{amount} {what}")));
            bad(vehicle, &format!(" {}: {}", spelled(&side), lost.join(", "))).as_detail()
        }
        Event::Burned { vehicle, hull, .. } => {
            bad(vehicle, &format!(" burns: -{hull} hull")).as_detail()
        }
        Event::FireOut { vehicle, .. } => of(vehicle, "'s fire is out").as_detail(),
        Event::Critical { vehicle, part, .. } => {
            bad(vehicle, &format!(": {}", critical(after, vehicle, part)))
        }
        Event::NewDriver { vehicle, crew, .. } => {
            bad(vehicle, &format!(": {} takes the wheel", crew_name(after, vehicle, crew)))
        }
        Event::Flees { vehicle, .. } => bad(vehicle, " runs for it").as_highlight(),
        Event::FightWon { .. } => {
            Sentence::new("The pirates are beaten.").with_tone(Tone::Good).as_highlight()
        }
        Event::PushedOn { .. } => {
            Sentence::new("The squad pushes on, and meets more pirates.").as_highlight()
        }
        Event::Out { vehicle, status: VehicleStatus::Escaped, .. } => {
            of(vehicle, " gets away").as_highlight()
        }
        Event::Out { vehicle, status: VehicleStatus::Home, .. } => of(vehicle, " goes home"),
        Event::Out { vehicle, status, by, .. } => {
            let fate = match status {
                VehicleStatus::Wrecked => "is wrecked",
                VehicleStatus::Surrendered => "surrenders",
                _ => "has nobody left to drive",
            };
            let by = by.map_or(String::new(), |by| format!(", beaten by {}", plate(by)));
            bad(vehicle, &format!(" {fate}{by}")).as_highlight()
        }
        Event::Unknown => return None,
    })
}

fn crew_name<'a>(view: &'a Lazy<View>, id: VehicleId, index: usize) -> &'a str {
    let crew = view.get().and_then(|view| view.vehicle(id)?.crew.as_ref()?.get(index));
    crew.map_or("someone", |crew| &crew.person.name)
}

fn critical(view: &Lazy<View>, vehicle: VehicleId, part: Part) -> String {
    match part {
        Part::Engine => "the engine is hit".into(),
        Part::Tyre { wheel } => format!("the {} tyre blows", spelled(&wheel)),
        Part::Fuel => "on fire!".into(),
        Part::Gun { gun } => {
            let car = view.get().and_then(|view| view.vehicle(vehicle));
            let fitted = car.and_then(|car| car.weapons.iter().find(|each| each.id == gun));
            let name = fitted.map_or("gun".into(), |fitted| spelled(&fitted.weapon));
            format!("the {name} is smashed")
        }
        Part::Crew { crew, health } => match (crew_name(view, vehicle, crew), health) {
            (name, 0) => format!("{name} is killed"),
            (name, ..=Person::DOWN_AT) => format!("{name} is down"),
            (name, _) => format!("{name} is wounded"),
        },
        Part::Unknown => "a critical hit".into(),
    }
}

pub fn ending(reason: &str) -> Option<String> {
    let text = match reason {
        "finished" => "The race is over.",
        "last_standing" => "The fight is over.",
        "stalemate" => "The match ended after a long lull.",
        "went_home" => "The squad has won, and gone home.",
        "road_clear" => "The road is clear.",
        "escaped" => "The squad has run, and got away.",
        "defeated" => "The pirates have won.",
        "all_out" => "Nobody is left.",
        _ => return None,
    };
    Some(text.into())
}
