//! What the land tools are set to, and the commands that they make of that.

use editor_edit::commands::scatter::{Habitat, Mix, Row, Scatter, Spread, Variety};
use editor_edit::commands::{Brush, Command};
use editor_edit::palette;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;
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
    /// They outlast the map, so some may mean nothing in the one that is open.
    pub types: Vec<(String, f64)>,
    pub variety: Variety,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LandOptions {
    /// For sculpting, painting, limits and scattering.
    pub brushes: [Brush; 4],
    pub sculpting: Sculpting,
    /// With none, flattening goes to the height where the stroke starts.
    pub level: Option<f64>,
    /// With none, paint is erased.
    pub texture: Option<usize>,
    pub blocks: bool,
    /// In degrees.
    pub steepest: f64,
    pub scattered: Assortment,
    pub habitat: Habitat,
    pub erases: bool,
    pub erases_any_type: bool,
    pub seed: u64,
    pub lined_up: Assortment,
    /// With none, end to end.
    pub path_spacing: Option<f64>,
    pub path_offset: f64,
    pub is_path_curved: bool,
}

impl Default for LandOptions {
    fn default() -> Self {
        let types = |types: &[(&str, f64)]| types.iter().map(|&(name, weight)| (name.to_owned(), weight)).collect();
        let brushes = [(10.0, 0.4, 1.0), (2.5, 1.0, 0.5), (4.0, 1.0, 0.0), (12.0, 1.0, 0.3)];
        Self {
            brushes: brushes.map(|(radius, strength, falloff)| Brush { radius, strength, falloff }),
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
    /// Those that a level offers, as it spells them.
    pub fn types_in(&self, level: &Level) -> Vec<(Name, f64)> {
        let offered = palette::categories(level, None).into_iter().flat_map(|(_, types)| types);
        offered
            .filter_map(|model| {
                Some((model.name.clone(), self.types.iter().find(|(name, _)| Name::new(name) == model.name)?.1))
            })
            .collect()
    }
}

impl LandOptions {
    pub const RADII: [f64; 2] = [0.25, 500.0];

    pub fn brush(&self, kind: BrushKind) -> Brush {
        self.brushes[kind as usize]
    }

    pub fn brush_mut(&mut self, kind: BrushKind) -> &mut Brush {
        &mut self.brushes[kind as usize]
    }

    pub fn resize_brush(&mut self, kind: BrushKind, factor: f64) {
        let [least, most] = Self::RADII;
        let brush = self.brush_mut(kind);
        brush.radius = ((brush.radius * factor * 20.0).round() / 20.0).clamp(least, most);
    }

    /// Without the textures that this level does not have.
    pub fn habitat_in(&self, level: &Level) -> Habitat {
        let keep_off =
            self.habitat.keep_off.iter().filter(|name| level.project.ground_channel(name).is_ok()).cloned().collect();
        Habitat { keep_off, ..self.habitat.clone() }
    }

    pub fn scatter(&self, level: &Level, spread: Spread) -> Result<Command, NoTypes> {
        let chosen = if matches!(spread, Spread::Along(_)) { &self.lined_up } else { &self.scattered };
        let types = Some(chosen.types_in(level)).filter(|types| !types.is_empty()).ok_or(NoTypes)?;
        let mix = Mix { types, seed: self.seed, variety: chosen.variety.clone() };
        Ok(Command::Scatter(Box::new(Scatter { mix, spread })))
    }

    pub fn row(&self, zone: engine_map::ZoneId, points: Vec<glam::DVec2>) -> Row {
        Row { zone, points, spacing: self.path_spacing, offset: self.path_offset, is_curved: self.is_path_curved }
    }
}
