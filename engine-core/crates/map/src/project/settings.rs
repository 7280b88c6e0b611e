//! A project's settings, and looking things up in them.

use std::path::PathBuf;
use std::sync::Arc;

use easy_ext::ext;
use encoding_rs::Encoding;
use engine_base::space::RotationOrder;

use super::ground::GroundSettings;
use super::layer::Layer;
use super::mistake::Mistake;
use super::name_index::NameIndex;
use super::object_type::{ObjectType, TERRAIN_TYPE};
use super::style::Style;
use crate::syntax::type_name::Name;

/// A project's settings. With no `project.toml` they are the defaults.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Project {
    // The hidden fields only mean something to the editor and to loading a level, so games are not promised them.
    /// The `project.toml` that it was read from.
    pub file: Option<PathBuf>,
    /// The order in which `Rotate` turns an object.
    pub rotation_order: RotationOrder,
    /// How far from the ground an object's origin may be before that is a warning, if not the usual.
    #[doc(hidden)]
    pub ground_tolerance: Option<f64>,
    /// Its object types, in file order.
    pub types: Vec<ObjectType>,
    /// The textures, rules and covers of sculptable ground.
    #[doc(hidden)]
    pub ground: Arc<GroundSettings>,
    /// The program that plays a map as the team's game, and its arguments.
    #[doc(hidden)]
    pub play_command: Vec<String>,
    /// The path of the model that the player is seen as, if not the built-in one.
    pub player_model: Option<String>,
    /// What is wrong with the file. The rest of it still counts.
    pub mistakes: Vec<Mistake>,
    /// The encoding of the maps that are neither UTF-8 nor UTF-16.
    #[doc(hidden)]
    pub code_page: Option<&'static Encoding>,
    /// The bytes that it was read from.
    #[doc(hidden)]
    pub source: Vec<u8>,
    /// The lowest code above all that are or were in use, even by entries with a mistake.
    pub(super) next_code: u32,
    pub(super) index: NameIndex,
    pub(super) layers: Vec<Layer>,
    pub(super) styles: Vec<Style>,
}

impl Project {
    /// A type by its name, or by one of its [former names](ObjectType::former_names).
    pub fn object_type(&self, name: &Name) -> Option<&ObjectType> {
        self.index_of(name).map(|place| &self.types[place])
    }

    /// The name that a type has now. A name that is no type's former name is given back as it is.
    pub fn current_name<'a>(&'a self, name: &'a Name) -> &'a Name {
        self.renamed(name).map_or(name, |listed| &listed.declaration.name)
    }
}

/// Following a project's renamed types, and finding its codes and layers.
#[ext(ProjectExt)]
pub impl Project {
    /// The type that has this among its former names.
    fn renamed(&self, name: &Name) -> Option<&ObjectType> {
        self.object_type(name).filter(|listed| listed.declaration.name != *name)
    }

    /// What a type of an earlier state of the project is called in this one, whether it was renamed or that was undone.
    fn name_since<'a>(&'a self, earlier: &Self, name: &'a Name) -> &'a Name {
        let by_other_name = || earlier.object_type(name)?.names().find_map(|other| self.object_type(other));
        self.object_type(name).or_else(by_other_name).map_or(name, |listed| &listed.declaration.name)
    }

    /// Every name that means the same type as this one, which comes first.
    fn synonyms<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a Name> {
        let names = self.object_type(name).map(ObjectType::names).into_iter().flatten();
        std::iter::once(name).chain(names.filter(move |other| *other != name))
    }

    /// The same settings with other types.
    fn with_types(&self, types: Vec<ObjectType>) -> Self {
        Self { index: NameIndex::of(&types), types, ..self.clone() }
    }

    /// The index in `types` of the type that answers to a name.
    fn index_of(&self, name: &Name) -> Option<usize> {
        self.index.find(&self.types, name)
    }

    /// The code for the next new type. The code of a type that was removed is not given out again.
    fn next_code(&self) -> u32 {
        self.next_code.max(TERRAIN_TYPE.1 + 1)
    }

    /// The layers that it lists, in file order.
    fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The styles of shapes that it lists, in file order.
    fn styles(&self) -> &[Style] {
        &self.styles
    }

    /// The layer that had a name, unless another has it now.
    fn renamed_layer(&self, name: &Name) -> Option<&Layer> {
        let is_in_use = self.layers.iter().any(|layer| layer.name == *name);
        if is_in_use { None } else { self.layers.iter().find(|layer| layer.former_names.contains(name)) }
    }
}
