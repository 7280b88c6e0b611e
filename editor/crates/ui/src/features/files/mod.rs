//! The File menu: opening, saving, recovering and quitting, and the questions that they ask on the way.
//!
//! The session does the work. This feature asks the user what it needs to know, and words what the session reports.

mod closing;
mod opening;
mod recovery;
mod saving;
mod session_events;
mod unsaved;

use std::path::PathBuf;

use eframe::egui::{self, Key};

use super::{land, palette};
use crate::widgets;
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Controls, Group, PickerItem, Registry, Request, Requests, Workbench};
use closing::close_then;

pub use closing::QUIT;
pub use opening::open_first_map;
pub use recovery::{RECOVER, offer_recovery};
pub use saving::{MARK_SETTLED, SAVE};
pub use unsaved::{autosave, has_unsaved_work};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[
        NEW,
        OPEN,
        OPEN_SAMPLE,
        SAVE,
        saving::SAVE_AS,
        OWN_FILE_CHOOSER,
        QUIT,
        MARK_SETTLED,
        RECOVER,
    ]);
    registry.add_feature::<closing::Closing>();
    registry.add_feature::<recovery::Recoverable>();
    registry.on_update(closing::resume_closing);
    registry.on_search(|workbench| {
        let item = |path: &PathBuf| {
            PickerItem::new(format!("Open {}", path.display()), "Recent", open_any(vec![path.clone()]))
        };
        workbench.settings.recent.iter().map(item).collect()
    });
    registry.on_event(session_events::report);
}

const NEW: Action = Action::new(Group::File, "New", "New…", |workbench| {
    workbench.open_popup(land::GridForm::for_new_map(|grid| {
        Request::after_gesture(|workbench| close_then(workbench, |workbench| opening::open_new_map(workbench, grid)))
    }));
})
.found_by("map level create terrain island")
.keys(&[ctrl(Key::N)])
.global();

const OPEN: Action =
    Action::new(Group::File, "Open", "Open…", |workbench| close_then(workbench, opening::choose_map))
        .found_by("load map level")
        .keys(&[ctrl(Key::O)])
        .global();

const OPEN_SAMPLE: Action = Action::new(Group::File, "OpenSample", "Open the sample world", |workbench| {
    close_then(workbench, opening::open_sample);
})
.found_by("demo example");

const OWN_FILE_CHOOSER: Action =
    Action::new(Group::File, "ToggleOwnFileChooser", "Use the built-in file chooser", |workbench| {
        workbench.settings.own_file_chooser ^= true;
    })
    .found_by("dialog browser")
    .on_when(|workbench| workbench.settings.own_file_chooser);

/// Asks for files and folders to be opened. Models, zips and folders become types, and anything else is taken for a map.
pub fn open_any(paths: Vec<PathBuf>) -> Request {
    Request::after_gesture(move |workbench| {
        if land::texture_import::wants_dropped(workbench, &paths) {
            return land::texture_import::add_dropped(workbench, paths);
        }
        let is_for_palette = |path: &PathBuf| path.is_dir() || editor_exchange::import::is_importable(path);
        let (models, others): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_for_palette);
        match others.into_iter().next() {
            Some(map) if models.is_empty() => close_then(workbench, |workbench| opening::open(workbench, map, None)),
            _ => palette::import_models(workbench, models),
        }
    })
}

/// The first part of the File menu, which opens and saves.
pub fn menu_start(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    let recent = &workbench.settings.recent;
    controls.items(ui, &[&[NEW, OPEN]], requests);
    ui.add_enabled_ui(!recent.is_empty(), |ui| widgets::menu(ui, "Recent", |ui| recent_menu(ui, recent, requests)));
    controls.items(ui, &[&[OPEN_SAMPLE, RECOVER], &[SAVE, saving::SAVE_AS], &[]], requests);
}

/// The last part of the File menu.
pub fn menu_end(ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
    controls.items(
        ui,
        &[&[], &[palette::ADD_MODEL, palette::ADD_MODEL_FOLDER, palette::LIST_UNUSED], &[OWN_FILE_CHOOSER], &[QUIT]],
        requests,
    );
}

fn recent_menu(ui: &mut egui::Ui, recent: &[PathBuf], requests: &mut Requests) {
    ui.set_width(420.0);
    for path in recent {
        if ui.add(egui::Button::new(path.display().to_string()).wrap()).clicked() {
            requests.push(open_any(vec![path.clone()]));
        }
    }
}
