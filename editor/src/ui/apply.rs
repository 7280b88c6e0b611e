//! Carries out what was asked for during a frame.

use std::sync::Arc;

use eframe::egui;
use engine_core::render::Quality;
use engine_core::runtime::{Play, Start};
use glam::Vec3Swizzles;

use super::actions::Action;
use super::dock::{Layout, Tab};
use super::files::Leaving;
use super::notices::Tone;
use super::panels::Entry;
use super::viewport::Subject;
use super::{Editor, Request};
use crate::edit::Command;
use crate::tools::{GizmoKind, Intent, Tool};

impl Action {
    /// The tool that it switches to.
    pub(super) fn tool(self) -> Option<Tool> {
        match self {
            Self::SelectTool => Some(Tool::Select),
            Self::MoveTool => Some(Tool::Gizmo(GizmoKind::Move)),
            Self::RotateTool => Some(Tool::Gizmo(GizmoKind::Rotate)),
            Self::ScaleTool => Some(Tool::Gizmo(GizmoKind::Scale)),
            _ => None,
        }
    }
}

impl Editor {
    pub(super) fn is_enabled(&self, action: Action) -> bool {
        let (is_editing, history) = (self.play().is_none(), self.document.history());
        match action {
            Action::Undo => is_editing && history.undo_label().is_some(),
            Action::Redo => is_editing && history.redo_label().is_some(),
            Action::Delete => is_editing && !self.document.selection().is_empty(),
            Action::Play | Action::PlayFromCursor => is_editing && self.document.current_zone().is_some(),
            Action::Stop => !is_editing,
            Action::Frame | Action::FrameLocation => is_editing,
            _ => is_editing || action.tool().is_none(),
        }
    }

    pub(super) fn apply(&mut self, ctx: &egui::Context, request: Request) {
        // What is being typed belongs to the objects selected now, and to the save that may come next.
        if !matches!(request, Request::Typed(_) | Request::Complain(_)) {
            self.panels.inspector.finish_typing(ctx).iter().for_each(|entry| self.enter(entry));
        }
        match request {
            Request::Document(intent) => self.intend(intent),
            Request::Action(action) => self.act(ctx, action),
            Request::Typed(entry) => self.enter(&entry),
            Request::UseTool(tool) => self.toolbox.set_tool(tool),
            Request::FlyTo(zone) => self.viewport.frame(&self.document, Subject::Zone(zone)),
            Request::Open(path) => self.leave(ctx, Leaving::Open(path)),
            Request::ToggleTab(tab) => self.layout.toggle(tab),
            Request::Complain(message) => self.notices.add(Tone::Error, message),
        }
    }

    fn enter(&mut self, entry: &Entry) {
        match entry.command(&self.document.level().map) {
            Ok(command) => self.intend(Intent::Edit(command)),
            Err(message) => self.notices.add(Tone::Error, message),
        }
    }

    fn intend(&mut self, intent: Intent) {
        match intent {
            Intent::Edit(command) => match self.document.execute(&command) {
                Ok(warnings) => self.notices.warn_of(warnings),
                Err(refusal) => self.notices.add(Tone::Error, format!("Not changed: {refusal}")),
            },
            Intent::Preview(command) => {
                if let Err(refusal) = self.document.preview(&command) {
                    self.notices.add(Tone::Error, format!("Not changed: {refusal}"));
                    self.abandon_drag();
                }
            }
            Intent::CancelPreview => self.document.cancel_preview(),
            Intent::Select(objects) => self.document.select(Arc::new(objects.into_iter().collect())),
            Intent::Toggle(object) => {
                let mut selection = self.document.selection().clone();
                let objects = Arc::make_mut(&mut selection);
                if !objects.remove(&object) {
                    objects.insert(object);
                }
                self.document.select(selection);
            }
            Intent::MakeCurrent(zone) => self.document.make_current(zone),
        }
    }

    /// True if there was one.
    pub(super) fn abandon_drag(&mut self) -> bool {
        let was_dragging = self.toolbox.is_dragging() | self.panels.inspector.abandon_scrub();
        self.toolbox.abandon();
        self.document.cancel_preview();
        was_dragging
    }

    fn act(&mut self, ctx: &egui::Context, action: Action) {
        // In mid-drag these only cancel it: there is nothing settled yet to undo or delete.
        let only_cancels = matches!(action, Action::Cancel | Action::Undo | Action::Redo | Action::Delete);
        if (self.abandon_drag() && only_cancels) || !self.is_enabled(action) {
            return;
        }
        let switched = self.is_on(action) != Some(true);
        match action {
            Action::New => self.leave(ctx, Leaving::New),
            Action::Open => self.leave(ctx, Leaving::ChooseMap),
            Action::OpenSample => self.leave(ctx, Leaving::Sample),
            Action::Quit => self.leave(ctx, Leaving::Quit),
            Action::Save => self.save(ctx, None),
            Action::SaveAs => self.save_as(ctx, None),
            Action::Undo => self.document.undo(),
            Action::Redo => self.document.redo(),
            Action::Delete => self.delete_selection(),
            Action::Cancel if self.toolbox.stop_placing() => {}
            Action::Cancel => self.intend(Intent::Select(Vec::new())),
            Action::SelectTool | Action::MoveTool | Action::RotateTool | Action::ScaleTool => {
                action.tool().into_iter().for_each(|tool| self.toolbox.set_tool(tool));
            }
            Action::Frame => self.viewport.frame(&self.document, Subject::Selection),
            Action::FrameLocation => self.viewport.frame(&self.document, Subject::Location),
            Action::ToggleGrid => self.settings.grid = switched,
            Action::ToggleBorders => self.settings.zone_borders = switched,
            Action::ToggleAnimations => self.settings.animations = switched,
            Action::ToggleQuality => self.settings.quality = Some(if switched { Quality::High } else { Quality::Low }),
            Action::ToggleOwnFileChooser => self.settings.own_file_chooser = switched,
            Action::ShowProblems => self.layout.reveal(Tab::Problems),
            Action::ResetLayout => self.layout = Layout::default(),
            Action::Play => self.start_playing(false),
            Action::PlayFromCursor => self.start_playing(true),
            Action::Stop => self.viewport.stop_playing(ctx),
            Action::Help => self.shows_help = true,
        }
    }

    /// A terrain that is selected along with other objects stays. Alone, it gets the refusal.
    fn delete_selection(&mut self) {
        let objects = self.document.selected_objects();
        let has_others = objects.iter().any(|object| !object.is_terrain());
        let targets = objects.iter().filter(|object| !(has_others && object.is_terrain())).map(|object| object.id());
        self.intend(Intent::Edit(Command::Remove(targets.collect())));
    }

    /// Starts on the ground under the cursor, or else in the current zone at what the camera looks at.
    fn start_playing(&mut self, from_cursor: bool) {
        let document = &self.document;
        let (under_cursor, ahead) = self.viewport.ground_in_view(document);
        let current = document.current_zone().map(|zone| zone.id());
        let ground = under_cursor.filter(|_| from_cursor).or(ahead.filter(|hit| Some(hit.zone) == current));
        let mut start = Start::default();
        (start.zone, start.at) = (ground.map(|hit| hit.zone).or(current), ground.map(|hit| hit.point.xz()));
        start.yaw = self.viewport.yaw();
        match Play::start_from(document.level().clone(), document.scene().clone(), start) {
            Ok(play) => {
                self.viewport.start_playing(play);
                self.layout.reveal(Tab::Viewport);
            }
            Err(error) => self.notices.add(Tone::Error, format!("Cannot play: {error}")),
        }
    }
}
