//! Jobs: deliver parcels, escort a client, or hunt a chief. A gang holds at most one of each kind.

use serde::{Deserialize, Serialize};
use turnpike_engine::{Dice, Refusal};
use turnpike_road_types::{CarId, Deed, Job, JobId, JobKind, Offer, words::dollars};

use super::{StoredGang, Visit, trade};
use crate::{
    Road,
    build::Load,
    wasteland::atlas::{PARCELS, Town, crate_kg},
};

const KINDS: [JobKind; 3] = [JobKind::Deliver, JobKind::Escort, JobKind::Hunt];
/// In dollars, for each point of danger: a crate delivered, an escort and a hunt.
const FOR_A_CRATE: u32 = 16;
const FOR_AN_ESCORT: u32 = 220;
const FOR_A_HUNT: u32 = 600;
/// A delivery's deposit is this many times its pay, or giving up at every ambush would make money.
const DEPOSIT_TIMES: u32 = 3;
/// The fights that a gang must win between one hunt and the next.
const FIGHTS_BETWEEN_HUNTS: u8 = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Jobs {
    taken: Vec<Terms>,
    /// It counts the gang's arrivals and scouts, and decides what is on offer.
    round: u32,
    fights_until_a_hunt: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Terms {
    id: JobId,
    kind: JobKind,
    town: String,
    pay: u32,
    /// Of a delivery.
    crates: u8,
}

impl Terms {
    fn deposit(&self) -> u32 {
        if self.kind == JobKind::Deliver { DEPOSIT_TIMES * self.pay } else { 0 }
    }
}

impl Jobs {
    fn held(&self, kind: JobKind) -> Option<&Terms> {
        self.taken.iter().find(|job| job.kind == kind)
    }

    fn end(&mut self, kind: JobKind) -> Option<Terms> {
        Some(self.taken.remove(self.taken.iter().position(|job| job.kind == kind)?))
    }

    pub(super) fn escorts_to(&self, town: &Town) -> bool {
        self.held(JobKind::Escort).is_some_and(|job| job.town == town.name)
    }

    pub(super) fn escort_goes_elsewhere(&self, than: &Town) -> bool {
        self.held(JobKind::Escort).is_some_and(|job| job.town != than.name)
    }

    pub(super) fn hunts_near(&self, town: &Town) -> bool {
        self.held(JobKind::Hunt).is_some_and(|job| job.town == town.name)
    }

    fn on_offer(&self, town: &'static Town) -> Vec<Terms> {
        let mut dice = Dice::new(&town.name, self.round, "jobs");
        let terms = |(nth, kind)| {
            let to = dice.pick(&town.neighbours()).copied().unwrap_or(town);
            let (danger, crates) =
                (u32::from(Town::worse_of(town, to).danger), 3 + dice.below(6) as u8);
            let (place, pay, crates) = match kind {
                JobKind::Deliver => (to, FOR_A_CRATE * u32::from(crates) * danger, crates),
                JobKind::Escort => (to, FOR_AN_ESCORT * danger, 0),
                JobKind::Hunt => (town, FOR_A_HUNT * u32::from(town.danger), 0),
            };
            Terms {
                id: JobId(self.round.wrapping_mul(KINDS.len() as u32).wrapping_add(nth)),
                kind,
                town: place.name.clone(),
                pay,
                crates,
            }
        };
        let is_open = |job: &Terms| {
            self.held(job.kind).is_none()
                && (job.kind != JobKind::Hunt || self.fights_until_a_hunt == 0)
        };
        (0..).zip(KINDS).map(terms).filter(is_open).collect()
    }
}

pub(super) fn is_out_hunting(visit: &Visit) -> bool {
    visit.match_of(|party| party.briefing.as_ref().is_some_and(|it| it.hunts)).is_some()
}

/// The free car with the most room for parcels.
fn carrier(gang: &StoredGang, visit: &Visit) -> Result<CarId, Refusal> {
    let free =
        gang.cars.iter().filter(|car| car.current_match(visit).is_none() && car.rig.can_move());
    let roomiest = free.max_by_key(|car| Load::of(&car.rig).crates_that_fit(crate_kg(PARCELS)));
    roomiest
        .map(|car| car.id)
        .ok_or_else(|| Refusal::new("a job needs a car of your own that can go"))
}

pub(super) fn take(
    gang: &mut StoredGang,
    id: JobId,
    car: Option<CarId>,
    visit: &Visit,
) -> Result<(), Refusal> {
    let job = gang.jobs.on_offer(gang.town()).into_iter().find(|job| job.id == id);
    let job = job.ok_or_else(|| Refusal::new("that job is not on offer"))?;
    let index = gang.free_car(car.map_or_else(|| carrier(gang, visit), Ok)?, visit)?;
    if job.kind == JobKind::Deliver {
        gang.cars[index].rig = trade::loaded(gang, &gang.cars[index], PARCELS, job.crates)?;
    }
    gang.pay(job.deposit() as i32)?;
    gang.jobs.taken.push(job);
    Ok(())
}

pub(super) fn give_up(gang: &mut StoredGang, id: JobId, visit: &Visit) -> Result<(), Refusal> {
    let kind = gang.jobs.taken.iter().find(|job| job.id == id).map(|job| job.kind);
    let kind = kind.ok_or_else(|| Refusal::new("you have not taken that job"))?;
    if kind == JobKind::Hunt && is_out_hunting(visit) {
        return Err(Refusal::new("your gang is out on that hunt"));
    }
    let carrier = gang
        .cars
        .iter()
        .find(|car| kind == JobKind::Deliver && car.rig.cargo.contains_key(PARCELS));
    if let Some(index) = carrier.map(|car| gang.free_car(car.id, visit)).transpose()? {
        gang.cars[index].rig.cargo.remove(PARCELS);
    }
    gang.jobs.end(kind);
    Ok(())
}

/// Pays for a delivery that has come to its town. An escort that was not finished on the way is over.
pub(super) fn on_arrival(gang: &mut StoredGang) -> Vec<String> {
    gang.jobs.round = gang.jobs.round.wrapping_add(1);
    gang.jobs.end(JobKind::Escort);
    let is_due = gang.jobs.held(JobKind::Deliver).is_some_and(|job| job.town == gang.town);
    let Some(job) = is_due.then(|| gang.jobs.end(JobKind::Deliver)).flatten() else {
        return Vec::new();
    };
    for car in &mut gang.cars {
        car.rig.cargo.remove(PARCELS);
    }
    gang.earn(job.pay + job.deposit());
    vec![format!("The parcels are delivered, for {} and your deposit.", dollars(job.pay))]
}

/// How a scout or an ambush went, as far as jobs care.
pub(super) struct Showing {
    pub(super) fights_won: u8,
    /// The gang was hunting, and someone in its squad has beaten the chief.
    pub(super) is_hunt_over: bool,
    /// The town whose chief the gang has beaten, and come home to tell of it.
    pub(super) chief_of: Option<&'static Town>,
    /// Whether a client came through, if one was along.
    pub(super) client: Option<bool>,
}

/// Pays or ends the jobs that a scout has decided, and says so in sentences.
pub(super) fn after_a_scout(gang: &mut StoredGang, showing: &Showing) -> Vec<String> {
    let (jobs, mut sentences, mut pay) = (&mut gang.jobs, Vec::new(), 0);
    jobs.round = jobs.round.wrapping_add(1);
    jobs.fights_until_a_hunt = jobs.fights_until_a_hunt.saturating_sub(showing.fights_won);
    if showing.chief_of.is_some_and(|town| jobs.hunts_near(town))
        && let Some(hunt) = jobs.end(JobKind::Hunt)
    {
        (pay, jobs.fights_until_a_hunt) = (hunt.pay, FIGHTS_BETWEEN_HUNTS);
        sentences.push(format!("The hunt pays {}.", dollars(hunt.pay)));
    } else if showing.is_hunt_over && jobs.end(JobKind::Hunt).is_some() {
        jobs.fights_until_a_hunt = FIGHTS_BETWEEN_HUNTS;
        sentences.push("The chief is beaten, but you cannot claim the hunt's pay.".into());
    }
    match showing.client.and_then(|is_safe| Some((is_safe, jobs.end(JobKind::Escort)?))) {
        Some((true, escort)) => {
            pay += escort.pay;
            sentences.push(format!("Your client pays {}.", dollars(escort.pay)));
        }
        Some((false, _)) => {
            sentences.push("Your client did not get through, and pays nothing.".into())
        }
        None => {}
    }
    if gang.cars.iter().all(|car| !car.rig.cargo.contains_key(PARCELS))
        && let Some(delivery) = jobs.end(JobKind::Deliver)
    {
        sentences.push(format!(
            "The parcels are lost, and so is your deposit of {}.",
            dollars(delivery.deposit())
        ));
    }
    gang.earn(pay);
    sentences
}

pub(super) fn listed(gang: &StoredGang, visit: &Visit) -> Vec<Job> {
    let shown = |job: &Terms, is_taken: bool| {
        let (town, pay, deposit) =
            (Town::named(&job.town), dollars(job.pay), dollars(job.deposit()));
        let (place, carrier) = (town.title(), carrier(gang, visit));
        let (what, terms) = match job.kind {
            JobKind::Deliver => (
                format!("Deliver {} crates to {place}", job.crates),
                format!(
                    "It pays {pay}. Your deposit of {deposit} comes back on delivery, and not if you drop the job."
                ),
            ),
            JobKind::Escort => (
                format!("Escort a van to {place}"),
                format!(
                    "It pays {pay}. You are sure to be ambushed, and must beat the pirates before they wreck the van."
                ),
            ),
            JobKind::Hunt => (
                format!("Hunt {} near {place}", visit.world::<Road>().chief(town)),
                format!(
                    "It pays {pay}. Scout there in your own car: the chief leads the first pirates, who are stronger."
                ),
            ),
        };
        let offer: Offer = match is_taken {
            true => gang.offer(what, terms, 0, Deed::DropJob { job: job.id }, Ok(())),
            false => {
                let car = gang
                    .cars
                    .iter()
                    .find(|car| Ok(car.id) == carrier && job.kind == JobKind::Deliver);
                let fits = car
                    .map_or(Ok(()), |car| trade::loaded(gang, car, PARCELS, job.crates).map(drop));
                let terms = car.map_or(terms.clone(), |car| {
                    format!("{terms} They ride in your {}.", car.name())
                });
                let deed = Deed::TakeJob { job: job.id, car: car.map(|car| car.id) };
                gang.offer(what, terms, job.deposit() as i32, deed, carrier.and(fits))
            }
        };
        Job { id: job.id, kind: job.kind, town: job.town.clone(), pay: job.pay, is_taken, offer }
    };
    let taken = gang.jobs.taken.iter().map(|job| shown(job, true));
    taken.chain(gang.jobs.on_offer(gang.town()).iter().map(|job| shown(job, false))).collect()
}
