//! The menu's pages. The server sends the choices, and the client adds the Look page.

use turnpike::protocol::{form::Choice, words::spelled};
use turnpike_dungeon_types::{Combatant, CombatantId, View};

#[derive(Clone, PartialEq)]
pub(super) enum Page {
    /// The path of indices from the top of the server's menu to a submenu.
    Choices(Vec<usize>),
    Look,
}

/// The state that the menu's pages are built from.
pub(super) struct MenuContext<'a> {
    pub(super) view: &'a View,
    /// The menu of the hero who is choosing, or of the party.
    pub(super) menu: Option<&'a Choice>,
    /// The hero who is choosing, or else the player's fastest.
    pub(super) hero: Option<&'a Combatant>,
}

pub(super) fn subject_of(choice: &Choice) -> Option<CombatantId> {
    choice.subject.map(CombatantId)
}

pub(super) fn subject_in<'a>(view: &'a View, choice: &Choice) -> Option<&'a Combatant> {
    view.combatants.get(subject_of(choice)?.index())
}

impl MenuContext<'_> {
    fn find(&self, path: &[usize]) -> Option<&Choice> {
        path.iter().try_fold(self.menu?, |menu, &index| menu.choices.get(index))
    }

    pub(super) fn heading(&self, page: &Page) -> String {
        let Page::Choices(path) = page else { return "Look".into() };
        let Some(menu) = self.find(path) else { return String::new() };
        menu.question.as_ref().unwrap_or(&menu.label).clone()
    }

    /// Picking an entry that has neither orders nor choices goes back a page.
    pub(super) fn entries(&self, page: &Page) -> Vec<Choice> {
        let mut entries = match page {
            Page::Choices(path) => match self.find(path) {
                Some(asked) if asked.orders.is_some() => {
                    let no = Choice { label: "Not yet".into(), ..Choice::default() };
                    vec![Choice { question: None, ..asked.clone() }, no]
                }
                menu => menu.map(|menu| menu.choices.clone()).unwrap_or_default(),
            },
            Page::Look => {
                let entry = |each: &Combatant| Choice {
                    label: each.name.clone(),
                    note: if each.hp == 0 { "down".into() } else { each.hp.to_string() },
                    subject: Some(each.id.0),
                    ..Choice::default()
                };
                let (heroes, monsters): (Vec<_>, Vec<_>) =
                    self.view.combatants.iter().partition(|each| each.seat.is_some());
                monsters.into_iter().chain(heroes).map(entry).collect()
            }
        };
        for entry in &mut entries {
            if let Some(subject) = subject_in(self.view, entry) {
                entry.about = self.describe(subject);
            }
        }
        entries
    }

    fn describe(&self, subject: &Combatant) -> String {
        let Combatant { attack, armour, dex, aggro, .. } = subject;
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
        about
    }
}
