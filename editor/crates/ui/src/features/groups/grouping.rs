//! Grouping the selection, taking groups apart, and naming objects.

use editor_edit::commands::Command;
use editor_edit::commands::groups::{self, Identify, Regroup, Ungroup};
use editor_edit::commands::relations::references::{of_properties, single};
use editor_session::document::{Document, SelectionChange};
use eframe::egui::Key;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::syntax::relation::NAME;

use crate::workspace::keys::{ctrl, ctrl_shift, plain};
use crate::workspace::{Action, Group, Prompt, Registry, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[GROUP, UNGROUP, OPEN, TAKE_OUT, RENAME, COPY_ID]);
}

pub const GROUP: Action = Action::new(Group::Groups, "Group", "Group", |workspace| {
    workspace.edit(Command::new(groups::Group { targets: workspace.document().selected_ids(), uid: None, name: None }));
})
.keys(&[ctrl(Key::G)])
.enabled_when(Workspace::has_selection);

pub const UNGROUP: Action = Action::new(Group::Groups, "Ungroup", "Ungroup", |workspace| {
    workspace.edit(Command::new(Ungroup { targets: workspace.document().selected_ids() }));
})
.keys(&[ctrl_shift(Key::G)])
.enabled_when(Workspace::has_selection);

pub const OPEN: Action = Action::new(Group::Groups, "OpenGroup", "Open the group", |workspace| {
    if let Some(group) = selected_group(workspace.document()).map(|group| group.id()) {
        workspace.session.change_selection(SelectionChange::Open(group));
    }
})
.enabled_when(|workspace| selected_group(workspace.document()).is_some());

pub const TAKE_OUT: Action = Action::new(Group::Groups, "TakeOutOfGroup", "Take out of the group", |workspace| {
    let parent = workspace.document().open_groups().get(1).map(Object::id);
    workspace.edit(Command::new(Regroup { targets: workspace.document().selected_ids(), parent }));
})
.enabled_when(|workspace| workspace.has_selection() && workspace.document().open_group().is_some());

pub const RENAME: Action = Action::new(Group::Groups, "Rename", "Rename…", ask_for_name)
    .keys(&[plain(Key::F2)])
    .enabled_when(Workspace::has_selection);

pub const COPY_ID: Action = Action::new(Group::Groups, "CopyId", "Copy the id, to refer to it", copy_id)
    .enabled_when(|workspace| workspace.document().selection().len() == 1);

/// The selection, if that is one group.
pub fn selected_group(document: &Document) -> Option<Object<'_>> {
    let level = document.shown();
    let only = document.selection().first().filter(|_| document.selection().len() == 1)?;
    level.map.object(*only).filter(|object| level.is_group(object) || level.map.has_members(object))
}

fn ask_for_name(workspace: &mut Workspace) {
    let old =
        workspace.document().selected_objects().first().and_then(|first| first.property(NAME)).unwrap_or_default();
    let prompt = Prompt::new("Rename the selection", "Rename", |workspace, name| {
        let change = of_properties(vec![single(NAME, Some(name).filter(|name| !name.is_empty()))]);
        Ok(Some(Command::Set(workspace.document().selection().iter().map(|id| (*id, change.clone())).collect())))
    });
    workspace.open_popup(prompt.field("Its name", old.join("; ")));
}

fn copy_id(workspace: &mut Workspace) {
    let Some(&object) = workspace.document().selection().first() else { return };
    workspace.try_edit(Command::new(Identify(object)), move |workspace, outcome| {
        if let Err(refusal) = outcome {
            return workspace.report_refusal(&refusal);
        }
        if let Some(uid) = workspace.document().level().map.object(object).and_then(|object| object.uid()).cloned() {
            workspace.ctx.copy_text(uid.to_string());
            workspace.notices.info(format!("Copied {uid}: paste it into a property of another object"));
        }
    });
}
