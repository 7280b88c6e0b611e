//! Sorts the instances that one viewpoint sees by model, and lays them out as runs.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::Alpha;
use engine_level::prelude::*;
use engine_level::scene::{Batch, GroundScene, Shape};
use foldhash::HashMap;
use glam::Vec3A;

use super::cache::CullCache;
use super::draw_list::{GpuInstance, MeshFlags, MeshRun};
use crate::lod::ModelLods;

/// The instances of one model.
pub struct Bucket {
    pub model: Arc<Model>,
    /// The radius of the model's bounding sphere, unscaled.
    pub radius: f32,
    pub lods: Arc<ModelLods>,
    pub is_ground: bool,
    pub is_skinned: bool,
    /// One over the model's height, if it sways.
    pub inverse_height: Option<f32>,
    /// Whether its instances are left out, as those that stop nobody are from the view of colliders.
    pub is_hidden: bool,
    pub is_switched_off: bool,
    tinted_ground: Option<Arc<GroundScene>>,
    /// The lists go by level of detail, then by whether the instances are small, then by whether they are mirrored.
    instances: Vec<[[Vec<GpuInstance>; 2]; 2]>,
}

impl Bucket {
    /// The list of the instances that can be drawn in one call.
    #[inline]
    pub fn list(&mut self, level: usize, is_small: bool, is_mirrored: bool) -> &mut Vec<GpuInstance> {
        if self.instances.len() <= level {
            self.instances.resize_with(level + 1, Default::default);
        }
        &mut self.instances[level][usize::from(is_small)][usize::from(is_mirrored)]
    }

    /// Appends its instances to the frame's, and gives a run for each list that has any.
    fn append_runs(&self, frame_instances: &mut Vec<GpuInstance>, runs: &mut Vec<MeshRun>) {
        for (level, lists) in self.instances.iter().enumerate() {
            for (is_small, is_mirrored) in [(false, false), (false, true), (true, false), (true, true)] {
                let list = &lists[usize::from(is_small)][usize::from(is_mirrored)];
                if list.is_empty() {
                    continue;
                }
                let model = self.lods.model_at(&self.model, level);
                let first = frame_instances.len() as u32;
                frame_instances.extend(list);
                runs.push(MeshRun {
                    model: model.clone(),
                    flags: MeshFlags {
                        is_ground: self.is_ground,
                        is_skinned: self.is_skinned,
                        sways: self.inverse_height.is_some(),
                        is_switched_off: self.is_switched_off,
                        is_mirrored,
                        is_small,
                    },
                    parts: 0..model.parts.len(),
                    instances: first..frame_instances.len() as u32,
                    tinted_ground: self.tinted_ground.clone(),
                });
            }
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct BucketKey {
    model: *const Model,
    is_ground: bool,
    is_skinned: bool,
    sways: bool,
    is_hidden: bool,
    is_switched_off: bool,
    tinted_ground: Option<*const GroundScene>,
}

pub struct Buckets {
    is_night: bool,
    shows_colliders: bool,
    /// Whether the guides tint the ground, so that two zones cannot share a draw call even if they share a model.
    tints_ground: bool,
    all: Vec<Bucket>,
    index_by_key: HashMap<BucketKey, usize>,
    /// The last batch's list of shapes, which the next batch probably shares.
    last_shapes: Option<*const [Shape]>,
    /// The bucket of each of those shapes, as far as it is known.
    index_by_shape: Vec<Option<usize>>,
}

impl Buckets {
    pub fn new(tints_ground: bool, shows_colliders: bool, is_night: bool) -> Self {
        Self {
            is_night,
            shows_colliders,
            tints_ground,
            all: Vec::new(),
            index_by_key: HashMap::default(),
            last_shapes: None,
            index_by_shape: Vec::new(),
        }
    }

    /// Call this before [`Buckets::of_shape`] is asked about another batch.
    pub fn begin_batch(&mut self, batch: &Batch) {
        let has_same_shapes = self.last_shapes.is_some_and(|shapes| std::ptr::eq(shapes, &*batch.shapes));
        self.last_shapes = Some(Arc::as_ptr(&batch.shapes));
        if !has_same_shapes || batch.ground.is_some() {
            self.index_by_shape.clear();
            self.index_by_shape.resize(batch.shapes.len(), None);
        }
    }

    /// The bucket for one of the current batch's shapes.
    #[inline]
    pub fn of_shape(&mut self, batch: &Batch, shape: usize, cache: &mut CullCache) -> &mut Bucket {
        let index = match self.index_by_shape[shape] {
            Some(index) => index,
            None => self.find_or_add(batch, shape, cache),
        };
        &mut self.all[index]
    }

    fn find_or_add(&mut self, batch: &Batch, shape_index: usize, cache: &mut CullCache) -> usize {
        let shape = &batch.shapes[shape_index];
        let is_ground = batch.ground.is_some();
        let as_collider = self.shows_colliders && !is_ground;
        let collider = if as_collider { cache.colliders.of(shape) } else { None };
        let model = collider.as_ref().unwrap_or(&shape.model);
        let is_hidden = as_collider && collider.is_none();
        let is_skinned = shape.clip.is_some() && !as_collider;
        let height = model.bounds().max.y as f32;
        let sways = shape.look.sway > 0.0 && height > 0.0 && !as_collider;
        let is_switched_off = shape.look.is_switched_off(self.is_night);
        let tinted_ground = if self.tints_ground { batch.ground.as_ref() } else { None };
        let key = BucketKey {
            model: Arc::as_ptr(model),
            is_ground,
            is_skinned,
            sways,
            is_hidden,
            is_switched_off,
            tinted_ground: tinted_ground.map(Arc::as_ptr),
        };
        let index = *self.index_by_key.entry(key).or_insert_with(|| {
            self.all.push(Bucket {
                model: model.clone(),
                radius: shape.bounds().radius() as f32,
                lods: cache.lods.of(model, is_ground),
                is_ground,
                is_skinned,
                inverse_height: sways.then(|| height.recip()),
                is_hidden,
                is_switched_off,
                tinted_ground: tinted_ground.cloned(),
                instances: Vec::new(),
            });
            self.all.len() - 1
        });
        self.index_by_shape[shape_index] = Some(index);
        index
    }

    /// Appends all the instances to the frame's, and gives their runs.
    pub fn into_runs(self, frame_instances: &mut Vec<GpuInstance>) -> Vec<MeshRun> {
        let mut runs = Vec::new();
        for bucket in &self.all {
            bucket.append_runs(frame_instances, &mut runs);
        }
        runs
    }
}

/// A run for each blended part of each instance, the farthest first, which is the order that blending needs.
pub fn transparent_parts(runs: &[MeshRun], frame_instances: &[GpuInstance]) -> Vec<MeshRun> {
    let mut by_distance = Vec::new();
    for run in runs {
        for part in run.parts.clone().filter(|part| run.model.parts[*part].material.drawn_alpha() == Alpha::Blend) {
            let centre = run.model.part_centres()[part].extend(1.0);
            for instance in run.instances.clone() {
                let from_eye = Vec3A::from(frame_instances[instance as usize].rows.map(|row| row.dot(centre)));
                let single = MeshRun {
                    model: run.model.clone(),
                    flags: run.flags,
                    parts: part..part + 1,
                    instances: instance..instance + 1,
                    tinted_ground: None,
                };
                by_distance.push((from_eye.length(), single));
            }
        }
    }
    by_distance.sort_by(|(left, _), (right, _)| right.total_cmp(left));
    by_distance.into_iter().map(|(_, run)| run).collect()
}
