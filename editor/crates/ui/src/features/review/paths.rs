//! Paints the path that a player walked, with its marks.

use editor_session::review::{Incident, Trail, Trails};
use eframe::egui::{self, Align2, Color32, Rect, Stroke, vec2};
use egui_material_icons::{MaterialIcon, icons};
use engine_base::space::facing;
use engine_host::player_colour;
use engine_runtime::PlayerId;
use glam::DVec3;

use crate::overlay_painter::OverlayPainter;

const MARK_RADIUS: f32 = 10.0;
/// A point is left out if it is nearer to the last than this share of its distance from the camera.
const FINEST_STEP: f64 = 0.004;

pub fn paint_all(overlay: &OverlayPainter, trails: &Trails<PlayerId>) {
    let mut taken = Vec::new();
    for own in trails.all().iter().filter(|own| own.is_shown) {
        paint_trail(overlay, &own.trail, player_colour(own.player), &mut taken);
    }
}

/// Paints a path, an arrow where it ends, and its marks. Their labels keep off the plates that are `taken`.
pub fn paint_trail(overlay: &OverlayPainter, trail: &Trail, colour: Color32, taken: &mut Vec<Rect>) {
    let Some((feet, yaw)) = trail.end() else { return };
    let camera = &overlay.projection.camera;
    let stroke = Stroke::new(2.0, colour);
    for line in trail.lines() {
        let mut points = line.clone();
        if camera.orthographic.is_none() {
            points.dedup_by(|next, last| next.distance(*last) < FINEST_STEP * next.distance(camera.eye));
        }
        overlay.line(&points, stroke);
    }
    let size = feet.distance(camera.eye).max(20.0) * 0.02;
    let arrow = [(0.0, 1.4), (-0.7, -0.6), (0.0, 0.0), (0.7, -0.6), (0.0, 1.4)];
    overlay.line(&arrow.map(|(x, z)| feet + facing(yaw, 0.0) * DVec3::new(x, 0.0, z) * size), stroke);

    for mark in trail.marks() {
        let Some(at) = overlay.project_in_sight(mark.at) else { continue };
        overlay.painter.circle(at, MARK_RADIUS, Color32::from_black_alpha(190), Stroke::new(1.5, colour));
        let icon = icon_of(mark.incident).codepoint;
        overlay.painter.text(at, Align2::CENTER_CENTER, icon, egui::FontId::proportional(14.0), colour);
        overlay.label(at + vec2(MARK_RADIUS + 7.0, 0.0), Align2::LEFT_CENTER, mark.incident.to_string(), taken);
    }
}

pub fn icon_of(incident: Incident) -> MaterialIcon {
    match incident {
        Incident::StoodStill { .. } => icons::ICON_HOURGLASS_EMPTY,
        Incident::Fell { .. } => icons::ICON_ARROW_DOWNWARD,
        Incident::Died => icons::ICON_SKULL,
    }
}
