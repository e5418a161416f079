//! An account's gang and the wasteland, through the same JSON as the server uses.

use turnpike_engine::{
    MatchId,
    host::{LoadedHome, Position, Rules, StoredHome, Versioned},
};
use turnpike_protocol::replay::Submission;
use turnpike_road_types::Gang;

use super::*;
use crate::Road;

fn versioned(json: &Json) -> Versioned {
    Versioned { json: json.clone(), rules_version: Rules::of::<Road>().version() }
}

#[derive(Default)]
pub(super) struct Account {
    pub(super) home: Option<Json>,
    pub(super) world: Option<Json>,
    pub(super) away: Vec<(MatchId, Json)>,
    pub(super) changes: u32,
    pub(super) now_ms: u64,
}

impl Account {
    pub(super) fn stay(&self) -> LoadedHome {
        let away = self.away.iter().map(|(id, party)| (*id, versioned(party))).collect();
        let stored = StoredHome {
            home: self.home.as_ref().map(versioned),
            away,
            seed: "seed".into(),
            changes: self.changes,
            world: self.world.as_ref().map(versioned),
        };
        Rules::of::<Road>().visit(stored, self.now_ms).unwrap()
    }

    pub(super) fn keep(&mut self, home: Json) {
        (self.home, self.changes) = (Some(home), self.changes + 1);
    }

    pub(super) fn gang(&self) -> Gang {
        self.stay().look().unwrap().read().unwrap()
    }

    pub(super) fn act(&mut self, deed: Value) -> Result<Gang, String> {
        let after = self.stay().act(&Json::of(&deed)).map_err(|why| why.to_string())?;
        self.world = after.changed_world().cloned().or(self.world.take());
        self.keep(after.stored().clone());
        Ok(self.gang())
    }

    pub(super) fn enter(&mut self, options: &Value, entry: Value) -> Result<Vec<String>, String> {
        let departure = self
            .stay()
            .enter(&Json::of(options), &Json::of(&entry))
            .map_err(|why| why.to_string())?;
        self.away.push((format!("{:032x}", self.changes).parse().unwrap(), departure.party));
        self.keep(departure.home);
        Ok(departure.stakes)
    }

    /// Plays the last match entered, against one rival or those in `teams`, or alone on a scout. `edit` changes the
    /// starting state, and then nobody gives orders.
    pub(super) fn play(
        &mut self,
        options: &Value,
        edit: impl Fn(&mut State),
        resigns: Option<u16>,
    ) -> Gang {
        let (rules, (id, party)) = (Rules::of::<Road>(), self.away.last().unwrap().clone());
        let mut entrants = entrants(
            options["teams"]
                .as_array()
                .map_or(if options["mode"] == "scout" { 1 } else { 2 }, Vec::len),
        );
        entrants[0].party = Some(party);
        let first = rules.start(&Json::of(options), entrants.clone(), "seed").unwrap();
        let mut saved: Value = first.state.read().unwrap();
        let mut state = serde_json::from_value(saved["game"].take()).unwrap();
        edit(&mut state);
        saved["game"] = serde_json::to_value(state).unwrap();
        let mut position: Position = rules
            .load(versioned(first.position.scene()), versioned(&Json::of(&saved)), entrants, "seed")
            .unwrap();
        let mut orders = Vec::from_iter(resigns.map(|seat| Submission::resignation(Seat(seat))));
        orders.iter_mut().for_each(|each| each.decisive = position.is_decided_by(&[each.seat]));
        while position.outcome().is_none() {
            position = position.resolve(std::mem::take(&mut orders)).unwrap().position;
        }
        let settled = self.stay().settle(id, &position, Seat(0), Vec::new()).unwrap();
        self.world = settled.world.or(self.world.take());
        self.keep(settled.home);
        self.away.pop();
        self.gang()
    }
}
