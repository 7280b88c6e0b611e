//! Makes versions of a model with fewer and fewer triangles, with meshopt.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Part, Vertex, colour_bytes};
use engine_assets::rig::Rig;
use engine_level::prelude::*;
use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex};
use parry3d::query::PointQuery;
use parry3d::shape::TriMesh;

/// The share of its triangles that each level tries to keep.
const STEP: f32 = 0.6;
const FEWEST_TRIANGLES: usize = 6;
/// A level with this many triangles is the source of the next. Starting from the model itself each time adds up no
/// errors, but is slow for a large one.
const LARGE_MESH: usize = 4000;
/// How much the normal, the texture coordinates and the colour count, against the position.
const WEIGHTS: [f32; 9] = [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];

/// One level of detail.
pub struct Simplified {
    pub model: Arc<Model>,
    /// About how far its surface strays from the true one, in the model's units.
    pub error: f32,
}

/// The levels of detail of a model, the finest first. `keeps_edges` is for ground, whose edges must go on meeting its
/// neighbours'.
pub fn levels(model: &Model, keeps_edges: bool) -> Vec<Simplified> {
    let mut options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
    options.set(SimplifyOptions::LockBorder, keeps_edges);
    options.set(SimplifyOptions::Prune, !keeps_edges);
    // Long triangles bend badly.
    options.set(SimplifyOptions::Regularize, model.rig.skinned);
    let mut levels = Vec::<Simplified>::new();
    let mut source = Mesh::of(model);
    let mut source_error = 0.0;
    let mut triangles = model.triangle_count();
    loop {
        let wanted = (triangles as f32 * STEP) as usize;
        if wanted < FEWEST_TRIANGLES {
            return levels;
        }
        let (simpler, added_error) = source.simplified(wanted, model.bounds().radius() as f32 / 3.0, options);
        if simpler.triangle_count() == 0 || simpler.triangle_count() > triangles.midpoint(wanted) {
            return levels;
        }
        let finer_error = levels.last().map_or(0.0, |finer| finer.error);
        let error = (source_error + added_error).max(finer_error);
        let Some(distance) = hausdorff_distance(model, &simpler) else { return levels };
        triangles = simpler.triangle_count();
        if triangles >= LARGE_MESH {
            source = Mesh::of(&simpler);
            source_error = error;
        }
        levels.push(Simplified { model: Arc::new(simpler), error: error.max(distance) });
    }
}

/// How far a point of the model can be from what is left of it. meshopt thinks little of losing a rail or a pole,
/// since it only counts how far their sides move to meet.
fn hausdorff_distance(model: &Model, simpler: &Model) -> Option<f32> {
    const MOST_POINTS: usize = 4000;
    let corners = simpler.vertices.iter().map(|vertex| vertex.position).collect();
    let remaining = TriMesh::new(corners, simpler.indices.as_chunks().0.to_vec()).ok()?;
    let triangles = model.indices.as_chunks::<3>().0.iter().step_by(model.triangle_count() / MOST_POINTS + 1);
    let middles = triangles
        .map(|corners| corners.map(|index| model.vertices[index as usize].position).iter().sum::<Vec3>() / 3.0);
    middles.map(|point| remaining.distance_to_local_point(point, false)).reduce(f32::max)
}

/// A model's triangles as one list, in which no vertex belongs to two parts.
struct Mesh {
    parts: Vec<Part>,
    indices: Vec<u32>,
    /// Each vertex comes with the index of its part.
    vertices: Vec<(Vertex, usize)>,
    rig: Rig,
}

impl Mesh {
    fn of(model: &Model) -> Self {
        let rig = Rig { morph_offsets: model.rig.morph_offsets.clone(), ..Rig::default() };
        let mut mesh = Self { parts: model.parts.clone(), indices: Vec::new(), vertices: Vec::new(), rig };
        // For each of the model's vertices, the last part that used it, and the index of its copy for that part.
        let mut last_copy = vec![(usize::MAX, 0); model.vertices.len()];
        for (part, Part { indices, material }) in model.parts.iter().enumerate() {
            let is_textured = material.slots().iter().any(|slot| slot.image.is_some());
            for &index in &model.indices[indices.start as usize..indices.end as usize] {
                let (last_part, copy) = &mut last_copy[index as usize];
                if *last_part != part {
                    *last_part = part;
                    *copy = mesh.vertices.len() as u32;
                    let vertex = model.vertices[index as usize];
                    mesh.vertices
                        .push((Vertex { uv: if is_textured { vertex.uv } else { Vec2::ZERO }, ..vertex }, part));
                    mesh.rig.bindings.extend(model.rig.bindings.get(index as usize));
                }
                mesh.indices.push(*copy);
            }
        }
        mesh
    }

