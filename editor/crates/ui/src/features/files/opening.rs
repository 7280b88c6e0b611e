//! Putting another map in the document's place. Any unsaved work has been dealt with before.

use std::path::{Path, PathBuf};

use editor_edit::commands::land::Grid;
use editor_session::document::Home;
use editor_session::starter;
use engine_level::store::{self, Disk, IfChanged, StoreError};

use crate::file_chooser::Purpose;
use crate::workbench::{Phase, Question, Workbench};

/// Opens the map that the editor was started with, and goes on to `then` if that succeeds. If not, the sample is shown.
pub fn open_first_map(workbench: &mut Workbench, map: PathBuf, root: Option<PathBuf>, then: fn(&mut Workbench)) {
    workbench.phase = Phase::Starting;
    open_then(workbench, map, root, then);
}

pub fn open(workbench: &mut Workbench, map: PathBuf, root: Option<PathBuf>) {
    open_then(workbench, map, root, |_| {});
}

fn open_then(workbench: &mut Workbench, map: PathBuf, root: Option<PathBuf>, then: fn(&mut Workbench)) {
    let pending = workbench.session.open(map, root.clone());
    workbench.when_ready(pending, move |workbench, opened| {
        let Err(error) = opened else { return then(workbench) };
        fall_back_on_sample(workbench);
        match &error {
            StoreError::Interrupted { path, .. } => {
                let save = InterruptedSave { map: path.clone(), root, should_open: true };
                ask_about_interrupted_save(workbench, save, &error.to_string());
            }
            _ => workbench.alert("The map was not opened", error),
        }
    });
}

/// Shows the sample world, if the first map was not opened.
pub fn fall_back_on_sample(workbench: &mut Workbench) {
    if workbench.phase == Phase::Starting {
        open_sample(workbench);
    }
}

pub fn open_sample(workbench: &mut Workbench) {
    match starter::sample() {
        Ok(document) => workbench.session.replace_document(document),
        Err(error) => workbench.alert("The map was not opened", error),
    }
    workbench.follow_session();
}

pub fn open_new_map(workbench: &mut Workbench, grid: Grid) {
    let pending = workbench.session.open_new_map(grid);
    workbench.when_ready(pending, |workbench, made| {
        if let Err(error) = made {
            workbench.alert("The map was not made", error);
        }
    });
}

pub fn choose_map(workbench: &mut Workbench) {
    let name = workbench.document().file_name();
    workbench.choose_file_near(Purpose::Open, folder_for_maps(workbench), &name, |workbench, map| {
        open(workbench, map, None)
    });
}

/// Where choosing a map, or a place for one, starts.
pub fn folder_for_maps(workbench: &Workbench) -> Option<PathBuf> {
    match workbench.document().home() {
        Home::File(map) => map.parent().map(Path::to_owned),
        Home::Untitled => Some(workbench.document().level().assets.root().to_owned()),
        Home::BuiltIn { .. } => {
            // This is beside the last project, not inside it.
            let last_map = workbench.settings.recent.first()?;
            let root = store::project_folder(last_map.parent()?);
            root.as_ref().unwrap_or(last_map).parent().map(Path::to_owned)
        }
    }
}

/// A save that was cut short, and one of whose files has changed since.
#[derive(Clone)]
pub struct InterruptedSave {
    pub map: PathBuf,
    pub root: Option<PathBuf>,
    /// It stood in the way of opening the map, which is tried again afterwards.
    pub should_open: bool,
}

pub fn ask_about_interrupted_save(workbench: &mut Workbench, save: InterruptedSave, cause: &str) {
    let text = format!(
        "It cannot be finished without asking: {cause}.\n\nWhichever you choose, the other version is kept beside the file."
    );
    let same_save = save.clone();
    let question = Question::new("A save was interrupted", text)
        .button("Finish the save", |workbench| settle_interrupted_save(workbench, save, IfChanged::Finish))
        .button("Keep the files as they are", |workbench| {
            settle_interrupted_save(workbench, same_save, IfChanged::Abandon)
        })
        .dismiss("Cancel");
    workbench.ask(question);
}

fn settle_interrupted_save(workbench: &mut Workbench, save: InterruptedSave, choice: IfChanged) {
    match store::finish_save(&save.map, save.root.as_deref(), choice, Disk::REAL) {
        Ok(kept) => {
            workbench.notices.warn_of(kept.iter().map(|file| format!("Kept {}", file.display())));
            workbench.session.request_scan();
            if save.should_open {
                open(workbench, save.map, save.root);
            }
        }
        Err(error) => workbench.alert("The save was not settled", error),
    }
}
