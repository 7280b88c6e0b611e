//! Makes a model of some of another's meshes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use super::mesh::{Contents, Model, ModelExt, NodeLight, NodeMesh, Part};
use super::vertex::{Tangent, Vertex};
use crate::rig::{Binding, Joint, MorphOffset, Rig};

/// A model of the nodes that are kept, with their levels, colliders and lights, turned and moved by a rigid matrix.
pub fn of_nodes(model: &Model, is_kept: impl Fn(Option<usize>) -> bool, matrix: Mat4) -> Model {
    let kept_of =
        |level: &Model| of_meshes(level, level.contents.meshes.iter().filter(|mesh| is_kept(mesh.node)), matrix);
    let mut subset = kept_of(model);
    let nodes_of = |level: &Model| level.contents.meshes.iter().map(|mesh| mesh.node).collect::<Vec<_>>();
    for lod in model.contents.lods.iter().map(|lod| kept_of(lod)) {
        // The level may have been for other nodes of the file.
        let finer = subset.contents.lods.last().map_or(&subset, Arc::as_ref);
        if lod.triangle_count() > 0 && nodes_of(&lod) != nodes_of(finer) {
            subset.contents.lods.push(Arc::new(lod));
        }
    }
    let colliders = model.contents.colliders.iter().filter(|collider| is_kept(collider.node));
    subset.contents.colliders = colliders.map(|collider| collider.transformed(matrix)).collect();
    let lights = model.contents.lights.iter().filter(|own| is_kept(Some(own.node)));
    subset.contents.lights = lights.map(|own| NodeLight { light: own.light.transformed(matrix), ..*own }).collect();
    subset
}

/// A model of some meshes alone, turned and moved by a rigid matrix. Its cost is that of those meshes.
pub fn of_meshes<'a>(model: &Model, meshes: impl Iterator<Item = &'a NodeMesh>, matrix: Mat4) -> Model {
    let mut vertices = Vec::new();
    let mut bindings = Vec::new();
    let mut morph_offsets = Vec::new();
    let mut new_meshes = Vec::new();
    let mut runs_by_part = BTreeMap::<usize, Vec<Run>>::new();
    for mesh in meshes {
        let old = mesh.vertices.start as usize..mesh.vertices.end as usize;
        let first = vertices.len() as u32;
        vertices.extend(model.vertices[old.clone()].iter().map(|vertex| moved_vertex(vertex, matrix)));
        for binding in model.rig.bindings.get(old).unwrap_or_default() {
            bindings.push(moved_binding(&model.rig, binding, matrix, &mut morph_offsets));
        }
        for (part, indices) in &mesh.runs {
            let run = Run { mesh: new_meshes.len(), indices: indices.clone(), old_first_vertex: mesh.vertices.start };
            runs_by_part.entry(*part).or_default().push(run);
        }
        new_meshes.push(NodeMesh { vertices: first..vertices.len() as u32, runs: Vec::new(), ..mesh.clone() });
    }

    let mut indices = Vec::new();
    let mut parts = Vec::new();
    for (old_part, runs) in runs_by_part {
        let part_start = indices.len() as u32;
        for run in runs {
            let mesh = &mut new_meshes[run.mesh];
            let start = indices.len() as u32;
            let old = &model.indices[run.indices.start as usize..run.indices.end as usize];
            indices.extend(old.iter().map(|index| index - run.old_first_vertex + mesh.vertices.start));
            mesh.runs.push((parts.len(), start..indices.len() as u32));
        }
        parts
            .push(Part { indices: part_start..indices.len() as u32, material: model.parts[old_part].material.clone() });
    }

    let rig = Rig { bindings, morph_offsets: morph_offsets.into(), ..moved_rig(&model.rig, matrix) };
    let mut subset = Model::new(vertices, indices, parts, rig);
    subset.warnings = model.warnings.clone();
    let Contents { unread, is_right_handed, .. } = &model.contents;
    subset.contents = Contents {
        meshes: new_meshes,
        unread: unread.clone(),
        is_right_handed: *is_right_handed,
        ..Contents::default()
    };
    subset
}

/// The triangles that one of the new meshes has in one part of the old model.
struct Run {
    mesh: usize,
    indices: Range<u32>,
    old_first_vertex: u32,
}

fn moved_vertex(vertex: &Vertex, matrix: Mat4) -> Vertex {
    let turned = |(direction, sign)| Tangent::new(matrix.transform_vector3(direction), sign);
    Vertex {
        position: matrix.transform_point3(vertex.position),
        normal: matrix.transform_vector3(vertex.normal),
        tangent: vertex.tangent.get().map(turned).unwrap_or_default(),
        ..*vertex
    }
}

/// Moves a binding, and appends its morph offsets to a new list.
fn moved_binding(rig: &Rig, binding: &Binding, matrix: Mat4, morph_offsets: &mut Vec<MorphOffset>) -> Binding {
    let first = morph_offsets.len() as u32;
    morph_offsets.extend(rig.morph_offsets_of(binding).iter().map(|offset| MorphOffset {
        position: matrix.transform_vector3(offset.position),
        normal: matrix.transform_vector3(offset.normal),
        ..*offset
    }));
    Binding {
        influence: binding.influence,
        position_offset: matrix.transform_vector3(binding.position_offset),
        normal_offset: matrix.transform_vector3(binding.normal_offset),
        morph_offsets: [first, morph_offsets.len() as u32 - first],
    }
}

/// A rig for moved vertices, without what goes by vertex. Its nodes and clips stay as they are, under a new root.
fn moved_rig(rig: &Rig, matrix: Mat4) -> Rig {
    let back = matrix.inverse();
    Rig {
        nodes: rig.nodes.clone(),
        root: matrix * rig.root,
        joints: rig.joints.iter().map(|joint| Joint { inverse_bind: joint.inverse_bind * back, ..*joint }).collect(),
        clips: rig.clips.clone(),
        morphs: rig.morphs.clone(),
        skinned: rig.skinned,
        ..Rig::default()
    }
}
