//! Applying, reverting and unlinking the instances of prefabs.

use editor_edit::commands::Command;
use editor_edit::commands::prefabs::{ApplyPrefab, RevertPrefab, RevertScope, UnlinkPrefab};
use editor_edit::wording::counted;
use editor_session::document::Document;
use eframe::egui::Key;
use engine_map::prelude::*;
use engine_map::{Object, ObjectId};

use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Group, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[APPLY, REVERT, UNLINK]);
}

pub const APPLY: Action = Action::new(Group::Groups, "ApplyPrefab", "Apply to the prefab", apply)
    .found_by("overrides update instances")
    .keys(&[ctrl(Key::Enter)])
    .enabled_when(|workbench| nearest_instance(workbench.document()).is_some())
    .with_subject(|workbench| Some(nearest_instance(workbench.document())?.prefab()?.as_str()));

pub const REVERT: Action = Action::new(Group::Groups, "RevertPrefab", "Revert to the prefab", |workbench| {
    workbench.edit(Command::new(RevertPrefab { targets: targets(workbench.document()), scope: RevertScope::All }));
})
.found_by("overrides reset")
.enabled_when(|workbench| nearest_instance(workbench.document()).is_some());

pub const UNLINK: Action = Action::new(Group::Groups, "UnlinkPrefab", "Unlink from the prefab", |workbench| {
    workbench.edit(Command::new(UnlinkPrefab(targets(workbench.document()))));
})
.found_by("unpack break unique")
.enabled_when(|workbench| nearest_instance(workbench.document()).is_some());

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

fn apply(workbench: &mut Workbench) {
    let document = workbench.document();
    let Some((instance, name)) = nearest_instance(document).and_then(|root| Some((root.id(), root.prefab()?.clone())))
    else {
        return;
    };
    if document.selection().len() > 1 && document.selection().contains(&instance) {
        return workbench.notices.warn("Select the one instance whose changes are to be applied");
    }
    workbench.try_edit(Command::new(ApplyPrefab(instance)), move |workbench, outcome| match outcome {
        Ok(true) => {
            let count = workbench.document().level().map.relations().instances.count(&name);
            workbench.notices.info(format!("Applied to {name}, which has {} here", counted(count, "instance")));
        }
        Ok(false) => workbench.notices.info(format!("This instance is just as {name} is")),
        Err(refusal) => workbench.report_refusal(&refusal),
    });
}
