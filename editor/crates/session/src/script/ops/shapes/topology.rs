//! `split_shape`, `join_shapes` and `reverse_shape` change where roads, rivers and lines begin and end.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{JoinShapes, ReverseShape, SplitShape};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schema::objects::schema_of;
use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{TargetKeys, take_target, take_targets};
use crate::script::values::Id;

pub const SPLIT: Op = Op::new(
    "split_shape",
    "Splits a shape at a point, or opens a closed one there.",
    &[schema_of::<TargetKeys>, schema_of::<SplitKeys>],
    split,
);
pub const JOIN: Op =
    Op::new("join_shapes", "Joins two shapes. The first keeps its options.", &[schema_of::<TargetKeys>], join);
pub const REVERSE: Op = Op::new("reverse_shape", "Has a shape run the other way.", &[schema_of::<TargetKeys>], reverse);

#[derive(Deserialize, JsonSchema)]
struct SplitKeys {
    /// The point at which to split it, counted from 0.
    point: usize,
    /// The id of the second part. With none, it gets a new one.
    uid: Option<Id>,
}

fn split(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let keys: SplitKeys = line.read()?;
    Ok(Command::new(SplitShape { target, point: keys.point, uid: keys.uid.map(|id| id.0) }).into())
}

fn join(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let [target, other] = take_targets(context.level, &mut line)?[..] else {
        return Err(OpError::Missing("two shapes"));
    };
    line.finish()?;
    Ok(Command::new(JoinShapes { target, other }).into())
}

fn reverse(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    line.finish()?;
    Ok(Command::new(ReverseShape(target)).into())
}
