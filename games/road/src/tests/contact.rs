//! Cars against walls, each other and props.

use turnpike_road_types::{PropId, PropKind};

use super::*;
use crate::state::Prop;

const SPEEDS: [f32; 3] = [30.0, 60.0, 100.0];

/// Offsets that put the moment of contact at different points within a tick.
fn phases() -> impl Iterator<Item = f32> {
    (0..8u8).map(|step| f32::from(step) * 0.41)
}

#[test]
fn cars_do_not_pass_through_each_other() {
    for (speed, phase) in SPEEDS.into_iter().flat_map(|speed| phases().map(move |at| (speed, at))) {
        for (yaw, other_speed) in [(180.0, speed), (90.0, 0.0)] {
            let mut trial = Trial::flats(2, "asphalt");
            trial.put(0, [-15.0 - phase, 0.0], 0.0, speed);
            trial.put(1, [0.0, 0.0], yaw, other_speed);
            trial.drive(&[]);
            let gap = trial.motion(1).at.x - trial.motion(0).at.x;
            assert!(gap > 2.0, "a gap of {gap} m at {speed} m/s and {yaw}°");
            assert_eq!(trial.crashes()[..2], [1, 0].map(|id| Obstacle::Vehicle(VehicleId(id))));
        }
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    let mut trial = Trial::flats(2, "asphalt");
    trial.put(0, [-30.0, 0.0], 0.0, 60.0);
    trial.put(1, [0.0, 2.1], 0.0, 0.0);
    trial.drive(&[]);
    assert_eq!(trial.motion(1).at, Vector::new(0.0, 2.1));
    assert_eq!(trial.crashes(), []);
}

#[test]
fn walls_hold_at_any_speed() {
    for (speed, phase) in SPEEDS.into_iter().flat_map(|speed| phases().map(move |at| (speed, at))) {
        for turned in [-90.0, -45.0, 45.0, 90.0] {
            let mut trial = Trial::new(1, json!({}));
            trial.put_on_line(0, [phase * 40.0, phase - 1.5], turned, speed);
            trial.drive(&[]);
            assert!(trial.all_on_the_track(), "through a wall at {speed} m/s and {turned}°");
            assert!(trial.crashes().contains(&Obstacle::Wall));
        }
    }
}

#[test]
fn a_car_that_grazes_a_wall_does_not_snag() {
    for (side, degrees) in
        [-1.0, 1.0].into_iter().flat_map(|side| (3..=10u8).map(move |by| (side, by)))
    {
        let mut trial = Trial::new(1, json!({}));
        trial.state.props.clear();
        trial.put_on_line(0, [-60.0, side * 7.4], side * f32::from(degrees), 40.0);
        trial.drive(&[Controls::new(0.05 * side, 1.0)]);
        assert_eq!(trial.crashes().first(), Some(&Obstacle::Wall));
        let speed = trial.motion(0).forward_speed();
        assert!(speed > 36.0 - 1.8 * f32::from(degrees), "{speed} m/s after {degrees}°");
    }
}

#[test]
fn pushing_at_a_wall_gets_nowhere() {
    let mut trial = Trial::new(2, json!({"mode": "practice", "track": "oval"}));
    trial.put_on_line(0, [-20.0, -6.0], -90.0, 0.0);
    trial.put_on_line(1, [-20.0, 0.0], -90.0, 0.0);
    for _ in 0..100 {
        trial.drive(&[Controls::new(0.0, 1.0); 2]);
        assert!(trial.all_on_the_track());
    }
}

#[test]
fn a_struck_prop_moves_in_the_frames_and_comes_to_rest() {
    for (kind, speed) in
        [PropKind::Barrel, PropKind::Tyre].into_iter().flat_map(|kind| SPEEDS.map(|at| (kind, at)))
    {
        let mut trial = Trial::flats(1, "asphalt");
        let prop = |y| Prop { kind, at: Vector::new(20.0, y), velocity: Vector::ZERO };
        trial.state.props = vec![prop(50.0), prop(0.3)];
        trial.put(0, [0.0, 0.0], 0.0, speed);
        let frames = trial.drive(&[]).frames;
        let [path] = &frames.props[..] else { panic!("{:?} moved", frames.props) };
        assert_eq!((path.id, path.x.len()), (PropId(1), 32));
        assert_eq!(path.x[31], trial.view(Viewer::Spectator).props[1].x);
        assert!(trial.state.props[1].at.x > trial.motion(0).at.x, "{kind:?} missed at {speed} m/s");

        trial.put(0, [0.0, -100.0], 0.0, 0.0);
        (0..20).for_each(|_| drop(trial.drive(&[])));
        assert_eq!(trial.drive(&[]).frames.props, []);
    }
}

#[test]
fn a_prop_that_is_rammed_at_a_wall_stays_on_the_track() {
    for (speed, phase) in SPEEDS.into_iter().flat_map(|speed| phases().map(move |at| (speed, at))) {
        let mut trial = Trial::new(1, json!({}));
        let at = trial.course.line.place(-20.0, -4.0 - phase * 1.5).0;
        trial.state.props = vec![Prop { kind: PropKind::Tyre, at, velocity: Vector::ZERO }];
        trial.put_on_line(0, [-20.0, 5.0], -90.0, speed);
        (0..3).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 1.0)])));
        assert!(trial.all_on_the_track(), "at {speed} m/s: {:?}", trial.state.props);
    }
}

