//! The flags of `play` and `new` that set this game's options.

use clap::{Args, builder::BoolishValueParser};

use crate::word_parser::Word;

#[derive(Args, serde::Serialize)]
pub(crate) struct DungeonFlags {
    /// From 0, the cave, to 4. Each opens when you have cleared the one before [default: 0]
    #[arg(long, value_name = "N")]
    dungeon: Option<u32>,
    /// meter, turnpoints or atb [default: meter]
    #[arg(long, value_name = "SYSTEM", value_parser = Word(&["meter", "turnpoints", "atb"]), hide_possible_values = true)]
    initiative: Option<String>,
    /// In atb: wait stops time while a player chooses, and active does not [default: wait]
    #[arg(long, value_parser = Word(&["wait", "active"]), hide_possible_values = true)]
    clock: Option<String>,
    /// In atb: whether meters pause while an action plays [default: true]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    pause_meters: Option<bool>,
}
