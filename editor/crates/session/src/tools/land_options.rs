//! What the land tools are set to, and the commands that they make of that.

use editor_edit::commands::scatter::{Habitat, Mix, Row, Scatter, Spread, Variety};
use editor_edit::commands::{Brush, Command};
use editor_edit::palette;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Name, ZoneId};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// What a brush is for, in the order of [`LandOptions::brushes`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BrushKind {
    #[default]
    Sculpt,
    Paint,
    Limits,
    Scatter,
}

/// The refusal to scatter, or to erase, while no type is chosen.
#[derive(Debug, thiserror::Error)]
#[error("Add a type in the Land panel first")]
pub struct NoTypes;

/// What the sculpting brush does to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sculpting {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Ramp,
    Noise,
}

/// Some types with their weights, and how their objects vary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Assortment {
    /// The name and the weight of each type. The list outlasts the map, so some may mean nothing in the open one.
    pub types: Vec<(String, f64)>,
    pub variety: Variety,
}

/// The options of the land tools. They are stored in the settings, so their names must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LandOptions {
    /// One brush for each [`BrushKind`].
    pub brushes: [Brush; 4],
    pub sculpting: Sculpting,
    /// The height that flattening goes to. With `None`, that is the height where the stroke starts.
    pub level: Option<f64>,
    /// The ground texture to paint. With `None`, paint is erased.
    pub texture: Option<usize>,
    /// Whether the limits brush blocks the ground, or frees it.
    pub blocks: bool,
    /// The slope above which ground is blocked, in degrees.
    pub steepest: f64,
    /// What the scatter brush places.
    pub scattered: Assortment,
    pub habitat: Habitat,
    pub erases: bool,
    pub erases_any_type: bool,
    pub seed: u64,
    /// What the path tool places.
    pub lined_up: Assortment,
    /// The distance between objects along a path. With `None`, they stand end to end.
    pub path_spacing: Option<f64>,
    pub path_offset: f64,
    pub is_path_curved: bool,
}

impl Default for LandOptions {
    fn default() -> Self {
        let types = |types: &[(&str, f64)]| types.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect();
        Self {
            brushes: [
                Brush { radius: 10.0, strength: 0.4, falloff: 1.0 },
                Brush { radius: 2.5, strength: 1.0, falloff: 0.5 },
                Brush { radius: 4.0, strength: 1.0, falloff: 0.0 },
                Brush { radius: 12.0, strength: 1.0, falloff: 0.3 },
            ],
            sculpting: Sculpting::Raise,
            level: None,
            texture: Some(0),
            blocks: true,
            steepest: 40.0,
            scattered: Assortment { types: types(&[("pine", 2.0), ("oak", 1.0)]), variety: Variety::default() },
            habitat: Habitat { keep_off: ["road", "cobbles", "field"].map(str::to_owned).into(), ..Habitat::default() },
            erases: false,
            erases_any_type: false,
            seed: 1,
            lined_up: Assortment { types: types(&[("fence", 1.0)]), variety: Variety::NONE },
            path_spacing: None,
            path_offset: 0.0,
            is_path_curved: false,
        }
    }
}

impl Sculpting {
    pub const ALL: [Self; 6] = [Self::Raise, Self::Lower, Self::Smooth, Self::Flatten, Self::Ramp, Self::Noise];
}

impl Assortment {
    /// The chosen types that a level offers, as it spells them, each with its weight.
    pub fn types_in(&self, level: &Level) -> Vec<(Name, f64)> {
        let mut types = Vec::new();
        for offered in palette::scatterable(level).into_iter().flat_map(|(_, names)| names) {
            if let Some((_, weight)) = self.types.iter().find(|(name, _)| Name::new(name) == offered) {
                types.push((offered, *weight));
            }
        }
        types
    }
}

impl LandOptions {
    /// The least and the greatest radius of a brush.
    pub const RADII: [f64; 2] = [0.25, 500.0];

    pub fn brush(&self, kind: BrushKind) -> Brush {
        self.brushes[kind as usize]
    }

    pub fn brush_mut(&mut self, kind: BrushKind) -> &mut Brush {
        &mut self.brushes[kind as usize]
    }

    /// Multiplies a brush's radius, and rounds it to a twentieth of a unit.
    pub fn resize_brush(&mut self, kind: BrushKind, factor: f64) {
        let [least, most] = Self::RADII;
        let brush = self.brush_mut(kind);
        brush.radius = ((brush.radius * factor * 20.0).round() / 20.0).clamp(least, most);
    }

    /// The habitat, without the textures that this level does not have.
    pub fn habitat_in(&self, level: &Level) -> Habitat {
        let mut habitat = self.habitat.clone();
        habitat.keep_off.retain(|name| level.project.ground_channel(name).is_ok());
        habitat
    }

    /// The command that spreads the chosen types.
    pub fn scatter(&self, level: &Level, spread: Spread) -> Result<Command, NoTypes> {
        let chosen = if matches!(spread, Spread::Along(_)) { &self.lined_up } else { &self.scattered };
        let types = chosen.types_in(level);
        if types.is_empty() {
            return Err(NoTypes);
        }
        let mix = Mix { types, seed: self.seed, variety: chosen.variety.clone() };
        Ok(Command::Scatter(Box::new(Scatter { mix, spread })))
    }

    /// A path through some points, with the spacing, offset and curving that are set.
    pub(crate) fn row(&self, zone: ZoneId, points: Vec<DVec2>) -> Row {
        Row { zone, points, spacing: self.path_spacing, offset: self.path_offset, is_curved: self.is_path_curved }
    }
}
