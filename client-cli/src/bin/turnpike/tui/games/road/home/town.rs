//! The tabs for the gang's town, its market and the map.

use ratatui::{
    Frame,
    layout::Rect,
    style::{Color, Stylize},
    symbols::Marker,
    widgets::canvas::{Canvas, Line as Stroke},
};
use turnpike::protocol::{
    Json, Match, Occupant,
    http::NewMatch,
    words::{ordinal, spelled, title},
};
use turnpike_road_types::{
    Deed, Gang, MatchResult, Options, Outing, Price, Town,
    words::{dollars, listed},
};

use super::rows::{Effect, Row};
use crate::{text::fit, tui::Destination};

const SQUAD_SEATS: u32 = 4;
/// By a road's danger, from 1 to 5.
const DANGER_COLOURS: [Color; 5] =
    [Color::Green, Color::Green, Color::Yellow, Color::LightRed, Color::Red];

fn outing(Outing { label, about, options, bots }: &Outing) -> Row {
    let create = |players: u32| {
        let request =
            NewMatch::builder().game("road").seats(players + u32::from(*bots)).bots((*bots).into());
        Effect::Go(Destination::Create(request.options(Json::of(options)).build()))
    };
    let row = Row::new(label.clone()).about([about.clone()]);
    match options.is_a_scout() && !options.is_an_ambush() {
        true => row.on_enter("go alone", create(1)).on(("s", "form a squad"), create(SQUAD_SEATS)),
        false => row.on_enter("go", create(1)),
    }
}

fn squad(info: &Match) -> Option<Row> {
    let options =
        info.options.read::<Options>().ok().filter(|it| it.is_a_scout() && !it.is_an_ambush())?;
    let free = info
        .seats
        .iter()
        .filter(|seat| seat.occupant == Occupant::Empty && seat.reserved_for.is_none())
        .count();
    let names = listed(&Vec::from_iter(
        info.seats
            .iter()
            .filter(|seat| seat.account.is_some())
            .filter_map(|seat| seat.name.clone()),
    ))?;
    let row =
        Row::new(format!("{} near {}, {free} free", fit(&names, 30), title(options.track_name())));
    let about = "Your own car can join only in its own town. A stock car can join anywhere.";
    (free > 0).then(|| {
        row.about([about.into()]).on_enter("join", Effect::Go(Destination::Join(info.code.clone())))
    })
}

fn result(result: &MatchResult) -> Row {
    let place = if result.won { "won".into() } else { format!("came {}", ordinal(result.place)) };
    let headline =
        result.headline.clone().unwrap_or(format!("{}: you {place}", title(&result.mode)));
    let changes = result.changes.join(" ");
    Row::new(format!("{headline}. {changes}"))
        .about([changes])
        .on_enter("replay", Effect::Go(Destination::Replay(result.match_id)))
}

pub(super) fn town(gang: &Gang, open_matches: &[Match]) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Some(ambush) = &gang.ambush {
        rows.extend([Row::new("AMBUSH".light_red().bold()), outing(ambush)]);
    } else {
        rows.push(Row::heading("GO OUT"));
        let hint = "A stock car earns only a wage. For salvage, buy your own in the Garage.";
        rows.extend(gang.cars.is_empty().then(|| Row::note(hint)));
        rows.extend(gang.outings.iter().map(outing));
    }
    let squads = Vec::from_iter(open_matches.iter().filter_map(squad));
    rows.push(Row::heading("SQUADS FORMING"));
    rows.extend(squads.is_empty().then(|| Row::note("None now.")));
    rows.extend(squads);
    rows.push(Row::heading("JOBS"));
    for job in &gang.jobs {
        let mut offer = job.offer.clone();
        let line = format!(
            "{} {:>7} {}",
            fit(&offer.label, 40),
            dollars(job.pay),
            if job.is_taken { "taken" } else { "" }
        );
        offer.label =
            format!("{} the job: {}", if job.is_taken { "Drop" } else { "Take" }, offer.label);
        let row = Row::of_offer(&offer, if job.is_taken { "drop" } else { "take" });
        rows.push(Row { line: ratatui::text::Line::from(line).style(row.line.style), ..row });
    }
    rows.extend((!gang.results.is_empty()).then(|| Row::heading("LATEST MATCHES")));
    rows.extend(gang.results.iter().map(result));
    rows
}

