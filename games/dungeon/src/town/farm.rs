//! The farm, which yields gold and materials over real time.

use serde::{Deserialize, Serialize};
use turnpike_dungeon_types::{self as dungeon, Goods};

const CROP_MS: u64 = 5 * 60 * 1000;
const CROPS_AN_HOUR: u32 = 12;
/// The barn holds eight hours' worth.
const CROPS_MAX: u64 = 8 * CROPS_AN_HOUR as u64;
const LEVEL_MAX: u32 = 5;
/// The yield of one crop, per farm level.
const CROP: Goods = Goods::new(4, 1);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Farm {
    pub(super) level: u32,
    sown_ms: u64,
}

impl Farm {
    pub(super) fn new(now_ms: u64) -> Self {
        Self { level: 1, sown_ms: now_ms }
    }

    fn crops(&self, now_ms: u64) -> u64 {
        now_ms.saturating_sub(self.sown_ms) / CROP_MS
    }

    fn yield_of(&self, crops: u64) -> Goods {
        let units = crops.min(CROPS_MAX) as u32 * self.level;
        Goods::new(units * CROP.gold, units * CROP.materials)
    }

    /// Collects the ripe crops. A partly grown crop keeps its progress.
    pub(super) fn harvest(&mut self, now_ms: u64) -> Goods {
        let crops = self.crops(now_ms);
        self.sown_ms += crops * CROP_MS;
        self.yield_of(crops)
    }

    pub(super) fn upgrade_price(&self) -> Option<Goods> {
        let steep = self.level * self.level;
        (self.level < LEVEL_MAX).then(|| Goods::new(60 * steep, 6 * steep))
    }

    pub(super) fn look(&self, now_ms: u64) -> dungeon::Farm {
        let crops = self.crops(now_ms);
        let next_in_ms = self.sown_ms + (crops + 1) * CROP_MS - now_ms;
        dungeon::Farm {
            level: self.level,
            hourly: self.yield_of(CROPS_AN_HOUR.into()),
            ripe: self.yield_of(crops),
            next_in_ms: (crops < CROPS_MAX).then_some(next_in_ms),
            upgrade_price: self.upgrade_price(),
        }
    }
}
