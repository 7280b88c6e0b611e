//! The instances of one pass, sorted by model.

use std::sync::Arc;

use engine_assets::Model;
use engine_level::prelude::*;
use engine_level::scene::{Batch, GroundScene, Shape};
use foldhash::HashMap;

use super::detail::{Detail, Details};
use super::visible::{GpuInstance, Kind};

/// The instances of one model in one pass.
pub struct Bucket {
    pub model: Arc<Model>,
    pub radius: f32,
    pub detail: Arc<Detail>,
    pub kind: Kind,
    pub overlaid: Option<Arc<GroundScene>>,
    /// By level, by whether they are small, and by whether they are mirrored.
    pub instances: Vec<[[Vec<GpuInstance>; 2]; 2]>,
}

#[derive(Default)]
pub struct Buckets {
    pub all: Vec<Bucket>,
    places: HashMap<(*const Model, Kind, Option<*const GroundScene>), usize>,
    /// The last list of shapes, which the next batch probably shares, and the bucket of each as far as it is known.
    shapes: Option<*const [Shape]>,
    of_shape: Vec<Option<usize>>,
}

impl Buckets {
    pub fn begin(&mut self, batch: &Batch) {
        let is_known =
            self.shapes.replace(Arc::as_ptr(&batch.shapes)).is_some_and(|it| std::ptr::eq(it, &*batch.shapes));
        if !is_known || batch.ground.is_some() {
            self.of_shape.clear();
            self.of_shape.resize(batch.shapes.len(), None);
        }
    }

    pub fn of(&mut self, batch: &Batch, shape: usize, has_overlay: bool, details: &mut Details) -> &mut Bucket {
        let place = *self.of_shape[shape].get_or_insert_with(|| {
            let (Shape { model, clip, .. }, overlaid) =
                (&batch.shapes[shape], batch.ground.as_ref().filter(|_| has_overlay));
            let kind = Kind { ground: batch.ground.is_some(), skinned: clip.is_some(), mirrored: false, small: false };
            *self.places.entry((Arc::as_ptr(model), kind, overlaid.map(Arc::as_ptr))).or_insert_with(|| {
                self.all.push(Bucket {
                    model: model.clone(),
                    radius: batch.shapes[shape].bounds().radius() as f32,
                    detail: details.of(model, kind.ground),
                    kind,
                    overlaid: overlaid.cloned(),
                    instances: Vec::new(),
                });
                self.all.len() - 1
            })
        });
        &mut self.all[place]
    }
}
