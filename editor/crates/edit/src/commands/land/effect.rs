//! What a brush can do to the ground.

use engine_map::project::GroundSettings;
use engine_map::{EditError, ImageRole, name_in_property};
use serde::{Deserialize, Serialize};

use super::canvas::Layer;
use super::erosion::Erosion;
use crate::commands::refusal::{check_heights, require};

/// What a brush does to the ground.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Raises it the more the longer the brush stays, or with a number, by exactly that at the brush's middle.
    Raise(Option<f64>),
    Lower(Option<f64>),
    Smooth,
    /// Levels it to a height in the world, or else to that under the first point.
    Flatten(Option<f64>),
    /// Lays an even slope from each point to the next: through these heights, or else those of the ground there.
    Ramp(Option<Vec<f64>>),
    /// Roughens it. `scale` is the width of a bump, or else half the radius. A negative `sign` undoes the same noise.
    Noise {
        seed: u64,
        scale: Option<f64>,
        sign: f64,
    },
    Block,
    Free,
    /// Cuts slopes into level steps that are each this high.
    Terrace(f64),
    Erode(Erosion),
    Hole,
    /// A hole whose sides are the brush's radius from its middle, turned by so many degrees clockwise.
    SquareHole(f64),
    FillHole,
    /// Paints one of the project's ground textures.
    Paint(usize),
    Unpaint,
    /// Has an sRGB colour multiply the ground. White leaves it as it is.
    Tint([u8; 3]),
    /// Says where one of the project's covers is.
    Cover(usize, Sowing),
}

/// What a brush says of a ground cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sowing {
    #[default]
    Sow,
    Clear,
    /// Leaves it to the ground's textures again.
    Reset,
}

impl Effect {
    /// Refuses numbers that are out of range, for a stroke through so many points.
    pub(super) fn check(&self, points: usize, settings: &GroundSettings) -> Result<(), EditError> {
        match self {
            Self::Raise(height) | Self::Lower(height) | Self::Flatten(height) => check_heights(*height),
            Self::Ramp(heights) => {
                require(points > 1, "a ramp needs two points")?;
                require(
                    heights.as_ref().is_none_or(|heights| heights.len() == points),
                    "a ramp needs one height for each point",
                )?;
                check_heights(heights.iter().flatten().copied())
            }
            Self::Noise { scale, .. } => {
                require(scale.is_none_or(|scale| scale >= 0.01), "the scale must be 0.01 or more")
            }
            Self::Terrace(step) => require((0.05..=1e4).contains(step), "a step must be from 0.05 to 10000 high"),
            Self::Erode(erosion) => erosion.check(),
            Self::SquareHole(turn) => require(turn.is_finite(), "the turn must be a number"),
            Self::Paint(texture) => check_texture(*texture, settings),
            Self::Cover(cover, _) => {
                require(*cover < settings.covers.len(), "the project no longer has that ground cover")
            }
            Self::Smooth | Self::Block | Self::Free | Self::Hole | Self::FillHole | Self::Unpaint | Self::Tint(_) => {
                Ok(())
            }
        }
    }

    pub(super) fn layer(&self, settings: &GroundSettings) -> Layer {
        match self {
            Self::Block | Self::Free => Layer::Limits,
            Self::Paint(texture) => Layer::Paint(vec![*texture]),
            Self::Unpaint => Layer::Paint(Vec::new()),
            Self::Hole | Self::SquareHole(_) | Self::FillHole => Layer::Image(ImageRole::Holes),
            Self::Tint(_) => Layer::Image(ImageRole::Tint),
            Self::Cover(cover, _) => Layer::Image(ImageRole::Cover(name_in_property(&settings.covers[*cover].name))),
            Self::Raise(_)
            | Self::Lower(_)
            | Self::Smooth
            | Self::Flatten(_)
            | Self::Ramp(_)
            | Self::Noise { .. }
            | Self::Terrace(_)
            | Self::Erode(_) => Layer::Heights,
        }
    }

    pub(super) fn label(&self, settings: &GroundSettings) -> String {
        let label = match self {
            Self::Raise(_) => "Raise the ground",
            Self::Lower(_) => "Lower the ground",
            Self::Smooth => "Smooth the ground",
            Self::Flatten(_) => "Flatten the ground",
            Self::Ramp(_) => "Make a ramp",
            Self::Noise { .. } => "Roughen the ground",
            Self::Terrace(_) => "Terrace the ground",
            Self::Erode(_) => "Erode the ground",
            Self::Block => "Block ground",
            Self::Free => "Free ground",
            Self::Hole | Self::SquareHole(_) => "Cut a hole",
            Self::FillHole => "Fill a hole",
            Self::Paint(texture) => return format!("Paint {}", settings.textures[*texture].name),
            Self::Unpaint => "Erase paint",
            Self::Tint(_) => "Tint the ground",
            Self::Cover(cover, sowing) => return format!("{sowing:?} {}", settings.covers[*cover].name),
        };
        label.to_owned()
    }
}

pub(super) fn check_texture(texture: usize, settings: &GroundSettings) -> Result<(), EditError> {
    require(texture < settings.textures.len(), "the project no longer has that ground texture")
}
