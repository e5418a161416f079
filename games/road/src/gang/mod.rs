//! The gang: an account's people, cars and money between matches.

mod deeds;
mod entry;
mod look;
mod prices;
mod prizes;
mod settle;

use serde::{Deserialize, Serialize};
use turnpike_engine::{CharacterId, Ending, Home, MatchId, Refusal, Resident};
use turnpike_road_types::{CarId, Deed, Entry, Gang, MatchResult, Options, Party, Person, Rig};

use crate::{Road, people};

/// Enough for a buggy or a sedan.
const FIRST_MONEY: u32 = 4000;
const RECRUITS: usize = 3;
const MEMBERS_MAX: usize = 64;
const CARS_MAX: usize = 16;
pub(crate) const HEALING_MS_PER_POINT: u64 = 60_000;

type Visit = turnpike_engine::Visit<Party>;

/// The gang as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hideout {
    pub(crate) money: u32,
    pub(crate) members: Vec<Veteran>,
    pub(crate) cars: Vec<Garaged>,
    cars_bought: u32,
    recruits: Vec<Person>,
    /// Newest first.
    results: Vec<MatchResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Veteran {
    /// With the health that they had at `hurt_ms`.
    pub(crate) person: Person,
    hurt_ms: u64,
    /// Hundredths of the next point of driving and of gunnery.
    learning: [u32; 2],
    matches_played: u32,
    matches_won: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Garaged {
    id: CarId,
    pub(crate) rig: Rig,
}

impl Home for Road {
    type Home = Hideout;
    type HomeView = Gang;
    type Deed = Deed;
    type Entry = Entry;
    type Party = Party;

    fn found(visit: &mut Visit) -> Hideout {
        let mut gang = Hideout {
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

    fn look(gang: &Hideout, visit: &Visit) -> Gang {
        look::look(gang, visit)
    }

    fn roster(gang: &Hideout, visit: &Visit) -> Vec<Resident> {
        let resident = |member: &Veteran| {
            let resident = Resident::new(member.person.id?, &member.person.name);
            Some(
                resident
                    .with_record(member.matches_played, member.matches_won)
                    .in_match(member.away_in(visit)),
            )
        };
        gang.members.iter().filter_map(resident).collect()
    }

    fn act(gang: &mut Hideout, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
        deeds::act(gang, deed, visit)
    }

    fn enter(
        gang: &mut Hideout,
        options: &Options,
        entry: Entry,
        visit: &mut Visit,
    ) -> Result<Party, Refusal> {
        entry::enter(gang, options, entry, visit)
    }

    fn stakes(options: &Options, party: &Party) -> Vec<String> {
        entry::stakes(options, party)
    }

    fn settle(gang: &mut Hideout, ending: &Ending<Self>, visit: &mut Visit) {
        settle::settle(gang, ending, visit);
    }
}

impl Hideout {
    /// Someone with skills from `least` to `most`, who is not in the gang yet.
    fn stranger(&self, [least, most]: [u8; 2], visit: &mut Visit) -> Person {
        let known = self.members.iter().map(|member| &member.person).chain(&self.recruits);
        let company: Vec<_> = known.map(|person| person.name.as_str()).collect();
        let skills = [(); 2].map(|()| least + visit.dice.below((most - least + 1).into()) as u8);
        let mut person = people::person(&company, skills, &mut visit.dice);
        person.id = Some(visit.new_character_id());
        person
    }

    fn find_recruits(&mut self, visit: &mut Visit) {
        const SKILLS: [u8; 2] = [40, 70];
        for _ in self.recruits.len()..RECRUITS {
            let recruit = self.stranger(SKILLS, visit);
            self.recruits.push(recruit);
        }
    }

    fn take_on(&mut self, person: Person) {
        self.members.push(Veteran {
            person,
            hurt_ms: 0,
            learning: [0; 2],
            matches_played: 0,
            matches_won: 0,
        });
    }

    /// An index into the members, of one who is not in a match.
    fn free_member(&self, id: CharacterId, visit: &Visit) -> Result<usize, Refusal> {
        let index = self.members.iter().position(|member| member.person.id == Some(id));
        let index =
            index.ok_or_else(|| Refusal::new(format!("nobody in your gang has the id {id}")))?;
        match self.members[index].away_in(visit) {
            Some(_) => Err(Refusal::new(format!(
                "{} is in another match",
                self.members[index].person.name
            ))),
            None => Ok(index),
        }
    }

    /// An index into the cars, of one that is not in a match.
    fn free_car(&self, id: CarId, visit: &Visit) -> Result<usize, Refusal> {
        let index = self.cars.iter().position(|car| car.id == id);
        let index =
            index.ok_or_else(|| Refusal::new(format!("your garage has no car {}", id.0)))?;
        match self.cars[index].away_in(visit) {
            Some(_) => Err(Refusal::new(format!("car {} is in a match", id.0))),
            None => Ok(index),
        }
    }
}

impl Veteran {
    fn away_in(&self, visit: &Visit) -> Option<MatchId> {
        visit.match_of(|party| {
            party
                .vehicles
                .iter()
                .flat_map(|each| &each.crew)
                .any(|person| person.id == self.person.id)
        })
    }

    /// Until they are whole.
    fn heals_in_ms(&self, now_ms: u64) -> u64 {
        let needed_ms = (100 - u64::from(self.person.health)) * HEALING_MS_PER_POINT;
        needed_ms.saturating_sub(now_ms.saturating_sub(self.hurt_ms))
    }

    fn today(&self, now_ms: u64) -> Person {
        let mut person = self.person.clone();
        person.health = 100 - self.heals_in_ms(now_ms).div_ceil(HEALING_MS_PER_POINT) as u8;
        person
    }
}

impl Garaged {
    fn away_in(&self, visit: &Visit) -> Option<MatchId> {
        visit.match_of(|party| party.vehicles.iter().any(|each| each.car == Some(self.id)))
    }
}
