//! The Changes panel, and the choice of the version that it compares with.

mod comparison;
mod panel;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use editor_session::document::Document;
use editor_session::task::TaskHandle;
use editor_session::{Session, storage};
use editor_versioning::baseline::Baseline;
use editor_versioning::compare::{Subject, Version};
use editor_versioning::git;
use eframe::egui::{self, Key};
use engine_level::store;

use crate::dock::{Layout, Tab};
use crate::file_chooser::Purpose;
use crate::widgets;
use crate::workbench::keys::ctrl_shift;
use crate::workbench::{
    Action, Controls, Feature, Group, Overlay, PanelContext, PickerItem, Request, Requests, Workbench,
};
use comparison::{Comparison, Reversal};

pub const COMPARISONS: [Action; 4] = [WITH_SAVED, WITH_COMMIT, WITH_BEFORE_EXTERNAL_CHANGE, WITH_FILE];

const WITH_SAVED: Action =
    Action::new(Group::Versions, "CompareWithSaved", "Compare with the saved file", |workbench| {
        show_comparison(workbench, Comparison::default());
    })
    .found_by("diff changes revert")
    .keys(&[ctrl_shift(Key::D)]);

const WITH_COMMIT: Action =
    Action::new(Group::Versions, "CompareWithCommit", "Compare with the last commit", |workbench| {
        let Some(places) = workbench.document().places() else { return };
        let level = workbench.document().level().clone();
        read_and_compare(workbench, "the last commit".to_owned(), move || git::last_commit(&level, &places));
    })
    .found_by("diff changes git head revert")
    .enabled_when(|workbench| workbench.document().file().is_some());

pub const WITH_BEFORE_EXTERNAL_CHANGE: Action =
    Action::new(Group::Versions, "CompareWithBeforeNews", "Compare with before the last change on disk", |workbench| {
        if let Some(before) = workbench.feature::<Changes>().before_external_change.clone() {
            show_comparison(
                workbench,
                Comparison::with("before the change on disk".to_owned(), Baseline::held(before)),
            );
        }
    })
    .found_by("diff reload")
    .enabled_when(|workbench| workbench.feature::<Changes>().before_external_change.is_some());

const WITH_FILE: Action = Action::new(Group::Versions, "CompareWithFile", "Compare with another file…", |workbench| {
    workbench.choose_file(Purpose::Compare, "", compare_with_file);
})
.found_by("diff");

#[derive(Default)]
pub struct Changes {
    comparison: Comparison,
    /// The map as it was before it last took in a change on disk.
    pub before_external_change: Option<Version>,
    search: String,
    /// The differences that pass the search, once they are known.
    rows: Option<Vec<usize>>,
}

impl Feature for Changes {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Changes)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn overlay(&mut self, _: &Document, layout: &Layout) -> Option<Box<dyn Overlay>> {
        let found = self.comparison.found.as_ref()?;
        if layout.is_in_front(Tab::Changes) { Some(Box::new(found.markers.clone())) } else { None }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Comparing", self.comparison.task()?))
    }
}

/// Keeps the differences up to date while the panel is open. Cancelling a comparison closes the panel.
pub fn keep_comparing(workbench: &mut Workbench) {
    let is_cancelled = workbench.feature::<Changes>().comparison.task().is_some_and(TaskHandle::is_cancelled);
    if is_cancelled {
        workbench.layout.close(Tab::Changes);
        workbench.feature_mut::<Changes>().comparison = Comparison::default();
    }
    if !workbench.layout.is_open(Tab::Changes) {
        return workbench.feature_mut::<Changes>().comparison.pause();
    }
    let (changes, session) = workbench.feature_and_session::<Changes>();
    match changes.comparison.update(session) {
        Ok(true) => changes.rows = None,
        Ok(false) => {}
        Err(error) => workbench.notices.warn(format!("Not compared: {error:#}")),
    }
}

/// The versions that there are to compare with.
pub fn compare_menu(ui: &mut egui::Ui, session: &Session, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&COMPARISONS], requests);
    ui.add_enabled_ui(!session.earlier_saves().is_empty(), |ui| {
        widgets::menu(ui, "Earlier saves", |ui| {
            for (index, save) in session.earlier_saves().iter().enumerate() {
                let text = title_of_save(index, save.time);
                if ui.add(egui::Button::new(text).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                    requests.run(move |workbench| compare_with_earlier_save(workbench, index));
                }
            }
        })
    });
}

/// An item of the command search for each earlier save.
pub fn earlier_saves_to_search(workbench: &Workbench) -> Vec<PickerItem> {
    let mut items = Vec::new();
    for (index, save) in workbench.session.earlier_saves().iter().enumerate() {
        let compare = Request::run(move |workbench| compare_with_earlier_save(workbench, index));
        let item =
            PickerItem::new(format!("Compare with {}", title_of_save(index, save.time)), "Earlier saves", compare);
        items.push(PickerItem { search_words: "backup restore", ..item });
    }
    items
}

fn title_of_save(index: usize, time: SystemTime) -> String {
    format!("{} back, saved {}", index + 1, storage::ago(time))
}

fn compare_with_earlier_save(workbench: &mut Workbench, index: usize) {
    let Some(store) = workbench.session.earlier_save_store() else { return };
    let Some(save) = workbench.session.earlier_saves().get(index).cloned() else { return };
    read_and_compare(workbench, format!("the save of {}", storage::ago(save.time)), move || {
        Ok(Baseline::held(store.version(&save)?))
    });
}

fn compare_with_file(workbench: &mut Workbench, file: PathBuf) {
    let level = workbench.document().level().clone();
    let name = file.file_name().unwrap_or_default().display().to_string();
    read_and_compare(workbench, name, move || {
        let other = store::open_like(&file, None, Some(&level.map))?;
        let version = Version { project: level.project.source.clone(), ..Version::of(&other) };
        Ok(Baseline::with_source(version, other.assets.clone()))
    });
}

fn read_and_compare(workbench: &mut Workbench, name: String, read: impl FnOnce() -> Result<Baseline> + Send + 'static) {
    workbench.run_job("Reading the other version", read, |workbench, version| match version {
        Ok(version) => show_comparison(workbench, Comparison::with(name, version)),
        Err(error) => workbench.alert("There is nothing to compare with", error),
    });
}

fn show_comparison(workbench: &mut Workbench, comparison: Comparison) {
    workbench.feature_mut::<Changes>().comparison = comparison;
    workbench.layout.reveal(Tab::Changes);
}

/// Takes back one row of the panel, or with `None` all.
fn revert(workbench: &mut Workbench, row: Option<usize>) {
    workbench.cancel_gesture();
    let reversal = workbench.feature::<Changes>().comparison.reversal(workbench.document(), row);
    let Some(Reversal { label, old, subjects }) = reversal else { return };
    let current = workbench.document().current_version();
    let read = move || old.for_revert(&current, subjects.as_deref()).map(|old| (old, subjects));
    workbench.run_job("Reading the other version", read, |workbench, read| match read {
        Ok((old, subjects)) => revert_to(workbench, label, old, subjects),
        Err(error) => workbench.alert("Nothing was reverted", error),
    });
}

fn revert_to(workbench: &mut Workbench, label: String, old: Version, subjects: Option<Vec<Subject>>) {
    let pending = workbench.session.revert(label, old, subjects);
    workbench.when_ready(pending, |workbench, has_changed| {
        if !has_changed {
            workbench.notices.warn("That cannot be reverted alone, since another change needs it");
        }
    });
}
