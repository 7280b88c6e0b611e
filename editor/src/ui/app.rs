//! The editor's state, and the order of one frame.

use std::path::PathBuf;
use std::time::Duration;

use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_core::host::gpu_of;
use engine_core::render::{Quality, Renderer};
use engine_core::runtime::Play;

use super::actions::{Action, Keyboard};
use super::asset_watch::AssetWatch;
use super::dock::{Layout, Tab};
use super::files::Dialog;
use super::notices::{Notices, Tone};
use super::panels::Panels;
use super::viewport::{Look, Viewport};
use super::{Request, Requests, help, menu_bar, status_bar, theme};
use crate::document::Document;
use crate::settings::{Settings, SettingsFolder};
use crate::starter;
use crate::tools::{Lens, Toolbox};

const SETTINGS_FILE: &str = "settings.json";
const LAYOUT_FILE: &str = "layout.ron";

/// What the editor is started with.
pub struct Launch {
    pub map: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub settings: SettingsFolder,
}

pub struct Editor {
    pub(super) document: Document,
    pub(super) toolbox: Toolbox,
    pub(super) viewport: Viewport,
    pub(super) panels: Panels,
    pub(super) layout: Layout,
    pub(super) dialog: Option<Dialog>,
    pub(super) notices: Notices,
    pub(super) settings: Settings,
    pub(super) shows_help: bool,
    /// The user has dealt with any unsaved work, so the window may close.
    pub(super) may_close: bool,
    pub(super) is_newly_opened: bool,
    renderer: Renderer,
    asset_watch: AssetWatch,
    remembered: Remembered,
    /// As of the end of the last frame, since Escape takes the focus away before this one starts.
    keyboard: Keyboard,
    title: String,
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
        theme::install(ctx);
        let mut notices = Notices::default();
        let folder = launch.settings;
        let settings = folder.read(SETTINGS_FILE, |text| serde_json::from_str(text).map_err(|error| error.to_string()));
        let layout = folder.read(LAYOUT_FILE, Layout::parse);
        notices.warn_of([settings.as_ref().err(), layout.as_ref().err()].into_iter().flatten().cloned());
        let settings: Settings = settings.ok().flatten().unwrap_or_default();
        let (document, dialog) = match launch.map.map(|path| Document::open(&path, launch.root.as_deref())) {
            Some(Ok(document)) => (document, None),
            other => {
                let failure = other.and_then(Result::err).map(|error| Dialog::failure("The map was not opened", error));
                (starter::sample().map_err(|error| format!("{error:#}"))?, failure)
            }
        };
        let mut editor = Self {
            asset_watch: AssetWatch::start(&document.level().assets, ctx),
            document,
            toolbox: Toolbox::default(),
            viewport: Viewport::new(state),
            panels: Panels::new(state),
            layout: layout.ok().flatten().unwrap_or_default(),
            dialog,
            notices,
            remembered: Remembered { folder, settings: settings.clone(), layout: None },
            settings,
            shows_help: false,
            may_close: false,
            is_newly_opened: false,
            renderer: Renderer::new(gpu_of(state)),
            keyboard: Keyboard::Free,
            title: String::new(),
        };
        editor.greet_document();
        Ok(editor)
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Where the viewport is in the window, and what it looks through.
    pub fn viewport(&self) -> (egui::Rect, Lens) {
        (self.viewport.rect(), self.viewport.lens())
    }

    pub fn play(&self) -> Option<&Play> {
        self.viewport.play()
    }

    /// How many times the scene has been drawn, for tests that an idle editor draws nothing.
    pub fn frames_drawn(&self) -> u64 {
        self.viewport.frames_drawn()
    }

    pub(super) fn look(&self) -> Look {
        Look {
            quality: self.settings.quality.unwrap_or(self.renderer.gpu().usual_quality()),
            animations: self.settings.animations,
            grid: self.settings.grid,
            zone_borders: self.settings.zone_borders,
        }
    }

