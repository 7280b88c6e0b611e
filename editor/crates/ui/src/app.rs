//! The editor's state, and the order of one frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use editor_app::manual::Manual;
use editor_exchange::import::Imported;
use editor_session::document::{CHECKING_TIME, Document};
use editor_session::settings::{SETTINGS_FILE, Settings, SettingsFolder};
use editor_session::starter;
use editor_session::tools::{Doing, LandTool, Lens, Tool, Toolbox};
use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_assets::AssetError;
use engine_host::{device_failure, drop_shapes_if_device_failed, gpu_of, watch_device};
use engine_render::Renderer;
use engine_runtime::Play;

use super::actions::{Action, Controls, Keyboard, Keymap, Press};
use super::apply::{Destination, Nudging};
use super::dock::{Layout, Tab};
use super::file_watch::{Changed, FileWatch};
use super::files::{Dialog, Safekeeping, Traffic};
use super::job::Job;
use super::notices::{Notices, Tone};
use super::panels::Panels;
use super::popups::Popup;
use super::task::Task;
use super::viewport::{Look, Viewport};
use super::{Request, Requests, first_steps, menu_bar, status_bar, theme};

const LAYOUT_FILE: &str = "layout.ron";
/// What a frame gives to checking while the designer does nothing.
const IDLE_CHECKING_TIME: Duration = Duration::from_millis(40);

/// What the editor is started with.
#[derive(Clone)]
pub struct Launch {
    pub map: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub settings: SettingsFolder,
    /// Where unsaved work and earlier saves are kept, if anywhere.
    pub safekeeping: Option<PathBuf>,
    pub manual: Manual,
}

pub struct Editor {
    pub(super) document: Document,
    pub(super) ctx: egui::Context,
    pub(super) job: Job,
    /// The document only fills the window while the first map is being opened.
    pub(super) is_blank: bool,
    pub(super) toolbox: Toolbox,
    pub(super) viewport: Viewport,
    pub(super) panels: Panels,
    pub(super) layout: Layout,
    pub(super) dialog: Option<Dialog>,
    pub(super) notices: Notices,
    pub(super) settings: Settings,
    pub(super) keymap: Arc<Keymap>,
    /// It waits while a dialog is over it.
    pub(super) popup: Option<Popup>,
    pub(super) nudging: Option<Nudging>,
    /// With the time at which to give up.
    pub(super) awaited_paste: Option<(Destination, f64)>,
    pub(super) importing: Option<Task<Imported>>,
    /// It gives the file, and what that lacks.
    pub(super) exporting: Option<Task<(PathBuf, Vec<String>)>>,
    pub(super) traffic: Traffic,
    pub(super) safekeeping: Safekeeping,
    /// Where a model was last chosen from.
    pub(super) model_folder: Option<PathBuf>,
    /// Where a heightmap or an export was last chosen.
    pub(super) errand_folder: Option<PathBuf>,
    /// The user has dealt with any unsaved work, so the window may close.
    pub(super) may_close: bool,
    pub(super) is_newly_opened: bool,
    pub(super) manual: Manual,
    renderer: Renderer,
    file_watch: FileWatch,
    remembered: Remembered,
    /// As of the end of the last frame, since Escape takes the focus away before this one starts.
    pub(super) keyboard: Keyboard,
    title: String,
    has_shown_a_map: bool,
}

/// What is in the settings folder, to know when it needs writing.
struct Remembered {
    folder: SettingsFolder,
    settings: Settings,
    layout: Option<String>,
}

impl Editor {
    /// A map that cannot be opened gives a message over the sample world.
    pub fn new(ctx: &egui::Context, state: &RenderState, launch: Launch) -> Result<Self, String> {
        let document = match &launch.map {
            Some(path) => starter::blank(path),
            None => starter::sample(),
        };
        let mut editor = Self::showing(document.map_err(|error| format!("{error:#}"))?, ctx, state, &launch);
        match launch.map {
            Some(path) => {
                editor.is_blank = true;
                editor.open(path, launch.root);
            }
            None => {
                editor.greet_document();
                editor.offer_abandoned_work();
            }
        }
        Ok(editor)
    }

