//! Changes to a car's engine, tyres, guns, ammunition and armour. An offer, a test drive and the deed
//! itself all go through `alter`, so they cannot disagree.

use turnpike_engine::{Refusal, one_of, within};
use turnpike_protocol::words::{spelled, title};
use turnpike_road_types::{Deed, Face, Figures, Fitting, GunId, Offer, Rig, Slot, words::dollars};

use super::{StoredCar, StoredGang};
use crate::{
    build::{self, SPARE_MAGAZINES_MAX, figures, worth},
    catalogue::{CATALOGUE, Chassis, Engine, Mount, Tyres, Weapon, part_price},
    wasteland::atlas::Town,
};

/// The points of armour that one offer adds or takes off.
const ARMOUR_STEP: u16 = 10;

/// A car after a change, which has yet to be paid for.
pub(crate) struct Altered {
    pub(crate) rig: Rig,
    added: Option<String>,
    removed: Option<String>,
    /// For armour, or for repairing the gun that is removed.
    fee: u32,
}

/// The change that a deed makes to a rig. It may overload the car.
pub(crate) fn alter(before: &Rig, deed: &Deed) -> Result<Altered, Refusal> {
    let mut altered = Altered { rig: before.clone(), added: None, removed: None, fee: 0 };
    match *deed {
        Deed::Fit { mount, ref weapon, .. } => altered.fit(mount, weapon.as_deref())?,
        Deed::Install { ref part, .. } => altered.install(part)?,
        Deed::Armour { side, points, .. } => altered.plate(side, points)?,
        Deed::Ammo { mount, spare_magazines, .. } => altered.load(mount, spare_magazines)?,
        _ => return Err(Refusal::new("only a fit, install, armour or ammo can be tried")),
    }
    Ok(altered)
}

fn unchanged(what: &str) -> Refusal {
    Refusal::new(format!("the {what} is like that already"))
}

