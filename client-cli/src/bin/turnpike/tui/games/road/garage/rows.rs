//! The gang as a list: what the garage shows, and what `turnpike garage` prints with no terminal.

use ratatui::{
    style::{Color, Stylize},
    text::Line,
};
use turnpike::protocol::words::{ordinal, spelled};
use turnpike_road_types::{
    ChassisOffer, Face, Faces, Gang, MatchResult, Member, Mount, OwnCar, Person, Recruit,
};

use crate::text::{fit, time_left};

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Member(&'a Member),
    Car(&'a OwnCar),
    Mount(&'a OwnCar, &'a Mount),
    Recruit(&'a Recruit),
    Chassis(&'a ChassisOffer),
    Result(&'a MatchResult),
}

/// A line, and its item if the row can be selected.
pub(super) type Row<'a> = (Line<'static>, Option<Item<'a>>);

pub(super) fn rows(gang: &Gang) -> Vec<Row<'_>> {
    let heading = |text: &str| (Line::from(text.to_owned()).bold(), None);
    let note = |text: &str| (Line::from(text.to_owned()).dim(), None);
    let mut rows: Vec<Row> =
        gang.results.first().map(results).into_iter().flatten().map(|line| (line, None)).collect();
    rows.push(heading("CREW               health  driving  gunnery  speed  won"));
    if gang.members.is_empty() {
        rows.push(note("Nobody yet. Your first match brings a rookie."));
    }
    rows.extend(gang.members.iter().map(|each| (member(each), Some(Item::Member(each)))));
    rows.push(heading("CARS"));
    if gang.cars.is_empty() {
        rows.push(note("None. You can always play in a stock car, for half of the prize."));
    }
    for own in &gang.cars {
        rows.push((car(own), Some(Item::Car(own))));
        let mounts =
            chassis_of(gang, &own.rig.chassis).into_iter().flat_map(|chassis| &chassis.mounts);
        rows.extend(mounts.map(|each| (mount(own, each), Some(Item::Mount(own, each)))));
    }
    rows.push(heading("FOR HIRE"));
    let recruit = |each: &Recruit| {
        Line::from(format!("{}  {:>6}", skills(&each.person), format!("${}", each.price)))
    };
    rows.extend(gang.recruits.iter().map(|each| (recruit(each), Some(Item::Recruit(each)))));
    rows.push(heading("FOR SALE"));
    let offer = |each: &ChassisOffer| {
        Line::from(format!("{} ${}  {}", fit(&each.name, 8), each.price, each.about))
    };
    rows.extend(gang.chassis.iter().map(|each| (offer(each), Some(Item::Chassis(each)))));
    rows.extend((!gang.results.is_empty()).then(|| heading("LATEST MATCHES")));
    let result =
        |each: &MatchResult| Line::from(format!("{} {}", verdict(each), each.changes.join(" ")));
    rows.extend(gang.results.iter().map(|each| (result(each), Some(Item::Result(each)))));
    rows
}

pub(in crate::tui) fn chassis_of<'a>(gang: &'a Gang, name: &str) -> Option<&'a ChassisOffer> {
    gang.chassis.iter().find(|chassis| chassis.name == name)
}

fn verdict(result: &MatchResult) -> String {
    let place = if result.won { "won".into() } else { format!("came {}", ordinal(result.place)) };
    format!("{}: you {place}.", spelled(&result.mode))
}

fn results(result: &MatchResult) -> Vec<Line<'static>> {
    let changes = result.changes.iter().map(|text| Line::from(text.clone()));
    [Line::from(format!("Last {}", verdict(result))).bold()].into_iter().chain(changes).collect()
}

fn skills(Person { name, health, driving, gunnery, speed, .. }: &Person) -> String {
    format!("{} {health:>6}  {driving:>7}  {gunnery:>7}  {speed:>5}", fit(name, 18))
}

fn member(member: &Member) -> Line<'static> {
    let state = match (member.in_match, member.heals_in_ms) {
        (Some(_), _) => "in a match".into(),
        (None, 0) => String::new(),
        (None, ms) => format!("whole in {}", time_left(ms.next_multiple_of(60_000))),
    };
    let record = format!("{}/{}", member.matches_won, member.matches_played);
    let line = Line::from(format!("{}  {record:<6} {state}", skills(&member.person)));
    line.fg(if member.person.health < 100 { Color::Yellow } else { Color::Reset })
}

fn car(car: &OwnCar) -> Line<'static> {
    let rig = &car.rig;
    let is_dead = rig.hull == 0 || rig.engine == 0;
    let state = match (car.in_match, car.repair_price) {
        (Some(_), _) => "in a match".into(),
        (None, 0) => "as new".into(),
        (None, price) if is_dead => format!("cannot move, repair ${price}"),
        (None, price) => format!("repair ${price}"),
    };
    let name = fit(&format!("{} {}", rig.chassis, car.id.0), 18);
    let (hull, engine, flats) = (rig.hull, rig.engine, rig.flats.len());
    let line =
        Line::from(format!("{name} hull {hull:<3} engine {engine:<3} flats {flats}  {state}"));
    line.fg(if car.repair_price > 0 { Color::Yellow } else { Color::Reset })
}

fn mount(car: &OwnCar, mount: &Mount) -> Line<'static> {
    let gun = car.rig.guns.iter().find(|gun| gun.id == mount.id);
    let gun = gun.map_or("empty".into(), |gun| {
        spelled(&gun.weapon) + if gun.broken { ", broken" } else { "" }
    });
    format!("  {} {}", fit(&format!("{} {}°", mount.name, degrees(mount.arc)), 16), gun).into()
}

fn degrees(milliradians: i32) -> f32 {
    (milliradians as f32 / 1000.0).to_degrees().round()
}

fn armour(armour: &Faces<u16>) -> String {
    let faces = Face::ALL.map(|face| format!("{} {}", spelled(&face), armour[face]));
    format!("Armour: {}.", faces.join(", "))
}

/// More about the chosen row.
pub(super) fn details(item: Item) -> Vec<String> {
    match item {
        Item::Member(_) | Item::Recruit(_) => {
            vec!["Driving makes the ghost truer, gunnery hits more, and speed fires sooner.".into()]
        }
        Item::Car(car) | Item::Mount(car, _) => {
            vec![armour(&car.rig.armour), format!("It would sell for ${}.", car.sale_price)]
        }
        Item::Result(result) => vec![result.changes.join(" ")],
        Item::Chassis(offer) => {
            let weapons = offer.mounts.iter().filter_map(|mount| mount.weapon.as_ref());
            let guns: Vec<_> = weapons.map(spelled).collect();
            let ChassisOffer { seats, mass_kg, power_kw, hull, .. } = offer;
            vec![
                format!("{seats} seats, {mass_kg} kg, {power_kw} kW, hull {hull}."),
                armour(&offer.armour),
                format!("With {}.", guns.join(", ")),
            ]
        }
    }
}
