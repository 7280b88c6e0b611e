//! Applying, reverting and unlinking the instances of prefabs.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{ApplyPrefab, RevertPrefab, RevertScope, UnlinkPrefab};
use editor_edit::wording::counted;
use editor_session::document::Document;
use eframe::egui::Key;
use engine_map::prelude::*;
use engine_map::{Object, ObjectId};

use crate::workspace::keys::ctrl;
use crate::workspace::{Action, Group, Registry, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[APPLY, REVERT, UNLINK]);
}

pub const APPLY: Action = Action::new(Group::Groups, "ApplyPrefab", "Apply to the prefab", apply)
    .keys(&[ctrl(Key::Enter)])
    .enabled_when(|workspace| nearest_instance(workspace.document()).is_some())
    .with_subject(|workspace| Some(nearest_instance(workspace.document())?.prefab()?.as_str()));

pub const REVERT: Action = Action::new(Group::Groups, "RevertPrefab", "Revert to the prefab", |workspace| {
    workspace.edit(Command::new(RevertPrefab { targets: targets(workspace.document()), scope: RevertScope::All }));
})
.enabled_when(|workspace| nearest_instance(workspace.document()).is_some());

pub const UNLINK: Action = Action::new(Group::Groups, "UnlinkPrefab", "Unlink from the prefab", |workspace| {
    workspace.edit(Command::new(UnlinkPrefab(targets(workspace.document()))));
})
.enabled_when(|workspace| nearest_instance(workspace.document()).is_some());

/// The selection, or with none the open group.
fn targets(document: &Document) -> Vec<ObjectId> {
    if document.selection().is_empty() {
        Vec::from_iter(document.open_group().map(|open| open.id()))
    } else {
        document.selected_ids()
    }
}

/// The instance that is selected, or else the innermost that is open.
fn nearest_instance(document: &Document) -> Option<Object<'_>> {
    let first = document.selection().first().and_then(|first| document.level().map.object(*first));
    first.into_iter().chain(document.open_groups()).find(|object| object.prefab().is_some())
}

fn apply(workspace: &mut Workspace) {
    let document = workspace.document();
    let Some((instance, name)) = nearest_instance(document).and_then(|root| Some((root.id(), root.prefab()?.clone())))
    else {
        return;
    };
    if document.selection().len() > 1 && document.selection().contains(&instance) {
        return workspace.notices.warn("Select the one instance whose changes are to be applied");
    }
    workspace.try_edit(Command::new(ApplyPrefab(instance)), move |workspace, outcome| match outcome {
        Ok(true) => {
            let count = workspace.document().level().map.relations().instances.count(&name);
            workspace.notices.info(format!("Applied to {name}, which has {} here", counted(count, "instance")));
        }
        Ok(false) => workspace.notices.info(format!("This instance is just as {name} is")),
        Err(refusal) => workspace.report_refusal(&refusal),
    });
}
