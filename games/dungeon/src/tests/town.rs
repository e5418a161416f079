//! The town, through the interface that the server uses.

use turnpike_dungeon_types::{Goods, Town};
use turnpike_engine::{
    MatchId,
    host::{LoadedHome, Position, Rules, StoredHome, Versioned},
};
use turnpike_protocol::replay::Submission;

use super::*;
use crate::{state::Progress, town::StoredTown};

const MINUTE_MS: u64 = 60_000;

#[derive(Default)]
struct Owner {
    home: Option<Json>,
    away: Vec<(MatchId, Json)>,
    changes: u32,
    now_ms: u64,
}

impl Owner {
    fn new() -> Self {
        let mut owner = Self::default();
        owner.act(json!({"do": "harvest"})).unwrap();
        owner
    }

    /// An owner with plenty of goods, who has cleared the cave and healed since.
    fn established() -> Self {
        let mut owner = Self::new();
        owner.edit(|town| town.purse = Goods::new(5000, 500));
        owner.travel(json!({}), |now| json!(crate::bot::orders(&now.0, &now.1, Seat(0))));
        owner.now_ms += 5 * MINUTE_MS;
        owner
    }

    fn stay(&self) -> LoadedHome {
        let current = |json: &Json| Versioned { json: json.clone(), rules_version: 1 };
        let stored = StoredHome {
            world: None,
            home: self.home.as_ref().map(current),
            away: self.away.iter().map(|(id, party)| (*id, current(party))).collect(),
            seed: "town".into(),
            changes: self.changes,
        };
        Rules::of::<Dungeon>().visit(stored, self.now_ms).unwrap()
    }

    fn town(&self) -> Town {
        self.stay().look().unwrap().read().unwrap()
    }

    fn edit(&mut self, change: impl FnOnce(&mut StoredTown)) {
        let mut town = self.home.as_ref().unwrap().read().unwrap();
        change(&mut town);
        self.home = Some(Json::of(&town));
    }

    fn act(&mut self, deed: Value) -> Result<Town, String> {
        let stay = self.stay().act(&Json::of(&deed)).map_err(|error| error.to_string())?;
        (self.home, self.changes) = (Some(stay.stored().clone()), self.changes + 1);
        Ok(self.town())
    }

    fn craft(&mut self, item: &str) -> Result<Town, String> {
        self.act(json!({"do": "craft", "item": item}))
    }

    fn spare(&self, ware: &str) -> u32 {
        self.town().recipes.iter().find(|each| each.name == ware).unwrap().spare
    }

    fn enter(&mut self, options: &Value) -> Result<Value, String> {
        let departure = self.stay().enter(&Json::of(options), &Json::empty_object());
        let party = departure.map_err(|error| error.to_string())?.party;
        let id = format!("{:032}", self.away.len()).parse().unwrap();
        self.away.push((id, party.clone()));
        Ok(json!(party))
    }

    /// Plays a whole trip, and returns the last view. Null orders resign.
    fn travel(&mut self, options: Value, mut choose: impl FnMut(&(Scene, View)) -> Value) -> View {
        let mut entrants = players(1);
        entrants[0].party = Some(Json::of(&self.enter(&options).unwrap()));
        let started = Rules::of::<Dungeon>().start(&Json::of(&options), entrants, "trip");
        let mut position: Position = started.unwrap().position;
        loop {
            let view = position.view(turnpike_engine::Viewer::Spectator).unwrap().read().unwrap();
            if position.outcome().is_some() {
                let (id, _) = self.away.last().unwrap();
                self.home =
                    Some(self.stay().settle(*id, &position, Seat(0), Vec::new()).unwrap().home);
                self.away.pop();
                return view;
            }
            let submission = match choose(&(position.scene().read().unwrap(), view)) {
                Value::Null => Submission::resignation(Seat(0)),
                orders => {
                    let orders = position.check(Seat(0), &Json::of(&orders), &[]).unwrap();
                    Submission::orders(Seat(0), By::Player, orders)
                }
            };
            position = position.play(vec![submission]).unwrap().position;
        }
    }
}

/// Attacks in every fight, and leaves once `explored` percent is reached.
fn up_to(explored: u32) -> impl Fn(&(Scene, View)) -> Value {
    move |(_, view)| match (view.upcoming.is_empty(), view.ready.first()) {
        (true, _) => json!({"vote": if view.explored < explored { "explore" } else { "leave" }}),
        (_, Some(actor)) => json!({"actions": [{"actor": actor, "do": "attack"}]}),
        _ => json!({}),
    }
}

