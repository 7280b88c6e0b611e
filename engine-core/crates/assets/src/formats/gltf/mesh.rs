//! Meshes and their primitives.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::document::Document;
use super::error::GltfError;
use super::handedness::FLIP_Z;
use super::material;
use crate::builder::SourceMesh;
use crate::model::{colour_bytes, to_srgb};
use crate::rig::Influence;

/// One mesh for each primitive that has triangles. Points and lines are left out.
pub fn read(document: &Document<'_>, mesh: &gltf::json::Mesh) -> Result<Vec<SourceMesh>, GltfError> {
    mesh.primitives.iter().filter_map(|primitive| read_primitive(document, primitive).transpose()).collect()
}

fn read_primitive(document: &Document<'_>, primitive: &Primitive) -> Result<Option<SourceMesh>, GltfError> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Some(positions) = attribute(Semantic::Positions) else { return Ok(None) };
    let flipped =
        |vectors: Vec<[f32; 3]>| vectors.into_iter().map(|vector| Vec3::from(vector) * FLIP_Z).collect::<Vec<_>>();
    let points = flipped(document.floats(positions)?);
    let indices = match primitive.indices {
        Some(indices) => document.integers::<1>(indices)?.into_flattened(),
        None => (0..points.len() as u32).collect(),
    };
    if let Some(&index) = indices.iter().find(|&&index| index as usize >= points.len()) {
        return Err(GltfError::NoSuchPoint { index, count: points.len() });
    }
    let Some(triangles) = clockwise_triangles(primitive, &indices) else { return Ok(None) };
    let material = primitive.material.map(|index| document.get(index, "material")).transpose()?;
    let (uv_set, uv_transform) = material.and_then(material::uv_mapping).unwrap_or((0, Affine2::IDENTITY));
    let mut mesh = SourceMesh {
        triangles,
        faceted: true,
        materials: vec![primitive.material.map_or(0, |index| index.value() as u32 + 1)],
        ..SourceMesh::default()
    };
    if let Some(normals) = attribute(Semantic::Normals) {
        let normals = flipped(document.floats(normals)?);
        if normals.len() >= points.len() {
            mesh.normals = normals;
        }
    }
    if let Some(uvs) = attribute(Semantic::TexCoords(uv_set)) {
        mesh.uvs = document.floats(uvs)?.into_iter().map(|uv| uv_transform.transform_point2(Vec2::from(uv))).collect();
    }
    if let Some(colours) = attribute(Semantic::Colors(0)) {
        let encode = |[r, g, b, a]: [f32; 4]| colour_bytes(Vec4::new(to_srgb(r), to_srgb(g), to_srgb(b), a));
        mesh.colours = document.floats(colours)?.into_iter().map(encode).collect();
    }
    for set in 0.. {
        let Some(joints) = attribute(Semantic::Joints(set)) else { break };
        let Some(weights) = attribute(Semantic::Weights(set)) else { break };
        mesh.influences.resize(points.len(), Influence::default());
        let pairs = document.integers::<4>(joints)?.into_iter().zip(document.floats::<4>(weights)?);
        for (influence, (joints, weights)) in mesh.influences.iter_mut().zip(pairs) {
            for (joint, weight) in joints.into_iter().zip(weights) {
                influence.add(joint, weight);
            }
        }
    }
    Ok(Some(SourceMesh { points, ..mesh }))
}

/// A primitive's triangles, wound the other way, since glTF's front faces are anticlockwise. `None` for points and
/// lines.
fn clockwise_triangles(primitive: &Primitive, indices: &[u32]) -> Option<Vec<[u32; 3]>> {
    let threes = indices.windows(3);
    Some(match primitive.mode {
        Valid(Mode::Triangles) => indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]).collect(),
        Valid(Mode::TriangleStrip) => {
            threes.enumerate().map(|(at, three)| [three[0], three[2 - at % 2], three[1 + at % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => threes.map(|three| [indices[0], three[2], three[1]]).collect(),
        _ => return None,
    })
}
