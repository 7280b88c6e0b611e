//! The context menu of a type in the palette.

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::palette;
use editor_session::document::{Document, SelectionChange, VisibilityChange};
use eframe::egui::{self, Button};
use engine_level::scene::Marks;
use engine_map::project::ObjectType;
use engine_map::{Declaration, Name};

use super::textures::{FIND_TEXTURE, find_texture};
use super::types::{EDIT_TYPE, RELINK, edit_type, relink};
use crate::workbench::Requests;

pub fn show(ui: &mut egui::Ui, document: &Document, model: &Declaration, lacks_files: bool, requests: &mut Requests) {
    let name = &model.name;
    if ui.button("Select all of them").clicked() {
        requests.push(SelectionChange::OfTypes([name.clone()].into()));
    }
    if ui.add_enabled(!document.selection().is_empty(), Button::new("Replace the selection with it")).clicked() {
        requests.push(Command::Replace {
            targets: document.selected_ids(),
            type_name: name.clone(),
            model: Some(model.clone()),
        });
    }

    ui.separator();
    let marks = || Marks { types: [name.clone()].into(), ..Marks::default() };
    let is_hidden = document.scene().mask().hidden.types.contains(name);
    if ui.button(if is_hidden { "Show them" } else { "Hide them" }).clicked() {
        requests.push(if is_hidden { VisibilityChange::Show(marks()) } else { VisibilityChange::Hide(marks()) });
    }
    if ui.button("Isolate them").clicked() {
        requests.push(VisibilityChange::Isolate(Some(marks())));
    }
    let is_locked = document.locked().types.contains(name);
    if ui.button(if is_locked { "Unlock them" } else { "Lock them" }).clicked() {
        requests.push(if is_locked { VisibilityChange::Unlock(marks()) } else { VisibilityChange::Lock(marks()) });
    }

    ui.separator();
    if ui.button(EDIT_TYPE.label()).clicked() {
        requests.push(edit_type(name.clone()));
    }
    if ui.button(RELINK.label()).clicked() {
        requests.push(relink(name.clone()));
    }
    if lacks_files && ui.button(FIND_TEXTURE.label()).clicked() {
        requests.push(find_texture(name.clone()));
    }
    let is_player = document.level().project.object_type(name).is_some_and(|listed| listed.is_player);
    if ui.button(if is_player { "Play as the usual figure" } else { "Play as this" }).clicked() {
        requests.push(Command::Types(player_edit(document, name, !is_player)));
    }
    let is_listed = document.level().project.object_type(name).is_some();
    if ui.add_enabled(is_listed, Button::new("Remove from project.toml")).clicked() {
        requests.push(Command::Types(TypeEdit::Remove(name.clone())));
    }
}

/// Makes a type the one that the player is seen as, in place of any other, or has it stop being that.
fn player_edit(document: &Document, name: &Name, is_player: bool) -> TypeEdit {
    let level = document.level();
    let others = level.project.types.iter().filter(|other| other.is_player && other.declaration.name != *name).cloned();
    let mut types: Vec<ObjectType> = others.chain(palette::editable(level, name)).collect();
    for listed in &mut types {
        listed.is_player = is_player && listed.declaration.name == *name;
    }
    TypeEdit::Update { label: format!("{} as {name}", if is_player { "Play" } else { "Stop playing" }), types }
}
