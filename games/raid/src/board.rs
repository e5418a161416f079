//! Everyone's position and health. It is small and `Copy`, because the solver makes millions.

use serde::{Deserialize, Serialize};
use turnpike_raid_types::{Class, Tile};

pub(crate) const CLASSES: [Class; 4] = [Class::Rogue, Class::Paladin, Class::Cleric, Class::Mage];
pub(crate) const HP_MAX: u8 = 3;
pub(crate) const RP_MAX: u8 = 3;

/// A tile, stored compactly.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Spot(pub(crate) i8, pub(crate) i8);

impl Spot {
    /// Counts moves as a chess king makes them, so a diagonal step is 1.
    pub(crate) fn distance(self, other: Self) -> i8 {
        (self.0 - other.0).abs().max((self.1 - other.1).abs())
    }

    /// One step on from here, away from `origin`.
    pub(crate) fn away_from(self, origin: Self) -> Self {
        Self(self.0 + (self.0 - origin.0).signum(), self.1 + (self.1 - origin.1).signum())
    }

    pub(crate) fn tile(self) -> Tile {
        [self.0.into(), self.1.into()]
    }
}

/// The width and the height.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Size(pub(crate) i8, pub(crate) i8);

impl Size {
    pub(crate) fn holds(self, Spot(x, y): Spot) -> bool {
        (0..self.0).contains(&x) && (0..self.1).contains(&y)
    }

    /// `None` if the tile is off the board.
    pub(crate) fn spot(self, [x, y]: Tile) -> Option<Spot> {
        Some(Spot(x.try_into().ok()?, y.try_into().ok()?)).filter(|&spot| self.holds(spot))
    }

    /// The tiles within `range` of a tile, row by row.
    pub(crate) fn around(self, Spot(x, y): Spot, range: i8) -> impl Iterator<Item = Spot> + Clone {
        let within =
            move |middle: i8, size: i8| (middle - range).max(0)..=(middle + range).min(size - 1);
        within(y, self.1).flat_map(move |y| within(x, self.0).map(move |x| Spot(x, y)))
    }
}

/// A hero that the level leaves out is stored as fallen, with 0 `hp`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Hero {
    pub(crate) at: Spot,
    pub(crate) hp: u8,
    pub(crate) rp: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Board {
    /// The round to be played next, or the one that ended the raid.
    pub(crate) round: u8,
    pub(crate) boss_at: Spot,
    pub(crate) boss_hp: u16,
    /// In the order of [`CLASSES`].
    pub(crate) heroes: [Hero; 4],
    /// How many more rounds the storm will strike in.
    pub(crate) storm: u8,
    /// A hero other than the Paladin was hurt in the last round.
    pub(crate) vengeance: bool,
}

/// Each hero's intended tile, in the order of [`CLASSES`].
pub(crate) type Moves = [Spot; 4];

impl std::ops::Index<Class> for Board {
    type Output = Hero;

    fn index(&self, class: Class) -> &Hero {
        &self.heroes[class as usize]
    }
}

impl std::ops::IndexMut<Class> for Board {
    fn index_mut(&mut self, class: Class) -> &mut Hero {
        &mut self.heroes[class as usize]
    }
}

impl Board {
    pub(crate) fn is_alive(&self, class: Class) -> bool {
        self[class].hp > 0
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = Class> + Clone + use<> {
        let alive = self.heroes.map(|hero| hero.hp > 0);
        CLASSES.into_iter().filter(move |&class| alive[class as usize])
    }

    pub(crate) fn hero_on(&self, spot: Spot) -> Option<Class> {
        self.living().find(|&class| self[class].at == spot)
    }

    pub(crate) fn standing_still(&self) -> Moves {
        self.heroes.map(|hero| hero.at)
    }

    /// Another living hero whose intended tile is the same as this one's.
    pub(crate) fn in_the_way(&self, moves: &Moves, class: Class) -> Option<Class> {
        self.living()
            .find(|&other| other != class && moves[other as usize] == moves[class as usize])
    }

    pub(crate) fn is_won(&self) -> bool {
        self.boss_hp == 0
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_won() || self.living().next().is_none()
    }
}
