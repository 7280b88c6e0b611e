//! `split_shape`, `join_shapes` and `reverse_shape` change where roads, rivers and lines begin and end.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{JoinShapes, ReverseShape, SplitShape};
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::line::NoKeys;
use crate::script::lookup::read_uid;
use crate::script::op::{Context, Op, Outcome};
use crate::script::targets::{take_target, take_targets};

pub const SPLIT: Op = Op::new("split_shape", split);
pub const JOIN: Op = Op::new("join_shapes", join);
pub const REVERSE: Op = Op::new("reverse_shape", reverse);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SplitKeys {
    point: usize,
    uid: Option<String>,
}

fn split(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let keys: SplitKeys = line.read()?;
    Ok(Command::new(SplitShape { target, point: keys.point, uid: read_uid(keys.uid)? }).into())
}

fn join(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let [target, other] = take_targets(context.level, &mut line)?[..] else {
        return Err(OpError::Missing("two shapes"));
    };
    let NoKeys {} = line.read()?;
    Ok(Command::new(JoinShapes { target, other }).into())
}

fn reverse(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let target = take_target(context.level, &mut line)?;
    let NoKeys {} = line.read()?;
    Ok(Command::new(ReverseShape(target)).into())
}
