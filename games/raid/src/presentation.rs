//! The game's lobby form, browser page and narration.

use include_dir::{Dir, include_dir};
use turnpike_engine::{Field, Lazy, Narration, Presentation, QuickMatch, Sentence};
use turnpike_raid_types::{Event, Scene, View, words};

use crate::{Raid, levels};

impl Presentation for Raid {
    const ABOUT: &str = "A puzzle for one to four. See what the boss is about to do, and find the tiles that survive it and hit hardest.";
    const SUMMARISED: &[&str] = &["level"];
    const PAGE: Option<Dir<'static>> = Some(include_dir!("$CARGO_MANIFEST_DIR/web"));

    fn fields() -> Vec<Field> {
        vec![Field::of_names("level", "Level", levels::SHIPPED.map(|(name, _)| name)).or_a_file()]
    }

    fn quick_match() -> Option<QuickMatch> {
        Some(QuickMatch { label: "Play the tutorial".into(), ..QuickMatch::default() })
    }
}

impl Narration for Raid {
    type Event = Event;

    fn narrate(event: &Event, before: &Lazy<View>, after: &Lazy<View>) -> Option<Sentence> {
        words::narrate(event, before, after)
    }

    fn ending(reason: &str, scene: &Lazy<Scene>, last: &Lazy<View>) -> Option<String> {
        words::ending(reason, scene.get()?, last.get()?)
    }
}
