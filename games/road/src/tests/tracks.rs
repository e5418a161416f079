//! Players' own tracks.

use super::*;

pub(super) fn square() -> Value {
    let corners = [[100, 0], [100, 100], [-100, 100], [-100, 0]].map(|at| json!({"at": at}));
    json!({"name": "Square", "circuit": {"width": 16, "corners": corners}})
}

pub(super) fn pit() -> Value {
    json!({"field": {"size": 100, "cover": [{"at": [0, 0], "size": [10, 4]}]}})
}

pub(super) fn set_up(mode: &str, track: &Value, seats: usize) -> Result<Trial, String> {
    let options =
        Json::of(&json!({"mode": mode, "track": track})).read().map_err(|why| why.to_string())?;
    let made = setup::setup(&options, &entrants(seats), &mut Dice::new("", 0, ""));
    let (course, state) = made.map_err(|why| why.to_string())?;
    Ok(Trial { course, state, seed: String::new(), events: Vec::new() })
}

pub(super) fn with(mut track: Value, path: &str, value: Value) -> Value {
    let (parent, field) = path.rsplit_once('/').unwrap();
    track.pointer_mut(parent).unwrap()[field] = value;
    track
}

#[test]
fn a_wrong_track_is_refused_with_the_field_and_the_cause() {
    let corners =
        |points: &[[i32; 2]]| points.iter().map(|at| json!({"at": at})).collect::<Value>();
    let barrel = |along, across| json!({"kind": "barrel", "along": along, "across": across});
    let ice = |from, to| json!({"from": from, "to": to, "surface": "ice"});
    let on_the_square = [
        ("/name", json!("a\u{0}"), "track.name: cannot hold the control character U+0000"),
        ("/name", json!("x".repeat(33)), "track.name: has 1 to 32 characters"),
        (
            "/surface",
            json!("lava"),
            "track.surface: unknown variant `lava`, expected one of `asphalt`, `dirt`, `ice`",
        ),
        ("/field", json!({"size": 100}), "track: it needs either a circuit or a field"),
        ("/circuit/widht", json!(9), "track.circuit.widht: unknown field `widht`"),
        (
            "/circuit/width",
            json!("wide"),
            "track.circuit.width: invalid type: string \"wide\", expected a number",
        ),
        ("/circuit/width", json!(3), "track.circuit.width: must be from 8 to 60, not 3"),
        ("/circuit/width", json!(1e39), "track.circuit.width: number out of range"),
        ("/circuit/laps", json!(0), "track.circuit.laps: must be from 1 to 100, not 0"),
        ("/circuit/finish", json!([0, 9]), "track.circuit.finish: it must lie on the straight"),
        (
            "/circuit/corners/1/at",
            json!([100, 9000]),
            "track.circuit.corners[1].at: must be from -2000 to 2000",
        ),
        (
            "/circuit/corners/1/at",
            json!([100, 0]),
            "track.circuit.corners[1].at: it is within 1 m of corners[0]",
        ),
        (
            "/circuit/corners/1/radius",
            json!(90),
            "track.circuit.corners[1].radius: must be from 9.5 to 50.0",
        ),
        (
            "/circuit/corners/2/width",
            json!(-1),
            "track.circuit.corners[2].width: must be from 8 to 60",
        ),
        (
            "/circuit/corners",
            corners(&[[0, 0], [99, 0]]),
            "track.circuit.corners: a circuit needs at least 3, not 2",
        ),
        (
            "/circuit/corners",
            corners(&[[0, 0]; 201]),
            "track.circuit.corners: there may be 200 at most, not 201",
        ),
        (
            "/circuit/corners",
            corners(&[[0, 0], [99, 0], [200, 0]]),
            "track.circuit.corners[0]: it is too sharp",
        ),
        (
            "/circuit/corners",
            corners(&[[0, 0], [0, 30], [30, 30], [30, 0]]),
            "a lap must be 150 to 5000 m long, not 94",
        ),
        (
            "/circuit/corners",
            corners(&[[0, 0], [200, 200], [200, 0], [0, 200]]),
            "the track crosses itself near [",
        ),
        (
            "/circuit/stretches",
            json!([ice(50, 20)]),
            "track.circuit.stretches[0].to: must be from 54",
        ),
        (
            "/circuit/stretches",
            json!([ice(0, 50), ice(40, 90)]),
            "track.circuit.stretches[1]: it overlaps stretches[0]",
        ),
        (
            "/circuit/props",
            json!([barrel(10, 9)]),
            "track.circuit.props[0].across: must be from -7.5 to 7.5, not 9",
        ),
        (
            "/circuit/props",
            json!([barrel(900, 0)]),
            "track.circuit.props[0].along: must be from 0 to 514",
        ),
        (
            "/circuit/props",
            json!([barrel(9, 0), barrel(9, 0)]),
            "track.circuit.props[1]: it overlaps props[0]",
        ),
        (
            "/circuit/props",
            json!(vec![barrel(9, 0); 101]),
            "track.circuit.props: there may be 100 at most",
        ),
    ];
    let in_the_pit = [
        ("/field/size", json!(5000), "track.field.size: must be from 60 to 4000, not 5000"),
        (
            "/field/cover/0/size",
            json!([9, 1]),
            "track.field.cover[0].size: must be from 3 to 200, not 1",
        ),
        (
            "/field/cover/0/at",
            json!([28, 0]),
            "track.field.cover[0]: it must lie within 30 m of the middle",
        ),
        (
            "/field/props",
            json!([{"kind": "tyre", "at": [1, 1]}]),
            "track.field.props[0].at: it is inside cover[0]",
        ),
        (
            "/field/props",
            json!([{"kind": "tyre", "at": [51, 1]}]),
            "track.field.props[0].at: it is outside the field",
        ),
    ];
    let cases = on_the_square
        .into_iter()
        .map(|case| (square(), case))
        .chain(in_the_pit.map(|case| (pit(), case)));
    for (track, (path, value, expected)) in cases {
        let refusal = set_up("practice", &with(track, path, value), 1).err().unwrap_or_default();
        assert!(refusal.contains(expected), "{path}: {refusal}");
    }
}

