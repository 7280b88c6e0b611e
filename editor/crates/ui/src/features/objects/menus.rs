//! The menus of what can be done with objects.

use eframe::egui;

use super::arrange::{ALIGN, ALIGN_TO_SLOPE, DISTRIBUTE, DRAW_ORDER, DROP, DROP_TO_GROUND, MIRROR};
use super::clipboard::{COPY, CUT, PASTE, PASTE_IN_PLACE};
use super::duplicate::{DUPLICATE, REPEAT, REPEAT_MANY};
use super::like_pieces::{NEXT_PIECE, PREVIOUS_PIECE};
use super::nudge::{NUDGES, TURN_LEFT, TURN_RIGHT};
use super::replace::{DELETE, REPLACE};
use super::selection::{HIDING, INVERT, LOCKING, RESELECT, SELECT_ALL, SELECT_TYPE, SELECT_ZONE};
use crate::features::camera::FRAME;
use crate::features::groups::{self, GROUP};
use crate::features::history::{REDO, UNDO};
use crate::features::palette::{EDIT_TYPE, RELINK, SAVE_PREFAB};
use crate::features::shapes;
use crate::features::tool_options::{
    ALONG_NORMAL, CANCEL, LOCAL_AXES, OWN_ORIGINS, SNAP, SNAP_TO_PIECES, SNAP_TO_SURFACES, SNAP_TO_VERTICES,
};
use crate::workbench::{Action, Controls, Requests};

pub const EDIT_MENU: &[&[Action]] = &[
    &[UNDO, REDO],
    &[CUT, COPY, PASTE, PASTE_IN_PLACE, DELETE],
    &[DUPLICATE, REPEAT, REPEAT_MANY],
    &[REPLACE, NEXT_PIECE, PREVIOUS_PIECE],
    &[EDIT_TYPE, RELINK],
];

pub const SELECT_MENU: &[&[Action]] =
    &[&[SELECT_ALL, SELECT_ZONE, SELECT_TYPE, INVERT, RESELECT, CANCEL], HIDING, LOCKING];

pub fn arrange_menu(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&[DROP, DROP_TO_GROUND, ALIGN_TO_SLOPE, TURN_LEFT, TURN_RIGHT], &[]], requests);
    controls.menu(ui, "Nudge", &[NUDGES], requests);
    controls.menu(ui, "Mirror", &[MIRROR], requests);
    controls.menu(ui, "Align", ALIGN, requests);
    controls.menu(ui, "Distribute", &[DISTRIBUTE], requests);
    controls.menu(ui, "Draw order", &[DRAW_ORDER], requests);
    controls.items(
        ui,
        &[&[], &[SNAP, SNAP_TO_PIECES, SNAP_TO_VERTICES, SNAP_TO_SURFACES, ALONG_NORMAL], &[LOCAL_AXES, OWN_ORIGINS]],
        requests,
    );
}

/// What can be done with the selection, for a context menu.
pub fn selection_menu(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    let groups: [&[Action]; 3] = [
        &[CUT, COPY, PASTE, DUPLICATE, DELETE],
        &[GROUP, SAVE_PREFAB, REPLACE, EDIT_TYPE],
        &[FRAME, DROP, ALIGN_TO_SLOPE, SELECT_TYPE],
    ];
    controls.items(ui, &groups, requests);
    controls.menu(ui, "Groups and prefabs", groups::MENU, requests);
    if controls.is_enabled(shapes::BAKE) {
        controls.menu(ui, "Shapes", shapes::MENU, requests);
    }
    controls.menu(ui, "Hide or lock", &[HIDING, LOCKING], requests);
    controls.menu(ui, "Draw order", &[DRAW_ORDER], requests);
}
