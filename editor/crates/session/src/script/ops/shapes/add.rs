//! `add_road`, `add_river`, `add_lake`, `add_area`, `add_line` and `add_route` each make a shape of their kind.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::AddShape;
use editor_edit::shape::{Kind, Point};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::ZoneId;
use glam::{DVec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;

use super::options::{options_schema, read_options};
use super::points::{PointKeys, points_or_at_schema, take_points};
use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::zone_id;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::Id;

pub const ROAD: Op = Op::new(
    "add_road",
    "Adds a road, which cuts, fills and paints the ground.",
    &[schema_of::<PointKeys>, schema_of::<Keys>, || options_schema(Kind::Road)],
    |context, line| run(Kind::Road, context, line),
);
pub const RIVER: Op = Op::new(
    "add_river",
    "Adds a river, from its source down.",
    &[schema_of::<PointKeys>, schema_of::<Keys>, || options_schema(Kind::River)],
    |context, line| run(Kind::River, context, line),
);
pub const LAKE: Op = Op::new(
    "add_lake",
    "Adds a lake or a sea.",
    &[points_or_at_schema, schema_of::<Keys>, || options_schema(Kind::Lake)],
    |context, line| run(Kind::Lake, context, line),
);
pub const AREA: Op = Op::new(
    "add_area",
    "Adds an area, such as a wood, a field or a plot.",
    &[schema_of::<PointKeys>, schema_of::<Keys>, || options_schema(Kind::Area)],
    |context, line| run(Kind::Area, context, line),
);
pub const LINE: Op = Op::new(
    "add_line",
    "Adds a line of objects, such as a fence.",
    &[schema_of::<PointKeys>, schema_of::<Keys>, || options_schema(Kind::Line)],
    |context, line| run(Kind::Line, context, line),
);
pub const ROUTE: Op = Op::new(
    "add_route",
    "Adds a route for a patrol or a platform.",
    &[schema_of::<PointKeys>, schema_of::<Keys>, || options_schema(Kind::Route)],
    |context, line| run(Kind::Route, context, line),
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// A zone that chooses among locations which lie in the same place.
    zone: Option<u32>,
    /// The shape's id. With none, it gets a new one.
    uid: Option<Id>,
    /// The shape's name.
    name: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the shape does not lie on any zone")]
struct OffTheMap;

fn run(kind: Kind, context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let level = context.level;
    let points = take_points(kind, &mut line)?;
    let Keys { zone, uid, name } = line.take()?;
    let zone = match zone {
        Some(number) => zone_id(level, number)?,
        None => zone_of(level, kind, &points).ok_or_else(|| OpError::refused(OffTheMap))?,
    };
    let uid = uid.map(|id| id.0);
    let options = read_options(level, kind, line)?;
    Ok(Command::new(AddShape { kind, zone, points, options, uid, name }).into())
}

/// The zone under a point of a shape, or else one that the rectangle around those overlaps.
fn zone_of(level: &Level, kind: Kind, points: &[Point]) -> Option<ZoneId> {
    let places = || points.iter().map(|point| point.at);
    let under_a_point = places().find_map(|at| level.likely_zone_at(at));
    if under_a_point.is_some() || kind == Kind::Lake {
        return under_a_point.map(|zone| zone.id());
    }
    // With no points at all, any zone serves for the refusal that says so.
    let Some(min) = places().reduce(DVec2::min) else { return level.map.zones().first().map(|zone| zone.id()) };
    let max = places().fold(min, DVec2::max);
    level.map.zones().iter().find_map(|zone| Some(level.likely_zone_at(zone.centre().xz().clamp(min, max))?.id()))
}
