//! What can be done in town.

use turnpike_dungeon_types::{Deed, Goods, Slot};
use turnpike_engine::{CharacterId, Home, Refusal};
use turnpike_protocol::words::spelled;

use super::{ACTIVE_MAX, PEOPLE_MAX, StoredTown, Visit};
use crate::{Dungeon, catalogue};

const STOCK_MAX: u32 = 99;

impl StoredTown {
    pub(super) fn act(&mut self, deed: Deed, visit: &mut Visit) -> Result<(), Refusal> {
        match deed {
            Deed::Hire { recruit } => self.hire(recruit)?,
            Deed::Dismiss { adventurer } => {
                let index = self.at_home(adventurer, visit)?;
                self.put_on(index, Slot::Weapon, None);
                self.put_on(index, Slot::Armour, None);
                self.people.remove(index);
                self.ensure_a_hero(visit);
            }
            Deed::Activate { adventurer, active } => self.activate(adventurer, active)?,
            Deed::Craft { item } => self.craft(&item)?,
            Deed::Equip { adventurer, item } => self.equip(adventurer, item, visit)?,
            Deed::Unequip { adventurer, slot } => {
                self.put_on(self.at_home(adventurer, visit)?, slot, None);
            }
            Deed::Harvest {} => self.harvest(visit),
            Deed::UpgradeFarm {} => {
                let price = self.farm.upgrade_price();
                // Harvest first, so that crops already grown are not paid at the new rate.
                self.harvest(visit);
                self.pay(price.ok_or_else(|| Refusal::new("the farm is at its highest level"))?)?;
                self.farm.level += 1;
            }
            Deed::StartOver {} if visit.away.iter().all(|away| away.party.heroes.is_empty()) => {
                *self = Dungeon::found(visit);
            }
            Deed::StartOver {} => return Err(Refusal::new("a party of yours is still on a trip")),
        }
        Ok(())
    }

    fn pay(&mut self, price: Goods) -> Result<(), Refusal> {
        for (what, have, cost) in [
            ("gold", &mut self.purse.gold, price.gold),
            ("materials", &mut self.purse.materials, price.materials),
        ] {
            let short = || Refusal::new(format!("that takes {cost} {what}, and you have {have}"));
            *have = have.checked_sub(cost).ok_or_else(short)?;
        }
        Ok(())
    }

    fn harvest(&mut self, visit: &Visit) {
        let ripe = self.farm.harvest(visit.now_ms);
        self.earn(ripe);
    }

    fn index_of(&self, id: CharacterId) -> Result<usize, Refusal> {
        let index = self.people.iter().position(|person| person.id == id);
        index.ok_or_else(|| Refusal::new(format!("none of your adventurers has the id {id}")))
    }

    fn at_home(&self, id: CharacterId, visit: &Visit) -> Result<usize, Refusal> {
        let index = self.index_of(id)?;
        match self.people[index].away_in(visit) {
            Some(_) => Err(Refusal::new(format!("{} is on a trip", self.people[index].name))),
            None => Ok(index),
        }
    }

    fn has_room_in_the_party(&self) -> bool {
        self.people.iter().filter(|person| person.active).count() < ACTIVE_MAX
    }

    fn hire(&mut self, id: CharacterId) -> Result<(), Refusal> {
        let index = self.recruits.iter().position(|recruit| recruit.id == id);
        let index = index.ok_or_else(|| Refusal::new("that recruit is not in the tavern"))?;
        if self.people.len() >= PEOPLE_MAX {
            return Err(Refusal::new(format!("a town has room for {PEOPLE_MAX} adventurers")));
        }
        let mut recruit = self.recruits.remove(index);
        self.pay(Goods::new(recruit.price(), 0))?;
        recruit.active = self.has_room_in_the_party();
        self.people.push(recruit);
        Ok(())
    }

    fn activate(&mut self, id: CharacterId, active: bool) -> Result<(), Refusal> {
        let index = self.index_of(id)?;
        self.people[index].active = false;
        if active && !self.has_room_in_the_party() {
            return Err(Refusal::new(format!("at most {ACTIVE_MAX} adventurers can be active")));
        }
        self.people[index].active = active;
        Ok(())
    }

    fn craft(&mut self, item: &str) -> Result<(), Refusal> {
        let ware = catalogue::ware(item)?;
        if self.stock.get(item).is_some_and(|&count| count >= STOCK_MAX) {
            return Err(Refusal::new(format!("a town has room for {STOCK_MAX} of each thing")));
        }
        self.change_stock(item, 1);
        self.pay(ware.price())
    }

    fn equip(&mut self, id: CharacterId, item: String, visit: &Visit) -> Result<(), Refusal> {
        let index = self.at_home(id, visit)?;
        let slot = catalogue::ware(&item)?.slot;
        let slot =
            slot.ok_or_else(|| Refusal::at("item", "it is for use in a fight, not to wear"))?;
        self.put_on(index, slot, None);
        if self.spare(&item, visit) == 0 {
            return Err(Refusal::new(format!("you have no spare {}", spelled(&item))));
        }
        self.put_on(index, slot, Some(item));
        Ok(())
    }

    /// Fills or empties a slot. The previous item returns to the stock.
    fn put_on(&mut self, person: usize, slot: Slot, ware: Option<String>) {
        ware.iter().for_each(|ware| self.change_stock(ware, -1));
        let old = std::mem::replace(self.people[person].slot(slot), ware);
        old.iter().for_each(|old| self.change_stock(old, 1));
    }
}
