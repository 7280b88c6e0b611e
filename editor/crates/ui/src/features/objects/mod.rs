//! Selecting, placing, arranging and inspecting objects.

mod arrange;
mod clipboard;
mod draw_list;
mod duplicate;
mod file_list;
mod inspector;
mod like_pieces;
mod menus;
mod nudge;
mod place_tool;
mod replace;
mod selection;
mod transform_tool;

use crate::workbench::Registry;

pub use clipboard::{take_paste, take_pasted_files};
pub use menus::{EDIT_MENU, SELECT_MENU, arrange_menu, selection_menu};
pub use replace::DELETE;
pub use selection::{SHOW_ALL, UNLOCK_ALL};

pub fn register(registry: &mut Registry) {
    clipboard::register(registry);
    duplicate::register(registry);
    replace::register(registry);
    selection::register(registry);
    arrange::register(registry);
    nudge::register(registry);
    transform_tool::register(registry);
    place_tool::register(registry);
    like_pieces::register(registry);
    inspector::register(registry);
    registry.add_feature::<draw_list::DrawList>();
}