#[test]
fn progress_is_kept_and_clearing_a_dungeon_opens_the_next_and_brings_recruits() {
    let mut owner = Owner::new();
    let shut = owner.enter(&json!({"dungeon": 1})).unwrap_err();
    assert!(shut.contains("explored all of the Mossy Cave") && owner.town().recruits.is_empty());
    let loot = owner.travel(json!({}), up_to(40)).companies[0].loot;
    let town = owner.town();
    assert_eq!((town.dungeons[0].explored, town.dungeons[1].open), (40, false));
    assert!(loot.gold > 0 && town.purse.gold == 60 + loot.gold);

    let view = owner.travel(json!({}), up_to(100));
    assert_eq!(json!(view.rooms[..2]), json!(["known", "known"]));
    let town = owner.town();
    assert!(town.dungeons[1].open && !town.dungeons[2].open);
    assert_eq!((town.reputation, town.recruits.len(), town.clues.len()), (1, 3, 2));
    assert_eq!(owner.stay().roster().unwrap()[0].matches_played, 2);

    owner.travel(json!({}), up_to(20));
    assert_eq!(owner.town().dungeons[0].explored, 100, "a second visit takes nothing back");
}

#[test]
fn a_wiped_out_party_comes_home_wounded_without_its_loot_and_heals_over_time() {
    let mut owner = Owner::established();
    let purse = owner.town().purse;
    let view = owner.travel(json!({"dungeon": 1}), up_to(100));
    let town = owner.town();
    assert!(view.explored > 0 && town.dungeons[1].explored == view.explored);
    assert_eq!((town.purse, town.adventurers[0].hp), (purse, 1));
    assert!(town.last_trip.unwrap().news[0].ends_with("fell, and was carried home wounded."));

    owner.now_ms += 5 * MINUTE_MS / 2;
    let half = owner.town().adventurers.remove(0);
    assert_eq!(half.hp, half.max_hp / 2);
    owner.enter(&json!({})).unwrap();
    owner.now_ms += 60 * MINUTE_MS;
    assert_eq!(owner.town().adventurers[0].hp, half.hp, "time heals nobody on a trip");
    owner.away.clear();
    owner.now_ms = 0;
    assert_eq!(owner.town().adventurers[0].hp, 1, "a clock that is set back does no worse");
}

#[test]
fn a_trip_cures_no_older_wound() {
    let mut owner = Owner::established();
    owner.travel(json!({"dungeon": 1}), up_to(100));
    owner.now_ms += 5 * MINUTE_MS / 2;
    let hp = owner.town().adventurers[0].hp;
    owner.craft("potion").unwrap();
    let view = owner.travel(json!({}), |now| match (now.1.rests, now.1.ready.first()) {
        (1.., _) => json!({"vote": "rest"}),
        _ if now.1.companies[0].items.is_empty() => Value::Null,
        (_, Some(actor)) => {
            assert!(now.1.combatants[0].hp <= hp);
            json!({"actions": [{"actor": actor, "do": "item", "item": "potion"}]})
        }
        _ => up_to(100)(now),
    });
    assert!(view.companies[0].items.is_empty() && owner.town().adventurers[0].hp == hp);
}

#[test]
fn experience_brings_levels_and_abilities_until_a_dungeon_is_outgrown() {
    let mut owner = Owner::new();
    owner.edit(|town| town.people[0].experience = 5);
    owner.travel(json!({}), up_to(100));
    let town = owner.town();
    assert_eq!((town.adventurers[0].level, town.adventurers[0].max_hp), (2, 50));
    assert!(town.last_trip.unwrap().news[0].ends_with("is level 2, and learned shield bash."));
    owner.edit(|town| town.people[0].experience = 84);
    owner.travel(json!({}), up_to(100));
    assert_eq!(
        (owner.town().adventurers[0].level, owner.town().adventurers[0].experience),
        (4, 84)
    );
}

#[test]
fn only_the_active_go_and_nobody_and_nothing_goes_twice() {
    let mut owner = Owner::established();
    let (knight, recruit) =
        (owner.town().adventurers[0].id, owner.town().recruits[0].adventurer.id);
    let gold = owner.town().purse.gold;
    let hire = json!({"do": "hire", "recruit": recruit});
    assert_eq!(owner.act(hire.clone()).unwrap().purse.gold, gold - 30);
    assert_eq!(owner.act(hire).unwrap_err(), "that recruit is not in the tavern");
    owner.act(json!({"do": "activate", "adventurer": knight, "active": false})).unwrap();
    (0..7).for_each(|_| drop(owner.craft("potion").unwrap()));

    let going = |party: Value| {
        (
            party["heroes"].as_array().unwrap().len(),
            party["heroes"][0][0].clone(),
            party["items"].clone(),
        )
    };
    assert_eq!(going(owner.enter(&json!({})).unwrap()), (1, json!(recruit), json!({"potion": 5})));
    assert_eq!(going(owner.enter(&json!({})).unwrap()), (1, Value::Null, json!({"potion": 2})));
    assert_eq!(owner.spare("potion"), 0);
    for deed in [
        json!({"do": "dismiss", "adventurer": recruit}),
        json!({"do": "unequip", "adventurer": recruit, "slot": "weapon"}),
        json!({"do": "start_over"}),
    ] {
        assert!(owner.act(deed).unwrap_err().contains("on a trip"));
    }
}

