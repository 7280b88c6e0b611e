//! Culling, and sorting what is left into as few draws as can be.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, DMat4, DVec3, Mat4, Vec3A, Vec3Swizzles, Vec4};

use crate::assets::Model;
use crate::assets::model::Alpha;
use crate::scene::{Placed, Shape};

/// `Instance` in model.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuInstance {
    rows: [Vec4; 3],
    /// For ground, its footprint's corners. For a skinned model, the place of its first joint.
    extra: Vec4,
}

/// A volume to cull against, relative to the eye.
pub struct Frustum {
    sides: [Vec4; 4],
    far: f32,
}

impl Frustum {
    pub fn new(view_projection: DMat4, far: f64) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        Self {
            sides: [w + x, w - x, w + y, w - y].map(|plane| (plane / plane.truncate().length()).as_vec4()),
            far: far as f32,
        }
    }

    /// False for a sphere that is not finite.
    fn touches(&self, centre: Vec3A, radius: f32) -> bool {
        radius.is_finite()
            && centre.length() - radius < self.far
            && self.sides.iter().all(|side| side.dot(centre.extend(1.0)) > -radius)
    }
}

/// What instances must share to be drawn together. Mirrored ones face the other way, so they go apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    pub ground: bool,
    pub skinned: bool,
    pub mirrored: bool,
}

/// Some of the frame's instances, all of one model.
#[derive(Clone)]
pub struct Run {
    pub model: Arc<Model>,
    pub kind: Kind,
    pub parts: Range<usize>,
    pub instances: Range<u32>,
}

/// What one pass draws.
#[derive(Default)]
pub struct Visible {
    /// Ground comes last, since objects hide much of it.
    pub runs: Vec<Run>,
    /// The see-through parts of each instance, one by one, farthest first.
    pub blended: Vec<Run>,
}

/// The instance data and poses of all the passes of one frame.
pub struct Gatherer {
    eye: DVec3,
    time: f64,
    pub instances: Vec<GpuInstance>,
    /// Three rows for each joint.
    pub joint_rows: Vec<Vec4>,
    /// The place of a pose's first joint, by model, clip, speed and phase.
    poses: HashMap<(usize, usize, u32, u8), u32>,
    pub any_moving: bool,
}

struct Bucket {
    model: Arc<Model>,
    kind: Kind,
    instances: Vec<GpuInstance>,
}

impl Gatherer {
    pub fn new(eye: DVec3, time: f64) -> Self {
        Self { eye, time, instances: Vec::new(), joint_rows: Vec::new(), poses: HashMap::new(), any_moving: false }
    }

    pub fn gather(&mut self, placed: &[Placed], frustum: &Frustum) -> Visible {
        let (mut buckets, mut bucket_of) = (Vec::new(), HashMap::new());
        for Placed { batch, matrix } in placed {
            let to_eye = DAffine3 { translation: matrix.translation - self.eye, ..*matrix };
            let bounds = batch.bounds.transformed(&to_eye);
            if !frustum.touches(bounds.centre().as_vec3a(), bounds.radius() as f32) {
                continue;
            }
            let footprint = batch.ground.map(|footprint| footprint.moved(to_eye.translation.xz()));
            let corners = footprint.map_or(Vec4::ZERO, |it| Vec4::from((it.min.as_vec2(), it.max.as_vec2())));
            let spheres: Vec<_> =
                batch.shapes.iter().map(Shape::bounds).map(|it| (it.centre().as_vec3a(), it.radius() as f32)).collect();
            let mut known_buckets = vec![[None; 2]; batch.shapes.len()];
            let to_eye = to_eye.as_affine3a();
            for instance in &batch.instances {
                let matrix = to_eye * Affine3A::from(instance.matrix);
                let (shape_index, axes) = (instance.shape as usize, matrix.matrix3);
                let (centre, radius) = spheres[shape_index];
                let longest_axis =
                    axes.x_axis.length_squared().max(axes.y_axis.length_squared()).max(axes.z_axis.length_squared());
                if !frustum.touches(matrix.transform_point3a(centre), radius * longest_axis.sqrt()) {
                    continue;
                }
                let shape = &batch.shapes[shape_index];
                let kind = Kind {
                    ground: footprint.is_some(),
                    skinned: shape.clip.is_some(),
                    mirrored: axes.determinant() < 0.0,
                };
                let bucket = *known_buckets[shape_index][usize::from(kind.mirrored)].get_or_insert_with(|| {
                    *bucket_of.entry((Arc::as_ptr(&shape.model), kind)).or_insert_with(|| {
                        buckets.push(Bucket { model: shape.model.clone(), kind, instances: Vec::new() });
                        buckets.len() - 1
                    })
                });
                let extra =
                    self.pose(shape, instance.phase).map_or(corners, |first_joint| Vec4::X * first_joint as f32);
                buckets[bucket].instances.push(GpuInstance { rows: rows(matrix.into()), extra });
            }
        }
        self.lay_out(buckets)
    }

    fn lay_out(&mut self, mut buckets: Vec<Bucket>) -> Visible {
        buckets.sort_by_key(|bucket| bucket.kind.ground);
        let (mut runs, mut blended) = (Vec::new(), Vec::new());
        for Bucket { model, kind, instances } in buckets {
            let first = self.instances.len() as u32;
            for part in (0..model.parts.len()).filter(|&part| model.parts[part].material.alpha == Alpha::Blend) {
                let centre = model.part_centres()[part].extend(1.0);
                blended.extend((first..).zip(&instances).map(|(index, instance)| {
                    let distance = Vec3A::from(instance.rows.map(|row| row.dot(centre))).length();
                    (distance, Run { model: model.clone(), kind, parts: part..part + 1, instances: index..index + 1 })
                }));
            }
            self.instances.extend(instances);
            runs.push(Run { parts: 0..model.parts.len(), model, kind, instances: first..self.instances.len() as u32 });
        }
        blended.sort_by(|left, right| right.0.total_cmp(&left.0));
        Visible { runs, blended: blended.into_iter().map(|(_, run)| run).collect() }
    }

    fn pose(&mut self, shape: &Shape, phase: u8) -> Option<u32> {
        let (clip, seconds) = shape.clip?;
        self.any_moving |= seconds > 0.0;
        let key = (Arc::as_ptr(&shape.model).addr(), clip, seconds.to_bits(), phase);
        Some(*self.poses.entry(key).or_insert_with(|| {
            let (rig, first_joint) = (&shape.model.rig, self.joint_rows.len() as u32 / 3);
            self.joint_rows
                .extend(rig.pose(&rig.clips[clip], shape.progress(self.time, phase)).into_iter().flat_map(rows));
            first_joint
        }))
    }
}

fn rows(matrix: Mat4) -> [Vec4; 3] {
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}
