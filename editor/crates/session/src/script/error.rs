//! Why a script was refused.

use std::error::Error;

use editor_edit::wording::counted;
use engine_assets::AssetError;
use engine_map::{EditError, Uid};

/// The first line of a script that could not be carried out.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {cause}")]
pub struct ScriptError {
    /// The line's number, from 1.
    pub line: usize,
    pub cause: OpError,
}

/// What is wrong with one line.
#[derive(Debug, thiserror::Error)]
pub enum OpError {
    // The parser saw only this line, so its own line number would mislead.
    #[error("{}", .0.to_string().replace("at line 1 column", "at column"))]
    NotJson(serde_json::Error),
    #[error("unknown op `{name}`: the ops are {}", known.join(", "))]
    UnknownOp { name: String, known: Vec<&'static str> },
    /// The line lacks a key that it always needs.
    #[error(transparent)]
    MissingField(serde_json::Error),
    #[error("`{key}`: {cause}")]
    BadValue { key: &'static str, cause: serde_json::Error },
    #[error("unknown field `{key}`: the keys here are {}", known.join(", "))]
    UnknownKey { key: String, known: Vec<&'static str> },
    /// The line lacks something else. This holds the words that describe it.
    #[error("the line needs {0}")]
    Missing(&'static str),
    #[error("there is no zone {0}")]
    NoSuchZone(u32),
    #[error("zone {zone} has no index {index}: it lists {}, from 0", counted(*count, "object"))]
    NoSuchObject { zone: u32, index: usize, count: usize },
    #[error("nothing has the id {0}")]
    NoSuchId(Uid),
    #[error("there is no type `{0}`")]
    NoSuchType(String),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// An import or an export failed. The message has the whole chain of causes.
    #[error("{0:#}")]
    Exchange(anyhow::Error),
    /// A refusal whose type belongs to one op, or to the code that it calls.
    #[error(transparent)]
    Refused(Box<dyn Error + Send + Sync>),
}

impl OpError {
    pub(super) fn refused(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Refused(cause.into())
    }
}
