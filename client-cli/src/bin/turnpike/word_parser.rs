use std::ffi::OsStr;

use clap::{
    Arg, Command,
    builder::{PossibleValue, StringValueParser, TypedValueParser},
};

/// Accepts any word and lowercases it. The listed words are only for shell completion.
#[derive(Clone)]
pub(crate) struct Word(pub(crate) &'static [&'static str]);

impl TypedValueParser for Word {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        typed: &OsStr,
    ) -> Result<String, clap::Error> {
        Ok(StringValueParser::new().parse_ref(command, flag, typed)?.trim().to_lowercase())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
