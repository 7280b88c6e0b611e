//! Culling, and sorting what is left into as few draws as can be.

use std::ops::Range;
use std::sync::{Arc, Once};

use bytemuck::{Pod, Zeroable};
use engine_assets::Model;
use engine_assets::model::Alpha;
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::{GroundScene, Placed, Shape};
use foldhash::HashMap;
use glam::{Affine3A, DAffine3, DMat4, DVec3, Mat4, UVec2, Vec3A, Vec3Swizzles, Vec4};

use super::buckets::{Bucket, Buckets};
use super::chunks::Slack;
use super::detail::{Acuity, Choice, Details};
use super::speck::{Facing, Specks};

/// `Instance` in model.wgsl.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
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
    pub small: bool,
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
    /// How many there are, and which of the frame's indices are theirs.
    pub specks: usize,
    pub speck_indices: Range<u32>,
    /// The see-through parts of each instance, one by one, farthest first.
    pub blended: Vec<Run>,
}

/// The instance data and poses of all the passes of one frame.
pub struct Gatherer<'a> {
    eye: DVec3,
    time: f64,
    slack: Slack,
    acuity: Acuity,
    details: &'a mut Details,
    has_overlay: bool,
    /// How many more objects the frame's buffers are sure to hold.
    room: usize,
    pub instances: Vec<GpuInstance>,
    pub specks: Specks,
    /// Three rows for each joint.
    pub joint_rows: Vec<Vec4>,
    /// The place of a pose's first joint, by model, clip, speed and phase.
    poses: HashMap<(usize, usize, u32, u8), u32>,
    pub any_moving: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        view: &super::View,
        (slack, acuity): (Slack, Acuity),
        details: &'a mut Details,
        largest_buffer: u64,
    ) -> Self {
        let room = (largest_buffer / Specks::MOST_BYTES) as usize;
        let (instances, joint_rows, poses, any_moving) = Default::default();
        let (eye, time, has_overlay, specks) = (view.camera.eye, view.time, view.guides.has_overlay(), Specks::new());
        Self { eye, time, slack, acuity, details, has_overlay, room, instances, specks, joint_rows, poses, any_moving }
    }

    /// Detail goes by the distance from the eye in every pass, or things would cast shadows on themselves.
    pub fn gather(&mut self, placed: &[Placed], frustum: &Frustum, facing: Facing) -> Visible {
        let (mut buckets, mut chunks) = (Buckets::default(), Vec::new());
        let before = (self.specks.count, self.specks.indices.len() as u32);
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
            let to_eye = to_eye.as_affine3a();
            let stretch = Vec3A::from([0, 1, 2].map(|axis| to_eye.matrix3.col(axis).length())).max_element();
            let least_rank = self.acuity.least_rank(DVec3::ZERO.clamp(bounds.min, bounds.max).length() as f32);
            buckets.begin(batch);
            for (index, (instance, ball)) in batch.instances.iter().zip(&batch.balls).enumerate() {
                let rank = batch.ranks.get(index).map(|rank| rank * stretch * stretch);
                if rank.is_some_and(|rank| rank < least_rank) {
                    break;
                }
                let (centre, radius) = (to_eye.transform_point3a(Vec3A::from_vec4(*ball)), ball.w * stretch);
                if !frustum.touches(centre, radius) {
                    continue;
                }
                let Some(room) = self.room.checked_sub(1) else {
                    static TOLD: Once = Once::new();
                    TOLD.call_once(|| {
                        log::error!("more is in view than this graphics driver can take, so some is left out")
                    });
                    break;
                };
                self.room = room;
                let matrix = to_eye * Affine3A::from(instance.matrix);
                let bucket = buckets.of(batch, instance.shape as usize, self.has_overlay, self.details);
                let plainness = || bucket.detail.silhouettes(&bucket.model).plainness;
                let (error, is_small) = match self.acuity.choose(centre.length(), radius, rank, plainness) {
                    _ if bucket.kind.ground => (self.acuity.pixel(centre.length() - radius), false),
                    Choice::Mesh { error, is_small } => (error, is_small),
                    Choice::Speck { corners, gain } => {
                        self.specks.add(bucket.detail.silhouettes(&bucket.model), &matrix, facing, corners, gain);
                        continue;
                    }
                    Choice::Nothing => continue,
                };
                let level = bucket.detail.level_within(&bucket.model, bucket.radius, error * bucket.radius / radius);
                let pose = self.pose(&batch.shapes[instance.shape as usize], instance.phase);
                let extra = pose.map_or(corners, |first_joint| Vec4::X * first_joint as f32);
                bucket.instances.resize_with(bucket.instances.len().max(level + 1), Default::default);
                let is_mirrored = matrix.matrix3.determinant() < 0.0;
                let (alike, new) = (
                    &mut bucket.instances[level][usize::from(is_small)][usize::from(is_mirrored)],
                    GpuInstance { rows: rows(matrix.into()), extra },
                );
                // A damaged file can pile thousands on one spot, and each would fill the same pixels again.
                if error == 0.0 || alike.last() != Some(&new) {
                    alike.push(new);
                }
            }
        }
        let (specks, speck_indices) = (self.specks.count - before.0, before.1..self.specks.indices.len() as u32);
        Visible { chunks, specks, speck_indices, ..self.lay_out(buckets.all) }
    }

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

    fn lay_out(&mut self, buckets: Vec<Bucket>) -> Visible {
        let (mut runs, mut blended) = (Vec::new(), Vec::new());
        let lists = buckets.iter().flat_map(|bucket| {
            let lists =
                bucket.instances.as_flattened().as_flattened().iter().enumerate().filter(|(_, all)| !all.is_empty());
            lists.map(move |(place, all)| {
                (
                    bucket,
                    bucket.detail.level(&bucket.model, place / 4),
                    Kind { mirrored: place & 1 != 0, small: place & 2 != 0, ..bucket.kind },
                    all,
                )
            })
        });
        for (Bucket { overlaid, .. }, model, kind, instances) in lists {
            let first = self.instances.len() as u32;
            for part in (0..model.parts.len()).filter(|&part| model.parts[part].material.alpha == Alpha::Blend) {
                let centre = model.part_centres()[part].extend(1.0);
                blended.extend((first..).zip(instances).map(|(index, instance)| {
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
                model: model.clone(),
                kind,
                overlaid: overlaid.clone(),
                instances: first..self.instances.len() as u32,
            });
        }
        // Near things first, so that what they hide is never shaded.
        runs.sort_by_key(|run| (run.kind.ground, run.kind.small));
        blended.sort_by(|left, right| right.0.total_cmp(&left.0));
        Visible { runs, blended: blended.into_iter().map(|(_, run)| run).collect(), ..Visible::default() }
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
