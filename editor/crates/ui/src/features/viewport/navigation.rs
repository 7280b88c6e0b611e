//! Steering the camera with the mouse, the trackpad and the keys.

use editor_session::tools::CameraRig;
use eframe::egui::{self, CursorGrab, Key, PointerButton, ViewportCommand};
use engine_base::space::Ray;
use engine_host::HeldKeys;
use glam::{DVec2, DVec3};

use super::to_points;
use crate::scrolling::Scrolling;

/// How many times faster the camera flies while Shift is held.
const FAST: f64 = 4.0;

#[derive(Clone, Copy)]
enum Steering {
    Fly,
    Orbit { pivot: DVec3 },
    Pan { grabbed: DVec3 },
}

impl Steering {
    /// The steering that this frame's press begins, with its button. `pressed` gives the world point under the press.
    fn start(
        pointer: &egui::PointerState,
        modifiers: egui::Modifiers,
        rig: &CameraRig,
        pressed: impl Fn() -> DVec3,
    ) -> Option<(Self, PointerButton)> {
        let buttons = [PointerButton::Secondary, PointerButton::Middle, PointerButton::Primary];
        let button = buttons.into_iter().find(|button| pointer.button_pressed(*button))?;
        let steering = match button {
            PointerButton::Secondary if rig.axis_view().is_some() => Self::Pan { grabbed: pressed() },
            PointerButton::Secondary => Self::Fly,
            PointerButton::Primary if !modifiers.alt => return None,
            _ if modifiers.shift => Self::Pan { grabbed: pressed() },
            _ => Self::Orbit { pivot: pressed() },
        };
        Some((steering, button))
    }
}

#[derive(Default)]
pub struct Navigation {
    /// The steering in progress, and the button that keeps it going.
    steering: Option<(Steering, PointerButton)>,
    /// The point that two fingers orbit or hold. It is kept while they stay down, whatever passes under the cursor.
    swiped: Option<DVec3>,
    keys: HeldKeys,
}

impl Navigation {
    pub fn is_active(&self) -> bool {
        self.steering.is_some()
    }

    pub fn is_flying(&self) -> bool {
        matches!(self.steering, Some((Steering::Fly, _)))
    }

    /// For when the viewport is out of sight, and so cannot see the button being released.
    pub fn let_go(&mut self, ctx: &egui::Context) {
        if self.is_flying() {
            ctx.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
        }
        self.steering = None;
    }

    /// `probe` gives the ray through a point of the viewport, and what that meets.
    pub fn update(
        &mut self,
        ui: &egui::Ui,
        response: &egui::Response,
        rig: &mut CameraRig,
        seconds: f64,
        probe: impl Fn(DVec2) -> (Ray, Option<DVec3>),
    ) {
        self.keys.update(ui);
        let (pointer, modifiers, focused) = ui.input(|input| (input.pointer.clone(), input.modifiers, input.focused));
        let focus = rig.focus();
        let camera = rig.camera();
        let under = |at: egui::Pos2| {
            let (ray, hit) = probe(to_points(at - response.rect.min));
            hit.unwrap_or(ray.at(focus + (camera.eye - ray.origin).dot(ray.direction)))
        };
        let was_flying = self.is_flying();
        self.steering.take_if(|(_, button)| !pointer.button_down(*button) || !focused);
        // The frame of the press also holds the movement that led up to it.
        let moved = if self.is_active() { to_points(pointer.delta()) } else { DVec2::ZERO };
        if !self.is_active()
            && response.is_pointer_button_down_on()
            && let Some(at) = pointer.press_origin()
        {
            self.steering = Steering::start(&pointer, modifiers, rig, || under(at));
        }
        if was_flying != self.is_flying() {
            // macOS cannot confine the pointer, but goes on reporting a drag beyond the window.
            let grab = if self.is_flying() && !ui.os().is_mac() { CursorGrab::Confined } else { CursorGrab::None };
            ui.send_viewport_cmd(ViewportCommand::CursorGrab(grab));
        }
        let scrolling = Scrolling::read(ui);
        if !ui.input(egui::InputState::is_scrolling) {
            self.swiped = None;
        }
        match self.steering.map(|(steering, _)| steering) {
            Some(Steering::Fly) => {
                // Raw motion goes on at the window's edge, where the pointer stops.
                let is_at_edge = pointer.latest_pos().is_none_or(|at| !ui.content_rect().shrink(2.0).contains(at));
                rig.look(if is_at_edge { pointer.motion().map_or(moved, to_points) } else { moved });
                rig.fly_speed = (rig.fly_speed * f64::from(scrolling.zoom())).clamp(0.5, 5000.0);
                let axis = |negative, positive| self.keys.axis(&[negative], &[positive]);
                let direction = DVec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::S, Key::W));
                if direction != DVec3::ZERO {
                    rig.fly(direction, seconds * if modifiers.shift { FAST } else { 1.0 });
                    ui.request_repaint();
                }
            }
            Some(Steering::Orbit { pivot }) => rig.orbit(pivot, moved),
            Some(Steering::Pan { grabbed }) => rig.pan(grabbed, moved, response.rect.height().into()),
            None => {
                if let Some(at) = response.hover_pos() {
                    self.follow_scrolling(&scrolling, modifiers, rig, response.rect, || under(at));
                }
            }
        }
    }

    /// Zooms, and follows two fingers on a trackpad. `pointed` gives the world point under the cursor.
    fn follow_scrolling(
        &mut self,
        scrolling: &Scrolling,
        modifiers: egui::Modifiers,
        rig: &mut CameraRig,
        viewport: egui::Rect,
        pointed: impl Fn() -> DVec3,
    ) {
        // A slip of the fingers must not end a view along an axis, so there they only pan and zoom.
        let may_turn = rig.axis_view().is_none();
        if scrolling.swipe != egui::Vec2::ZERO {
            let point = *self.swiped.get_or_insert_with(&pointed);
            if may_turn && !modifiers.shift {
                rig.orbit(point, to_points(scrolling.swipe));
            } else {
                rig.pan(point, to_points(scrolling.swipe), viewport.height().into());
            }
        }
        if may_turn && scrolling.twist != 0.0 {
            rig.twist(pointed(), scrolling.twist.into());
        }
        if scrolling.zoom() != 1.0 {
            rig.zoom(pointed(), 1.0 / f64::from(scrolling.zoom()));
        }
    }
}
