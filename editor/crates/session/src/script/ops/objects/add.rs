//! `add` appends an object to a zone, or stands it on the ground at a point of the world.

use editor_edit::commands::{Command, NewObject, Survey, tidy};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Change, Declaration, MeshKind, Name, Zone};
use glam::{DVec2, Vec3Swizzles};
use serde::Deserialize;
use serde_json::Value;

use super::values::{PartialVector, read_properties};
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::lookup::zone_numbered;
use crate::script::op::{Batching, Context, Op, Outcome};

pub const OP: Op =
    Op { batching: Batching::JoinsQueue, keeps_importer: |line| line.get("model").is_none(), ..Op::new("add", run) };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    zone: Option<u32>,
    /// An X and a Z in the world.
    at: Option<[f64; 2]>,
    #[serde(rename = "type")]
    type_name: String,
    /// The path to declare, if the type is new to the location.
    model: Option<String>,
    #[serde(default)]
    animated: bool,
    pos: Option<PartialVector>,
    /// In radians.
    rotate: Option<PartialVector>,
    scale: Option<PartialVector>,
    properties: Option<JsonObject>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    if line.get("animated") == Some(&Value::Bool(true)) && !line.has("model") {
        context.warn_if_given(&line, "animated", "without `model`");
    }
    let keys: Keys = line.read()?;
    let level = context.level;
    let (zone, pos) = match (keys.zone, keys.at, keys.pos) {
        (Some(zone), None, pos) => (zone_numbered(level, zone)?, pos.unwrap_or_default()),
        (None, Some(at), None) => on_the_ground(level, at.into())?,
        _ => return Err(OpError::refused(Refusal::NoPlace)),
    };
    let type_name = Name::new(&keys.type_name);
    let default_scale = level.project.object_type(&type_name).and_then(|listed| listed.scale);
    let values = Change {
        pos,
        rotate: keys.rotate.unwrap_or_default(),
        scale: keys.scale.unwrap_or_default().map(|factor| factor.or(default_scale)),
        properties: read_properties(keys.properties)?,
    };
    let kind = if keys.animated { MeshKind::Animated } else { MeshKind::Static };
    let model = keys.model.map(|path| Declaration { kind, name: type_name.clone(), path });
    Ok(Command::Add(Box::new(NewObject { zone: zone.id(), type_name, values, model })).into())
}

/// The zone under a point of the world, and the position of the ground there in that zone.
fn on_the_ground(level: &Level, at: DVec2) -> Result<(&Zone, PartialVector), OpError> {
    let zone = level.likely_zone_at(at).ok_or_else(|| OpError::refused(Refusal::OffTheMap))?;
    let pos = (at - zone.centre().xz()).extend(0.0).xzy();
    let height = Survey::new(level).height(zone, pos).map_err(OpError::refused)?;
    let height = height.ok_or_else(|| OpError::refused(Refusal::NoGround))?;
    Ok((zone, pos.with_y(tidy(height)).to_array().map(Some)))
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("add needs either `zone`, with or without `pos`, or else `at`")]
    NoPlace,
    #[error("`at` does not lie on a zone")]
    OffTheMap,
    #[error("there is no ground at `at`")]
    NoGround,
}
