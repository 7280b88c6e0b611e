//! What is scattered, how it varies, and where it may stand.

use std::f64::consts::TAU;

use engine_base::space::Transform;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::cell_hash;
use engine_map::{EditError, Name};
use glam::{DVec2, I64Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::commands::refusal::require;
use crate::commands::rounding::tidy;
use crate::palette::usual_scale;

const WIDEST_MARGIN: f64 = 20.0;

/// What is placed, and how each one varies.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    /// The types, each with its weight.
    pub types: Vec<(Name, f64)>,
    pub seed: u64,
    pub variety: Variety,
}

/// How the pose of each object varies at random.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Variety {
    pub random_yaw: bool,
    /// The most that one leans, in degrees.
    pub tilt: f64,
    /// The least and the greatest factor.
    pub scale: [f64; 2],
}

/// Where objects may go, and how thickly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Habitat {
    /// Objects to 100 square units, before the other limits thin them.
    pub density: f64,
    /// The least distance to any other object.
    pub spacing: f64,
    /// The gentlest and the steepest ground, in degrees.
    pub slope: [f64; 2],
    /// The lowest and the highest ground, in the world.
    pub height: Option<[f64; 2]>,
    pub keep_off_blocked: bool,
    /// The names of the ground textures to stay off.
    pub keep_off: Vec<String>,
    /// How far an origin stays from those textures.
    pub margin: f64,
    /// How many objects a fill gives each zone, whatever the density.
    pub count: Option<usize>,
}

impl Default for Variety {
    fn default() -> Self {
        Self { random_yaw: true, tilt: 0.0, scale: [0.8, 1.25] }
    }
}

impl Variety {
    /// Leaves every object as it is.
    pub const NONE: Self = Self { random_yaw: false, tilt: 0.0, scale: [1.0; 2] };
}

impl Default for Habitat {
    fn default() -> Self {
        Self {
            density: 3.0,
            spacing: 2.5,
            slope: [0.0, 35.0],
            height: None,
            keep_off_blocked: true,
            keep_off: Vec::new(),
            margin: 0.8,
            count: None,
        }
    }
}

impl Habitat {
    pub(super) fn check(&self) -> Result<(), EditError> {
        require(self.density > 0.0 && self.density.is_finite(), "the density must be more than 0")?;
        require((0.0..=1e6).contains(&self.spacing), "the spacing must be 0 or more")?;
        require((0.0..=WIDEST_MARGIN).contains(&self.margin), "the margin must be from 0 to 20")?;
        require(self.slope[0] <= self.slope[1], "the slope goes from the least to the greatest")?;
        require(self.height.is_none_or(|[low, high]| low <= high), "the height goes from the lowest to the highest")
    }
}

impl Mix {
    /// The seed, mixed with the names of the types. So going over the same ground again adds nothing, unless it is
    /// with another seed or other types.
    pub(super) fn own_seed(&self) -> u64 {
        let hash = |name: &Name| {
            name.folded().bytes().fold(0_u64, |hash, letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
        };
        self.types.iter().fold(self.seed, |seed, (name, _)| seed.wrapping_add(hash(name)))
    }

    /// Draws the type of the object in a cell, and varies its pose.
    pub(in crate::commands) fn draw(
        &self,
        level: &Level,
        seed: u64,
        cell: I64Vec2,
        mut at: Transform,
    ) -> Option<(&Name, Transform)> {
        let random = |purpose: Purpose| cell_hash(cell, purpose.salt(seed));
        let name = self.pick(random(Purpose::Type))?;
        let variety = &self.variety;
        let yaw = if variety.random_yaw { random(Purpose::Yaw) * TAU } else { 0.0 };
        let tilt_direction = DVec2::from_angle(random(Purpose::TiltDirection) * TAU);
        let tilt = tilt_direction * random(Purpose::TiltAngle).sqrt() * variety.tilt.to_radians();
        let [least, most] = variety.scale;
        at.rotate = (at.rotate + tilt.extend(yaw).xzy()).map(tidy);
        at.scale *= usual_scale(level, name) * tidy(least + (most - least) * random(Purpose::Scale));
        Some((name, at))
    }

    /// The type that a random number from 0 to 1 picks, by the weights.
    pub(in crate::commands) fn pick(&self, random: f64) -> Option<&Name> {
        let mut left = random * self.types.iter().map(|(_, weight)| weight).sum::<f64>();
        for (name, weight) in &self.types {
            left -= weight;
            if left < 0.0 {
                return Some(name);
            }
        }
        None
    }

    pub(super) fn check(&self) -> Result<(), EditError> {
        let Variety { tilt, scale: [least, most], .. } = self.variety;
        require(self.types.iter().any(|(_, weight)| *weight > 0.0), "it needs a type with a weight of more than 0")?;
        require(self.types.iter().all(|(_, weight)| (0.0..=1e9).contains(weight)), "a weight must be 0 or more")?;
        require(self.types.iter().all(|(name, _)| !name.names_a_terrain()), "a terrain cannot be scattered")?;
        require((0.0..=90.0).contains(&tilt), "the tilt must be from 0 to 90 degrees")?;
        require(0.001 <= least && least <= most, "the scale goes from a least factor of 0.001 or more to a greatest")
    }
}

/// What a random number is drawn for. Seeded results depend on these values, so they must not change.
#[derive(Clone, Copy)]
pub enum Purpose {
    FillRound = 0,
    OffsetX = 1,
    OffsetZ = 2,
    /// Which positions are taken first.
    Priority = 3,
    Type = 4,
    Yaw = 5,
    TiltDirection = 6,
    TiltAngle = 7,
    Scale = 8,
    /// Which positions go where an area thins out.
    Thinning = 9,
    Clumps = 10,
}

impl Purpose {
    /// The seed for this purpose. No other seed gives the same one, for any purpose.
    pub fn salt(self, seed: u64) -> u64 {
        seed.wrapping_mul(16).wrapping_add(self as u64)
    }
}
