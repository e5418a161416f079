//! The gang: an account's people, cars and money between matches.

mod crew;
mod deeds;
mod entry;
mod homecoming;
mod jobs;
mod look;
mod prizes;
mod settle;
mod stakes;
mod trade;
mod travel;
pub(crate) mod workshop;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_engine::{CharacterId, Ending, Home, Json, MatchId, Refusal, Resident};
use turnpike_road_types::{
    CarId, Deed, Entry, Epitaph, FIRST_TOWN, FightRecord, Gang, GunId, MatchResult, Offer, Options,
    Party, Person, Rig, words::dollars,
};

use self::{entry::is_aboard, jobs::Jobs, travel::Ambush};
use crate::{Road, people, wasteland::atlas::Town};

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
    #[serde(default = "first_town")]
    town: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ambush: Option<Ambush>,
    /// How many it has of each part that is not fitted.
    #[serde(default)]
    spares: BTreeMap<String, u32>,
    #[serde(default)]
    jobs: Jobs,
    /// Newest first.
    #[serde(default)]
    memorial: Vec<Epitaph>,
}

/// Rules version 1 had no towns.
fn first_town() -> String {
    FIRST_TOWN.into()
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
    #[serde(default)]
    vehicles_beaten: u32,
    /// Newest first.
    #[serde(default)]
    fights: Vec<FightRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredCar {
    id: CarId,
    pub(crate) rig: Rig,
    /// Who was told to fire which gun in its last fight.
    #[serde(default)]
    gunners: Vec<(GunId, CharacterId)>,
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
            town: first_town(),
            ambush: None,
            spares: BTreeMap::new(),
            jobs: Jobs::default(),
            memorial: Vec::new(),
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
        stakes::of(options, party)
    }

    fn warning(options: &Options, party: &Party) -> Option<String> {
        stakes::warning(options, party)
    }

    fn settle(gang: &mut StoredGang, ending: &Ending<Self>, visit: &mut Visit) {
        settle::settle(gang, ending, visit);
    }

    fn changes(_: &StoredGang, after: &StoredGang, _: &Ending<Self>) -> Vec<String> {
        after.results.first().map(|result| result.changes.clone()).unwrap_or_default()
    }
}

impl StoredGang {
    fn town(&self) -> &'static Town {
        Town::named(&self.town)
    }

    /// Someone whose driving and gunnery are in these ranges, and who is not in the gang yet.
    fn new_person(&self, skills: [[u8; 2]; 2], visit: &mut Visit) -> Person {
        let known = self.members.iter().map(|member| &member.person).chain(&self.recruits);
        let known_names: Vec<_> = known.map(|person| person.name.as_str()).collect();
        let skills =
            skills.map(|[least, most]| least + visit.dice.below((most - least + 1).into()) as u8);
        let mut person = people::person(&known_names, skills, &mut visit.dice);
        person.id = Some(visit.new_character_id());
        person
    }

    fn find_recruits(&mut self, visit: &mut Visit) {
        for _ in self.recruits.len()..RECRUITS {
            let recruit = self.new_person(self.town().recruits, visit);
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
            vehicles_beaten: 0,
            fights: Vec::new(),
        });
    }

    fn add_car(&mut self, rig: Rig) {
        self.cars_bought += 1;
        self.cars.push(StoredCar { id: CarId(self.cars_bought), rig, gunners: Vec::new() });
    }

    fn add_spare(&mut self, part: &str) {
        *self.spares.entry(part.into()).or_default() += 1;
    }

    fn take_spare(&mut self, part: &str) -> Result<(), Refusal> {
        let count = self
            .spares
            .remove(part)
            .ok_or_else(|| Refusal::at("part", format!("you have no spare {part:?}")))?;
        self.spares.extend((count > 1).then(|| (part.into(), count - 1)));
        Ok(())
    }

    fn earn(&mut self, amount: u32) {
        self.money = self.money.saturating_add(amount);
    }

    /// Below 0, the gang is paid.
    fn pay(&mut self, cost: i32) -> Result<(), Refusal> {
        self.check_funds(cost)?;
        self.money = self.money.saturating_add_signed(-cost);
        Ok(())
    }

    fn check_funds(&self, cost: i32) -> Result<(), Refusal> {
        match u32::try_from(cost) {
            Ok(price) if price > self.money => Err(Refusal::new(format!(
                "that costs {}, and you have {}",
                dollars(price),
                dollars(self.money)
            ))),
            _ => Ok(()),
        }
    }

    fn check_is_in_town(&self) -> Result<(), Refusal> {
        match &self.ambush {
            Some(ambush) => Err(Refusal::new(format!(
                "you are ambushed on the road to {}, and must play that match first",
                Town::named(&ambush.to).title()
            ))),
            None => Ok(()),
        }
    }

    /// An offer of a deed that needs a town. It is barred by `checked`, or if the gang cannot pay.
    fn offer(
        &self,
        label: String,
        effect: String,
        cost: i32,
        deed: Deed,
        checked: Result<(), Refusal>,
    ) -> Offer {
        let barred =
            self.check_is_in_town().and(checked).and_then(|()| self.check_funds(cost)).err();
        Offer { label, effect, cost, deed, barred: barred.map(|why| why.to_string()) }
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
    /// As in `sedan 2`.
    fn name(&self) -> String {
        format!("{} {}", self.rig.chassis, self.id.0)
    }

    fn current_match(&self, visit: &Visit) -> Option<MatchId> {
        visit.match_of(|party| party.vehicles.iter().any(|each| each.car == Some(self.id)))
    }
}
