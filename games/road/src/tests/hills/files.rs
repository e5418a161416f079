//! Heights in track files.

use super::{
    super::tracks::{pit, set_up, square, with},
    *,
};

fn height_at(trial: &Trial, at: [f32; 2]) -> f32 {
    trial.course.height_map.as_ref().unwrap().at(at.into()).z
}

#[test]
fn a_wrong_height_is_refused_with_its_field_and_the_cause() {
    let ramp = |size: [f32; 2], height: f32| json!([{"along": 20, "size": size, "height": height}]);
    let hill = |at: [i32; 2], height: f32| json!({"at": at, "size": [20, 40], "height": height});
    let on_the_square = [
        (
            "corners/1/height",
            json!(1e9),
            "corners[1].height: must be from -100 to 100, not 1000000000",
        ),
        ("corners/1/height", json!("high"), "corners[1].height: invalid type: string"),
        (
            "corners/2/height",
            json!(40),
            "corners[2].height: between it and corners[1], the road has a gradient of",
        ),
        ("corners/0/bank", json!(60), "corners[0].bank: must be from -15 to 35, not 60"),
        (
            "corners/0/outer_bank",
            json!(-60),
            "corners[0].outer_bank: must be from -15 to 35, not -60",
        ),
        ("ramps", ramp([10.0, 8.0], 9.0), "ramps[0].height: must be from 0.1 to 5, not 9"),
        ("ramps", ramp([10.0, 8.0], -1.0), "ramps[0].height: must be from 0.1 to 5, not -1"),
        (
            "ramps",
            ramp([10.0, 8.0], 3.0),
            "ramps[0].height: 3 is too steep: a quarter of its length, 2.5, is the most",
        ),
        ("ramps", ramp([1.0, 8.0], 0.2), "ramps[0].size: must be from 4 to 60, not 1"),
        (
            "ramps",
            json!([{"along": 9000, "size": [9, 9], "height": 1}]),
            "ramps[0].along: must be from 0 to",
        ),
        (
            "hills",
            json!([{"along": 9, "across": 30, "size": [9, 9], "height": 1}]),
            "hills[0].across: must be from -8 to 8",
        ),
        ("hills", json!([{"along": 9, "size": [9, 9]}]), "hills[0]: missing field `height`"),
    ];
    let in_the_pit = [
        (
            "hills",
            json!([hill([0, 0], 6.0)]),
            "hills[0].height: 6 is too steep: a quarter of its shorter side, 5, is the most",
        ),
        ("hills", json!([hill([0, 90], 1.0)]), "hills[0].at: it is outside the field"),
        (
            "hills",
            json!([hill([0, 0], 5.0), hill([1, 0], 5.0)]),
            "hills[1].height: with the ground that it stands on, it is steeper than 45°",
        ),
        (
            "hills",
            json!(vec![json!({"at": [50, 50], "size": [1000, 1000], "height": 50}); 40]),
            "hills[39].height: with the ground",
        ),
        ("hills", json!(vec![hill([0, 0], 0.1); 41]), "hills: there may be 40 at most, not 41"),
        (
            "random_hills",
            json!({"height": 9, "spacing": 30}),
            "random_hills.height: must be from 0 to 4.8 for a spacing of 30, not 9",
        ),
        (
            "random_hills",
            json!({"height": 1, "spacing": 2}),
            "random_hills.spacing: must be from 20 to 500, not 2",
        ),
        (
            "random_hills",
            json!({"height": 1, "spacing": 30, "seed": -1}),
            "random_hills.seed: invalid value",
        ),
    ];
    for (part, track, faults) in
        [("circuit", square(), &on_the_square[..]), ("field", pit(), &in_the_pit)]
    {
        for (path, value, expected) in faults {
            let refusal = set_up(
                "practice",
                &with(track.clone(), &format!("/{part}/{path}"), value.clone()),
                1,
            )
            .err();
            let refusal = refusal.unwrap_or_else(|| panic!("{expected} is accepted"));
            assert!(refusal.contains(&format!("track.{part}.{expected}")), "{refusal}");
        }
    }
}

#[test]
fn a_level_track_sends_no_heights_even_if_its_file_gives_them_as_0() {
    let zeroed = with(
        with(square(), "/circuit/corners/0/height", json!(0)),
        "/circuit/corners/0/bank",
        json!(0),
    );
    let still = with(pit(), "/field/random_hills", json!({"height": 0, "spacing": 30}));
    for track in [json!("oval"), json!("yard"), zeroed, still] {
        let mut trial = set_up("practice", &track, 2).unwrap();
        let (preview, frames) = (trial.preview(&[0], COASTING), trial.let_bots_drive(2).frames);
        let sent =
            Json::of(&(&trial.course, preview, frames, trial.view(Viewer::Revealed), &trial.state));
        for name in ["terrain", "z", "pitch", "roll", "lift", "stance"] {
            assert!(!sent.text().contains(&format!("\"{name}\"")), "{track} has {name}");
        }
    }
}

#[test]
fn the_ground_is_as_high_as_the_file_says() {
    let raised = with(
        with(square(), "/circuit/corners/1/height", json!(7)),
        "/circuit/corners/1/bank",
        json!(20),
    );
    let trial = set_up("race", &raised, 1).unwrap();
    // The corner at [100, 100] is rounded with a radius of 50.
    let [inside, middle, outside] =
        [45.0, 50.0, 55.0].map(|radius: f32| height_at(&trial, [50.0 + radius * 0.5f32.sqrt(); 2]));
    assert!(
        (middle - 7.0).abs() < 0.05 && ((outside - inside) / 10.0 - 0.364).abs() < 0.01,
        "{inside} {middle} {outside}"
    );

    let hills = json!([{"at": [20, 20], "size": [40, 20], "angle": 90, "height": -3}]);
    let ramps = json!([{"at": [-20, -20], "size": [10, 6], "angle": 90, "height": 2}]);
    let trial =
        set_up("arena", &with(with(pit(), "/field/hills", hills), "/field/ramps", ramps), 2)
            .unwrap();
    let places =
        [[20.0, 20.0], [20.0, 30.0], [30.0, 20.0], [-20.0, -20.0], [-18.0, -10.0], [-20.0, -5.0]];
    assert_eq!(
        places.map(|at| (100.0 * height_at(&trial, at)).round() as i32),
        [-300, -169, 0, 0, 200, 0]
    );
}

#[test]
fn random_hills_follow_from_their_seed_alone() {
    let made = |seed: u32, dice: &str| {
        let track =
            with(pit(), "/field/random_hills", json!({"height": 4, "spacing": 30, "seed": seed}));
        Trial::seeded(2, &json!({"mode": "arena", "track": track}), dice)
            .course
            .scene
            .terrain
            .unwrap()
    };
    assert!(made(1, "a") == made(1, "b") && made(1, "a") != made(2, "a"));
    let highest = made(1, "a").hills.iter().map(|hill| hill.height).max().unwrap();
    assert!((3000..=4000).contains(&highest));
}

#[test]
fn ridge_rises_more_than_8_m_and_every_lane_has_a_jump() {
    let mut trial = Trial::new(1, json!({"track": "ridge"}));
    let heights = trial.course.scene.terrain.clone().unwrap().heights;
    assert!(heights.iter().max().unwrap() - heights.iter().min().unwrap() > 8000);
    for across in [-7.5, 0.0, 7.5] {
        trial.put_on_line(0, [388.0, across], 0.0, 20.0);
        assert_eq!(pluck(&trial.hold(COASTING, 3), "landed", "vehicle"), [0]);
    }
}
