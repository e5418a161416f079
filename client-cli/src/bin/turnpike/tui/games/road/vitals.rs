//! The side panel in a fight: a vehicle's armour, guns and crew, and how its target looks.

use ratatui::{
    style::{Color, Stylize},
    text::{Line, Span},
};
use turnpike::protocol::words::spelled;
use turnpike_road_types::{
    Cause, Crew, Face, Gun, GunId, Hold, Prospect, Vehicle, VehicleId, VehicleStatus, Wear,
};

use super::map;
use crate::text::fit;

/// A gun, with the target that it has been given and what would come of that.
pub(super) struct Aim<'a> {
    pub(super) gun: &'a Gun,
    pub(super) target: Option<VehicleId>,
    /// The index in the crew of the one who has been told to fire it.
    pub(super) gunner: Option<u8>,
    pub(super) prospect: Option<&'a Prospect>,
}

fn colour(wear: Wear) -> Color {
    match wear {
        Wear::Sound => Color::Green,
        Wear::Dented => Color::Yellow,
        Wear::Battered | Wear::Gone => Color::LightRed,
    }
}

/// The exact amount if the viewer may know it, or else a rough bar.
fn amount(exact: Option<u16>, wear: Wear) -> Span<'static> {
    let bar = ["███", "▓▓ ", "░  ", " ✗ "][wear as usize];
    exact.map_or(bar.into(), |exact| format!("{exact:^3}")).fg(colour(wear))
}

/// The vehicle's worst problem, in a word or two.
pub(super) fn trouble(vehicle: &Vehicle) -> Option<&'static str> {
    let damage = vehicle.damage.clone().unwrap_or_default();
    Some(match vehicle.status {
        VehicleStatus::Wrecked => "wreck",
        VehicleStatus::Surrendered => "gave up",
        VehicleStatus::Crewless => "no crew",
        VehicleStatus::Escaped => "got away",
        VehicleStatus::Home => "home",
        _ if vehicle.is_fleeing => "running",
        _ if vehicle.righting_ms.is_some() => "on roof",
        _ if damage.burning => "on fire",
        _ if !damage.flats.is_empty() => "flat",
        _ if damage.smoking => "smoking",
        _ => return None,
    })
}

/// A diagram of the vehicle's armour from above, with its front at the top.
pub(super) fn armour(vehicle: &Vehicle, lead: &str, tint: Color) -> Vec<Line<'static>> {
    let damage = vehicle.damage.clone().unwrap_or_default();
    let side = |face| amount(vehicle.armour.map(|armour| armour[face]), damage.sides[face]);
    let [front, rear, left, right, top, bottom] =
        [Face::Front, Face::Rear, Face::Left, Face::Right, Face::Top, Face::Bottom].map(side);
    let hull = amount(vehicle.hull, damage.body);
    let title = fit(&format!("{lead}#{} {}", map::number(vehicle.id), vehicle.chassis), 16);
    let engine = vehicle.engine.filter(|&engine| {
        engine < 100 && !damage.burning && vehicle.status == VehicleStatus::Driving
    });
    let trouble =
        engine.map_or(trouble(vehicle).unwrap_or("").into(), |engine| format!("eng {engine}%"));
    vec![
        Line::from(vec![title.fg(tint).bold(), format!("{trouble:>8}").light_red()]),
        Line::from(vec!["    ".into(), front, "      hull ".into(), hull]),
        Line::from(vec![left, "  ▲  ".into(), right, "   top ".into(), top]),
        Line::from(vec!["    ".into(), rear, "     under ".into(), bottom]),
    ]
}

fn short_name(weapon: &str) -> String {
    match weapon {
        "machine_gun" => "MG".into(),
        "flamethrower" => "flamer".into(),
        "mine_dropper" => "mines".into(),
        other => other.split('_').next().unwrap_or(other).into(),
    }
}

