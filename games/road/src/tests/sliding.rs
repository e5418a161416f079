//! Slides on loose ground, and the event that tells of a good one.

use super::*;
use crate::catalogue::CATALOGUE;

const LOOSE: [&str; 2] = ["dirt", "ice"];
const CATCH: Controls = Controls::new(0.0, 0.25);

fn rolling(surface: &str, chassis: &str) -> Trial {
    let mut trial =
        Trial::new(1, json!({"mode": "practice", "surface": surface, "chassis": chassis}));
    trial.put(0, [0.0, 0.0], 0.0, 18.0);
    trial
}

fn hold(trial: &mut Trial, controls: Controls, turns: u32) {
    (0..turns).for_each(|_| drop(trial.drive(&[controls])));
}

/// The duration in milliseconds and the widest angle of each good slide.
fn good_slides(trial: &Trial) -> Vec<(u32, i32)> {
    let slide = |event: &Event| match *event {
        Event::Slide { slide_ms, angle, .. } => Some((slide_ms, angle)),
        _ => None,
    };
    trial.events.iter().filter_map(slide).collect()
}

#[test]
fn every_chassis_can_start_hold_and_catch_a_slide() {
    for (surface, chassis) in
        LOOSE.into_iter().flat_map(|it| CATALOGUE.chassis.iter().map(move |chassis| (it, chassis)))
    {
        let (mut trial, case) =
            (rolling(surface, &chassis.name), format!("a {} on {surface}", chassis.name));
        // Power pulls a front-driven car straight, so that one slides with the foot off.
        let order = Controls::new(1.0, if chassis.front_drive == 1.0 { 0.0 } else { 0.5 });
        hold(&mut trial, order, 1);
        for held in 2..=4 {
            hold(&mut trial, order, 1);
            let slip = trial.slip_degrees(0);
            assert!((11.0..40.0).contains(&slip), "{case}: {slip}° after {held} s");
        }
        hold(&mut trial, CATCH, 2);
        assert!(
            trial.slip_degrees(0).abs() < 3.0 && trial.motion(0).forward_speed() > 10.0,
            "{case}"
        );
        let [(slide_ms, angle)] = good_slides(&trial)[..] else {
            panic!("{case}: {:?}", trial.events)
        };
        assert!((2000..5000).contains(&slide_ms) && (262..700).contains(&angle), "{case}");
    }
}

#[test]
fn more_lock_makes_a_wider_slide_and_a_slide_turns_harder_than_grip_can() {
    for surface in LOOSE {
        let steady = [0.2, 0.6, 1.0].map(|steer| {
            let mut trial = rolling(surface, "sedan");
            hold(&mut trial, Controls::new(steer, 0.4), 3);
            let before = trial.motion(0).velocity;
            hold(&mut trial, Controls::new(steer, 0.4), 1);
            let turning = angle_between(trial.motion(0).velocity, before) * before.length();
            (trial.slip_degrees(0), turning / (9.81 * trial.course.grounds[0].grip))
        });
        assert!(steady.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1), "{steady:?} on {surface}");
        assert!(steady[2].1 > 1.25, "{steady:?} on {surface}");
    }
}

#[test]
fn no_slide_is_praised_that_is_brief_or_on_asphalt_or_ends_in_a_spin_or_a_crash() {
    let sliding = Controls::new(1.0, 1.0);
    let held = |surface, controls, turns| {
        let mut trial = rolling(surface, "sedan");
        hold(&mut trial, controls, turns);
        assert!(trial.is_sliding(0), "on {surface}");
        trial
    };
    let (brief, mut paved) = (held("dirt", sliding, 1), held("dirt", sliding, 1));
    let (mut spun, mut crashed) = (held("ice", sliding, 3), held("ice", sliding, 3));
    // The same slide goes on for 3 s more, with no ground to dig into.
    paved.course.grounds.iter_mut().for_each(|ground| ground.bite = 0.0);
    hold(&mut paved, sliding, 3);
    assert!(paved.is_sliding(0));
    let car = &mut spun.state.cars[0].motion;
    car.heading = car.heading.rotate(direction(-0.6));
    let car = &mut crashed.state.cars[0].motion;
    car.at = Vector::new(0.0, -1996.0);
    for (nth, mut trial) in [brief, paved, spun, crashed].into_iter().enumerate() {
        hold(&mut trial, CATCH, 4);
        assert_eq!(good_slides(&trial), [], "trial {nth}");
        assert_eq!(trial.crashes().is_empty(), nth != 3, "trial {nth}");
    }
}
