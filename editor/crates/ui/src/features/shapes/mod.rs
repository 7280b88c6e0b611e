//! Roads, rivers, lakes, areas and lines: their actions, their part of the Land panel and of the inspector, and their outlines.

mod actions;
mod inspector;
mod option_field;
mod outlines;
mod panel;

use crate::workbench::{Action, Registry};
use actions::{FILL_GAPS, SAVE_STYLE};

pub use actions::{BAKE, JOIN, REVERSE, SHAPE, SHARPEN, SPLIT};
pub use inspector::{show_buttons, show_form};
pub use panel::{icon_of, show_panel};

pub const MENU: &[&[Action]] =
    &[&[SHAPE.action], actions::DRAW, &[SHARPEN, SPLIT, JOIN, REVERSE], &[SAVE_STYLE, FILL_GAPS, BAKE]];

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHARPEN, SPLIT, JOIN, REVERSE, SAVE_STYLE, FILL_GAPS, BAKE]);
    registry.add_actions(actions::DRAW);
    registry.add_feature::<outlines::SelectedOutlines>();
}