pub(super) fn market(gang: &Gang) -> Vec<Row> {
    let mut rows = Vec::new();
    for car in &gang.cars {
        let cargo = listed(&Vec::from_iter(
            car.rig.cargo.iter().map(|(good, crates)| format!("{crates} {good}")),
        ));
        let heading = format!(
            "{} {}: {}",
            car.rig.chassis.to_uppercase(),
            car.id.0,
            cargo.unwrap_or("no cargo".into())
        );
        rows.push(Row::heading(&heading));
        rows.extend(car.trades.iter().map(|offer| Row::of_offer(offer, "trade")));
    }
    rows.extend(
        gang.cars
            .is_empty()
            .then(|| Row::note("Goods ride in a car of your own, and you have none.")),
    );
    rows.extend((!gang.spares.is_empty()).then(|| Row::heading("SPARE PARTS")));
    for spare in &gang.spares {
        let mut row = Row::of_offer(&spare.offer, "sell one");
        row.line.extend((spare.count > 1).then(|| format!("  (you have {})", spare.count).into()));
        rows.push(row);
    }
    let towns = &gang.wasteland.towns;
    let goods = towns
        .iter()
        .take(1)
        .flat_map(|town| &town.prices)
        .map(|price| format!("{:>9}", price.good));
    rows.push(Row::heading(&format!("A CRATE  {}", goods.collect::<String>())));
    for town in towns {
        let cell = |price: &Price| {
            format!(
                "{:>9}",
                price.buy.map_or(dollars(price.sell), |buy| format!("*{}", dollars(buy)))
            )
        };
        let line = fit(&title(&town.name), 9) + &town.prices.iter().map(cell).collect::<String>();
        let about = "A star marks what a town makes, and what you pay for it. The rest is what the town pays you.";
        rows.push(
            Row::new(if town.name == gang.town { line.bold() } else { line.into() })
                .about([about.into()]),
        );
    }
    rows
}

fn about_a_town(town: &Town) -> [String; 2] {
    let words = |names: &[String]| listed(&Vec::from_iter(names.iter().map(spelled)));
    let finds =
        words(&town.finds).map(|finds| format!(" Found near it: {finds}.")).unwrap_or_default();
    let pirates = &town.pirates;
    [
        format!(
            "{}. The {}, under {}, are at {}%.",
            town.about, pirates.name, pirates.chief, pirates.piracy
        ),
        format!("It sells {}.{finds}", words(&town.sells).unwrap_or_default()),
    ]
}

pub(super) fn places(gang: &Gang) -> Vec<Row> {
    let place = |town: &Town| {
        let line = format!("{} danger {}", fit(&title(&town.name), 9), town.danger);
        let journey = gang
            .journeys
            .iter()
            .find(|offer| matches!(&offer.deed, Deed::Travel { to } if *to == town.name));
        match journey {
            Some(offer) => Row::new(line + " road")
                .about(about_a_town(town))
                .on_enter("drive there", Effect::Confirm(offer.clone())),
            None if town.name == gang.town => {
                Row::new((line + " here").light_green()).about(about_a_town(town))
            }
            None => Row::new(line.dim()).about(about_a_town(town)),
        }
    };
    let news = &gang.wasteland.news;
    let news = (!news.is_empty()).then(|| Row::new("News").about(news.clone()));
    gang.wasteland.towns.iter().map(place).chain(news).collect()
}

/// `chosen` is the index of the town to mark.
pub(super) fn draw_map(frame: &mut Frame, area: Rect, gang: &Gang, chosen: usize) {
    let towns = &gang.wasteland.towns;
    let at = |town: &Town| (f64::from(town.at[0]), 100.0 - f64::from(town.at[1]));
    let cell_width = 116.0 / f64::from(area.width.max(1));
    let canvas = Canvas::default()
        .marker(Marker::Braille)
        .x_bounds([-8.0, 108.0])
        .y_bounds([5.0, 95.0])
        .paint(|context| {
            for road in &gang.wasteland.roads {
                let ends = road
                    .between
                    .each_ref()
                    .map(|name| towns.iter().find(|town| town.name == *name).map(at));
                let [Some((x1, y1)), Some((x2, y2))] = ends else { continue };
                let colour = DANGER_COLOURS[usize::from(road.danger.clamp(1, 5) - 1)];
                context.draw(&Stroke::new(x1, y1, x2, y2, colour));
                context.print(
                    x1.midpoint(x2) - cell_width,
                    y1.midpoint(y2),
                    format!("{}%", road.ambush_chance).fg(colour),
                );
            }
            for (index, town) in towns.iter().enumerate() {
                let ((x, y), is_here) = (at(town), town.name == gang.town);
                let name = format!("{}{}", if is_here { "@" } else { "" }, title(&town.name));
                let left = x - cell_width * name.len() as f64 / 2.0;
                let name = if is_here { name.light_green().bold() } else { name.bold() };
                context.print(
                    left.max(-8.0),
                    y,
                    if index == chosen { name.reversed() } else { name },
                );
            }
        });
    frame.render_widget(canvas, area);
}
