//! The menus, with the workspaces beside them and a few buttons at the far end.

use eframe::egui;
use egui_material_icons::icons;

use crate::features::{
    export, files, groups, help, history, land, objects, package, play, problems, review, shapes, versions, viewport,
    window, workspaces, zones,
};
use crate::widgets;
use crate::workbench::{Action, Controls, Requests, Workbench};

/// In a narrower window, the workspaces are in a menu, and the buttons are fewer and have only their icons.
const WIDTH_FOR_LABELS: f32 = 1150.0;

pub fn show(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        widgets::menu(ui, "File", |ui| file_menu(ui, workbench, controls, requests));
        controls.menu(ui, "Edit", objects::EDIT_MENU, requests);
        controls.menu(ui, "Select", objects::SELECT_MENU, requests);
        widgets::menu(ui, "Arrange", |ui| objects::arrange_menu(ui, controls, requests));
        controls.menu(ui, "Group", groups::MENU, requests);
        widgets::menu(ui, "Land", |ui| {
            controls.items(ui, land::MENU, requests);
            controls.menu(ui, "Shapes", shapes::MENU, requests);
        });
        widgets::menu(ui, "Zone", |ui| zones::menu(ui, controls, requests));
        widgets::menu(ui, "View", |ui| viewport::menu(ui, workbench, controls, requests));
        controls.menu(ui, "Play", &[play::MENU, review::MENU, problems::MENU].concat(), requests);
        widgets::menu(ui, "Window", |ui| window::menu(ui, controls, requests));
        controls.menu(ui, "Help", help::MENU, requests);
        ui.spacing_mut().item_spacing.x = 4.0;
        let has_room = ui.content_rect().width() >= WIDTH_FOR_LABELS;
        if has_room {
            workspaces::show_buttons(ui, controls, requests);
        } else {
            ui.separator();
            let title = (workbench.settings.workspace.title(), icons::ICON_ARROW_DROP_DOWN);
            widgets::menu(ui, title, |ui| controls.items(ui, &[&workspaces::SWITCHES], requests))
                .accessible_name("Workspace");
        }
        widgets::row_from_right(ui, |ui| show_buttons(ui, workbench, has_room, controls, requests));
    });
}

fn file_menu(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    files::menu_start(ui, workbench, controls, requests);
    widgets::menu(ui, "Compare", |ui| versions::compare_menu(ui, &workbench.session, controls, requests));
    if controls.is_enabled(files::MARK_SETTLED) {
        controls.items(ui, &[&[files::MARK_SETTLED]], requests);
    }
    let exports: [&[Action]; 3] = [
        &[export::WORLD_AS_GLB, export::ZONE_AS_GLB, export::SELECTION_AS_GLB],
        &[export::PICTURE, land::EXPORT_HEIGHTMAP],
        &[export::OLD_FORMAT],
    ];
    controls.menu(ui, "Export", &exports, requests);
    controls.items(ui, &[&[package::PACKAGE]], requests);
    files::menu_end(ui, controls, requests);
}

/// Fills a row from the right.
fn show_buttons(
    ui: &mut egui::Ui,
    workbench: &Workbench,
    has_room: bool,
    controls: &Controls,
    requests: &mut Requests,
) {
    let mut button = |ui: &mut egui::Ui, action, icon, label| {
        controls.button(ui, action, icon, if has_room { label } else { "" }, requests);
    };
    button(ui, help::COMMANDS, icons::ICON_SEARCH, "Search");
    if play::is_playing(workbench) && play::is_hosting(workbench) {
        button(ui, play::STOP, icons::ICON_EDIT, "Edit");
    } else if play::is_playing(workbench) {
        button(ui, play::STOP, icons::ICON_STOP, "Stop");
    } else {
        button(ui, play::PLAY, icons::ICON_PLAY_ARROW, "Play");
    }
    if has_room {
        ui.separator();
        button(ui, history::REDO, icons::ICON_REDO, "");
        button(ui, history::UNDO, icons::ICON_UNDO, "");
    }
}