    /// Whether an action that switches something has it on.
    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        let look = self.look();
        match action {
            Action::ToggleGrid => Some(look.grid),
            Action::ToggleBorders => Some(look.zone_borders),
            Action::ToggleAnimations => Some(look.animations),
            Action::ToggleQuality => Some(look.quality == Quality::High),
            Action::ToggleOwnFileChooser => Some(self.settings.own_file_chooser),
            _ => action.tool().map(|tool| tool == *self.toolbox.tool()),
        }
    }

    fn read_window_events(&mut self, ctx: &egui::Context, requests: &mut Requests) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            requests.push(Action::Quit);
        }
        if let Some(path) = ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            requests.push(Request::Open(path));
        }
        Action::pressed(ctx, self.keyboard).into_iter().for_each(|action| requests.push(action));
    }

    fn follow_assets(&mut self, ctx: &egui::Context) {
        let assets = &self.document.level().assets;
        if !self.asset_watch.watches(assets) {
            self.asset_watch = AssetWatch::start(assets, ctx);
        }
        for outcome in self.asset_watch.outcomes() {
            match outcome {
                Ok(path) => {
                    self.notices.add(Tone::Info, format!("Reloaded {}", path.file_name().unwrap_or_default().display()))
                }
                Err(error) => self.notices.add(Tone::Warning, format!("Not reloaded: {error}")),
            }
        }
        self.document.catch_up_with_assets();
        self.announce_problems();
    }

    fn show_panels(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        let (look, is_playing) = (self.look(), self.play().is_some());
        let Self { document, toolbox, viewport, panels, renderer, .. } = self;
        self.layout.show(ui, |ui, tab| {
            if is_playing && tab != Tab::Viewport {
                ui.disable();
            }
            match tab {
                Tab::Viewport => viewport.show(ui, document, toolbox, (renderer, look), requests),
                Tab::Palette => panels.palette.show(ui, document, toolbox.tool(), renderer, requests),
                Tab::DrawList => panels.draw_list.show(ui, document, requests),
                Tab::Inspector => panels.inspector.show(ui, document, requests),
                Tab::ZoneGraph => panels.zone_graph.show(ui, document, &viewport.lens().camera, requests),
                Tab::Problems => super::panels::show_problems(ui, document, requests),
            }
        });
    }

    fn end_frame(&mut self, ctx: &egui::Context) {
        let is_taken = ctx.text_edit_focused() || ctx.any_popup_open() || self.viewport.takes_keyboard();
        self.keyboard = match (self.dialog.is_some() || self.shows_help, is_taken) {
            (true, _) => Keyboard::Blocked,
            (false, true) => Keyboard::Taken,
            (false, false) => Keyboard::Free,
        };
        let title = format!(
            "{}{} - Map Editor",
            self.document.file_name(),
            if self.document.has_unsaved_work() { " *" } else { "" }
        );
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if self.document.is_loading() || self.is_newly_opened {
            ctx.request_repaint_after(Duration::from_millis(40));
        }
        let Remembered { folder, settings, layout } = &mut self.remembered;
        if *settings != self.settings {
            *settings = self.settings.clone();
            self.notices.warn_of(folder.write(SETTINGS_FILE, serde_json::to_string_pretty(settings)).err());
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
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (ctx, mut requests) = (ui.ctx().clone(), Requests::default());
        self.follow_assets(&ctx);
        egui::Panel::top("menu bar").show(ui, |ui| menu_bar::show(ui, self, &mut requests));
        egui::Panel::bottom("status bar").show(ui, |ui| status_bar::show(ui, self, &mut requests));
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_panels(ui, &mut requests));
        // After the panels, so that Save comes after what was typed in the same frame.
        self.read_window_events(&ctx, &mut requests);
        self.show_dialog(&ctx);
        self.shows_help = self.shows_help && help::show(&ctx);
        for request in requests.0 {
            self.apply(&ctx, request);
            ctx.request_repaint();
        }
        self.notices.show(&ctx, self.viewport.rect());
        self.end_frame(&ctx);
    }
}
