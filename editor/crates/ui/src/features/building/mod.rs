//! Aids for building from a kit: the work height with its cut-away, a ruler, and a figure for scale.

mod figure;
mod ruler;
mod work_height;

use crate::workbench::{Action, Registry};

pub use figure::FIGURE;
pub use ruler::RULER;
pub use work_height::{CUT_AWAY, STOREY_DOWN, STOREY_UP, WORK_HEIGHT, move_work_height};

pub const STOREYS_MENU: &[&[Action]] = &[&[WORK_HEIGHT, STOREY_UP, STOREY_DOWN, CUT_AWAY]];

pub fn register(registry: &mut Registry) {
    work_height::register(registry);
    ruler::register(registry);
    figure::register(registry);
}
