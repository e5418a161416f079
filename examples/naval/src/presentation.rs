//! What the lobby and the log say of the game, and where its screen is.

use include_dir::{Dir, include_dir};
use turnpike_engine::*;

use crate::{Event, Naval, Sea};

impl Presentation for Naval {
    const ABOUT: &str = "Two submarines hunt each other. Firing shows where you are.";
    const SUMMARISED: &[&str] = &["clock"];
    const PAGE: Option<Dir<'static>> = Some(include_dir!("$CARGO_MANIFEST_DIR/web"));

    fn fields() -> Vec<Field> {
        vec![TimeControl::default().field("clock")]
    }
}

impl Narration for Naval {
    type Event = Event;

    fn narrate(event: &Event, _: &Lazy<Sea>, _: &Lazy<Sea>) -> Option<Sentence> {
        let side = |seat: &Seat| ["Blue", "Red"][seat.index()];
        Some(Sentence::new(match event {
            Event::Sailed { seat } => format!("{} sails.", side(seat)),
            Event::Fired { seat, hit: true } => format!("{} fires, and hits.", side(seat)),
            Event::Fired { seat, hit: false } => format!("{} fires, and misses.", side(seat)),
            Event::Echo { distance } => format!("The echo comes from {distance} away."),
            Event::OfferedDraw { seat } => format!("{} would take a draw.", side(seat)),
        }))
    }
}
