//! A game in play as an egui widget: it reads the controls, steps the game and draws it.

use eframe::egui::{self, CursorGrab, Event, Key, ViewportCommand};
use engine_level::scene::Camera;
use engine_render::{Content, Guides, Quality, RenderError, Renderer, View};
use engine_runtime::prelude::*;
use engine_runtime::{Input, Play};
use glam::DVec2;

use super::overlay::Overlay;
use super::{Canvas, Frame, Game, HeldKeys, Session, Settings};

const RADIANS_PER_POINT: f64 = 0.003;
const KEY_TURN_PER_SECOND: f64 = 2.0;
/// After a stall, the game loses time rather than jump.
const LONGEST_FRAME: f32 = 0.25;

pub struct PlayView {
    pub play: Play,
    pub is_paused: bool,
    /// Without it, the game runs on with nobody at the controls.
    pub has_keyboard: bool,
    keys: HeldKeys,
    holds_mouse: bool,
    overlay: Overlay,
    warnings: Vec<String>,
}

impl PlayView {
    pub fn new(play: Play) -> Self {
        let (keys, overlay, warnings) = Default::default();
        Self { play, is_paused: false, has_keyboard: true, keys, holds_mouse: false, overlay, warnings }
    }

    /// Fills the space left in `ui`. `how_to_leave` ends the line of help.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        (canvas, renderer): (&mut Canvas, &mut Renderer),
        (game, session): (&mut dyn Game, &mut Session),
        how_to_leave: &str,
    ) -> Result<(), RenderError> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::CLICK | egui::Sense::DRAG);
        if response.is_pointer_button_down_on() || response.clicked() {
            self.has_keyboard = true;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if response.clicked() {
            self.hold_mouse(ui, true);
        } else if ui.input(|input| input.key_pressed(Key::Escape) || !input.focused) {
            self.hold_mouse(ui, false);
        }
        self.keys.update(ui);
        if !self.is_paused {
            self.advance(ui, &response, game, session);
            ui.request_repaint();
        }

        let (camera, time, placed) = self.play.picture();
        let camera = Camera { vertical_view: session.settings.field_of_view.clamp(10.0, 150.0).to_radians(), ..camera };
        let guides =
            Guides { limits: self.overlay.shows_limits, borders: self.overlay.shows_limits, ..Guides::default() };
        let picture =
            (Canvas::pixels_in(ui, rect), if session.settings.high_quality { Quality::High } else { Quality::Low });
        canvas.draw(
            renderer,
            picture,
            &View { time, guides, ..View::new(camera) },
            Content { placed: &placed, ..Content::default() },
        )?;
        if let (Some(target), gpu) = (canvas.target(), renderer.gpu()) {
            let (size, view_projection, target) =
                (target.size, camera.projection(target.aspect()) * camera.view(), &target.colour);
            let format = target.texture().format();
            game.render(
                &self.play,
                &Frame {
                    device: &gpu.device,
                    queue: &gpu.queue,
                    target,
                    format,
                    size,
                    eye: camera.eye,
                    view_projection,
                },
            );
        }
        canvas.paint(&ui.painter_at(rect), rect);
        if game.has_aids() {
            self.overlay.paint(ui, rect, (&self.play, &camera), &self.help(how_to_leave));
        }
        game.hud(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), &self.play);
        Ok(())
    }

    /// What has been found wrong with the map since this was last called.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Whether the mouse is captured for looking around.
    pub fn holds_mouse(&self) -> bool {
        self.holds_mouse
    }

    pub fn hold_mouse(&mut self, ctx: &egui::Context, hold: bool) {
        if std::mem::replace(&mut self.holds_mouse, hold) != hold {
            // X11 and Windows can only confine the pointer, and macOS can only lock it.
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(if hold { grab } else { CursorGrab::None }));
            ctx.send_viewport_cmd(ViewportCommand::CursorVisible(!hold));
        }
    }

    /// After it has been out of sight, when their release may have gone unseen.
    pub fn release_keys(&mut self) {
        self.keys = HeldKeys::default();
    }

    fn advance(&mut self, ui: &egui::Ui, response: &egui::Response, game: &mut dyn Game, session: &mut Session) {
        let (seconds, now) = ui.input(|input| (f64::from(input.stable_dt.min(LONGEST_FRAME)), input.time));
        let mut input = Input::default();
        if self.has_keyboard {
            self.read_switches(ui, game.has_aids(), &mut session.settings);
            input = self.read_controls(ui, response, &session.settings, seconds);
        }
        game.input(ui, &mut input);
        self.play.set_third_person(session.settings.third_person);
        self.play.update_with(&input, seconds, |play| {
            let was_third_person = play.is_third_person();
            for event in play.take_events() {
                self.overlay.note(&event, now);
                if let engine_runtime::Event::Warning(warning) = &event {
                    self.warnings.push(warning.clone());
                }
                game.event(play, &event);
            }
            game.update(play, session);
            session.settings.third_person ^= was_third_person != play.is_third_person();
        });
    }

    fn read_switches(&mut self, ui: &egui::Ui, has_aids: bool, settings: &mut Settings) {
        settings.third_person ^= was_pressed(ui, Key::V);
        if has_aids {
            self.overlay.shows_figures ^= was_pressed(ui, Key::F3);
            self.overlay.shows_limits ^= was_pressed(ui, Key::F4);
            if was_pressed(ui, Key::F) {
                self.play.set_flying(!self.play.is_flying());
            }
        }
    }

    fn read_controls(&self, ui: &egui::Ui, response: &egui::Response, settings: &Settings, seconds: f64) -> Input {
        let mouse = match self.holds_mouse {
            true => ui.input(|input| input.pointer.motion().unwrap_or(input.pointer.delta())),
            false => response.drag_delta(),
        };
        if self.holds_mouse
            && ui.input(|it| it.pointer.latest_pos()).is_some_and(|at| !response.rect.shrink(40.0).contains(at))
        {
            // Or a click would land on whatever is around the game.
            ui.send_viewport_cmd(ViewportCommand::CursorPosition(response.rect.center()));
        }
        let mouse = DVec2::new(mouse.x.into(), (if settings.invert_look { -mouse.y } else { mouse.y }).into());
        let turn = self.keys.axis(&[Key::ArrowLeft], &[Key::ArrowRight]) * KEY_TURN_PER_SECOND * seconds;
        let forwards = self.keys.axis(&[Key::S, Key::ArrowDown], &[Key::W, Key::ArrowUp]);
        let mut input = Input::default();
        input.movement = DVec2::new(self.keys.axis(&[Key::A], &[Key::D]), forwards);
        input.look = mouse * RADIANS_PER_POINT * settings.mouse_speed + DVec2::X * turn;
        input.run = ui.input(|input| input.modifiers.shift);
        input.jump = was_pressed(ui, Key::Space);
        input.climb = self.keys.axis(&[Key::Q], &[Key::E, Key::Space]);
        input
    }

    fn help(&self, how_to_leave: &str) -> String {
        let moves = if self.play.is_flying() {
            "WASD flies  ·  E up, Q down  ·  F lands"
        } else {
            "WASD walks  ·  Shift runs  ·  Space jumps  ·  F flies"
        };
        let mouse = if self.holds_mouse { "" } else { "Click to look  ·  " };
        match self.has_keyboard {
            true => format!("{mouse}{moves}  ·  V view  ·  F3 figures  ·  F4 limits  ·  {how_to_leave}"),
            false => "Click to take the controls".to_owned(),
        }
    }
}

/// By its place on the keyboard.
fn was_pressed(ctx: &egui::Context, wanted: Key) -> bool {
    let is_press = |event: &Event| matches!(*event, Event::Key { key, physical_key, pressed: true, repeat: false, modifiers } if physical_key.unwrap_or(key) == wanted && !modifiers.command);
    ctx.input(|input| input.events.iter().any(is_press))
}
