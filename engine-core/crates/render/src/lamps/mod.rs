//! The lamps of a frame: which ones count, where in the picture each reaches, and which ones have shadows.
//!
//! `selection` gathers the lamps that reach into the picture and ranks them. `clusters` lists them by cell of a grid
//! over the view, so that a pixel only visits those near it. `shadows` gives the nearest a cube of shadow maps each.
//!
//! All of it is worked out afresh for each frame, so moving a lamp costs nothing more. The budgets of lamps and of
//! shadows are approached by fading, so that nothing pops as the camera moves.

mod clusters;
mod selection;
mod shadows;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use wgpu::TextureFormat;

use crate::device::Gpu;
use crate::target::Target;
use crate::view::View;
use clusters::Clusters;
use selection::MAX_SHADOWS;

pub use selection::{FrameLamps, VisibleLamp};
pub use shadows::{ShadowAtlas, ShadowFace, faces_of};

/// `LampFrame` in common.wgsl, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LampUniform {
    slicing: Vec2,
    rows: u32,
    padding: u32,
    shadows: [Vec4; MAX_SHADOWS],
}

/// A lamp as three rows of `frame_rows`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GpuLamp {
    position: Vec3,
    inverse_range_squared: f32,
    /// Its light at a distance of 1.
    light: Vec3,
    /// It gets no brighter within the root of this.
    radius_squared: f32,
    /// The direction towards the lamp times XYZ, plus W, runs from 0 at the cone's edge to 1 where the fade ends.
    cone: Vec4,
}

/// What the shaders need of a frame's lamps.
pub struct UploadedLamps {
    pub uniform: LampUniform,
    pub rows: Vec<Vec4>,
    pub clusters: wgpu::TextureView,
}

/// Sorts a frame's lamps into clusters and uploads those. Gives `None` if there are no lamps.
pub fn upload(gpu: &Gpu, lamps: &FrameLamps, view: &View, target: &Target) -> Option<UploadedLamps> {
    if lamps.all.is_empty() {
        return None;
    }
    let clusters = Clusters::of(lamps, &view.camera, target.aspect());
    let mut uniform =
        LampUniform { slicing: clusters.slicing, rows: 3 * lamps.all.len() as u32, ..LampUniform::zeroed() };
    for (entry, lamp) in uniform.shadows.iter_mut().zip(lamps.shadowed()) {
        *entry = Vec4::new(lamp.radius, lamp.shadow_strength, 0.0, 0.0);
    }
    let rows: Vec<_> = lamps.all.iter().map(GpuLamp::of).collect();
    Some(UploadedLamps {
        uniform,
        rows: bytemuck::pod_collect_to_vec(&rows),
        clusters: gpu.row_texture("clusters", TextureFormat::R32Uint, clusters.entries),
    })
}

impl GpuLamp {
    fn of(lamp: &VisibleLamp) -> Self {
        let cone = match lamp.cone {
            Some(cone) => {
                let scale = 1.0 / (cone.inner.cos() - cone.outer.cos()).max(1e-4);
                (-cone.direction * scale).extend(-cone.outer.cos() * scale)
            }
            None => Vec4::W,
        };
        Self {
            position: lamp.position,
            inverse_range_squared: lamp.range.powi(-2),
            light: lamp.light,
            radius_squared: lamp.radius.powi(2),
            cone,
        }
    }
}
