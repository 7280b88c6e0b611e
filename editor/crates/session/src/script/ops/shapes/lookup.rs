//! Finds the shape that a line names.

use editor_edit::shape::Shape;
use engine_level::Level;
use engine_map::{Name, ObjectId};

use crate::script::error::OpError;

#[derive(Debug, thiserror::Error)]
#[error("this {0} is not a road, a river, a lake, an area, a line or a route")]
struct NotAShape(Name);

pub fn shape_of(level: &Level, id: ObjectId) -> Result<Shape, OpError> {
    let object = level.map.object(id).ok_or(OpError::Missing("a shape"))?;
    Shape::read(level, &object).ok_or_else(|| OpError::refused(NotAShape(object.type_name().clone())))
}
