//! The menus, with the toolbar beside them.

use eframe::egui;
use egui_material_icons::icons;

use crate::features::{
    environment, export, files, groups, help, history, land, objects, play, problems, review, shapes, versions,
    viewport, window, zones,
};
use crate::workbench::{Action, Controls, Group, Requests, Workbench};

/// In a narrower window, the toolbar's buttons have only their icons.
const WIDTH_FOR_LABELS: f32 = 1436.0;

pub fn show(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.menu_button("File", |ui| file_menu(ui, workbench, controls, requests));
        controls.menu(ui, "Edit", objects::EDIT_MENU, requests);
        controls.menu(ui, "Select", objects::SELECT_MENU, requests);
        ui.menu_button("Arrange", |ui| objects::arrange_menu(ui, controls, requests));
        controls.menu(ui, "Group", groups::MENU, requests);
        ui.menu_button("Land", |ui| {
            controls.items(ui, land::MENU, requests);
            controls.menu(ui, "Shapes", shapes::MENU, requests);
        });
        ui.menu_button("Zone", |ui| zones::menu(ui, controls, requests));
        ui.menu_button("View", |ui| viewport::menu(ui, workbench, controls, requests));
        controls.menu(ui, "Play", &[play::MENU, review::MENU, problems::MENU].concat(), requests);
        ui.menu_button("Window", |ui| window::menu(ui, workbench, controls, requests));
        controls.menu(ui, "Help", help::MENU, requests);
        toolbar(ui, workbench, controls, requests);
    });
}

fn file_menu(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    files::menu_start(ui, workbench, controls, requests);
    ui.menu_button("Compare", |ui| versions::compare_menu(ui, &workbench.session, controls, requests));
    if controls.is_enabled(files::MARK_SETTLED) {
        controls.items(ui, &[&[files::MARK_SETTLED]], requests);
    }
    let exports: [&[Action]; 3] = [
        &[export::WORLD_AS_GLB, export::ZONE_AS_GLB, export::SELECTION_AS_GLB],
        &[export::PICTURE, land::EXPORT_HEIGHTMAP],
        &[export::OLD_FORMAT],
    ];
    controls.menu(ui, "Export", &exports, requests);
    files::menu_end(ui, controls, requests);
}

fn toolbar(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let has_room = ui.content_rect().width() > WIDTH_FOR_LABELS;
    let mut button = |ui: &mut egui::Ui, action, icon, label| {
        controls.button(ui, action, icon, if has_room { label } else { "" }, requests);
    };
    for tools in workbench.registry.tools.buttons.chunk_by(|left, right| left.action.group() == right.action.group()) {
        ui.separator();
        for tool in tools {
            // Only the tools that are used all the time get the room for a name.
            button(ui, tool.action, tool.icon, if tool.action.group() == Group::Tools { tool.name } else { "" });
        }
    }
    ui.separator();
    button(ui, history::UNDO, icons::ICON_UNDO, "");
    button(ui, history::REDO, icons::ICON_REDO, "");
    ui.separator();
    button(ui, viewport::GRID, icons::ICON_GRID_4X4, "");
    button(ui, viewport::ANIMATIONS, icons::ICON_ANIMATION, "");
    button(ui, viewport::HIGH_QUALITY, icons::ICON_SUNNY, "");
    button(ui, environment::SHOW_PANEL, icons::ICON_WB_TWILIGHT, "");
    ui.separator();
    if play::is_playing(workbench) && play::is_hosting(workbench) {
        button(ui, play::STOP, icons::ICON_EDIT, "Edit");
    } else if play::is_playing(workbench) {
        button(ui, play::STOP, icons::ICON_STOP, "Stop");
    } else {
        button(ui, play::PLAY, icons::ICON_PLAY_ARROW, "Play");
    }
    ui.separator();
    button(ui, help::COMMANDS, icons::ICON_SEARCH, "");
}
