//! Having the user choose a model's file, and bringing that under the project's root.

use std::path::{Path, PathBuf};

use editor_exchange::import::{self, ImportedModel, Withheld};

use crate::file_chooser::Purpose;
use crate::workspace::{Feature, Request, Workspace};

/// Where a model was last chosen from.
#[derive(Default)]
pub struct ModelFolder(Option<PathBuf>);

impl Feature for ModelFolder {}

/// Has the user choose a model, or a folder of them. It starts `near`, or else where the last was chosen.
pub fn choose(
    workspace: &mut Workspace,
    purpose: Purpose,
    near: Option<PathBuf>,
    name: &str,
    on_choice: impl FnOnce(&mut Workspace, PathBuf) + 'static,
) {
    let last = workspace.feature::<ModelFolder>().0.as_deref();
    let near = near.or(last.or(workspace.users_root()).map(Path::to_owned));
    workspace.choose_file_near(purpose, near, name, |workspace, file| {
        workspace.feature_mut::<ModelFolder>().0 = file.parent().map(Path::to_owned);
        on_choice(workspace, file);
    });
}

/// Copies a model into the project if it is not there, and tells the user how that went.
pub fn bring(workspace: &mut Workspace, file: &Path) -> Option<ImportedModel> {
    let mut brought = match import::bring(workspace.document().level(), file) {
        Ok(brought) => brought,
        Err(error) => {
            workspace.alert("The model was not used", error);
            return None;
        }
    };
    workspace.notices.warn_of(&brought.warnings);
    offer_to_copy(workspace, brought.withheld.take());
    if brought.is_copy {
        workspace.notices.info(format!("Copied into the project, as {}", brought.path));
    }
    Some(brought)
}

/// Warns of the files that a model names and that were not copied unasked, with a button to copy them.
pub fn offer_to_copy(workspace: &mut Workspace, all: impl IntoIterator<Item = Withheld>) {
    for withheld in all {
        let warning = withheld.warning();
        let copy = Request::run(move |workspace| match withheld.copy(workspace.document().level()) {
            Ok(()) => workspace.notices.info("Copied into the project"),
            Err(error) => workspace.notices.error(format!("Not copied: {error:#}")),
        });
        workspace.notices.warn_and_offer(warning, "Copy them too", copy);
    }
}
