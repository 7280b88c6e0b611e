//! A zone's objects of the type `water_surface`. Each has a model of its own, so they are kept apart from the cells.

use std::sync::Arc;

use engine_base::space::{Bounds, RotationOrder};
use engine_map::look::Tint;
use engine_map::prelude::*;
use engine_map::{Object, ObjectId};

use super::batch::{Batch, Instance};
use super::shape::Shape;

#[derive(Clone)]
pub struct WaterBatch {
    pub object: ObjectId,
    /// The text that it was made from.
    text: Arc<str>,
    pub batch: Arc<Batch>,
}

/// A clone shares the batches.
#[derive(Clone, Default)]
pub struct ZoneWaters(Arc<[WaterBatch]>);

impl ZoneWaters {
    /// The batches of some surfaces. Those of `old` are taken for the objects that have not changed.
    pub fn of<'a>(surfaces: impl Iterator<Item = Object<'a>>, order: RotationOrder, old: &Self) -> Self {
        let with_batch = |object: Object<'a>| {
            let known = old.all().iter().find(|known| known.object == object.id() && *known.text == *object.text());
            known.cloned().or_else(|| WaterBatch::of(&object, order))
        };
        Self(surfaces.filter_map(with_batch).collect())
    }

    pub fn all(&self) -> &[WaterBatch] {
        &self.0
    }

    pub fn bounds(&self) -> Bounds {
        self.0.iter().map(|water| water.batch.bounds).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl WaterBatch {
    fn of(object: &Object<'_>, order: RotationOrder) -> Option<Self> {
        let instance = Instance::new(object.transform().matrix(order).as_affine3(), 0);
        let instance = Instance { tint: Tint::NONE.with_those_of(object), ..instance };
        let batch = Arc::new(Batch::new(vec![Shape::of_water_surface(object)?], vec![instance]));
        Some(Self { object: object.id(), text: object.text().into(), batch })
    }
}
