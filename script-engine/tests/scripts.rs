//! Scripts as the server's rules pool sees them. `tests/src/scripts` has them on a running server.

use serde_json::{Value, json};
use turnpike_engine::{
    By, Json, Seat, Viewer,
    host::{Error, Position, Rules, Step, TestPlan},
};
use turnpike_protocol::replay::Submission;
use turnpike_script_engine::JAVASCRIPT;

const GAME: &str = "name: 'tiny', seats: 2, setup: () => ({}), check() {}, resolve() {}, \
    status: ({ turn }) => (turn > 3 ? { scores: [1, 0] } : { waiting: [0] }), view: ({ state }) => state";

fn load(source: &str) -> Result<Rules, String> {
    (JAVASCRIPT.load)("tiny.js", source.as_bytes())
}

/// `before` is line 1, and `fields` begin on line 3.
fn game(before: &str, fields: &str) -> Rules {
    load(&format!("{before}\nexport default {{ {GAME},\n{fields} }};")).unwrap()
}

fn start(rules: Rules, seed: &str) -> Position {
    rules.start_alike(&Json::empty_object(), By::Player, 2, seed).unwrap().position
}

fn play(position: &Position, orders: Value) -> Result<Step, Error> {
    let orders = position.check(Seat(0), &Json::of(&orders), &[])?;
    Ok(position.resolve(vec![Submission::orders(Seat(0), By::Player, orders)])?)
}

fn state(step: &Step) -> Value {
    step.game_state().read().unwrap()
}

/// What an expression gives in the first turn's `resolve`.
fn value_of(expression: &str, seed: &str) -> Value {
    let rules = game("", &format!("resolve({{ state, dice }}) {{ state.it = {expression} }}"));
    state(&play(&start(rules, seed), json!(1)).unwrap())["it"].take()
}

#[test]
fn every_way_to_export_a_game_loads_and_the_word_export_in_a_text_is_left_alone() {
    let about = "about: `\nexport default 1` /* export default 2 */ + 'export { a as default }'";
    for source in [
        format!("export default {{ {GAME}, {about} }}"),
        format!(
            "#!/usr/bin/env node\nexport const game = {{ {GAME}, {about} }}\nexport\n default game // end"
        ),
        format!(
            "export {{\n game as default,\n help\n}};\nconst game = {{ {GAME}, {about} }}\nfunction help() {{}}"
        ),
        format!(
            "var a={{export:1}},b={{{GAME},{about}}};a.export\nlet c;export{{b as default}};export function d(){{}}"
        ),
    ] {
        assert_eq!(
            load(&source).unwrap().form().about,
            "\nexport default 1export { a as default }"
        );
    }
}

#[test]
fn a_file_has_one_hash_however_it_was_saved() {
    let clean = format!("export default {{\n{GAME} }};\n");
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let hash = |file: Vec<u8>| &(JAVASCRIPT.load)("tiny.js", &file).unwrap().script().unwrap().hash;
    for saved in [format!("\u{feff}{clean}").into(), clean.replace('\n', "\r\n").into(), utf_16] {
        assert_eq!(hash(saved), hash(clean.clone().into()));
    }
    assert_ne!(hash(clean.replace("tiny", "small").into()), hash(clean.into()));
}

#[test]
fn a_script_that_does_not_load_is_refused_with_the_cause() {
    let with =
        |before: &str, fields: &str| format!("{before}\nexport default {{ {GAME}, {fields} }}");
    for (source, cause) in [
        (with("\nlet = = 1", ""), "tiny.js:2"),
        (String::new(), "export default"),
        ("module.exports = {}".into(), "export default"),
        ("export default 5".into(), "must be an object"),
        ("export default { moves: {} }".into(), "fromBoardgame"),
        (with("import fs from 'fs'", ""), "bundle it"),
        (with("window.title = 1", ""), "window is not defined"),
        (with("for (;;);", ""), "more than 1s"),
        (with("Array.prototype.last = 1", ""), "frozen"),
        (with("", "view: 3"), "`view` must be a function"),
        (with("", "seats: '2'"), "`seats`"),
        (with("", "version: -1"), "version"),
        (with("", "time_left() {}"), "must be written `timeLeft`"),
        (with("", "isInstant() {}"), "needs `resolveInstant`"),
        (with("", "home: { found() {} }"), "`home.look` must be"),
        (with("", "fields: [{ key: 'a', values: [1], default: 2 }]"), "one of its `values`"),
    ] {
        let refusal = load(&source).err().unwrap();
        assert!(
            refusal.starts_with("tiny.js does not load: ") && refusal.contains(cause),
            "{refusal}"
        );
    }
}

