//! Copying and pasting objects as map text, through the system's clipboard. Pasting files does what dropping them does.

use std::path::PathBuf;
use std::sync::Arc;

use editor_edit::commands::{Command, FEW_OBJECTS, Fragment};
use editor_edit::wording::counted;
use editor_session::tools::{Placement, ToolContext, ToolOptions};
use eframe::egui::{self, Key};
use engine_level::Level;
use engine_map::{EditError, ObjectId};
use glam::DVec2;

use super::file_list::files_listed_in;
use super::replace::delete_selection;
use crate::workbench::keys::{ctrl, ctrl_shift};
use crate::workbench::{Action, Feature, Group, Registry, Workbench};

/// How long the system may take to hand over the clipboard's text.
const SECONDS_TO_WAIT: f64 = 2.0;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[CUT, COPY, PASTE, PASTE_IN_PLACE]);
    registry.add_feature::<AwaitedPaste>();
    registry.add_feature::<PastedFiles>();
}

pub const CUT: Action = Action::new(Group::Edit, "Cut", "Cut", |workbench| {
    copy_then(workbench, |workbench, _| delete_selection(workbench))
})
.keys(&[ctrl(Key::X)])
.enabled_when(Workbench::has_selection);

pub const COPY: Action = Action::new(Group::Edit, "Copy", "Copy", |workbench| {
    copy_then(workbench, |workbench, count| workbench.notices.info(format!("Copied {}", counted(count, "object"))));
})
.keys(&[ctrl(Key::C)])
.enabled_when(Workbench::has_selection);

pub const PASTE: Action = Action::new(Group::Edit, "Paste", "Paste at the cursor", |workbench| {
    ask_for_paste(workbench, PasteTarget::At(workbench.camera.aim()));
})
.keys(&[ctrl(Key::V)])
.enabled_when(|workbench| workbench.document().current_zone().is_some());

pub const PASTE_IN_PLACE: Action = Action::new(Group::Edit, "PasteInPlace", "Paste in place", |workbench| {
    ask_for_paste(workbench, PasteTarget::InPlace);
})
.keys(&[ctrl_shift(Key::V)])
.enabled_when(|workbench| workbench.document().current_zone().is_some());

#[derive(Clone, Copy)]
enum PasteTarget {
    InPlace,
    /// A point of the viewport.
    At(DVec2),
}

/// Where the text that has been asked for should go, and the time at which to give up.
#[derive(Default)]
struct AwaitedPaste(Option<(PasteTarget, f64)>);

impl Feature for AwaitedPaste {}

/// The files that a paste has named, until the shell opens them.
#[derive(Default)]
struct PastedFiles(Vec<PathBuf>);

impl Feature for PastedFiles {}

pub fn take_pasted_files(workbench: &mut Workbench) -> Vec<PathBuf> {
    std::mem::take(&mut workbench.feature_mut::<PastedFiles>().0)
}

struct Copied {
    text: String,
    count: usize,
    warning: Option<String>,
}

fn write_objects(level: &Level, ids: Vec<ObjectId>) -> Result<Copied, EditError> {
    let objects = level.map.objects(ids);
    Ok(Copied {
        text: Fragment::write(level, &objects)?,
        count: objects.iter().filter(|object| !object.is_terrain()).count(),
        warning: Fragment::warning(level, &objects),
    })
}

/// Puts the selection on the clipboard, and then tells `then` how many objects that was.
fn copy_then(workbench: &mut Workbench, then: fn(&mut Workbench, usize)) {
    let level = workbench.document().level().clone();
    let ids = workbench.document().selected_ids();
    let finish = move |workbench: &mut Workbench, copied: Result<Copied, EditError>| match copied {
        Ok(Copied { text, count, warning }) => {
            workbench.notices.warn_of(warning);
            workbench.ctx.copy_text(text);
            then(workbench, count);
        }
        Err(refusal) => workbench.notices.error(format!("Not copied: {refusal}")),
    };
    if ids.len() <= FEW_OBJECTS {
        finish(workbench, write_objects(&level, ids));
    } else {
        workbench.run_job("Copying", move || write_objects(&level, ids), finish);
    }
}

/// Ctrl+V brings its text along. Any other way of pasting must ask the system, which answers some frames later.
fn ask_for_paste(workbench: &mut Workbench, target: PasteTarget) {
    let deadline = workbench.ctx.input(|input| input.time) + SECONDS_TO_WAIT;
    workbench.feature_mut::<AwaitedPaste>().0 = Some((target, deadline));
    take_paste(workbench);
    if workbench.feature::<AwaitedPaste>().0.is_some() {
        workbench.ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
    }
}

/// Pastes this frame's text, if that is awaited, and takes it from whatever else would. Call it before the panels.
pub fn take_paste(workbench: &mut Workbench) {
    let Some((target, deadline)) = workbench.feature_mut::<AwaitedPaste>().0.take() else { return };
    let is_paste = |event: &mut egui::Event| matches!(event, egui::Event::Paste(_));
    let pasted = workbench.ctx.input_mut(|input| input.events.extract_if(.., is_paste).last());
    let Some(egui::Event::Paste(text)) = pasted else {
        workbench.ctx.request_repaint();
        if workbench.ctx.input(|input| input.time) < deadline {
            workbench.feature_mut::<AwaitedPaste>().0 = Some((target, deadline));
        } else {
            workbench.notices.warn("The clipboard holds no text");
        }
        return;
    };
    if let Some(paths) = files_listed_in(&text) {
        workbench.feature_mut::<PastedFiles>().0 = paths;
        return workbench.ctx.request_repaint();
    }
    let parse = move || Fragment::parse(&text);
    workbench.run_job("Pasting", parse, move |workbench, parsed| match parsed {
        Ok(fragment) => paste(workbench, Arc::new(fragment), target),
        Err(cause) => workbench.notices.error(format!("The clipboard was not pasted: {cause}")),
    });
}

fn paste(workbench: &mut Workbench, fragment: Arc<Fragment>, target: PasteTarget) {
    const NO_GROUND: &str = "Nothing was pasted: there is no ground under the cursor";
    let PasteTarget::At(point) = target else {
        return match workbench.document().current_zone().map(|zone| zone.id()) {
            Some(zone) => workbench.edit(Command::Paste { fragment, zone, landing: None }),
            None => workbench.notices.error(NO_GROUND),
        };
    };
    // With no ghost to warn of it, a whole village must not land on top of a tree.
    let place_on_objects = workbench.settings.tools.place_on_objects && fragment.objects().len() == 1;
    let options = &ToolOptions { place_on_objects, ..workbench.settings.tools.clone() };
    let context = ToolContext { options, ..workbench.tool_context() };
    let Some(placement) = Placement::under(&context, point, false) else { return workbench.notices.error(NO_GROUND) };
    match placement.require_ground(workbench.document().level()) {
        Ok(()) => workbench.edit(Command::Paste { fragment, zone: placement.zone, landing: Some(placement.landing) }),
        Err(unknown) => workbench.notices.error(format!("Nothing was pasted: {unknown}")),
    }
}
