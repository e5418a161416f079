//! `atb`: its frames, and orders on its running clock.

use turnpike_engine::host::{Position, Rules};
use turnpike_protocol::replay::Submission;

use super::*;

fn active(party: &[[u32; 3]], enemies: &[[u32; 3]]) -> Value {
    let mut options = skirmish("atb", party, enemies);
    (options["clock"], options["pause_meters"]) = (json!("active"), json!(false));
    options
}

fn attack(actor: u16) -> Value {
    json!({"actions": [{"actor": actor, "do": "attack"}]})
}

#[test]
fn frames_carry_each_meter_for_each_tick_and_time_stops_at_a_choice() {
    let mut game = Match::fight("atb", &[[99, 1, 20]], &[[99, 1, 5]]);
    let fill = |game: &Match, id: usize| typed::<Vec<u32>>(&game.frames["meters"][id]["fill"]);
    assert_eq!(game.frames["ticks"], 48);
    assert_eq!(fill(&game, 0), (1..=48).map(|tick| tick * 1000 / 48).collect::<Vec<_>>());
    assert_eq!(Dungeon::status(&game.scene, &game.state), Status::Waiting(vec![Seat(0)]));
    game.act("attack", None);
    assert_eq!(
        (&fill(&game, 0)[14..17], &fill(&game, 1)[14..17]),
        (&[1000, 0, 20][..], &[250, 250, 255][..])
    );
    assert_eq!(
        (game.values_of("acted", "tick"), &game.frames["ticks"]),
        (vec![json!(0)], &json!(16 + 48))
    );
}

#[test]
fn on_the_clock_monsters_keep_attacking_a_slow_player() {
    let mut game = Match::new(active(&[[99, 1, 30]], &[[99, 1, 60]]), &players(1), 0);
    for _ in 0..40 {
        game.play(&[]);
        assert_eq!(game.frames["ticks"], 32);
    }
    assert_eq!(game.actors(), [1; 40]);
    assert_eq!(Dungeon::status(&game.scene, &game.state), Status::OnClock(vec![Seat(0)]));
}

#[test]
fn in_company_an_idle_hero_defends_after_thirty_seconds() {
    let mut game = Match::new(active(&[[99, 1, 30]; 2], &[[99, 1, 1]]), &players(2), 0);
    (0..30).for_each(|_| game.play(&[]));
    assert!(!game.values_of("acted", "do").contains(&json!("defend")));
    game.play(&[]);
    assert_eq!(game.values_of("acted", "do").iter().filter(|verb| **verb == "defend").count(), 2);
}

#[test]
fn for_a_prompt_player_the_forecast_is_what_happens() {
    for (seed, pauses) in (0..20).flat_map(|seed| [(seed, true), (seed, false)]) {
        let mut dice = Dice::new("speeds", seed, "");
        let mut side = || [(); 3].map(|()| [900, 1, 8 + dice.below(25)]);
        let mut options = active(&side(), &side());
        options["pause_meters"] = json!(pauses);
        let mut game = Match::new(options, &players(1), seed);
        let mut forecasts = Vec::new();
        while game.actors().len() < 40 {
            let view = game.view();
            forecasts.push((game.actors().len(), json!(view.upcoming)));
            let attacks = view.ready.iter().map(|actor| json!({"actor": actor, "do": "attack"}));
            game.play(&[(0, json!({"actions": Vec::from_iter(attacks)}))]);
        }
        for (from, forecast) in forecasts.into_iter().filter(|(from, _)| from + 12 <= 40) {
            assert_eq!(forecast, json!(game.actors()[from..from + 12]), "seed {seed}");
        }
    }
}

#[test]
fn actions_play_in_order_of_arrival() {
    for seats in [[0, 1], [1, 0]] {
        let mut game =
            Match::new(active(&[[99, 1, 40], [99, 1, 30]], &[[99, 1, 1]]), &players(2), 0);
        game.play(&[]);
        game.play(&seats.map(|seat| (seat, attack(seat))));
        assert_eq!(
            (game.actors(), game.values_of("acted", "tick")),
            (seats.map(u64::from).into(), vec![json!(0), json!(16)])
        );
    }
}

#[test]
fn a_stunned_hero_keeps_their_order_and_an_item_is_promised_once() {
    use turnpike_dungeon_types::Jolt::Stun;
    let mut game = Match::new(active(&[[99, 1, 30], [99, 1, 30]], &[[99, 1, 1]]), &players(1), 0);
    game.state.members[0].items.insert("bomb".into(), 1);
    game.play(&[]);
    game.state.pace.as_mut().unwrap().jolt(0, Stun);
    let bomb = |actor| json!({"actions": [{"actor": actor, "do": "item", "item": "bomb"}]});
    game.play(&[(0, bomb(0))]);
    assert!(game.actors().is_empty() && game.view().companies[0].items.is_empty());
    assert!(game.refusal(0, bomb(1)).contains("no \"bomb\" left"));
    game.play(&[]);
    assert_eq!(game.hp()[2], 99 - 30);
}

#[test]
fn late_orders_count_once_and_join_the_earlier_ones() {
    let options = Json::of(&active(&[[99, 1, 900], [99, 1, 800]], &[[99, 1, 60]]));
    let mut position = Rules::of::<Dungeon>().start(&options, players(1), "").unwrap().position;
    let own = |orders: Value| vec![Submission::orders(Seat(0), By::Player, Json::of(&orders))];
    let merged = |position: &Position, turn, orders: Value, pending: &[Submission]| {
        json!(position.merge(Seat(0), turn, &Json::of(&orders), pending).unwrap())
    };
    for _ in 0..4 {
        position = position.play(Vec::new()).unwrap().position;
    }
    // Both have been ready since turn 2, and turn 5 is open.
    let both = json!({"actions": [attack(0)["actions"][0], attack(1)["actions"][0]]});
    assert_eq!(
        [0, 1, 6].map(|turn| merged(&position, turn, attack(0), &[])),
        [const { Value::Null }; 3]
    );
    assert_eq!(merged(&position, 2, attack(0), &[]), attack(0));
    assert_eq!(merged(&position, 2, attack(0), &own(attack(0))), attack(0));
    assert_eq!(merged(&position, 5, attack(1), &own(attack(0))), both);

    // The first acts, and is ready again within the same turn.
    position = position.play(own(attack(0))).unwrap().position;
    position = position.play(Vec::new()).unwrap().position;
    assert_eq!(
        [2, 5].map(|turn| merged(&position, turn, attack(0), &[])),
        [const { Value::Null }; 2]
    );
    assert_eq!(merged(&position, 2, both, &[]), attack(1));
    assert_eq!(merged(&position, 6, attack(0), &[]), attack(0));
}
