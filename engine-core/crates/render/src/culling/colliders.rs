//! Models of what stops the player, which stand in for the real ones in the view of colliders.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Material, Part, Vertex};
use engine_assets::rig::Rig;
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Shape;
use engine_map::project::Collision;
use glam::{Vec2, Vec3, Vec4};

use crate::arc_cache::ArcCache;

/// The colours of a model's own triangles, of the colliders that its artist made, and of its box.
const OWN_TRIANGLES: Vec4 = Vec4::new(0.1, 0.6, 0.2, 1.0);
const ARTISTS: Vec4 = Vec4::new(0.1, 0.4, 0.9, 1.0);
const BOX: Vec4 = Vec4::new(0.9, 0.45, 0.05, 1.0);

#[derive(Default)]
pub struct ColliderModels {
    of_meshes: ArcCache<Model, Arc<Model>>,
    of_boxes: ArcCache<Model, Arc<Model>>,
}

impl ColliderModels {
    /// `None` for a shape that stops nobody.
    pub fn of(&mut self, shape: &Shape) -> Option<Arc<Model>> {
        let model = &shape.model;
        match shape.collision {
            Collision::Mesh => Some(self.of_meshes.get_or_insert_with(model, || of_mesh(model)).clone()),
            Collision::Box => Some(self.of_boxes.get_or_insert_with(model, || of_box(model)).clone()),
            // The enum is open to games, and all but these two stop nobody.
            _ => None,
        }
    }

    pub fn free_unused(&mut self) {
        self.of_meshes.free_unused();
        self.of_boxes.free_unused();
    }
}

fn of_mesh(model: &Model) -> Arc<Model> {
    let colour = if model.contents.colliders.is_empty() { OWN_TRIANGLES } else { ARTISTS };
    of_triangles(model.solid().triangles_in(model.solid().bounds()), colour)
}

fn of_box(model: &Model) -> Arc<Model> {
    let corners = model.bounds().corners().map(|corner| corner.as_vec3());
    of_triangles(Bounds::triangles().map(|triangle| triangle.map(|index| corners[index as usize])).into(), BOX)
}

fn of_triangles(triangles: Vec<[Vec3; 3]>, colour: Vec4) -> Arc<Model> {
    let vertices: Vec<_> =
        triangles.as_flattened().iter().map(|corner| Vertex::new(*corner, Vec3::Y, Vec2::ZERO)).collect();
    let indices = 0..vertices.len() as u32;
    let part =
        Part { indices: indices.clone(), material: Material { colour, double_sided: true, ..Material::default() } };
    Arc::new(Model::new(vertices, indices.collect(), vec![part], Rig::default()))
}
