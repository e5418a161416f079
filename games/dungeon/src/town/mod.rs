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

const STARTING_PURSE: Goods = Goods::new(60, 4);
const ACTIVE_MAX: usize = 4;
const PEOPLE_MAX: usize = 12;
const RECRUITS_MAX: u32 = 4;

type Visit = turnpike_engine::Visit<Party>;

/// The town as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredTown {
    pub(crate) purse: Goods,
    pub(crate) people: Vec<Person>,
    recruits: Vec<Person>,
    /// Wares that nobody wears. Items taken on a trip stay counted here until the party returns.
    stock: BTreeMap<String, u32>,
    farm: Farm,
    /// By dungeon.
    pub(crate) progress: BTreeMap<usize, Progress>,
    last_trip: Option<Homecoming>,
    /// Newest first.
    #[serde(default)]
    earlier_trips: Vec<Homecoming>,
}

impl Home for Dungeon {
    type Home = StoredTown;
    type HomeView = Town;
    type Deed = Deed;
    type Entry = Entry;
    type Party = Party;

    fn found(visit: &mut Visit) -> StoredTown {
        let mut town = StoredTown {
            purse: STARTING_PURSE,
            people: Vec::new(),
            recruits: Vec::new(),
            stock: BTreeMap::new(),
            farm: Farm::new(visit.now_ms),
            progress: BTreeMap::new(),
            last_trip: None,
            earlier_trips: Vec::new(),
        };
        town.ensure_a_hero(visit);
        town
    }

    fn look(town: &StoredTown, visit: &Visit) -> Town {
        look::look(town, visit)
    }

    fn roster(town: &StoredTown, visit: &Visit) -> Vec<Resident> {
        let resident = |person: &Person| {
            let resident = Resident::new(person.id, &person.name);
            resident.with_record(person.trips, person.wins).in_match(person.away_in(visit))
        };
        town.people.iter().map(resident).collect()
    }

    fn act(town: &mut StoredTown, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
        town.act(deed, visit)
    }

    fn enter(
        town: &mut StoredTown,
        options: &Options,
        _: Entry,
        visit: &mut Visit,
    ) -> Result<Party, Refusal> {
        town.new_party(options, visit)
    }

    fn warning(_: &Options, party: &Party) -> Option<String> {
        party.warning()
    }

    fn stakes(_: &Options, party: &Party) -> Vec<String> {
        party.stakes()
    }

    fn settle(town: &mut StoredTown, ending: &Ending<Self>, visit: &mut Visit) {
        town.settle_trip(ending, visit);
    }

    fn changes(_: &StoredTown, after: &StoredTown, ending: &Ending<Self>) -> Vec<String> {
        let trip = after.last_trip.as_ref().filter(|trip| trip.match_id == ending.match_id);
        trip.map(|trip| trips::in_words(trip.clone()).changes).unwrap_or_default()
    }
}

impl StoredTown {
    fn progress_in(&self, dungeon: usize) -> Progress {
        self.progress.get(&dungeon).copied().unwrap_or_default()
    }

    /// How many dungeons are cleared. They open in order, so this also indexes the last open one.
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

    fn everyone(&self) -> impl Iterator<Item = &Person> {
        self.people.iter().chain(&self.recruits)
    }

    fn new_person(&self, class: &Class, level: u32, visit: &mut Visit) -> Person {
        let name = fresh_name(self.everyone().map(|each| each.name.as_str()), &mut visit.dice);
        Person::new(visit.new_character_id(), name, class, level)
    }

    /// Gives an empty town a free hero, so that a player can always go on.
    fn ensure_a_hero(&mut self, visit: &mut Visit) {
        if self.people.is_empty() {
            let mut hero = self.new_person(&CATALOGUE.classes[0], 1, visit);
            hero.active = true;
            self.people.push(hero);
        }
    }

    /// Replaces the recruits. A higher reputation brings more of them, at higher levels.
    fn find_recruits(&mut self, visit: &mut Visit) {
        let reputation = self.reputation();
        self.recruits.clear();
        for _ in 0..(reputation * 3).min(RECRUITS_MAX) {
            let class = scarcest_class(self.everyone().map(|each| each.class.as_str()));
            self.recruits.push(self.new_person(class, 1 + reputation / 2, visit));
        }
    }
}
