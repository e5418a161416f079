//! Scouts, salvage, builds, trade and crews.

mod builds;
mod crew;
mod salvage;
mod scouting;
mod travel;

use turnpike_road_types::{Gang, VehicleStatus};

use super::{account::Account, *};
use crate::wasteland::atlas::{ATLAS, Town};

fn scout() -> Value {
    json!({"mode": "scout"})
}

fn own_car() -> Value {
    json!({"vehicles": [{"car": 1}]})
}

impl Account {
    /// A gang with plenty of money, which has bought one car and is in a town.
    fn with_car(chassis: &str, town: &str) -> Self {
        let seller = ATLAS.towns.iter().find(|town| town.has_for_sale(chassis)).unwrap();
        let mut account = Self::default();
        account.edit(|gang| (gang["money"], gang["town"]) = (json!(1_000_000), json!(seller.name)));
        account.act(json!({"do": "buy", "chassis": chassis})).unwrap();
        account.edit(|gang| gang["town"] = json!(town));
        account
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Value)) {
        let mut gang = self.stay().stored().read().unwrap();
        edit(&mut gang);
        self.keep(Json::of(&gang));
    }

    fn hire(&mut self) {
        self.act(json!({"do": "hire", "recruit": self.gang().recruits[0].person.id})).unwrap();
    }

    /// Plays a scout in car 1, from a start that `edit` has changed.
    fn scout(&mut self, edit: impl Fn(&mut State)) -> Gang {
        let options =
            Json::of(&self.gang().ambush.unwrap_or(self.gang().outings[0].clone()).options)
                .read()
                .unwrap();
        self.enter(&options, own_car()).unwrap();
        self.play(&options, edit, None)
    }
}

/// Puts every pirate out, beaten by the first car.
fn beat_the_pirates(state: &mut State, status: VehicleStatus) {
    state.cars[0].points += 100;
    for car in state.cars.iter_mut().filter(|car| car.team == 1) {
        (car.status, car.last_hurt_by) = (status, Some(VehicleId(0)));
        car.rig.hull *= u16::from(status != VehicleStatus::Wrecked);
    }
}

fn an_easy_win(state: &mut State) {
    beat_the_pirates(state, VehicleStatus::Wrecked);
}

#[test]
fn the_atlas_names_only_what_exists_and_the_first_town_sells_all_that_is_stock() {
    use crate::catalogue::{CATALOGUE, Chassis, part_price};
    for town in &ATLAS.towns {
        assert!(town.sells.iter().all(|it| part_price(it) > 0 || Chassis::find("", it).is_ok()));
        assert!(town.finds.keys().all(
            |it| part_price(it) > 0 && ATLAS.towns.iter().all(|other| !other.has_for_sale(it))
        ));
        assert!(
            town.tracks.iter().all(|it| crate::track::SHIPPED.iter().any(|(name, _)| name == it))
        );
        assert!(
            town.makes
                .iter()
                .chain(town.wants.keys())
                .all(|it| ATLAS.goods.iter().any(|good| good.name == *it))
        );
        assert!(town.has_for_sale("banger") && town.neighbours().len() >= 2);
    }
    let first = Town::named(turnpike_road_types::FIRST_TOWN);
    assert!(Chassis::lent().iter().all(|chassis| first.has_for_sale(&chassis.name)));
    assert!(
        CATALOGUE.weapons.iter().all(|weapon| !weapon.is_basic || first.has_for_sale(&weapon.name))
    );
}

#[test]
fn a_gang_of_rules_version_1_keeps_everything_and_is_in_the_first_town() {
    let person = json!({"id": "00000000-0000-4000-8000-000000000001", "name": "Ada Ash", "health": 100, "speed": 5, "driving": 72, "gunnery": 40});
    let armour = json!({"front": 3, "rear": 24, "left": 26, "right": 26, "top": 12, "bottom": 14});
    let guns = [0, 1, 2].map(|id| json!({"id": id, "weapon": "rocket"}));
    let rig = json!({"chassis": "buggy", "armour": armour, "hull": 40, "engine": 65, "flats": ["rear_left"], "guns": guns});
    let member = json!({"person": person, "hurt_ms": 0, "learning": [5, 6], "matches_played": 9, "matches_won": 4});
    let old = json!({"money": 77_000, "members": [member], "cars": [{"id": 3, "rig": rig}], "cars_bought": 3, "recruits": [person], "results": []});
    let mut account = Account { home: Some(Json::of(&old)), ..Account::default() };
    let gang = account.gang();
    assert_eq!(
        (gang.money, gang.town.as_str(), gang.members[0].matches_won),
        (77_000, "tollgate", 4)
    );
    assert_eq!(
        (Json::of(&gang.cars[0].rig).read(), Json::of(&gang.members[0].person).read()),
        (Ok(rig), Ok(person))
    );
    assert!(gang.cars[0].is_standard && !gang.members[0].offers.is_empty());
    account.enter(&json!({"mode": "arena"}), json!({"vehicles": [{"car": 3}]})).unwrap();
}