#[test]
fn nothing_outside_the_state_outlives_a_call() {
    let before =
        "let calls = 0; const seen = [], count = () => (count.own = (count.own ?? 0) + 1);";
    let resolve = "resolve({ state, dice, report, refuse }) {
        globalThis.mine = (globalThis.mine ?? 0) + 1;
        state.counts = [++calls, seen.push(1), count(), globalThis.mine];
        const generator = Object.getPrototypeOf(function* () {}).prototype;
        const shared = [Math, Math.sin, JSON, Object.prototype, Array.prototype.map, Date, console.log, dice,
            dice.below, dice.below.prototype ?? Math, crypto, report.tell, refuse, process.env, generator, Object.getPrototypeOf([].values()),
            Function('return this')(), ({}).hasOwnProperty, Error];
        state.open = shared.filter((each) => Reflect.set(each, 'left', 1)).length;
        state.limit = [Error.stackTraceLimit, Reflect.set(Error, 'stackTraceLimit', 3)];
    }";
    let rules = game(before, resolve);
    for seed in ["a", "b"] {
        let second =
            play(&play(&start(rules, seed), json!(1)).unwrap().position, json!(1)).unwrap();
        assert_eq!(
            state(&second),
            json!({"counts": [1, 1, 1, 1], "open": 0, "limit": [10, false]})
        );
    }
}

#[test]
fn a_reused_module_serves_one_match_alone() {
    let rules =
        game("let turns = 0;", "reuseModule: true, resolve({ state }) { state.turns = ++turns }");
    let first = play(&start(rules, "a"), json!(1)).unwrap();
    assert_eq!(state(&play(&first.position, json!(1)).unwrap())["turns"], 2);
    assert_eq!(state(&play(&start(rules, "a"), json!(1)).unwrap())["turns"], 1);
}

#[test]
fn the_modules_of_other_matches_leave_a_call_its_memory() {
    let table = "const table = Array.from({ length: 20_000 }, (_, id) => ({ id }));";
    let resolve = "reuseModule: true, resolve({ state }) { try { state.n = new Uint8Array(40e6).length + table.length } catch {} }";
    let rules = game(table, resolve);
    for _ in 0..40 {
        assert_eq!(state(&play(&start(rules, ""), json!(1)).unwrap())["n"], 40_020_000);
    }
}

#[test]
fn frozen_prototypes_do_not_get_in_the_way_of_usual_code() {
    let expression = "(() => {
        const counts = {};
        for (const word of ['constructor', 'toString']) counts[word] = 1;
        function Old() {}
        Old.prototype = Object.create(Error.prototype);
        Old.prototype.constructor = Old;
        class Own extends TypeError { constructor() { super(); this.name = 'Own'; this.message = 'x'; } }
        Reflect.metadata = global.Reflect.other = crypto.getRandomValues(new Uint8Array(9)).length;
        return [counts, String(new Own()), structuredClone(new Map([[1, { a: [2] }]])).get(1)];
    })()";
    assert_eq!(
        value_of(expression, ""),
        json!([{"constructor": 1, "toString": 1}, "Own: x", {"a": [2]}])
    );
}

