//! Applies a finished match to the gang: damage, wounds, experience and the prize.

use turnpike_engine::{Ending, Standing};
use turnpike_protocol::words::{ordinal, title};
use turnpike_road_types::{
    CarId, Entered, Epitaph, FightRecord, MatchResult, Person, Rig, words::dollars,
};

use super::{StoredCar, StoredGang, StoredMember, Visit, crew, homecoming, prizes};
use crate::{
    Road,
    build::worth,
    state::{Car, Rider},
};

const RESULTS_KEPT: usize = 10;
const FIGHTS_KEPT: usize = 12;
const EPITAPHS_KEPT: usize = 100;
/// Experience in hundredths of a skill point, for someone whose skill is 0.
const FOR_A_TURN_DRIVEN: u32 = 7;
const FOR_A_SHOT_FIRED: u32 = 20;
const LEARNING_MAX: u32 = 600;
/// In percent, for someone who ends a fight down. One who is left behind on a scout is always injured.
const INJURY_CHANCE: u32 = 50;

/// What one car's crew has been through.
struct Ordeal<'a> {
    /// As in `Scout near Tollgate: won 2 fights`.
    summary: &'a str,
    is_won: bool,
    is_a_fight: bool,
    vehicles_beaten: u32,
    is_left_behind: bool,
}

pub(super) fn settle(gang: &mut StoredGang, ending: &Ending<Road>, visit: &mut Visit) {
    let (scene, state) = (&ending.scene.scene, ending.state);
    let standing = ending.standing().unwrap_or(Standing::new(ending.seat, 1, false));
    let mut result = MatchResult {
        match_id: ending.match_id,
        mode: scene.mode,
        place: standing.place,
        won: standing.won,
        prize: 0,
        wounded: Vec::new(),
        killed: Vec::new(),
        changes: Vec::new(),
        headline: state.trip.as_ref().map(|trip| homecoming::headline(ending, trip)),
    };
    let placing =
        if standing.won { "won".into() } else { format!("came {}", ordinal(standing.place)) };
    let summary = result.headline.clone().unwrap_or(format!(
        "{} at {}: {placing}",
        title(&scene.mode),
        title(&scene.track)
    ));
    let mut details = Vec::new();
    let cars = state.cars().filter(|(_, car)| car.seat == ending.seat);
    for (entered, (id, car)) in ending.party.vehicles.iter().zip(cars) {
        let tally = state.trip.as_ref().map(|trip| &trip.tallies[usize::from(id.0)]);
        let victims =
            state.cars.iter().filter(|it| it.beaten_at.is_some() && it.last_hurt_by == Some(id));
        let ordeal = Ordeal {
            summary: &summary,
            is_won: standing.won,
            is_a_fight: scene.for_keeps && scene.mode.is_armed(),
            vehicles_beaten: tally.map_or(victims.count() as u32, |tally| tally.vehicles_beaten),
            is_left_behind: tally.is_some_and(|tally| !tally.is_recovered && !car.has_come_back()),
        };
        if let Some(own) = gang.car_mut(entered.car).filter(|_| ordeal.is_a_fight) {
            own.keep_damage(entered, car);
            details
                .extend(own.damage_in_words().filter(|_| tally.is_none() || car.has_come_back()));
        }
        for (before, rider) in entered.crew.iter().zip(&car.crew) {
            let member = gang.members.iter_mut().find(|each| each.person.id == before.id);
            let Some(member) = member else { continue };
            member.matches_played += 1;
            member.matches_won += u32::from(ordeal.is_won);
            if scene.for_keeps {
                details.extend(member.come_back(before, rider, &ordeal, &mut result, visit));
            }
        }
    }
    bury_the_dead(gang, &summary, &result, visit.now_ms);
    let outcome = match &state.trip {
        Some(trip) => homecoming::settle(gang, ending, trip, &mut result.prize, visit),
        None => {
            result.prize = if scene.for_keeps { prizes::of(ending, standing) } else { 0 };
            gang.earn(result.prize);
            vec![prize_in_words(result.prize)]
        }
    };
    result.changes = casualties(&result).chain(outcome).chain(details).collect();
    gang.results.insert(0, result);
    gang.results.truncate(RESULTS_KEPT);
    // Replace the oldest recruit, so that the offer changes after each match.
    gang.recruits.rotate_left(1);
    gang.recruits.pop();
    gang.find_recruits(visit);
}

fn casualties(result: &MatchResult) -> impl Iterator<Item = String> + use<> {
    let killed = result.killed.iter().map(|name| format!("{name} was killed."));
    Vec::from_iter(killed.chain(result.wounded.iter().map(|name| format!("{name} was wounded."))))
        .into_iter()
}

