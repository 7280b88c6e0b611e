//! A play-test as an egui widget: it reads the controls, steps the game and draws it.

use eframe::egui::{self, Align2, Color32, CursorGrab, Key, ViewportCommand};
use glam::DVec2;

use super::{Canvas, HeldKeys};
use crate::render::{Content, Quality, RenderError, Renderer, View};
use crate::runtime::{Input, Play};

const RADIANS_PER_POINT: f64 = 0.003;
const KEY_TURN_PER_SECOND: f64 = 2.0;
/// After a stall, the game loses time rather than jump.
const LONGEST_STEP: f32 = 0.25;

#[doc(hidden)]
pub struct PlayView {
    pub play: Play,
    keys: HeldKeys,
    holds_mouse: bool,
}

impl PlayView {
    pub fn new(play: Play) -> Self {
        Self { play, keys: HeldKeys::default(), holds_mouse: false }
    }

    /// Fills the space left in `ui`. `how_to_leave` ends the line of help.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        (canvas, renderer): (&mut Canvas, &mut Renderer),
        quality: Quality,
        how_to_leave: &str,
    ) -> Result<(), RenderError> {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::CLICK | egui::Sense::DRAG);
        if response.clicked() {
            self.hold_mouse(ui, true);
        } else if ui.input(|input| input.key_pressed(Key::Escape) || !input.focused) {
            self.hold_mouse(ui, false);
        }
        let seconds = f64::from(ui.input(|input| input.stable_dt).min(LONGEST_STEP));
        let input = self.read_controls(ui, &response, seconds);
        self.play.update(&input, seconds);

        let world = self.play.world();
        if let Some(camera) = world.camera() {
            let (view, placed) = (View { time: world.time(), ..View::new(camera) }, world.placed().collect::<Vec<_>>());
            let content = Content { placed: &placed, ..Content::default() };
            canvas.draw(renderer, (Canvas::pixels_in(ui, rect), quality), &view, content)?;
        }
        let painter = ui.painter_at(rect);
        canvas.paint(&painter, rect);
        let (at, mouse) =
            (self.play.position(), if self.holds_mouse { "Esc frees the mouse" } else { "click or drag to look" });
        let whereabouts = format!("{}    {:.1}, {:.1}, {:.1}", self.play.zone().title(), at.x, at.y, at.z);
        caption(&painter, rect, Align2::LEFT_TOP, whereabouts);
        caption(&painter, rect, Align2::CENTER_BOTTOM, format!("WASD walks  ·  Shift runs  ·  {mouse}{how_to_leave}"));
        ui.request_repaint();
        Ok(())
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

    fn read_controls(&mut self, ui: &egui::Ui, response: &egui::Response, seconds: f64) -> Input {
        self.keys.update(ui);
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
        let turn = self.keys.axis(&[Key::ArrowLeft], &[Key::ArrowRight]) * KEY_TURN_PER_SECOND * seconds;
        let forwards = self.keys.axis(&[Key::S, Key::ArrowDown], &[Key::W, Key::ArrowUp]);
        Input {
            movement: DVec2::new(self.keys.axis(&[Key::A], &[Key::D]), forwards),
            look: DVec2::new(mouse.x.into(), mouse.y.into()) * RADIANS_PER_POINT + DVec2::X * turn,
            run: ui.input(|input| input.modifiers.shift),
        }
    }
}

fn caption(painter: &egui::Painter, within: egui::Rect, corner: Align2, text: String) {
    let galley = painter.layout_no_wrap(text, egui::FontId::proportional(13.0), Color32::WHITE);
    let rect = corner.align_size_within_rect(galley.size(), within.shrink(16.0));
    painter.rect_filled(rect.expand2(egui::vec2(8.0, 4.0)), 4.0, Color32::from_black_alpha(150));
    painter.galley(rect.min, galley, Color32::WHITE);
}