#[test]
fn randomness_time_and_trigonometry_come_from_the_turn() {
    let rolls = "[Math.random(), Math.random(), dice.below(1000), dice.uuid()]";
    assert_eq!(value_of(rolls, "a"), value_of(rolls, "a"));
    assert_ne!(value_of(rolls, "a"), value_of(rolls, "b"));
    // Stored replays depend on these.
    let pinned = "[dice.below(1000), Math.random()]";
    assert_eq!(value_of(pinned, "seed"), json!([168, 0.402_437_848_736_603_15]));
    let times = "[Date.now(), new Date(), Date(), new Date(2020, 0, 1, 5).getHours(), \
        Date.parse('2020-01-01T05:00'), Date.parse('Jan 1 2020 05:00'), Date.parse('2020-01-01T06:00+01:00')]";
    let (first_turn, five) = ("Sat, 01 Jan 2000 00:00:01 GMT", 1_577_854_800_000_u64);
    assert_eq!(
        value_of(times, ""),
        json!([946_684_801_000_u64, "2000-01-01T00:00:01.000Z", first_turn, 5, five, five, five])
    );
    let exact = [libm::sin(1e22), libm::pow(2.1, 0.3), libm::atan2(1.0, 3.0), libm::log(7.0)];
    assert_eq!(
        value_of("[Math.sin(1e22), Math.pow(2.1, '0.3'), Math.atan2(1, 3), Math.log(7)]", ""),
        json!(exact)
    );
    let absent = "['fetch', 'setTimeout', 'require', 'performance', 'WeakRef', 'Atomics', 'os', 'std'].filter((name) => name in globalThis)";
    assert_eq!(value_of(absent, ""), json!([]));
}

#[test]
fn each_fault_names_its_cause_and_line_and_spares_the_next_match() {
    let faults = [
        ("let n = 0; for (;;) n++", "ran for more than 1s"),
        ("try { for (;;); } catch {} finally { for (;;); }", "ran for more than 1s"),
        ("/(a+)+b/.test('a'.repeat(99))", "ran for more than 1s"),
        ("for (const all = []; ; ) all.push(Array(1e5).fill(1))", "out of memory"),
        ("(function deeper() { deeper() })()", "stack size"),
        ("const all = []; all[4e9] = 1; all.join()", "an array has 4000000001 items"),
        ("return { ...Object.assign(state, { a: 1 }) }", "Change `state` itself"),
        ("state.a.b.c = 1", "TypeError"),
        ("throw 'a text\\nwith two lines'", "a text with two lines"),
        ("state.big = 'x'.repeat(3e6)", "state is over the limit of 2 MiB"),
        ("state.big = Array(1e9)", "state is over the limit of 2 MiB"),
        ("state.self = state", "contains itself"),
        ("state.list = [{ score: 0 / 0 }]", "state.list[0].score is NaN"),
        ("state.n = 1n", "state.n is a BigInt"),
        ("state.f = () => 1", "state.f is a function"),
        ("state.seen = new Set()", "state.seen is an instance of Set"),
        ("report.tell('everyone', { kind: 'a', n: 1 / 0 })", "event.n is infinite"),
        ("report.tell(2, { kind: 'a' })", "from 0 to 1"),
        ("report.tell({ kind: 'a' })", "after its audience"),
        ("for (;;) report.tell(0, { kind: 'x'.repeat(999) })", "over the limit"),
        ("return (async () => {})()", "cannot be async"),
    ];
    let cases = faults
        .iter()
        .enumerate()
        .map(|(index, (code, _))| format!("\nif (moves[0].orders === {index}) {{ {code} }}"));
    let rules =
        game("", &format!("resolve({{ state, moves, report }}) {{{} }}", String::from_iter(cases)));
    for (index, (code, cause)) in faults.into_iter().enumerate() {
        let Err(Error::Fault(fault)) = play(&start(rules, ""), json!(index)) else {
            panic!("{code}")
        };
        let fault = fault.to_string();
        assert!(
            fault.starts_with("`resolve` (tiny.js:3) failed: ") && fault.contains(cause),
            "{code}: {fault}"
        );
        let is_thrown_there = !(code.starts_with("state.")
            || code.starts_with("throw")
            || code.starts_with("return"));
        assert!(
            !is_thrown_there || fault.contains(&format!("tiny.js:{}:", index + 4)),
            "{code}: {fault}"
        );
        assert!(play(&start(rules, ""), json!("harmless")).is_ok());
    }
}

