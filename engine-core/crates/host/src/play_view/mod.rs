//! A game in play as an egui widget: it reads the controls, steps the game and draws it.
//!
//! `controls` turns the keys and the mouse into an input, and `time` takes the steps that are due with it. `capture`
//! holds the pointer while the mouse looks around.

mod capture;
mod controls;
mod time;

use std::time::Instant;

use eframe::egui::{self, Align2, Rect};
use engine_level::scene::Camera;
use engine_net::{Ended, Party};
use engine_render::{Content, Guides, Quality, RenderError, Renderer, View};
use engine_runtime::prelude::*;
use engine_runtime::{Autopilot, Play};

use crate::aids::Aids;
use crate::canvas::Canvas;
use crate::caption::caption;
use crate::game::{Frame, Game};
use crate::hud::Hud;
use crate::keys::HeldKeys;
use crate::session::{Session, Settings};
use crate::together::{Overlay, PLAYERS_KEY, Roster, link_status};
use crate::world_painter::WorldPainter;

/// The room on each side of the autopilot's caption, in points.
const STATUS_MARGIN: f32 = 180.0;

/// A game in play, with the state of its controls.
pub struct PlayView {
    pub play: Play,
    /// The other players, if the game is shared. Time then never stands still: pausing and freezing only keep the
    /// controls from being read.
    pub party: Option<Party>,
    /// Whether a menu is over the game, so that time stands still and the controls are not read.
    pub is_paused: bool,
    /// Whether time stands still for debugging. The player can still look around, and [`PlayView::step`] moves it on.
    pub is_frozen: bool,
    /// What steers the player, until a movement key is pressed.
    pub autopilot: Option<Autopilot>,
    /// Whether the keys steer the player. If not, the game runs on with nobody at the controls.
    pub has_keyboard: bool,
    keys: HeldKeys,
    holds_mouse: bool,
    steps_due: u32,
    aids: Aids,
    hud: Hud,
    warnings: Vec<String>,
    overlay: Overlay,
    /// Whether the mouse was captured when the player began to type.
    has_lent_mouse: bool,
    /// When a shared game was last advanced.
    advanced_at: Option<Instant>,
    /// Whether a shared game has been drawn since [`PlayView::run_unseen`] was last called.
    was_shown: bool,
    ended: Option<Ended>,
}

impl PlayView {
    pub fn new(play: Play) -> Self {
        Self {
            play,
            party: None,
            is_paused: false,
            is_frozen: false,
            autopilot: None,
            has_keyboard: true,
            keys: HeldKeys::default(),
            holds_mouse: false,
            steps_due: 0,
            aids: Aids::default(),
            hud: Hud::default(),
            warnings: Vec::new(),
            overlay: Overlay::default(),
            has_lent_mouse: false,
            advanced_at: None,
            was_shown: false,
            ended: None,
        }
    }

