//! Who sets out, and what comes home.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{Goods, Homecoming, Initiative, Options, Scene, words::goods};
use turnpike_engine::{CharacterId, Ending, Refusal};
use turnpike_protocol::words::spelled;

use super::{Person, StoredTown, Visit, fresh_name};
use crate::{
    Dungeon,
    catalogue::{CATALOGUE, Place},
    fighter::Fighter,
    state::Progress,
};

/// The most that a party carries of each battle item.
const CARRIED_MAX: u32 = 5;
const EARLIER_TRIPS_KEPT: usize = 9;

/// What a player takes on a trip. It is empty for a skirmish.
#[derive(Default, Serialize, Deserialize)]
pub struct Party {
    /// A hero with no id is a volunteer, who goes when no adventurer is free.
    pub(crate) heroes: Vec<(Option<CharacterId>, Fighter)>,
    pub(crate) items: BTreeMap<String, u32>,
    pub(crate) progress: Progress,
}

/// Fills in `changes`, which is not stored.
pub(super) fn in_words(mut trip: Homecoming) -> Homecoming {
    let loot = match trip.reason.as_str() {
        _ if trip.loot != Goods::default() => format!("You brought home {}.", goods(trip.loot)),
        "defeat" => "The party fell, and your loot was lost.".into(),
        _ => "You brought no loot home.".into(),
    };
    trip.changes = [loot].into_iter().chain(trip.news.clone()).collect();
    trip
}

impl Party {
    pub(super) fn warning(&self) -> Option<String> {
        if let Some((None, _)) = self.heroes.first() {
            return Some("Nobody active is at home, so a volunteer would go.".into());
        }
        let hurt = self.heroes.iter().map(|(_, hero)| hero).filter(|it| it.hp * 2 < it.max_hp);
        let hurt = Vec::from_iter(hurt.map(|it| format!("{} ({}/{})", it.name, it.hp, it.max_hp)));
        (!hurt.is_empty()).then(|| format!("Bad wounds heal only in town: {}.", hurt.join(", ")))
    }

    pub(super) fn stakes(&self) -> Vec<String> {
        let stakes: &[&str] = match self.heroes.first() {
            None => &["Nothing is at stake."],
            Some((None, _)) => &[
                "No active adventurer is free, so a volunteer goes, and does not stay afterwards.",
                "If the party is wiped out, it loses this trip's loot.",
            ],
            Some(_) => &[
                "The fallen come home wounded, and items that are used are gone.",
                "If the party is wiped out, or you resign in a fight, you lose this trip's loot.",
            ],
        };
        stakes.iter().map(ToString::to_string).collect()
    }
}

impl StoredTown {
    pub(super) fn new_party(&self, options: &Options, visit: &mut Visit) -> Result<Party, Refusal> {
        let Some(dungeon) = Place::chosen(options)? else { return Ok(Party::default()) };
        if dungeon > self.cleared() {
            let [shut, before] = [dungeon, dungeon - 1].map(|at| &CATALOGUE.dungeons[at].name);
            let why = format!("the {shut} opens to you when you have explored all of the {before}");
            return Err(Refusal::new(why));
        }
        let free = self.people.iter().filter(|each| each.active && each.away(visit).is_none());
        let mut heroes: Vec<_> =
            free.map(|each| (Some(each.id), each.fighter(visit.now_ms))).collect();
        if heroes.is_empty() {
            let name = fresh_name(self.people.iter().map(|each| &*each.name), &mut visit.dice);
            heroes.push((None, Fighter::hero(name, &CATALOGUE.classes[0], 1, &[])));
        }
        let items = (CATALOGUE.workshop.wares.iter().filter(|ware| ware.slot.is_none()))
            .map(|ware| (ware.name.clone(), self.spare(&ware.name, visit).min(CARRIED_MAX)))
            .filter(|(_, count)| *count > 0);
        Ok(Party { heroes, items: items.collect(), progress: self.progress_in(dungeon) })
    }

    pub(super) fn settle_trip(&mut self, ending: &Ending<Dungeon>, visit: &mut Visit) {
        let Some(trip) = &ending.state.trip else { return };
        let member = &ending.state.members[ending.seat.index()];
        let won = ending.standing().is_some_and(|own| own.won);
        let mut news = Vec::new();
        let returned = ending.state.fighters.iter().filter(|each| each.seat == Some(ending.seat));
        for ((id, _), hero) in ending.party.heroes.iter().zip(returned) {
            if let Some(person) = self.people.iter_mut().find(|person| Some(person.id) == *id) {
                person.come_home(hero, won, visit.now_ms, &mut news);
            }
        }
        for (item, &taken) in &ending.party.items {
            let left = member.items.get(item).copied().unwrap_or(0);
            self.change_stock(item, left as i32 - taken as i32);
        }
        self.earn(member.loot);
        self.note_progress(trip.dungeon, member.progress, &mut news);
        self.find_recruits(visit);
        let reason = if member.resigned { "resigned" } else { &ending.outcome.reason };
        self.earlier_trips.splice(..0, self.last_trip.take());
        self.earlier_trips.truncate(EARLIER_TRIPS_KEPT);
        self.last_trip = Some(Homecoming {
            match_id: ending.match_id,
            reason: reason.into(),
            options: options_of(ending.scene),
            loot: member.loot,
            news,
            changes: Vec::new(),
        });
    }

    fn note_progress(&mut self, dungeon: usize, reached: Progress, news: &mut Vec<String>) {
        let (cleared, known) = (self.cleared(), self.progress_in(dungeon));
        let (rooms, clues) = (known.rooms.max(reached.rooms), known.clues.max(reached.clues));
        self.progress.insert(dungeon, Progress { rooms, clues });
        if self.cleared() > cleared {
            news.push(match CATALOGUE.dungeons.get(dungeon + 1) {
                Some(next) => format!("The {} is open, and recruits have come.", next.name),
                None => "The warlock has fallen. You have won the campaign.".into(),
            });
        }
    }
}

impl Person {
    fn come_home(&mut self, hero: &Fighter, won: bool, now_ms: u64, news: &mut Vec<String>) {
        (self.trips, self.wins) = (self.trips + 1, self.wins + u32::from(won));
        self.experience = self.experience.saturating_add(hero.experience);
        self.record_wounds(hero, now_ms);
        let (name, grown) = (&self.name, self.fighter(now_ms));
        news.extend((hero.hp == 0).then(|| format!("{name} fell, and was carried home wounded.")));
        if grown.level > hero.level {
            let learned = grown.abilities.iter().filter(|each| !hero.abilities.contains(each));
            let learned: Vec<_> = learned.map(spelled).collect();
            news.push(match learned.join(" and ") {
                nothing if nothing.is_empty() => format!("{name} is level {}.", grown.level),
                learned => format!("{name} is level {}, and learned {learned}.", grown.level),
            });
        }
    }
}

/// The options that would repeat this trip.
fn options_of(scene: &Scene) -> Options {
    let is_atb = scene.initiative == Initiative::Atb;
    Options {
        dungeon: scene.dungeon,
        initiative: Some(scene.initiative),
        clock: is_atb.then_some(scene.clock),
        pause_meters: is_atb.then_some(scene.pause_meters),
        skirmish: None,
    }
}