#[test]
fn items_that_were_used_are_gone_and_the_rest_come_back() {
    let mut owner = Owner::established();
    (0..7).for_each(|_| drop(owner.craft("potion").unwrap()));
    owner.travel(json!({}), |now| {
        match (now.1.ready.first(), now.1.companies[0].items["potion"]) {
            (_, 3) => Value::Null,
            (Some(actor), _) => {
                json!({"actions": [{"actor": actor, "do": "item", "item": "potion"}]})
            }
            _ => up_to(100)(now),
        }
    });
    assert_eq!(
        (owner.spare("potion"), owner.town().last_trip.unwrap().reason),
        (5, "resigned".into())
    );
}

#[test]
fn wares_are_paid_for_worn_by_one_and_outlive_their_wearer() {
    assert_eq!(Owner::new().craft("sword").unwrap_err(), "that takes 70 gold, and you have 60");
    let mut owner = Owner::established();
    assert!(
        owner.craft("spoon").unwrap_err().starts_with("item: there is no \"spoon\", only dagger")
    );
    let before = owner.town().adventurers.remove(0);
    let equip = |item| json!({"do": "equip", "adventurer": before.id, "item": item});
    assert_eq!(owner.act(equip("sword")).unwrap_err(), "you have no spare sword");
    for item in ["dagger", "sword", "chain_mail"] {
        owner.craft(item).unwrap();
        owner.act(equip(item)).unwrap();
    }
    let after = owner.town().adventurers.remove(0);
    assert_eq!((after.attack, after.armour, after.dex), (before.attack + 5, 5, before.dex - 1));
    assert_eq!(["dagger", "sword"].map(|ware| owner.spare(ware)), [1, 0]);

    let town = owner.act(json!({"do": "dismiss", "adventurer": before.id})).unwrap();
    assert_eq!(["dagger", "sword", "chain_mail"].map(|ware| owner.spare(ware)), [1; 3]);
    assert!(
        town.adventurers[0].id != before.id && town.adventurers[0].class == "knight",
        "a town is never empty"
    );
    let town = owner.act(json!({"do": "start_over"})).unwrap();
    assert_eq!((town.purse.gold, town.reputation, owner.spare("sword")), (60, 0, 0));
}

#[test]
fn the_farm_yields_over_time_up_to_a_full_barn() {
    let mut owner = Owner::new();
    let mut purse_after = |minutes: u64, deed: &str| {
        owner.now_ms += minutes * MINUTE_MS;
        owner.act(json!({"do": deed})).map(|town| [town.purse.gold, town.purse.materials])
    };
    assert_eq!(purse_after(7, "harvest"), Ok([64, 5]));
    assert_eq!(
        purse_after(0, "upgrade_farm"),
        Err("that takes 6 materials, and you have 5".into())
    );
    assert_eq!(purse_after(3, "upgrade_farm"), Ok([8, 0]));
    assert_eq!(purse_after(60, "harvest"), Ok([8 + 96, 24]));
    assert_eq!(purse_after(9000, "harvest"), Ok([104 + 8 * 96, 24 + 8 * 24]));
    assert_eq!(purse_after(0, "harvest"), Ok([872, 216]));
}

#[test]
fn a_skirmish_takes_nobody_and_changes_nothing() {
    let mut owner = Owner::established();
    let before = owner.town();
    owner.travel(skirmish("meter", &[[1, 1, 1]], &[[9, 9, 9]]), up_to(0));
    assert_eq!(owner.town(), before);
}

#[test]
fn a_company_starts_where_its_slowest_member_stopped_and_bots_bring_hirelings() {
    let mut entrants = players(4);
    entrants[3].by = By::Bot;
    for (entrant, rooms) in entrants.iter_mut().zip([5, 3, 2]) {
        let mut owner = Owner::new();
        owner.edit(|town| town.progress = [(0, Progress { rooms, clues: 0 })].into());
        entrant.party = Some(Json::of(&owner.enter(&json!({})).unwrap()));
    }
    let view = Match::new(json!({}), &entrants, 0).view();
    let heroes: Vec<_> =
        view.combatants.iter().map(|each| (each.seat.unwrap().0, &*each.kind)).collect();
    assert_eq!(view.combatants[2].name, view.combatants[0].name.clone() + " 3");
    assert_eq!((view.explored, &heroes[2..]), (40, &[(2, "knight"), (3, "cleric")][..]));
}

#[test]
fn the_town_lists_its_trips_and_warns_of_sending_out_a_fallen_party() {
    let (mut owner, none) = (Owner::new(), Json::empty_object());
    assert_eq!(owner.stay().enter(&none, &none).unwrap().warning, None);
    owner.travel(json!({}), |_| json!({"vote": "leave"}));
    owner.travel(json!({}), |(_, view)| match view.ready.first() {
        Some(hero) => json!({"actions": [{"actor": hero, "do": "defend"}]}),
        None => json!({"vote": "explore"}),
    });
    let town = owner.town();
    assert_eq!(town.last_trip.unwrap().changes[0], "The party fell, and your loot was lost.");
    assert_eq!(town.earlier_trips[0].changes, ["You brought no loot home."]);
    let warning = owner.stay().enter(&none, &none).unwrap().warning.unwrap();
    assert!(warning.starts_with("Bad wounds heal only in town: "), "{warning}");
}