    /// Fills the space left in `ui`. `how_to_leave` ends the line of help.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        canvas: &mut Canvas,
        renderer: &mut Renderer,
        game: &mut dyn Game,
        session: &mut Session,
        how_to_leave: &str,
    ) -> Result<(), RenderError> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::CLICK | egui::Sense::DRAG);
        if self.party.is_none() {
            self.overlay = Overlay::default();
            self.advanced_at = None;
        }
        self.follow_focus(ui, &response);
        self.keys.update(ui);
        self.read_shared_keys(ui, rect);
        self.advance(ui, &response, game, session);

        let camera = self.draw_world(ui, canvas, renderer, Canvas::pixels_in(ui, rect), &session.settings)?;
        if let Some(target) = canvas.target() {
            let frame = Frame {
                device: &renderer.gpu().device,
                queue: &renderer.gpu().queue,
                target: &target.colour,
                format: target.colour.texture().format(),
                size: target.size,
                eye: camera.eye,
                view_projection: camera.projection(target.aspect()) * camera.view(),
            };
            game.render(&self.play, &frame);
            self.overlay.capture_note(ui, &self.play, &camera, target, renderer.gpu());
        }
        canvas.paint(&ui.painter_at(rect), rect);
        self.paint_over(ui, rect, &camera, game, how_to_leave);
        self.lend_mouse(ui);
        Ok(())
    }

    /// Freezes time, and has the next frame take one [step](Play::STEP) with the keys that are then held.
    pub fn step(&mut self) {
        self.is_frozen = true;
        self.steps_due += 1;
    }

    /// What has been found wrong with the map since this was last called.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Why the shared game is over for this guest, once it is.
    pub(crate) fn take_ended(&mut self) -> Option<Ended> {
        self.ended.take()
    }

    /// Whether the chat's line or a note is open. Ask before [`PlayView::show`], since Escape then only closes that.
    pub fn is_typing(&self) -> bool {
        self.overlay.is_typing() && self.takes_keys()
    }

    /// Whether the mouse is captured for looking around.
    pub fn holds_mouse(&self) -> bool {
        self.holds_mouse
    }

    /// Captures the mouse for looking around, or frees it.
    pub fn hold_mouse(&mut self, ctx: &egui::Context, hold: bool) {
        if self.holds_mouse != hold {
            self.holds_mouse = hold;
            capture::set_captured(ctx, hold);
        }
    }

    /// Counts all keys as up. Call it after the view has been out of sight, when their release may have gone unseen.
    pub fn release_keys(&mut self) {
        self.keys = HeldKeys::default();
    }

    /// Draws the world into the canvas, and gives the camera that it was seen through.
    fn draw_world(
        &self,
        ctx: &egui::Context,
        canvas: &mut Canvas,
        renderer: &mut Renderer,
        size: [u32; 2],
        settings: &Settings,
    ) -> Result<Camera, RenderError> {
        let (mut camera, time, placed) = self.play.picture();
        camera.vertical_view = settings.field_of_view.clamp(10.0, 150.0).to_radians();
        let guides = Guides { limits: self.aids.shows_limits, borders: self.aids.shows_limits, ..Guides::default() };
        let view = View { time, guides, ..View::new(camera) };
        let quality = if settings.high_quality { Quality::High } else { Quality::Low };
        let lighting = self.play.lighting(time);
        let content = Content { placed: &placed, lighting: Some(&lighting), ..Content::default() };
        if canvas.draw(renderer, size, quality, &view, content)?.is_loading {
            ctx.request_repaint();
        }
        Ok(camera)
    }

    /// Paints all that lies over the picture in `rect`.
    fn paint_over(&mut self, ui: &mut egui::Ui, rect: Rect, camera: &Camera, game: &mut dyn Game, how_to_leave: &str) {
        let mut over = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        over.shrink_clip_rect(rect);
        if game.has_aids() {
            let help = self.help(how_to_leave);
            self.aids.paint(&over, &self.play, camera, &help);
        }
        if let Some(party) = &self.party {
            Overlay::paint_in_world(&WorldPainter { painter: over.painter(), rect, camera }, party, &self.play);
        }
        if game.has_usual_hud() {
            self.hud.paint(&over, &self.play);
        }
        let mut status = Vec::new();
        match &self.party {
            Some(party) => {
                status.extend(link_status(party));
                status.extend(self.is_frozen.then(|| "The controls are paused, but a shared game goes on".to_owned()));
            }
            None => status.extend(self.is_frozen.then(|| format!("Paused at {:.2} s", self.play.world().time()))),
        }
        status.extend(self.autopilot.as_ref().map(|autopilot| autopilot.caption(&self.play).replace('`', "")));
        // The corners are left to the figures and the counts.
        let middle = rect.shrink2(egui::vec2(STATUS_MARGIN.min(0.3 * rect.width()), 0.0));
        caption(&over, middle, Align2::CENTER_TOP, 15.0, &status.join("\n"));
        game.hud(&mut over, &self.play);
        self.show_party(ui, rect);
    }

    /// Shows the chat, the note and the list of players of a shared game, above the game's own HUD.
    fn show_party(&mut self, ui: &mut egui::Ui, rect: Rect) {
        let takes_keys = self.takes_keys();
        let Some(party) = &mut self.party else { return };
        let mut over = ui.new_child(egui::UiBuilder::new().id_salt("party").max_rect(rect));
        over.shrink_clip_rect(rect);
        if takes_keys && self.keys.is_down(PLAYERS_KEY) && !self.overlay.is_typing() {
            Roster::of(party).show_at_a_glance(&mut over);
        }
        self.overlay.show(&mut over, party, takes_keys);
    }
}
