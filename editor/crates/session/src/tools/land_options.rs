//! What the land tools are set to, and the commands that they make of that.

use editor_edit::commands::land::{Effect, Erosion, Field, Sowing, Stamp, Tip};
use editor_edit::commands::scatter::{Habitat, Mix, Row, Scatter, Spread, Variety};
use editor_edit::commands::{Brush, Command};
use editor_edit::palette;
use engine_level::Level;
use engine_map::{Name, ZoneId};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::pointer::Pointer;

const NO_TINT: [u8; 3] = [u8::MAX; 3];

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
    Terrace,
    /// Hydraulic erosion.
    Erode,
    /// Thermal erosion.
    Slump,
    Stamp,
    /// Copies a square of ground, and pastes it.
    Clone,
    Hole,
}

/// What the painting brush puts on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Painting {
    Texture,
    Tint,
    Cover,
}

/// An image that the user has chosen as the shape of a brush or a stamp.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapeImage {
    /// The name of its file.
    pub name: String,
    pub image: Field,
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
    /// The height of each step of a terrace.
    pub terrace_step: f64,
    /// The slope down to which ground slumps, in degrees.
    pub slump_degrees: f64,
    pub fills_holes: bool,
    pub cuts_square_holes: bool,
    /// The shape of the sculpting and painting brushes. With `None`, they are round.
    #[serde(skip)]
    pub tip: Option<ShapeImage>,
    #[serde(skip)]
    pub stamp: Option<ShapeImage>,
    pub stamp_height: f64,
    /// The share of its radius over which a stamp or pasted ground fades out.
    pub stamp_falloff: f64,
    /// How far a tip, a stamp or pasted ground is turned, in degrees.
    pub turn: f64,
    pub painting: Painting,
    pub tint: [u8; 3],
    /// The index of the ground cover to sow or clear.
    pub cover: usize,
    pub sowing: Sowing,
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
            terrace_step: 4.0,
            slump_degrees: Erosion::USUAL_DEGREES,
            fills_holes: false,
            cuts_square_holes: false,
            tip: None,
            stamp: None,
            stamp_height: 20.0,
            stamp_falloff: Stamp::USUAL_FALLOFF,
            turn: 0.0,
            painting: Painting::Texture,
            tint: [214, 190, 130],
            cover: 0,
            sowing: Sowing::Sow,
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
    pub const ALL: [Self; 12] = [
        Self::Raise,
        Self::Lower,
        Self::Smooth,
        Self::Flatten,
        Self::Ramp,
        Self::Noise,
        Self::Terrace,
        Self::Erode,
        Self::Slump,
        Self::Stamp,
        Self::Clone,
        Self::Hole,
    ];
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
    pub const RADII: [f64; 2] = [0.25, 2000.0];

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

    /// What a sculpting stroke does. Shift smooths, and Ctrl does the opposite where there is one. `None` for the modes
    /// that press one square into the ground.
    pub(super) fn sculpting_effect(&self, pointer: &Pointer) -> Option<Effect> {
        Some(match (self.sculpting, pointer.ctrl) {
            _ if pointer.shift => Effect::Smooth,
            (Sculpting::Raise, false) | (Sculpting::Lower, true) => Effect::Raise(None),
            (Sculpting::Raise, true) | (Sculpting::Lower, false) => Effect::Lower(None),
            (Sculpting::Smooth, _) => Effect::Smooth,
            (Sculpting::Flatten, _) => Effect::Flatten(self.level),
            (Sculpting::Ramp, _) => Effect::Ramp(None),
            (Sculpting::Noise, is_inverted) => {
                Effect::Noise { seed: self.seed, scale: None, sign: if is_inverted { -1.0 } else { 1.0 } }
            }
            (Sculpting::Terrace, _) => Effect::Terrace(self.terrace_step),
            (Sculpting::Erode, _) => Effect::Erode(Erosion::Hydraulic { seed: self.seed }),
            (Sculpting::Slump, _) => Effect::Erode(Erosion::Thermal { degrees: self.slump_degrees }),
            (Sculpting::Hole, is_inverted) if self.fills_holes != is_inverted => Effect::FillHole,
            (Sculpting::Hole, _) if self.cuts_square_holes => Effect::SquareHole(self.turn),
            (Sculpting::Hole, _) => Effect::Hole,
            (Sculpting::Stamp | Sculpting::Clone, _) => return None,
        })
    }

    /// What a painting stroke does. Ctrl does the opposite.
    pub(super) fn painting_effect(&self, pointer: &Pointer) -> Effect {
        match (self.painting, pointer.ctrl) {
            (Painting::Texture, false) => self.texture.map_or(Effect::Unpaint, Effect::Paint),
            (Painting::Texture, true) => Effect::Unpaint,
            (Painting::Tint, false) => Effect::Tint(self.tint),
            (Painting::Tint, true) => Effect::Tint(NO_TINT),
            (Painting::Cover, false) => Effect::Cover(self.cover, self.sowing),
            (Painting::Cover, true) if self.sowing == Sowing::Sow => Effect::Cover(self.cover, Sowing::Clear),
            (Painting::Cover, true) => Effect::Cover(self.cover, Sowing::Sow),
        }
    }

    /// Whether a brush can have the shape of an image, as it is set now.
    pub fn takes_tip(&self, kind: BrushKind) -> bool {
        let has_own_shape = matches!(self.sculpting, Sculpting::Ramp | Sculpting::Hole) || self.is_stamping(kind);
        kind == BrushKind::Paint || (kind == BrushKind::Sculpt && !has_own_shape)
    }

    /// Whether a brush presses squares into the ground, as it is set now.
    pub fn is_stamping(&self, kind: BrushKind) -> bool {
        kind == BrushKind::Sculpt && matches!(self.sculpting, Sculpting::Stamp | Sculpting::Clone)
    }

    pub(super) fn tip_of(&self, kind: BrushKind) -> Option<Tip> {
        let tip = self.tip.as_ref().filter(|_| self.takes_tip(kind))?;
        Some(Tip { image: tip.image.clone(), turn: self.turn })
    }

    /// The habitat, without the textures that this level does not have.
    pub fn habitat_in(&self, level: &Level) -> Habitat {
        let mut habitat = self.habitat.clone();
        habitat.keep_off.retain(|name| level.project.ground.find_texture(name).is_some());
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
