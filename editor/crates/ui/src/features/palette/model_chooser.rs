//! Having the user choose a model's file, and bringing that under the project's root.

use std::path::{Path, PathBuf};

use editor_exchange::import::{self, ImportedModel, Withheld};

use crate::file_chooser::Purpose;
use crate::workbench::{Feature, Request, Workbench};

/// Where a model was last chosen from.
#[derive(Default)]
pub struct ModelFolder(Option<PathBuf>);

impl Feature for ModelFolder {}

/// Has the user choose a model, or a folder of them. It starts `near`, or else where the last was chosen.
pub fn choose(
    workbench: &mut Workbench,
    purpose: Purpose,
    near: Option<PathBuf>,
    name: &str,
    on_choice: impl FnOnce(&mut Workbench, PathBuf) + 'static,
) {
    let last = workbench.feature::<ModelFolder>().0.as_deref();
    let near = near.or(last.or(workbench.users_root()).map(Path::to_owned));
    workbench.choose_file_near(purpose, near, name, |workbench, file| {
        workbench.feature_mut::<ModelFolder>().0 = file.parent().map(Path::to_owned);
        on_choice(workbench, file);
    });
}

/// Copies a model into the project if it is not there, and tells the user how that went.
pub fn bring(workbench: &mut Workbench, file: &Path) -> Option<ImportedModel> {
    let mut brought = match import::bring(workbench.document().level(), file) {
        Ok(brought) => brought,
        Err(error) => {
            workbench.alert("The model was not used", error);
            return None;
        }
    };
    workbench.notices.warn_of(&brought.warnings);
    offer_to_copy(workbench, brought.withheld.take());
    if brought.is_copy {
        workbench.notices.info(format!("Copied into the project, as {}", brought.path));
    }
    Some(brought)
}

/// Warns of the files that a model names and that were not copied unasked, with a button to copy them.
pub fn offer_to_copy(workbench: &mut Workbench, all: impl IntoIterator<Item = Withheld>) {
    for withheld in all {
        let warning = withheld.warning();
        let copy = Request::run(move |workbench| match withheld.copy(workbench.document().level()) {
            Ok(()) => workbench.notices.info("Copied into the project"),
            Err(error) => workbench.notices.error(format!("Not copied: {error:#}")),
        });
        workbench.notices.warn_and_offer(warning, "Copy them too", copy);
    }
}
