//! `place_prefab` stands an instance of a prefab on the ground at a point of the world.

use editor_edit::commands::prefabs::PlacePrefab;
use editor_edit::commands::{Command, Landing};
use editor_edit::prefabs::{self, Content};
use engine_base::space::Transform;
use engine_map::Name;
use glam::DVec3;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::{on_the_ground, read_uid};
use crate::script::op::{Context, Op, Outcome};

pub const OP: Op = Op::new("place_prefab", run);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    name: String,
    at: [f64; 2],
    /// In radians.
    #[serde(default)]
    yaw: f64,
    uid: Option<String>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let name = Name::new(&keys.name);
    let uid = read_uid(keys.uid)?;
    let (zone, pos) = on_the_ground(context.level, keys.at.into())?;
    // A prefab of loose objects has no group to give an id to, which placing it as a linked one then says.
    if uid.is_none()
        && let Ok(Content::Loose(fragment)) = prefabs::named(context.level, &name)
    {
        let landing = Some(Landing { pos, follows_ground: true, yaw: keys.yaw, scale: 1.0 });
        return Ok(Command::Paste { fragment, zone: zone.id(), landing }.into());
    }
    let transforms = vec![Transform { rotate: DVec3::Y * keys.yaw, ..Transform::at(pos) }];
    Ok(Command::new(PlacePrefab { name, zone: zone.id(), transforms, uid }).into())
}
