//! What a seat can choose: a vote between fights, and in a fight a menu for each hero who is ready.

use turnpike_dungeon_types::{
    Action, Combatant, Initiative, Orders, Phase, Room, Scene, Skill, Verb, View, Vote,
};
use turnpike_engine::{Choice, Choices, Json, Seat, TICKS};
use turnpike_protocol::words::{spelled, title};

use crate::{Dungeon, orders::action_with, state::State, view};

impl Choices for Dungeon {
    /// The menus are built from the view, so they cannot reveal more than it does.
    fn choices(scene: &Scene, state: &State, seat: Seat) -> Vec<Choice> {
        let view = view::view(scene, state);
        if view.phase == Phase::Map {
            return vec![Choice { choices: votes(&view), ..entry("The party", "") }];
        }
        let ready = view.ready.iter().map(|id| &view.combatants[id.index()]);
        let own = ready.filter(|hero| hero.seat == Some(seat));
        own.map(|hero| HeroMenu { scene, view: &view, hero }.top()).collect()
    }
}

fn entry(label: &str, about: &str) -> Choice {
    Choice { label: label.into(), about: about.into(), ..Choice::default() }
}

fn votes(view: &View) -> Vec<Choice> {
    let vote = |vote, about| {
        let orders = Orders { vote: Some(vote), actions: Vec::new() };
        Choice { orders: Some(Json::of(&orders)), ..entry(&title(&vote), about) }
    };
    let ahead = match view.rooms.iter().find(|room| matches!(room, Room::Unexplored | Room::Lair)) {
        Some(Room::Lair) => "The next room is the lair. Whatever rules here is waiting in it.",
        _ => "Go into the next room. Three in four hold a fight.",
    };
    let mut standing = view.combatants.iter().filter(|each| each.hp > 0);
    let is_fresh = standing.all(|each| each.hp == each.max_hp && each.mana == each.max_mana);
    let barred = match view.rests {
        0 => Some("The party has no rest left on this trip.".into()),
        _ => is_fresh.then(|| "Nobody needs a rest.".into()),
    };
    let rest = "Those who stand regain their mana, and much of the health that this trip has cost.";
    let leave = vote(Vote::Leave, "Go home with the loot. How far you came is kept.");
    vec![
        vote(Vote::Explore, ahead),
        Choice { note: format!("{} left", view.rests), barred, ..vote(Vote::Rest, rest) },
        Choice { question: Some("End the trip?".into()), ..leave },
    ]
}

/// Why a skill would be wasted on a target.
fn why_not(skill: &Skill, target: &Combatant) -> Option<String> {
    let (heals, restores) = (skill.power + skill.amount > 0, skill.restores_mana > 0);
    let is_of_use = skill.reach.is_hostile()
        || skill.condition.is_some()
        || heals && target.hp < target.max_hp
        || restores && target.mana < target.max_mana;
    let state = match target.hp {
        0 => "is down",
        _ if is_of_use => return None,
        _ if heals => "is not hurt",
        _ if restores => "needs no mana",
        _ => return None,
    };
    Some(format!("{} {state}.", target.name))
}

struct HeroMenu<'a> {
    scene: &'a Scene,
    view: &'a View,
    hero: &'a Combatant,
}

impl HeroMenu<'_> {
    fn top(&self) -> Choice {
        let Combatant { id, name, mana, abilities, seat, .. } = self.hero;
        let submenu = |entry, question, choices: Vec<_>, lack| Choice {
            note: "›".into(),
            barred: choices.is_empty().then_some(lack),
            question: Some(question),
            choices,
            ..entry
        };
        let abilities = abilities.iter().map(|ability| self.ability(ability)).collect();
        let packs = self.view.companies.iter().filter(|each| Some(each.seat) == *seat);
        let item = |(item, count): (&String, _)| Choice {
            note: format!("×{count}"),
            ..self.action(Verb::Item, item)
        };
        let items = packs.flat_map(|company| &company.items).map(item).collect();
        let plain = |verb| self.action(verb, &spelled(&verb));
        let ability = entry("Ability", "Abilities cost mana.");
        let item = entry("Item", "What your town has crafted.");
        let untrained = format!("{name} has no abilities.");
        let choices = vec![
            plain(Verb::Attack),
            submenu(ability, format!("Abilities · {mana} mp"), abilities, untrained),
            submenu(item, "Items".into(), items, "You carry no items.".into()),
            plain(Verb::Defend),
            Choice {
                note: format!("{}%", self.view.flee_chance),
                question: Some("Try to flee?".into()),
                ..plain(Verb::Flee)
            },
        ];
        Choice { subject: Some(id.0), choices, ..entry(name, "") }
    }

    fn ability(&self, ability: &str) -> Choice {
        let (price, Combatant { name, mana, .. }) =
            (self.scene.skill(ability).map_or(0, |skill| skill.mana), self.hero);
        let barred =
            (price > *mana).then(|| format!("It takes {price} mana, and {name} has {mana}."));
        let action = self.action(Verb::Ability, ability);
        Choice { note: format!("{price} mp"), barred: barred.or(action.barred), ..action }
    }

    fn action(&self, verb: Verb, name: &str) -> Choice {
        let (skill, label) = (self.scene.skill(name), title(name));
        let orders = |target| {
            let action = Action { target, ..action_with(self.hero.id, verb, name) };
            Some(Json::of(&Orders { actions: vec![action], vote: None }))
        };
        let choice = entry(&label, &skill.map(|skill| self.about(skill)).unwrap_or_default());
        let Some(aimed) = skill.filter(|skill| skill.reach.takes_a_target()) else {
            return Choice { orders: orders(None), ..choice };
        };
        let target = |each: &Combatant| Choice {
            note: if each.hp == 0 { "down".into() } else { each.hp.to_string() },
            barred: why_not(aimed, each),
            subject: Some(each.id.0),
            orders: orders(Some(each.id)),
            ..entry(&each.name, "")
        };
        // The fallen stay listed, so that the rows do not move under the cursor.
        let is_hostile = aimed.reach.is_hostile();
        let side = self.view.combatants.iter().filter(|each| each.seat.is_none() == is_hostile);
        let choices: Vec<_> = side.map(target).collect();
        let barred = choices.iter().all(|each| each.barred.is_some());
        let barred = barred.then(|| "Nobody needs it.".into());
        Choice { question: Some(format!("{label} whom?")), barred, choices, ..choice }
    }

    fn about(&self, Skill { about, cost, ticks, .. }: &Skill) -> String {
        match self.scene.initiative {
            Initiative::Turnpoints => format!("{about} Costs {cost}% of points."),
            Initiative::Atb => format!("{about} Takes {:.1} s.", *ticks as f32 / TICKS as f32),
            Initiative::Meter => about.clone(),
        }
    }
}
