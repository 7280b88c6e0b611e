//! What a designer should know of an edit that a draft allows.

use super::error::EditError;
use crate::syntax::content::Declaration;
use crate::syntax::type_name::Name;

/// Something that a finished draft did otherwise than it was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DraftWarning {
    /// Objects came with `model` to a location that gives their type another.
    #[error("`{}` is drawn with {drawn_with} in this location, not {}", model.name, model.path)]
    OtherModel { model: Declaration, drawn_with: String },
    /// A zone came to a location in which its terrain's type stands for another model.
    #[error("the terrain of {zone} is now `{new}`, since `{old}` is another ground there")]
    TerrainRenamed { zone: String, old: Name, new: Name },
    /// A model was declared under the name of a built-in type that the map uses.
    #[error("`{0}` now has a model, so the map's objects of that built-in type have become ordinary ones")]
    BuiltInDeclared(Name),
    /// Copies were added although their type could not be declared.
    #[error(transparent)]
    NotDeclared(EditError),
}
