//! `smooth` evens out the ground along a stroke.

use editor_edit::commands::land::Effect;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork};

pub const OP: Op = Op::new("smooth", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    let brushwork = take_brushwork(context, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(brush_ground(brushwork, Effect::Smooth))
}
