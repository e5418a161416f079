//! The economy, as simulated players find it.

mod career;
mod players;

use turnpike_road_types::{CarId, Deed, Options};

use self::{
    career::{Career, Company, Driver},
    players::*,
};
use super::*;
use crate::catalogue::Chassis;

fn options(json: Value) -> Options {
    Json::of(&json).read().unwrap()
}

/// What a career has come to.
#[derive(Default)]
struct Story {
    /// In dollars an hour: over the first hours, and over the whole career.
    early_income: f32,
    income: f32,
    first_scout_minutes: f32,
    first_upgrade_hours: Option<f32>,
    best_car_hours: Option<f32>,
    cars_lost_an_hour: f32,
}

const EARLY_HOURS: f32 = 3.0;

/// Plays until the time is up, or the gang has the best car.
fn live(mut career: Career, hours: f32, step: impl Fn(&mut Career)) -> Story {
    let (at_first, mut story, mut early) = (career.wealth(), Story::default(), None);
    let income = |career: &Career| (career.wealth() - at_first) as f32 / career.hours();
    while career.hours() < hours && story.best_car_hours.is_none() {
        step(&mut career);
        let (gang, now) = (career.look(), career.hours());
        if story.first_scout_minutes == 0.0 {
            story.first_scout_minutes = 60.0 * now;
        }
        let is_upgraded = now * 60.0 > story.first_scout_minutes
            && gang.cars.first().is_some_and(|car| !car.is_standard);
        story.first_upgrade_hours = story.first_upgrade_hours.or(is_upgraded.then_some(now));
        story.best_car_hours = has_the_best_car(&gang).then_some(now);
        early = early.or((now >= EARLY_HOURS).then(|| income(&career)));
    }
    let cars_lost_an_hour = career.cars_lost as f32 / career.hours();
    Story {
        early_income: early.unwrap_or(income(&career)),
        income: income(&career),
        cars_lost_an_hour,
        ..story
    }
}

/// Plays several careers of one kind, and prints their row of the table.
fn careers(
    name: &str,
    (count, hours): (usize, f32),
    step: impl Fn(&mut Career) + Sync,
) -> Vec<Story> {
    let stories = in_parallel(&vec![(); count], |nth, _| {
        live(Career::new(&format!("{name} {nth}")), hours, &step)
    });
    let [early, whole, lost] =
        [|it: &Story| it.early_income, |it: &Story| it.income, |it: &Story| it.cars_lost_an_hour]
            .map(|of| mean(&stories, of));
    let best = Vec::from_iter(
        stories.iter().filter_map(|story| story.best_car_hours).map(|hours| format!("{hours:.0}")),
    );
    println!(
        "| {name} | {count} × {hours} h | {early:.0} | {whole:.0} | {lost:.2} | {} |",
        best.join(", ")
    );
    stories
}

fn mean(stories: &[Story], of: impl Fn(&Story) -> f32) -> f32 {
    stories.iter().map(of).sum::<f32>() / stories.len() as f32
}

/// The income of the best loop that can lose no car.
fn best_risk_free_income() -> f32 {
    let loops = [
        ("one-lap races, 8 easy bots", json!({"laps": 1, "bot_level": "easy"}), 8, true),
        ("five-lap races, 8 easy bots", json!({"laps": 5, "bot_level": "easy"}), 8, true),
        ("five-lap races, 12 hard bots", json!({"laps": 5, "bot_level": "hard"}), 12, true),
        (
            "deathraces, 8 easy bots",
            json!({"mode": "deathrace", "laps": 3, "bot_level": "easy"}),
            8,
            false,
        ),
        ("arenas, 5 easy bots", json!({"mode": "arena", "bot_level": "easy"}), 5, false),
        ("arenas, 5 easy bots, own car", json!({"mode": "arena", "bot_level": "easy"}), 5, true),
        ("stock scouts near Tollgate", json!({"mode": "scout"}), 0, false),
        ("stock scouts near Saltpan", json!({"mode": "scout", "town": "saltpan"}), 0, false),
    ];
    let income = |(name, json, bots, owns_a_car): (&str, Value, u16, bool)| {
        let stories = careers(&format!("Grinder: {name}"), sized((2, 0.1), (4, 1.5)), |career| {
            if owns_a_car && career.look().cars.is_empty() {
                career.act(Deed::Buy { chassis: "sedan".into() });
            }
            career.act(Deed::Repair { car: CarId(1) });
            career.grind(&options(json.clone()), bots);
        });
        mean(&stories, |story| story.income)
    };
    let parked = careers(
        "Grinder: parked in a stock pickup near Cinder",
        sized((2, 0.1), (4, 1.5)),
        |career| {
            let options = options(json!({"mode": "scout", "town": "cinder", "chassis": "pickup"}));
            career.play(&options, Default::default(), Company::default(), Driver::Parked);
        },
    );
    loops.into_iter().map(income).fold(mean(&parked, |story| story.income), f32::max)
}

