//! Says in a corner of the viewport when it does not show the scene as a player would see it.

use editor_session::settings::Settings;
use eframe::egui::{self, Align2};
use engine_render::ViewMode;

use crate::overlay_painter::OverlayPainter;

pub fn paint(overlay: &OverlayPainter, settings: &Settings) {
    let text = match settings.view_mode {
        ViewMode::Lit if settings.neutral_light => "Neutral light",
        ViewMode::Lit => return,
        ViewMode::LightingOnly => "Lighting only",
        ViewMode::Unlit => "Unlit",
        ViewMode::Wireframe => "Wireframe",
        ViewMode::Colliders => "Colliders: green is the model itself, blue its colliders, orange its box",
        ViewMode::LevelOfDetail => "Levels of detail: green is the finest, red the coarsest, violet an impostor",
    };
    overlay.label(
        overlay.rect.left_bottom() + egui::vec2(12.0, -10.0),
        Align2::LEFT_BOTTOM,
        text.to_owned(),
        &mut Vec::new(),
    );
}
