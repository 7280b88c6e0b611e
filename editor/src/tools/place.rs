//! Putting a new object on the ground under the pointer.

use std::sync::Arc;

use engine_core::Level;
use engine_core::assets::Patience;
use engine_core::map::{Change, Declaration};
use engine_core::scene::{Batch, Hit, Placed, Shape};
use engine_core::space::Transform;
use glam::{DAffine3, DQuat, DVec3};

use super::tidy;
use crate::edit::{Command, NewObject};

/// The object's origin goes on the ground, not the bottom of its box: a tree's roots belong under it.
pub fn command(level: &Level, model: &Declaration, ground: &Hit) -> Option<Command> {
    let pos = (ground.point - level.map.zone(ground.zone)?.centre()).map(tidy);
    let values = Change::to(Transform { scale: usual_scale(level, model, ground), ..Transform::at(pos) });
    Some(Command::Add(Box::new(NewObject {
        zone: ground.zone,
        type_name: model.name.clone(),
        values,
        model: Some(model.clone()),
    })))
}

/// What a click would place.
pub fn ghost(level: &Level, model: &Declaration, ground: &Hit) -> Placed {
    let model = level.map.declaration(ground.zone, &model.name).unwrap_or(model);
    let batch = Batch::single(Shape::of(level, model, Patience::Later), DAffine3::IDENTITY);
    Placed {
        batch: Arc::new(batch),
        matrix: DAffine3::from_scale_rotation_translation(
            usual_scale(level, model, ground),
            DQuat::IDENTITY,
            ground.point,
        ),
    }
}

/// The scale that the zone's objects of this type share, if they do: models come in all sorts of units.
fn usual_scale(level: &Level, model: &Declaration, ground: &Hit) -> DVec3 {
    const MOST_LOOKED_AT: usize = 1000;
    let objects = level.map.zone(ground.zone).into_iter().flat_map(|zone| zone.objects()).take(MOST_LOOKED_AT);
    let mut scales = objects.filter(|object| *object.type_name() == model.name).map(|object| object.transform().scale);
    scales.next().filter(|first| first.min_element() > 0.0 && scales.all(|scale| scale == *first)).unwrap_or(DVec3::ONE)
}
