//! The options of a shape, saved under a name to use again.

use crate::syntax::type_name::Name;

/// An entry of `[[styles]]`. Only the editor knows what its options mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub name: Name,
    /// The type of the shapes that it is for, such as `road`.
    pub shape: Name,
    /// Each option's key, with its values.
    pub options: Vec<(String, Vec<String>)>,
    /// Where it starts in the file.
    pub line: usize,
}
