//! A test is a drawn board: `B` is the boss, and `R`, `P`, `C` and `M` are the heroes.

mod classes;
mod levels;
mod mechanics;
mod table;

use serde_json::{Value, json};
use turnpike_engine::{
    By, Entrant, Json, Seat, Viewer,
    host::{Position, Rules},
};
use turnpike_protocol::replay::Submission;

use crate::Raid;

const LETTERS: [(char, &str); 4] =
    [('R', "rogue"), ('P', "paladin"), ('C', "cleric"), ('M', "mage")];

fn find(drawing: &str, letter: char) -> Option<[usize; 2]> {
    let mut rows = drawing.split_whitespace().enumerate();
    rows.find_map(|(y, row)| Some([row.find(letter)?, y]))
}

/// Rows are separated by spaces. `extras` adds fields to heroes, by class.
fn level(drawing: &str, extras: Value, attacks: Value) -> Value {
    let heroes = LETTERS.into_iter().filter_map(|(letter, class)| {
        let mut hero = extras.get(class).cloned().unwrap_or(json!({}));
        (hero["class"], hero["at"]) = (json!(class), json!(find(drawing, letter)?));
        Some(hero)
    });
    let named = attacks.as_array().unwrap().iter().map(|attack| {
        let mut attack = attack.clone();
        (attack["name"], attack["round"]) =
            (json!("Blow"), attack.get("round").cloned().unwrap_or(json!(1)));
        attack
    });
    let rows: Vec<_> = drawing.split_whitespace().collect();
    json!({
        "name": "Test", "width": rows[0].len(), "height": rows.len(),
        "boss": {"name": "Boss", "hp": 100, "at": find(drawing, 'B')},
        "heroes": heroes.collect::<Value>(), "attacks": named.collect::<Value>(),
    })
}

fn entrants(seats: &[By]) -> Vec<Entrant> {
    let entrant = |(seat, &by)| Entrant::builder().seat(Seat(seat)).by(by).name("").build();
    (0..).zip(seats).map(entrant).collect()
}

fn submission(seat: u16, orders: Value) -> Submission {
    Submission::orders(Seat(seat), By::Player, Json::of(&orders))
}

struct Fight {
    position: Position,
    /// The last turn's events.
    events: Vec<Value>,
}

impl Fight {
    fn among(level: Value, entrants: Vec<Entrant>) -> Result<Self, String> {
        let step = Rules::of::<Raid>().start(&Json::of(&json!({"level": level})), entrants, "");
        Ok(Self { position: step.map_err(|why| why.to_string())?.position, events: Vec::new() })
    }

    fn on(level: Value) -> Self {
        Self::among(level, entrants(&[By::Player])).unwrap()
    }

    fn drawn(drawing: &str, extras: Value, attacks: Value) -> Self {
        Self::on(level(drawing, extras, attacks))
    }

    fn view(&self) -> Value {
        self.position.view(Viewer::Spectator).unwrap().read().unwrap()
    }

    fn reason(&self) -> Option<&str> {
        self.position.outcome().map(|outcome| outcome.reason.as_str())
    }

    fn turn(&mut self, orders: Vec<Submission>) -> &mut Self {
        let step = self.position.play(orders).unwrap();
        self.events =
            step.record.resolved(None).events.iter().map(|event| event.read().unwrap()).collect();
        self.position = step.position;
        self
    }

    fn order(&mut self, orders: Value) -> &mut Self {
        self.position.check(Seat(0), &Json::of(&orders), &[]).unwrap();
        self.turn(vec![submission(0, orders)])
    }

    fn stay(&mut self) -> &mut Self {
        self.turn(Vec::new())
    }

    /// Plays a round with the heroes moved to where a drawing has them.
    fn go(&mut self, drawing: &str) -> &mut Self {
        let moves = LETTERS
            .into_iter()
            .filter_map(|(letter, class)| Some((class.to_owned(), json!(find(drawing, letter)?))));
        self.order(json!({"moves": moves.collect::<serde_json::Map<_, _>>()}))
    }

    /// One field of each hero, in the order of `LETTERS`.
    fn each(&self, field: &str) -> Vec<Value> {
        self.view()["heroes"].as_array().unwrap().iter().map(|hero| hero[field].clone()).collect()
    }

    fn events_of(&self, kind: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["kind"] == kind).collect()
    }

    /// A hero's ability in the last round, and its damage.
    fn used(&self, class: &str) -> String {
        let used = self.events_of("ability").into_iter().find(|event| event["hero"] == class);
        used.map_or("nothing".into(), |event| {
            format!("{} {}", event["ability"].as_str().unwrap(), event["damage"])
        })
    }

    fn picture(&self) -> String {
        let (view, scene): (_, Value) = (self.view(), self.position.scene().read().unwrap());
        let letter = |at: Value| {
            let hero = view["heroes"]
                .as_array()
                .unwrap()
                .iter()
                .find(|hero| hero["at"] == at && hero["hp"] != 0);
            let hero = hero
                .map(|hero| LETTERS.iter().find(|(_, class)| hero["class"] == *class).unwrap().0);
            hero.unwrap_or(if view["boss"]["at"] == at { 'B' } else { '.' })
        };
        let [width, height] = ["width", "height"].map(|side| scene[side].as_u64().unwrap());
        (0..height)
            .map(|y| (0..width).map(|x| letter(json!([x, y]))).collect())
            .collect::<Vec<String>>()
            .join(" ")
    }
}
