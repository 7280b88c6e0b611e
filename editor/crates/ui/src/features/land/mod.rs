//! Shaping the land: the brushes, the path tool and the shape tool, their panel, and what can be done to a zone's ground as a whole.

mod brush_modes;
mod brush_tool;
mod erosion_form;
mod form;
mod grid_form;
mod ground;
mod height_range_form;
mod heightmap_form;
mod image_form;
mod mask_form;
mod panel;
mod path_tool;
mod shape_images;
mod shape_tool;
pub mod texture_import;

use crate::workbench::{Action, Registry};
use brush_tool::{LIMITS, PAINT, SCATTER, SCULPT};
use ground::{
    ADD_GRID, BAKE_LIM_TEX, BLOCK_SLOPES, BLOCK_SLOPES_OF_LOCATION, CHANGE_HEIGHT_RANGE, ERODE, FILL_ZONE,
    IMPORT_HEIGHTMAP, MAKE_SCULPTABLE,
};
use path_tool::PATH;

pub use brush_tool::{LIMITS_OVERLAY, REACH_OVERLAY, shows_limits};
pub use grid_form::GridForm;
pub use ground::EXPORT_HEIGHTMAP;

pub fn register(registry: &mut Registry) {
    brush_tool::register(registry);
    brush_modes::register(registry);
    path_tool::register(registry);
    shape_tool::register(registry);
    ground::register(registry);
    registry.add_feature::<panel::Land>();
}

pub const MENU: &[&[Action]] = &[
    &[SCULPT.action, PAINT.action, LIMITS.action, SCATTER.action, PATH.action],
    &[LIMITS_OVERLAY, REACH_OVERLAY],
    &[BLOCK_SLOPES, BLOCK_SLOPES_OF_LOCATION, FILL_ZONE],
    &[IMPORT_HEIGHTMAP, EXPORT_HEIGHTMAP, CHANGE_HEIGHT_RANGE],
    &[texture_import::ADD_GROUND_TEXTURE, ground::IMPORT_MASK],
    &[ERODE, BAKE_LIM_TEX, MAKE_SCULPTABLE],
    &[ADD_GRID],
];
