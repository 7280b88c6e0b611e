//! The window around the features: its bars, its dock, and the order of one frame.

mod job_dialog;
mod menu_bar;
mod preferences;
mod rescue;
mod status_bar;
mod typing_order;
mod window;

use std::time::Duration;

use anyhow::Result;
use editor_session::document::Document;
use editor_session::tools::Projection;
use editor_session::tools::transform::{Activity, TransformTool};
use editor_session::{Session, SessionOptions, UserActivity, starter};
use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_host::{device_failure, drop_shapes_if_device_failed, gpu_of, watch_device};
use engine_render::Renderer;
use engine_runtime::Play;

use crate::dock::Tab;
use crate::features::viewport::Viewport;
use crate::features::{self, files, help, objects, play, source, tool_options};
use crate::launch::Launch;
use crate::theme;
use crate::workbench::{Callback, Controls, Keyboard, PanelContext, Phase, Request, Requests, Startup, Workbench};
use preferences::Preferences;

pub use rescue::Rescued;
pub use window::run;

pub struct Editor {
    workbench: Workbench,
    renderer: Renderer,
    preferences: Preferences,
    /// Who had the keyboard at the end of the last frame, since Escape takes the focus away before this one starts.
    keyboard: Keyboard,
    title: String,
    has_shown_a_map: bool,
}

impl Editor {
    /// A map that cannot be opened gives a message over the sample world.
    pub fn new(ctx: &egui::Context, state: &RenderState, launch: Launch) -> Result<Self> {
        let document = match &launch.map {
            Some(path) => starter::blank(path)?,
            None => starter::sample()?,
        };
        let mut editor = Self::assemble(ctx, state, &launch, |options| Session::new(document, options, waking(ctx)));
        match launch.map {
            Some(map) => files::open_first_map(&mut editor.workbench, map, launch.root, files::offer_recovery),
            None => files::offer_recovery(&mut editor.workbench),
        }
        Ok(editor)
    }

    fn assemble(
        ctx: &egui::Context,
        render_state: &RenderState,
        launch: &Launch,
        start_session: impl FnOnce(SessionOptions) -> Session,
    ) -> Self {
        watch_device(ctx, render_state);
        theme::install(ctx);
        ctx.add_plugin(crate::mac::MacPointer::default());
        ctx.add_plugin(typing_order::TypingOrder::default());
        let (preferences, stored) = Preferences::read(launch.settings.clone());
        let session = start_session(SessionOptions {
            data_folder: launch.data_folder.clone(),
            undo_budget: stored.settings.undo_memory_mib.saturating_mul(1 << 20),
        });
        let renderer = Renderer::for_window(gpu_of(render_state));
        let startup = Startup { ctx, render_state, gpu: renderer.gpu(), launch };
        let mut workbench = Workbench::new(&startup, features::registry(), session, stored.settings, stored.layouts);
        workbench.notices.warn_of(stored.warnings);
        Self {
            workbench,
            renderer,
            preferences,
            keyboard: Keyboard::Free,
            title: String::new(),
            has_shown_a_map: false,
        }
    }

    pub fn document(&self) -> &Document {
        self.workbench.document()
    }

    /// Where the viewport is in the window, and what it looks through.
    pub fn viewport(&self) -> (egui::Rect, Projection) {
        (self.workbench.camera.rect, self.workbench.camera.projection())
    }

    /// Puts the camera somewhere at once, for a benchmark that flies.
    pub fn look_from(&mut self, eye: glam::DVec3, target: glam::DVec3) {
        self.workbench.camera.rig.look_from(eye, target);
    }

    pub fn play(&self) -> Option<&Play> {
        play::current_play(&self.workbench)
    }

    /// The model of each tile of the navmesh that is drawn, for tests that an edit keeps the others.
    pub fn navmesh_models(&self) -> &[engine_level::scene::Placed] {
        crate::features::navmesh::tile_models(&self.workbench)
    }

    pub fn is_running_a_program(&self) -> bool {
        play::is_running_a_program(&self.workbench)
    }

    /// Whether any work is still under way.
    pub fn is_busy(&self) -> bool {
        self.workbench.session.is_busy()
            || self.workbench.has_waiting_requests()
            || self.workbench.features.iter().any(|feature| feature.is_busy())
    }

    /// How many times the scene has been drawn, for tests that an idle editor draws nothing.
    pub fn frames_drawn(&self) -> u64 {
        self.workbench.feature::<Viewport>().picture.frames_drawn
    }

