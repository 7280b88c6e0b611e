//! A game in play as an egui widget: it reads the controls, steps the game and draws it.

use eframe::egui::{self, Align2, CursorGrab, Key, Rect, ViewportCommand};
use engine_level::scene::Camera;
use engine_render::{Content, Guides, Quality, RenderError, Renderer, View};
use engine_runtime::prelude::*;
use engine_runtime::{Autopilot, Event, Input, Play};
use glam::DVec2;

use crate::aids::Aids;
use crate::canvas::Canvas;
use crate::caption::caption;
use crate::game::{Frame, Game};
use crate::hud::Hud;
use crate::keys::{HeldKeys, was_pressed};
use crate::session::{Session, Settings};

const RADIANS_PER_POINT: f64 = 0.003;
const KEY_TURN_PER_SECOND: f64 = 2.0;
/// After a stall, the game loses time rather than jump.
const LONGEST_FRAME: f32 = 0.25;
/// The room on each side of the autopilot's caption, in points.
const STATUS_MARGIN: f32 = 180.0;
/// The keys that take the controls from the autopilot.
const MOVEMENT_KEYS: [Key; 10] =
    [Key::W, Key::A, Key::S, Key::D, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight, Key::Space, Key::F];

/// A game in play, with the state of its controls.
pub struct PlayView {
    pub play: Play,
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
}

