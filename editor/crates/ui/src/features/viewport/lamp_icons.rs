//! Paints the icons of lamps, and of one that is about to be placed.

use editor_session::tools::{ToolContext, ToolOutput, lamp_icons};
use eframe::egui::{self, Align2, Color32, Pos2, Stroke};
use egui_material_icons::icons;
use engine_base::light::Light;

use crate::overlay::OverlayPainter;
use crate::theme;

pub fn paint(overlay: &OverlayPainter, tool: &ToolOutput, context: &ToolContext<'_>) {
    for icon in lamp_icons::in_picture(context).iter().rev().filter(|icon| icon.is_shown(context)) {
        let ring = match icon.hit.object {
            Some(id) if context.document.selection().contains(&id) => Stroke::new(2.0, theme::ACCENT),
            Some(id) if tool.hovered.contains(&id) => Stroke::new(1.5, Color32::WHITE),
            _ => Stroke::NONE,
        };
        paint_icon(overlay, overlay.in_window(icon.at), &icon.light, ring);
    }
    let Some(ghost) = &tool.ghost else { return };
    for lamp in &ghost.batch.lamps {
        let point = ghost.matrix.transform_point3(lamp.light.position.as_dvec3());
        if let Some(at) = overlay.project(point) {
            paint_icon(overlay, at, &lamp.light, Stroke::new(1.5, Color32::WHITE));
        }
    }
}

fn paint_icon(overlay: &OverlayPainter, at: Pos2, light: &Light, ring: Stroke) {
    let [red, green, blue] = light.colour;
    // Even a black lamp must show against the plate.
    let colour = if light.is_on {
        Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.35)
    } else {
        Color32::GRAY
    };
    let icon = if light.is_spot { icons::ICON_HIGHLIGHT } else { icons::ICON_LIGHTBULB };
    overlay.painter.circle(at, lamp_icons::RADIUS as f32, Color32::from_black_alpha(150), ring);
    overlay.painter.text(at, Align2::CENTER_CENTER, icon.codepoint, egui::FontId::proportional(15.0), colour);
}
