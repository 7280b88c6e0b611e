//! `hole` cuts the ground away along a stroke.

use editor_edit::commands::land::Effect;

use crate::script::error::OpError;
use crate::script::line::{Line, NoKeys};
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, take_brushwork, warn_of_soft_brush};

pub const OP: Op = Op::new("hole", run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    warn_of_soft_brush(context, &line);
    let brushwork = take_brushwork(context, &mut line)?;
    line.read::<NoKeys>()?;
    Ok(brush_ground(brushwork, Effect::Hole))
}