impl Altered {
    fn mount(&self, id: GunId) -> Result<&'static Mount, Refusal> {
        let chassis = Chassis::named(&self.rig.chassis);
        let why =
            || format!("a {} has 0 to {}, not {}", chassis.name, chassis.mounts.len() - 1, id.0);
        chassis.mounts.get(usize::from(id.0)).ok_or_else(|| Refusal::at("mount", why()))
    }

    fn fit(&mut self, id: GunId, name: Option<&str>) -> Result<(), Refusal> {
        let (weapon, mount) =
            (name.map(|name| Weapon::find("weapon", name)).transpose()?, self.mount(id)?);
        if weapon.is_some_and(|weapon| !mount.takes(weapon)) {
            return Err(Refusal::new(format!(
                "a dropper fits only the rear mount, not the {}",
                mount.name
            )));
        }
        let guns = &mut self.rig.guns;
        let old = guns.iter().position(|gun| gun.id == id).map(|at| guns.remove(at));
        // A broken gun may be replaced by one of its own kind.
        if old.as_ref().is_none_or(|old| !old.broken)
            && old.as_ref().map(|old| old.weapon.as_str()) == name
        {
            return Err(unchanged(&format!("{} mount", mount.name)));
        }
        guns.extend(name.map(|name| Fitting::new(id, name)));
        guns.sort_by_key(|gun| gun.id);
        self.fee = old.as_ref().map_or(0, worth::of_gun_repair);
        (self.added, self.removed) = (name.map(String::from), old.map(|old| old.weapon));
        Ok(())
    }

    fn install(&mut self, part: &str) -> Result<(), Refusal> {
        let (engines, tyres) = (CATALOGUE.engines.iter(), CATALOGUE.tyres.iter());
        let names = Vec::from_iter(engines.map(|it| &it.name).chain(tyres.map(|it| &it.name)));
        one_of("part", part, &names, |name| name)?;
        let (slot, standard) = match CATALOGUE.engines.iter().any(|engine| engine.name == part) {
            true => (&mut self.rig.build.engine, &CATALOGUE.engines[0].name),
            false => (&mut self.rig.build.tyres, &CATALOGUE.tyres[0].name),
        };
        self.added = (part != standard).then(|| part.into());
        self.removed = std::mem::replace(slot, self.added.clone());
        if self.added == self.removed { Err(unchanged("car")) } else { Ok(()) }
    }

    fn plate(&mut self, side: Face, points: u16) -> Result<(), Refusal> {
        let (chassis, mut full) =
            (Chassis::named(&self.rig.chassis), build::full_armour(&self.rig));
        within("points", points, 0..=build::armour_max(chassis, side))?;
        let before = std::mem::replace(&mut full[side], points);
        if before == points {
            return Err(unchanged(&format!("{} armour", spelled(&side))));
        }
        self.rig.armour[side] = (self.rig.armour[side] + points).saturating_sub(before);
        self.rig.build.armour = (full != chassis.armour).then_some(full);
        self.fee = worth::of_armour(chassis, points.saturating_sub(before).into());
        Ok(())
    }

    fn load(&mut self, id: GunId, spare_magazines: u8) -> Result<(), Refusal> {
        let name = &self.mount(id)?.name;
        within("spare_magazines", spare_magazines, 0..=SPARE_MAGAZINES_MAX)?;
        let gun = self.rig.guns.iter_mut().find(|gun| gun.id == id);
        let gun = gun.ok_or_else(|| Refusal::new(format!("the {name} mount has no gun")))?;
        match std::mem::replace(&mut gun.spare_magazines, spare_magazines) == spare_magazines {
            true => Err(unchanged(&format!("{name} mount"))),
            false => Ok(()),
        }
    }

    /// The new part, unless the gang has a spare one.
    fn bought<'a>(&'a self, gang: &StoredGang) -> Option<&'a str> {
        self.added.as_deref().filter(|part| !gang.spares.contains_key(*part))
    }

    /// The old part, if the town deals in it. Any other is kept, so that nobody sells a find by mistake.
    fn sold<'a>(&'a self, gang: &StoredGang) -> Option<&'a str> {
        self.removed.as_deref().filter(|part| gang.town().has_for_sale(part))
    }

    fn cost(&self, gang: &StoredGang) -> i32 {
        (self.fee + self.bought(gang).map_or(0, part_price)) as i32
            - self.sold(gang).map_or(0, worth::part_sale) as i32
    }

    fn check_is_available(&self, gang: &StoredGang) -> Result<(), Refusal> {
        match self.bought(gang).filter(|part| !gang.town().has_for_sale(part)) {
            Some(part) => Err(Refusal::new(format!(
                "you have no spare {}, and that {}",
                spelled(part),
                Town::source_of(part)
            ))),
            None => Ok(()),
        }
    }
}

pub(super) fn carry_out(gang: &mut StoredGang, index: usize, deed: &Deed) -> Result<(), Refusal> {
    let altered = alter(&gang.cars[index].rig, deed)?;
    altered.check_is_available(gang)?;
    build::check_load(&gang.cars[index].rig, &altered.rig)?;
    gang.pay(altered.cost(gang))?;
    let kept = altered.removed.as_deref().filter(|_| altered.sold(gang).is_none());
    if let Some(spare) = altered.added.as_deref().filter(|_| altered.bought(gang).is_none()) {
        gang.take_spare(spare)?;
    }
    kept.inspect(|part| gang.add_spare(part));
    gang.cars[index].rig = altered.rig;
    Ok(())
}

struct Menu<'a> {
    gang: &'a StoredGang,
    car: &'a StoredCar,
    figures: &'a Figures,
}

pub(super) fn slots(gang: &StoredGang, car: &StoredCar, figures: &Figures) -> Vec<Slot> {
    let (menu, rig) = (Menu { gang, car, figures }, &car.rig);
    let engines = CATALOGUE.engines.iter().map(|it| (&it.name, &it.about));
    let tyres = CATALOGUE.tyres.iter().map(|it| (&it.name, &it.about));
    let mut slots = vec![
        menu.parts("Engine", &Engine::of(rig).name, engines),
        menu.parts("Tyres", &Tyres::of(rig).name, tyres),
    ];
    slots.extend(Chassis::named(&rig.chassis).mounts().map(|(id, mount)| menu.guns(id, mount)));
    slots.extend(Face::ALL.map(|side| menu.armour(side)));
    slots
}