    /// Protects the vertices where the material or the place on the texture changes. A crease may be smoothed over.
    fn seams(&self) -> Vec<SimplifyVertex> {
        // Adding zero makes -0 the same key as 0.
        let key = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
        let mut first_at_position = HashMap::default();
        let mut seams = HashSet::default();
        for (vertex, part) in &self.vertices {
            let mapping = (vertex.uv, part);
            if *first_at_position.entry(key(vertex)).or_insert(mapping) != mapping {
                seams.insert(key(vertex));
            }
        }
        let flag = |vertex| if seams.contains(&key(vertex)) { SimplifyVertex::Protect } else { SimplifyVertex::None };
        self.vertices.iter().map(|(vertex, _)| flag(vertex)).collect()
    }

    /// A model of about so many triangles, and how far meshopt reckons that it is off.
    fn simplified(&self, triangles: usize, most_error: f32, options: SimplifyOptions) -> (Model, f32) {
        let mut positions: Vec<_> = self.vertices.iter().map(|(vertex, _)| vertex.position.to_array()).collect();
        let mut attributes: Vec<_> = self.vertices.iter().map(|(vertex, _)| attributes_of(vertex)).collect();
        let mut indices = self.indices.clone();
        let mut error = 0.0;
        // Moving the vertices that are left keeps a round thing from shrinking.
        let count = meshopt::simplify_with_update(
            &mut indices,
            &mut positions,
            attributes.as_flattened_mut(),
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            Some(&self.seams()),
            triangles * 3,
            most_error,
            options,
            Some(&mut error),
        );
        (self.to_model(&indices[..count], &positions, &attributes), error)
    }

    /// Makes a model of the triangles that meshopt has kept, with only the vertices that they use.
    fn to_model(&self, kept: &[u32], positions: &[[f32; 3]], attributes: &[[f32; 9]]) -> Model {
        let part_of = |corners: &[u32; 3]| self.vertices[corners[0] as usize].1;
        let mut triangles = kept.as_chunks::<3>().0.to_vec();
        triangles.sort_by_key(part_of);

        let mut vertices = Vec::new();
        let mut rig = Rig { morph_offsets: self.rig.morph_offsets.clone(), ..Rig::default() };
        let mut new_indices = vec![None; self.vertices.len()];
        let mut new_index_of = |old: usize| {
            *new_indices[old].get_or_insert_with(|| {
                let own = &attributes[old];
                vertices.push(Vertex {
                    position: positions[old].into(),
                    normal: Vec3::from_slice(own).normalize_or(self.vertices[old].0.normal),
                    uv: Vec2::from_slice(&own[3..]),
                    colour: colour_bytes(Vec4::from_slice(&own[5..])),
                    ..self.vertices[old].0
                });
                rig.bindings.extend(self.rig.bindings.get(old));
                vertices.len() as u32 - 1
            })
        };
        let mut indices = Vec::new();
        let mut parts = Vec::new();
        for of_part in triangles.chunk_by(|left, right| part_of(left) == part_of(right)) {
            let start = indices.len() as u32;
            indices.extend(of_part.as_flattened().iter().map(|old| new_index_of(*old as usize)));
            parts.push(Part { indices: start..indices.len() as u32, ..self.parts[part_of(&of_part[0])].clone() });
        }
        Model::new(vertices, indices, parts, rig)
    }
}

/// A vertex's values in the order of [`WEIGHTS`].
fn attributes_of(vertex: &Vertex) -> [f32; 9] {
    let Vertex { normal, uv, colour, .. } = vertex;
    let [red, green, blue, alpha] = colour.map(|byte| f32::from(byte) / 255.0);
    [normal.x, normal.y, normal.z, uv.x, uv.y, red, green, blue, alpha]
}
