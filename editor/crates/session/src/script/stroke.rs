//! The keys that describe a path over the ground, and the brush that follows it.

use std::path::{Path, PathBuf};

use editor_edit::commands::land::{Effect, Field, Sowing, Stroke, Tip};
use editor_edit::commands::scatter::curve_through;
use editor_edit::commands::{Brush, LandEdit, Trail};
use editor_exchange::heightmap;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::DVec2;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

use super::error::OpError;
use super::line::Line;
use super::lookup::zone_numbered;
use super::op::{Context, Outcome};
use crate::schema::objects::{joined, schema_of};

const USUAL_STRENGTH: f64 = 1.0;

#[derive(Debug, thiserror::Error)]
#[error("none of the `points` lies on a zone")]
struct OffTheMap;

#[derive(Deserialize, JsonSchema)]
pub struct PathKeys {
    /// The points of the path, each an X and a Z in the world.
    #[schemars(length(min = 1))]
    points: Vec<[f64; 2]>,
    /// Whether the path bends smoothly through its points.
    #[serde(default)]
    curved: bool,
    /// A zone that chooses among locations which lie in the same place.
    zone: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
struct BrushKeys {
    /// The brush's radius. Dabs fall a quarter of it apart.
    #[schemars(range(min = 0.01))]
    radius: f64,
    /// How much each dab does.
    #[schemars(range(min = 0, max = 1), extend("default" = USUAL_STRENGTH))]
    strength: Option<f64>,
    /// The share of the radius over which the brush fades.
    #[schemars(range(min = 0, max = 1), extend("default" = Brush::default().falloff))]
    falloff: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
struct TipKeys {
    /// An image that shapes the brush. Its path counts from the script's folder.
    tip: Option<PathBuf>,
    /// Turns the tip, in degrees clockwise from above.
    #[serde(default)]
    tip_turn: f64,
}

#[derive(Deserialize, JsonSchema)]
pub struct CoverKeys {
    /// The name of the ground cover.
    cover: String,
}

/// A way over the ground, as its line gives it.
pub struct GroundPath {
    /// The zone that decides its location: `zone`, or else the first under one of its points.
    pub zone: ZoneId,
    pub points: Vec<DVec2>,
    pub is_curved: bool,
}

/// Takes the [`PathKeys`].
pub fn take_path(level: &Level, line: &mut Line) -> Result<GroundPath, OpError> {
    let keys: PathKeys = line.take()?;
    let points: Vec<_> = keys.points.into_iter().map(DVec2::from).collect();
    let zone = match keys.zone {
        Some(number) => zone_numbered(level, number)?,
        None => {
            points.iter().find_map(|point| level.likely_zone_at(*point)).ok_or_else(|| OpError::refused(OffTheMap))?
        }
    };
    Ok(GroundPath { zone: zone.id(), points, is_curved: keys.curved })
}

/// Takes the points and the brush of a stroke.
pub fn take_trail(level: &Level, line: &mut Line) -> Result<Trail, OpError> {
    let GroundPath { zone, points, is_curved } = take_path(level, line)?;
    let keys: BrushKeys = line.take()?;
    let brush = Brush {
        radius: keys.radius,
        strength: keys.strength.unwrap_or(USUAL_STRENGTH),
        falloff: keys.falloff.unwrap_or(Brush::default().falloff),
    };
    Ok(Trail { zone, brush, points: if is_curved { curve_through(&points) } else { points } })
}

/// The keys of [`take_trail`].
pub fn trail_schema() -> Schema {
    joined([schema_of::<PathKeys>(), schema_of::<BrushKeys>()])
}

/// A stroke on the ground, but for what it does there.
pub struct Brushwork {
    pub trail: Trail,
    tip: Option<Tip>,
}

/// Takes the keys of [`take_trail`], and those of the image that shapes the brush.
pub fn take_brushwork(context: &mut Context<'_>, line: &mut Line) -> Result<Brushwork, OpError> {
    if !line.has("tip") {
        context.warn_if_given(line, "tip_turn", "without `tip`");
    }
    let TipKeys { tip, tip_turn: turn } = line.take()?;
    let image = tip.map(|file| read_shape(context, &file)).transpose()?;
    Ok(Brushwork { trail: take_trail(context.level, line)?, tip: image.map(|image| Tip { image, turn }) })
}

/// The keys of [`take_brushwork`].
pub fn brushwork_schema() -> Schema {
    joined([trail_schema(), schema_of::<TipKeys>()])
}

/// Reads an image that a line names as the shape of a brush or a stamp.
pub fn read_shape(context: &Context<'_>, file: &Path) -> Result<Field, OpError> {
    heightmap::read_shape(&context.files.folder.join(file)).map_err(OpError::refused)
}

/// The outcome of an op that brushes the ground.
pub fn brush_ground(Brushwork { trail, tip }: Brushwork, effect: Effect) -> Outcome {
    LandEdit::Stroke(Stroke { trail, effect, tip }).into()
}

/// Warns of `strength` and `falloff`, for an op whose brush is all or nothing.
pub fn warn_of_soft_brush(context: &mut Context<'_>, line: &Line) {
    context.warn_if_given(line, "strength", "on this op");
    // A hard edge is what a falloff of 0 asks for.
    if line.get("falloff").and_then(Value::as_f64).is_some_and(|falloff| falloff != 0.0) {
        context.warn_if_given(line, "falloff", "on this op");
    }
}

/// Runs an op that says where the ground cover named by `cover` is.
pub fn brush_cover(context: &mut Context<'_>, mut line: Line, sowing: Sowing) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    let CoverKeys { cover: name } = line.read()?;
    let cover = context.level.project.ground.cover_named(&name).map_err(OpError::refused)?;
    Ok(brush_ground(brushwork, Effect::Cover(cover, sowing)))
}
