//! What stops the player, under the names by which Godot makes collision shapes of meshes.

use engine_assets::Model;
use engine_assets::model::Vertex;
use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_map::project::Collision;
use glam::{Vec2, Vec3};
use gltf::json::{Index, Mesh};

use super::file::GlbFile;
use super::materials::MaterialWriter;
use super::meshes::{Geometry, GeometryPart, mesh};
use crate::export::ExportError;

/// What a drawn mesh's name ends with. On the mesh, and not on its node, it leaves the node the name of its type.
pub fn suffix_of_drawn(model: &Model, collision: Collision) -> &'static str {
    if collision == Collision::Mesh && model.contents.colliders.is_empty() { "-col" } else { "" }
}

/// Adds the colliders that are not the drawn mesh itself. Gives each mesh with the name for its node.
pub fn add(
    file: &mut GlbFile,
    materials: &mut MaterialWriter,
    name: &str,
    model: &Model,
    collision: Collision,
) -> Result<Vec<(String, Index<Mesh>)>, ExportError> {
    let shapes = match collision {
        Collision::Mesh => {
            let colliders = model.contents.colliders.iter();
            colliders
                .map(|collider| (collider.is_convex, collider.points.clone(), collider.triangles.clone()))
                .collect()
        }
        Collision::Box if !model.bounds().is_empty() => {
            let corners = model.bounds().corners().map(|corner| corner.as_vec3());
            vec![(true, corners.into(), Bounds::triangles().into())]
        }
        _ => Vec::new(),
    };
    let mut added = Vec::new();
    for (is_convex, points, triangles) in shapes {
        let vertices = points.into_iter().map(|point| Vertex::new(point, Vec3::Y, Vec2::ZERO)).collect();
        let parts = vec![GeometryPart { triangles, material: materials.add_unseen(file)?, uv_sets: 0 }];
        let primitives = Geometry { vertices, parts, ..Geometry::default() }.write(file);
        let name = format!("{name}-{}", if is_convex { "convcolonly" } else { "colonly" });
        added.push((name.clone(), file.root.push(mesh(name, primitives))));
    }
    Ok(added)
}
