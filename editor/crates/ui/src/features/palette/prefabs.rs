//! Making a prefab of the selection, and what a prefab's tile offers.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{DeletePrefab, MakePrefab};
use editor_edit::prefabs::Content;
use editor_edit::wording::counted;
use editor_session::document::{Document, SelectionChange};
use eframe::egui::{self, Key};
use engine_map::Name;
use engine_map::prelude::*;
use engine_map::syntax::relation::NAME;

use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Group, Note, Prompt, Requests, Workbench};

pub const SAVE_PREFAB: Action = Action::new(Group::Groups, "SavePrefab", "Make a prefab…", ask_for_name)
    .found_by("create new save blueprint instance linked")
    .keys(&[ctrl(Key::P)])
    .enabled_when(Workbench::has_selection);

fn ask_for_name(workbench: &mut Workbench) {
    let first_answer = match workbench.document().selected_objects()[..] {
        [group] => group.property(NAME).unwrap_or_default().join(" "),
        _ => String::new(),
    };
    let prompt = Prompt::new("Make a prefab of the selection", "Make", |workbench, name| {
        super::reveal(workbench, name);
        Ok(Some(Command::new(MakePrefab { targets: workbench.document().selected_ids(), name: Name::new(name) })))
    });
    let note = Note::Weak("The selection becomes its first instance. Its file is written when you save.".to_owned());
    workbench.open_popup(prompt.field("Its name", first_answer).note(note).warn_of_replacing(|document, name| {
        let namesake = document.prefabs().iter().find(|prefab| prefab.name == Name::new(name))?;
        matches!(namesake.content, Ok(Content::Loose(_))).then_some("There is a prefab of this name already")
    }));
}

/// The menu of a prefab's tile.
pub fn menu(ui: &mut egui::Ui, document: &Document, name: &Name, requests: &mut Requests) {
    let instances = &document.level().map.relations().instances;
    let select = egui::Button::new(format!("Select its {}", counted(instances.count(name), "instance")));
    if ui.add_enabled(instances.contains(name), select).clicked() {
        requests.push(SelectionChange::Only(instances.get(name).collect()));
    }
    if ui.button("Delete the prefab…").clicked() {
        let note = "Its file goes when you save. Objects placed from it stay, and other maps will report it missing.";
        let command = Command::new(DeletePrefab(name.clone()));
        let prompt = Prompt::new(format!("Delete the prefab {name}?"), "Delete", move |workbench, _| {
            workbench.toolbox.activate_default();
            Ok(Some(command.clone()))
        });
        requests.run(|workbench| workbench.open_popup(prompt.note(Note::Plain(note.to_owned()))));
    }
}
