//! Duplicating the selection, and repeating that.

use anyhow::bail;
use editor_edit::commands::{Command, Motion};
use editor_edit::wording::counted;
use eframe::egui::Key;
use glam::DVec3;

use crate::formula::Formula;
use crate::workbench::keys::{ctrl, ctrl_shift};
use crate::workbench::{Action, Group, Note, Prompt, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[DUPLICATE, REPEAT, REPEAT_MANY]);
}

pub const DUPLICATE: Action = Action::new(Group::Edit, "Duplicate", "Duplicate", duplicate)
    .found_by("clone copy")
    .keys(&[ctrl(Key::D)])
    .enabled_when(Workbench::has_selection);

pub const REPEAT: Action = Action::new(Group::Edit, "Repeat", "Repeat the last duplicate", |workbench| {
    if let Some(command) = workbench.document().repeat(1) {
        workbench.edit(command);
    }
})
.found_by("array again")
.keys(&[ctrl(Key::R)])
.enabled_when(|workbench| workbench.document().can_repeat())
.repeating();

pub const REPEAT_MANY: Action = Action::new(Group::Edit, "RepeatMany", "Repeat it many times…", ask_how_many)
    .found_by("array duplicate")
    .keys(&[ctrl_shift(Key::R)])
    .enabled_when(|workbench| workbench.document().can_repeat());

fn duplicate(workbench: &mut Workbench) {
    let command = Command::Duplicate(workbench.document().selected_ids(), Motion::by(DVec3::ZERO));
    workbench.edit_then(command, |workbench| {
        workbench.toolbox.activate_default();
        // The copies cover their originals, so nothing else would show that they exist.
        let count = counted(workbench.document().selection().len(), "object");
        workbench.notices.info(format!("Duplicated {count} in place: drag or nudge to move the copy"));
    });
}

fn ask_how_many(workbench: &mut Workbench) {
    let prompt = Prompt::new("Repeat the last duplicate", "Repeat", |workbench, answer| {
        match Formula::parse(answer).map(|formula| formula.apply(0.0)) {
            Some(count) if count.fract() == 0.0 && count >= 1.0 => Ok(workbench.document().repeat(count as usize)),
            _ => bail!("Give a whole number, of 1 or more"),
        }
    });
    workbench
        .open_popup(prompt.field("How many more", "10").note(Note::Weak("How many more copies to add".to_owned())));
}
