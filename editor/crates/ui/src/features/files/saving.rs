//! Save and Save As, the questions that a save may raise, and telling Git that a merge is settled.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use editor_edit::wording::counted;
use editor_exchange::relocate;
use editor_session::document::{Destination, Document};
use editor_session::{SaveError, SaveReport};
use editor_versioning::git;
use eframe::egui::Key;

use super::opening::{InterruptedSave, ask_about_interrupted_save, folder_for_maps};
use crate::dock::Tab;
use crate::features::source;
use crate::file_chooser::Purpose;
use crate::workbench::keys::{ctrl, ctrl_shift};
use crate::workbench::{Action, Group, Question, Workbench};

pub const SAVE: Action = Action::new(Group::File, "Save", "Save", |workbench| save(workbench, None))
    .found_by("write")
    .keys(&[ctrl(Key::S)])
    .global();

pub const SAVE_AS: Action = Action::new(Group::File, "SaveAs", "Save As…", |workbench| save_as(workbench, None))
    .found_by("copy")
    .keys(&[ctrl_shift(Key::S)])
    .global();

pub const MARK_SETTLED: Action =
    Action::new(Group::Versions, "MarkSettled", "Tell Git that the merge is settled", mark_settled)
        .found_by("resolve conflicts stage")
        .enabled_when(|workbench| workbench.document().is_unmerged_in_git());

/// What to go on to once a save has succeeded.
pub type AfterSave = Option<Rc<dyn Fn(&mut Workbench)>>;

/// A save that has been asked for.
#[derive(Clone)]
struct SaveRequest {
    to: Destination,
    then: AfterSave,
}

pub fn save(workbench: &mut Workbench, then: AfterSave) {
    match workbench.document().file() {
        Some(path) => write(workbench, SaveRequest { to: Destination::at(path), then }),
        None => save_as(workbench, then),
    }
}

fn save_as(workbench: &mut Workbench, then: AfterSave) {
    let name = workbench.document().file_name();
    let near = folder_for_maps(workbench);
    if workbench.document().is_built_in() {
        workbench.choose_file_near(Purpose::ProjectFolder, near, &name, |workbench, chosen| {
            let to = new_project_at(&chosen, workbench.document());
            write(workbench, SaveRequest { to, then });
        });
    } else {
        workbench.choose_file_near(Purpose::SaveAs, near, &name, |workbench, path| {
            let new_root = relocate::other_root(workbench.document().level(), &path);
            let request = SaveRequest { to: Destination { path, new_root, ..Destination::default() }, then };
            match request.to.new_root.clone() {
                Some(new_root) => ask_about_assets(workbench, request, &new_root),
                None => write(workbench, request),
            }
        });
    }
}

/// Where a built-in map goes with all its assets, given the folder that the user chose.
fn new_project_at(chosen: &Path, document: &Document) -> Destination {
    // A typed name that ends in `.map` names the map, not a folder.
    let names_the_map =
        !chosen.is_dir() && chosen.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map"));
    let (folder, name) = match (chosen.parent(), chosen.file_name()) {
        (Some(folder), Some(name)) if names_the_map => (folder, PathBuf::from(name)),
        _ => (chosen, PathBuf::from(document.file_name())),
    };
    let root = relocate::project_folder_in(folder, &name.file_stem().unwrap_or_default().to_string_lossy());
    Destination { path: root.join(name), new_root: Some(root), copies_assets: true, overwrites: Vec::new() }
}

fn write(workbench: &mut Workbench, request: SaveRequest) {
    let pending = workbench.session.save(request.to.clone());
    workbench.when_ready(pending, |workbench, outcome| match outcome {
        Ok(report) => report_saved(workbench, request, report),
        Err(error) => report_unsaved(workbench, request, error),
    });
}

fn report_saved(workbench: &mut Workbench, request: SaveRequest, report: SaveReport) {
    workbench.settings.remember_file(&request.to.path);
    workbench.notices.warn_of(report.warnings);
    let left_out = if source::typed_text(workbench).is_some() { ", without the Source panel's text" } else { "" };
    let text = format!("Saved {}{left_out}", request.to.path.display());
    if report.settles_git_merge && request.then.is_none() {
        workbench.notices.offer(text, MARK_SETTLED.label(), MARK_SETTLED);
    } else {
        workbench.notices.info(text);
    }
    if let Some(then) = request.then {
        then(workbench);
    }
}

fn report_unsaved(workbench: &mut Workbench, request: SaveRequest, error: SaveError) {
    const NOT_SAVED: &str = "The map was not saved";
    match error {
        SaveError::UnsettledConflicts => ask_about_conflicts(workbench, request),
        SaveError::ChangedOnDisk(file) => ask_about_overwriting(workbench, request, file),
        SaveError::Interrupted(cause) => {
            let root = Some(workbench.document().level().assets.root().to_owned());
            let save = InterruptedSave { map: request.to.path, root, should_open: false };
            ask_about_interrupted_save(workbench, save, &cause.to_string());
        }
        SaveError::Refused(refusal) => workbench.alert(NOT_SAVED, refusal),
        SaveError::Failed(error) => workbench.alert(NOT_SAVED, format!("{error:#}\n\nThe files are as they were.")),
    }
}

/// The map is about to be saved where its paths would start at another root.
fn ask_about_assets(workbench: &mut Workbench, alone: SaveRequest, new_root: &Path) {
    let text = format!(
        "Its models are under {}. Saved here, it will look for them under {}. Its ground goes along either way.",
        workbench.document().level().assets.root().display(),
        new_root.display()
    );
    let mut with_assets = alone.clone();
    with_assets.to.copies_assets = true;
    let question = Question::new("Copy the map's assets too?", text)
        .button("Copy them", |workbench| write(workbench, with_assets))
        .button("Save the map alone", |workbench| write(workbench, alone))
        .dismiss("Cancel");
    workbench.ask(question);
}

fn ask_about_conflicts(workbench: &mut Workbench, request: SaveRequest) {
    let title = format!("{} to settle", counted(workbench.document().unsettled_conflicts(), "conflict"));
    let question = Question::new(title, "Saving now would keep ours, and drop the other side's change.")
        .button("Show conflicts", |workbench| workbench.layout.reveal(Tab::Conflicts))
        .button("Keep ours and save", |workbench| {
            workbench.session.keep_ours();
            write(workbench, request);
        })
        .dismiss("Cancel");
    workbench.ask(question);
}

fn ask_about_overwriting(workbench: &mut Workbench, mut request: SaveRequest, changed: PathBuf) {
    let title = format!("{} has changed on disk", changed.file_name().unwrap_or_default().display());
    let then = request.then.clone();
    request.to.overwrites.push(changed);
    let question = Question::new(title, "That change cannot be merged, and saving over it would lose it.")
        .button("Save As…", |workbench| save_as(workbench, then))
        .button("Overwrite", |workbench| write(workbench, request))
        .dismiss("Cancel");
    workbench.ask(question);
}

/// Adds the map's files to Git. It saves first, if need be.
fn mark_settled(workbench: &mut Workbench) {
    let Some(places) = workbench.document().places() else { return };
    if workbench.document().has_unsaved_work() {
        return save(workbench, Some(Rc::new(mark_settled)));
    }
    match git::mark_settled(&places, workbench.document().saved_version()) {
        Ok(advice) => {
            workbench.notices.info("Added to Git. Commit to finish the merge");
            workbench.notices.warn_of(advice);
        }
        Err(error) => workbench.alert("Git was not told", error),
    }
    workbench.session.request_scan();
}
