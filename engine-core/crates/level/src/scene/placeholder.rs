//! The box that stands in for a model that is missing or still loading.

use std::sync::{Arc, LazyLock};

use engine_assets::Model;
use engine_assets::model::{Material, Part, Vertex};
use engine_assets::prelude::*;
use engine_assets::rig::Rig;
use glam::{Vec2, Vec3, Vec4};

const SIDE: f32 = 2.0;
/// The pink of whatever could not be read, as linear light.
pub const MISSING_COLOUR: Vec4 = Vec4::new(0.85, 0.12, 0.5, 1.0);

pub fn for_missing() -> Arc<Model> {
    static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| standing_box(MISSING_COLOUR));
    MODEL.clone()
}

pub fn for_loading() -> Arc<Model> {
    static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| standing_box(Vec4::new(0.4, 0.4, 0.42, 1.0)));
    MODEL.clone()
}

/// A cube whose origin is in the middle of its base.
fn standing_box(colour: Vec4) -> Arc<Model> {
    let vertices = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(|normal| {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        let up = normal.cross(across);
        [-across - up, across - up, across + up, up - across]
            .map(|corner| Vertex::new((normal + corner + Vec3::Y) * SIDE / 2.0, normal, Vec2::ZERO))
    });
    let indices: Vec<u32> = (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| face * 4 + corner)).collect();
    let parts = vec![Part { indices: 0..indices.len() as u32, material: Material { colour, ..Material::default() } }];
    Arc::new(Model::new(vertices.collect(), indices, parts, Rig::default()))
}
