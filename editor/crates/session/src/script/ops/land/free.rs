//! The op `free`.

use editor_edit::commands::land::Effect;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::{Context, Op, Outcome};
use crate::script::stroke::{brush_ground, brushwork_schema, take_brushwork, warn_of_soft_brush};

pub const OP: Op = Op::new("free", "Lets the player onto the ground along a stroke.", &[brushwork_schema], run);

fn run(context: &mut Context<'_>, mut line: Line) -> Result<Outcome, OpError> {
    warn_of_soft_brush(context, &line);
    let brushwork = take_brushwork(context, &mut line)?;
    line.finish()?;
    Ok(brush_ground(brushwork, Effect::Free))
}
