use std::process::Command;

#[test]
fn bots_drive_for_ten_thousand_turns_and_one_wins() {
    let mut simulate = Command::new(env!("CARGO_BIN_EXE_turnpike-drift"));
    let told = simulate.args("simulate --matches 1 --seats 1 --json".split(' ')).output().unwrap();
    assert_eq!(
        String::from_utf8(told.stdout).unwrap().trim(),
        r#"{"matches":1,"turns":10000,"endings":{"max_turns":1},"seats":[{"wins":1,"places":{"1":1}}]}"#
    );
}

#[test]
fn the_game_has_under_a_hundred_lines() {
    assert!(include_str!("../src/main.rs").lines().count() < 100);
}