    /// How long that has taken this thread, for a benchmark to tell from the rest of a frame.
    pub fn time_drawing(&self) -> Duration {
        self.workbench.feature::<Viewport>().picture.time_drawing
    }

    /// Takes in whatever has ended or changed in the background.
    fn follow_background_work(&mut self) {
        let workbench = &mut self.workbench;
        workbench.session.wait_for_job(Duration::ZERO);
        workbench.follow_session();
        if workbench.session.is_job_running() {
            return;
        }
        if workbench.apply_waiting() {
            return workbench.ctx.request_repaint();
        }
        workbench.session.update(user_activity(workbench));
        workbench.follow_session();
        for update in &workbench.registry.clone().update_hooks {
            if !workbench.session.is_job_running() {
                update(workbench);
            }
        }
    }

    fn follow_close_request(&mut self, ctx: &egui::Context) {
        let workbench = &mut self.workbench;
        if workbench.phase == Phase::Quitting || !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        // Any other job may be an edit, so quitting waits behind it.
        if workbench.phase == Phase::Starting {
            workbench.session.cancel_job();
            workbench.follow_session();
        }
        workbench.apply(files::QUIT);
        if workbench.phase != Phase::Quitting {
            // There is a question to answer, or something to wait for, and the window may be out of sight.
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
            ctx.send_viewport_cmd(ViewportCommand::RequestUserAttention(egui::UserAttentionType::Informational));
        }
    }

    /// Brings the title and the autosave up to date, and asks to be woken for what is left to do.
    fn follow_document(&mut self, ctx: &egui::Context) {
        let mark = if files::has_unsaved_work(&self.workbench) { " *" } else { "" };
        let title = format!("{}{mark} - Map Editor", self.document().file_name());
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if let Some(delay) = self.workbench.session.next_update() {
            ctx.request_repaint_after(delay);
        }
        if let Some(pose) = self.workbench.camera.chosen_pose() {
            self.workbench.session.set_camera(pose);
        }
        files::autosave(&mut self.workbench);
    }

    fn show_bars_and_panels(&mut self, ui: &mut egui::Ui, requests: &mut Requests) {
        let controls = Controls::of(&self.workbench);
        egui::Panel::top("menu bar").show(ui, |ui| menu_bar::show(ui, &self.workbench, &controls, requests));
        if self.workbench.phase == Phase::Starting {
            egui::CentralPanel::default().show(ui, |_| {});
            return;
        }
        egui::Panel::bottom("status bar")
            .show(ui, |ui| status_bar::show(ui, &self.workbench, self.keyboard, &controls, requests));
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_panels(ui, &controls, requests));
        if self.workbench.settings.first_steps && self.workbench.layout.is_in_front(Tab::Viewport) {
            help::show_first_steps(ui, self.workbench.camera.rect, &controls, requests);
        }
    }

    fn show_panels(&mut self, ui: &mut egui::Ui, controls: &Controls, requests: &mut Requests) {
        let quality = self.workbench.quality();
        let Workbench { session, settings, toolbox, camera, layout, registry, features, .. } = &mut self.workbench;
        let document = session.document();
        let overlays: Vec<_> = features.iter_mut().filter_map(|feature| feature.overlay(document, layout)).collect();
        let mut context = PanelContext {
            session,
            document,
            settings,
            controls,
            tools: &registry.tools,
            overlays: &overlays,
            quality,
            camera,
            toolbox,
            renderer: &mut self.renderer,
            requests,
        };
        layout.show(ui, |ui, tab| {
            if let Some(feature) = features.iter_mut().find(|feature| feature.tab(document) == Some(tab)) {
                feature.show_panel(ui, &mut context);
            }
        });
    }

    fn read_window_events(&mut self, ctx: &egui::Context, requests: &mut Requests) {
        // Not every change shows in a file's size and times.
        if ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.workbench.session.request_scan();
            ctx.request_repaint();
        }
        let mut dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        dropped.extend(objects::take_pasted_files(&mut self.workbench));
        if !dropped.is_empty() {
            requests.push(files::open_any(dropped));
        }
        for press in self.workbench.keymap.pressed(ctx, self.keyboard) {
            // Keys wait their turn behind a job. But Escape is for the job itself, and a held key would never run out.
            let can_wait = !press.is_repeat && press.action != tool_options::CANCEL;
            if can_wait || !self.workbench.session.is_job_running() {
                requests.push(Request::Action(press));
            }
        }
    }

    /// Draws the job's progress, or else the dialog, or else the popup. Gives what an answer to them leads to.
    fn show_modal(&mut self, ctx: &egui::Context, requests: &mut Requests) -> Option<Callback> {
        if let Some((title, task)) = self.workbench.session.running_job() {
            let is_cancelled = job_dialog::show(ctx, title, task);
            return if is_cancelled { Some(Box::new(|workbench| workbench.session.cancel_job())) } else { None };
        }
        if self.workbench.dialog.is_some() {
            return self.workbench.show_dialog();
        }
        self.workbench.show_popup(requests);
        None
    }

    /// Works out who has the keyboard, now that everything has been drawn.
    fn settle_keyboard(&mut self, ctx: &egui::Context) {
        let workbench = &mut self.workbench;
        let game_has_it = play::end_frame(workbench);
        if !workbench.layout.is_in_front(Tab::Viewport) {
            workbench.feature_mut::<Viewport>().let_go(ctx);
        }
        let is_flying = workbench.feature::<Viewport>().is_flying();
        self.keyboard = if workbench.is_modal() {
            Keyboard::Blocked
        } else if game_has_it || is_flying || ctx.text_edit_focused() || ctx.any_popup_open() {
            Keyboard::Taken
        } else if workbench.toolbox.active::<TransformTool>().is_some_and(|tool| tool.activity() == Activity::Dragging)
        {
            Keyboard::Dragging
        } else {
            Keyboard::Free
        };
    }
}

