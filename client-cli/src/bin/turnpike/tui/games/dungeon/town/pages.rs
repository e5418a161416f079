//! What each page of the town lists, and what its keys do there.

use ratatui::{style::Stylize, text::Line};
use turnpike::protocol::words::{spelled, title};
use turnpike_dungeon_types::{
    Adventurer, Deed, Farm, Goods, Recipe, Recruit, Slot, Town, words::goods,
};

use super::{RowAction, gate};
use crate::{
    text::{fit, time_left},
    tui::keys::Key,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Page {
    Gate,
    Party,
    Tavern,
    Workshop,
    Farm,
    Journal,
}

pub(super) struct Row {
    pub(super) line: Line<'static>,
    /// A description, shown while the row is selected. A row without one cannot be selected.
    pub(super) about: String,
    pub(super) actions: Vec<(Key, RowAction)>,
}

impl Row {
    pub(super) fn new(line: impl Into<Line<'static>>, about: &str) -> Self {
        Self { line: line.into(), about: about.into(), actions: Vec::new() }
    }

    pub(super) fn text(line: impl Into<Line<'static>>) -> Self {
        Self::new(line, "")
    }

    pub(super) fn on(mut self, key: Key, action: RowAction) -> Self {
        self.actions.push((key, action));
        self
    }

    pub(super) fn can_be_chosen(&self) -> bool {
        !self.about.is_empty()
    }

    /// Binds `buy` to Enter if the player can pay. Otherwise dims the row and refuses.
    fn for_sale(mut self, town: &Town, price: Goods, verb: &'static str, buy: RowAction) -> Self {
        if town.purse.gold >= price.gold && town.purse.materials >= price.materials {
            return self.on(("Enter", verb), buy);
        }
        self.line = self.line.dim();
        self.on(("Enter", verb), RowAction::Refuse(format!("You cannot pay {} yet.", goods(price))))
    }
}

impl Page {
    pub(super) const ALL: [Self; 6] =
        [Self::Gate, Self::Party, Self::Tavern, Self::Workshop, Self::Farm, Self::Journal];

    pub(super) fn rows(self, town: &Town, plan: Option<&gate::Plan>) -> Vec<Row> {
        let headed = |last: &str, rows: Vec<Row>| {
            let heading = format!("NAME      CLASS   LV  HEALTH   ATK ARM DEX  MP  {last}");
            [Row::text(heading.bold())].into_iter().chain(rows).collect()
        };
        match self {
            Self::Gate => gate::rows(town, plan),
            Self::Party => {
                headed("", town.adventurers.iter().map(|each| member(town, each)).collect())
            }
            Self::Tavern if town.recruits.is_empty() => vec![Row::text(match town.reputation {
                0 => "Nobody has heard of you. Clear the cave, and recruits will come.",
                _ => "The tavern is empty. More will come after your next trip.",
            })],
            Self::Tavern => {
                headed("PRICE", town.recruits.iter().map(|each| recruit(town, each)).collect())
            }
            Self::Workshop => {
                let heading = "WARE          KIND    GOLD  MAT  SPARE".bold();
                let wares = town.recipes.iter().map(|each| ware(town, each));
                [Row::text(heading)].into_iter().chain(wares).collect()
            }
            Self::Farm => farm(town),
            Self::Journal => journal(town, plan.is_some()),
        }
    }
}

fn stats(each: &Adventurer, last: &str) -> Row {
    let Adventurer { level, hp, max_hp, attack, armour, dex, mana, experience, .. } = *each;
    let (name, class) = (fit(&each.name, 9), fit(&each.class, 7));
    let line = format!(
        "{name} {class} {level:>2}  {hp:>3}/{max_hp:<3}  {attack:>3} {armour:>3} {dex:>3} {mana:>3}  {last}"
    );
    let next = each.next_level_at.map_or(String::new(), |next| format!(" of {next}"));
    let [weapon, wears] =
        [&each.weapon, &each.wears].map(|worn| worn.as_ref().map_or("none".into(), spelled));
    let abilities = Vec::from_iter(each.abilities.iter().map(title)).join(", ");
    let about =
        format!("Experience {experience}{next}. Weapon: {weapon}. Armour: {wears}.\n{abilities}");
    Row::new(line, &about)
}

fn member(town: &Town, each: &Adventurer) -> Row {
    let (adventurer, name, active) = (each.id, &each.name, !each.active);
    let duty = if each.active { "active" } else { "benched" };
    let state = match (each.in_match, each.heals_in_ms) {
        (Some(_), _) => format!("{duty}, on a trip"),
        (_, 0) => duty.into(),
        (_, ms) => format!("{duty}, heals in {}", time_left(ms)),
    };
    let done = format!("{name} {}.", if active { "will go on trips" } else { "will stay at home" });
    let dismissal = RowAction::Do(Deed::Dismiss { adventurer }, format!("{name} has gone."));
    let toggle = RowAction::Do(Deed::Activate { adventurer, active }, done);
    stats(each, &state)
        .on(("Enter", if active { "activate" } else { "bench" }), toggle)
        .on(("w", "weapon"), equip_action(town, each, Slot::Weapon))
        .on(("a", "armour"), equip_action(town, each, Slot::Armour))
        .on(("x", "dismiss"), dismissal.if_confirmed(format!("Dismiss {name} for good?")))
}

fn equip_action(town: &Town, wearer: &Adventurer, slot: Slot) -> RowAction {
    let (adventurer, name, kind) = (wearer.id, &wearer.name, spelled(&slot));
    let spare = town.recipes.iter().rev().filter(|each| each.slot == Some(slot) && each.spare > 0);
    let wear = |each: &Recipe| {
        let deed = Deed::Equip { adventurer, item: each.name.clone() };
        let message = format!("{name} has the {}.", spelled(&each.name));
        (format!("{} {}", fit(&title(&each.name), 12), each.about), RowAction::Do(deed, message))
    };
    let worn = if slot == Slot::Weapon { &wearer.weapon } else { &wearer.wears };
    let bare = worn.as_ref().map(|worn| {
        let message = format!("The {} is spare.", spelled(worn));
        let deed = Deed::Unequip { adventurer, slot };
        (format!("Take off the {}", spelled(worn)), RowAction::Do(deed, message))
    });
    match spare.map(wear).chain(bare).collect::<Vec<_>>() {
        none if none.is_empty() => {
            RowAction::Refuse(format!("You have no spare {kind}. The workshop makes them."))
        }
        choices => RowAction::Pick(format!("{name}'s {kind}"), choices, 0),
    }
}

fn recruit(town: &Town, Recruit { adventurer, price, .. }: &Recruit) -> Row {
    let name = &adventurer.name;
    let hiring =
        RowAction::Do(Deed::Hire { recruit: adventurer.id }, format!("{name} has joined you."));
    let hiring = hiring.if_confirmed(format!("Hire {name} for {price} gold?"));
    let row = stats(adventurer, &format!("{price} gold"));
    row.for_sale(town, Goods::new(*price, 0), "hire", hiring)
}

fn ware(town: &Town, Recipe { name, about, slot, price, spare, .. }: &Recipe) -> Row {
    let kind = slot.map_or("item".into(), |slot| spelled(&slot));
    let (gold, materials) = (price.gold, price.materials);
    let label = fit(&title(name), 13);
    let line = format!("{label} {kind:<7} {gold:>4} {materials:>4}  {spare:>5}  {about}");
    let (deed, made) = (Deed::Craft { item: name.clone() }, format!("Made: {}.", spelled(name)));
    let next = match slot {
        Some(_) => "Give it to someone on the Party page.",
        None => "The party carries up to five of each item.",
    };
    let crafting = RowAction::Do(deed, format!("{made} {next}")).if_confirmed(format!(
        "Spend {} on the {}?",
        goods(*price),
        spelled(name)
    ));
    Row::new(line, about).for_sale(town, *price, "craft", crafting)
}

fn farm(town: &Town) -> Vec<Row> {
    let Farm { level, hourly, ripe, next_in_ms, upgrade_price, .. } = town.farm;
    let next = next_in_ms
        .map_or("The barn is full.".into(), |ms| format!("More is ripe in {}.", time_left(ms)));
    let harvest = match ripe == Goods::default() {
        true => RowAction::Refuse("Nothing is ripe yet.".into()),
        false => RowAction::Do(Deed::Harvest {}, format!("The harvest is {}.", goods(ripe))),
    };
    let mut rows = vec![
        Row::text(format!("At level {level}, the farm yields {} an hour.", goods(hourly))),
        Row::text(""),
        Row::new(format!("Harvest {}", goods(ripe)), &next).on(("Enter", "harvest"), harvest),
    ];
    rows.extend(upgrade_price.map(|price| {
        let upgrade = RowAction::Do(Deed::UpgradeFarm {}, "The farm has grown.".into());
        let upgrade = upgrade.if_confirmed(format!("Spend {} on the farm?", goods(price)));
        let about = "Each level adds as much as the first one yields.";
        Row::new(format!("Upgrade for {}", goods(price)), about)
            .for_sale(town, price, "upgrade", upgrade)
    }));
    rows
}

fn journal(town: &Town, is_on_screen: bool) -> Vec<Row> {
    let mut rows: Vec<_> = town.clues.iter().map(|clue| Row::new(clue.clone(), clue)).collect();
    rows.extend(rows.is_empty().then(|| Row::text("You have found no clue yet.")));
    for trip in town.last_trip.iter().chain(&town.earlier_trips) {
        let place = trip.options.dungeon.and_then(|index| town.dungeons.get(index as usize));
        let (place, changes) = (place.map_or("Trip", |gate| &gate.name), trip.changes.join(" "));
        rows.push(Row::new(format!("{place}: {changes}"), &changes));
    }
    if is_on_screen {
        let afresh = RowAction::Do(Deed::StartOver {}, "You begin again.".into());
        let afresh = afresh.if_confirmed("Give up every adventurer, ware and dungeon?".into());
        let about = "Gives everything up, for the town and the hero of a newcomer.";
        rows.push(Row::text(""));
        rows.push(Row::new("Start over", about).on(("Enter", "start over"), afresh));
    }
    rows
}
