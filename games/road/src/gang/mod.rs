//! The gang: an account's people, cars and money between matches.

mod deeds;
mod entry;
mod look;
mod prices;
mod prizes;
mod settle;

use serde::{Deserialize, Serialize};
use turnpike_engine::{CharacterId, Ending, Home, Json, MatchId, Refusal, Resident};
use turnpike_road_types::{CarId, Deed, Entry, Gang, MatchResult, Options, Party, Person, Rig};

use self::entry::is_aboard;
use crate::{Road, people};

/// Enough for a buggy or a sedan.
const FIRST_MONEY: u32 = 4000;
const RECRUITS: usize = 3;
const MEMBERS_MAX: usize = 64;
const CARS_MAX: usize = 16;
pub(crate) const HEALING_MS_PER_POINT: u64 = 60_000;

type Visit = turnpike_engine::Visit<Party>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredGang {
    pub(crate) money: u32,
    pub(crate) members: Vec<StoredMember>,
    pub(crate) cars: Vec<StoredCar>,
    cars_bought: u32,
    recruits: Vec<Person>,
    /// Newest first.
    results: Vec<MatchResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredMember {
    /// `person.health` is the health at `hurt_ms`, before any healing since.
    pub(crate) person: Person,
    hurt_ms: u64,
    /// Progress towards the next point of driving and of gunnery, in hundredths.
    learning: [u32; 2],
    matches_played: u32,
    matches_won: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredCar {
    id: CarId,
    pub(crate) rig: Rig,
}

impl Home for Road {
    type Home = StoredGang;
    type HomeView = Gang;
    type Deed = Deed;
    type Entry = Entry;
    type Party = Party;

    fn found(visit: &mut Visit) -> StoredGang {
        let mut gang = StoredGang {
            money: FIRST_MONEY,
            members: Vec::new(),
            cars: Vec::new(),
            cars_bought: 0,
            recruits: Vec::new(),
            results: Vec::new(),
        };
        gang.find_recruits(visit);
        gang
    }

    fn look(gang: &StoredGang, visit: &Visit) -> Gang {
        look::look(gang, visit)
    }

    fn roster(gang: &StoredGang, visit: &Visit) -> Vec<Resident> {
        let resident = |member: &StoredMember| {
            let resident = Resident::new(member.person.id?, &member.person.name)
                .with_record(member.matches_played, member.matches_won);
            Some(resident.in_match(member.current_match(visit)))
        };
        gang.members.iter().filter_map(resident).collect()
    }

    fn act(gang: &mut StoredGang, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
        deeds::act(gang, deed, visit)
    }

    fn enter(
        gang: &mut StoredGang,
        options: &Options,
        entry: Entry,
        visit: &mut Visit,
    ) -> Result<Party, Refusal> {
        entry::enter(gang, options, entry, visit)
    }

    fn suggest(gang: &StoredGang, options: &Options, visit: &Visit) -> Option<Json> {
        entry::own_cars(gang, options, visit).as_ref().map(Json::of)
    }

    fn stakes(options: &Options, party: &Party) -> Vec<String> {
        entry::stakes(options, party)
    }

    fn settle(gang: &mut StoredGang, ending: &Ending<Self>, visit: &mut Visit) {
        settle::settle(gang, ending, visit);
    }

    fn changes(_: &StoredGang, after: &StoredGang, _: &Ending<Self>) -> Vec<String> {
        after.results.first().map(|result| result.changes.clone()).unwrap_or_default()
    }
}

impl StoredGang {
    /// Someone with skills from `least` to `most`, who is not in the gang yet.
    fn new_person(&self, [least, most]: [u8; 2], visit: &mut Visit) -> Person {
        let known = self.members.iter().map(|member| &member.person).chain(&self.recruits);
        let known_names: Vec<_> = known.map(|person| person.name.as_str()).collect();
        let skills = [(); 2].map(|()| least + visit.dice.below((most - least + 1).into()) as u8);
        let mut person = people::person(&known_names, skills, &mut visit.dice);
        person.id = Some(visit.new_character_id());
        person
    }

    fn find_recruits(&mut self, visit: &mut Visit) {
        const SKILLS: [u8; 2] = [40, 70];
        for _ in self.recruits.len()..RECRUITS {
            let recruit = self.new_person(SKILLS, visit);
            self.recruits.push(recruit);
        }
    }

    fn add_member(&mut self, person: Person) {
        self.members.push(StoredMember {
            person,
            hurt_ms: 0,
            learning: [0; 2],
            matches_played: 0,
            matches_won: 0,
        });
    }

    fn free_member(&self, id: CharacterId, visit: &Visit) -> Result<usize, Refusal> {
        let index = self.members.iter().position(|member| member.person.id == Some(id));
        let index =
            index.ok_or_else(|| Refusal::new(format!("nobody in your gang has the id {id}")))?;
        let member = &self.members[index];
        match member.current_match(visit) {
            Some(_) => Err(Refusal::new(format!("{} is in another match", member.person.name))),
            None => Ok(index),
        }
    }

    fn free_car(&self, id: CarId, visit: &Visit) -> Result<usize, Refusal> {
        let index = self.cars.iter().position(|car| car.id == id);
        let index =
            index.ok_or_else(|| Refusal::new(format!("your garage has no car {}", id.0)))?;
        match self.cars[index].current_match(visit) {
            Some(_) => Err(Refusal::new(format!("car {} is in a match", id.0))),
            None => Ok(index),
        }
    }
}

impl StoredMember {
    fn current_match(&self, visit: &Visit) -> Option<MatchId> {
        visit.match_of(|party| is_aboard(party, self.person.id))
    }

    fn heals_in_ms(&self, now_ms: u64) -> u64 {
        let needed_ms = (100 - u64::from(self.person.health)) * HEALING_MS_PER_POINT;
        needed_ms.saturating_sub(now_ms.saturating_sub(self.hurt_ms))
    }

    fn person_at(&self, now_ms: u64) -> Person {
        let mut person = self.person.clone();
        person.health = 100 - self.heals_in_ms(now_ms).div_ceil(HEALING_MS_PER_POINT) as u8;
        person
    }
}

impl StoredCar {
    fn current_match(&self, visit: &Visit) -> Option<MatchId> {
        visit.match_of(|party| party.vehicles.iter().any(|each| each.car == Some(self.id)))
    }
}
