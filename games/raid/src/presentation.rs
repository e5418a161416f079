//! The game's lobby form, browser page and narration.

use include_dir::{Dir, include_dir};
use turnpike_engine::{Field, Lazy, Narration, Presentation, QuickMatch, Sentence};
use turnpike_raid_types::{Event, Options, Scene, View, words};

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

    /// The board as the first round begins.
    fn draw(options: &Options) -> Option<String> {
        let level = levels::chosen(options).ok()?;
        let script = levels::script(&level).ok()?;
        let attacked = Vec::from_iter(script.pending(&script.start).flat_map(|(_, it)| &it.tiles));
        let tile = |at| match level.heroes.iter().find(|hero| hero.at == at) {
            Some(hero) => hero.class.to_string().chars().take(2).collect(),
            None if level.boss.at == at => "@@".into(),
            None if attacked.iter().any(|spot| spot.tile() == at) => "!!".into(),
            None => "..".to_owned(),
        };
        let row = |y| Vec::from_iter((0..level.width).map(|x| tile([x, y]))).join(" ") + "\n";
        Some(format!(
            "{}@@ boss, !! attacked. The heroes have {} rounds. `solve` tells whether they can win.",
            String::from_iter((0..level.height).map(row)),
            script.last_round()
        ))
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
