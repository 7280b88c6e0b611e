//! The play-test, in a tab of its own.

use std::rc::Rc;
use std::sync::Arc;

use editor_session::document::Document;
use editor_session::review::Trail;
use eframe::egui;
use eframe::egui_wgpu::RenderState;
use egui_material_icons::icons;
use engine_host::{Canvas, PlayTest, PlayView, Session};
use engine_net::Party;
use engine_render::Quality;
use engine_runtime::prelude::*;
use engine_runtime::{Autopilot, Itinerary, Play};

use super::trail::sample_of;
use super::{PLAY, PLAY_BESIDE, STOP};
use crate::dock::{Layout, Tab};
use crate::widgets;
use crate::workbench::{Feature, Overlay, PanelContext, Request};

pub struct PlayTab {
    /// The path of the last game that was played alone.
    pub trail: Rc<Trail>,
    /// Whether the tab has taken the viewport's place in the dock. The viewport gets it back when play stops.
    pub has_borrowed_its_place: bool,
    view: Option<PlayView>,
    /// Whether watching a route has put the camera behind the player. It goes back to their eyes when play stops.
    has_moved_the_camera: bool,
    session: Session,
    canvas: Canvas,
    /// The pass in which it was last in sight. Time stands still while it is not, unless the game is hosted.
    last_shown: u64,
}

impl Feature for PlayTab {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Play)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context);
    }

    fn overlay(&mut self, _: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        if self.trail.has_line() { Some(Box::new(self.trail.clone())) } else { None }
    }

    fn reset(&mut self) {
        self.trail = Rc::default();
    }
}

impl PlayTab {
    pub fn new(state: &RenderState) -> Self {
        Self {
            has_borrowed_its_place: false,
            trail: Rc::default(),
            view: None,
            has_moved_the_camera: false,
            session: Session::default(),
            canvas: Canvas::new(state),
            last_shown: 0,
        }
    }

    pub fn play(&self) -> Option<&Play> {
        self.view.as_ref().map(|view| &view.play)
    }

    pub fn view_mut(&mut self) -> Option<&mut PlayView> {
        self.view.as_mut()
    }

    pub fn take_view(&mut self) -> Option<PlayView> {
        self.view.take()
    }

    /// The game and its party, if it is hosted.
    pub fn shared(&self) -> Option<(&Play, &Party)> {
        let view = self.view.as_ref()?;
        Some((&view.play, view.party.as_ref()?))
    }

    pub fn has_keyboard(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.has_keyboard)
    }

    pub fn is_paused(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.is_frozen)
    }

    /// Has the player of the game that was just started walk a route, with the camera behind them.
    pub fn watch(&mut self, itinerary: Arc<Itinerary>) {
        if let Some(view) = &mut self.view {
            view.autopilot = Some(Autopilot::new(itinerary));
            self.has_moved_the_camera = !std::mem::replace(&mut self.session.settings.third_person, true);
        }
    }

    pub fn start(&mut self, ctx: &egui::Context, play: Play) {
        self.stop(ctx);
        self.view = Some(PlayView::new(play));
        self.trail = Rc::default();
        self.last_shown = ctx.cumulative_pass_nr();
    }

    /// Starts a hosted game, with nobody at the controls of the designer's player.
    pub fn host(&mut self, ctx: &egui::Context, play: Play, party: Party) {
        self.start(ctx, play);
        if let Some(view) = &mut self.view {
            view.party = Some(party);
            view.has_keyboard = false;
        }
    }

    /// Puts a new game in the place of the hosted one, and keeps its party.
    pub fn host_again(&mut self, ctx: &egui::Context, mut play: Play) {
        if let Some(mut party) = self.view.as_mut().and_then(|view| view.party.take()) {
            party.start_again(&mut play);
            self.host(ctx, play, party);
        }
    }

    /// Keeps a hosted game in step with the document and the clock. Gives the warnings that nobody has been shown.
    pub fn run_unseen(&mut self, ctx: &egui::Context, document: &Document) -> Vec<String> {
        let Some(view) = &mut self.view else { return Vec::new() };
        view.play.follow(document.shown());
        view.run_unseen(ctx, &mut PlayTest, &mut self.session);
        view.take_warnings()
    }

    /// Gives the keyboard to a game that is already running.
    pub fn take_controls(&mut self, ctx: &egui::Context) {
        self.last_shown = ctx.cumulative_pass_nr();
        if let Some(view) = &mut self.view {
            view.has_keyboard = true;
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }

    pub fn stop(&mut self, ctx: &egui::Context) {
        if let Some(mut view) = self.view.take() {
            view.hold_mouse(ctx, false);
        }
        if std::mem::take(&mut self.has_moved_the_camera) {
            self.session.settings.third_person = false;
        }
    }

    /// Hands the keyboard and the mouse back to the editor.
    pub fn let_go(&mut self, ctx: &egui::Context) {
        if let Some(view) = &mut self.view {
            view.hold_mouse(ctx, false);
            view.release_keys();
            view.has_keyboard = false;
        }
    }

    /// Whether the game has the keyboard, which it loses when out of sight. Call this once a frame, after the panels.
    pub fn keeps_keyboard(&mut self, ctx: &egui::Context) -> bool {
        if self.last_shown < ctx.cumulative_pass_nr() {
            self.let_go(ctx);
        }
        self.has_keyboard()
    }

    fn show(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        let PanelContext { document, controls, quality, renderer, requests, .. } = context;
        self.last_shown = ui.cumulative_pass_nr();
        let is_clicked_elsewhere =
            ui.input(|input| input.pointer.any_pressed()) && !ui.rect_contains_pointer(ui.max_rect());
        if is_clicked_elsewhere && self.view.as_ref().is_some_and(|view| !view.holds_mouse()) {
            self.let_go(ui);
        }
        let Some(view) = &mut self.view else {
            widgets::empty_state(ui, "Nothing is being played");
            ui.vertical_centered(|ui| {
                controls.button(ui, PLAY, icons::ICON_PLAY_ARROW, PLAY.label(), requests);
                controls.button(ui, PLAY_BESIDE, icons::ICON_VERTICAL_SPLIT, PLAY_BESIDE.label(), requests);
            });
            return;
        };
        let takes_escape = view.holds_mouse() || view.is_typing();
        if view.has_keyboard && !takes_escape && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            requests.push(STOP);
        }
        view.play.follow(document.shown());
        self.session.settings.high_quality = *quality == Quality::High;
        let leaving = format!(
            "{}{} {}",
            if view.holds_mouse() { "Esc frees the mouse  ·  " } else { "" },
            controls.shortcut(ui, STOP),
            if view.party.is_some() { "goes back to editing" } else { "stops" }
        );
        if let Err(error) = view.show(ui, &mut self.canvas, renderer, &mut PlayTest, &mut self.session, &leaving) {
            requests.push(Request::error(error));
            requests.push(STOP);
        }
        // The view has drawn its warnings already, so they are dropped here.
        view.take_warnings();
        if view.party.is_none()
            && let Some(player) = view.play.participants().first()
        {
            Rc::make_mut(&mut self.trail).record(sample_of(&view.play, player, !view.has_keyboard));
        }
    }
}
