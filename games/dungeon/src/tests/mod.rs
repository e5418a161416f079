mod battle;
mod campaign;
mod clock;
mod manual;
mod properties;
mod steward;
mod town;
mod trip;

use serde_json::{Value, json};
use turnpike_dungeon_types::{Scene, View};
use turnpike_engine::{Action, By, Dice, Entrant, Game, Json, Move, Seat, Status};

use crate::{Dungeon, catalogue::CATALOGUE, orders, state::State, view};

const SYSTEMS: [&str; 3] = ["meter", "turnpoints", "atb"];

fn typed<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    Json::of(value).read().unwrap()
}

fn players(count: u16) -> Vec<Entrant> {
    (0..count)
        .map(|seat| Entrant::builder().seat(Seat(seat)).by(By::Player).name("").build())
        .collect()
}

/// Each fighter is `[hp, str, dex]`.
fn skirmish(initiative: &str, party: &[[u32; 3]], enemies: &[[u32; 3]]) -> Value {
    let side = |all: &[[u32; 3]]| -> Value {
        all.iter()
            .map(|[hp, str, dex]| json!({"name": "x", "hp": hp, "str": str, "dex": dex}))
            .collect()
    };
    json!({"initiative": initiative, "skirmish": {"party": side(party), "enemies": side(enemies)}})
}

/// A match whose state a test can read and change directly.
struct Match {
    scene: Scene,
    state: State,
    dice: Dice,
    /// Every event so far.
    events: Vec<Value>,
    frames: Value,
}

impl Match {
    fn new(options: Value, entrants: &[Entrant], seed: u32) -> Self {
        let mut dice = Dice::new("trial", seed, "");
        let (scene, state) = Dungeon::setup(&typed(&options), entrants, &mut dice).unwrap();
        Self { scene, state, dice, events: Vec::new(), frames: Value::Null }
    }

    /// A lone player's skirmish at its first choice, with heroes who can do anything.
    fn fight(initiative: &str, party: &[[u32; 3]], enemies: &[[u32; 3]]) -> Self {
        let mut game = Self::new(skirmish(initiative, party, enemies), &players(1), 0);
        for hero in game.state.fighters.iter_mut().filter(|each| each.is_hero()) {
            hero.abilities = CATALOGUE.skills.iter().map(|skill| skill.name.clone()).collect();
            (hero.mana, hero.max_mana) = (9000, 9000);
        }
        game.play_until_choice();
        game
    }

    fn view(&self) -> View {
        view::view(&self.scene, &self.state)
    }

    fn hp(&self) -> Vec<u32> {
        self.view().combatants.iter().map(|each| each.hp).collect()
    }

    fn reason(&self) -> Option<String> {
        self.state.outcome().map(|outcome| outcome.reason)
    }

    fn resolve(&mut self, moves: &[Move<<Dungeon as Game>::Orders>]) {
        let mut report =
            json!(Dungeon::resolve(&self.scene, &mut self.state, moves, &mut self.dice));
        self.events.extend(report["events"].as_array().unwrap().iter().map(|each| each[1].clone()));
        self.frames = report["frames"].take();
    }

    /// Plays a turn, with each seat's orders or `"resign"`.
    fn play(&mut self, orders: &[(u16, Value)]) {
        let as_move = |(seat, orders): &(u16, Value)| match orders.as_str() {
            Some(_) => Move::new(Seat(*seat), Action::Resign),
            None => {
                orders::check(&self.state, Seat(*seat), &typed(orders)).unwrap();
                let mut given = Move::new(Seat(*seat), Action::Orders(typed(orders)));
                given.by = self.state.members[usize::from(*seat)].by;
                given
            }
        };
        self.resolve(&orders.iter().map(as_move).collect::<Vec<_>>());
    }

    /// Plays turns until a seat has to choose or the match ends.
    fn play_until_choice(&mut self) {
        while self.state.end.is_none() && self.state.awaited().is_empty() {
            self.play(&[]);
        }
    }

    /// Whoever is ready uses a skill, and play goes on to the next choice.
    fn act(&mut self, skill: &str, target: Option<u16>) -> &mut Self {
        let actor = self.view().ready[0];
        let mut action = json!({"actor": actor, "do": skill, "target": target});
        if !["attack", "defend", "flee"].contains(&skill) {
            (action["do"], action["ability"]) = (json!("ability"), json!(skill));
        }
        let seat = self.state.fighters[actor.index()].seat.unwrap();
        self.play(&[(seat.0, json!({"actions": [action]}))]);
        self.play_until_choice();
        self
    }

    /// The game's bot plays every seat for a turn.
    fn let_bots_play(&mut self) {
        let view = self.view();
        let orders = |seat: Seat| (seat.0, json!(crate::bot::orders(&self.scene, &view, seat)));
        self.play(&self.state.awaited().into_iter().map(orders).collect::<Vec<_>>());
    }

    fn refusal(&self, seat: u16, orders: Value) -> String {
        orders::check(&self.state, Seat(seat), &typed(&orders)).unwrap_err().to_string()
    }

    /// A field of every event of a kind so far.
    fn values_of(&self, kind: &str, field: &str) -> Vec<Value> {
        self.events
            .iter()
            .filter(|each| each["kind"] == kind)
            .map(|each| each[field].clone())
            .collect()
    }

    fn actors(&self) -> Vec<u64> {
        self.values_of("acted", "actor").iter().map(|actor| actor.as_u64().unwrap()).collect()
    }
}
