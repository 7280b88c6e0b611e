//! The types that a level has, by what an import needs to know: which names are taken, and which type a model is.

use std::collections::{HashMap, HashSet};

use editor_edit::palette;
use engine_assets::Reference;
use engine_base::path_spelling::folded_path;
use engine_base::real_path::RealPath;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::ObjectType;
use engine_map::syntax::reader::is_type_name;
use engine_map::syntax::relation::has_built_in_name;
use engine_map::syntax::scanner::is_name_letter;
use engine_map::{Declaration, Name};

use super::kit_model::KitModel;
use super::naming::without_extension;
use super::paths::map_path;
use crate::files::have_same_bytes;

/// A type that has some model, and the node that it takes of it, in lower case.
type Holder = (Name, Option<String>);

#[derive(Default)]
pub(super) struct KnownTypes {
    names: HashSet<Name>,
    /// By the plain path of their model.
    by_model: HashMap<String, Vec<Holder>>,
    /// By their source without its extension, each with the whole of it.
    by_source: HashMap<String, Vec<(String, Holder)>>,
}

impl KnownTypes {
    pub fn of(level: &Level) -> Self {
        let mut known = Self::default();
        for listed in &level.project.types {
            known.add(listed);
        }
        for declared in palette::declared(level) {
            let fit = level.project.object_type(&declared.name).map(|listed| &listed.model_settings.fit);
            known.add_model(declared, fit.and_then(|fit| fit.node.as_deref()));
        }
        known
    }

    pub fn add(&mut self, listed: &ObjectType) {
        let node = listed.model_settings.fit.node.as_deref();
        self.names.extend(listed.former_names.iter().cloned());
        self.add_model(&listed.declaration, node);
        if let Some(source) = &listed.model_settings.source {
            let holder = (listed.declaration.name.clone(), node.map(str::to_lowercase));
            self.by_source.entry(without_extension(source).to_owned()).or_default().push((source.clone(), holder));
        }
    }

    fn add_model(&mut self, declaration: &Declaration, node: Option<&str>) {
        self.names.insert(declaration.name.clone());
        let holder = (declaration.name.clone(), node.map(str::to_lowercase));
        self.by_model.entry(folded_path(&declaration.path)).or_default().push(holder);
    }

    /// The type that has a node of the model at a path.
    pub fn holder_of(&self, path: &str, node: Option<&str>) -> Option<&Name> {
        let node = node.map(str::to_lowercase);
        self.by_model.get(&folded_path(path))?.iter().find(|(_, own)| *own == node).map(|(name, _)| name)
    }

    /// The types that were made of a model before, by the node that each takes.
    pub fn made_of(&self, level: &Level, model: &KitModel) -> HashMap<Option<String>, Vec<Name>> {
        let mut holders = Vec::new();
        if model.is_in_project {
            let root = level.assets.root().real_or_given();
            let path = model.file.strip_prefix(root).ok().and_then(|relative| map_path(relative).ok());
            holders.extend(path.and_then(|path| self.by_model.get(&folded_path(&path))).into_iter().flatten());
        } else {
            let namesakes = self.by_source.get(without_extension(&model.source)).into_iter().flatten();
            // A kit may come in another format, but `model.obj` and `model.glb` among one's downloads are two things.
            let same = namesakes.filter(|(source, _)| !model.is_lone || *source == model.source);
            holders.extend(same.map(|(_, holder)| holder));
        }
        let mut by_node = HashMap::<_, Vec<_>>::new();
        for (name, node) in holders {
            let names = by_node.entry(node.clone()).or_default();
            if !names.contains(name) {
                names.push(name.clone());
            }
        }
        by_node
    }

    /// A name like the one that is wanted, which no type has or had, and which is not among `also_taken`.
    pub fn free_name(&self, wanted: &str, also_taken: &HashSet<Name>) -> Name {
        let stem = plain_name(wanted);
        let mut name = stem.clone();
        // A second `wall_1` must not read as `wall_12`.
        let separator = if stem.as_str().ends_with(|letter: char| letter.is_ascii_digit()) { "_" } else { "" };
        let mut number = 1;
        while self.names.contains(&name) || also_taken.contains(&name) {
            number += 1;
            name = Name::new(&format!("{stem}{separator}{number}"));
        }
        name
    }
}

/// A file's or a node's name as a type can have it.
pub(super) fn plain_name(wanted: &str) -> Name {
    let stem = wanted.replace(|letter| !is_name_letter(letter), "_");
    let name = Name::new(&stem);
    if !is_type_name(&stem) || name.names_a_terrain() || has_built_in_name(&name) {
        Name::new(&format!("model_{stem}"))
    } else {
        name
    }
}

/// Whether the project's model at a path is a copy of one in a kit, with the same files behind each of its names.
pub(super) fn has_same_files(level: &Level, path: &str, model: &KitModel) -> bool {
    let is_same = |(ours, theirs): (&Reference, &Reference)| match (&ours.found, &theirs.found) {
        (Some(ours), Some(theirs)) => have_same_bytes(ours, theirs),
        (None, Some(_)) => false,
        (_, None) => true,
    };
    level.assets.locate(path).is_ok_and(|file| have_same_bytes(&file, &model.file))
        && level.assets.references_of_model(path).is_ok_and(|ours| ours.iter().zip(&model.references).all(is_same))
}