impl Menu<'_> {
    /// `None` if the deed would change nothing, or needs a part that cannot be had here.
    fn offer(&self, label: String, about: &str, deed: Deed) -> Option<Offer> {
        let (gang, altered) = (self.gang, alter(&self.car.rig, &deed).ok()?);
        altered.check_is_available(gang).ok()?;
        let spare = altered.added.as_ref().filter(|_| altered.bought(gang).is_none());
        let old = altered.removed.as_deref().map(|part| match altered.sold(gang) {
            Some(_) => format!(
                "The {} is sold for {}.",
                spelled(part),
                dollars(worth::part_sale(part) - altered.fee)
            ),
            None => format!("You keep the {} as a spare.", spelled(part)),
        });
        let sentences = [
            (!about.is_empty()).then(|| format!("{about}.")),
            Some(figures::changes(self.figures, &figures::of(&altered.rig)))
                .filter(|text| !text.is_empty()),
            spare.map(|_| "You have one to spare.".into()),
            old,
        ];
        let effect = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
        Some(gang.offer(
            label,
            effect,
            altered.cost(gang),
            deed,
            build::check_load(&self.car.rig, &altered.rig),
        ))
    }

    fn parts<'p>(
        &self,
        name: &str,
        fitted: &str,
        all: impl Iterator<Item = (&'p String, &'p String)>,
    ) -> Slot {
        let offer = |(part, about): (&String, &String)| {
            self.offer(title(part), about, Deed::Install { car: self.car.id, part: part.clone() })
        };
        Slot { name: name.into(), fitted: title(fitted), offers: all.filter_map(offer).collect() }
    }

    fn guns(&self, mount: GunId, of: &Mount) -> Slot {
        let (car, gun) = (self.car.id, self.car.rig.guns.iter().find(|gun| gun.id == mount));
        let fit = |weapon: &Weapon| {
            let pace =
                ["every turn", "every 2nd turn", "every 3rd turn"][usize::from(weapon.reload)];
            let about =
                format!("{}: {} damage {pace}, to {} m", weapon.about, weapon.damage, weapon.range);
            self.offer(
                title(&weapon.name),
                &about,
                Deed::Fit { car, mount, weapon: Some(weapon.name.clone()) },
            )
        };
        let rounds =
            |gun: &Fitting, spares: u8| Weapon::named(&gun.weapon).ammo * (1 + u16::from(spares));
        let load = |spare_magazines| {
            self.offer(
                format!("Carry {} rounds", rounds(gun?, spare_magazines)),
                "",
                Deed::Ammo { car, mount, spare_magazines },
            )
        };
        let mut offers = Vec::from_iter(CATALOGUE.weapons.iter().filter_map(fit));
        offers.extend(self.offer("Nothing".into(), "", Deed::Fit { car, mount, weapon: None }));
        offers.extend((0..=SPARE_MAGAZINES_MAX).filter_map(load));
        let fitted = gun.map_or("Nothing".into(), |gun| {
            let broken = if gun.broken { ", broken" } else { "" };
            format!("{}, {} rounds{broken}", title(&gun.weapon), rounds(gun, gun.spare_magazines))
        });
        Slot { name: format!("{} gun, {}°", title(&of.name), of.arc), fitted, offers }
    }

    fn armour(&self, side: Face) -> Slot {
        let (rig, car) = (&self.car.rig, self.car.id);
        let (full, most) =
            (build::full_armour(rig)[side], build::armour_max(Chassis::named(&rig.chassis), side));
        let mut choices =
            vec![(full + ARMOUR_STEP).min(most), most, full.saturating_sub(ARMOUR_STEP)];
        choices.dedup();
        let offer = |points| {
            let about = if points < full { "Armour that is taken off is scrap" } else { "" };
            self.offer(format!("{points} points"), about, Deed::Armour { car, side, points })
        };
        let fitted = if rig.armour[side] < full {
            format!("{} of {full} points", rig.armour[side])
        } else {
            format!("{full} points")
        };
        Slot {
            name: format!("{} armour", title(&side)),
            fitted,
            offers: choices.into_iter().filter_map(offer).collect(),
        }
    }
}
