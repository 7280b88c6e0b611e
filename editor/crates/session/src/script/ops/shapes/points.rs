//! The keys that give a shape's points.

use editor_edit::shape::catalogue::{HEIGHTS, WIDTHS};
use editor_edit::shape::{Corner, Kind, Point};
use engine_map::points::WAITS;
use glam::DVec2;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

use crate::schema::objects::{either, schema_of};
use crate::script::error::OpError;
use crate::script::line::{Line, read_value};

#[derive(Debug, thiserror::Error)]
#[error("the `{0}` of a point must be from {least} to {most}", least = .1[0], most = .1[1])]
struct OutOfRange(&'static str, [f64; 2]);

#[derive(Deserialize, JsonSchema)]
pub struct PointKeys {
    /// Its points. Each is an X and a Z in the world, or an object that has those as `at`.
    #[schemars(extend("items" = { "anyOf": [schema_of::<[f64; 2]>(), schema_of::<FullPoint>()] }))]
    points: Vec<Value>,
}

#[derive(Deserialize, JsonSchema)]
struct LakeKeys {
    /// The X and the Z in the world that a lake fills the hollow around.
    at: [f64; 2],
}

/// A point that says more than where it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FullPoint {
    /// An X and a Z in the world.
    at: [f64; 2],
    /// The shape's width there.
    #[schemars(range(min = WIDTHS[0], max = WIDTHS[1]))]
    width: Option<f64>,
    /// The shape's height there, in the world.
    #[schemars(range(min = HEIGHTS[0], max = HEIGHTS[1]))]
    height: Option<f64>,
    /// Whether the corner is sharp. With none, `curved` decides.
    sharp: Option<bool>,
    /// Whether a bridge starts there.
    #[serde(default)]
    bridge: bool,
    /// Whether a line has a gate there.
    #[serde(default)]
    gate: bool,
    /// The seconds that whatever follows a route waits there.
    #[schemars(range(min = WAITS[0], max = WAITS[1]))]
    wait: Option<f64>,
}

/// Takes `points`, or for a lake `at`.
pub fn take_points(kind: Kind, line: &mut Line) -> Result<Vec<Point>, OpError> {
    if kind == Kind::Lake && !line.has("points") {
        let LakeKeys { at } = line.take()?;
        return Ok(vec![DVec2::from(at).into()]);
    }
    let PointKeys { points } = line.take()?;
    points.into_iter().map(read_point).collect()
}

/// The keys of [`take_points`], where the shape may be a lake.
pub fn points_or_at_schema() -> Schema {
    either([schema_of::<LakeKeys>(), schema_of::<PointKeys>()])
}

fn read_point(given: Value) -> Result<Point, OpError> {
    if !given.is_object() {
        return Ok(DVec2::from(read_value::<[f64; 2]>("points", given)?).into());
    }
    let FullPoint { at, width, height, sharp, bridge, gate, wait } = read_value("points", given)?;
    for (key, value, limits) in [("width", width, WIDTHS), ("height", height, HEIGHTS), ("wait", wait, WAITS)] {
        if value.is_some_and(|value| !(limits[0]..=limits[1]).contains(&value)) {
            return Err(OpError::refused(OutOfRange(key, limits)));
        }
    }
    let corner = sharp.map(|is_sharp| if is_sharp { Corner::Sharp } else { Corner::Smooth });
    Ok(Point {
        rank: 0.0,
        at: at.into(),
        width,
        height,
        corner,
        is_bridge: bridge,
        is_gate: gate,
        wait: wait.unwrap_or(0.0),
    })
}
