//! Splits a script into lines, and finds each line's op.

use serde_json::Value;

use super::error::OpError;
use super::line::Line;
use super::op::{Batching, Op};
use super::ops;

/// A line that is neither blank nor a comment.
pub struct Statement {
    /// The line's number, from 1.
    pub number: usize,
    /// An error waits here until the line's turn, because an earlier line may fail first.
    pub parsed: Result<(&'static Op, Line), OpError>,
    /// The most of the steps before this line that it and the later lines could undo.
    pub undo_depth: usize,
}

pub fn parse(script: &str) -> Vec<Statement> {
    let script = script.replace("\r\n", "\n");
    let mut statements = Vec::new();
    for (number, text) in (1..).zip(script.split(['\n', '\r'])) {
        let text = text.trim_matches(engine_base::lines::is_space);
        if !text.is_empty() && !text.starts_with("//") && !text.starts_with('#') {
            statements.push(Statement { number, parsed: parse_line(text), undo_depth: 0 });
        }
    }
    set_undo_depths(&mut statements);
    statements
}

fn parse_line(text: &str) -> Result<(&'static Op, Line), OpError> {
    let mut line = Line::parse(text)?;
    let Some(Value::String(name)) = line.remove("op") else { return Err(OpError::Missing("an `op`")) };
    match ops::all().find(|op| op.name == name) {
        Some(op) => Ok((op, line)),
        None => Err(OpError::UnknownOp { name, known: ops::names().collect() }),
    }
}

/// A line that queues an object always makes a step, which uses up one undo. Any other line may change nothing.
fn set_undo_depths(statements: &mut [Statement]) {
    let mut depth = 0_usize;
    for statement in statements.iter_mut().rev() {
        if let Ok((op, _)) = &statement.parsed {
            match op.batching {
                Batching::Undoes => depth += 1,
                Batching::JoinsQueueUnless(_) => depth = depth.saturating_sub(1),
                Batching::AfterQueue | Batching::AfterQueueIf(_) => {}
            }
        }
        statement.undo_depth = depth;
    }
}
