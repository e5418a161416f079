use std::{any::Any, marker::PhantomData};

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Home, Json, Schemas,
    host::{Fault, erased::read_back},
};

/// A **shared world** is what all of a game's players on a server have in common between matches,
/// such as a market's prices. Enable it with [`Game::SHARED_WORLD`](crate::Game::SHARED_WORLD).
///
/// Every method of [`Home`] can read it with [`Visit::world`](crate::Visit::world).
/// [`Home::act`] and [`Home::settle`] can change it with [`Visit::world_mut`](crate::Visit::world_mut).
/// The server stores that change in the same transaction as the change to the home. If another player
/// has changed the world meanwhile, it stores neither, and calls the method again.
///
/// The world is one JSON value that is read with every home, so keep it to a few kilobytes. A match
/// never sees it: put what a match needs into the party.
///
/// As in [`Game`](crate::Game), every method must depend on its arguments alone.
pub trait SharedWorld: Home {
    /// The stored form of the world.
    type World: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// What anyone is shown of it.
    type WorldView: Serialize + JsonSchema;

    /// The world before any player has changed it.
    fn new_world() -> Self::World;

    /// Lets time pass, as for prices that drift back. It is called whenever the world is read, and its
    /// result is stored only with a player's change. `now_ms` can go backwards.
    fn advance(_world: &mut Self::World, _now_ms: u64) {}

    /// The response to `GET /games/{game}/world`.
    fn view_world(world: &Self::World) -> Self::WorldView;
}

pub(crate) type AnyWorld = Box<dyn Any + Send + Sync>;

/// The value of [`Game::SHARED_WORLD`](crate::Game::SHARED_WORLD).
pub struct SharedWorldRules<G: ?Sized>(pub(crate) WorldCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct WorldCalls {
    /// The stored world, or else a new one, as it is at a time.
    pub(crate) advanced: fn(Option<&Json>, u64) -> Result<Json, Fault>,
    pub(crate) load: fn(&Json) -> Result<AnyWorld, Fault>,
    pub(crate) save: fn(&AnyWorld) -> Json,
    pub(crate) view: fn(&Json) -> Result<Json, Fault>,
    pub(crate) describe: fn(&mut Schemas),
}

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: SharedWorld> SharedWorldRules<G> {
    /// Uses the game's [`SharedWorld`] implementation.
    pub const fn new() -> Self {
        let calls = WorldCalls {
            advanced: |stored, now_ms| {
                let stored = stored.map(|stored| read_back("shared world", stored)).transpose()?;
                let mut world = stored.unwrap_or_else(G::new_world);
                G::advance(&mut world, now_ms);
                Ok(Json::of(&world))
            },
            load: |json| Ok(Box::new(read_back::<G::World>("shared world", json)?)),
            save: |world| Json::of(&world.downcast_ref::<G::World>()),
            view: |json| Ok(Json::of(&G::view_world(&read_back("shared world", json)?))),
            describe: |schemas| {
                schemas.sends::<G::WorldView>("world");
            },
        };
        Self(calls, PhantomData)
    }
}