impl eframe::App for Editor {
    /// All that must go on while the window is minimised or covered, when `ui` is not called. The input is then still
    /// that of the last frame, so nothing here may act on its events.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if device_failure(ctx).is_some() {
            rescue::wrap_up(&mut self.workbench);
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.follow_background_work();
        play::keep_going(&mut self.workbench);
        self.follow_close_request(ctx);
        self.follow_document(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if device_failure(&ctx).is_some() {
            return;
        }
        theme::follow(&ctx, &self.workbench.settings);
        if !self.has_shown_a_map
            && self.workbench.feature::<Viewport>().picture.is_whole()
            && !self.document().is_loading_models()
        {
            self.has_shown_a_map = true;
            log::info!("the first map is on screen");
        }
        if !self.workbench.session.is_job_running() {
            objects::take_paste(&mut self.workbench);
        }

        let mut requests = Requests::default();
        self.show_bars_and_panels(ui, &mut requests);
        // This is after the panels, so that Save comes after what was typed in the same frame.
        self.read_window_events(&ctx, &mut requests);
        let answer = self.show_modal(&ctx, &mut requests);
        self.workbench.notices.show(&ctx, self.workbench.camera.rect, &mut requests);

        if let Some(answer) = answer {
            answer(&mut self.workbench);
            self.workbench.follow_session();
            ctx.request_repaint();
        }
        for request in requests.into_vec() {
            self.workbench.apply(request);
            ctx.request_repaint();
        }
        if self.workbench.notices.has_unseen() {
            ctx.request_repaint();
        }
        self.settle_keyboard(&ctx);
        self.follow_document(&ctx);
        self.preferences.write_changes(&mut self.workbench);
        drop_shapes_if_device_failed(&ctx);
    }

    /// The system can end the program without asking, as macOS does from the Dock, and then nothing is dropped.
    fn on_exit(&mut self) {
        rescue::wrap_up(&mut self.workbench);
        self.preferences.write_all_changes(&mut self.workbench);
        self.workbench.session.remember_camera();
        play::end_program(&mut self.workbench);
        play::end_hosting(&mut self.workbench);
        if device_failure(&self.workbench.ctx).is_none() {
            self.workbench.session.stop_autosaving();
        }
    }
}

/// The callback by which the session has the window run a frame.
fn waking(ctx: &egui::Context) -> impl Fn() + Send + 'static {
    let ctx = ctx.clone();
    move || ctx.request_repaint()
}

fn user_activity(workbench: &Workbench) -> UserActivity {
    let ctx = &workbench.ctx;
    let has_no_input =
        ctx.input(|input| input.events.is_empty() && input.keys_down.is_empty() && !input.pointer.any_down());
    // The buttons' state stands still while the window is hidden.
    let is_pressing = ctx.input(|input| input.raw.focused && input.pointer.primary_down());
    UserActivity {
        is_idle: has_no_input && play::current_play(workbench).is_none(),
        is_mid_edit: is_pressing
            || workbench.is_modal()
            || workbench.toolbox.is_mid_gesture()
            || source::is_being_typed_in(workbench),
    }
}
