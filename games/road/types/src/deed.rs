//! What a gang can do between matches.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::CharacterId;

use super::{CarId, Face, GunId, Injury, JobId, Nullable, Specialism};

/// The body of `POST /games/road/home`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Deed {
    Hire {
        recruit: CharacterId,
    },
    Dismiss {
        member: CharacterId,
    },
    Buy {
        chassis: String,
    },
    Sell {
        car: CarId,
    },
    Repair {
        car: CarId,
    },
    /// The gun that was there is sold, or kept if the town does not sell its kind. With no `weapon`, the mount is left empty.
    Fit {
        car: CarId,
        mount: GunId,
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(with = "Nullable<String>")]
        weapon: Option<String>,
    },
    /// Fits an engine or tyres. What was there is sold or kept, as with `fit`.
    Install {
        car: CarId,
        part: String,
    },
    /// Sets how much armour a side has when it is undamaged.
    Armour {
        car: CarId,
        side: Face,
        points: u16,
    },
    Ammo {
        car: CarId,
        mount: GunId,
        spare_magazines: u8,
    },
    /// Sells one of the gang's spare parts.
    SellPart {
        part: String,
    },
    BuyGoods {
        car: CarId,
        good: String,
        crates: u8,
        /// The most to pay in all, as other players move the price.
        #[serde(skip_serializing_if = "Option::is_none")]
        limit: Option<u32>,
    },
    SellGoods {
        car: CarId,
        good: String,
        crates: u8,
        /// The least to be paid in all.
        #[serde(skip_serializing_if = "Option::is_none")]
        limit: Option<u32>,
    },
    /// The gang arrives at once, unless it is ambushed.
    Travel {
        to: String,
    },
    TakeJob {
        job: JobId,
        /// The car that carries a delivery.
        #[serde(skip_serializing_if = "Option::is_none")]
        car: Option<CarId>,
    },
    DropJob {
        job: JobId,
    },
    Specialise {
        member: CharacterId,
        specialism: Specialism,
    },
    Treat {
        member: CharacterId,
        injury: Injury,
    },
}

/// A deed that a client can show as a choice, with all that the player should know first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    pub label: String,
    /// What it would do, in sentences.
    pub effect: String,
    /// Below 0, the gang is paid.
    pub cost: i32,
    pub deed: Deed,
    /// Why it would be refused now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub barred: Option<String>,
}
