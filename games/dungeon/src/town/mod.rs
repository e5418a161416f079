//! The town: an account's adventurers, goods, farm and progress between trips.

mod deeds;
mod farm;
mod look;
mod people;
mod trips;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{Deed, Entry, Goods, Homecoming, Options, Town};
use turnpike_engine::{Ending, Home, Refusal, Resident};

use self::{farm::Farm, people::Person};
pub(crate) use self::{
    people::{fresh_name, scarcest_class},
    trips::Party,
};
use crate::{
    Dungeon,
    catalogue::{CATALOGUE, Class},
    state::Progress,
};

const FIRST_PURSE: Goods = Goods::new(60, 4);
const ACTIVE_MAX: usize = 4;
const PEOPLE_MAX: usize = 12;
const RECRUITS_MAX: u32 = 4;

type Visit = turnpike_engine::Visit<Party>;

/// The town as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estate {
    pub(crate) purse: Goods,
    pub(crate) people: Vec<Person>,
    recruits: Vec<Person>,
    /// Wares that nobody wears. Items that are on a trip count until they are known to be used.
    stock: BTreeMap<String, u32>,
    farm: Farm,
    /// By dungeon.
    pub(crate) progress: BTreeMap<usize, Progress>,
    last_trip: Option<Homecoming>,
}

impl Home for Dungeon {
    type Home = Estate;
    type HomeView = Town;
    type Deed = Deed;
    type Entry = Entry;
    type Party = Party;

    fn found(visit: &mut Visit) -> Estate {
        let mut estate = Estate {
            purse: FIRST_PURSE,
            people: Vec::new(),
            recruits: Vec::new(),
            stock: BTreeMap::new(),
            farm: Farm::new(visit.now_ms),
            progress: BTreeMap::new(),
            last_trip: None,
        };
        estate.find_a_first_hero(visit);
        estate
    }

    fn look(estate: &Estate, visit: &Visit) -> Town {
        look::look(estate, visit)
    }

    fn roster(estate: &Estate, visit: &Visit) -> Vec<Resident> {
        let resident = |person: &Person| {
            let resident = Resident::new(person.id, &person.name);
            resident.with_record(person.trips, person.wins).in_match(person.away_in(visit))
        };
        estate.people.iter().map(resident).collect()
    }

    fn act(estate: &mut Estate, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
        estate.act(deed, visit)
    }

    fn enter(
        estate: &mut Estate,
        options: &Options,
        _: Entry,
        visit: &mut Visit,
    ) -> Result<Party, Refusal> {
        estate.send_out(options, visit)
    }

    fn stakes(_: &Options, party: &Party) -> Vec<String> {
        party.stakes()
    }

    fn settle(estate: &mut Estate, ending: &Ending<Self>, visit: &mut Visit) {
        estate.welcome_back(ending, visit);
    }
}

impl Estate {
    fn progress_in(&self, dungeon: usize) -> Progress {
        self.progress.get(&dungeon).copied().unwrap_or_default()
    }

    /// They open in order, so this is also the position of the last one that is open.
    fn cleared(&self) -> usize {
        let places = CATALOGUE.dungeons.iter().enumerate();
        places.take_while(|(index, place)| self.progress_in(*index).rooms >= place.rooms).count()
    }

    /// 1 for the cave, 2 more for the next dungeon, and so on.
    fn reputation(&self) -> u32 {
        (1..=self.cleared() as u32).sum()
    }

    fn spare(&self, ware: &str, visit: &Visit) -> u32 {
        let away = visit.away.iter().filter_map(|away| away.party.items.get(ware)).sum();
        self.stock.get(ware).map_or(0, |count| count.saturating_sub(away))
    }

    fn change_stock(&mut self, ware: &str, by: i32) {
        let count = self.stock.entry(ware.into()).or_default();
        *count = count.saturating_add_signed(by);
        self.stock.retain(|_, count| *count > 0);
    }

    fn earn(&mut self, goods: Goods) {
        self.purse.gold = self.purse.gold.saturating_add(goods.gold);
        self.purse.materials = self.purse.materials.saturating_add(goods.materials);
    }

    fn known(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().chain(&self.recruits)
    }

    fn stranger(&self, class: &Class, level: u32, visit: &mut Visit) -> Person {
        let name = fresh_name(self.known().map(|each| each.name.as_str()), &mut visit.dice);
        Person::new(visit.new_character_id(), name, class, level)
    }

    /// A town is never without one, so no player can be ruined.
    fn find_a_first_hero(&mut self, visit: &mut Visit) {
        if self.people.is_empty() {
            let mut hero = self.stranger(&CATALOGUE.classes[0], 1, visit);
            hero.active = true;
            self.people.push(hero);
        }
    }

    /// Reputation brings more of them, and better.
    fn find_recruits(&mut self, visit: &mut Visit) {
        let reputation = self.reputation();
        self.recruits.clear();
        for _ in 0..(reputation * 3).min(RECRUITS_MAX) {
            let class = scarcest_class(self.known().map(|each| each.class.as_str()));
            self.recruits.push(self.stranger(class, 1 + reputation / 2, visit));
        }
    }
}
