//! The tab for the gang's cars, and those for sale.

use ratatui::{
    style::{Color, Stylize},
    text::Line,
};
use turnpike::protocol::words::spelled;
use turnpike_road_types::{
    ChassisOffer, Deed, Figures, Gang, Offer, OwnCar, Slot, VehicleEntry,
    words::{self, dollars},
};

use super::rows::{Effect, Row, offer};
use crate::text::fit;

pub(super) fn rows(gang: &Gang) -> Vec<Row> {
    let mut rows = vec![Row::heading("CARS")];
    rows.extend(
        gang.cars
            .is_empty()
            .then(|| Row::note("None. You can always play in a stock car, for less pay.")),
    );
    for own in &gang.cars {
        rows.push(car(own));
        rows.extend(own.slots.iter().map(|each| slot(own, each)));
    }
    rows.push(Row::heading("FOR SALE"));
    rows.extend(gang.chassis.iter().map(for_sale));
    rows
}

fn figures(figures: &Figures) -> String {
    let all = words::figures(figures).map(|(name, value, unit)| format!("{name} {value}{unit}"));
    format!("It has {}.", all.join(", "))
}

fn test_drive(car: &OwnCar, changes: Vec<Deed>) -> VehicleEntry {
    VehicleEntry { car: Some(car.id), trial: Some(changes), ..Default::default() }
}

fn car(car: &OwnCar) -> Row {
    let (rig, name) = (&car.rig, format!("{} {}", car.rig.chassis, car.id.0));
    let state = match (car.in_match, car.repair_price) {
        (Some(_), _) => "in a match".into(),
        (None, 0) => "as new".into(),
        (None, price) if rig.can_move() => format!("repair {}", dollars(price)),
        (None, price) => format!("cannot move, repair {}", dollars(price)),
    };
    let (hull, engine, flats) = (rig.hull, rig.engine, rig.flats.len());
    let line = Line::from(format!(
        "{} hull {hull:<3} engine {engine:<3} flats {flats}  {state}",
        fit(&name, 16)
    ));
    let mut row =
        Row::new(line.fg(if car.repair_price > 0 { Color::Yellow } else { Color::LightGreen }))
            .about([figures(&car.figures)]);
    if let Some(id) = car.in_match {
        return row
            .on_enter("to its match", Effect::Go(crate::tui::Destination::Join(id.to_string())));
    }
    if car.repair_price > 0 {
        let repair = offer(
            format!("Repair the {name}"),
            car.repair_price as i32,
            Deed::Repair { car: car.id },
        );
        row = row.on_enter("repair", Effect::Confirm(repair));
    }
    let sale = offer(
        format!("Sell the {name}, with all that is fitted"),
        -(car.sale_price as i32),
        Deed::Sell { car: car.id },
    );
    row.on(("x", "sell"), Effect::Confirm(sale)).with_test_drives(test_drive(car, Vec::new()))
}

fn slot(car: &OwnCar, Slot { name, fitted, offers }: &Slot) -> Row {
    let change = |offer: &Offer| {
        Row::of_offer(offer, "do it").with_test_drives(test_drive(car, vec![offer.deed.clone()]))
    };
    let row = Row::new(format!("  {} {fitted}", fit(name, 20))).about([figures(&car.figures)]);
    match offers.is_empty() {
        true => row,
        false => row.on_enter(
            "change",
            Effect::Open(format!("{name}: {fitted}"), offers.iter().map(change).collect()),
        ),
    }
}

fn for_sale(chassis: &ChassisOffer) -> Row {
    let ChassisOffer { name, about, price, seats, hull, .. } = chassis;
    let guns = Vec::from_iter(
        chassis.mounts.iter().filter_map(|mount| mount.weapon.as_ref()).map(spelled),
    )
    .join(", ");
    let purchase =
        offer(format!("Buy the {name}"), *price as i32, Deed::Buy { chassis: name.clone() });
    Row::new(format!("{} {:>8}  {about}", fit(name, 11), dollars(*price)))
        .about([format!("{seats} seats, hull {hull}, with {guns}."), figures(&chassis.figures)])
        .on_enter("buy", Effect::Confirm(purchase))
        .with_test_drives(VehicleEntry { stock: Some(name.clone()), ..Default::default() })
}
