//! What a player can choose, page by page.

use turnpike_dungeon_types::{
    Action, Combatant, CombatantId, Initiative, Orders, Room, Scene, Skill, Verb, View, Vote,
};

use crate::text::{spelled, title};

const LEAVING: &str = "Go home with the loot. How far you came is kept.";

#[derive(Clone, PartialEq)]
pub(super) enum Page {
    /// Between fights.
    Way,
    Leaving,
    Verbs,
    Abilities,
    Items,
    Targets(Action),
    Look,
}

pub(super) struct Entry {
    pub(super) label: String,
    /// On the right of its row.
    pub(super) note: String,
    pub(super) about: String,
    /// Whom the cursor points at on the field.
    pub(super) subject: Option<CombatantId>,
    /// Or else why not.
    pub(super) choice: Result<Choice, String>,
}

pub(super) enum Choice {
    Open(Page),
    Send(Orders),
    Back,
}

/// What the pages are made from.
pub(super) struct Situation<'a> {
    pub(super) scene: &'a Scene,
    pub(super) view: &'a View,
    /// The one who is choosing or, failing that, the player's fastest.
    pub(super) hero: Option<&'a Combatant>,
}

fn entry(label: &str, note: impl ToString, about: &str, choice: Choice) -> Entry {
    let (label, note, about) = (label.into(), note.to_string(), about.into());
    Entry { label, note, about, subject: None, choice: Ok(choice) }
}

fn vote(vote: Vote) -> Choice {
    Choice::Send(Orders { vote: Some(vote), actions: Vec::new() })
}

fn send(action: Action) -> Choice {
    Choice::Send(Orders { actions: vec![action], vote: None })
}

impl Entry {
    fn unless(self, is_barred: bool, why: impl Into<String>) -> Self {
        if is_barred { Self { choice: Err(why.into()), ..self } } else { self }
    }
}

impl Page {
    pub(super) fn heading(&self, hero: Option<&Combatant>) -> String {
        match self {
            Self::Way => "The party".into(),
            Self::Leaving => "End the trip?".into(),
            Self::Verbs => hero.map(|hero| hero.name.clone()).unwrap_or_default(),
            Self::Abilities => format!("Abilities · {} mp", hero.map_or(0, |hero| hero.mana)),
            Self::Items => "Items".into(),
            Self::Targets(action) => title(&skill_name(action)) + " whom?",
            Self::Look => "Look".into(),
        }
    }
}

fn skill_name(action: &Action) -> String {
    action.ability.clone().or(action.item.clone()).unwrap_or_else(|| spelled(&action.verb))
}

