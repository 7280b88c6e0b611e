//! What can be done with groups, layers and the instances of prefabs.

mod grouping;
mod instances;
pub mod layers;
mod pivot;

use super::palette::SAVE_PREFAB;
use crate::workbench::{Action, Registry};

pub use grouping::{GROUP, OPEN, RENAME, UNGROUP, selected_group};
pub use instances::{APPLY, REVERT, UNLINK};
pub use pivot::SET_PIVOT;

pub const MENU: &[&[Action]] = &[
    &[GROUP, UNGROUP, OPEN, grouping::TAKE_OUT, SET_PIVOT],
    &[RENAME, grouping::COPY_ID],
    &[SAVE_PREFAB, APPLY, REVERT, UNLINK],
    &[layers::NEW_LAYER, layers::MOVE_TO_LAYER],
];

pub fn register(registry: &mut Registry) {
    grouping::register(registry);
    pivot::register(registry);
    instances::register(registry);
    layers::register(registry);
}
