//! Selecting by command, and hiding, isolating and locking what is selected.

use editor_session::document::{SelectionChange, VisibilityChange};
use eframe::egui::Key;
use engine_level::scene::Marks;

use crate::workbench::keys::{alt, ctrl, ctrl_shift, plain, shift};
use crate::workbench::{Action, Group, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SELECT_ALL, SELECT_ZONE, SELECT_TYPE, INVERT, RESELECT]);
    registry.add_actions(HIDING);
    registry.add_actions(LOCKING);
}

pub const HIDING: &[Action] = &[HIDE, HIDE_TYPE, ISOLATE, ISOLATE_TYPE, SHOW_ALL];
pub const LOCKING: &[Action] = &[LOCK, LOCK_TYPE, UNLOCK_ALL];

pub const SELECT_ALL: Action = Action::new(Group::Select, "SelectAll", "Select all", |workbench| {
    workbench.session.change_selection(SelectionChange::All);
})
.keys(&[ctrl(Key::A)]);

pub const SELECT_ZONE: Action = Action::new(Group::Select, "SelectZone", "Select all in the zone", |workbench| {
    workbench.session.change_selection(SelectionChange::AllInZone);
})
.keys(&[ctrl_shift(Key::A)]);

pub const SELECT_TYPE: Action = Action::new(Group::Select, "SelectType", "Select all of the type", |workbench| {
    workbench.session.change_selection(SelectionChange::Alike);
})
.found_by("similar matching same")
.keys(&[shift(Key::A)])
.enabled_when(Workbench::has_selection);

pub const INVERT: Action = Action::new(Group::Select, "Invert", "Invert the selection", |workbench| {
    workbench.session.change_selection(SelectionChange::Inverse);
})
.found_by("inverse")
.keys(&[ctrl(Key::I)]);

pub const RESELECT: Action = Action::new(Group::Select, "Reselect", "Back to the last selection", |workbench| {
    workbench.session.change_selection(SelectionChange::Last);
})
.found_by("previous")
.keys(&[alt(Key::A)]);

const HIDE: Action = Action::new(Group::Select, "Hide", "Hide", |workbench| {
    workbench.session.change_visibility(VisibilityChange::Hide(selected_objects(workbench)));
})
.keys(&[plain(Key::H)])
.enabled_when(Workbench::has_selection);

const HIDE_TYPE: Action = Action::new(Group::Select, "HideType", "Hide the type", |workbench| {
    workbench.session.change_visibility(VisibilityChange::Hide(selected_types(workbench)));
})
.keys(&[shift(Key::H)])
.enabled_when(Workbench::has_selection);

const ISOLATE: Action = Action::new(Group::Select, "Isolate", "Isolate", |workbench| {
    toggle_isolation(workbench, isolates_objects(workbench), selected_objects(workbench));
})
.found_by("solo local view")
.keys(&[plain(Key::I)])
.enabled_when(can_toggle_isolation)
.on_when(isolates_objects);

const ISOLATE_TYPE: Action = Action::new(Group::Select, "IsolateType", "Isolate the type", |workbench| {
    toggle_isolation(workbench, isolates_types(workbench), selected_types(workbench));
})
.keys(&[shift(Key::I)])
.enabled_when(can_toggle_isolation)
.on_when(isolates_types);

pub const SHOW_ALL: Action = Action::new(Group::Select, "ShowAll", "Show all", |workbench| {
    workbench.session.change_visibility(VisibilityChange::ShowAll);
})
.found_by("unhide reveal")
.keys(&[alt(Key::H)])
.enabled_when(|workbench| {
    let mask = workbench.document().scene().mask();
    !mask.hidden.is_empty() || mask.isolated.is_some()
});

const LOCK: Action = Action::new(Group::Select, "Lock", "Lock", |workbench| {
    workbench.session.change_visibility(VisibilityChange::Lock(selected_objects(workbench)));
})
.found_by("freeze")
.keys(&[plain(Key::L)])
.enabled_when(Workbench::has_selection);

const LOCK_TYPE: Action = Action::new(Group::Select, "LockType", "Lock the type", |workbench| {
    workbench.session.change_visibility(VisibilityChange::Lock(selected_types(workbench)));
})
.keys(&[shift(Key::L)])
.enabled_when(Workbench::has_selection);

pub const UNLOCK_ALL: Action = Action::new(Group::Select, "UnlockAll", "Unlock all", |workbench| {
    workbench.session.change_visibility(VisibilityChange::UnlockAll);
})
.found_by("unfreeze")
.keys(&[alt(Key::L)])
.enabled_when(|workbench| !workbench.document().locked().is_empty());

fn selected_objects(workbench: &Workbench) -> Marks {
    workbench.document().selected_marks(false)
}

fn selected_types(workbench: &Workbench) -> Marks {
    workbench.document().selected_marks(true)
}

fn isolated(workbench: &Workbench) -> Option<&Marks> {
    workbench.document().scene().mask().isolated.as_ref()
}

fn isolates_objects(workbench: &Workbench) -> bool {
    isolated(workbench).is_some_and(|marks| marks.types.is_empty())
}

fn isolates_types(workbench: &Workbench) -> bool {
    isolated(workbench).is_some_and(|marks| !marks.types.is_empty())
}

fn can_toggle_isolation(workbench: &Workbench) -> bool {
    workbench.has_selection() || isolated(workbench).is_some()
}

fn toggle_isolation(workbench: &mut Workbench, is_on: bool, selected: Marks) {
    let isolated = if is_on || !workbench.has_selection() { None } else { Some(selected) };
    workbench.session.change_visibility(VisibilityChange::Isolate(isolated));
}
