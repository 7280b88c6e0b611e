//! The walk over batches and their instances. It is the hottest loop of a frame.

use std::sync::{Arc, Once};

use engine_base::space::Bounds;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Instance, Placed, Shape};
use glam::{Affine3A, DAffine3, DVec3, Vec3A, Vec3Swizzles, Vec4};

use super::buckets::{Bucket, Buckets, transparent_parts};
use super::cache::CullCache;
use super::canopy::{Canopy, CanopyView, Crowd};
use super::draw_list::{DrawList, FrameGeometry, GpuInstance, VisibleGround, WaterSurface};
use super::horizon::Horizon;
use super::poses::Poses;
use super::viewpoint::{Purpose, Viewpoint, distance_from_eye};
use crate::lod::{ImpostorMesh, ImpostorStyle, Lod, PixelSize};
use crate::target::Target;
use crate::view::{Quality, View, ViewMode};

/// Makes the draw lists of one frame, and collects the vertex data and poses that they share.
pub struct Culler<'a> {
    eye: DVec3,
    time: f64,
    pixel_size: PixelSize,
    tints_ground: bool,
    mode: ViewMode,
    quality: Quality,
    is_night: bool,
    /// Whether crowds may hide their own objects, which needs levels of detail and perspective.
    has_canopies: bool,
    cache: &'a mut CullCache,
    /// How many more objects the frame's buffers are sure to hold.
    capacity_left: usize,
    geometry: FrameGeometry,
    poses: Poses,
}

/// A batch that is at least partly in view. Its positions are relative to the eye.
struct VisibleBatch<'a> {
    batch: &'a Batch,
    to_eye: Affine3A,
    bounds: Bounds,
    /// The corners of its footprint if it is ground, or else zero.
    footprint: Vec4,
    /// What it is as a crowd, if it is dense enough to hide some of itself.
    canopy: Option<(Arc<Canopy>, CanopyView)>,
}

impl<'a> Culler<'a> {
    pub fn new(
        view: &View,
        target: &Target,
        lighting: &Lighting,
        cache: &'a mut CullCache,
        max_buffer_size: u64,
    ) -> Self {
        Self {
            eye: view.camera.eye,
            time: view.time,
            pixel_size: PixelSize::new(view, target),
            tints_ground: view.guides.has_tint(),
            mode: view.mode,
            quality: target.quality,
            has_canopies: view.lod && view.camera.orthographic.is_none() && view.mode != ViewMode::Colliders,
            is_night: lighting.night > 0.0,
            cache,
            capacity_left: (max_buffer_size / ImpostorMesh::MAX_BYTES_EACH) as usize,
            geometry: FrameGeometry::default(),
            poses: Poses::default(),
        }
    }

    /// Finds what a viewpoint sees, or would if nothing were in the way.
    pub fn cull(&mut self, placed: &[Placed], viewpoint: &Viewpoint) -> DrawList {
        self.cull_within(placed.iter(), viewpoint, Horizon::default())
    }

