//! The prices of goods. A town sells only what it makes, and buys that back at a fixed, lower price.
//! So nobody can make money within one town, even with other accounts to move its prices.

use super::{
    StoredWasteland,
    atlas::{Good, Town},
};

/// Shares of a good's usual worth: what its maker asks, what its maker pays, and what a town that
/// does not want it pays.
const MAKER_ASKS: f32 = 0.85;
const MAKER_PAYS: f32 = 0.6;
const UNWANTED: f32 = 0.8;
/// The share by which each crate that is traded moves the price.
const FOR_A_CRATE: f32 = 0.008;
/// Beyond this many crates either way, the price moves no further.
const DEMAND_MAX: f32 = 75.0;
/// Strong pirates keep goods from arriving, which raises what a town pays by this share of their gain.
const FOR_PIRACY: f32 = 0.33;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Buy,
    Sell,
}

impl StoredWasteland {
    /// The price of so many crates together. Only what the town makes can be bought.
    pub(crate) fn quote(&self, town: &Town, good: &Good, side: Side, crates: u8) -> u32 {
        let region = self.regions.get(&town.name);
        let demand =
            region.and_then(|region| region.demand.get(&good.name)).copied().unwrap_or(0.0);
        let wanted = town.wants.get(&good.name).map_or(UNWANTED, |&percent| percent as f32 / 100.0);
        let price = |earlier: u8| {
            let share = match side {
                Side::Buy => {
                    MAKER_ASKS * (1.0 + FOR_A_CRATE * (demand + f32::from(earlier)).min(DEMAND_MAX))
                }
                Side::Sell if town.makes.contains(&good.name) => MAKER_PAYS,
                Side::Sell => {
                    let glut = (demand - f32::from(earlier)).max(-DEMAND_MAX);
                    wanted * (1.0 + FOR_A_CRATE * glut) * (1.0 + FOR_PIRACY * self.piracy(town))
                }
            };
            (share * good.price as f32 + 0.5) as u32
        };
        (0..crates).map(price).sum()
    }

    pub(crate) fn record_trade(&mut self, town: &Town, good: &Good, side: Side, crates: u8) {
        let change = match side {
            Side::Buy => f32::from(crates),
            Side::Sell if town.makes.contains(&good.name) => return,
            Side::Sell => -f32::from(crates),
        };
        let demand = self.region_mut(town).demand.entry(good.name.clone()).or_default();
        *demand = (*demand + change).clamp(-DEMAND_MAX, DEMAND_MAX);
    }
}