    pub(super) fn showing(document: Document, ctx: &egui::Context, state: &RenderState, launch: &Launch) -> Self {
        watch_device(ctx, state);
        theme::install(ctx);
        let mut notices = Notices::default();
        let folder = launch.settings.clone();
        let settings = folder.read(SETTINGS_FILE, |text| serde_json::from_str(text).map_err(|error| error.to_string()));
        let layout = folder.read(LAYOUT_FILE, Layout::parse);
        notices.warn_of([settings.as_ref().err(), layout.as_ref().err()].into_iter().flatten().cloned());
        let settings: Settings = settings.ok().flatten().unwrap_or_default();
        let (keymap, complaints) = Keymap::from_settings(&settings.keys);
        notices.warn_of(complaints);
        Self {
            file_watch: FileWatch::start(&document, ctx),
            document,
            ctx: ctx.clone(),
            job: Job::default(),
            is_blank: false,
            toolbox: Toolbox::default(),
            viewport: Viewport::new(state),
            panels: Panels::new(state),
            layout: layout.ok().flatten().unwrap_or_default(),
            dialog: None,
            notices,
            remembered: Remembered { folder, settings: settings.clone(), layout: None },
            settings,
            keymap: Arc::new(keymap),
            popup: None,
            nudging: None,
            awaited_paste: None,
            importing: None,
            exporting: None,
            traffic: Traffic::default(),
            safekeeping: Safekeeping::start(ctx, launch.safekeeping.clone()),
            model_folder: None,
            errand_folder: None,
            may_close: false,
            is_newly_opened: false,
            manual: launch.manual.clone(),
            renderer: Renderer::new(gpu_of(state)),
            keyboard: Keyboard::Free,
            title: String::new(),
            has_shown_a_map: false,
        }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Where the viewport is in the window, and what it looks through.
    pub fn viewport(&self) -> (egui::Rect, Lens) {
        (self.viewport.rect(), self.viewport.lens())
    }

    pub fn play(&self) -> Option<&Play> {
        self.panels.play.play()
    }

    pub fn is_running_a_program(&self) -> bool {
        self.panels.output.is_running()
    }

    /// Whether files are still being read or written.
    pub fn is_busy(&self) -> bool {
        self.job.is_running()
            || !self.job.waiting.is_empty()
            || self.traffic.is_busy()
            || self.panels.changes.watch().is_some()
            || (self.exporting.is_some() && self.dialog.is_none())
            || self.document.is_loading()
            || self.document.is_checking()
            || self.importing.is_some()
            || self.viewport.is_busy()
    }

    /// How many times the scene has been drawn, for tests that an idle editor draws nothing.
    pub fn frames_drawn(&self) -> u64 {
        self.viewport.frames_drawn()
    }

    /// How long that has taken this thread, for a benchmark to tell from the rest of a frame.
    pub fn time_drawing(&self) -> Duration {
        self.viewport.time_drawing
    }

    /// What a report of a fault needs.
    pub(super) fn about(&self) -> String {
        let folder = |path: &Option<PathBuf>| path.as_ref().map_or("not kept".into(), |it| it.display().to_string());
        let driver = &self.renderer.gpu().info;
        format!(
            "Version {}\nDrawn by {}, with {:?}\n\nSettings: {}\nUnsaved work and earlier saves: {}",
            env!("CARGO_PKG_VERSION"),
            driver.name,
            driver.backend,
            folder(&self.remembered.folder.0),
            folder(&self.safekeeping.folder),
        )
    }

    pub(super) fn look(&self) -> Look {
        Look {
            quality: self.settings.quality.unwrap_or(self.renderer.gpu().usual_quality()),
            animations: self.settings.animations,
            grid: self.settings.grid,
            zone_borders: self.settings.zone_borders,
            limits: self.settings.limits_overlay || *self.toolbox.tool() == Tool::Land(LandTool::Limits),
            reach: self.settings.reach_overlay,
        }
    }

    fn follow_close_request(&mut self, ctx: &egui::Context) {
        if self.may_close || !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        // Any other job may be an edit, so quitting waits behind it.
        if self.is_blank {
            self.cancel_job();
        }
        self.apply(ctx, Action::Quit.into());
        if !self.may_close {
            // There is a question to answer, or something to wait for, and the window may be out of sight.
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
            ctx.send_viewport_cmd(ViewportCommand::RequestUserAttention(egui::UserAttentionType::Informational));
        }
    }

    fn read_window_events(&mut self, ctx: &egui::Context, requests: &mut Requests) {
        // Not every change shows in a file's size and times.
        if ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.traffic.should_look = true;
            ctx.request_repaint();
        }
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            requests.push(Request::Open(dropped));
        }
        // Keys wait their turn behind a job. But Escape is for the job itself, and a held key would never run out.
        let counts = |press: &Press| !self.job.is_running() || (!press.is_repeat && press.action != Action::Cancel);
        self.keymap
            .pressed(ctx, self.keyboard)
            .into_iter()
            .filter(counts)
            .for_each(|press| requests.push(Request::Key(press)));
    }

    fn follow_files(&mut self, ctx: &egui::Context) {
        if !self.file_watch.watches(&self.document) {
            self.file_watch = FileWatch::start(&self.document, ctx);
        }
        for change in self.file_watch.changes() {
            match change {
                Changed::Map => self.traffic.should_look = true,
                Changed::Asset(Ok(path)) if self.document.has_terrain_image(&path) => self.traffic.should_look = true,
                Changed::Asset(Ok(path)) => {
                    self.notices.add(Tone::Info, format!("Reloaded {}", path.file_name().unwrap_or_default().display()))
                }
                Changed::Asset(Err(AssetError::Bad { path, .. })) if self.document.has_terrain_image(&path) => {
                    self.traffic.should_look = true
                }
                Changed::Asset(Err(error)) => self.notices.add(Tone::Warning, format!("Not reloaded: {error}")),
                // It would take a save of our own for somebody else's.
                Changed::ProjectOrPrefabs if self.traffic.is_saving() => {}
                Changed::ProjectOrPrefabs => {
                    self.reload_project_and_prefabs();
                    self.traffic.should_look = true;
                }
            }
        }
        self.panels.output.catch_up().into_iter().for_each(|failure| self.notices.add(Tone::Error, failure));
        self.finish_export();
        let is_idle =
            ctx.input(|input| input.events.is_empty() && input.keys_down.is_empty() && !input.pointer.any_down());
        self.document.catch_up_for(if is_idle && self.play().is_none() { IDLE_CHECKING_TIME } else { CHECKING_TIME });
        self.follow_traffic(ctx);
        self.follow_comparison(ctx);
        self.announce_problems();
        // Last, since it may start a job.
        if !self.job.is_running() {
            self.finish_import();
        }
    }

    pub(super) fn reload_project_and_prefabs(&mut self) {
        self.notices.warn_of(self.document.reload_prefabs().err());
        if self.document.reload_project() {
            match self.document.level().project.mistakes.first() {
                Some(it) => self.notices.add(Tone::Warning, format!("project.toml, line {}: {}", it.line, it.message)),
                None => self.notices.add(Tone::Info, "Reloaded project.toml"),
            }
        }
    }

    fn show_panels(&mut self, ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
        let look = self.look();
        let Self { document, toolbox, viewport, panels, renderer, settings, layout, .. } = self;
        let changes = panels.changes.markers().filter(|_| layout.is_in_front(Tab::Changes));
        let conflicts = layout.is_in_front(Tab::Conflicts).then(|| panels.conflicts.markers(document));
        let markers: Vec<_> = changes.into_iter().chain(conflicts).collect();
        layout.show(ui, |ui, tab| match tab {
            Tab::Viewport => viewport.show(
                ui,
                (document, &panels.play.trail, &markers),
                (toolbox, &settings.tools, controls),
                (renderer, look),
                requests,
            ),
            Tab::Palette => panels.palette.show(ui, document, (toolbox.tool(), controls), renderer, requests),
            Tab::Land => panels.land.show(ui, document, (toolbox.tool(), &settings.tools, controls), requests),
            Tab::Play => panels.play.show(ui, (document, controls), (renderer, look.quality), requests),
            Tab::Output => panels.output.show(ui),
            Tab::DrawList => panels.draw_list.show(ui, document, controls, requests),
            Tab::Inspector if document.selection().is_empty() => panels.zone.show(ui, document, controls, requests),
            Tab::Inspector => panels.inspector.show(ui, document, controls, requests),
            Tab::ZoneGraph => {
                panels.zone_graph.show(ui, document, (&viewport.lens().camera, controls), renderer, requests)
            }
            Tab::Changes => panels.changes.show(ui, controls, requests),
            Tab::Conflicts => panels.conflicts.show(ui, document, requests),
            Tab::History => panels.history.show(ui, document, requests),
            Tab::Problems => panels.problems.show(ui, document, requests),
            Tab::Source => panels.source.show(ui, document, requests),
        });
    }

    /// A map that has no file yet keeps its bookmarks only while it is open.
    pub(super) fn bookmarks_key(&self) -> Option<String> {
        self.document.file().map(|path| path.to_string_lossy().into_owned())
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        if !self.layout.is_open(Tab::Play) {
            self.stop_playing(ctx);
        } else if self.dialog.is_some() || self.popup.is_some() {
            self.panels.play.let_go(ctx);
        }
        if !self.layout.is_in_front(Tab::Viewport) {
            self.viewport.let_go(ctx);
        }
        let is_taken = self.panels.play.keeps_keyboard(ctx)
            || ctx.text_edit_focused()
            || ctx.any_popup_open()
            || self.viewport.takes_keyboard();
        self.keyboard = match (self.dialog.is_some() || self.popup.is_some(), is_taken) {
            (true, _) => Keyboard::Blocked,
            (false, true) => Keyboard::Taken,
            (false, false) if self.toolbox.doing() == Doing::Dragging => Keyboard::Dragging,
            (false, false) => Keyboard::Free,
        };
        self.follow_document(ctx);
        self.remember(ctx);
    }

    /// Brings the title and the recovery copy up to date, and asks to be woken for what is left to do.
    fn follow_document(&mut self, ctx: &egui::Context) {
        let mark = if self.has_unsaved_work() { " *" } else { "" };
        let title = format!("{}{mark} - Map Editor", self.document.file_name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.document.is_checking() && !self.job.is_running() {
            ctx.request_repaint();
        } else if self.document.is_loading() || self.is_newly_opened {
            ctx.request_repaint_after(Duration::from_millis(40));
        }
        self.keep_work_safe();
    }

    fn remember(&mut self, ctx: &egui::Context) {
        match (self.bookmarks_key(), &self.viewport.bookmarks) {
            (Some(key), all) if all.is_empty() => drop(self.settings.bookmarks.remove(&key)),
            (Some(key), all) => drop(self.settings.bookmarks.insert(key, all.clone())),
            (None, _) => {}
        }
        let Remembered { folder, settings, layout } = &mut self.remembered;
        // Not in the middle of dragging a number, which changes it every frame.
        if *settings != self.settings && !ctx.input(|input| input.pointer.any_down()) {
            let old = std::mem::replace(settings, self.settings.clone());
            self.notices.warn_of(folder.update_settings(&old, settings).err());
        }
        // Every change of layout ends with a release of the pointer.
        if layout.is_none() || ctx.input(|input| input.pointer.any_released()) {
            let text = self.layout.to_text();
            if std::mem::replace(layout, text.clone().ok()).is_some_and(|old| Some(old) != *layout) {
                self.notices.warn_of(folder.write(LAYOUT_FILE, text).err());
            }
        }
    }
}

