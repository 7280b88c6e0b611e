//! Carries out what was asked for during a frame.

mod availability;
mod clipboard;
mod edits;
mod errands;
mod help;
mod land;
mod objects;
mod play;
mod types;
mod versions;
mod zones;

use editor_app::manual;
use editor_exchange::export::{Export, Scope};
use editor_exchange::import;
use editor_session::document::Choose;
use editor_session::settings::{Bookmark, Theme};
use editor_session::tools::{AxisView, Intent, Situation};
use eframe::egui;
use engine_render::Quality;
use glam::Vec3Swizzles;

use super::actions::{Action, Group, Press};
use super::dock::{Layout, Tab};
use super::files::{Leaving, Then};
use super::notices::Tone;
use super::panels::Entry;
use super::popups::{KeysDialog, LandForm, Picker, PictureForm, Popup, Prompt};
use super::viewport::Subject;
use super::{Editor, Request};

pub(super) use clipboard::Destination;
pub(super) use errands::Errand;
pub(super) use objects::Nudging;
pub(super) use types::ModelUse;

impl Request {
    fn counts_on_text(&self) -> bool {
        matches!(self, Self::FixAll(_))
            || matches!(self, Self::Document(Intent::Edit(command)) if command.counts_on_text())
    }
}

impl Editor {
    pub(super) fn apply(&mut self, ctx: &egui::Context, request: Request) {
        if self.job.is_running() {
            return self.job.waiting.push(request);
        }
        // What is being typed belongs to the objects selected now, and to the save that may come next.
        if !matches!(request, Request::Typed(_) | Request::Complain(_)) {
            self.panels.inspector.finish_typing(ctx).iter().for_each(|entry| self.enter(entry));
            if self.job.is_running() {
                return self.job.waiting.push(request);
            }
            // What was asked for was worked out from the map as it stood before that text.
            match (self.apply_source(), &request) {
                (true, Request::ShowSource(_)) => return,
                (true, request) if request.counts_on_text() => {
                    return self.notices.add(Tone::Warning, "Your typing was applied instead: ask for that fix again");
                }
                _ => {}
            }
        }
        if matches!(request, Request::UseTool(_) | Request::Carry(_) | Request::NewMap(_) | Request::Open(_)) {
            self.finish_gesture(ctx);
            if self.job.is_running() {
                return self.job.waiting.push(request);
            }
        }
        match request {
            Request::ApplySource => {}
            Request::ShowSource(spot) => {
                self.panels.source.show_spot(&self.document, spot);
                self.layout.reveal(Tab::Source);
            }
            Request::Document(intent) => self.intend(intent),
            Request::Action(action) => {
                self.act(ctx, Press { action, is_repeat: false, modifiers: egui::Modifiers::NONE })
            }
            Request::Key(press) => self.act(ctx, press),
            Request::Typed(entry) => self.enter(&entry),
            Request::GoToStep(done) => {
                self.abandon_path();
                self.go_to_step(done);
            }
            Request::UseTool(tool) => {
                self.abandon_path();
                self.toolbox.set_tool(tool);
            }
            Request::Carry(stamp) => {
                self.abandon_path();
                self.toolbox.carry(stamp);
            }
            Request::SetOptions(options) => self.settings.tools = *options,
            Request::NewMap(grid) => self.leave(ctx, Leaving::New(grid)),
            Request::ChooseFileFor(errand) => self.choose_file_for(ctx, errand),
            Request::FlyTo(zone) => {
                self.viewport.frame(&self.document, Subject::Zone(zone));
                self.show_viewport_unless_playing();
            }
            Request::Frame(bounds) => {
                let (level, point) = (self.document.level(), bounds.centre().xz());
                let is_here = self
                    .document
                    .current_zone()
                    .and_then(|it| level.footprint(it))
                    .is_some_and(|it| it.contains(point));
                level
                    .zone_at(point)
                    .map(|zone| zone.id())
                    .filter(|_| !is_here)
                    .into_iter()
                    .for_each(|zone| self.document.make_current(zone));
                self.viewport.frame_bounds(&bounds);
                self.show_viewport_unless_playing();
            }
            Request::CompareWithEarlierSave(index) => self.compare_with_earlier_save(index),
            Request::Revert(row) => self.revert(row),
            Request::Settle(ids, takes_theirs) => {
                self.abandon_drag();
                self.run_job("Settling", self.document.plan_settlement(ids, takes_theirs), |editor, it| {
                    editor.document.settle(it)
                });
            }
            Request::View(view) => self.viewport.set_view(&self.document, view),
            Request::GoToBookmark(index) => self.viewport.go_to_bookmark(index),
            Request::RemoveBookmark(index) => self.viewport.remove_bookmark(index),
            Request::Ask(question) => self.popup = Some(Popup::Prompt(Prompt::new(question, self))),
            Request::FixAll(problems) => self.fix_all(problems),
            Request::Accept(command) => self.accept(command),
            Request::EditType(name) => self.edit_type(&name),
            Request::CopyWithheld(withheld) => self.copy_withheld(&withheld),
            Request::Relink(name) => self.choose_relink(ctx, &name),
            Request::Open(paths) => self.open_any(ctx, paths),
            Request::ToggleTab(tab) => self.layout.toggle(tab),
            Request::ShowTab(tab) => self.layout.reveal(tab),
            Request::Complain(message) => self.notices.add(Tone::Error, message),
        }
    }

