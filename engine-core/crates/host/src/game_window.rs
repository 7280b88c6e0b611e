//! Out of game and in game: the menu, play and the pause between them.

use eframe::egui::{self, Key, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_render::{Quality, Renderer};
use engine_runtime::{Behaviours, Play};

use crate::canvas::{Canvas, gpu_of};
use crate::device::{device_failure, drop_shapes_if_device_failed};
use crate::error::HostError;
use crate::game::Game;
use crate::launch::{Launch, LaunchError};
use crate::play_view::PlayView;
use crate::session::{Request, Session};
use crate::window::run_window;

/// Runs a game in a window until that is closed. With a map in `launch` it starts in play, or else fails at once.
pub fn run(mut game: impl Game + 'static, launch: Launch) -> Result<(), HostError> {
    let play = match launch.map {
        Some(_) => Some(start(&mut game, &launch).map_err(HostError::new)?),
        None => None,
    };
    let viewport = egui::ViewportBuilder::default().with_title(game.title()).with_inner_size([1280.0, 720.0]);
    run_window(eframe::NativeOptions { viewport, ..Default::default() }, |_, state| {
        let mut window = GameWindow::new(state, game, launch);
        if let Some(play) = play {
            window.enter(play);
        }
        Ok(window)
    })
}

fn start(game: &mut dyn Game, launch: &Launch) -> Result<Play, LaunchError> {
    let mut behaviours = Behaviours::default();
    game.register(&mut behaviours);
    launch.start(behaviours)
}

/// A game with its menus, as an egui program.
pub struct GameWindow<G> {
    pub game: G,
    pub session: Session,
    /// What is being played, or `None` in the menu.
    pub view: Option<PlayView>,
    is_paused: bool,
    canvas: Canvas,
    renderer: Renderer,
}

impl<G: Game> GameWindow<G> {
    /// A window that starts in the menu.
    pub fn new(state: &RenderState, game: G, launch: Launch) -> Self {
        let renderer = Renderer::for_window(gpu_of(state));
        let mut session = Session { launch, ..Session::default() };
        session.settings.high_quality = renderer.gpu().usual_quality() == Quality::High;
        Self { game, session, view: None, is_paused: false, canvas: Canvas::new(state), renderer }
    }

    fn enter(&mut self, mut play: Play) {
        play.set_third_person(self.session.settings.third_person);
        self.game.started(&mut play);
        self.session.settings.third_person = play.is_third_person();
        self.session.error = None;
        self.view = Some(PlayView::new(play));
        self.is_paused = false;
    }

    fn leave(&mut self, ctx: &egui::Context) {
        if let Some(mut view) = self.view.take() {
            view.hold_mouse(ctx, false);
            self.game.stopping(&mut view.play);
            drop(view);
            self.renderer.free_unused();
        }
    }

    fn show_play(&mut self, ui: &mut egui::Ui) {
        let Self { game, session, view: Some(view), canvas, renderer, is_paused } = self else { return };
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            session.request = Some(if *is_paused { Request::Resume } else { Request::Pause });
        } else if view.holds_mouse() && !ui.input(|input| input.focused) {
            session.pause();
        }
        view.is_paused = *is_paused;
        if let Err(error) = view.show(ui, canvas, renderer, game, session, "Esc pauses") {
            session.error = Some(error.to_string());
            session.leave_to_menu();
        }
        for warning in view.take_warnings() {
            log::warn!("{warning}");
        }
        if *is_paused {
            let frame = egui::Frame::popup(ui.style()).inner_margin(20.0);
            egui::Modal::new(egui::Id::unique("pause")).frame(frame).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                game.pause_menu(ui, &mut view.play, session);
            });
        }
    }

    fn carry_out(&mut self, ctx: &egui::Context, request: Request) {
        match request {
            Request::Play => {
                self.leave(ctx);
                match start(&mut self.game, &self.session.launch) {
                    Ok(play) => self.enter(play),
                    Err(error) => self.session.error = Some(error.to_string()),
                }
            }
            Request::Pause => self.is_paused = true,
            Request::Resume => self.is_paused = false,
            Request::Menu => self.leave(ctx),
            Request::Quit => {
                self.leave(ctx);
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        if let Some(view) = &mut self.view {
            view.hold_mouse(ctx, !self.is_paused);
        }
        ctx.request_repaint();
    }
}

impl<G: Game> eframe::App for GameWindow<G> {
    /// Unlike `ui`, this also runs while the window is minimised or covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.leave(ctx);
        } else if device_failure(ctx).is_some() {
            self.carry_out(ctx, Request::Quit);
        }
    }

    /// The system can end a program without closing its window first, as macOS does for Cmd+Q.
    fn on_exit(&mut self) {
        if let Some(mut view) = self.view.take() {
            self.game.stopping(&mut view.play);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if device_failure(ui).is_some() {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            self.game.window_event(&event);
        }
        if let Some(dropped) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.session.set_launch(Launch::of(dropped));
            self.session.play();
        }
        if self.view.is_some() {
            self.show_play(ui);
        } else {
            egui::CentralPanel::default().show(ui, |ui| self.game.menu(ui, &mut self.session));
        }
        if let Some(request) = self.session.request.take() {
            self.carry_out(ui, request);
        }
        drop_shapes_if_device_failed(ui);
    }
}