#[test]
fn simulated_scouts_need_twenty_hours_for_the_best_car() {
    let alone = Company::default();
    let careful = careers("Careful", sized((2, 1.0), (4, 40.0)), |career| {
        career.scout(Driver::Careful, 0, alone)
    });
    let reckless = careers("Reckless", sized((2, 1.0), (4, 10.0)), |career| {
        career.scout(Driver::Reckless, 25, alone)
    });
    assert!(mean(&careful, |story| story.income) > mean(&reckless, |story| story.income));
    let best_car = Chassis::named("interceptor").price as f32;
    for story in careful.iter().chain(&reckless) {
        // A career that is too short to get there is projected from its income.
        assert!(story.best_car_hours.unwrap_or(best_car / story.income.max(1.0)) >= 20.0);
    }
    assert!(careful.iter().all(|story| story.first_upgrade_hours.is_some_and(|hours| hours < 1.0)));
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn simulated_risk_pays_three_times_what_safety_does() {
    let safe = best_risk_free_income();
    let newcomers =
        careers("Careful, first hours", sized((2, EARLY_HOURS), (16, EARLY_HOURS)), |career| {
            career.scout(Driver::Careful, 0, Company::default());
        });
    let risky = mean(&newcomers, |story| story.income);
    println!("Risk pays {:.1} times as much.", risky / safe);
    assert!(risky >= 3.0 * safe);
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn simulated_first_scouts_take_five_to_fifteen_minutes() {
    let stories = careers("Beginner", (sized(12, 100), 0.01), |career| {
        career.scout(Driver::Beginner, 0, Company::default())
    });
    let mut minutes = Vec::from_iter(stories.iter().map(|story| story.first_scout_minutes));
    minutes.sort_by(f32::total_cmp);
    let [low, middle, high] = [1, 5, 9].map(|tenths| minutes[minutes.len() * tenths / 10]);
    println!(
        "A first scout takes {middle:.1} minutes, and eight in ten take {low:.1} to {high:.1}."
    );
    assert!((5.0..=15.0).contains(&middle));
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn simulated_traders_earn_a_living_unless_they_give_up_at_every_ambush() {
    let size = sized((2, 1.0), (4, 8.0));
    let fighting = careers("Trader", size, |career| career.trade(Driver::Careful));
    let resigning =
        careers("Trader who resigns every ambush", size, |career| career.trade(Driver::Resigns));
    assert!(
        mean(&fighting, |story| story.income) > mean(&resigning, |story| story.income).max(0.0)
    );
}

#[test]
#[ignore = "it is slow, so scripts/road-search runs it"]
fn simulated_second_accounts_and_bots_are_not_worth_the_time() {
    let size = sized((2, 1.0), (8, EARLY_HOURS));
    let income = |name, company| {
        mean(&careers(name, size, |career| career.scout(Driver::Careful, 0, company)), |it| {
            it.income
        })
    };
    let alone = income("One account", Company::default());
    // Each account's turns take as long as the first one's.
    for helpers in [1, 3] {
        let name = if helpers == 1 { "With a second account" } else { "With three more accounts" };
        assert!(income(name, Company { bots: 0, helpers }) / f32::from(1 + helpers) < 0.9 * alone);
    }
    assert!(income("With three bots", Company { bots: 3, helpers: 0 }) < 1.5 * alone);
}

#[test]
fn simulated_ruin_is_over_within_the_hour() {
    let hours = in_parallel(&vec![(); sized(2, 16)], |nth, _| {
        let mut career = Career::new(&format!("ruined {nth}"));
        career.gang.money = 0;
        while career.look().cars.is_empty() && career.hours() < 2.0 {
            career.scout(Driver::Careful, 0, Company::default());
        }
        career.hours()
    });
    let longest = hours.into_iter().fold(0.0, f32::max);
    println!(
        "A gang with nothing has scouted in a car of its own again within {:.0} minutes.",
        60.0 * longest
    );
    assert!(longest < 1.0);
}