    /// Models and folders become types. Anything else is taken for a map.
    fn open_any(&mut self, ctx: &egui::Context, paths: Vec<std::path::PathBuf>) {
        let (models, others): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| path.is_dir() || import::is_model(path));
        match others.into_iter().next() {
            Some(map) if models.is_empty() => self.leave(ctx, Leaving::Open(map, None)),
            _ => self.start_import(ctx, models),
        }
    }

    fn enter(&mut self, entry: &Entry) {
        match entry.command(self.document.level()) {
            Ok(command) => self.intend(Intent::Edit(command)),
            Err(message) => self.notices.add(Tone::Error, message),
        }
    }

    pub(super) fn intend(&mut self, intent: Intent) {
        match intent {
            Intent::Edit(command) => self.edit(command),
            Intent::Preview(command) => {
                if let Err(refusal) = self.document.preview(&command) {
                    self.notices.add(Tone::Error, format!("Not changed: {refusal}"));
                    self.abandon_drag();
                }
            }
            Intent::CancelPreview => self.document.cancel_preview(),
            Intent::Choose(choose) => self.document.choose(choose),
            Intent::Veil(veil) => self.document.veil(veil),
            Intent::MakeCurrent(zone) => self.document.make_current(zone),
        }
    }

    /// True if the map changed. Text that is refused stays in the panel.
    fn apply_source(&mut self) -> bool {
        let Some(text) = self.panels.source.typed() else { return false };
        match text.command(&self.document.level().map).and_then(|command| self.document.execute(&command)) {
            Ok(_) => self.panels.source.drop_typed(),
            Err(refusal) => {
                self.notices.add(Tone::Error, format!("The Source panel's text is not in the map: {refusal}"))
            }
        }
        self.panels.source.typed().is_none()
    }

    /// Makes a step of the drag, stroke or path in progress, as far as it has got. That may start a job.
    pub(super) fn finish_gesture(&mut self, ctx: &egui::Context) {
        let (lens, time) = (self.viewport.lens(), self.viewport.time());
        let situation = Situation { document: &self.document, lens, time, options: &self.settings.tools };
        let intents = self.toolbox.finish(&situation).into_iter().map(Request::Document);
        for request in intents.chain(self.panels.inspector.finish_drag(&self.document)) {
            self.apply(ctx, request);
        }
    }

    /// True if there was one.
    pub(super) fn abandon_drag(&mut self) -> bool {
        let was_dragging = self.toolbox.is_held() | self.panels.abandon_drag();
        self.toolbox.abandon();
        self.document.cancel_preview();
        was_dragging
    }

    fn act(&mut self, ctx: &egui::Context, press: Press) {
        use Action::*;
        let action = press.action;
        if self.toolbox.is_drawing_path() && matches!(action, Delete | Undo) {
            return self.toolbox.take_back_corner();
        }
        // In mid-drag an edit only cancels it: there is nothing settled yet to undo or delete.
        let goes_on = action.confines()
            || matches!(action, ToggleSnap | ToggleGrid | FinishPath | SmallerBrush | LargerBrush)
            || (self.toolbox.is_drawing_path() && action.group() == Group::View)
            || (self.toolbox.is_carrying() && matches!(action, TurnLeft | TurnRight));
        let only_cancels = matches!(action.group(), Group::Edit | Group::Select | Group::Arrange | Group::Zone);
        if !goes_on && !only_cancels {
            self.finish_gesture(ctx);
            if self.job.is_running() {
                return self.job.waiting.push(Request::Key(press));
            }
        }
        if (!goes_on && self.abandon_drag() && only_cancels) || !self.is_enabled(action) {
            return;
        }
        if matches!(action, Undo | Redo) {
            self.notices.withdraw_offers();
        }
        let (switched, scale) = (self.is_on(action) != Some(true), self.settings.interface_scale);
        let (document, viewport, settings) = (&self.document, &mut self.viewport, &mut self.settings);
        match action {
            New => self.popup = Some(Popup::Land(LandForm::new_map())),
            ExportOldFormat => self.choose_file_for(ctx, Errand::Export(Export::OldFormat)),
            ExportGlb | ExportZoneGlb | ExportSelectionGlb => {
                let scope = match action {
                    ExportGlb => Scope::World,
                    ExportZoneGlb => Scope::Zones(document.current_zone().map(|zone| zone.id()).into_iter().collect()),
                    _ => Scope::Objects(document.selected_ids()),
                };
                self.choose_file_for(ctx, Errand::Export(Export::Glb(scope)));
            }
            ExportPicture => self.popup = Some(Popup::Picture(PictureForm::default())),
            Open => self.leave(ctx, Leaving::ChooseMap),
            OpenSample => self.leave(ctx, Leaving::Sample),
            Quit => self.leave(ctx, Leaving::Quit),
            Save => self.save(ctx, Then::Nothing),
            SaveAs => self.save_as(ctx, Then::Nothing),
            ToggleOwnFileChooser => settings.own_file_chooser = switched,
            Undo => self.go_to_step(document.history().progress().0.saturating_sub(1)),
            Redo => self.go_to_step(document.history().progress().0 + 1),
            Cancel if self.toolbox.stop_placing() => {}
            Cancel => self.document.choose(Choose::Only(Vec::new())),
            Cut | Copy => self.copy(action == Cut),
            Paste | PasteInPlace => self.ask_for_paste(ctx, action == PasteInPlace),
            SelectTool | MoveTool | RotateTool | ScaleTool => {
                action.tool().into_iter().for_each(|it| self.toolbox.set_tool(it))
            }
            ToggleSnap => settings.tools.snap = switched,
            ToggleLocalAxes => settings.tools.local_axes = switched,
            ToggleOwnOrigins => settings.tools.own_origins = switched,
            ConstrainX | ConstrainY | ConstrainZ => self.toolbox.constrain(action as usize - ConstrainX as usize),
            AddModel | AddModelFolder => self.choose_model(ctx, ModelUse::Add, action == AddModelFolder),
            EditType => self.type_in_hand().iter().for_each(|name| self.edit_type(name)),
            Relink => self.type_in_hand().iter().for_each(|name| self.choose_relink(ctx, name)),
            Frame => {
                viewport.frame(document, Subject::Selection);
                self.show_viewport_unless_playing();
            }
            FrameLocation => viewport.frame(document, Subject::Location),
            ViewTop | ViewFront | ViewSide | ViewPerspective => viewport.set_view(document, action.view().flatten()),
            ViewOpposite => viewport.set_view(document, viewport.axis_view().map(AxisView::opposite)),
            AddBookmark => self.add_bookmark(),
            Bookmark1 | Bookmark2 | Bookmark3 | Bookmark4 | Bookmark5 => {
                viewport.go_to_bookmark(action as usize - Bookmark1 as usize)
            }
            ToggleGrid => settings.grid = switched,
            ToggleBorders => settings.zone_borders = switched,
            ToggleAnimations => settings.animations = switched,
            ToggleQuality => settings.quality = Some(if switched { Quality::High } else { Quality::Low }),
            Commands => self.popup = Some(Popup::Picker(Picker::of_commands(ctx, self))),
            Help => self.popup = Some(Popup::Keys(KeysDialog::default())),
            Tutorial => self.open_manual(ctx, manual::TUTORIAL),
            Manual => self.open_manual(ctx, manual::CONTENTS),
            FirstSteps => settings.first_steps = switched,
            About => self.dialog = Some(super::files::Dialog::Message { title: "Map Editor", message: self.about() }),
            ShowProblems => self.layout.reveal(Tab::Problems),
            ShowSource => self.layout.reveal(Tab::Source),
            ResetLayout => self.layout = Layout::default(),
            DarkTheme => settings.theme = Theme::Dark,
            LightTheme => settings.theme = Theme::Light,
            SystemTheme => settings.theme = Theme::System,
            Enlarge => self.scale_interface(scale + 0.1),
            Shrink => self.scale_interface(scale - 0.1),
            UsualSize => self.scale_interface(1.0),
            _ if action.group() == Group::Versions => self.act_on_versions(ctx, action),
            _ if action.group() == Group::Play => self.act_on_play(ctx, action),
            _ if action.group() == Group::Land => self.act_on_land(action),
            _ if action.group() == Group::Zone => self.act_on_zone(ctx, action),
            _ => self.act_on_objects(ctx, press),
        }
    }

    fn show_viewport_unless_playing(&mut self) {
        if self.play().is_none() {
            self.layout.reveal(Tab::Viewport);
        }
    }

    fn scale_interface(&mut self, scale: f32) {
        self.settings.interface_scale = (super::theme::within_limits(scale) * 10.0).round() / 10.0;
    }

    fn add_bookmark(&mut self) {
        let (pose, bookmarks) = (self.viewport.pose(), &mut self.viewport.bookmarks);
        let mut names = (bookmarks.len() + 1..).map(|number| format!("View {number}"));
        let name = names.find(|name| bookmarks.iter().all(|it| it.name != *name)).unwrap_or_default();
        self.notices.add(Tone::Info, format!("Bookmarked as {name}, in View > Bookmarks"));
        bookmarks.push(Bookmark { name, pose });
    }
}
