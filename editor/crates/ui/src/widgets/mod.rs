//! Small widgets that several panels use.

mod dialogs;
mod fields;
mod rows;
mod text;

pub use dialogs::{Answer, dialog_button, dialog_buttons, form, menu, modal, scroll_within_window, was_busy};
pub use fields::{
    field, focus_and_select_all, icon_button, labelled, labelled_within, number, pair, part_switches, seed, slope,
    span, wide_field,
};
pub use rows::{ROW_HEIGHT, list_row, rest_of_row, row_buttons, row_from_right, row_text};
pub use text::{clipped_name, clipped_text, empty_state, error_label, prose, truncated_label};