/// Why a gun would not fire: a short label for the panel, and the full reason.
fn hold(hold: Hold) -> [&'static str; 2] {
    match hold {
        Hold::Ceasefire => ["wait", "the guns are not live yet"],
        Hold::Broken => ["broken", "it is broken"],
        Hold::Empty => ["empty", "it has no ammunition"],
        Hold::Reloading => ["reload", "it is reloading"],
        Hold::NoGunner => ["no crew", "everyone aboard has another gun"],
        Hold::OutOfRange => ["too far", "the target is out of range"],
        Hold::OutOfArc => ["off arc", "the target is outside its arc"],
        Hold::NoSight => ["blocked", "something is in the way"],
        Hold::Ridge => ["ridge", "the target is behind a ridge"],
        Hold::Overturned => ["on roof", "your car is overturned"],
        _ => ["held", "it would not fire"],
    }
}

pub(super) fn gun(
    Aim { gun, target, prospect, .. }: &Aim,
    selected: Option<GunId>,
) -> Line<'static> {
    let cursor = if selected == Some(gun.armament.id) { "›" } else { " " };
    let outlook = match prospect.map(|prospect| (prospect.held, prospect.chance)) {
        _ if gun.broken => "broken".light_red(),
        _ if gun.ammo == 0 => "empty".light_red(),
        Some((Some(why), _)) => hold(why)[0].dim(),
        Some((None, 100)) => "drops".green(),
        Some((None, chance)) => format!("{chance}%").green().bold(),
        None if gun.reload > 0 => "reload".dim(),
        None => "".into(),
    };
    let target = target.map_or("-".into(), |target| format!("#{}", map::number(target)));
    let name = fit(&short_name(&gun.armament.weapon), 6);
    Line::from(vec![format!("{cursor}{name} {:>2}  {target:<4} ", gun.ammo).into(), outlook])
}

pub(super) fn crew(crew: &[Crew]) -> impl Iterator<Item = Line<'static>> {
    let driver = crew.iter().position(|each| each.person.is_able());
    crew.iter().enumerate().map(move |(index, Crew { person, stress, .. })| {
        let name = fit(person.name.split(' ').next().unwrap_or(""), 6);
        let role = if driver == Some(index) { "◎" } else { " " };
        let alarm = |is_bad| if is_bad { Color::LightRed } else { Color::Reset };
        let health = format!(" ♥{:<3}", person.health).fg(alarm(person.health < 60));
        let state = match (person.health, person.is_able()) {
            (0, _) => " dead".light_red(),
            (_, false) => " down".light_red(),
            _ => format!(" stress {stress}").fg(alarm(*stress >= 70)),
        };
        Line::from(vec![format!("{role}{name}").into(), health, state])
    })
}

/// What a gun would do, and why.
pub(super) fn explanation(aim: &Aim, crew: &[Crew]) -> String {
    let posted = aim.gunner.and_then(|gunner| crew.get(usize::from(gunner)));
    posted.map(|it| format!("Only {} fires it. ", it.person.name)).unwrap_or_default()
        + &outlook(aim, crew)
}

fn outlook(Aim { gun, target, prospect, .. }: &Aim, crew: &[Crew]) -> String {
    let name = spelled(&gun.armament.weapon);
    let Some((target, prospect)) = target.zip(*prospect) else {
        return format!("The {name} reaches {} m. Press e to aim it.", gun.armament.range / 1000);
    };
    let target = map::number(target);
    let gunner = prospect.gunner.and_then(|index| crew.get(index));
    let gunner = gunner.map_or("Someone", |each| &each.person.name);
    let reason = |cause| match cause {
        Cause::Weapon => "gun".into(),
        Cause::OwnMotion => "our motion".into(),
        Cause::TargetMotion => "their motion".into(),
        Cause::TargetSize => "size".into(),
        other => spelled(&other),
    };
    let reasons =
        prospect.reasons.iter().map(|it| format!("{:+}\u{a0}{}", it.points, reason(it.cause)));
    let (chance, sum) = (prospect.chance, Vec::from_iter(reasons).join(" "));
    match (prospect.held, prospect.side) {
        (Some(why), _) => format!("The {name} would not fire at #{target}: {}.", hold(why)[1]),
        (_, None) => format!("{gunner} would use the {name}, as #{target} is behind."),
        (_, Some(side)) => format!("{gunner} at #{target}'s {}: {chance}% = {sum}", spelled(&side)),
    }
}
