//! A bot that plays the whole campaign through the public rules: it runs the town, and sends its party
//! out under the game's own bot. The tests and the balance table share it.

use turnpike_dungeon_types::{Adventurer, Deed, Goods, Options, Recipe, Slot, Town, View};
use turnpike_engine::{
    By, Entrant, Json, MatchId, Seat, Viewer,
    host::{LoadedHome, Rules, StoredHome, Versioned},
};

/// The wait after each trip, long enough to heal fully.
const PAUSE_MS: u64 = 5 * 60 * 1000;
/// Each class's weapons and armour, worst first.
const GEAR: [(&str, [&[&str]; 2]); 2] = [
    ("knight", [&["sword", "war_axe", "runeblade"], &["leather", "chain_mail", "plate"]]),
    ("", [&["dagger", "sword", "rapier", "runeblade"], &["leather", "elven_cloak", "dragonscale"]]),
];

#[derive(Default)]
pub(crate) struct Campaign {
    /// How many trips each cleared dungeon took, counting return trips to the previous one.
    pub(crate) trips: Vec<u32>,
    pub(crate) wipes: u32,
    pub(crate) turns: u32,
    /// The party's highest level at the end.
    pub(crate) level: u32,
}

struct Steward<'a> {
    rules: Rules,
    seed: &'a str,
    home: Option<Json>,
    changes: u32,
    now_ms: u64,
}

/// Plays until the campaign is won, or for `trips_max` trips. A miser never hires or crafts.
pub(crate) fn play(
    rules: Rules,
    options: &Options,
    seed: &str,
    is_a_miser: bool,
    trips_max: u32,
) -> Campaign {
    let mut steward = Steward { rules, seed, home: None, changes: 0, now_ms: 0 };
    steward.act(Deed::Harvest {});
    let (mut campaign, mut trips, mut was_wiped) = (Campaign::default(), 0, false);
    for _ in 0..trips_max {
        let cleared = campaign.trips.len();
        if cleared == steward.town().dungeons.len() {
            break;
        }
        // The starting hero makes the first trip without buying anything.
        if !is_a_miser && cleared > 0 {
            steward.spend();
        }
        // After a defeat, earn some gold in the previous dungeon.
        let mut options = options.clone();
        options.dungeon = Some(cleared.saturating_sub(was_wiped.into()) as u32);
        campaign.turns += steward.travel(&options);
        let town = steward.town();
        was_wiped = town.last_trip.as_ref().unwrap().reason == "defeat";
        campaign.wipes += u32::from(was_wiped);
        campaign.level = town.adventurers.iter().map(|each| each.level).max().unwrap();
        trips += 1;
        if town.dungeons[cleared].explored == 100 {
            campaign.trips.push(std::mem::take(&mut trips));
        }
    }
    campaign
}

fn covers(purse: Goods, price: Goods) -> bool {
    purse.gold >= price.gold && purse.materials >= price.materials
}

impl Steward<'_> {
    fn stay(&self, away: Option<(MatchId, Json)>) -> LoadedHome {
        let current = |json| Versioned { json, rules_version: self.rules.version() };
        let stored = StoredHome {
            world: None,
            home: self.home.clone().map(current),
            away: away.map(|(id, party)| (id, current(party))).into_iter().collect(),
            seed: self.seed.into(),
            changes: self.changes,
        };
        self.rules.visit(stored, self.now_ms).unwrap()
    }

    fn town(&self) -> Town {
        self.stay(None).look().unwrap().read().unwrap()
    }

    fn keep(&mut self, home: Json) {
        (self.home, self.changes) = (Some(home), self.changes + 1);
    }

    fn act(&mut self, deed: Deed) {
        self.keep(self.stay(None).act(&Json::of(&deed)).unwrap().stored().clone());
    }

    /// Plays a trip, and returns its number of turns.
    fn travel(&mut self, options: &Options) -> u32 {
        let (options, id) = (Json::of(options), MatchId(Default::default()));
        let party = self.stay(None).enter(&options, &Json::empty_object()).unwrap().party;
        let entrant = Entrant::builder().seat(Seat(0)).by(By::Bot).name("").party(party.clone());
        let seed = format!("{} {}", self.seed, self.changes);
        let mut position =
            self.rules.start(&options, vec![entrant.build()], &seed).unwrap().position;
        while position.outcome().is_none() {
            position = position.play(Vec::new()).unwrap().position;
        }
        assert!(position.view(Viewer::Spectator).unwrap().read::<View>().unwrap().ready.is_empty());
        self.keep(
            self.stay(Some((id, party))).settle(id, &position, Seat(0), Vec::new()).unwrap().home,
        );
        self.now_ms += PAUSE_MS;
        position.turns_played()
    }

    fn spend(&mut self) {
        self.act(Deed::Harvest {});
        while let deeds = purchase(&self.town())
            && !deeds.is_empty()
        {
            deeds.into_iter().for_each(|deed| self.act(deed));
        }
    }
}

/// A full party first, then something to heal with, then the cheapest better equipment.
fn purchase(town: &Town) -> Vec<Deed> {
    let recipe = |name: &str| town.recipes.iter().find(|each| each.name == name).unwrap();
    let can_make = |recipe: &&Recipe| covers(town.purse, recipe.price);
    if town.adventurers.len() < 4 {
        let recruit = town.recruits.first().filter(|each| each.price <= town.purse.gold);
        return recruit
            .map(|each| Deed::Hire { recruit: each.adventurer.id })
            .into_iter()
            .collect();
    }
    let cure = recipe(if town.reputation < 6 { "potion" } else { "elixir" });
    if cure.spare < 3 && can_make(&cure) {
        return vec![Deed::Craft { item: cure.name.clone() }];
    }
    let upgrade = |hero: &Adventurer, slot| {
        let (_, lists) = GEAR.iter().find(|(class, _)| hero.class.starts_with(class)).unwrap();
        let (list, worn) =
            if slot == Slot::Weapon { (lists[0], &hero.weapon) } else { (lists[1], &hero.wears) };
        let next =
            list.iter().position(|each| Some(*each) == worn.as_deref()).map_or(0, |at| at + 1);
        list.get(next).map(|name| recipe(name)).filter(can_make).map(|recipe| (hero.id, recipe))
    };
    let upgrades = (town.adventurers.iter())
        .flat_map(|hero| [upgrade(hero, Slot::Weapon), upgrade(hero, Slot::Armour)]);
    let cheapest = upgrades.flatten().min_by_key(|(_, recipe)| recipe.price.gold);
    cheapest.map_or_else(Vec::new, |(adventurer, Recipe { name, .. })| {
        vec![Deed::Craft { item: name.clone() }, Deed::Equip { adventurer, item: name.clone() }]
    })
}