fn prize_in_words(prize: u32) -> String {
    if prize == 0 {
        "There was no prize.".into()
    } else {
        format!("You earned {}.", dollars(prize))
    }
}

/// Adds the sentences about the prize and the crew, unless the result has them. 0.1.0 stored none.
pub(super) fn in_words(mut result: MatchResult) -> MatchResult {
    if result.changes.is_empty() {
        result.changes = casualties(&result).chain([prize_in_words(result.prize)]).collect();
    }
    result
}

fn bury_the_dead(gang: &mut StoredGang, summary: &str, result: &MatchResult, now_ms: u64) {
    for StoredMember { person, matches_played, vehicles_beaten, .. } in
        gang.members.extract_if(.., |it| it.person.health == 0)
    {
        let Person { name, driving, gunnery, specialisms, .. } = person;
        let calling = specialisms.iter().map(|it| format!("{}. ", title(it))).collect::<String>();
        let (place, _) = summary.split_once(':').unwrap_or((summary, ""));
        let text = format!(
            "{place}. {calling}Driving {driving}, gunnery {gunnery}. Matches: {matches_played}. Vehicles beaten: {vehicles_beaten}."
        );
        gang.memorial.insert(0, Epitaph { name, died_ms: now_ms, match_id: result.match_id, text });
    }
    gang.memorial.truncate(EPITAPHS_KEPT);
}

impl StoredGang {
    pub(super) fn car_mut(&mut self, id: Option<CarId>) -> Option<&mut StoredCar> {
        self.cars.iter_mut().find(|own| Some(own.id) == id)
    }
}

impl StoredCar {
    /// Also remembers who was told to fire which gun.
    fn keep_damage(&mut self, entered: &Entered, car: &Car) {
        self.rig =
            Rig { cargo: std::mem::take(&mut self.rig.cargo), tuning: None, ..car.rig.clone() };
        let guns = car.rig.guns.iter().zip(&car.triggers);
        let posted = guns.filter_map(|(gun, trigger)| {
            Some((gun.id, entered.crew.get(usize::from(trigger.gunner?))?.id?))
        });
        self.gunners = posted.collect();
    }

    fn damage_in_words(&self) -> Option<String> {
        let state = if self.rig.can_move() { "is damaged" } else { "cannot move" };
        let price = worth::of_repair(&self.rig);
        (price > 0)
            .then(|| format!("Your {} {state}. Repairs cost {}.", self.name(), dollars(price)))
    }
}

fn learning_in_words(before: &Person, after: &Person) -> Option<String> {
    let skills =
        [("driving", before.driving, after.driving), ("gunnery", before.gunnery, after.gunnery)];
    let risen = skills.into_iter().filter(|(_, was, now)| now > was);
    let risen = Vec::from_iter(risen.map(|(skill, _, now)| format!("{skill} {now}")));
    (!risen.is_empty()).then(|| format!("{} now has {}.", after.name, risen.join(" and ")))
}

impl StoredMember {
    /// Returns what has changed in them, in sentences.
    fn come_back(
        &mut self,
        before: &Person,
        rider: &Rider,
        ordeal: &Ordeal,
        result: &mut MatchResult,
        visit: &mut Visit,
    ) -> Vec<String> {
        self.learn(rider);
        self.apply_wounds(before, &rider.person, visit.now_ms, result);
        let is_down = rider.person.health > 0 && !rider.person.is_able();
        let is_injured =
            is_down && (ordeal.is_left_behind || visit.dice.below(100) < INJURY_CHANCE);
        let injury = is_injured.then(|| crew::injure(&mut self.person, &mut visit.dice)).flatten();
        if ordeal.is_a_fight {
            self.vehicles_beaten += ordeal.vehicles_beaten;
            let fate = match before.health - rider.person.health {
                0 => "Unhurt",
                _ if is_down => "Went down",
                _ => "Wounded",
            };
            let (summary, shots, beaten) =
                (ordeal.summary, rider.shots_fired, ordeal.vehicles_beaten);
            let text = format!("{summary}. Shots: {shots}. Vehicles beaten: {beaten}. {fate}.");
            self.fights.insert(0, FightRecord { match_id: result.match_id, text });
            self.fights.truncate(FIGHTS_KEPT);
        }
        let name = &self.person.name;
        let can_specialise = crew::has_a_choice(&self.person) && !crew::has_a_choice(before);
        let sentences = [
            injury.map(|injury| format!("{name} is left with {}.", crew::injury_in_words(injury))),
            learning_in_words(before, &self.person),
            can_specialise.then(|| format!("{name} can choose a specialism.")),
        ];
        sentences.into_iter().flatten().filter(|_| rider.person.health > 0).collect()
    }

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
