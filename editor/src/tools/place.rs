//! Putting a new object on the ground under the pointer.

use std::sync::Arc;

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::{Change, Declaration};
use engine_core::scene::{Batch, Hit, Placed, Shape};
use engine_core::space::Transform;
use glam::DAffine3;

use super::tidy;
use crate::edit::{Command, NewObject};

/// The object's origin goes on the ground, not the bottom of its box: a tree's roots belong under it.
pub fn command(level: &Level, model: &Declaration, ground: &Hit) -> Option<Command> {
    let pos = (ground.point - level.map.zone(ground.zone)?.centre()).map(tidy);
    let values = Change::to(Transform::at(pos));
    Some(Command::Add(NewObject {
        zone: ground.zone,
        type_name: model.name.clone(),
        values,
        model: Some(model.clone()),
    }))
}

/// What a click would place.
pub fn ghost(level: &Level, model: &Declaration, ground: &Hit) -> Placed {
    let model = level.map.declaration(ground.zone, &model.name).unwrap_or(model);
    let batch = Batch::single(Shape::of(level, model, Patience::Later), DAffine3::IDENTITY);
    Placed { batch: Arc::new(batch), matrix: DAffine3::from_translation(ground.point) }
}
