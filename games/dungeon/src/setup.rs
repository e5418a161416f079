//! From options and parties to the first state.

use turnpike_dungeon_types::{Clock, Goods, Initiative, Options, Scene, Stats};
use turnpike_engine::{By, Dice, Entrant, Refusal, Seat, check_name, within};

use crate::{
    catalogue::{self, CATALOGUE, Place},
    fighter::Fighter,
    state::{Member, Progress, State},
    town::{self, Party},
    trip::Trip,
};

const SIDE_MAX: usize = 16;
const HP_MAX: u32 = 10_000;
const STRENGTH_MAX: u32 = 10_000;
const DEX_MAX: u32 = 1000;
const NAME_CHARS_MAX: usize = 32;
const STOCK_POTIONS: u32 = 3;

pub(crate) fn setup(
    options: &Options,
    entrants: &[Entrant],
    dice: &mut Dice,
) -> Result<(Scene, State), Refusal> {
    let dungeon = Place::chosen(options)?;
    let scene = scene(options, dungeon, entrants)?;
    let member = |entrant: &Entrant| Member {
        seat: entrant.seat,
        by: entrant.by,
        items: Default::default(),
        loot: Goods::default(),
        progress: Progress::default(),
        resigned: false,
    };
    let members = entrants.iter().map(member).collect();
    let mut state =
        State { turn: 1, fighters: Vec::new(), pace: None, trip: None, members, end: None };
    if let Some(skirmish) = &options.skirmish {
        state.fighters = deal(side("party", &skirmish.party)?, entrants.len())?;
        state.begin_fight(&scene, side("enemies", &skirmish.enemies)?, dice);
    }
    if let Some(dungeon) = dungeon {
        set_out(&mut state, dungeon, entrants, dice)?;
    }
    Ok((scene, state))
}

fn scene(options: &Options, dungeon: Option<usize>, all: &[Entrant]) -> Result<Scene, Refusal> {
    let initiative = options.initiative.unwrap_or_default();
    let for_atb =
        [("clock", options.clock.is_some()), ("pause_meters", options.pause_meters.is_some())];
    let given = for_atb.into_iter().find(|&(_, is_given)| is_given);
    if let Some((field, _)) = given.filter(|_| initiative != Initiative::Atb) {
        return Err(Refusal::at(field, "it is only for the initiative atb"));
    }
    let place = dungeon.map(|dungeon| &CATALOGUE.dungeons[dungeon]);
    Ok(Scene {
        name: place.map_or("Skirmish", |place| &place.name).into(),
        about: place.map_or("One battle, with nothing at stake.", |place| &place.about).into(),
        dungeon: dungeon.map(|dungeon| dungeon as u32),
        initiative,
        clock: options.clock.unwrap_or(Clock::Wait),
        pause_meters: options.pause_meters.unwrap_or(true),
        skills: CATALOGUE.skills.clone(),
        bots: all.iter().filter(|each| each.by == By::Bot).map(|each| each.seat).collect(),
    })
}

fn side(list: &str, given: &[Stats]) -> Result<Vec<Fighter>, Refusal> {
    if !(1..=SIDE_MAX).contains(&given.len()) {
        let why = format!("must list from 1 to {SIDE_MAX} fighters, not {}", given.len());
        return Err(Refusal::at(format!("skirmish.{list}"), why));
    }
    let checked = |stats: &Stats| {
        check_name(&stats.name, NAME_CHARS_MAX).map_err(|why| Refusal::at("name", why))?;
        within("hp", stats.hp, 1..=HP_MAX)?;
        within("str", stats.strength, 0..=STRENGTH_MAX)?;
        within("dex", stats.dex, 1..=DEX_MAX).map(|_| Fighter::skirmisher(stats))
    };
    let placed = |(index, stats)| {
        checked(stats).map_err(|refusal| refusal.inside(format!("skirmish.{list}[{index}].")))
    };
    given.iter().enumerate().map(placed).collect()
}

fn deal(heroes: Vec<Fighter>, seats: usize) -> Result<Vec<Fighter>, Refusal> {
    if heroes.len() < seats {
        let why = format!("the party has fighters for {}, not {seats}", heroes.len());
        return Err(Refusal::at("seats", why));
    }
    let dealt = heroes.into_iter().zip((0..seats as u16).cycle());
    Ok(dealt.map(|(hero, seat)| hero.seated(Seat(seat))).collect())
}

fn set_out(
    state: &mut State,
    dungeon: usize,
    entrants: &[Entrant],
    dice: &mut Dice,
) -> Result<(), Refusal> {
    let place = &CATALOGUE.dungeons[dungeon];
    let mut known = Vec::new();
    for (entrant, member) in entrants.iter().zip(&mut state.members) {
        let Some(party) = &entrant.party else { continue };
        let Party { heroes, items, progress } = party.read()?;
        for (_, mut hero) in heroes {
            if state.fighters.iter().any(|other| other.name == hero.name) {
                hero.name += &format!(" {}", entrant.seat.0 + 1);
            }
            state.fighters.push(hero.seated(entrant.seat));
        }
        member.items = items;
        known.push(progress);
    }
    if known.is_empty() {
        state.fighters = deal(stock_party(place, dice)?, entrants.len())?;
        state.present().for_each(|member| member.items = [("potion".into(), STOCK_POTIONS)].into());
    } else {
        for entrant in entrants.iter().filter(|entrant| entrant.party.is_none()) {
            state.fighters.push(hireling(&state.fighters, dice).seated(entrant.seat));
        }
    }
    // Start from the least progress, so nobody skips anything. Finished players don't count for rooms.
    let unfinished = known.iter().map(|each| each.rooms).filter(|&rooms| rooms < place.rooms);
    let clues = known.iter().map(|each| each.clues).min().unwrap_or(0);
    state.trip = Some(Trip::new(dungeon, Progress { rooms: unfinished.min().unwrap_or(0), clues }));
    Ok(())
}

/// One hero of each class, with the level and gear that suit the dungeon.
fn stock_party(place: &Place, dice: &mut Dice) -> Result<Vec<Fighter>, Refusal> {
    let gear: Vec<_> =
        place.gear.iter().map(|name| catalogue::ware(name)).collect::<Result<_, _>>()?;
    let mut party: Vec<Fighter> = Vec::new();
    for class in &CATALOGUE.classes {
        let name = town::fresh_name(party.iter().map(|each| each.name.as_str()), dice);
        party.push(Fighter::hero(name, class, place.level, &gear));
    }
    Ok(party)
}

/// A bot's hero in a party of players' heroes. It has no gear and the party's lowest level, so that
/// bots do not replace hiring.
fn hireling(party: &[Fighter], dice: &mut Dice) -> Fighter {
    let class = town::scarcest_class(party.iter().map(|each| each.kind.as_str()));
    let level = party.iter().map(|each| each.level).min().unwrap_or(1);
    let name = town::fresh_name(party.iter().map(|each| each.name.as_str()), dice);
    Fighter::hero(name, class, level, &[])
}
