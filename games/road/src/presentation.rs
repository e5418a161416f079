//! What clients need besides the rules: the match form, the web page and the narration.

use include_dir::{Dir, include_dir};
use turnpike_engine::{Field, Lazy, Narration, Presentation, QuickMatch, Sentence};
use turnpike_road_types::{Event, Options, View, words};

use crate::{Road, course::Course, track, wasteland::atlas::ATLAS};

impl Presentation for Road {
    const ABOUT: &str = "Race and fight, one second at a time. Set the wheel and the pedal, see where they would put you, and go.";
    const SUMMARISED: &[&str] = &["mode", "town", "track", "laps"];
    const PAGE: Option<Dir<'static>> = Some(include_dir!("$CARGO_MANIFEST_DIR/web"));

    fn fields() -> Vec<Field> {
        let tracks = |names: Vec<&str>| Field::of_names("track", "Track", names).or_a_file();
        let names = || track::SHIPPED.into_iter().map(|(name, _)| name);
        let (circuits, mut fields): (Vec<_>, Vec<_>) =
            names().partition(|name| track::is_a_circuit(name));
        // An empty field is for practice, and is its default.
        fields.retain(|&name| name != "flats");
        let practice = ["flats"].into_iter().chain(fields.clone()).chain(circuits.clone());
        let laps = [1, 2, 3, 4, 5, 6, 8, 10]
            .map(|laps| (laps, format!("{laps} lap{}", if laps > 1 { "s" } else { "" })));
        vec![
            Field::of_names("mode", "Mode", ["race", "deathrace", "arena", "scout", "practice"]),
            Field::of_names("town", "Near", ATLAS.towns.iter().map(|town| town.name.as_str()))
                .when("mode", ["scout"]),
            tracks(circuits).when("mode", ["race", "deathrace"]),
            tracks(fields).when("mode", ["arena"]),
            tracks(practice.collect()).when("mode", ["practice"]),
            Field::new("laps", "Laps", laps)
                .or_unset("As usual")
                .when("mode", ["race", "deathrace"]),
            Field::of_numbers("vehicles", "Cars for each", 1..=4),
            Field::of_numbers("teams", "Teams", 2..=4)
                .or_unset("None")
                .when("mode", ["race", "deathrace", "arena", "practice"]),
            Field::new("builds", "Cars", [(true, "As they are built")])
                .or_unset("Standard parts only")
                .when("mode", ["race", "deathrace", "arena"]),
            Field::of_names("bot_level", "Bots' strength", ["easy", "medium", "hard", "mixed"]),
        ]
    }

    fn quick_match() -> Option<QuickMatch> {
        let options = [("bot_level".into(), "easy".into()), ("builds".into(), true.into())]
            .into_iter()
            .collect();
        Some(QuickMatch { label: "Race bots".into(), bots: 3, options })
    }

    fn draw(options: &Options) -> Option<String> {
        track::layout(options).ok().map(|layout| track::drawing::of(&layout))
    }
}

impl Narration for Road {
    type Event = Event;

    fn narrate(event: &Event, before: &Lazy<View>, after: &Lazy<View>) -> Option<Sentence> {
        words::narrate(event, before, after)
    }

    fn ending(reason: &str, _: &Lazy<Course>, _: &Lazy<View>) -> Option<String> {
        words::ending(reason)
    }
}
