//! What the inspector and the checks ask about shapes, short of generating anything.

use engine_level::Level;
use engine_map::Uid;

use super::earthwork::{Earthwork, River, Road, Spill};
use super::stack::Stack;
use crate::shape::{Curve, Shape};

/// What the editor shows of a shape that takes some working out.
#[derive(Clone, Default)]
pub struct Inspection {
    /// The line of a road or a river, with its heights.
    pub course: Option<Curve>,
    pub spill: Option<Spill>,
    /// The level of a lake that has any water.
    pub level: Option<f64>,
}

pub fn inspect(level: &Level, uid: &Uid) -> Inspection {
    let stack = Stack::of(level);
    let Some(index) = stack.index_of(uid) else { return Inspection::default() };
    match stack.earthwork(index) {
        Some(Earthwork::Road(Road { curve, .. }) | Earthwork::River(River { curve, .. })) => {
            Inspection { course: Some(curve.clone()), ..Inspection::default() }
        }
        Some(Earthwork::Lake(lake)) => Inspection {
            course: None,
            spill: if stack.entries[index].is_sea() { None } else { stack.spill(index) },
            level: Some(lake.level).filter(|level| level.is_finite()),
        },
        Some(Earthwork::Plot(_)) | None => Inspection::default(),
    }
}

/// The shapes that have a fault, whether in their text or in how much they ask for.
pub fn faulty_shapes(level: &Level) -> Vec<Shape> {
    Stack::of(level).entries.into_iter().map(|entry| entry.shape).filter(|shape| !shape.faults.is_empty()).collect()
}
