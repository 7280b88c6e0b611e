//! Refuses keys on an op that has none.

use crate::script::error::OpError;
use crate::script::line::Line;

#[derive(Debug, thiserror::Error)]
#[error("unknown field `{key}`: {op} takes none")]
struct UnexpectedKey {
    key: String,
    op: &'static str,
}

pub fn refuse_keys(line: &Line, op: &'static str) -> Result<(), OpError> {
    match line.keys().find(|key| *key != "op") {
        Some(key) => Err(OpError::refused(UnexpectedKey { key: key.clone(), op })),
        None => Ok(()),
    }
}