impl Situation<'_> {
    pub(super) fn entries(&self, page: &Page) -> Vec<Entry> {
        let all = self.view.combatants.iter();
        match (page, self.hero) {
            (Page::Way, _) => self.ways(),
            (Page::Leaving, _) => vec![
                entry("Go home", "", LEAVING, vote(Vote::Leave)),
                entry("Stay", "", "", Choice::Back),
            ],
            (Page::Look, _) => {
                let (heroes, monsters): (Vec<_>, Vec<_>) =
                    all.partition(|each| each.seat.is_some());
                monsters
                    .into_iter()
                    .chain(heroes)
                    .map(|each| self.subject(each, Choice::Back))
                    .collect()
            }
            (Page::Targets(action), _) => {
                let is_hostile = self.skill(action).is_none_or(|skill| skill.reach.is_hostile());
                let aimed = |target: &Combatant| {
                    let mut action = action.clone();
                    action.target = Some(target.id);
                    self.subject(target, send(action))
                };
                // The fallen stay listed, so that the rows do not move under the cursor.
                all.filter(|each| each.seat.is_none() == is_hostile).map(aimed).collect()
            }
            (Page::Verbs, Some(hero)) => self.verbs(hero),
            (Page::Abilities, Some(hero)) => {
                hero.abilities.iter().map(|name| self.ability(hero, name)).collect()
            }
            (Page::Items, Some(hero)) => self.items(hero),
            (_, None) => Vec::new(),
        }
    }

    fn ways(&self) -> Vec<Entry> {
        let View { rests, rooms, .. } = self.view;
        let mut standing = self.view.combatants.iter().filter(|each| each.hp > 0);
        let is_fresh = standing.all(|each| each.hp == each.max_hp && each.mana == each.max_mana);
        let ahead = match rooms.iter().find(|room| matches!(room, Room::Unexplored | Room::Lair)) {
            Some(Room::Lair) => "The next room is the lair. Whatever rules here is waiting in it.",
            _ => "Go into the next room. Three in four hold a fight.",
        };
        let rest =
            "Those who stand regain their mana, and much of the health that this trip has cost.";
        vec![
            entry("Explore", "", ahead, vote(Vote::Explore)),
            entry("Rest", format!("{rests} left"), rest, vote(Vote::Rest))
                .unless(is_fresh, "Nobody needs a rest.")
                .unless(*rests == 0, "The party has no rest left on this trip."),
            entry("Leave", "", LEAVING, Choice::Open(Page::Leaving)),
        ]
    }

    fn verbs(&self, hero: &Combatant) -> Vec<Entry> {
        let plain = |verb| {
            self.action(Action { actor: hero.id, verb, target: None, ability: None, item: None })
        };
        let name = &hero.name;
        vec![
            plain(Verb::Attack),
            entry("Ability", "›", "Abilities cost mana.", Choice::Open(Page::Abilities))
                .unless(hero.abilities.is_empty(), format!("{name} has no abilities.")),
            entry("Item", "›", "What your town has crafted.", Choice::Open(Page::Items))
                .unless(self.items(hero).is_empty(), "You carry no items."),
            plain(Verb::Defend),
            Entry { note: format!("{}%", self.view.flee_chance), ..plain(Verb::Flee) },
        ]
    }

    fn ability(&self, hero: &Combatant, name: &str) -> Entry {
        let mana = self.scene.skill(name).map_or(0, |skill| skill.mana);
        Entry {
            note: format!("{mana} mp"),
            ..self.action(Action {
                actor: hero.id,
                verb: Verb::Ability,
                ability: Some(name.into()),
                target: None,
                item: None,
            })
        }
        .unless(
            mana > hero.mana,
            format!("It takes {mana} mana, and {} has {}.", hero.name, hero.mana),
        )
    }

    fn items(&self, hero: &Combatant) -> Vec<Entry> {
        let own = self.view.companies.iter().filter(|each| Some(each.seat) == hero.seat);
        let item = |(name, count): (&String, _)| Entry {
            note: format!("×{count}"),
            ..self.action(Action {
                actor: hero.id,
                verb: Verb::Item,
                item: Some(name.clone()),
                target: None,
                ability: None,
            })
        };
        own.flat_map(|company| &company.items).map(item).collect()
    }

    fn skill(&self, action: &Action) -> Option<&Skill> {
        self.scene.skill(&skill_name(action))
    }

    fn action(&self, action: Action) -> Entry {
        let (label, skill) = (title(&skill_name(&action)), self.skill(&action));
        let about = skill.map_or(String::new(), |skill| match self.scene.initiative {
            Initiative::Turnpoints => format!("{} Costs {}% of points.", skill.about, skill.cost),
            Initiative::Atb => format!("{} Takes {:.1} s.", skill.about, skill.ticks as f32 / 32.0),
            _ => skill.about.clone(),
        });
        match skill.is_some_and(|skill| skill.reach.takes_a_target()) {
            true => entry(&label, "", &about, Choice::Open(Page::Targets(action))),
            false => entry(&label, "", &about, send(action)),
        }
    }

    fn subject(&self, subject: &Combatant, choice: Choice) -> Entry {
        let Combatant { name, hp, attack, armour, dex, aggro, .. } = subject;
        let mut about = format!("Attack {attack}, armour {armour}, dex {dex}. ");
        let needed = dex.saturating_add(1);
        about += &match (subject.seat, self.hero) {
            (Some(_), _) => format!("Level {} {}, aggro {aggro}.", subject.level, subject.kind),
            (None, None) => format!("It takes {needed} dex to outspeed it."),
            (None, Some(hero)) => {
                let gap = match needed.saturating_sub(hero.dex) {
                    0 => "does".into(),
                    short => format!("is {short} short"),
                };
                format!("It takes {needed} dex to outspeed it: {} {gap}.", hero.name)
            }
        };
        if subject.seat.is_none() && !subject.abilities.is_empty() {
            let known: Vec<_> = subject.abilities.iter().map(spelled).collect();
            about += &format!(" Knows {}.", known.join(", "));
        }
        let note = if *hp == 0 { "down".into() } else { hp.to_string() };
        Entry { subject: Some(subject.id), ..entry(name, note, &about, choice) }
    }
}
