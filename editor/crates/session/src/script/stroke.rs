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
use serde_json::Value;

use super::error::OpError;
use super::line::{Line, NoKeys};
use super::lookup::zone_numbered;
use super::op::{Context, Outcome};

#[derive(Debug, thiserror::Error)]
#[error("none of the `points` lies on a zone")]
struct OffTheMap;

/// Takes `points`, which are in the world. Also gives the zone that decides their location: `zone`, or else the first
/// under one of them.
pub fn take_points(level: &Level, line: &mut Line) -> Result<(ZoneId, Vec<DVec2>), OpError> {
    let points: Vec<[f64; 2]> =
        line.take("points")?.ok_or(OpError::Missing("`points`, each an X and a Z in the world"))?;
    let points: Vec<_> = points.into_iter().map(DVec2::from).collect();
    let zone = match line.take("zone")? {
        Some(number) => zone_numbered(level, number)?,
        None => {
            points.iter().find_map(|point| level.likely_zone_at(*point)).ok_or_else(|| OpError::refused(OffTheMap))?
        }
    };
    Ok((zone.id(), points))
}

/// Takes the points and the brush of a stroke.
pub fn take_trail(level: &Level, line: &mut Line) -> Result<Trail, OpError> {
    let (zone, mut points) = take_points(level, line)?;
    let brush = Brush {
        radius: line.take("radius")?.ok_or(OpError::Missing("the brush's `radius`"))?,
        strength: line.take("strength")?.unwrap_or(1.0),
        falloff: line.take("falloff")?.unwrap_or(Brush::default().falloff),
    };
    if line.take("curved")? == Some(true) {
        points = curve_through(&points);
    }
    Ok(Trail { zone, brush, points })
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
    let turn = line.take("tip_turn")?.unwrap_or(0.0);
    let image = line.take::<PathBuf>("tip")?.map(|file| read_shape(context, &file)).transpose()?;
    Ok(Brushwork { trail: take_trail(context.level, line)?, tip: image.map(|image| Tip { image, turn }) })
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
    let name: String = line.take("cover")?.ok_or(OpError::Missing("the name of a ground `cover`"))?;
    line.read::<NoKeys>()?;
    let cover = context.level.project.ground.cover_named(&name).map_err(OpError::refused)?;
    Ok(brush_ground(brushwork, Effect::Cover(cover, sowing)))
}