impl PlayView {
    pub fn new(play: Play) -> Self {
        Self {
            play,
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
        self.follow_focus(ui, &response);
        self.keys.update(ui);
        if !self.is_paused {
            self.advance(ui, &response, game, session);
            ui.request_repaint();
        }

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
        }
        canvas.paint(&ui.painter_at(rect), rect);
        self.paint_over(ui, rect, &camera, game, how_to_leave);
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

    /// Whether the mouse is captured for looking around.
    pub fn holds_mouse(&self) -> bool {
        self.holds_mouse
    }

    /// Captures the mouse for looking around, or frees it.
    pub fn hold_mouse(&mut self, ctx: &egui::Context, hold: bool) {
        if self.holds_mouse != hold {
            self.holds_mouse = hold;
            // X11 and Windows can only confine the pointer, and macOS can only lock it.
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if hold { grab } else { CursorGrab::None }));
            ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!hold));
        }
    }

    /// Counts all keys as up. Call it after the view has been out of sight, when their release may have gone unseen.
    pub fn release_keys(&mut self) {
        self.keys = HeldKeys::default();
    }

    /// Takes the keyboard and the mouse when it is clicked, and frees the mouse on Escape or when the window is left.
    fn follow_focus(&mut self, ui: &egui::Ui, response: &egui::Response) {
        if response.is_pointer_button_down_on() || response.clicked() {
            self.has_keyboard = true;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if response.clicked() {
            self.hold_mouse(ui, true);
        } else if ui.input(|input| input.key_pressed(Key::Escape) || !input.focused) {
            self.hold_mouse(ui, false);
        }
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

    /// Lets the frame's time pass in the game.
    fn advance(&mut self, ui: &egui::Ui, response: &egui::Response, game: &mut dyn Game, session: &mut Session) {
        let seconds = ui.input(|input| f64::from(input.stable_dt.min(LONGEST_FRAME)));
        let now = ui.input(|input| input.time);
        let mut input = Input::default();
        if self.has_keyboard {
            self.autopilot.take_if(|_| MOVEMENT_KEYS.iter().any(|key| was_pressed(ui, *key)));
            self.read_toggles(ui, game.has_aids(), &mut session.settings);
            input = self.read_controls(ui, response, &session.settings, seconds);
        }
        game.input(ui, &mut input);
        self.play.set_third_person(session.settings.third_person);
        let steps_due = std::mem::take(&mut self.steps_due);
        let seconds = if self.is_frozen { f64::from(steps_due) * Play::STEP } else { seconds };
        let after_step = |play: &mut Play| {
            let was_third_person = play.is_third_person();
            for event in play.take_events() {
                self.aids.note(&event, now);
                self.hud.note(&event, play.world().time());
                if let Event::Warning(warning) = &event {
                    self.warnings.push(warning.clone());
                }
                game.event(play, &event);
            }
            game.update(play, session);
            // The game may have moved the camera, through the play or through the settings.
            session.settings.third_person ^= was_third_person != play.is_third_person();
        };
        match &mut self.autopilot {
            Some(autopilot) => self.play.update_piloted(seconds, |play| autopilot.input(play), after_step),
            None => self.play.update_with(&input, seconds, after_step),
        }
    }

    /// Paints all that lies over the picture in `rect`.
    fn paint_over(&mut self, ui: &mut egui::Ui, rect: Rect, camera: &Camera, game: &mut dyn Game, how_to_leave: &str) {
        let mut over = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        over.shrink_clip_rect(rect);
        if game.has_aids() {
            let help = self.help(how_to_leave);
            self.aids.paint(&over, &self.play, camera, &help);
        }
        if game.has_usual_hud() {
            self.hud.paint(&over, &self.play);
        }
        let mut status = Vec::new();
        status.extend(self.is_frozen.then(|| format!("Paused at {:.2} s", self.play.world().time())));
        status.extend(self.autopilot.as_ref().map(|autopilot| autopilot.caption(&self.play).replace('`', "")));
        // The corners are left to the figures and the counts.
        let middle = rect.shrink2(egui::vec2(STATUS_MARGIN.min(0.3 * rect.width()), 0.0));
        caption(&over, middle, Align2::CENTER_TOP, 15.0, &status.join("\n"));
        game.hud(&mut over, &self.play);
    }

    fn read_toggles(&mut self, ui: &egui::Ui, has_aids: bool, settings: &mut Settings) {
        settings.third_person ^= was_pressed(ui, Key::V);
        if has_aids {
            self.aids.shows_statistics ^= was_pressed(ui, Key::F3);
            self.aids.shows_limits ^= was_pressed(ui, Key::F4);
            if was_pressed(ui, Key::F) {
                self.play.set_flying(!self.play.is_flying());
            }
        }
    }

    fn read_controls(&self, ui: &egui::Ui, response: &egui::Response, settings: &Settings, seconds: f64) -> Input {
        let mut mouse = self.read_mouse(ui, response);
        if settings.invert_look {
            mouse.y = -mouse.y;
        }
        let turn = self.keys.axis(&[Key::ArrowLeft], &[Key::ArrowRight]) * KEY_TURN_PER_SECOND * seconds;
        let forwards = self.keys.axis(&[Key::S, Key::ArrowDown], &[Key::W, Key::ArrowUp]);
        let mut input = Input::default();
        input.movement = DVec2::new(self.keys.axis(&[Key::A], &[Key::D]), forwards);
        input.look = mouse * RADIANS_PER_POINT * settings.mouse_speed + DVec2::X * turn;
        input.run = ui.input(|input| input.modifiers.shift);
        input.jump = was_pressed(ui, Key::Space);
        input.interact = was_pressed(ui, Key::E);
        input.climb = self.keys.axis(&[Key::Q], &[Key::E, Key::Space]);
        input
    }

    /// How far the mouse has moved while it is captured or dragged, in points.
    fn read_mouse(&self, ui: &egui::Ui, response: &egui::Response) -> DVec2 {
        let mut moved = response.drag_delta();
        if self.holds_mouse {
            moved = ui.input(|input| input.pointer.motion().unwrap_or(input.pointer.delta()));
            // The pointer is kept from the edges, or a click would land on whatever is around the game.
            let pointer = ui.input(|input| input.pointer.latest_pos());
            if pointer.is_some_and(|at| !response.rect.shrink(40.0).contains(at)) {
                ui.send_viewport_cmd(ViewportCommand::CursorPosition(response.rect.center()));
            }
        }
        DVec2::new(moved.x.into(), moved.y.into())
    }

    /// The line that lists the keys.
    fn help(&self, how_to_leave: &str) -> String {
        if !self.has_keyboard {
            return "Click to take the controls".to_owned();
        }
        if self.autopilot.is_some() {
            return format!("WASD takes over  ·  V view  ·  F3 figures  ·  F4 limits  ·  {how_to_leave}");
        }
        let moves = if self.play.is_flying() {
            "WASD flies  ·  E up, Q down  ·  F lands"
        } else {
            "WASD walks  ·  Shift runs  ·  Space jumps  ·  E uses  ·  F flies"
        };
        let mouse = if self.holds_mouse { "" } else { "Click to look  ·  " };
        format!("{mouse}{moves}  ·  V view  ·  F3 figures  ·  F4 limits  ·  {how_to_leave}")
    }
}
