//! The game's lobby form, browser page and narration.

use include_dir::{Dir, include_dir};
use turnpike_dungeon_types::{Happening, Scene, View, words};
use turnpike_engine::{Field, Lazy, Narration, Presentation, QuickMatch, Sentence};

use crate::{Dungeon, catalogue::CATALOGUE};

impl Presentation for Dungeon {
    const ABOUT: &str =
        "Hire a party, equip it, and fight your way down to the warlock, in turns or in real time.";
    const SUMMARISED: &[&str] = &["skirmish", "dungeon", "initiative"];
    const PAGE: Option<Dir<'static>> = Some(include_dir!("$CARGO_MANIFEST_DIR/web"));

    fn fields() -> Vec<Field> {
        let places = CATALOGUE.dungeons.iter().map(|place| &place.name).enumerate();
        let systems = [("meter", "Meter"), ("turnpoints", "Turn points"), ("atb", "Real time")];
        let clocks = [("wait", "Time waits"), ("active", "Time runs on")];
        vec![
            Field::new("dungeon", "Dungeon", places).when("skirmish", [()]),
            Field::new("initiative", "Who acts next", systems),
            Field::new("clock", "While you choose", clocks).when("initiative", ["atb"]),
        ]
    }

    fn quick_match() -> Option<QuickMatch> {
        Some(QuickMatch { label: "Enter the cave".into(), ..QuickMatch::default() })
    }
}

impl Narration for Dungeon {
    type Event = Happening;

    fn narrate(event: &Happening, before: &Lazy<View>, after: &Lazy<View>) -> Option<Sentence> {
        words::narrate(event, before, after)
    }

    fn ending(reason: &str, scene: &Lazy<Scene>, _: &Lazy<View>) -> Option<String> {
        words::ending(reason, scene.get()?)
    }
}
