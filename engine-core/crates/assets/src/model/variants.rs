//! A model as a type or an object wants it: stood up, cut out of its pack, or with some parts switched off.
//!
//! Each variant is made once and kept by the model that it was made from, so all who ask for it share one `Arc`.

use std::collections::HashSet;
use std::sync::Arc;

use easy_ext::ext;
use engine_base::space::Fit;
use glam::Mat4;

use super::mesh::Model;
use super::piece::Piece;
use super::variant_cache::VariantKey;
use super::{pack, subset};
use crate::conventions::Marked;

/// A fit names a node that the model's file lacks.
#[derive(Debug, thiserror::Error)]
#[error("it has no top-level node `{0}`")]
pub struct NoSuchNode(String);

/// Whether anything but its one owner holds a model or one of its variants. It forgets the variants that nothing holds.
pub fn is_in_use(model: &Arc<Model>) -> bool {
    model.variants.retain(is_in_use) || Arc::strong_count(model) > 1
}

/// Making variants of a model, and listing what they can be made of.
#[ext(ModelVariantsExt)]
pub impl Model {
    /// The models that it could be split into.
    fn pieces(&self) -> &[Piece] {
        self.pieces.get_or_init(|| pack::pieces(self))
    }

    fn fitted(self: &Arc<Self>, fit: &Fit) -> Result<Arc<Model>, NoSuchNode> {
        if *fit == Fit::default() {
            return Ok(self.clone());
        }
        let key = VariantKey::Fitted(fit.clone());
        if let Some(known) = self.variants.get(&key) {
            return Ok(known);
        }
        let is_right_handed = self.contents.is_right_handed;
        let Some(name) = &fit.node else {
            let matrix = fit.matrix(self.bounds(), is_right_handed);
            return Ok(self.variants.get_or_make(key, || subset::of_nodes(self, |_| true, matrix)));
        };
        let pieces = self.pieces();
        let piece = pieces.iter().find(|piece| piece.name.eq_ignore_ascii_case(name));
        let piece = piece.ok_or_else(|| NoSuchNode(name.clone()))?;
        let matrix = fit.matrix(piece.bounds, is_right_handed) * Mat4::from_translation(-piece.origin);
        let is_kept = |node: Option<usize>| node.is_some_and(|node| piece.nodes.contains(&node));
        Ok(self.variants.get_or_make(key, || subset::of_nodes(self, is_kept, matrix)))
    }

    /// The names of the parts that can be switched off, each once, in the file's order.
    fn part_names(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut visited = HashSet::new();
        let named = |node| {
            self.rig
                .ancestry(node)
                .take_while(|node| visited.insert(*node))
                .map(|node| Marked::of(&self.rig.nodes[node].name).base)
                .find(|name| !name.is_empty())
        };
        let names = self.contents.meshes.iter().map(|mesh| mesh.node).filter_map(named);
        names.filter(|name| seen.insert(name.to_lowercase())).collect()
    }

    /// Whether switching off a name would hide anything.
    fn has_part(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.contents.meshes.iter().any(|mesh| names_above(self, mesh.node).any(|own| own.to_lowercase() == name))
    }

    /// The model without the nodes that have these names, and all that is under them. If nothing would be left to see
    /// and to pick, it stays whole.
    fn without_parts(self: &Arc<Self>, names: &[String]) -> Arc<Model> {
        if names.is_empty() {
            return self.clone();
        }
        let names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
        let is_kept = |node| !names_above(self, node).any(|own| names.contains(&own.to_lowercase()));
        let make = || subset::of_nodes(self, is_kept, Mat4::IDENTITY);
        let variant = self.variants.get_or_make(VariantKey::Without(names.clone()), make);
        if variant.triangle_count() > 0 { variant } else { self.clone() }
    }
}

/// The names of a node and of those above it, without their marks.
fn names_above(model: &Model, node: Option<usize>) -> impl Iterator<Item = String> {
    let names = model.rig.ancestry(node).map(|node| Marked::of(&model.rig.nodes[node].name).base);
    names.filter(|name| !name.is_empty())
}
