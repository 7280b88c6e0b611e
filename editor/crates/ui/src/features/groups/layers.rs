//! Making and renaming layers, and moving the selection to one.

use anyhow::ensure;
use editor_edit::commands::Command;
use editor_edit::commands::layers::{EditLayer, MoveToLayer, layers_of};
use eframe::egui::{self, Color32, Key};
use engine_base::content_hash::ContentHash;
use engine_map::Name;
use engine_map::prelude::*;
use engine_map::project::Layer;

use crate::dock::Tab;
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Group, Note, Picker, PickerItem, Prompt, Registry, Request, Workbench};

pub const NO_LAYER: &str = "No layer";

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[NEW_LAYER, MOVE_TO_LAYER]);
}

pub const NEW_LAYER: Action =
    Action::new(Group::Groups, "NewLayer", "New layer…", |workbench| ask_for_new(workbench, false))
        .found_by("add create collection");

pub const MOVE_TO_LAYER: Action = Action::new(Group::Groups, "MoveToLayer", "Move to a layer…", choose_layer)
    .found_by("collection assign")
    .keys(&[ctrl(Key::L)])
    .enabled_when(Workbench::has_selection);

/// A layer's own colour, or else one that follows from its name.
pub fn colour_of(layer: &Layer) -> Color32 {
    let hue = (ContentHash::of(layer.name.folded().as_bytes()).0 % 360) as f32 / 360.0;
    layer.colour.map_or_else(
        || egui::ecolor::Hsva::new(hue, 0.75, 0.8, 1.0).into(),
        |[red, green, blue]| Color32::from_rgb(red, green, blue),
    )
}

/// Asks for the name of a new layer, which takes the selection or else becomes the current one.
fn ask_for_new(workbench: &mut Workbench, takes_selection: bool) {
    let prompt = Prompt::new("New layer", "Add", move |workbench, name| {
        let name = Name::new(name);
        let is_new = layers_of(workbench.document().level()).iter().all(|layer| layer.name != name);
        ensure!(is_new, "There is a layer `{name}` already");
        workbench.layout.reveal(Tab::Outliner);
        let add = Command::new(EditLayer { name: name.clone(), to: Some(Layer::named(name.clone())) });
        if !takes_selection {
            workbench.session.set_current_layer(Some(name));
            return Ok(Some(add));
        }
        let label = format!("Move to the new layer {name}");
        let fill = Command::new(MoveToLayer { targets: workbench.document().selected_ids(), layer: Some(name) });
        Ok(Some(Command::batch(label, [add, fill])))
    });
    let note = if takes_selection { "The selection moves to it" } else { "New objects will go to it" };
    workbench.open_popup(prompt.field("Its name", "").note(Note::Weak(note.to_owned())));
}

fn choose_layer(workbench: &mut Workbench) {
    let names = layers_of(workbench.document().level()).into_iter().map(|layer| Some(layer.name));
    let mut items = Vec::new();
    for layer in names.chain([None]) {
        let label = layer.as_ref().map_or(NO_LAYER.to_owned(), Name::to_string);
        items.push(PickerItem::new(label, "", move_selection_to(layer)));
    }
    items.push(PickerItem::new("A new layer…", "", Request::run(|workbench| ask_for_new(workbench, true))));
    workbench.open_popup(Picker::new("Move the selection to", items));
}

pub fn move_selection_to(layer: Option<Name>) -> Request {
    Request::run(|workbench| {
        workbench.edit(Command::new(MoveToLayer { targets: workbench.document().selected_ids(), layer }))
    })
}

/// Asks for a layer's new name.
pub fn rename(layer: Layer) -> Request {
    let first_answer = layer.name.to_string();
    let prompt = Prompt::new("Rename the layer", "Rename", move |workbench, name| {
        let old = layer.name.clone();
        let new = Name::new(name);
        workbench.session.edit_now(&Command::new(EditLayer {
            name: old.clone(),
            to: Some(Layer { name: new.clone(), ..layer.clone() }),
        }))?;
        workbench.session.follow_renamed_layer(&old, &new);
        Ok(None)
    });
    Request::run(|workbench| workbench.open_popup(prompt.field("Its name", first_answer)))
}
