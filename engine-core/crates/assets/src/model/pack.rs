//! The separate models in a file that holds a whole pack of them.

use std::collections::{HashMap, HashSet};

use engine_base::prelude::*;
use engine_base::space::Bounds;

use super::mesh::Model;
use super::piece::Piece;
use crate::conventions::Marked;

/// A piece for each top-level node that has something to draw. Nodes that only wrap all the others are looked into.
/// A character has none.
pub fn pieces(model: &Model) -> Vec<Piece> {
    let rig = &model.rig;
    let tops = tops_of_nodes(model);
    let top_of = |node: Option<usize>| tops[node?];

    let matrices = rig.rest_matrices();
    let mut pieces = Vec::<Piece>::new();
    let mut piece_of_top = HashMap::new();
    let mut piece_of_name = HashMap::new();
    for mesh in &model.contents.meshes {
        let Some(top) = top_of(mesh.node) else { continue };
        let index = *piece_of_top.entry(top).or_insert_with(|| {
            let name = free_name(&Marked::of(&rig.nodes[top].name).base, &piece_of_name);
            piece_of_name.insert(name.to_lowercase(), pieces.len());
            let origin = matrices[top].w_axis.truncate();
            pieces.push(Piece { name, bounds: Bounds::EMPTY, origin, nodes: HashSet::new() });
            pieces.len() - 1
        });
        let piece = &mut pieces[index];
        let vertices = &model.vertices[mesh.vertices.start as usize..mesh.vertices.end as usize];
        let own = Bounds::around(vertices.iter().map(|vertex| (vertex.position - piece.origin).as_dvec3()));
        // Skinned meshes side by side are whole characters that share a skeleton, or else the limbs of one.
        let is_limb = mesh.is_skinned && mesh.node == Some(top) && height(own) < height(model.bounds()) / 2.0;
        if is_limb {
            return Vec::new();
        }
        piece.bounds = piece.bounds.union(own);
        piece.nodes.extend(mesh.node);
    }

    // A coarser level, a collider or a light is under its piece's node, or else beside it and named after it.
    let coarser = model.contents.lods.iter().flat_map(|lod| &lod.contents.meshes).map(|mesh| mesh.node);
    let lights = model.contents.lights.iter().map(|light| Some(light.node));
    for node in coarser.chain(model.contents.colliders.iter().map(|collider| collider.node)).chain(lights) {
        let Some(top) = top_of(node) else { continue };
        if let Some(&index) = piece_of_top.get(&top) {
            pieces[index].nodes.extend(node);
            continue;
        }
        let base = Marked::of(&rig.nodes[top].name).base.to_lowercase();
        let mut stems = std::iter::successors(Some(&*base), |name| Some(name.rsplit_once(['_', '.'])?.0));
        if let Some(&index) = stems.find_map(|stem| piece_of_name.get(stem)) {
            piece_of_top.insert(top, index);
            pieces[index].nodes.extend(node);
        }
    }
    pieces
}

/// For each node, the one at the depth of the pieces that it is or hangs from.
fn tops_of_nodes(model: &Model) -> Vec<Option<usize>> {
    let wanted = depth_of_pieces(model);
    let mut depths = Vec::<usize>::new();
    let mut tops = Vec::new();
    for (index, node) in model.rig.nodes.iter().enumerate() {
        depths.push(node.parent.map_or(0, |parent| depths[parent] + 1));
        tops.push(if depths[index] == wanted { Some(index) } else { node.parent.and_then(|parent| tops[parent]) });
    }
    tops
}

/// How many nodes down the pieces are: at the first node that has a mesh, or where the meshes' lines of descent part.
fn depth_of_pieces(model: &Model) -> usize {
    #[derive(Clone, Copy, Default)]
    struct Line {
        length: usize,
        /// How many of its nodes the first mesh's line has too.
        shared: usize,
        /// The depth of its last node with a name. Others are an exporter's own, such as the copies of a mesh.
        last_named: usize,
    }
    let meshes = &model.contents.meshes;
    let first: HashSet<_> = model.rig.ancestry(meshes.first().and_then(|mesh| mesh.node)).collect();
    let mut lines = Vec::<Line>::new();
    for (index, node) in model.rig.nodes.iter().enumerate() {
        let above = node.parent.map_or_else(Line::default, |parent| lines[parent]);
        lines.push(Line {
            length: above.length + 1,
            shared: above.shared + usize::from(first.contains(&index)),
            last_named: if node.name.is_empty() { above.last_named } else { above.length },
        });
    }
    let wrappers = |node: usize| lines[node].shared.min(lines[node].last_named);
    meshes.iter().map(|mesh| mesh.node.map_or(0, wrappers)).min().unwrap_or(0)
}

fn height(bounds: Bounds) -> f64 {
    bounds.max.y - bounds.min.y
}

fn free_name(wanted: &str, taken: &HashMap<String, usize>) -> String {
    let wanted = if wanted.is_empty() { "piece" } else { wanted };
    let mut name = wanted.to_owned();
    // Starting past the count keeps thousands of namesakes from each trying every number.
    let mut number = taken.len();
    while taken.contains_key(&name.to_lowercase()) {
        number += 1;
        name = format!("{wanted}_{number}");
    }
    name
}
