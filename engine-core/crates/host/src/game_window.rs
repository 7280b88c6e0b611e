//! Out of game and in game: the menu, play and the pause between them.

use eframe::egui::{self, Key, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_render::{Quality, Renderer};
use engine_runtime::{Behaviours, Play};

use super::session::Wish;
use super::{
    Canvas, Game, HostError, Launch, PlayView, Session, device_failure, drop_shapes_if_device_failed, gpu_of,
    run_window,
};

/// Runs a game in a window until that is closed. With a map in `launch` it starts in play, or else fails at once.
pub fn run(mut game: impl Game + 'static, launch: Launch) -> Result<(), HostError> {
    let play = launch.map.as_ref().map(|_| start(&mut game, &launch)).transpose().map_err(HostError)?;
    let viewport = egui::ViewportBuilder::default().with_title(game.title()).with_inner_size([1280.0, 720.0]);
    run_window(eframe::NativeOptions { viewport, ..Default::default() }, |_, state| {
        let mut window = GameWindow::new(state, game, launch);
        play.into_iter().for_each(|play| window.enter(play));
        Ok(window)
    })
}

fn start(game: &mut dyn Game, launch: &Launch) -> Result<Play, String> {
    let mut behaviours = Behaviours::default();
    game.register(&mut behaviours);
    launch.start(behaviours)
}

pub struct GameWindow<G> {
    pub game: G,
    pub session: Session,
    /// `None` in the menu.
    pub view: Option<PlayView>,
    is_paused: bool,
    canvas: Canvas,
    renderer: Renderer,
}

impl<G: Game> GameWindow<G> {
    /// It starts in the menu.
    pub fn new(state: &RenderState, game: G, launch: Launch) -> Self {
        let (renderer, mut session) = (Renderer::new(gpu_of(state)), Session::default());
        (session.launch, session.settings.high_quality) = (launch, renderer.gpu().usual_quality() == Quality::High);
        Self { game, session, view: None, is_paused: false, canvas: Canvas::new(state), renderer }
    }

    fn enter(&mut self, mut play: Play) {
        play.set_third_person(self.session.settings.third_person);
        self.game.started(&mut play);
        self.session.settings.third_person = play.is_third_person();
        (self.view, self.is_paused, self.session.trouble) = (Some(PlayView::new(play)), false, None);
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
            session.wish = Some(if *is_paused { Wish::Resume } else { Wish::Pause });
        } else if view.holds_mouse() && !ui.input(|input| input.focused) {
            session.pause();
        }
        view.is_paused = *is_paused;
        if let Err(error) = view.show(ui, (canvas, renderer), (game, session), "Esc pauses") {
            (session.trouble, session.wish) = (Some(error.to_string()), Some(Wish::Menu));
        }
        view.take_warnings().iter().for_each(|warning| log::warn!("{warning}"));
        if *is_paused {
            let frame = egui::Frame::popup(ui.style()).inner_margin(20.0);
            egui::Modal::new(egui::Id::unique("pause")).frame(frame).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                game.pause_menu(ui, &mut view.play, session);
            });
        }
    }

    fn grant(&mut self, ctx: &egui::Context, wish: Wish) {
        match wish {
            Wish::Play => {
                self.leave(ctx);
                match start(&mut self.game, &self.session.launch) {
                    Ok(play) => self.enter(play),
                    Err(cause) => self.session.trouble = Some(cause),
                }
            }
            Wish::Pause | Wish::Resume => self.is_paused = wish == Wish::Pause,
            Wish::Menu => self.leave(ctx),
            Wish::Quit => {
                self.leave(ctx);
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        self.view.iter_mut().for_each(|view| view.hold_mouse(ctx, !self.is_paused));
        ctx.request_repaint();
    }
}

impl<G: Game> eframe::App for GameWindow<G> {
    /// Unlike `ui`, this also runs while the window is minimised or covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.leave(ctx);
        } else if device_failure(ctx).is_some() {
            self.grant(ctx, Wish::Quit);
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
        ui.input(|input| input.events.clone()).iter().for_each(|event| self.game.window_event(event));
        if let Some(dropped) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.session.choose(Launch::of(dropped));
            self.session.play();
        }
        match self.view {
            Some(_) => self.show_play(ui),
            None => drop(egui::CentralPanel::default().show(ui, |ui| self.game.menu(ui, &mut self.session))),
        }
        self.session.wish.take().into_iter().for_each(|wish| self.grant(ui, wish));
        drop_shapes_if_device_failed(ui);
    }
}
