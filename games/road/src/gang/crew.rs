//! A gang's members between matches: hiring, specialisms and injuries.

use turnpike_engine::{CharacterId, Dice, Refusal};
use turnpike_protocol::words::{spelled, title};
use turnpike_road_types::{Deed, Injury, Offer, Person, Specialism, words::listed};

use super::{MEMBERS_MAX, StoredGang, StoredMember, Visit};
use crate::{
    combat::aim::{FOR_A_MARKSMAN, FOR_A_ROCKETEER, FOR_DODGING},
    people::{BAD_EYE, BAD_HAND, BAD_LEG, BAD_NERVES},
    wasteland::atlas::{ATLAS, Town},
};

/// At each of these, in driving and in gunnery, a member may choose one of that skill's specialisms.
const THRESHOLDS: [u8; 3] = [50, 70, 85];
const TREATMENT: i32 = 2500;
const INJURIES: [Injury; 4] = [Injury::BadEye, Injury::BadHand, Injury::BadLeg, Injury::BadNerves];

struct Skill {
    name: &'static str,
    level: u8,
    specialisms: [Specialism; 4],
}

fn skills(person: &Person) -> [Skill; 2] {
    use Specialism::*;
    [
        Skill {
            name: "driving",
            level: person.driving,
            specialisms: [Dodger, Rammer, Scavenger, Medic],
        },
        Skill {
            name: "gunnery",
            level: person.gunnery,
            specialisms: [Marksman, Rocketeer, Tracker, Loader],
        },
    ]
}

impl Skill {
    /// The threshold at which the next specialism is earned, if there is one.
    fn next_threshold(&self, person: &Person) -> Option<u8> {
        THRESHOLDS.get(self.specialisms.iter().filter(|&&each| person.is(each)).count()).copied()
    }

    fn has_a_choice(&self, person: &Person) -> bool {
        self.next_threshold(person).is_some_and(|threshold| self.level >= threshold)
    }
}

pub(super) fn has_a_choice(person: &Person) -> bool {
    skills(person).iter().any(|skill| skill.has_a_choice(person))
}

fn specialism_in_words(specialism: Specialism) -> String {
    match specialism {
        Specialism::Dodger => format!(
            "At the wheel and above 36 km/h, shots are {} points less likely to hit.",
            -FOR_DODGING
        ),
        Specialism::Rammer => "At the wheel, collisions do the car half the damage.".into(),
        Specialism::Scavenger => "The squad strips far more parts from wrecks.".into(),
        Specialism::Medic => "Wounds to everyone aboard are a third smaller.".into(),
        Specialism::Marksman => {
            format!("Bullets and shells are {FOR_A_MARKSMAN} points more likely to hit.")
        }
        Specialism::Rocketeer => {
            format!("Rockets are {FOR_A_ROCKETEER} points more likely to hit.")
        }
        Specialism::Tracker => "A target's motion spoils the aim half as much.".into(),
        Specialism::Loader => "Rockets and cannon reload a turn sooner.".into(),
        Specialism::Unknown => String::new(),
    }
}

pub(super) fn injury_in_words(injury: Injury) -> String {
    match injury {
        Injury::BadEye => format!("a bad eye, which costs {BAD_EYE} gunnery"),
        Injury::BadHand => format!("a bad hand, which costs {BAD_HAND} driving"),
        Injury::BadLeg => format!("a bad leg, which costs {BAD_LEG} speed"),
        Injury::BadNerves => format!("bad nerves, which start each fight at {BAD_NERVES} stress"),
        Injury::Unknown => String::new(),
    }
}

/// Gives someone an injury that they do not have yet.
pub(super) fn injure(person: &mut Person, dice: &mut Dice) -> Option<Injury> {
    let others =
        Vec::from_iter(INJURIES.into_iter().filter(|injury| !person.injuries.contains(injury)));
    let injury = *dice.pick(&others)?;
    person.injuries.push(injury);
    Some(injury)
}

pub(super) fn recruit_price(person: &Person) -> u32 {
    let (driving, gunnery) = (u32::from(person.driving), u32::from(person.gunnery));
    ((driving * driving + gunnery * gunnery) / 8 + 20 * u32::from(person.speed)) / 10 * 10
}

