//! What culling hands to the features.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use engine_assets::Model;
use engine_level::prelude::*;
use engine_level::scene::{GroundScene, Placed};
use engine_map::look::{Tint, Water};
use glam::{Affine3A, DAffine3, DVec3, Vec3Swizzles, Vec4};

use super::horizon::Horizon;
use super::viewpoint::{Frustum, distance_from_eye};
use crate::lod::ImpostorMesh;
use crate::packing::{affine_rows, footprint_corners};

/// `Instance` in instance.wgsl.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct GpuInstance {
    /// The matrix from the model to positions relative to the eye.
    pub rows: [Vec4; 3],
    /// For ground, the corners of its footprint. For an object: the index of its first joint, how far it sways, one
    /// over its model's height, and its tint.
    extra: Vec4,
}

impl GpuInstance {
    pub const LAYOUT: Option<wgpu::VertexBufferLayout<'static>> = Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4],
    });

    #[inline]
    pub fn new(model_to_eye: Affine3A, extra: Vec4) -> Self {
        Self { rows: affine_rows(model_to_eye.into()), extra }
    }
}

/// The vertex data of all the draw lists of one frame.
#[derive(Default)]
pub struct FrameGeometry {
    pub instances: Vec<GpuInstance>,
    pub impostors: ImpostorMesh,
}

/// What instances of one model must also share to be drawn together.
#[derive(Clone, Copy)]
pub struct MeshFlags {
    pub is_ground: bool,
    pub is_skinned: bool,
    pub sways: bool,
    /// Whether the lights that it carries are off, so that nothing of it glows.
    pub is_switched_off: bool,
    /// The triangles of a mirrored instance wind the other way.
    pub is_mirrored: bool,
    /// Whether it covers so few pixels that it can be lit at its vertices.
    pub is_small: bool,
}

/// Some of the frame's instances, all of one model.
pub struct MeshRun {
    pub model: Arc<Model>,
    pub flags: MeshFlags,
    /// Which of the model's parts to draw.
    pub parts: Range<usize>,
    pub instances: Range<u32>,
    /// The ground that this model is, if the guides tint it.
    pub tinted_ground: Option<Arc<GroundScene>>,
}

/// An object that is drawn as water.
pub struct WaterSurface {
    pub model: Arc<Model>,
    pub to_eye: Affine3A,
    pub water: Water,
    pub tint: Tint,
}

/// A zone's ground, some of which may be in view.
pub struct VisibleGround {
    pub scene: Arc<GroundScene>,
    pub zone_to_eye: DAffine3,
    /// The corners of its footprint, relative to the eye.
    pub footprint: Vec4,
    /// How far from the eye the nearest point of its box is.
    pub distance: f64,
}

impl VisibleGround {
    /// `None` unless a batch is ground that may be within a frustum.
    pub fn of(placed: &Placed, eye: DVec3, frustum: &Frustum) -> Option<Self> {
        let scene = placed.batch.ground.as_ref()?;
        let zone_to_eye = DAffine3 { translation: placed.matrix.translation - eye, ..placed.matrix };
        let bounds = placed.batch.bounds.transformed(&zone_to_eye);
        frustum.touches_box_closely(&bounds).then(|| Self {
            scene: scene.clone(),
            zone_to_eye,
            footprint: footprint_corners(scene.ground.footprint.moved(zone_to_eye.translation.xz())),
            distance: distance_from_eye(&bounds),
        })
    }
}

/// What can be seen from one viewpoint.
pub struct DrawList {
    /// What the list was culled against, for a feature that culls finer.
    pub frustum: Frustum,
    pub horizon: Horizon,
    /// The runs of objects, and then those of ground.
    pub meshes: Vec<MeshRun>,
    /// The blended parts of each instance, one by one, farthest first.
    pub transparent_parts: Vec<MeshRun>,
    pub waters: Vec<WaterSurface>,
    pub grounds: Vec<VisibleGround>,
    pub impostor_count: usize,
    /// Which of the frame's indices of impostors belong to this list.
    pub impostor_indices: Range<u32>,
}

impl DrawList {
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty() && self.grounds.is_empty() && self.impostor_count == 0
    }

    pub fn object_meshes(&self) -> &[MeshRun] {
        &self.meshes[..self.first_ground_mesh()]
    }

    pub fn ground_meshes(&self) -> &[MeshRun] {
        &self.meshes[self.first_ground_mesh()..]
    }

    fn first_ground_mesh(&self) -> usize {
        self.meshes.partition_point(|run| !run.flags.is_ground)
    }
}
