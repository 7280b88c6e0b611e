//! The op `place_prefab`.

use editor_edit::commands::prefabs::PlacePrefab;
use editor_edit::commands::{Command, Landing};
use editor_edit::prefabs::{self, Content};
use engine_base::space::Transform;
use engine_map::Name;
use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::lookup::on_the_ground;
use crate::script::op::{Context, Op, Outcome};
use crate::script::values::Id;

pub const OP: Op = Op::new(
    "place_prefab",
    "Stands an instance of a prefab on the ground at a point of the world.",
    &[schema_of::<Keys>],
    run,
);

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// The name of the prefab.
    name: String,
    /// An X and a Z in the world.
    at: [f64; 2],
    /// Its turn about Y, in radians.
    #[serde(default)]
    yaw: f64,
    /// The instance's id. With none, it gets a new one.
    uid: Option<Id>,
}

fn run(context: &mut Context<'_>, line: Line) -> Result<Outcome, OpError> {
    let keys: Keys = line.read()?;
    let name = Name::new(&keys.name);
    let uid = keys.uid.map(|id| id.0);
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
