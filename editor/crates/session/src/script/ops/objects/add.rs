//! The op `add`.

use editor_edit::commands::groups::Destination;
use editor_edit::commands::relations::ids::IdSource;
use editor_edit::commands::relations::references::{set_in, single};
use editor_edit::commands::{Command, NewObject};
use engine_level::prelude::*;
use engine_map::syntax::relation::{LAYER, UID, is_named_light};
use engine_map::{Change, Declaration, MeshKind, Name};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::{JsonObject, Line};
use crate::script::lookup::{holder_of, on_the_ground, zone_numbered};
use crate::script::op::{Batching, Context, Op, Outcome};
use crate::script::queue::warn_of_unused_model;
use crate::script::values::{Id, PartialVector, property_schema, read_properties};
use crate::tools::LAMP_HEIGHT;

pub const OP: Op = Op {
    batching: Batching::JoinsQueueUnless(has_relations),
    keeps_importer: |line| line.get("model").is_none(),
    ..Op::new(
        "add",
        "Appends an object to a zone, or stands it on the ground at a point of the world.",
        &[schema_of::<Keys>],
        run,
    )
};

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("oneOf" = [{ "required": ["zone"] }, { "required": ["at"] }]))]
struct Keys {
    /// The number of the zone to append it to.
    zone: Option<u32>,
    /// An X and a Z in the world at which to stand it on the ground, in place of `zone`.
    at: Option<[f64; 2]>,
    /// The name of the type.
    #[serde(rename = "type")]
    type_name: String,
    /// The path to declare, if the type is new to the location.
    model: Option<String>,
    /// Whether `model` is declared as an `animmesh`.
    #[serde(default)]
    animated: bool,
    /// X, Y and Z from its zone's centre.
    pos: Option<PartialVector>,
    /// Its turns about X, Y and Z, in radians.
    rotate: Option<PartialVector>,
    /// Its scale along X, Y and Z. With none, its type's.
    scale: Option<PartialVector>,
    /// Properties by name, each with a value or a list of them. A `null` removes one.
    #[schemars(extend("additionalProperties" = property_schema()))]
    properties: Option<JsonObject>,
    /// Its id.
    uid: Option<Id>,
    /// The id of the group to put it in.
    parent: Option<Id>,
    /// The layer to put it on.
    layer: Option<String>,
}

/// Whether a line names an id, which an object that is still queued may have.
fn has_relations(line: &Line) -> bool {
    line.has("uid") || line.has("parent")
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    if line.get("animated") == Some(&Value::Bool(true)) && !line.has("model") {
        context.warn_if_given(&line, "animated", "without `model`");
    }
    let is_apart = has_relations(&line);
    let keys: Keys = line.read()?;
    let level = context.level;
    let type_name = Name::new(&keys.type_name);
    if keys.model.is_some() && level.map.uses_built_in(&level.project, &type_name) {
        return Err(OpError::refused(Refusal::BuiltIn(type_name)));
    }
    let (zone, pos) = match (keys.zone, keys.at, keys.pos) {
        (Some(zone), None, pos) => (zone_numbered(level, zone)?, pos.unwrap_or_default()),
        (None, Some(at), None) => {
            let (zone, pos) = on_the_ground(level, at.into())?;
            let is_lamp =
                is_named_light(&type_name) && keys.model.is_none() && level.map.is_built_in(&level.project, &type_name);
            let lift = if is_lamp { LAMP_HEIGHT } else { 0.0 };
            (zone, pos.with_y(pos.y + lift).to_array().map(Some))
        }
        _ => return Err(OpError::refused(Refusal::NoPlace)),
    };
    let default_scale = level.project.object_type(&type_name).and_then(|listed| listed.scale);
    let mut properties = read_properties(keys.properties)?;
    if let Some(Id(uid)) = keys.uid {
        set_in(&mut properties, single(UID, Some(IdSource::new(level).wanted_or_fresh(Some(&uid))?)));
    }
    if let Some(layer) = keys.layer {
        set_in(&mut properties, single(LAYER, Some(layer)));
    }
    let values = Change {
        pos,
        rotate: keys.rotate.unwrap_or_default(),
        scale: keys.scale.unwrap_or_default().map(|factor| factor.or(default_scale)),
        properties,
    };
    let kind = if keys.animated { MeshKind::Animated } else { MeshKind::Static };
    let model = keys.model.map(|path| Declaration { kind, name: type_name.clone(), path });
    let object = NewObject { zone: zone.id(), type_name, values, model };
    if !is_apart {
        return Ok(Command::Add(Box::new(object)).into());
    }
    context.warnings.extend(warn_of_unused_model(level, &object));
    let group = keys.parent.map(|parent| holder_of(level, &parent)).transpose()?;
    Ok(Command::new(object).within(Destination { group, layer: None }).into())
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("add needs either `zone`, with or without `pos`, or else `at`")]
    NoPlace,
    #[error("`{0}` is a built-in type that this map uses, so it cannot be given a model")]
    BuiltIn(Name),
}
