//! The usual controls: who has the keyboard and the mouse, what they ask of the player, and the line that lists them.

use eframe::egui::{self, Key};
use engine_runtime::Input;
use glam::DVec2;

use super::{PlayView, capture};
use crate::game::Game;
use crate::keys::was_pressed;
use crate::session::Settings;
use crate::together::keys_help;

const RADIANS_PER_POINT: f64 = 0.003;
const KEY_TURN_PER_SECOND: f64 = 2.0;
/// The keys that take the controls from the autopilot.
const MOVEMENT_KEYS: [Key; 10] =
    [Key::W, Key::A, Key::S, Key::D, Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight, Key::Space, Key::F];

impl PlayView {
    /// Takes the keyboard and the mouse when it is clicked, and frees the mouse on Escape or when the window is left.
    pub(super) fn follow_focus(&mut self, ui: &egui::Ui, response: &egui::Response) {
        if response.is_pointer_button_down_on() || response.clicked() {
            self.has_keyboard = true;
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if self.overlay.is_typing() {
            return;
        }
        if response.clicked() {
            self.hold_mouse(ui, true);
        } else if ui.input(|input| input.key_pressed(Key::Escape) || !input.focused) {
            self.hold_mouse(ui, false);
        }
    }

    /// Whether the keys are the game's, rather than a menu's or another panel's.
    pub(super) fn takes_keys(&self) -> bool {
        self.has_keyboard && !self.is_paused
    }

    /// Reads the keys that only a shared game has. They come first, since they may open a text field.
    pub(super) fn read_shared_keys(&mut self, ui: &egui::Ui, picture: egui::Rect) {
        if self.takes_keys()
            && !self.overlay.is_typing()
            && let Some(party) = &mut self.party
            && hold_focus(ui, picture)
        {
            self.overlay.read_keys(ui, party, &self.play);
        }
    }

    /// Frees the mouse while the player types, and takes it back afterwards.
    pub(super) fn lend_mouse(&mut self, ctx: &egui::Context) {
        if self.overlay.is_typing() {
            self.has_lent_mouse |= self.holds_mouse;
            self.hold_mouse(ctx, false);
        } else if std::mem::take(&mut self.has_lent_mouse) && self.takes_keys() {
            self.hold_mouse(ctx, true);
        }
    }

    /// What the player and the game ask for, in a frame that lasts some seconds.
    pub(super) fn read_input(
        &mut self,
        ui: &egui::Ui,
        response: &egui::Response,
        game: &mut dyn Game,
        settings: &mut Settings,
        seconds: f64,
    ) -> Input {
        let mut input = Input::default();
        if self.has_keyboard {
            self.autopilot.take_if(|_| MOVEMENT_KEYS.iter().any(|key| was_pressed(ui, *key)));
            self.read_toggles(ui, game.has_aids(), settings);
            input = self.read_controls(ui, response, settings, seconds);
        }
        game.input(ui, &mut input);
        input
    }

    /// Whether flying is among the aids. For a guest, that is up to the host.
    fn may_fly(&self) -> bool {
        self.party.as_ref().is_none_or(|party| party.is_host() || party.allows_aids())
    }

    fn read_toggles(&mut self, ui: &egui::Ui, has_aids: bool, settings: &mut Settings) {
        settings.third_person ^= was_pressed(ui, Key::V);
        if has_aids {
            self.aids.shows_statistics ^= was_pressed(ui, Key::F3);
            self.aids.shows_limits ^= was_pressed(ui, Key::F4);
            if self.may_fly() && was_pressed(ui, Key::F) {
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
            capture::keep_on(ui, response.rect);
        }
        DVec2::new(moved.x.into(), moved.y.into())
    }

    /// The line that lists the keys.
    pub(super) fn help(&self, how_to_leave: &str) -> String {
        if !self.has_keyboard {
            return "Click to take the controls".to_owned();
        }
        if self.autopilot.is_some() {
            return format!("WASD takes over  ·  V view  ·  F3 figures  ·  F4 limits  ·  {how_to_leave}");
        }
        let moves = if self.play.is_flying() {
            "WASD flies  ·  E up, Q down  ·  F lands"
        } else if self.may_fly() {
            "WASD walks  ·  Shift runs  ·  Space jumps  ·  E uses  ·  F flies"
        } else {
            "WASD walks  ·  Shift runs  ·  Space jumps  ·  E uses"
        };
        let mouse = if self.holds_mouse { "" } else { "Click to look  ·  " };
        let usual = format!("{mouse}{moves}  ·  V view  ·  F3 figures  ·  F4 limits");
        match &self.party {
            Some(party) => format!("{usual}\n{}  ·  {how_to_leave}", keys_help(party.takes_notes())),
            None => format!("{usual}  ·  {how_to_leave}"),
        }
    }
}

/// Takes egui's focus unless a text field has it. Otherwise Tab would move it to some button, which Space and Enter
/// would press. Gives whether the view has it.
fn hold_focus(ui: &egui::Ui, picture: egui::Rect) -> bool {
    let id = ui.scope_id().with("shared game");
    let response = ui.interact(picture, id, egui::Sense::focusable_noninteractive());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, "The shared game"));
    let is_in_text_field = ui.text_edit_focused();
    ui.memory_mut(|memory| {
        if !is_in_text_field && !memory.has_focus(id) {
            memory.request_focus(id);
        }
        let filter = egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        memory.set_focus_lock_filter(id, filter);
        memory.has_focus(id)
    })
}
