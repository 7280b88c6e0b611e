//! Putting another map in the document's place. Any unsaved work has been dealt with before.

use std::path::{Path, PathBuf};

use editor_edit::commands::land::Grid;
use editor_session::document::Home;
use editor_session::starter;
use engine_level::store::{self, Disk, IfChanged, StoreError};

use crate::file_chooser::Purpose;
use crate::workspace::{Phase, Question, Workspace};

/// Opens the map that the editor was started with, and goes on to `then` if that succeeds. If not, the sample is shown.
pub fn open_first_map(workspace: &mut Workspace, map: PathBuf, root: Option<PathBuf>, then: fn(&mut Workspace)) {
    workspace.phase = Phase::Starting;
    open_then(workspace, map, root, then);
}

pub fn open(workspace: &mut Workspace, map: PathBuf, root: Option<PathBuf>) {
    open_then(workspace, map, root, |_| {});
}

fn open_then(workspace: &mut Workspace, map: PathBuf, root: Option<PathBuf>, then: fn(&mut Workspace)) {
    let pending = workspace.session.open(map, root.clone());
    workspace.when_ready(pending, move |workspace, opened| {
        let Err(error) = opened else { return then(workspace) };
        fall_back_on_sample(workspace);
        match &error {
            StoreError::Interrupted { path, .. } => {
                let save = InterruptedSave { map: path.clone(), root, should_open: true };
                ask_about_interrupted_save(workspace, save, &error.to_string());
            }
            _ => workspace.alert("The map was not opened", error),
        }
    });
}

/// Shows the sample world, if the first map was not opened.
pub fn fall_back_on_sample(workspace: &mut Workspace) {
    if workspace.phase == Phase::Starting {
        open_sample(workspace);
    }
}

pub fn open_sample(workspace: &mut Workspace) {
    match starter::sample() {
        Ok(document) => workspace.session.replace_document(document),
        Err(error) => workspace.alert("The map was not opened", error),
    }
    workspace.follow_session();
}

pub fn open_new_map(workspace: &mut Workspace, grid: Grid) {
    let pending = workspace.session.open_new_map(grid);
    workspace.when_ready(pending, |workspace, made| {
        if let Err(error) = made {
            workspace.alert("The map was not made", error);
        }
    });
}

pub fn choose_map(workspace: &mut Workspace) {
    let name = workspace.document().file_name();
    workspace.choose_file_near(Purpose::Open, folder_for_maps(workspace), &name, |workspace, map| {
        open(workspace, map, None)
    });
}

/// Where choosing a map, or a place for one, starts.
pub fn folder_for_maps(workspace: &Workspace) -> Option<PathBuf> {
    match workspace.document().home() {
        Home::File(map) => map.parent().map(Path::to_owned),
        Home::Untitled => Some(workspace.document().level().assets.root().to_owned()),
        Home::BuiltIn { .. } => {
            // This is beside the last project, not inside it.
            let last_map = workspace.settings.recent.first()?;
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

pub fn ask_about_interrupted_save(workspace: &mut Workspace, save: InterruptedSave, cause: &str) {
    let text = format!(
        "It cannot be finished without asking: {cause}.\n\nWhichever you choose, the other version is kept beside the file."
    );
    let same_save = save.clone();
    let question = Question::new("A save was interrupted", text)
        .button("Finish the save", |workspace| settle_interrupted_save(workspace, save, IfChanged::Finish))
        .button("Keep the files as they are", |workspace| {
            settle_interrupted_save(workspace, same_save, IfChanged::Abandon)
        })
        .dismiss("Cancel");
    workspace.ask(question);
}

fn settle_interrupted_save(workspace: &mut Workspace, save: InterruptedSave, choice: IfChanged) {
    match store::finish_save(&save.map, save.root.as_deref(), choice, Disk::REAL) {
        Ok(kept) => {
            workspace.notices.warn_of(kept.iter().map(|file| format!("Kept {}", file.display())));
            workspace.session.request_scan();
            if save.should_open {
                open(workspace, save.map, save.root);
            }
        }
        Err(error) => workspace.alert("The save was not settled", error),
    }
}
