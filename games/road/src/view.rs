//! Decides what each viewer sees of the state, and who receives each event.

use std::collections::BTreeMap;

use turnpike_engine::{Audience, Json, Secret, Viewer};
use turnpike_road_types::{
    Armament, Crew, Damage, Event, Faces, Fitting, Gun, Part, Prop, Rocket, Vehicle, VehicleId,
    VehicleStatus, View, Wear,
};

use crate::{
    build,
    catalogue::Weapon,
    combat::ordnance::ROCKET_SPEED,
    course::Course,
    ghost::Ghost,
    handling::Handling,
    scout::{self, Role},
    standings,
    state::{Car, Hazard, Rider, State, Trigger},
    units::{milli, milli_angle, point, yaw},
};

/// An order holds for a second, so warn when another second at this speed would be too fast.
const WARNING_S: f32 = 1.0;

pub(crate) fn view(course: &Course, state: &State, viewer: Viewer) -> View {
    let team = if let Viewer::Seat(seat) = viewer { state.team_of(seat) } else { None };
    showing_secrets(course, state, |car| Some(car.team) == team || viewer == Viewer::Revealed)
}

/// The view of someone who knows the secrets of some cars.
pub(crate) fn showing_secrets(
    course: &Course,
    state: &State,
    is_known: impl Fn(&Car) -> bool,
) -> View {
    let places = standings::of_vehicles(course, state);
    let vehicles = state.cars().zip(places).map(|((id, car), place)| {
        let mut vehicle = public_vehicle(course, id, car, place);
        if is_known(car) {
            add_secrets(&mut vehicle, course, car);
        }
        vehicle
    });
    let props = state.props().map(|(id, prop)| {
        let [x, y] = point(prop.at);
        Prop { id, kind: prop.kind, x, y, radius: milli(prop.radius()) }
    });
    let rockets = state.rockets.iter().map(|rocket| {
        let [x, y] = point(rocket.at);
        Rocket { id: rocket.id, x, y, velocity: point(rocket.heading * ROCKET_SPEED) }
    });
    View {
        vehicles: vehicles.collect(),
        props: props.collect(),
        hazards: state.hazards.iter().map(Hazard::shown).collect(),
        rockets: rockets.collect(),
        turns_left: standings::last_turn(course, state).saturating_sub(state.turns_played),
        scout: state.trip.as_ref().map(|trip| scout::view(course, state, trip)),
    }
}

fn public_vehicle(course: &Course, id: VehicleId, car: &Car, place: u16) -> Vehicle {
    let (motion, progress, stance) = (&car.motion, &car.progress, &car.stance);
    let on_hills = |value: i32| course.height_map.as_ref().map(|_| value);
    let righting_s = || (car.chassis().righting_s - stance.righted_s).max(0.0);
    Vehicle {
        id,
        seat: car.seat,
        team: car.team,
        name: car.npc.as_ref().map(|npc| npc.name.clone()),
        is_leader: car.npc.as_ref().is_some_and(|npc| npc.role == Role::Leader),
        is_fleeing: car.is_fleeing && car.is_driving(),
        chassis: car.rig.chassis.clone(),
        x: milli(motion.at.x),
        y: milli(motion.at.y),
        yaw: yaw(motion.heading),
        speed: milli(motion.forward_speed()),
        velocity: point(motion.velocity),
        yaw_rate: milli(motion.spin),
        z: on_hills(milli(stance.z)),
        pitch: on_hills(milli(stance.pitch)),
        roll: on_hills(milli_angle(stance.whole_roll())),
        climb: on_hills(milli(stance.climb)),
        roll_rate: Some(milli(stance.tip_rate)).filter(|&rate| rate != 0),
        in_air: stance.is_in_the_air(),
        righting_ms: stance.is_overturned().then(|| milli(righting_s()) as u32),
        stalled_ms: Some(milli(motion.stalled_s) as u32).filter(|&ms| ms > 0),
        size: point(car.chassis().size),
        status: car.status,
        laps_done: progress.laps_done(course),
        next_checkpoint: progress.next_checkpoint(course),
        place,
        best_lap_ms: progress.best_lap_ms,
        finish_ms: (car.status == VehicleStatus::Finished).then_some(progress.lap_ended_ms),
        weapons: car.rig.guns.iter().map(|fitting| armament(car, fitting)).collect(),
        damage: Some(damage(car)).filter(|damage| *damage != Damage::default()),
        points: car.points,
        controls: None,
        too_fast_for: None,
        guns: None,
        armour: None,
        hull: None,
        engine: None,
        tuning: None,
        crew: None,
    }
}