#[test]
fn a_wrong_status_is_a_fault() {
    for (status, cause) in [
        ("undefined", "{ waiting } or { scores }"),
        ("({ waiting: [2] })", "there is no seat 2"),
        ("({ waiting: 0 })", "waiting"),
        ("({ scores: [1] })", "1 scores for 2 seats"),
        ("({ winner: 0 })", "unknown field `winner`"),
    ] {
        let rules = game("", &format!("status: () => {status}"));
        let fault =
            rules.start_alike(&Json::empty_object(), By::Bot, 2, "").err().unwrap().to_string();
        assert!(fault.contains("`status` (tiny.js:3)") && fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_check_that_fails_only_refuses_and_one_that_writes_changes_nothing() {
    let check = "check({ state, orders }) { state.dirty = true; if (orders === 1) for (;;); return orders.a.b }";
    let position = start(game("", check), "");
    let deep = (0..40).fold(json!(1), |inner, _| json!([inner]));
    for orders in [
        json!(1),
        json!(2),
        json!({"a": {"b": "no"}}),
        json!({"a": {"b": true}}),
        json!({"a": {}, "c": deep}),
    ] {
        assert!(matches!(play(&position, orders), Err(Error::Refused(_))));
    }
    assert_eq!(state(&play(&position, json!({"a": {}})).unwrap()), json!({}));
    let typed = |text| position.check(Seat(0), &Json::parse(text).unwrap(), &[]);
    assert_eq!(
        typed("{ \"z\": \"a \\\" b\",\n \"a\": {} }").unwrap().text(),
        r#"{"z":"a \" b","a":{}}"#
    );
    assert!(matches!(typed(r#"{"a": {}, "n": 1e999}"#), Err(Error::Refused(_))));
}

#[test]
fn the_state_keeps_the_order_of_its_keys_and_survives_half_an_emoji() {
    let rules =
        game("", "setup: () => ({ z: 1, a: ['😀'[0], undefined, -0, 1.5], gone: undefined })");
    let first = rules.start_alike(&Json::empty_object(), By::Bot, 2, "").unwrap();
    assert_eq!(
        first.game_state().text(),
        "{\"z\":1,\"a\":[\"\u{fffd}\u{fffd}\u{fffd}\",null,0,1.5]}"
    );
}

#[test]
fn options_take_their_fields_defaults_and_values() {
    let rules = game(
        "",
        "fields: [{ key: 'size', values: [3, 5], default: 5 }], setup: ({ options, refuse }) => options.no ? refuse('not that') : options",
    );
    let read = |options| rules.read_options(&Json::of(&options)).map(|read| read.text().to_owned());
    assert_eq!(read(json!({"other": 1})).unwrap(), r#"{"other":1,"size":5}"#);
    assert!(
        read(json!({"size": 1e9})).unwrap_err().to_string().contains("size: must be one of 3, 5")
    );
    let refused = rules.start_alike(&Json::of(&json!({"no": true})), By::Bot, 2, "");
    assert!(matches!(refused, Err(Error::Refused(why)) if why.to_string() == "not that"));
}

#[test]
fn frames_are_packed_and_go_to_their_own_viewers() {
    let resolve = "resolve({ report }) { report.show(Array.from({ length: 100 }, (_, i) => i / 4)); report.showTo(1, [7]) }";
    let step = play(&start(game("", resolve), ""), json!(1)).unwrap();
    assert!(step.record.frames(None).unwrap().as_bytes().len() < 120);
    assert_eq!(step.record.frames(Some(Seat(1))).unwrap().to_json().text(), "[7]");
}

#[test]
fn checking_by_playing_refuses_what_fails_and_plays_again_only_after_chance() {
    let resolve =
        "checkByPlaying: true, resolve({ state, moves: [{ orders }], trial = false, refuse }) {
        if (orders === 1) refuse('no');
        if (orders === 2) state.a.b = 1;
        if (orders === 3) Math.random();
        state.trial = trial;
    }";
    let position = start(game("", resolve), "");
    assert!(
        [1, 2]
            .iter()
            .all(|orders| matches!(play(&position, json!(orders)), Err(Error::Refused(_))))
    );
    assert_eq!(
        [3, 4].map(|orders| state(&play(&position, json!(orders)).unwrap())["trial"].take()),
        [false, true]
    );
}

#[test]
fn a_seat_whose_orders_keep_timing_out_is_refused_at_once() {
    let fields = "status: () => ({ waiting: [0, 1] }), check({ orders }) { while (orders); }";
    let position = start(game("", fields), "");
    let check = |seat, loops| {
        position.check(Seat(seat), &Json::of(&loops), &[]).map_err(|why| why.to_string())
    };
    for _ in 0..3 {
        assert!(check(0, false).is_ok() && check(0, true).is_err());
    }
    assert!(check(0, false).unwrap_err().contains("wait a little") && check(1, false).is_ok());
}

#[test]
fn views_are_made_together_or_singly() {
    let fields = "views: () => ['a', 'b', 'all'], view: ({ seat, revealed }) => [seat, revealed]";
    let position = start(game("", fields), "");
    let views = Vec::from_iter(Viewer::all(2).map(|viewer| position.view(viewer).unwrap()));
    assert_eq!(Json::of(&views).text(), r#"["a","b","all",[null,true]]"#);
    let failing =
        start(game("", "views() { throw 1 }, view: ({ seat }) => seat === 1 ? seat.a.b : 0"), "");
    assert!(failing.view(Seat(0).into()).is_ok() && failing.view(Seat(1).into()).is_err());
    let careless = "views: ({ state }) => [0, 1, 2].map((seat) => Object.assign(state, { seat })), view: ({ seat }) => seat";
    assert_eq!(start(game("", careless), "").view(Seat(1).into()).unwrap().text(), "1");
}

#[test]
fn what_status_does_to_the_state_shows_in_no_view() {
    for (change, expected) in [("", "[0,[1]]"), ("state.list.push(2);", "[\"alone\",[1]]")] {
        let fields = format!(
            "reuseModule: true, setup: () => ({{ list: [1] }}),
            status({{ state }}) {{ state.list.length; {change} return {{ waiting: [0] }} }},
            views: ({{ state }}) => [0, 1, 2].map((seat) => [seat, state.list]),
            view: ({{ state }}) => ['alone', state.list]"
        );
        assert_eq!(start(game("", &fields), "").view(Seat(0).into()).unwrap().text(), expected);
    }
}

#[test]
fn whether_orders_are_instant_depends_on_their_seat_and_on_them() {
    let fields = "resolveInstant() {}, isInstant: ({ seat, orders }) => seat === orders";
    let position = start(game("", fields), "");
    let is_instant = |(seat, orders)| position.is_instant(Seat(seat), &Json::of(&orders)).unwrap();
    let answers = [(0, 0), (0, 0), (0, 1), (1, 1), (1, 0)].map(is_instant);
    assert_eq!(answers, [true, true, false, true, false]);
}

#[test]
fn the_test_kit_passes_a_good_script_and_finds_a_leak_and_a_lax_check() {
    std::env::set_current_dir(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let good = include_str!("../../examples/scripts/bids.js");
    let plan =
        TestPlan { options: Json::empty_object(), seats: vec![2], matches: 2, is_strict: true };
    let test = |from, to| {
        (JAVASCRIPT.test)(load(&good.replace(from, to)).unwrap(), &plan)
            .map_err(|found| found.to_string())
    };
    assert_eq!(test("", ""), Ok(()));
    assert!(
        test("prize: state.prizes[0]", "prize: state.prizes[0], next: state.prizes[1]")
            .unwrap_err()
            .contains("next")
    );
    assert!(
        test("!Number.isInteger(orders.bid) || ", "")
            .unwrap_err()
            .contains("`check` accepts the orders")
    );
}
