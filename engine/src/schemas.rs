use std::collections::BTreeMap;

use schemars::{JsonSchema, generate::SchemaSettings};

use crate::{Game, Json};

/// A game's JSON Schemas by name, which the server publishes. The schemas of its traits' associated
/// types are included automatically, and [`Game::describe`] adds others.
///
/// ```
/// #[derive(schemars::JsonSchema)]
/// #[serde(tag = "kind", rename_all = "snake_case")]
/// enum Event {
///     Rolled { pips: u8 },
/// }
///
/// let mut schemas = turnpike_engine::Schemas::default();
/// schemas.sends::<Event>("event");
/// assert!(schemas.iter().any(|(name, schema)| name == "event" && schema.text().contains("pips")));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Schemas(BTreeMap<&'static str, Json>);

impl Schemas {
    pub(crate) fn of<G: Game>() -> Self {
        let mut schemas = Self::default();
        schemas.takes::<G::Options>("options").takes::<G::Orders>("orders");
        schemas.sends::<G::Scene>("scene").sends::<G::View>("view");
        let of_optional_traits = [
            G::PARTIES.map(|parties| parties.0.describe),
            G::NARRATION.map(|narration| narration.0.describe),
            G::HOME.map(|home| home.describe),
            G::SHARED_WORLD.map(|world| world.0.describe),
            G::PREVIEWS.map(|previews| previews.describe),
            G::QUESTIONS.map(|questions| questions.describe),
        ];
        of_optional_traits.into_iter().flatten().for_each(|describe| describe(&mut schemas));
        G::describe(&mut schemas);
        schemas
    }

    /// Adds the schema of something that the server sends.
    pub fn sends<T: JsonSchema>(&mut self, name: &'static str) -> &mut Self {
        self.add::<T>(name, SchemaSettings::draft2020_12().for_serialize())
    }

    /// Adds the schema of something that a client sends.
    pub fn takes<T: JsonSchema>(&mut self, name: &'static str) -> &mut Self {
        self.add::<T>(name, SchemaSettings::draft2020_12().for_deserialize())
    }

    /// Adds a schema that was written by hand.
    pub fn insert(&mut self, name: &'static str, schema: Json) -> &mut Self {
        self.0.insert(name, schema);
        self
    }

    /// The names and schemas, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.0.iter().map(|(name, schema)| (*name, schema))
    }

    fn add<T: JsonSchema>(&mut self, name: &'static str, settings: SchemaSettings) -> &mut Self {
        self.0.insert(name, Json::of(&settings.into_generator().into_root_schema_for::<T>()));
        self
    }
}
