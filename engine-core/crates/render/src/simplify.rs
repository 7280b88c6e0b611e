//! A model with fewer and fewer triangles.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::model::{Part, Vertex, colour_bytes};
use engine_assets::rig::Rig;
use engine_level::prelude::*;
use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex};
use parry3d::query::PointQuery;
use parry3d::shape::TriMesh;

/// The share of its triangles that each level tries to keep.
const STEP: f32 = 0.6;
const FEWEST_TRIANGLES: usize = 6;
/// Starting from the model itself each time adds up no errors, but is slow for a large one.
const LARGE: usize = 4000;
/// Of the normal, the texture coordinates and the colour, against the position.
const WEIGHTS: [f32; 9] = [0.1, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];

pub struct Simpler {
    pub model: Arc<Model>,
    /// About how far its surface strays from the true one, in the model's units.
    pub error: f32,
}

/// Finest first. `keeps_edges` is for ground, whose edges must go on meeting its neighbours'.
pub fn levels(model: &Model, keeps_edges: bool) -> Vec<Simpler> {
    let mut options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
    options.set(SimplifyOptions::LockBorder, keeps_edges);
    options.set(SimplifyOptions::Prune, !keeps_edges);
    // Long triangles bend badly.
    options.set(SimplifyOptions::Regularize, model.rig.skinned);
    let (mut levels, mut source, mut count) = (Vec::<Simpler>::new(), (Mesh::of(model), 0.0), model.triangle_count());
    loop {
        let wanted = (count as f32 * STEP) as usize;
        if wanted < FEWEST_TRIANGLES {
            return levels;
        }
        let (simpler, error) = source.0.simplified(wanted, model.bounds().radius() as f32 / 3.0, options);
        if simpler.triangle_count() == 0 || simpler.triangle_count() > count.midpoint(wanted) {
            return levels;
        }
        let error = (source.1 + error).max(levels.last().map_or(0.0, |finer| finer.error));
        let Some(loss) = loss(model, &simpler) else { return levels };
        count = simpler.triangle_count();
        if count >= LARGE {
            source = (Mesh::of(&simpler), error);
        }
        levels.push(Simpler { model: Arc::new(simpler), error: error.max(loss) });
    }
}

/// How far a point of the model can be from what is left of it. meshopt thinks little of losing a rail or a pole,
/// since it only counts how far their sides move to meet.
fn loss(model: &Model, simpler: &Model) -> Option<f32> {
    const MOST_POINTS: usize = 4000;
    let corners = simpler.vertices.iter().map(|vertex| vertex.position).collect();
    let left = TriMesh::new(corners, simpler.indices.as_chunks().0.to_vec()).ok()?;
    let triangles = model.indices.as_chunks::<3>().0.iter().step_by(model.triangle_count() / MOST_POINTS + 1);
    let middles =
        triangles.map(|corners| corners.map(|it| model.vertices[it as usize].position).iter().sum::<Vec3>() / 3.0);
    middles.map(|point| left.distance_to_local_point(point, false)).reduce(f32::max)
}

/// A model's triangles as one list, in which no vertex belongs to two parts.
struct Mesh {
    parts: Vec<Part>,
    indices: Vec<u32>,
    /// Each with its part.
    vertices: Vec<(Vertex, usize)>,
    rig: Rig,
}

impl Mesh {
    fn of(model: &Model) -> Self {
        let (mut indices, mut vertices, mut rig) = (Vec::new(), Vec::new(), Rig::default());
        let mut last_use = vec![(usize::MAX, 0); model.vertices.len()];
        for (part, Part { indices: own, material }) in model.parts.iter().enumerate() {
            for index in model.indices[own.start as usize..own.end as usize].iter().map(|it| *it as usize) {
                if last_use[index].0 != part {
                    last_use[index] = (part, vertices.len() as u32);
                    let is_textured = material.texture.image.is_some() || material.glow_texture.image.is_some();
                    let own = model.vertices[index];
                    vertices.push((Vertex { uv: if is_textured { own.uv } else { Vec2::ZERO }, ..own }, part));
                    rig.bindings.extend(model.rig.bindings.get(index));
                }
                indices.push(last_use[index].1);
            }
        }
        Self { parts: model.parts.clone(), indices, vertices, rig }
    }

    /// A crease may be smoothed over, but not a change of material or of place on the texture.
    fn seams(&self) -> Vec<SimplifyVertex> {
        let place = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
        let mut looks = HashMap::default();
        for (vertex, part) in &self.vertices {
            looks.entry(place(vertex)).or_insert(Some((vertex.uv, part))).take_if(|it| *it != (vertex.uv, part));
        }
        let flag =
            |vertex| if looks[&place(vertex)].is_some() { SimplifyVertex::None } else { SimplifyVertex::Protect };
        self.vertices.iter().map(|(vertex, _)| flag(vertex)).collect()
    }

    fn simplified(&self, triangles: usize, most_error: f32, options: SimplifyOptions) -> (Model, f32) {
        let attributes = |Vertex { normal, uv, colour, .. }: &Vertex| {
            let [red, green, blue, alpha] = colour.map(|it| f32::from(it) / 255.0);
            [normal.x, normal.y, normal.z, uv.x, uv.y, red, green, blue, alpha]
        };
        let (mut positions, mut attributes): (Vec<_>, Vec<_>) =
            self.vertices.iter().map(|(vertex, _)| (vertex.position.to_array(), attributes(vertex))).unzip();
        let (mut indices, mut error) = (self.indices.clone(), 0.0);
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
        let mut kept = indices[..count].as_chunks::<3>().0.to_vec();
        let part_of = |corners: &[u32; 3]| self.vertices[corners[0] as usize].1;
        kept.sort_by_key(part_of);
        let (mut vertices, mut rig, mut places) = (Vec::new(), Rig::default(), vec![None; self.vertices.len()]);
        let mut place_of = |old: usize| {
            *places[old].get_or_insert_with(|| {
                let own = &attributes[old];
                vertices.push(Vertex {
                    position: positions[old].into(),
                    normal: Vec3::from_slice(own).normalize_or(self.vertices[old].0.normal),
                    uv: Vec2::from_slice(&own[3..]),
                    colour: colour_bytes(Vec4::from_slice(&own[5..])),
                });
                rig.bindings.extend(self.rig.bindings.get(old));
                vertices.len() as u32 - 1
            })
        };
        let (mut indices, mut parts) = (Vec::new(), Vec::new());
        for run in kept.chunk_by(|left, right| part_of(left) == part_of(right)) {
            let start = indices.len() as u32;
            indices.extend(run.as_flattened().iter().map(|old| place_of(*old as usize)));
            parts.push(Part { indices: start..indices.len() as u32, ..self.parts[part_of(&run[0])].clone() });
        }
        (Model::new(vertices, indices, parts, rig), error)
    }
}
