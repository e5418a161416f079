//! Applies a finished match to the gang: damage, wounds, experience and the prize.

use turnpike_engine::{Ending, Standing};
use turnpike_road_types::{MatchResult, Person};

use super::{StoredCar, StoredGang, StoredMember, Visit, prices, prizes};
use crate::{Road, state::Rider};

const RESULTS_KEPT: usize = 10;
/// Experience in hundredths of a skill point, for someone whose skill is 0.
const FOR_A_TURN_DRIVEN: u32 = 7;
const FOR_A_SHOT_FIRED: u32 = 20;
const LEARNING_MAX: u32 = 600;

pub(super) fn settle(gang: &mut StoredGang, ending: &Ending<Road>, visit: &mut Visit) {
    let scene = &ending.scene.scene;
    let standing = ending.standing().unwrap_or(Standing::new(ending.seat, 1, false));
    let mut result = MatchResult {
        match_id: ending.match_id,
        mode: scene.mode,
        place: standing.place,
        won: standing.won,
        prize: if scene.for_keeps { prizes::of(ending, standing) } else { 0 },
        wounded: Vec::new(),
        killed: Vec::new(),
        changes: Vec::new(),
    };
    let mut details = Vec::new();
    let cars = ending.state.cars.iter().filter(|car| car.seat == ending.seat);
    for (entered, car) in ending.party.vehicles.iter().zip(cars) {
        let garaged = gang.cars.iter_mut().find(|own| Some(own.id) == entered.car);
        if let Some(own) = garaged.filter(|_| scene.for_keeps && scene.mode.is_armed()) {
            own.rig = car.rig.clone();
            details.extend(damage_in_words(own));
        }
        for (before, rider) in entered.crew.iter().zip(&car.crew) {
            let member = gang.members.iter_mut().find(|each| each.person.id == before.id);
            let Some(member) = member else { continue };
            member.matches_played += 1;
            member.matches_won += u32::from(standing.won);
            if scene.for_keeps {
                member.learn(rider);
                let is_alive = rider.person.health > 0;
                details.extend(learning_in_words(before, &member.person).filter(|_| is_alive));
                member.apply_wounds(before, &rider.person, visit.now_ms, &mut result);
            }
        }
    }
    gang.members.retain(|member| member.person.health > 0);
    gang.earn(result.prize);
    let mut result = in_words(result);
    result.changes.extend(details);
    gang.results.insert(0, result);
    gang.results.truncate(RESULTS_KEPT);
    // Replace the oldest recruit, so that the offer changes after each match.
    gang.recruits.rotate_left(1);
    gang.recruits.pop();
    gang.find_recruits(visit);
}

/// Adds the sentences about the prize and the crew, unless the result has them. 0.1.0 stored none.
pub(super) fn in_words(mut result: MatchResult) -> MatchResult {
    if result.changes.is_empty() {
        let killed = result.killed.iter().map(|name| format!("{name} was killed."));
        let wounded = result.wounded.iter().map(|name| format!("{name} was wounded."));
        let prize = match result.prize {
            0 => "There was no prize.".into(),
            prize => format!("You earned ${prize}."),
        };
        result.changes = killed.chain(wounded).chain([prize]).collect();
    }
    result
}

fn damage_in_words(StoredCar { id, rig }: &StoredCar) -> Option<String> {
    let state = if rig.hull == 0 || rig.engine == 0 { "cannot move" } else { "is damaged" };
    let (chassis, price) = (&rig.chassis, prices::of_repair(rig));
    (price > 0).then(|| format!("Your {chassis} {} {state}. Repairs cost ${price}.", id.0))
}

fn learning_in_words(before: &Person, after: &Person) -> Option<String> {
    let skills =
        [("driving", before.driving, after.driving), ("gunnery", before.gunnery, after.gunnery)];
    let risen = skills.into_iter().filter(|(_, was, now)| now > was);
    let risen = Vec::from_iter(risen.map(|(skill, _, now)| format!("{skill} {now}")));
    (!risen.is_empty()).then(|| format!("{} now has {}.", after.name, risen.join(" and ")))
}

impl StoredMember {
    /// The more that someone knows, the slower they learn.
    fn learn(&mut self, rider: &Rider) {
        let practice = [
            FOR_A_TURN_DRIVEN * u32::from(rider.turns_driven),
            FOR_A_SHOT_FIRED * u32::from(rider.shots_fired),
        ];
        let skills = [&mut self.person.driving, &mut self.person.gunnery].into_iter();
        for ((skill, learning), practice) in skills.zip(&mut self.learning).zip(practice) {
            *learning += practice.min(LEARNING_MAX) * (100 - u32::from(*skill)) / 100;
            *skill = (*skill + (*learning / 100) as u8).min(100);
            *learning %= 100;
        }
    }

    /// Older wounds have gone on healing during the match.
    fn apply_wounds(
        &mut self,
        before: &Person,
        after: &Person,
        now_ms: u64,
        result: &mut MatchResult,
    ) {
        let (health, names) = match before.health - after.health {
            0 => return,
            _ if after.health == 0 => (0, &mut result.killed),
            lost => (self.person_at(now_ms).health.max(before.health) - lost, &mut result.wounded),
        };
        names.push(after.name.clone());
        (self.person.health, self.hurt_ms) = (health, now_ms);
    }
}