/// Meets the oval's outer wall on the back straight at 25 m/s, and coasts for a second.
fn hitting_the_wall(degrees: f32) -> Trial {
    let mut trial = Trial::new(1, json!({}));
    trial.state.props.clear();
    let reach = 2.2 * degrees.to_radians().sin() + 0.9;
    trial.put_on_line(0, [-60.0, reach + 0.2 - 9.0], -degrees, 25.0);
    trial.drive(&[Controls::new(-0.1, 0.0)]);
    assert_eq!(trial.crashes().first(), Some(&Obstacle::Wall), "at {degrees}°");
    trial
}

#[test]
fn a_light_touch_takes_some_speed_and_a_hard_hit_stops_and_stalls_the_car() {
    let hits = [3.0, 8.0, 15.0, 35.0, 60.0, 90.0].map(hitting_the_wall);
    let speeds = hits.each_ref().map(|trial| trial.motion(0).velocity.length());
    assert!(
        (18.0..23.5).contains(&speeds[0]) && speeds[..4].is_sorted_by(|a, b| a > b),
        "{speeds:?}"
    );
    assert!(speeds[3..].iter().all(|speed| *speed < 4.0), "{speeds:?}");
    let stalls = |trial: &Trial| {
        trial.events.iter().filter(|it| matches!(it, Event::Stalled { .. })).count()
    };
    assert_eq!([stalls(&hits[0]), stalls(&hits[3]), stalls(&hits[5])], [0, 1, 1]);
}

#[test]
fn a_stalled_engine_restarts_only_while_the_pedal_is_held() {
    let mut trial = hitting_the_wall(90.0);
    let stalled_ms = |trial: &Trial| trial.view(Viewer::Spectator).vehicles[0].stalled_ms;
    let at_first = stalled_ms(&trial).unwrap();
    assert!((2001..=2500).contains(&at_first), "{at_first}");
    trial.put_on_line(0, [0.0, 0.0], 0.0, 0.0);
    trial.state.cars[0].motion.stalled_s = 1.5;
    trial.drive(&[Controls::default()]);
    assert_eq!(stalled_ms(&trial), Some(1500));
    trial.drive(&[Controls::new(0.0, 1.0)]);
    assert_eq!((stalled_ms(&trial), trial.motion(0).forward_speed()), (Some(500), 0.0));
    trial.drive(&[]);
    assert!(stalled_ms(&trial).is_none() && (2.0..3.0).contains(&trial.motion(0).forward_speed()));
}

#[test]
fn a_car_that_rides_the_wall_round_a_bend_slows_to_a_crawl() {
    for surface in ["asphalt", "dirt", "ice"] {
        let mut trial = Trial::new(1, json!({"surface": surface}));
        trial.state.props.clear();
        trial.put_on_line(0, [45.0, -7.9], 0.0, 25.0);
        (0..3).for_each(|_| drop(trial.drive(&[Controls::new(0.0, 1.0)])));
        assert!(trial.motion(0).velocity.length() < 6.0, "on {surface}");
    }
}
