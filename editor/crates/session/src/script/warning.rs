//! What a script reports about lines that it has carried out.

use std::error::Error;

use engine_level::prelude::*;
use engine_map::Declaration;

/// A warning with the line that caused it.
#[derive(Debug)]
pub struct ScriptWarning {
    /// The line's number, from 1.
    pub line: usize,
    pub message: Warning,
}

/// Something that the author of a valid line may not expect.
#[derive(Debug, thiserror::Error)]
pub enum Warning {
    /// The line has a key that is ignored. `when` completes the sentence, as in "with `count`".
    #[error("`{key}` has no effect {when}")]
    KeyWithoutEffect { key: &'static str, when: &'static str },
    /// An object came with a model, and its location declares this other one for its type.
    #[error("`model` has no effect, because this location has `{} {} '{}'` already", .0.kind.keyword(), .0.name, .0.path)]
    ModelAlreadyDeclared(Declaration),
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("there is nothing to redo")]
    NothingToRedo,
    /// A warning whose type belongs to one op, or to the code that it calls.
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl Warning {
    pub(super) fn other(warning: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(warning.into())
    }
}
