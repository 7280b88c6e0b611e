//! The shadow maps of lamps: for each, the six faces of a cube, as tiles of one atlas.

use glam::{DMat4, DVec3, DVec4, UVec2, Vec3};

use super::selection::VisibleLamp;
use crate::culling::Frustum;
use crate::device::Gpu;
use crate::target::{DEPTH_FORMAT, sampled_attachment};

/// These are the same in shadows.wgsl.
const TILES: UVec2 = UVec2::new(9, 8);
const TILE_SIDE: u32 = 384;
/// A face sees a little more than a right angle, so that filtering near its edge stays within its tile.
const FACE_SPREAD: f64 = 1.03;
/// The angle between a face's axis and its corners.
const TO_CORNER: f32 = 0.98;

pub struct ShadowAtlas {
    pub view: wgpu::TextureView,
}

impl ShadowAtlas {
    pub fn full_size(gpu: &Gpu) -> Self {
        Self::new(gpu, TILES * TILE_SIDE)
    }

    /// An atlas of one texel, to bind where no shadow is read.
    pub fn placeholder(gpu: &Gpu) -> Self {
        Self::new(gpu, UVec2::ONE)
    }

    fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self { view: sampled_attachment(gpu, "lamp shadows", size.into(), DEPTH_FORMAT) }
    }
}

/// One face of a lamp's cube.
pub struct ShadowFace {
    /// From positions relative to the eye to its tile.
    pub view_projection: DMat4,
    tile: u32,
}

impl ShadowFace {
    /// Has a pass over the atlas draw into this face's tile.
    pub fn confine(&self, pass: &mut wgpu::RenderPass<'_>) {
        let corner = UVec2::new(self.tile % TILES.x, self.tile / TILES.x) * TILE_SIDE;
        pass.set_viewport(corner.x as f32, corner.y as f32, TILE_SIDE as f32, TILE_SIDE as f32, 0.0, 1.0);
        pass.set_scissor_rect(corner.x, corner.y, TILE_SIDE, TILE_SIDE);
    }
}

/// The faces through which the lamp at some place in the list shines into the picture.
pub fn faces_of(index: usize, lamp: &VisibleLamp, picture: &Frustum) -> impl Iterator<Item = ShadowFace> {
    (0..6).filter_map(move |face: usize| {
        let [across, up, ahead] = [1, 2, 0].map(|step| DVec3::AXES[(face / 2 + step) % 3]);
        let ahead = if face.is_multiple_of(2) { ahead } else { -ahead };
        let corner = |x: f64, y: f64| lamp.position + (ahead + across * x + up * y).as_vec3() * lamp.range;
        let pyramid: [Vec3; 5] =
            [lamp.position, corner(1.0, 1.0), corner(1.0, -1.0), corner(-1.0, 1.0), corner(-1.0, -1.0)];
        let is_in_cone =
            lamp.cone.is_none_or(|cone| cone.direction.angle_between(ahead.as_vec3()) < cone.outer + TO_CORNER);
        if !is_in_cone || !picture.touches_hull(&pyramid) {
            return None;
        }
        // Depth runs from 0 at the lamp's radius to 1 at infinity.
        let rows: [DVec4; 4] = [
            (across / FACE_SPREAD).extend(0.0),
            (up / FACE_SPREAD).extend(0.0),
            ahead.extend(-f64::from(lamp.radius)),
            ahead.extend(0.0),
        ];
        let projection = DMat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose();
        let view_projection = projection * DMat4::from_translation(-lamp.position.as_dvec3());
        Some(ShadowFace { view_projection, tile: (index * 6 + face) as u32 })
    })
}