pub(super) fn hire(
    gang: &mut StoredGang,
    id: CharacterId,
    visit: &mut Visit,
) -> Result<(), Refusal> {
    let index = gang.recruits.iter().position(|recruit| recruit.id == Some(id));
    let recruit =
        gang.recruits.remove(index.ok_or_else(|| Refusal::new("that recruit is not on offer"))?);
    if gang.members.len() >= MEMBERS_MAX {
        return Err(Refusal::new(format!("a gang has {MEMBERS_MAX} members at most")));
    }
    gang.pay(recruit_price(&recruit) as i32)?;
    gang.add_member(recruit);
    gang.find_recruits(visit);
    Ok(())
}

pub(super) fn dismiss(
    gang: &mut StoredGang,
    id: CharacterId,
    visit: &Visit,
) -> Result<(), Refusal> {
    gang.members.remove(gang.free_member(id, visit)?);
    Ok(())
}

pub(super) fn specialise(
    gang: &mut StoredGang,
    id: CharacterId,
    specialism: Specialism,
    visit: &Visit,
) -> Result<(), Refusal> {
    let index = gang.free_member(id, visit)?;
    let person = &mut gang.members[index].person;
    let skill = skills(person).into_iter().find(|skill| skill.specialisms.contains(&specialism));
    let skill = skill.ok_or_else(|| Refusal::at("specialism", "there is no such specialism"))?;
    let why = match skill.next_threshold(person) {
        _ if person.is(specialism) => format!("is a {} already", spelled(&specialism)),
        None => format!("has all the specialisms that {} gives", skill.name),
        Some(threshold) if skill.level < threshold => {
            format!("needs {} {threshold} for that, and has {}", skill.name, skill.level)
        }
        Some(_) => {
            person.specialisms.push(specialism);
            return Ok(());
        }
    };
    Err(Refusal::new(format!("{} {why}", person.name)))
}

fn check_surgeon(town: &Town) -> Result<(), Refusal> {
    let towns =
        Vec::from_iter(ATLAS.towns.iter().filter(|town| town.has_a_surgeon).map(Town::title));
    let why = || format!("there are surgeons only in {}", listed(&towns).unwrap_or_default());
    town.has_a_surgeon.then_some(()).ok_or_else(|| Refusal::new(why()))
}

pub(super) fn treat(
    gang: &mut StoredGang,
    id: CharacterId,
    injury: Injury,
    visit: &Visit,
) -> Result<(), Refusal> {
    let index = gang.free_member(id, visit)?;
    check_surgeon(gang.town())?;
    let person = &mut gang.members[index].person;
    let at = person.injuries.iter().position(|&each| each == injury);
    person
        .injuries
        .remove(at.ok_or_else(|| Refusal::new(format!("{} has no such injury", person.name)))?);
    gang.pay(TREATMENT)
}

pub(super) fn notes(person: &Person) -> Vec<String> {
    let specialisms =
        person.specialisms.iter().map(|&it| format!("{}: {}", title(&it), specialism_in_words(it)));
    let injuries = person.injuries.iter().map(|&it| format!("Has {}.", injury_in_words(it)));
    let awaited = skills(person).into_iter().filter(|skill| !skill.has_a_choice(person));
    let awaited = awaited
        .filter_map(|skill| Some(format!("{} {}", skill.name, skill.next_threshold(person)?)));
    let next = Some(Vec::from_iter(awaited).join(" or ")).filter(|text| !text.is_empty());
    specialisms
        .chain(injuries)
        .chain(next.map(|text| format!("Earns a specialism at {text}.")))
        .collect()
}

pub(super) fn offers(gang: &StoredGang, StoredMember { person, .. }: &StoredMember) -> Vec<Offer> {
    let Some(member) = person.id else { return Vec::new() };
    let open = skills(person).into_iter().filter(|skill| skill.has_a_choice(person));
    let specialisms = open.flat_map(|skill| skill.specialisms).filter(|&it| !person.is(it));
    let choice = |specialism| Offer {
        label: format!("Become a {}", spelled(&specialism)),
        effect: format!("{} The choice is for good.", specialism_in_words(specialism)),
        cost: 0,
        deed: Deed::Specialise { member, specialism },
        barred: None,
    };
    let treatment = |&injury: &Injury| {
        let (label, effect) =
            (format!("Treat the {}", spelled(&injury)), "A surgeon cures it at once.".into());
        gang.offer(
            label,
            effect,
            TREATMENT,
            Deed::Treat { member, injury },
            check_surgeon(gang.town()),
        )
    };
    specialisms.map(choice).chain(person.injuries.iter().map(treatment)).collect()
}
