use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Game, Json, Refusal, Schemas};

/// A **party** is what a player brings to a seat, such as a role or some characters. This trait lets
/// players pick one in the waiting room, and see each other's. Enable it with [`Game::PARTIES`].
pub trait Parties: Game {
    /// What a player asks for on taking a seat. With a [`Home`](crate::Home), use its `Entry`.
    type Entry: DeserializeOwned + JsonSchema;
    /// What [`Game::setup`] finds in the seat's [`Entrant`](crate::Entrant). With a home, use its `Party`.
    type Party: Serialize + DeserializeOwned;
    /// What everyone in the waiting room is shown of a party.
    type Announcement: Serialize + DeserializeOwned + JsonSchema;

    /// Builds a party without a home, because the game has none or the match has a chosen seed.
    fn choose(_options: &Self::Options, _entry: Self::Entry) -> Result<Self::Party, Refusal> {
        Err(takes_no_entry())
    }

    /// The public part of a party.
    fn announce(party: &Self::Party) -> Self::Announcement;

    /// An announcement in a few words, which clients show beside the player's name.
    fn party_text(_announcement: &Self::Announcement) -> String {
        String::new()
    }

    /// Refuses a party that conflicts with those of the players already seated. It sees only
    /// announcements, so a refusal cannot leak a secret.
    fn admit(_new: &Self::Announcement, _seated: &[Self::Announcement]) -> Result<(), Refusal> {
        Ok(())
    }
}

pub(crate) fn takes_no_entry() -> Refusal {
    Refusal::new("this match takes no entry: everyone in it has stock characters")
}

/// The value of [`Game::PARTIES`].
pub struct PartyRules<G: ?Sized>(pub(crate) PartyCalls, PhantomData<G>);

#[derive(Clone, Copy)]
pub(crate) struct PartyCalls {
    pub(crate) choose: fn(&Json, &Json) -> Result<Json, Refusal>,
    pub(crate) announce: fn(&Json) -> Result<Json, Refusal>,
    pub(crate) text: fn(&Json) -> Option<String>,
    pub(crate) admit: fn(&Json, &[Json]) -> Result<(), Refusal>,
    pub(crate) describe: fn(&mut Schemas),
}

#[expect(clippy::new_without_default, reason = "it is only made for a constant")]
impl<G: Parties> PartyRules<G> {
    /// Uses the game's [`Parties`] implementation.
    pub const fn new() -> Self {
        let calls = PartyCalls {
            choose: |options, entry| Ok(Json::of(&G::choose(&options.read()?, entry.read()?)?)),
            announce: |party| Ok(Json::of(&G::announce(&party.read()?))),
            text: |announced| Some(G::party_text(&announced.read().ok()?)),
            admit: |new, seated| {
                // One that older rules stored may no longer be readable, and must not bar every join.
                G::admit(&new.read()?, &Vec::from_iter(seated.iter().flat_map(Json::read)))
            },
            describe: |schemas| {
                schemas.takes::<G::Entry>("entry").sends::<G::Announcement>("announcement");
            },
        };
        Self(calls, PhantomData)
    }
}
