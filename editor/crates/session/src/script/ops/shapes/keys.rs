//! The keys that give a shape's points and options.

use editor_edit::commands::shapes::{OptionChange, options_of_style};
use editor_edit::shape::catalogue::{HEIGHTS, TYPES, WIDTHS};
use editor_edit::shape::{self, BadOption, Corner, Kind, OptionKind, Point, Shape, ShapeOption};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::points::WAITS;
use engine_map::syntax::number::DecimalMark;
use engine_map::{Name, ObjectId};
use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line, read_value};
use crate::script::ops::scattering::take_types;
use crate::script::values::text_of;

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("this {0} is not a road, a river, a lake, an area, a line or a route")]
    NoShape(Name),
    #[error("there is no style `{0}`")]
    NoStyle(Name),
    #[error("`{0}` is wrong: {1}")]
    BadOption(&'static str, BadOption),
    #[error("`{0}` must be a name, a list of names, or weights such as {{\"pine\": 3, \"oak\": 1}}")]
    BadMix(&'static str),
    #[error("the `{0}` of a point must be from {least} to {most}", least = .1[0], most = .1[1])]
    OutOfRange(&'static str, [f64; 2]),
    #[error("unknown field `{key}`: the options of a {} are {}", kind.word(), Vec::from_iter(kind.options().iter().map(|own| own.key)).join(", "))]
    UnknownOption { key: String, kind: Kind },
}

/// A point that says more than where it is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FullPoint {
    at: [f64; 2],
    width: Option<f64>,
    height: Option<f64>,
    sharp: Option<bool>,
    #[serde(default)]
    bridge: bool,
    #[serde(default)]
    gate: bool,
    wait: Option<f64>,
}

pub fn shape_of(level: &Level, id: ObjectId) -> Result<Shape, OpError> {
    let object = level.map.object(id).ok_or(OpError::Missing("a shape"))?;
    Shape::read(level, &object).ok_or_else(|| OpError::refused(Refusal::NoShape(object.type_name().clone())))
}

fn read_point(given: Value) -> Result<Point, OpError> {
    if !given.is_object() {
        return Ok(DVec2::from(read_value::<[f64; 2]>("points", given)?).into());
    }
    let FullPoint { at, width, height, sharp, bridge, gate, wait } = read_value("points", given)?;
    for (key, value, limits) in [("width", width, WIDTHS), ("height", height, HEIGHTS), ("wait", wait, WAITS)] {
        if value.is_some_and(|value| !(limits[0]..=limits[1]).contains(&value)) {
            return Err(OpError::refused(Refusal::OutOfRange(key, limits)));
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

/// Takes `points`, or for a lake `at`.
pub fn take_points(kind: Kind, line: &mut Line) -> Result<Vec<Point>, OpError> {
    if kind == Kind::Lake && !line.has("points") {
        let at: [f64; 2] = line.take("at")?.ok_or(OpError::Missing("`at`, an X and a Z in the world"))?;
        return Ok(vec![DVec2::from(at).into()]);
    }
    let points: Vec<Value> =
        line.take("points")?.ok_or(OpError::Missing("`points`, each an X and a Z in the world"))?;
    points.into_iter().map(read_point).collect()
}

fn read_option(option: &'static ShapeOption, given: Value) -> Result<shape::Value, OpError> {
    let texts = match given {
        given if option.kind == OptionKind::Mix => {
            let mut alone = Line::from(JsonObject::from_iter([(TYPES.key.to_owned(), given)]));
            let types = take_types(&mut alone).map_err(|_| OpError::refused(Refusal::BadMix(option.key)))?;
            shape::Value::Mix(types.unwrap_or_default()).written(DecimalMark::Point)
        }
        Value::Array(values) => values.into_iter().map(|value| text_of(option.key, value)).collect::<Result<_, _>>()?,
        single => vec![text_of(option.key, single)?],
    };
    option.read(&texts).map_err(|rule| OpError::refused(Refusal::BadOption(option.key, rule)))
}

/// Reads all the keys that are left: a `style`, and options that go over it. A `null` gives an option its default.
pub fn read_options(level: &Level, kind: Kind, mut line: Line) -> Result<Vec<OptionChange>, OpError> {
    line.remove("op");
    let mut changes = Vec::new();
    if let Some(name) = line.take::<String>("style")?.as_deref().map(Name::new) {
        let style = level.project.styles().iter().find(|style| style.name == name);
        changes = options_of_style(style.ok_or_else(|| OpError::refused(Refusal::NoStyle(name)))?, kind)?;
    }
    for option in kind.options() {
        match line.remove(option.key) {
            Some(Value::Null) => changes.push((option, None)),
            Some(given) => changes.push((option, Some(read_option(option, given)?))),
            None => {}
        }
    }
    match line.keys().next() {
        Some(key) => Err(OpError::refused(Refusal::UnknownOption { key: key.clone(), kind })),
        None => Ok(changes),
    }
}
