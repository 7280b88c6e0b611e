//! The op `paste`.

use std::sync::Arc;

use editor_edit::commands::prefabs::PlacePrefab;
use editor_edit::commands::{Command, Fragment, FragmentError, Landing, Survey, tidy};
use editor_edit::prefabs;
use editor_edit::prefabs::Content;
use engine_base::space::Transform;
use engine_level::Level;
use engine_map::Name;
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{zone_id, zone_numbered};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op =
    Op::new("paste", "Adds map text or a prefab, around a position or else in place.", &[schema_of::<Keys>], run);

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("oneOf" = [{ "required": ["text"] }, { "required": ["prefab"] }]))]
struct Keys {
    /// The number of the zone.
    zone: u32,
    /// Objects as a map writes them.
    text: Option<String>,
    /// The name of a prefab, in place of `text`.
    prefab: Option<String>,
    /// X, Y and Z from the zone's centre. With none, the objects stay where they were.
    pos: Option<[f64; 3]>,
    /// Turns them about `pos`, in radians.
    yaw: Option<f64>,
    /// Scales them about `pos`.
    #[schemars(extend("exclusiveMinimum" = 0))]
    scale: Option<f64>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let fragment = match (&keys.text, &keys.prefab) {
        (Some(text), None) => {
            Arc::new(Fragment::parse(text).map_err(|cause| OpError::refused(Refusal::BadText(cause)))?)
        }
        (None, Some(name)) => match prefabs::named(context.level, &Name::new(name)).map_err(OpError::refused)? {
            Content::Loose(fragment) => fragment,
            Content::Linked(template) => return place_instance(context.level, &template.name, &keys),
        },
        _ => return Err(OpError::refused(Refusal::NoSource)),
    };
    let landing = landing(&keys).map_err(OpError::refused)?;
    Ok(Command::Paste { fragment, zone: zone_id(context.level, keys.zone)?, landing }.into())
}

fn place_instance(level: &Level, name: &Name, keys: &Keys) -> Result<Outcome, OpError> {
    let landing = landing(keys).and_then(|landing| landing.ok_or(Refusal::LinkedInPlace)).map_err(OpError::refused)?;
    let zone = zone_numbered(level, keys.zone)?;
    let ground = Survey::new(level).height(zone, landing.pos).map_err(OpError::refused)?;
    let pos = landing.pos.with_y(ground.map_or(landing.pos.y, tidy));
    let transforms = vec![Transform { pos, rotate: DVec3::Y * landing.yaw, scale: DVec3::splat(landing.scale) }];
    Ok(Command::new(PlacePrefab { name: name.clone(), zone: zone.id(), transforms, uid: None }).into())
}

fn landing(keys: &Keys) -> Result<Option<Landing>, Refusal> {
    let Some(pos) = keys.pos else {
        return if keys.yaw.is_some() || keys.scale.is_some() { Err(Refusal::NoPosition) } else { Ok(None) };
    };
    let scale = keys.scale.unwrap_or(1.0);
    if scale <= 0.0 {
        return Err(Refusal::ScaleNotPositive);
    }
    Ok(Some(Landing { pos: pos.into(), follows_ground: true, yaw: keys.yaw.unwrap_or(0.0), scale }))
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("paste needs either `text` or `prefab`")]
    NoSource,
    #[error("in `text`, {0}")]
    BadText(FragmentError),
    #[error("`yaw` and `scale` need `pos`")]
    NoPosition,
    #[error("a linked prefab has no place of its own, so it needs `pos`")]
    LinkedInPlace,
    #[error("`scale` must be more than 0")]
    ScaleNotPositive,
}
