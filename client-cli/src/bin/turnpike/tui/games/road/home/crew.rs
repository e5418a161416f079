//! The tab for the gang's members, its recruits and its dead.

use ratatui::{
    style::{Color, Stylize},
    text::Line,
};
use turnpike_road_types::{
    Deed, Epitaph, FightRecord, Gang, Member, Person, Recruit, words::dollars,
};

use super::rows::{Effect, Row, offer};
use crate::{
    text::{fit, time_left},
    tui::Destination,
};

const ABOUT_SKILLS: &str =
    "Driving makes the ghost truer, gunnery hits more, and speed fires sooner.";

pub(super) fn rows(gang: &Gang) -> Vec<Row> {
    let mut rows = vec![Row::heading("CREW               health  driving  gunnery  speed  won")];
    rows.extend(
        gang.members.is_empty().then(|| Row::note("Nobody yet. Your first match brings a rookie.")),
    );
    rows.extend(gang.members.iter().map(member));
    rows.push(Row::heading("FOR HIRE"));
    rows.extend(gang.recruits.iter().filter_map(recruit));
    rows.extend((!gang.memorial.is_empty()).then(|| Row::heading("MEMORIAL")));
    rows.extend(gang.memorial.iter().map(epitaph));
    rows
}

fn skills(Person { name, health, driving, gunnery, speed, .. }: &Person) -> String {
    format!("{} {health:>6}  {driving:>7}  {gunnery:>7}  {speed:>5}", fit(name, 18))
}

fn member(member: &Member) -> Row {
    let Member { person, offers, fights, .. } = member;
    let state = match (member.in_match, member.heals_in_ms) {
        (Some(_), _) => "in a match".into(),
        _ if offers.iter().any(|offer| matches!(offer.deed, Deed::Specialise { .. })) => {
            "can specialise".into()
        }
        (None, 0) if !person.injuries.is_empty() => "injured".into(),
        (None, 0) => String::new(),
        (None, ms) => format!("whole in {}", time_left(ms.next_multiple_of(60_000))),
    };
    let record = format!("{}/{}", member.matches_won, member.matches_played);
    let line = Line::from(format!("{}  {record:<6} {state}", skills(person)));
    let mut row = Row::new(line.fg(if person.health < 100 { Color::Yellow } else { Color::Reset }));
    row = row.about([format!(
        "Vehicles beaten: {}. {}",
        member.vehicles_beaten,
        member.notes.join(" ")
    )]);
    if !offers.is_empty() {
        row = row.on_enter(
            "choose",
            Effect::Open(
                person.name.clone(),
                offers.iter().map(|it| Row::of_offer(it, "do it")).collect(),
            ),
        );
    }
    if !fights.is_empty() {
        let fight = |FightRecord { match_id, text }: &FightRecord| {
            Row::new(text.clone())
                .about([text.clone()])
                .on_enter("replay", Effect::Go(Destination::Replay(*match_id)))
        };
        row = row.on(
            ("r", "record"),
            Effect::Open(format!("{}'s fights", person.name), fights.iter().map(fight).collect()),
        );
    }
    match person.id {
        Some(member) => row.on(
            ("x", "dismiss"),
            Effect::Confirm(offer(
                format!("Dismiss {} for good", person.name),
                0,
                Deed::Dismiss { member },
            )),
        ),
        None => row,
    }
}

fn recruit(Recruit { person, price }: &Recruit) -> Option<Row> {
    let hire =
        offer(format!("Hire {}", person.name), *price as i32, Deed::Hire { recruit: person.id? });
    let row = Row::new(format!("{}  {:>6}", skills(person), dollars(*price)));
    Some(row.about([ABOUT_SKILLS.into()]).on_enter("hire", Effect::Confirm(hire)))
}

fn epitaph(Epitaph { name, text, match_id, .. }: &Epitaph) -> Row {
    let row = Row::new(format!("{} {text}", fit(name, 18))).about([text.clone()]);
    row.on_enter("last fight", Effect::Go(Destination::Replay(*match_id)))
}
