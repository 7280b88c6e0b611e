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
    // Each node's line of descent, from the top down.
    let line_to = |node: Option<usize>| rig.ancestry(node).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>();
    let drawn: Vec<_> = model.contents.meshes.iter().map(|mesh| line_to(mesh.node)).collect();
    let depth = depth_of_pieces(model, &drawn);

    let matrices = rig.rest_matrices();
    let mut pieces = Vec::<Piece>::new();
    let mut piece_of_top = HashMap::new();
    let mut piece_of_name = HashMap::new();
    for (mesh, line) in model.contents.meshes.iter().zip(&drawn) {
        let Some(&top) = line.get(depth) else { continue };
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
        let is_limb = mesh.is_skinned && line.len() == depth + 1 && height(own) < height(model.bounds()) / 2.0;
        if is_limb {
            return Vec::new();
        }
        piece.bounds = piece.bounds.union(own);
        piece.nodes.extend(mesh.node);
    }

    // A coarser level or a collider is under its piece's node, or else beside it and named after it.
    let coarser = model.contents.lods.iter().flat_map(|lod| &lod.contents.meshes).map(|mesh| mesh.node);
    for node in coarser.chain(model.contents.colliders.iter().map(|collider| collider.node)) {
        let Some(&top) = line_to(node).get(depth) else { continue };
        let base = Marked::of(&rig.nodes[top].name).base.to_lowercase();
        let mut stems = std::iter::successors(Some(&*base), |name| Some(name.rsplit_once(['_', '.'])?.0));
        if let Some(&index) = piece_of_top.get(&top).or_else(|| stems.find_map(|stem| piece_of_name.get(stem))) {
            pieces[index].nodes.extend(node);
        }
    }
    pieces
}

/// How many nodes down the pieces are: at the first node that has a mesh, or where the lines first part.
fn depth_of_pieces(model: &Model, lines: &[Vec<usize>]) -> usize {
    let Some(first) = lines.first() else { return 0 };
    // Nodes with no name are an exporter's own, such as the copies of an instanced mesh.
    let has_name_below =
        |line: &[usize], depth: usize| line.iter().skip(depth + 1).any(|node| !model.rig.nodes[*node].name.is_empty());
    let is_wrapper =
        |depth: usize| lines.iter().all(|line| line.get(depth) == first.get(depth) && has_name_below(line, depth));
    (0..first.len()).take_while(|depth| is_wrapper(*depth)).count()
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
