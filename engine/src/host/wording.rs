//! A game's forms and narration. If the game panics while narrating, its text is left out.

use include_dir::Dir;
use turnpike_protocol::form::Form;

use super::{Fault, Record, Rules};
use crate::{Field, Json, Outcome, QuickMatch, Sentence};

/// Keeps a form's lists of seat counts short.
const FORM_SEATS_MAX: u16 = 40;
const TURN_TIMES: [(u64, &str); 7] = [
    (5000, "5 seconds"),
    (10_000, "10 seconds"),
    (30_000, "30 seconds"),
    (120_000, "2 minutes"),
    (3_600_000, "An hour"),
    (86_400_000, "A day"),
    (259_200_000, "Three days"),
];

impl Rules {
    fn or_default<T: Default>(&self, work: impl FnOnce() -> Option<T>) -> T {
        self.call::<_, Fault>(|| Ok(work())).ok().flatten().unwrap_or_default()
    }

    pub fn page(&self) -> Option<Dir<'static>> {
        (self.presentation?.page)()
    }

    pub fn form(&self) -> Form {
        let (fewest, most) = self.seats().into_inner();
        let bots = fewest.max(most.min(2)) - 1;
        let label = if bots > 0 { "Play against bots" } else { "Play" }.into();
        let quick = self.or_default(|| Some((self.presentation?.quick_match)()));
        let count = |key, label, default: u16| {
            let mut field = Field::of_numbers(key, label, 0..=most.min(FORM_SEATS_MAX).max(fewest));
            field.default = default.into();
            field
        };
        let summarised = self.presentation.map(|own| own.summarised).unwrap_or_default();
        Form {
            about: self.presentation.map_or("", |own| own.about).into(),
            options: self.or_default(|| Some((self.presentation?.fields)())),
            settings: vec![
                count("players", "Players", most.min(2)),
                count("bots", "Bots", fewest.saturating_sub(2)),
                Field::new("turn_ms", "Time for a turn", TURN_TIMES).or_unset("As usual"),
                Field::new(
                    "private",
                    "Who can find it",
                    [(false, "Anyone"), (true, "By link only")],
                ),
            ],
            quick: quick.unwrap_or(QuickMatch { label, bots, ..QuickMatch::default() }),
            summarised: summarised.iter().map(|&key| key.into()).collect(),
        }
    }

    pub fn draw(&self, options: &Json) -> String {
        self.or_default(|| (self.presentation?.draw)(options))
    }

    pub fn party_text(&self, announced: &Json) -> Option<String> {
        Some(self.or_default(|| (self.parties?.text)(announced))).filter(|text| !text.is_empty())
    }

    pub fn ending(&self, reason: &str, scene_and_view: Option<(&Json, &Json)>) -> String {
        let own = self.or_default(|| {
            Some((self.narration?.ending)(reason, scene_and_view?.0, scene_and_view?.1))
        });
        own.unwrap_or_else(|| Outcome::in_words(reason))
    }

    /// Narrates events that are either all public or all private.
    pub fn log(
        &self,
        events: &[(usize, &Json)],
        views: [&dyn Fn() -> Option<Json>; 2],
    ) -> Vec<Sentence> {
        self.or_default(|| Some((self.narration?.narrate)(events, views)))
    }

    /// Adds sentences to a turn's record. `before(is_revealed)` returns the view before the turn,
    /// chosen as in [`Record::stored_view`].
    pub fn narrate(&self, record: &mut Record, before: impl Fn(bool) -> Option<Json>) {
        if record.lone_action().is_some_and(|action| action.undo) {
            return record.sentences.push(Sentence::new("The last move is taken back."));
        }
        for is_private in [false, true].into_iter().filter(|_| self.narration.is_some()) {
            let events = record.report.events_by_audience(is_private);
            let after = || Some(record.stored_view(is_private).clone());
            let sentences = self.log(&events, [&|| before(is_private), &after]);
            record.sentences.extend(sentences);
        }
    }

    pub fn has_narration(&self) -> bool {
        self.narration.is_some()
    }
}
