//! Grouping the selection, taking groups apart, and naming objects.

use editor_edit::commands::Command;
use editor_edit::commands::groups::{self, Identify, Regroup, Ungroup};
use editor_edit::commands::relations::references::{of_properties, single};
use editor_session::document::{Document, SelectionChange};
use eframe::egui::Key;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::syntax::relation::NAME;

use crate::workbench::keys::{ctrl, ctrl_shift, plain};
use crate::workbench::{Action, Group, Prompt, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[GROUP, UNGROUP, OPEN, TAKE_OUT, RENAME, COPY_ID]);
}

pub const GROUP: Action = Action::new(Group::Groups, "Group", "Group", |workbench| {
    workbench.edit(Command::new(groups::Group { targets: workbench.document().selected_ids(), uid: None, name: None }));
})
.found_by("parent")
.keys(&[ctrl(Key::G)])
.enabled_when(Workbench::has_selection);

pub const UNGROUP: Action = Action::new(Group::Groups, "Ungroup", "Ungroup", |workbench| {
    workbench.edit(Command::new(Ungroup { targets: workbench.document().selected_ids() }));
})
.found_by("unparent explode")
.keys(&[ctrl_shift(Key::G)])
.enabled_when(Workbench::has_selection);

pub const OPEN: Action = Action::new(Group::Groups, "OpenGroup", "Open the group", |workbench| {
    if let Some(group) = selected_group(workbench.document()).map(|group| group.id()) {
        workbench.session.change_selection(SelectionChange::Open(group));
    }
})
.found_by("enter edit prefab")
.enabled_when(|workbench| selected_group(workbench.document()).is_some());

pub const TAKE_OUT: Action = Action::new(Group::Groups, "TakeOutOfGroup", "Take out of the group", |workbench| {
    let parent = workbench.document().open_groups().get(1).map(Object::id);
    workbench.edit(Command::new(Regroup { targets: workbench.document().selected_ids(), parent }));
})
.found_by("unparent detach")
.enabled_when(|workbench| workbench.has_selection() && workbench.document().open_group().is_some());

pub const RENAME: Action = Action::new(Group::Groups, "Rename", "Rename…", ask_for_name)
    .found_by("name")
    .keys(&[plain(Key::F2)])
    .enabled_when(Workbench::has_selection);

pub const COPY_ID: Action = Action::new(Group::Groups, "CopyId", "Copy the id, to refer to it", copy_id)
    .found_by("uid reference")
    .enabled_when(|workbench| workbench.document().selection().len() == 1);

/// The selection, if that is one group.
pub fn selected_group(document: &Document) -> Option<Object<'_>> {
    let level = document.shown();
    let only = document.selection().first().filter(|_| document.selection().len() == 1)?;
    level.map.object(*only).filter(|object| level.is_group(object) || level.map.has_members(object))
}

fn ask_for_name(workbench: &mut Workbench) {
    let old =
        workbench.document().selected_objects().first().and_then(|first| first.property(NAME)).unwrap_or_default();
    let prompt = Prompt::new("Rename the selection", "Rename", |workbench, name| {
        let change = of_properties(vec![single(NAME, Some(name).filter(|name| !name.is_empty()))]);
        Ok(Some(Command::Set(workbench.document().selection().iter().map(|id| (*id, change.clone())).collect())))
    });
    workbench.open_popup(prompt.field("Its name", old.join("; ")));
}

fn copy_id(workbench: &mut Workbench) {
    let Some(&object) = workbench.document().selection().first() else { return };
    workbench.try_edit(Command::new(Identify(object)), move |workbench, outcome| {
        if let Err(refusal) = outcome {
            return workbench.report_refusal(&refusal);
        }
        if let Some(uid) = workbench.document().level().map.object(object).and_then(|object| object.uid()).cloned() {
            workbench.ctx.copy_text(uid.to_string());
            workbench.notices.info(format!("Copied {uid}: paste it into a property of another object"));
        }
    });
}