fn add_secrets(vehicle: &mut Vehicle, course: &Course, car: &Car) {
    if car.is_driving() {
        vehicle.controls = Some(car.controls);
        let handling = Handling::of(&car.rig);
        let ghost = course
            .is_circuit()
            .then(|| Ghost::new(course, &[], &handling, (car.motion, car.stance)));
        vehicle.too_fast_for = ghost.and_then(|ghost| ghost.too_fast_for(WARNING_S));
    }
    let gun = |(fitting, trigger): (&Fitting, &Trigger)| Gun {
        armament: armament(car, fitting),
        broken: fitting.broken,
        ammo: trigger.ammo,
        reload: trigger.reload,
        target: trigger.target,
        gunner: trigger.gunner,
    };
    let crew = |rider: &Rider| {
        // Only the gang's owner may see character ids.
        let mut person = rider.person.clone();
        person.id = None;
        Crew { person, stress: rider.stress }
    };
    vehicle.guns = Some(car.rig.guns.iter().zip(&car.triggers).map(gun).collect());
    vehicle.crew = Some(car.crew.iter().map(crew).collect());
    vehicle.armour = Some(car.rig.armour);
    vehicle.hull = Some(car.rig.hull);
    vehicle.engine = Some(car.rig.engine);
    vehicle.tuning = car.rig.tuning;
}

pub(crate) fn secrets(course: &Course, state: &State) -> Vec<Secret> {
    let mut secrets = Vec::new();
    for vehicle in view(course, state, Viewer::Revealed).vehicles {
        for (name, value) in [
            ("armour", Json::of(&vehicle.armour)),
            ("controls", Json::of(&vehicle.controls)),
            ("crew", Json::of(&vehicle.crew)),
            ("engine", Json::of(&vehicle.engine)),
            ("guns", Json::of(&vehicle.guns)),
            ("hull", Json::of(&vehicle.hull)),
        ] {
            let fields = BTreeMap::from([("id", Json::of(&vehicle.id)), (name, value)]);
            let mates =
                state.cars.iter().filter(|car| car.team == vehicle.team && car.npc.is_none());
            secrets.push(Secret::new(name, &fields).known_to(mates.map(|car| car.seat)));
        }
    }
    secrets
}

fn armament(car: &Car, fitting: &Fitting) -> Armament {
    let mount = &car.chassis().mounts[usize::from(fitting.id.0)];
    Armament {
        id: fitting.id,
        weapon: fitting.weapon.clone(),
        facing: mount.facing_mrad(),
        arc: mount.arc_mrad(),
        range: milli(Weapon::named(&fitting.weapon).range),
    }
}

fn damage(car: &Car) -> Damage {
    let (rig, chassis) = (&car.rig, car.chassis());
    let armour = build::full_armour(rig);
    let wear = |left: u16, full: u16| match 3 * u32::from(left) {
        0 => Wear::Gone,
        thirds if thirds <= full.into() => Wear::Battered,
        thirds if thirds <= 2 * u32::from(full) => Wear::Dented,
        _ => Wear::Sound,
    };
    Damage {
        sides: Faces::from_fn(|face| wear(rig.armour[face], armour[face])),
        body: wear(rig.hull, chassis.hull),
        smoking: rig.engine < 100,
        burning: car.burning > 0,
        flats: rig.flats.clone(),
    }
}

/// Only a car's own team receives events about its crew, its guns and its exact damage.
pub(crate) fn audience(state: &State, event: &Event) -> Audience {
    match *event {
        Event::Damaged { vehicle, .. }
        | Event::Burned { vehicle, .. }
        | Event::NewDriver { vehicle, .. }
        | Event::Critical { vehicle, part: Part::Gun { .. } | Part::Crew { .. }, .. } => {
            let mates = state
                .cars
                .iter()
                .filter(|car| car.team == state[vehicle].team && car.npc.is_none());
            let mut seats: Vec<_> = mates.map(|car| car.seat).collect();
            seats.dedup();
            Audience::Seats(seats)
        }
        _ => Audience::Everyone,
    }
}
