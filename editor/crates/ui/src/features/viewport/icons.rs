//! Paints the icons of lamps and fixtures, and of one that is about to be placed.

use editor_session::document::{Extent, Fixture};
use editor_session::tools::icons::{self, Subject};
use editor_session::tools::{ToolContext, ToolOutput};
use eframe::egui::{self, Align2, Color32, Pos2, Rect, Stroke};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_HIGHLIGHT, ICON_LIGHTBULB};
use engine_base::light::Light;

use crate::features::wiring::Symbol;
use crate::overlay_painter::OverlayPainter;
use crate::theme;

const HOVERED: Stroke = Stroke { width: 1.5, color: Color32::WHITE };
/// A note that is further away than this shows its text only while it is selected or under the pointer.
const NOTES_READ_WITHIN: f64 = 60.0;
const LETTERS_A_LINE: usize = 40;
const MOST_LINES: usize = 6;

pub fn paint(overlay: &OverlayPainter, tool: &ToolOutput, context: &ToolContext<'_>, taken: &mut Vec<Rect>) {
    for icon in icons::in_picture(context).iter().rev().filter(|icon| icon.is_shown(context)) {
        let at = overlay.in_window(icon.at);
        let ring = match icon.hit.object {
            Some(id) if context.document.selection().contains(&id) => Stroke::new(2.0, theme::ACCENT),
            Some(id) if tool.hovered.contains(&id) => HOVERED,
            _ => Stroke::NONE,
        };
        match &icon.subject {
            Subject::Lamp(light) => paint_lamp(overlay, at, light, ring),
            Subject::Fixture(fixture) => {
                paint_fixture(overlay, at, fixture, ring);
                if let Extent::Text(text) = &fixture.extent
                    && !text.trim().is_empty()
                    && (ring != Stroke::NONE || icon.hit.distance < NOTES_READ_WITHIN)
                {
                    overlay.label(at + egui::vec2(18.0, 0.0), Align2::LEFT_CENTER, wrapped(text), taken);
                }
            }
        }
    }
    if let Some(fixture) = &tool.ghost_fixture
        && let Some(at) = overlay.project(fixture.position)
    {
        paint_fixture(overlay, at, fixture, HOVERED);
    }
    let Some(ghost) = &tool.ghost else { return };
    for lamp in &ghost.batch.lamps {
        let point = ghost.matrix.transform_point3(lamp.light.position.as_dvec3());
        if let Some(at) = overlay.project(point) {
            paint_lamp(overlay, at, &lamp.light, HOVERED);
        }
    }
}

fn paint_lamp(overlay: &OverlayPainter, at: Pos2, light: &Light, ring: Stroke) {
    let [red, green, blue] = light.colour;
    // Even a black lamp must show against the plate.
    let colour = if light.is_on {
        Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.35)
    } else {
        Color32::GRAY
    };
    paint_icon(overlay, at, if light.is_spot { ICON_HIGHLIGHT } else { ICON_LIGHTBULB }, colour, ring);
}

fn paint_fixture(overlay: &OverlayPainter, at: Pos2, fixture: &Fixture, ring: Stroke) {
    let symbol = Symbol::of(&fixture.type_name);
    paint_icon(overlay, at, symbol.icon, symbol.colour, ring);
}

fn paint_icon(overlay: &OverlayPainter, at: Pos2, icon: MaterialIcon, colour: Color32, ring: Stroke) {
    overlay.painter.circle(at, icons::RADIUS as f32, Color32::from_black_alpha(150), ring);
    overlay.painter.text(at, Align2::CENTER_CENTER, icon.codepoint, egui::FontId::proportional(15.0), colour);
}

/// A note's text in a few short lines.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_full = lines.len() == MOST_LINES;
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < LETTERS_A_LINE => *line += &format!(" {word}"),
            _ if is_full => return lines.join("\n") + "…",
            _ => lines.push(word.chars().take(LETTERS_A_LINE).collect()),
        }
    }
    lines.join("\n")
}
