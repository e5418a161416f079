//! The grip of each surface.

use turnpike_road_types::Surface;

#[derive(Clone, Copy)]
pub(crate) struct Ground {
    /// The coefficient of friction.
    pub(crate) grip: f32,
    /// Tyres that go sideways dig into loose ground, which turns the car. This is the most that it
    /// adds, as a share of the car's weight.
    pub(crate) bite: f32,
}

impl Ground {
    pub(crate) fn of(surface: Surface) -> Self {
        match surface {
            Surface::Dirt => Self { grip: 0.55, bite: 0.25 },
            Surface::Ice => Self { grip: 0.3, bite: 0.2 },
            Surface::Asphalt => Self { grip: 1.0, bite: 0.0 },
        }
    }

    pub(crate) fn oiled(self) -> Self {
        Self { grip: 0.25 * self.grip, bite: 0.0 }
    }

    /// As it is for tyres that carry `load` times the car's weight.
    pub(crate) fn loaded(self, load: f32) -> Self {
        Self { grip: self.grip * load, bite: self.bite * load }
    }

    pub(crate) fn is_loose(self) -> bool {
        self.bite > 0.0
    }

    /// The best cornering acceleration, in g. In a slide the engine helps to turn the car too.
    pub(crate) fn cornering(self) -> f32 {
        self.grip + 1.1 * self.bite
    }
}
