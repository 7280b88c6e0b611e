//! Out of game and in game: the menu, play and the pause between them.

use std::time::Duration;

use eframe::egui::{self, Key, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use engine_net::{JoinOptions, JoinProgress, Joining, Party};
use engine_render::{Quality, Renderer};

use crate::canvas::{Canvas, gpu_of};
use crate::device::{device_failure, drop_shapes_if_device_failed};
use crate::error::HostError;
use crate::game::Game;
use crate::keys::is_typing;
use crate::launch::{Launch, LaunchError};
use crate::play_view::PlayView;
use crate::session::{Request, Session, SharedGame};
use crate::starting::{behaviours_of, first_view, host, start};
use crate::together::MemberAction;
use crate::widgets::modal;
use crate::window::run_window;

const ICON: &[u8] = include_bytes!("../../../../packaging/map-editor.png");
/// How often the window looks at the progress of joining.
const JOINING_INTERVAL: Duration = Duration::from_millis(50);

/// Runs a game in a window until that is closed. With a map in `launch` it starts in play, or else fails at once. With
/// an invite it starts by joining.
pub fn run(mut game: impl Game + 'static, launch: Launch) -> Result<(), HostError> {
    let session = Session::launched(launch);
    let view = first_view(&mut game, &session).map_err(HostError::new)?;
    let icon = eframe::icon_data::from_png_bytes(ICON).map_err(HostError::new)?;
    // The title is also the name by which a Linux desktop looks for the program's entry.
    let viewport =
        egui::ViewportBuilder::default().with_title(game.title()).with_icon(icon).with_inner_size([1280.0, 720.0]);
    run_window(eframe::NativeOptions { viewport, ..Default::default() }, |_, state| {
        let mut window = GameWindow::with_session(state, game, session);
        if let Some(view) = view {
            window.enter_new(view);
        }
        Ok(window)
    })
}

/// A game with its menus, as an egui program.
pub struct GameWindow<G> {
    pub game: G,
    pub session: Session,
    /// What is being played, or `None` in the menu.
    pub view: Option<PlayView>,
    joining: Option<Joining>,
    is_paused: bool,
    canvas: Canvas,
    renderer: Renderer,
}

impl<G: Game> GameWindow<G> {
    /// A window that starts in the menu, where it joins a game if `launch` has an invite.
    pub fn new(state: &RenderState, game: G, launch: Launch) -> Self {
        Self::with_session(state, game, Session::launched(launch))
    }

    fn with_session(state: &RenderState, game: G, mut session: Session) -> Self {
        let renderer = Renderer::for_window(gpu_of(state));
        session.settings.high_quality = renderer.gpu().usual_quality() == Quality::High;
        Self { game, session, view: None, joining: None, is_paused: false, canvas: Canvas::new(state), renderer }
    }

    fn enter(&mut self, mut view: PlayView) {
        view.play.set_third_person(self.session.settings.third_person);
        self.game.started(&mut view.play);
        self.session.settings.third_person = view.play.is_third_person();
        self.session.error = None;
        // Only a guest comes back to a dialog, which says why the game ended and offers to join again.
        self.session.dialog.take_if(|_| !view.play.is_guest());
        self.session.shared = view.party.as_ref().map(SharedGame::of);
        self.view = Some(view);
        self.is_paused = false;
    }

    /// Enters a game that nobody has joined yet. A host starts in the pause menu, where the invite is.
    fn enter_new(&mut self, view: PlayView) {
        self.enter(view);
        self.is_paused = self.session.invite().is_some();
    }

    fn leave(&mut self, ctx: &egui::Context) {
        self.joining = None;
        self.session.joining = None;
        self.session.shared = None;
        if let Some(mut view) = self.view.take() {
            view.hold_mouse(ctx, false);
            self.game.stopping(&mut view.play);
            drop(view);
            self.renderer.free_unused();
        }
    }

    fn show_play(&mut self, ui: &mut egui::Ui) {
        let Self { game, session, view: Some(view), canvas, renderer, is_paused, .. } = self else { return };
        view.is_paused = *is_paused;
        if ui.input(|input| input.key_pressed(Key::Escape)) && !view.is_typing() {
            session.request = Some(if *is_paused { Request::Resume } else { Request::Pause });
        } else if view.holds_mouse() && view.party.is_none() && !ui.input(|input| input.focused) {
            // A shared game would not stop, so it stays in sight.
            session.pause();
        }
        let how_to_leave = if view.party.is_some() { "Esc opens the menu" } else { "Esc pauses" };
        if let Err(error) = view.show(ui, canvas, renderer, game, session, how_to_leave) {
            session.error = Some(error.to_string());
            session.leave_to_menu();
        }
        if *is_paused {
            modal(ui, "pause", |ui| game.pause_menu(ui, &mut view.play, session));
        }
    }

    /// Takes in what has become of the game, and does what was asked of the session.
    fn settle(&mut self, ctx: &egui::Context) {
        if let Some(request) = self.session.request.take() {
            if let Err(error) = self.carry_out(ctx, request) {
                self.session.error = Some(error.to_string());
            }
            if let Some(view) = &mut self.view {
                view.hold_mouse(ctx, !self.is_paused);
            }
            ctx.request_repaint();
        }
        let Some(view) = &mut self.view else { return };
        for warning in view.take_warnings() {
            log::warn!("{warning}");
        }
        self.session.shared = view.party.as_ref().map(SharedGame::of);
        if let Some(ended) = view.take_ended() {
            self.leave(ctx);
            self.session.error = Some(sentence(ended));
            ctx.request_repaint();
        }
    }

    fn carry_out(&mut self, ctx: &egui::Context, request: Request) -> Result<(), LaunchError> {
        match request {
            Request::Play if self.session.invite().is_some() => self.start_again(ctx)?,
            Request::Play => {
                self.leave(ctx);
                let view = start(&mut self.game, &self.session)?;
                self.enter_new(view);
            }
            Request::Host(address) => {
                self.leave(ctx);
                let view = host(&mut self.game, &self.session, address)?;
                self.enter_new(view);
            }
            Request::Join(invite) => {
                self.leave(ctx);
                let options = JoinOptions { name: self.session.name(), cache: None };
                self.joining = Some(Joining::start(invite.parse()?, options));
                self.session.joining = Some(JoinProgress::Connecting);
                self.session.error = None;
            }
            Request::Member(action) => {
                if let Some(party) = self.view.as_mut().and_then(|view| view.party.as_mut()) {
                    action.apply(party);
                }
                self.is_paused &= !matches!(action, MemberAction::GoTo(_));
            }
            Request::Pause => self.is_paused = true,
            Request::Resume => self.is_paused = false,
            Request::Menu => {
                // A guest who leaves needs no dialog to say why.
                self.session.dialog.take_if(|_| self.view.is_some());
                self.leave(ctx);
            }
            Request::Quit => self.quit(ctx),
        }
        Ok(())
    }

    /// Takes the guests along into a new game. If that cannot start, the old one goes on, and its menu says why.
    fn start_again(&mut self, ctx: &egui::Context) -> Result<(), LaunchError> {
        let mut view = start(&mut self.game, &self.session).inspect_err(|_| self.is_paused = true)?;
        view.party = self.view.as_mut().and_then(|old| old.party.take());
        self.leave(ctx);
        if let Some(party) = &mut view.party {
            party.start_again(&mut view.play);
        }
        self.enter(view);
        Ok(())
    }

    /// Enters the game that is being joined, once it is ready.
    fn follow_joining(&mut self, ctx: &egui::Context) {
        let Some(joining) = &mut self.joining else { return };
        self.session.joining = Some(joining.progress());
        ctx.request_repaint_after(JOINING_INTERVAL);
        let Some(outcome) = joining.poll(|| behaviours_of(&mut self.game)) else { return };
        self.leave(ctx);
        match outcome {
            Ok((party, play)) => {
                let mut view = PlayView::new(play);
                view.party = Some(party);
                self.enter(view);
            }
            Err(error) => {
                self.session.error = Some(sentence(error));
                self.session.join_dialog.wants_focus = true;
            }
        }
    }

    fn quit(&mut self, ctx: &egui::Context) {
        self.leave(ctx);
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }
}

impl<G: Game> eframe::App for GameWindow<G> {
    /// Unlike `ui`, this also runs while the window is minimised or covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.leave(ctx);
        } else if device_failure(ctx).is_some() {
            self.quit(ctx);
        } else {
            self.follow_joining(ctx);
            if let Some(view) = &mut self.view {
                view.run_unseen(ctx, &mut self.game, &mut self.session);
            }
            self.settle(ctx);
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
        let is_in_text_field = self.view.as_ref().is_some_and(PlayView::is_typing);
        for event in ui.input(|input| input.events.clone()) {
            if !(is_in_text_field && is_typing(&event)) {
                self.game.window_event(&event);
            }
        }
        // A slip of the mouse must not hand another map to the guests.
        let is_hosting = self.view.as_ref().and_then(|view| view.party.as_ref()).is_some_and(Party::is_host);
        let dropped = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        if let Some(dropped) = dropped.filter(|_| !is_hosting) {
            self.session.set_launch(Launch::of(dropped));
            self.session.play();
        }
        if self.view.is_some() {
            self.show_play(ui);
        } else {
            // It comes first, so that the Enter that opens a dialog from the menu cannot also confirm it.
            self.session.show_dialog(ui);
            egui::CentralPanel::default().show(ui, |ui| self.game.menu(ui, &mut self.session));
        }
        self.settle(ui);
        drop_shapes_if_device_failed(ui);
    }
}

/// A message from the network with a capital, since the menu shows it on its own.
fn sentence(message: impl std::fmt::Display) -> String {
    let mut text = message.to_string();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