    /// Finds what a viewpoint sees before a horizon. The level of detail goes by the distance from the camera's eye for
    /// every viewpoint, or things would cast shadows on themselves.
    pub fn cull_within<'p>(
        &mut self,
        placed: impl Iterator<Item = &'p Placed>,
        viewpoint: &Viewpoint,
        horizon: Horizon,
    ) -> DrawList {
        let impostors_before = self.geometry.impostors.count;
        let first_impostor_index = self.geometry.impostors.indices.len() as u32;
        let mut buckets = Buckets::new(self.tints_ground, self.mode == ViewMode::Colliders, self.is_night);
        let mut waters = Vec::new();
        let mut grounds = Vec::new();
        let mut crowd = Crowd::new(self.quality);
        let mut batches = Vec::new();
        for placed @ Placed { batch, matrix } in placed {
            let to_eye = DAffine3 { translation: matrix.translation - self.eye, ..*matrix };
            let bounds = batch.bounds.transformed(&to_eye);
            if !viewpoint.frustum.touches_box(&bounds) || horizon.hides(&bounds) {
                continue;
            }
            let ground = VisibleGround::of(placed, self.eye, &viewpoint.frustum);
            if batch.ground.is_some() && ground.is_none() {
                continue;
            }
            let footprint = ground.as_ref().map_or(Vec4::ZERO, |ground| ground.footprint);
            grounds.extend(ground);
            let mut canopy = None;
            if self.has_canopies
                && viewpoint.purpose == Purpose::Picture
                && !batch.ranks.is_empty()
                && let Some(own) = self.cache.canopy_of(batch)
            {
                canopy =
                    crowd.add(&own, to_eye.translation.xz().as_vec2(), bounds.max.y as f32).map(|view| (own, view));
            }
            batches.push(VisibleBatch { batch, to_eye: to_eye.as_affine3a(), bounds, footprint, canopy });
        }
        // With the nearest first, what they hide is never shaded.
        batches.sort_by_cached_key(|visible| distance_from_eye(&visible.bounds) as u32);
        for visible in &batches {
            self.cull_instances(visible, viewpoint, &crowd, &mut buckets, &mut waters);
        }

        let mut meshes = buckets.into_runs(&mut self.geometry.instances);
        let transparent_parts = transparent_parts(&meshes, &self.geometry.instances);
        // Water is transparent, so the furthest comes first.
        waters.sort_by(|left, right| right.to_eye.translation.length().total_cmp(&left.to_eye.translation.length()));
        // Large things are near, and come first so that what they hide is never shaded.
        meshes.sort_by_key(|run| (run.flags.is_ground, run.flags.is_small));
        DrawList {
            frustum: viewpoint.frustum,
            horizon,
            meshes,
            transparent_parts,
            waters,
            grounds,
            impostor_count: self.geometry.impostors.count - impostors_before,
            impostor_indices: first_impostor_index..self.geometry.impostors.indices.len() as u32,
        }
    }

    pub fn finish(self) -> (FrameGeometry, Poses) {
        (self.geometry, self.poses)
    }

    /// Makes each instance that is in view an impostor or water, or puts it in its bucket.
    fn cull_instances(
        &mut self,
        visible: &VisibleBatch<'_>,
        viewpoint: &Viewpoint,
        crowd: &Crowd,
        buckets: &mut Buckets,
        waters: &mut Vec<WaterSurface>,
    ) {
        let VisibleBatch { batch, to_eye, .. } = *visible;
        let scale = Vec3A::from([0, 1, 2].map(|axis| to_eye.matrix3.col(axis).length())).max_element();
        let nearest = distance_from_eye(&visible.bounds) as f32;
        let min_rank = self.pixel_size.min_rank(nearest);
        let canopy = visible.canopy.as_ref().map(|(canopy, view)| (&canopy.tops, crowd.hidden_below(*view)));
        let largest_hidden = self.pixel_size.largest_hidden_radius(nearest);
        buckets.begin_batch(batch);
        for (index, (instance, sphere)) in batch.instances.iter().zip(&batch.spheres).enumerate() {
            let rank = batch.ranks.get(index).map(|rank| rank * scale * scale);
            if rank.is_some_and(|rank| rank < min_rank) {
                // Ranks fall from first to last, so the rest are thinned out too.
                break;
            }
            if canopy.is_some_and(|(tops, hidden_below)| tops[index] < hidden_below) && sphere.w < largest_hidden {
                continue;
            }
            let centre = to_eye.transform_point3a(Vec3A::from_vec4(*sphere));
            let radius = sphere.w * scale;
            if !viewpoint.frustum.touches_sphere(centre, radius) {
                continue;
            }
            let size = batch.fades_out_at.map(|range| faded_size(centre.length() / range, instance.phase));
            if size == Some(0.0) {
                continue;
            }
            if self.capacity_left == 0 {
                log_overflow();
                break;
            }
            self.capacity_left -= 1;

            let mut matrix = to_eye * Affine3A::from(instance.matrix);
            if let Some(size) = size {
                matrix.matrix3 *= size;
            }
            let bucket = buckets.of_shape(batch, instance.shape as usize, self.cache);
            let shape = &batch.shapes[instance.shape as usize];
            if bucket.is_hidden || viewpoint.purpose == (Purpose::LampShadow { housing: Some(centre) }) {
                continue;
            }
            if let Some(water) = shape.look.water
                && self.mode.is_lit()
                && viewpoint.purpose != Purpose::Outline
            {
                waters.push(WaterSurface { model: shape.model.clone(), to_eye: matrix, water, tint: instance.tint });
                continue;
            }
            let lod = if bucket.is_ground {
                Lod::Mesh { max_error: self.pixel_size.at(centre.length() - radius), is_small: false }
            } else if size.is_some() {
                Lod::Mesh { max_error: 0.0, is_small: true }
            } else {
                let plainness = || bucket.lods.silhouettes(&bucket.model).plainness;
                self.pixel_size.choose_lod(centre.length(), radius, rank, plainness)
            };
            match lod {
                Lod::ThinnedOut => {}
                // What is so small in the picture casts no shadow that could be seen.
                Lod::Impostor { .. } if matches!(viewpoint.purpose, Purpose::LampShadow { .. }) => {}
                Lod::Impostor { corners, area_scale } => {
                    let silhouettes = bucket.lods.silhouettes(&bucket.model);
                    self.geometry.impostors.add(
                        silhouettes,
                        &matrix,
                        ImpostorStyle { tint: instance.tint, is_emissive: !bucket.is_switched_off },
                        viewpoint.facing,
                        corners,
                        area_scale,
                    );
                }
                Lod::Mesh { max_error, is_small } => {
                    let error_in_model = max_error * bucket.radius / radius;
                    let share = || self.pixel_size.share_of_picture(centre.length(), radius);
                    let level = (bucket.lods.artists_level(&bucket.model, share))
                        .unwrap_or_else(|| bucket.lods.level_within(&bucket.model, bucket.radius, error_in_model));
                    let extra = if bucket.is_ground {
                        visible.footprint
                    } else {
                        self.extra_of(bucket, shape, instance, level)
                    };
                    let new = GpuInstance::new(matrix, extra);
                    let list = bucket.list(level, is_small, matrix.matrix3.determinant() < 0.0);
                    // A damaged file can pile thousands on one spot, and each would fill the same pixels again.
                    if max_error == 0.0 || list.last() != Some(&new) {
                        list.push(new);
                    }
                }
            }
        }
    }

    /// What the shaders are told of an object besides its matrix. [`GpuInstance`] describes the four numbers.
    #[inline]
    fn extra_of(&mut self, bucket: &Bucket, shape: &Shape, instance: &Instance, level: usize) -> Vec4 {
        let [red, green, blue] = instance.tint.0;
        let tint = u32::from_be_bytes([0, red, green, blue]) as f32;
        let first_joint =
            if bucket.is_skinned { self.poses.first_joint(shape, instance.phase, self.time) } else { None };
        Vec4::new(
            first_joint.unwrap_or(0) as f32,
            shape.look.sway,
            bucket.inverse_height.unwrap_or(0.0),
            if self.mode == ViewMode::LevelOfDetail { level as f32 } else { tint },
        )
    }
}

/// The size of a tuft of cover, from 1 down to 0, at a share of the distance at which the last has faded out.
#[inline]
fn faded_size(share_of_range: f32, phase: u8) -> f32 {
    let rank = f32::from(phase) / 255.0;
    ((0.35 + 0.65 * rank * rank - share_of_range) * 6.0).clamp(0.0, 1.0)
}

#[cold]
fn log_overflow() {
    static LOGGED: Once = Once::new();
    LOGGED.call_once(|| log::error!("more is in view than this graphics driver can take, so some is left out"));
}
