//! Culling, and sorting what is left into as few draws as can be.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DAffine3, DMat4, DVec3, Mat4, UVec2, Vec3A, Vec3Swizzles, Vec4};

use super::chunks::Slack;
use crate::assets::Model;
use crate::assets::model::Alpha;
use crate::scene::{GroundScene, Placed, Shape};
use crate::space::Bounds;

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
    /// Set where it is a zone's ground, and an overlay is to show on it.
    pub overlaid: Option<Arc<GroundScene>>,
}

/// Some chunks of one zone's ground, all of one size and level.
pub struct ChunkRun {
    pub scene: Arc<GroundScene>,
    pub cells: UVec2,
    pub level: usize,
    pub instances: Range<u32>,
}

/// What one pass draws.
#[derive(Default)]
pub struct Visible {
    /// Ground comes last, since objects hide much of it.
    pub runs: Vec<Run>,
    pub chunks: Vec<ChunkRun>,
    /// The see-through parts of each instance, one by one, farthest first.
    pub blended: Vec<Run>,
}

/// The instance data and poses of all the passes of one frame.
pub struct Gatherer {
    eye: DVec3,
    time: f64,
    slack: Slack,
    has_overlay: bool,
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
    overlaid: Option<Arc<GroundScene>>,
}

impl Gatherer {
    pub fn new(view: &super::View, slack: Slack) -> Self {
        let (instances, joint_rows, poses, any_moving) = Default::default();
        let (eye, time, has_overlay) = (view.camera.eye, view.time, view.guides.has_overlay());
        Self { eye, time, slack, has_overlay, instances, joint_rows, poses, any_moving }
    }

    pub fn gather(&mut self, placed: &[Placed], frustum: &Frustum) -> Visible {
        let (mut buckets, mut bucket_of, mut chunks) = (Vec::new(), HashMap::new(), Vec::new());
        for Placed { batch, matrix } in placed {
            let to_eye = DAffine3 { translation: matrix.translation - self.eye, ..*matrix };
            let bounds = batch.bounds.transformed(&to_eye);
            if !frustum.touches(bounds.centre().as_vec3a(), bounds.radius() as f32) {
                continue;
            }
            let footprint = batch.ground.as_ref().map(|scene| scene.ground.footprint.moved(to_eye.translation.xz()));
            let corners = footprint.map_or(Vec4::ZERO, |it| Vec4::from((it.min.as_vec2(), it.max.as_vec2())));
            if let Some(scene) = &batch.ground {
                chunks.extend(self.gather_chunks(scene, (&to_eye, corners), frustum));
            }
            let overlaid = batch.ground.as_ref().filter(|_| self.has_overlay);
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
                    *bucket_of.entry((Arc::as_ptr(&shape.model), kind, overlaid.map(Arc::as_ptr))).or_insert_with(
                        || {
                            buckets.push(Bucket {
                                model: shape.model.clone(),
                                kind,
                                instances: Vec::new(),
                                overlaid: overlaid.cloned(),
                            });
                            buckets.len() - 1
                        },
                    )
                });
                let extra =
                    self.pose(shape, instance.phase).map_or(corners, |first_joint| Vec4::X * first_joint as f32);
                buckets[bucket].instances.push(GpuInstance { rows: rows(matrix.into()), extra });
            }
        }
        Visible { chunks, ..self.lay_out(buckets) }
    }

    /// Levels go by the distance from the eye in every pass, or the ground would cast shadows on itself.
    fn gather_chunks(
        &mut self,
        scene: &Arc<GroundScene>,
        (to_eye, corners): (&DAffine3, Vec4),
        frustum: &Frustum,
    ) -> Vec<ChunkRun> {
        let matrix = *to_eye * scene.image_to_zone();
        let mut seen: Vec<_> = (scene.chunks.iter())
            .filter_map(|chunk| {
                let ends = [(chunk.corner, chunk.extremes[0]), (chunk.corner + chunk.cells, chunk.extremes[1])];
                let bounds =
                    Bounds::around(ends.map(|(at, red)| at.as_dvec2().extend(red.into()).xzy())).transformed(&matrix);
                frustum.touches(bounds.centre().as_vec3a(), bounds.radius() as f32).then(|| {
                    let slack = self.slack.at(DVec3::ZERO.clamp(bounds.min, bounds.max));
                    (chunk.level_within((slack / matrix.y_axis.length()) as f32), chunk.cells.to_array(), chunk.corner)
                })
            })
            .collect();
        seen.sort_by_key(|&(level, cells, _)| (level, cells));
        let run = |alike: &[(usize, [u32; 2], UVec2)]| {
            let first = self.instances.len() as u32;
            self.instances.extend(alike.iter().map(|(.., corner)| {
                // Ground is neither turned nor sheared, which leaves room in its matrix for the chunk's corner.
                let mut rows = rows(matrix.as_affine3a().into());
                (rows[0].y, rows[2].y) = corner.as_vec2().into();
                GpuInstance { rows, extra: corners }
            }));
            ChunkRun {
                scene: scene.clone(),
                cells: alike[0].1.into(),
                level: alike[0].0,
                instances: first..self.instances.len() as u32,
            }
        };
        seen.chunk_by(|left, right| (left.0, left.1) == (right.0, right.1)).map(run).collect()
    }

    fn lay_out(&mut self, mut buckets: Vec<Bucket>) -> Visible {
        buckets.sort_by_key(|bucket| bucket.kind.ground);
        let (mut runs, mut blended) = (Vec::new(), Vec::new());
        for Bucket { model, kind, instances, overlaid } in buckets {
            let first = self.instances.len() as u32;
            for part in (0..model.parts.len()).filter(|&part| model.parts[part].material.alpha == Alpha::Blend) {
                let centre = model.part_centres()[part].extend(1.0);
                blended.extend((first..).zip(&instances).map(|(index, instance)| {
                    let distance = Vec3A::from(instance.rows.map(|row| row.dot(centre))).length();
                    (
                        distance,
                        Run {
                            model: model.clone(),
                            kind,
                            parts: part..part + 1,
                            instances: index..index + 1,
                            overlaid: None,
                        },
                    )
                }));
            }
            self.instances.extend(instances);
            runs.push(Run {
                parts: 0..model.parts.len(),
                model,
                kind,
                overlaid,
                instances: first..self.instances.len() as u32,
            });
        }
        blended.sort_by(|left, right| right.0.total_cmp(&left.0));
        Visible { runs, chunks: Vec::new(), blended: blended.into_iter().map(|(_, run)| run).collect() }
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
