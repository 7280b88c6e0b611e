//! Triangles as glTF has them: right-handed, with linear colours and front faces that run anticlockwise.

use std::collections::BTreeMap;

use engine_assets::Model;
use engine_assets::model::{Material, Vertex, to_linear};
use glam::Vec3;
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Accessor, Index, Mesh};

use super::file::GlbFile;

/// The vertices of one mesh in map space, with all that goes by vertex.
#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    /// For a skinned mesh, each vertex's joints in its skin and their weights.
    pub influences: Vec<([u16; 4], [f32; 4])>,
    /// For each morph target, how far it moves each vertex and its normal.
    pub targets: Vec<Vec<(Vec3, Vec3)>>,
    pub parts: Vec<GeometryPart>,
}

/// Clockwise triangles that share a material.
pub struct GeometryPart {
    pub triangles: Vec<[u32; 3]>,
    pub material: Index<json::Material>,
    /// How many sets of texture coordinates that material needs.
    pub uv_sets: u32,
}

/// How many sets of texture coordinates a material needs.
pub fn uv_sets_of(material: &Material) -> u32 {
    let textured = material.slots().into_iter().filter(|slot| slot.image.is_some());
    textured.map(|slot| 1 + u32::from(slot.uses_second_uv)).max().unwrap_or(0)
}

impl Geometry {
    /// A whole model at rest. `materials` has that of each part.
    pub fn of_model(model: &Model, materials: &[Index<json::Material>]) -> Self {
        let parts = model.parts.iter().zip(materials).map(|(part, material)| GeometryPart {
            triangles: model.indices[part.indices.start as usize..part.indices.end as usize].as_chunks().0.to_vec(),
            material: *material,
            uv_sets: uv_sets_of(&part.material),
        });
        Self { vertices: model.vertices.clone(), parts: parts.collect(), ..Self::default() }
    }

    /// Adds its data to the file, and gives a primitive for each part that has triangles.
    pub fn write(&self, file: &mut GlbFile) -> Vec<Primitive> {
        self.parts.iter().filter(|part| !part.triangles.is_empty()).map(|part| self.write_part(file, part)).collect()
    }

    /// A primitive has only its own vertices, since importers copy all that it lists.
    fn write_part(&self, file: &mut GlbFile, part: &GeometryPart) -> Primitive {
        let mut used = part.triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let renumbered = |old: u32| used.partition_point(|other| *other < old) as u32;
        let reversed: Vec<_> = part.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]).map(renumbered).collect();
        let targets: Vec<_> = self.targets.iter().map(|offsets| write_target(file, &picked(offsets, &used))).collect();
        let vertices = picked(&self.vertices, &used);
        Primitive {
            attributes: write_attributes(file, &vertices, &picked(&self.influences, &used), part.uv_sets),
            indices: Some(file.add_indices(&reversed)),
            material: Some(part.material),
            mode: Valid(Mode::Triangles),
            targets: (!targets.is_empty()).then_some(targets),
            extensions: None,
            extras: None,
        }
    }
}

/// The entries of a list by vertex at some indices. An empty list stays empty.
fn picked<T: Copy>(list: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().filter_map(|index| list.get(*index as usize)).copied().collect()
}

fn write_attributes(
    file: &mut GlbFile,
    vertices: &[Vertex],
    influences: &[([u16; 4], [f32; 4])],
    uv_sets: u32,
) -> BTreeMap<Checked<Semantic>, Index<Accessor>> {
    let vertices = || vertices.iter();
    let mut attributes = vec![
        (Semantic::Positions, file.add_attribute(vertices().map(|vertex| right_handed(vertex.position)))),
        (
            Semantic::Normals,
            file.add_attribute(vertices().map(|vertex| right_handed(vertex.normal.normalize_or(Vec3::Y)))),
        ),
    ];
    for set in 0..uv_sets {
        let uvs = vertices().map(|vertex| if set == 0 { vertex.uv } else { vertex.second_uv }.to_array());
        attributes.push((Semantic::TexCoords(set), file.add_attribute(uvs)));
    }
    if vertices().any(|vertex| vertex.colour != [255; 4]) {
        attributes.push((Semantic::Colors(0), file.add_attribute(vertices().map(linear_colour))));
    }
    if let Some(tangents) = vertices().map(tangent).collect::<Option<Vec<_>>>() {
        attributes.push((Semantic::Tangents, file.add_attribute(tangents.into_iter())));
    }
    if !influences.is_empty() {
        let (joints, weights): (Vec<_>, Vec<_>) = influences.iter().copied().unzip();
        attributes.push((Semantic::Joints(0), file.add_joints(&joints)));
        attributes.push((Semantic::Weights(0), file.add_attribute(weights.into_iter())));
    }
    attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect()
}

/// A mesh with no morph weights.
pub fn mesh(name: String, primitives: Vec<Primitive>) -> Mesh {
    Mesh { name: Some(name), primitives, weights: None, extensions: None, extras: None }
}

pub fn right_handed(vector: Vec3) -> [f32; 3] {
    [vector.x, vector.y, -vector.z]
}

fn write_target(file: &mut GlbFile, offsets: &[(Vec3, Vec3)]) -> MorphTarget {
    MorphTarget {
        positions: Some(file.add_attribute(offsets.iter().map(|(position, _)| right_handed(*position)))),
        normals: Some(file.add_attribute(offsets.iter().map(|(_, normal)| right_handed(*normal)))),
        tangents: None,
    }
}

fn tangent(vertex: &Vertex) -> Option<[f32; 4]> {
    let (direction, sign) = vertex.tangent.get()?;
    Some([direction.x, direction.y, -direction.z, -sign])
}

fn linear_colour(vertex: &Vertex) -> [f32; 4] {
    let [red, green, blue, alpha] = vertex.colour.map(|byte| f32::from(byte) / 255.0);
    [to_linear(red), to_linear(green), to_linear(blue), alpha].map(|channel| channel.min(1.0))
}
