//! What a project says about a layer.

use crate::syntax::type_name::Name;

/// The settings of a layer. Objects can be on a layer that has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: Name,
    /// The names that it had, which other maps may still use.
    pub former_names: Vec<Name>,
    /// Red, green and blue, in sRGB. With none, the editor chooses one by its name.
    pub colour: Option<[u8; 3]>,
    /// Whether its objects are left out of play and export.
    pub is_editor_only: bool,
}

impl Layer {
    /// A layer with the usual settings.
    pub fn named(name: Name) -> Self {
        Self { name, former_names: Vec::new(), colour: None, is_editor_only: false }
    }
}
