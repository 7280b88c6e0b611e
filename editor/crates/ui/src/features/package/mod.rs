//! Packaging the level for people who have no editor, while editing goes on.

mod form;

use std::path::PathBuf;

use editor_edit::wording::counted;
use editor_exchange::package::{LeftOut, Package, Packaged, is_zip};
use editor_session::task::{Task, TaskHandle};
use eframe::egui;
use engine_base::progress::Cancelled;

use crate::background::Background;
use crate::workbench::{Action, Feature, Group, Question, Registry, Workbench};
use form::PackageForm;

/// How many of a package's warnings are spelt out. The Problems panel has most of them too.
const MOST_WARNINGS: usize = 8;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[PACKAGE]);
    registry.add_feature::<Packager>();
    registry.on_update(report);
}

pub const PACKAGE: Action = Action::new(Group::File, "Package", "Package…", |workbench| {
    let packager = workbench.feature::<Packager>();
    if packager.work.is_pending() {
        return workbench.notices.warn("The last package has not been finished");
    }
    let last = packager.last_form.clone().filter(|form| form.is_for(workbench.document()));
    workbench.open_popup(last.unwrap_or_else(|| PackageForm::new(workbench)));
});

#[derive(Default)]
struct Packager {
    work: Background<(PathBuf, Packaged)>,
    /// A level is packaged again and again, mostly with the same choices.
    last_form: Option<PackageForm>,
}

impl Feature for Packager {
    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Packaging", self.work.handle()?))
    }
}

/// Whether a package is being written, or has not been reported yet.
pub fn is_packaging(workbench: &Workbench) -> bool {
    workbench.feature::<Packager>().work.is_pending()
}

fn start(workbench: &mut Workbench, package: Package, form: PackageForm) {
    let level = workbench.document().level().clone();
    let task = Task::start(workbench.session.waker(), move || Ok((package.to.clone(), package.write(&level)?)));
    let packager = workbench.feature_mut::<Packager>();
    packager.work = Background::of(task);
    packager.last_form = Some(form);
}

fn report(workbench: &mut Workbench) {
    let has_dialog = workbench.dialog.is_some();
    match workbench.feature_mut::<Packager>().work.take_outcome(has_dialog) {
        None => {}
        Some(Ok((place, packaged))) => {
            let text = format!("{}\n\n{}", place.display(), summary(&packaged, is_zip(&place)));
            let folder = if is_zip(&place) { place.with_file_name("") } else { place };
            let question = Question::new("Packaged", text);
            workbench.ask(question.button("Show the folder", |workbench| show(workbench, folder)).dismiss("Close"));
        }
        Some(Err(error)) if error.is::<Cancelled>() => workbench.notices.info("Packaging was cancelled"),
        Some(Err(error)) => workbench.alert("Nothing was packaged", error),
    }
}

fn summary(packaged: &Packaged, is_zip: bool) -> String {
    let Packaged { program, system, files, bytes, left_out: LeftOut { editor_only, notes }, warnings } = packaged;
    let mut text = format!(
        "It has {} and {:.1} MB{}. On {}, a double click on “{program}” plays it.",
        counted(*files, "file"),
        *bytes as f64 / 1e6,
        if is_zip { " once it is unpacked" } else { "" },
        system.name(),
    );
    let left_out = [(*editor_only, "editor-only object"), (*notes, "note")];
    let left_out: Vec<_> =
        left_out.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
    if !left_out.is_empty() {
        text += &format!(" {} stayed out.", left_out.join(" and "));
    }
    if !warnings.is_empty() {
        text += &format!("\n\nPlayers may meet {}:", counted(warnings.len(), "problem"));
        text.extend(warnings.iter().take(MOST_WARNINGS).map(|warning| format!("\n• {warning}")));
    }
    text
}

fn show(workbench: &mut Workbench, folder: PathBuf) {
    match url::Url::from_directory_path(&folder) {
        Ok(address) => workbench.ctx.open_url(egui::OpenUrl::new_tab(address)),
        Err(()) => workbench.notices.warn(format!("{} cannot be shown", folder.display())),
    }
}