#[test]
fn a_track_must_suit_the_mode_and_have_room() {
    let narrow = with(square(), "/circuit/width", json!(8));
    let short = with(
        narrow,
        "/circuit/corners",
        json!([[25, 0], [25, 50], [-25, 50], [-25, 0]].map(|at| json!({"at": at}))),
    );
    for (mode, track, seats, expected) in [
        (
            "arena",
            square(),
            2,
            "track: Square is a circuit, and an arena needs a field, such as yard or quarry",
        ),
        ("deathrace", pit(), 2, "track: own track has no circuit, so it is for arena or practice"),
        ("arena", pit(), 32, "own track has room for 31 vehicles, not 32"),
        ("race", short, 19, "Square has room for 18 vehicles, not 19"),
    ] {
        assert_eq!(set_up(mode, &track, seats).err().unwrap(), expected);
    }
}

#[test]
fn the_width_changes_from_corner_to_corner_and_bots_race_on_it() {
    let track = with(
        with(square(), "/circuit/corners/1/width", json!(30)),
        "/circuit/corners/2/width",
        json!(9),
    );
    let mut trial = set_up("race", &track, 4).unwrap();
    let scene = &trial.course.scene;
    assert_eq!(
        (scene.width, scene.widths.iter().max(), scene.for_keeps),
        (9000, Some(&30_000), false)
    );
    trial.race_to_the_end(4);
    assert!(trial.state.cars.iter().all(|car| car.progress.laps_done(&trial.course) == 1));
}

#[test]
fn any_circuit_that_is_accepted_holds_its_cars_and_can_be_lapped() {
    let (mut dice, mut accepted) = (Dice::new("tracks", 0, ""), 0);
    for _ in 0..60 {
        let count = 3 + dice.below(8);
        let corner = |index| {
            let at = direction(std::f32::consts::TAU * index as f32 / count as f32)
                * dice.between(25.0, 110.0);
            json!({"at": at.to_array(), "width": dice.between(8.0, 30.0)})
        };
        let track =
            json!({"circuit": {"width": 12, "corners": (0..count).map(corner).collect::<Value>()}});
        let Ok(mut trial) = set_up("race", &track, 2) else { continue };
        accepted += 1;
        while standings::outcome(&trial.course, &trial.state).is_none() {
            trial.let_bots_drive(2);
            assert!(trial.all_on_the_track(), "{track}");
        }
        assert!(
            trial.state.cars.iter().any(|car| car.progress.laps_done(&trial.course) == 1),
            "{track}"
        );
    }
    assert!(accepted >= 30, "{accepted}");
}

#[test]
fn the_tracks_in_the_docs_are_accepted() {
    let docs = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/players/tracks.md"
    ))
    .unwrap();
    let examples = docs
        .split("```toml")
        .skip(1)
        .map(|rest| toml::from_str(rest.split("```").next().unwrap()).unwrap());
    let errors: Vec<_> = examples.map(|track: Value| set_up("practice", &track, 8).err()).collect();
    assert_eq!(errors, [None, None, None, None]);
}
