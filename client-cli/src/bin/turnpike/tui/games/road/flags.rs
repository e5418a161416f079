//! The flags of `play` and `new` that set this game's options.

use clap::Args;
use serde_json::Value;

use crate::word_parser::Word;

#[derive(Args, serde::Serialize)]
pub(crate) struct RoadFlags {
    /// race, deathrace, arena or practice
    #[arg(long, value_parser = Word(&["race", "deathrace", "arena", "practice"]), hide_possible_values = true)]
    mode: Option<String>,
    /// A track's name, such as oval, or yard for an arena, or a TOML file
    #[arg(long, value_name = "NAME|FILE")]
    track: Option<String>,
    /// [default: 2 on the oval, 1 on the longer tracks]
    #[arg(long, value_name = "N")]
    laps: Option<u32>,
    /// easy, medium, hard or mixed [default: easy for play, medium for new]
    #[arg(long, value_name = "LEVEL", value_parser = Word(&["easy", "medium", "hard", "mixed"]), hide_possible_values = true)]
    bot_level: Option<String>,
    /// For each seat, up to 4
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,
    /// How many teams, or each seat's team, as in 0,0,1,1
    #[arg(long, value_name = "N|LIST", value_parser = teams)]
    teams: Option<Value>,
    /// Put everyone in a stock sedan, buggy, muscle, pickup or van
    #[arg(long, value_parser = Word(&["sedan", "buggy", "muscle", "pickup", "van"]), hide_possible_values = true)]
    chassis: Option<String>,
    /// Repave the track with asphalt, dirt or ice
    #[arg(long, value_parser = Word(&["asphalt", "dirt", "ice"]), hide_possible_values = true)]
    surface: Option<String>,
    /// End the match after this many turns
    #[arg(long, value_name = "N")]
    max_turns: Option<u32>,
}

fn teams(typed: &str) -> Result<Value, std::num::ParseIntError> {
    let numbers =
        typed.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<u16>, _>>()?;
    Ok(if let [count] = numbers[..] { count.into() } else { numbers.into() })
}