impl eframe::App for Editor {
    /// All that must go on while the window is minimised or covered, when `ui` is not called. The input is then still
    /// that of the last frame, so nothing here may act on its events.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if device_failure(ctx).is_some() {
            self.wrap_up();
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let waiting = self.follow_job();
        if !self.job.is_running() && waiting.is_empty() {
            self.follow_files(ctx);
        }
        for request in waiting {
            self.apply(ctx, request);
            ctx.request_repaint();
        }
        self.follow_close_request(ctx);
        self.follow_document(ctx);
    }

    /// The system can end the program without asking, as macOS does from the Dock, and then nothing is dropped.
    fn on_exit(&mut self) {
        self.wrap_up();
        self.remember(&self.ctx.clone());
        self.panels.output = Default::default();
        if device_failure(&self.ctx).is_none() {
            self.safekeeping.recorder = None;
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (ctx, mut requests) = (ui.ctx().clone(), Requests::default());
        if device_failure(&ctx).is_some() {
            return;
        }
        theme::follow(&ctx, &self.settings);
        if self.frames_drawn() > 0 && !self.document.is_loading() && !std::mem::replace(&mut self.has_shown_a_map, true)
        {
            log::info!("the first map is on screen");
        }
        if !self.job.is_running() {
            self.take_paste(&ctx);
        }
        let controls = self.controls();
        egui::Panel::top("menu bar").show(ui, |ui| menu_bar::show(ui, self, &controls, &mut requests));

        if self.is_blank {
            egui::CentralPanel::default().show(ui, |_| {});
        } else {
            egui::Panel::bottom("status bar").show(ui, |ui| status_bar::show(ui, self, &controls, &mut requests));
            egui::CentralPanel::no_frame().show(ui, |ui| self.show_panels(ui, &controls, &mut requests));
        }
        if self.settings.first_steps && !self.is_blank && self.layout.is_in_front(Tab::Viewport) {
            first_steps::show(&ctx, self.viewport.rect(), &controls, &mut requests);
        }
        // After the panels, so that Save comes after what was typed in the same frame.
        self.read_window_events(&ctx, &mut requests);
        match self.dialog {
            _ if self.job.is_running() => self.show_job(&ctx),
            Some(_) => self.show_dialog(&ctx),
            None => self.show_popup(&ctx, &mut requests),
        }
        self.notices.show(&ctx, self.viewport.rect(), &mut requests);
        for request in requests.0 {
            self.apply(&ctx, request);
            ctx.request_repaint();
        }
        if self.notices.has_unseen() {
            ctx.request_repaint();
        }
        self.end_frame(&ctx);
        drop_shapes_if_device_failed(&ctx);
    }
}
