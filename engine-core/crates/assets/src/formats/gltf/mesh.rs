//! Meshes and their primitives.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;

use super::accessor::ALL;
use super::document::Document;
use super::draco::DracoMesh;
use super::error::GltfError;
use super::material::UvSets;
use crate::builder::{MorphTarget, SourceMesh};
use crate::formats::handedness::{FLIP_TANGENT, FLIP_Z};
use crate::model::{colour_bytes, to_srgb};
use crate::rig::Influence;

/// The custom by which exporters name a mesh's morph targets.
#[derive(Deserialize)]
struct MeshExtras {
    #[serde(rename = "targetNames")]
    target_names: Vec<String>,
}

/// One mesh for each primitive that has triangles. Points and lines are left out. `uv_sets` goes by material, with the
/// default one first.
pub fn read(document: &Document<'_>, mesh: &json::Mesh, uv_sets: &[UvSets]) -> Result<Vec<SourceMesh>, GltfError> {
    // `extras` may hold anything.
    let extras = mesh.extras.as_ref().and_then(|text| serde_json::from_str::<MeshExtras>(text.get()).ok());
    let target_names = extras.map(|extras| extras.target_names).unwrap_or_default();
    let mut meshes = Vec::new();
    for primitive in &mesh.primitives {
        let reader = PrimitiveReader { document, primitive, draco: DracoMesh::of(document, primitive)?, span: ALL };
        let Some(mut source) = reader.read(uv_sets)? else { continue };
        source.name = mesh.name.clone().unwrap_or_default();
        for (target, name) in source.morph_targets.iter_mut().zip(&target_names) {
            target.name.clone_from(name);
        }
        meshes.push(source);
    }
    Ok(meshes)
}

struct PrimitiveReader<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    draco: Option<DracoMesh>,
    /// Which vertices are read. Some exporters give every primitive of a mesh the vertices of all of them.
    span: Range<u64>,
}

impl PrimitiveReader<'_> {
    fn read(mut self, uv_sets: &[UvSets]) -> Result<Option<SourceMesh>, GltfError> {
        let Some(&positions) = self.primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(None) };
        let listed = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => Some(draco.indices()),
            (None, Some(indices)) => Some(self.narrow_span(indices, positions)?),
            (None, None) => None,
        };
        let points = self.attribute(Semantic::Positions, flipped)?;
        let indices = listed.unwrap_or_else(|| (0..points.len() as u32).collect());
        check_indices(&indices, points.len())?;
        let Some(triangles) = clockwise_triangles(self.primitive, &indices) else {
            return Ok(None);
        };
        let mut material = 0;
        if let Some(index) = self.primitive.material {
            self.document.get(index, "material")?;
            material = index.value() + 1;
        }
        let (first_set, second_set) = uv_sets[material];
        let uvs = |set| self.attribute(Semantic::TexCoords(set), Vec2::from);
        let encode = |[r, g, b, a]: [f32; 4]| colour_bytes(Vec4::new(to_srgb(r), to_srgb(g), to_srgb(b), a));
        let normals = self.attribute(Semantic::Normals, flipped)?;
        Ok(Some(SourceMesh {
            triangles,
            faceted: true,
            materials: vec![material as u32],
            normals: if normals.len() >= points.len() { normals } else { Vec::new() },
            tangents: self.attribute(Semantic::Tangents, |tangent| Vec4::from(tangent) * FLIP_TANGENT)?,
            uvs: uvs(first_set)?,
            second_uvs: second_set.map(uvs).transpose()?.unwrap_or_default(),
            colours: self.attribute(Semantic::Colors(0), encode)?,
            influences: self.influences(points.len())?,
            morph_targets: self.morph_targets()?,
            points,
            ..SourceMesh::default()
        }))
    }

    /// An attribute's elements, or none if the primitive lacks it.
    fn attribute<const N: usize, T>(
        &self,
        semantic: Semantic,
        convert: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, GltfError> {
        let Some(&index) = self.primitive.attributes.get(&Valid(semantic.clone())) else { return Ok(Vec::new()) };
        let unpacked = match &self.draco {
            Some(draco) => draco.floats(self.document, &semantic, self.document.get(index, "accessor")?)?,
            None => None,
        };
        Ok(unpacked
            .map_or_else(|| self.document.floats_within(index, self.span.clone()), Ok)?
            .into_iter()
            .map(convert)
            .collect())
    }

    /// Reads the indices, narrows the span to the vertices that they name, and gives them as counted from its start.
    fn narrow_span(&mut self, indices: Index<Accessor>, positions: Index<Accessor>) -> Result<Vec<u32>, GltfError> {
        let indices = self.document.integers::<1>(indices)?.into_flattened();
        check_indices(&indices, self.document.get(positions, "accessor")?.count.0 as usize)?;
        let first = indices.iter().copied().min().unwrap_or(0);
        self.span = first.into()..indices.iter().max().map_or(0, |last| u64::from(*last) + 1);
        Ok(indices.into_iter().map(|index| index - first).collect())
    }

    fn influences(&self, count: usize) -> Result<Vec<Influence>, GltfError> {
        let mut influences = Vec::new();
        for set in 0.. {
            let joints = self.attribute(Semantic::Joints(set), |joints: [f32; 4]| joints.map(|joint| joint as u32))?;
            let weights = self.attribute(Semantic::Weights(set), |weights: [f32; 4]| weights)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            influences.resize(count, Influence::default());
            for (influence, (joints, weights)) in influences.iter_mut().zip(joints.into_iter().zip(weights)) {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    influence.add(joint, weight);
                }
            }
        }
        Ok(influences)
    }

    fn morph_targets(&self) -> Result<Vec<MorphTarget>, GltfError> {
        let offsets = |accessor: Option<Index<Accessor>>| -> Result<Vec<Vec3>, GltfError> {
            let Some(accessor) = accessor else { return Ok(Vec::new()) };
            Ok(self.document.floats_within(accessor, self.span.clone())?.into_iter().map(flipped).collect())
        };
        let read = |target: &json::mesh::MorphTarget| {
            Ok(MorphTarget {
                name: String::new(),
                positions: offsets(target.positions)?,
                normals: offsets(target.normals)?,
            })
        };
        self.primitive.targets.iter().flatten().map(read).collect()
    }
}

fn check_indices(indices: &[u32], count: usize) -> Result<(), GltfError> {
    match indices.iter().find(|&&index| index as usize >= count) {
        Some(&index) => Err(GltfError::NoSuchPoint { index, count }),
        None => Ok(()),
    }
}

fn flipped(vector: [f32; 3]) -> Vec3 {
    Vec3::from(vector) * FLIP_Z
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
